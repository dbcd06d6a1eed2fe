//! Every word that the rules know.

use std::sync::LazyLock;

/// What a number may count, a bit for each unit. Two numbers agree only if they share a bit.
pub type Units = u64;

/// A row for each unit. A spelling in two rows, such as ¥, may be either.
const UNIT_SPELLINGS: [&str; 33] = [
    "year yr 年 年間 歳 才 岁",
    "月",
    "day 日 日間 天 号",
    "% percent per_cent パーセント",
    "$ dollar usd ドル 美元",
    "€ euro eur ユーロ 欧元",
    "£ gbp pound ポンド 英镑",
    "¥ yen jpy 円 日元",
    "¥ yuan rmb cny 元",
    "₹ rupee rs inr",
    "km kilometer kilometre キロメートル キロ 公里 千米",
    "m meter metre メートル 米",
    "cm centimeter centimetre センチメートル センチ 厘米",
    "mm millimeter millimetre ミリメートル ミリ 毫米",
    "mi mile マイル 英里",
    "ft foot feet フィート 英尺",
    "kg kilogram キログラム キロ 公斤 千克",
    "g gram グラム 克",
    "mg milligram ミリグラム 毫克",
    "ton tonne トン 吨",
    "lb pound ポンド 磅",
    "l liter litre リットル 升",
    "ml milliliter millilitre ミリリットル 毫升",
    "°c celsius degree_celsius degrees_celsius 摄氏度 ° degree 度",
    "°f fahrenheit degree_fahrenheit degrees_fahrenheit 华氏度 ° degree 度",
    "month ヶ月 ケ月 ヵ月 カ月 か月 箇月 个月",
    "hour hr 時間 小时",
    "minute min 分 分間 分钟",
    "second sec 秒 秒間",
    "people person 人 名 位 个人",
    "個 个 つ 件",
    "time 回 次",
    "page ページ 頁 页",
];
pub const YEAR: Units = 1;
/// The 3 of 3月 is both a number and March; the 3 of "March" is only a month.
pub const NUMBERED_MONTH: Units = 1 << 1 | MONTH;
pub const DAY: Units = 1 << 2;
pub const PERCENT: Units = 1 << 3;
pub const MONTH: Units = 1 << 63;
/// The 一 of 一般.
pub const WORD_PART: Units = 1 << 62;
/// A number before some other noun.
pub const THING: Units = 1 << 61 | WORD_PART;
pub const ANY: Units = !(MONTH | WORD_PART);

pub static UNITS: LazyLock<Lexicon<Units>> = LazyLock::new(|| {
    let units = |spelling| {
        let rows = UNIT_SPELLINGS.iter().zip(0..);
        let rows = rows.filter(|(row, _)| row.split(' ').any(|other| other == spelling));
        rows.fold(0, |units, (_, bit)| units | 1 << bit)
    };
    let spellings = UNIT_SPELLINGS.iter().flat_map(|row| row.split(' '));
    Lexicon::new(
        spellings.map(|word| (word, if word == "月" { NUMBERED_MONTH } else { units(word) })),
    )
});

/// The units that may stand before their number.
pub static CURRENCIES: LazyLock<Lexicon<()>> =
    LazyLock::new(|| Lexicon::of(&[((), "$ € £ ¥ ₹ usd eur gbp jpy rmb cny rs inr")]));

/// What may follow digits, with its power of ten. Apart from them, k is more often a unit.
pub const SCALES: [(&str, usize); 5] = [("k", 3), ("mn", 6), (" mn", 6), ("bn", 9), (" bn", 9)];
/// The same, only after a currency's sign.
pub const MONEY_SCALES: [(&str, usize); 3] = [("m", 6), (" m", 6), ("b", 9)];

pub static MINUS: LazyLock<Lexicon<()>> =
    LazyLock::new(|| Lexicon::of(&[((), "- minus まいなす 负")]));

/// Japanese eras, with the year before their first.
pub const ERAS: [([char; 2], u32); 5] = [
    (['明', '治'], 1867),
    (['大', '正'], 1911),
    (['昭', '和'], 1925),
    (['平', '成'], 1988),
    (['令', '和'], 2018),
];

pub static MONTHS: LazyLock<Lexicon<u32>> = LazyLock::new(|| {
    let names = "january february march april may june july august september october november \
                 december";
    let months = names.split(' ').zip(1..);
    Lexicon::new(months.flat_map(|(name, n)| [(name, n), (&name[..3], n)]).chain([("sept", 9)]))
});

/// Each with its plain form. An ending comes before those that it ends in.
pub const POLITE_ENDINGS: [(&str, &str); 14] = [
    ("ありませんでした", "ない"),
    ("ませんでした", "ない"),
    ("ありません", "ない"),
    ("なかった", "ない"),
    ("ないです", "ない"),
    ("ございます", "ある"),
    ("あります", "ある"),
    ("します", "する"),
    ("ません", "ない"),
    ("ました", "た"),
    ("でした", ""),
    ("である", ""),
    ("です", ""),
    ("ます", "る"),
];

/// All that the plain forms are spelled with.
pub const PLAIN_KANA: [char; 6] = ['な', 'い', 'あ', 'る', 'す', 'た'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Content,
    Article,
    Filler,
    Is,
    And,
    Or,
    But,
    Not,
    /// Negates only the word that it touches.
    Un,
}

pub static ROLES: LazyLock<Lexicon<Role>> = LazyLock::new(|| {
    Lexicon::of(&[
        (Role::Article, "a an the"),
        (
            Role::Filler,
            "of in on at to by for from with as it its this that there i we he she they",
        ),
        (Role::Filler, "do does did has have had be been about around approximately mr mrs ms dr"),
        (Role::Filler, "は が の を に で へ も だ 的 了 在 为 為 约 約"),
        (Role::Is, "is are was were 是"),
        (Role::And, "and & と や 和"),
        (Role::Or, "or か または あるいは もしくは 或 或者 还是"),
        (Role::But, "but however"),
        (Role::Not, "not no never neither nor cannot without except instead rather 不 没 沒"),
        (Role::Un, "non 非 未 无 無"),
    ])
});

/// Han characters that are words of their own, wherever they stand.
pub const LONE_HAN: [char; 17] = [
    '是', '的', '了', '在', '为', '為', '约', '約', '或', '不', '没', '沒', '非', '未', '无', '無',
    '负',
];

/// Clauses that mean yes (true) or no (false).
pub static STANCES: LazyLock<Lexicon<bool>> = LazyLock::new(|| {
    Lexicon::of(&[
        (true, "yes はい true correct ええ そう 是 是的 对 对的 正确 有"),
        (false, "no いいえ false incorrect いえ 否 不 不是 不是的 不对 没有"),
    ])
});

/// Japanese endings that deny (true), or that turn a later one into "only" (false): しかない.
pub static DENIALS: LazyLock<Lexicon<bool>> =
    LazyLock::new(|| Lexicon::of(&[(true, "ない なく なか なし ません"), (false, "しか だけ")]));

/// English endings, longest first.
pub const INFLECTIONS: [&str; 9] = ["ies", "ing", "ers", "er", "es", "ed", "e", "s", "y"];

type Entry<T> = (Box<[u32]>, T);

/// Words by the low byte of their first character, longest first.
pub struct Lexicon<T>([Vec<Entry<T>>; 256]);

impl<T: Copy> Lexicon<T> {
    /// An underscore stands for a space.
    fn new<'a>(words: impl Iterator<Item = (&'a str, T)>) -> Self {
        let mut buckets = [const { Vec::<Entry<T>>::new() }; 256];
        for (word, value) in words {
            let codes: Box<[u32]> = word.replace('_', " ").chars().map(u32::from).collect();
            buckets[codes[0] as usize % 256].push((codes, value));
        }
        for bucket in &mut buckets {
            bucket.sort_by_key(|(codes, _)| std::cmp::Reverse(codes.len()));
        }
        Self(buckets)
    }

    fn of(rows: &[(T, &str)]) -> Self {
        Self::new(
            rows.iter().flat_map(|&(value, row)| row.split(' ').map(move |word| (word, value))),
        )
    }

    #[inline]
    fn bucket(&self, codes: &[u32]) -> &[Entry<T>] {
        codes.first().map_or(&[], |&first| &self.0[first as usize % 256])
    }

    /// The words that `codes` starts with, longest first.
    #[inline]
    pub fn prefixes<'a>(&'a self, codes: &'a [u32]) -> impl Iterator<Item = (&'a [u32], T)> {
        let found = self.bucket(codes).iter().filter(|(word, _)| starts_with(codes, word));
        found.map(|(word, value)| (&**word, *value))
    }

    #[inline]
    pub fn get(&self, codes: &[u32]) -> Option<T> {
        let is_it = |word: &[u32]| word.len() == codes.len() && starts_with(codes, word);
        self.bucket(codes).iter().find(|(word, _)| is_it(word)).map(|&(_, value)| value)
    }
}

/// Words are short and mostly differ at once, so a loop beats a call to `memcmp`.
#[inline]
pub fn starts_with(codes: &[u32], start: &[u32]) -> bool {
    codes.len() >= start.len() && codes.iter().zip(start).all(|(a, b)| a == b)
}

#[inline]
pub fn spells(codes: &[u32], word: &str) -> bool {
    codes.iter().copied().eq(word.chars().map(u32::from))
}

/// `codes` without `ending`, if it has it.
#[inline]
pub fn strip_ending<'a>(codes: &'a [u32], ending: &str) -> Option<&'a [u32]> {
    ending.chars().try_rfold(codes, |codes, char| codes.strip_suffix(&[char.into()]))
}
