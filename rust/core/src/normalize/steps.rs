//! What each step does, to any text. Lone surrogates pass through unchanged.

mod cleaning;
mod learnt;
mod markup;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use self::cleaning::Cleaning;
use self::learnt::Learnt;
pub use self::learnt::is_alphanumeric;
pub use self::markup::html_tag;
use super::numbers::numbers;
use super::simplified::SIMPLIFIED;
use crate::Interrupted;
use crate::text::{is_han_or_kana, is_space, trim};
use crate::watch::Watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Drops whitespace at both ends.
    Strip,
    /// Strips, and turns each run of whitespace into one space.
    Collapse,
    /// Drops all whitespace.
    NoSpace,
    Lower,
    Upper,
    Casefold,
    Nfc,
    Nfkc,
    /// Drops Unicode's punctuation, category P.
    Punctuation,
    /// Keeps letters, numbers and combining marks: Unicode's categories L, N and M.
    Alphanumeric,
    /// Writes katakana as hiragana.
    Kana,
    /// Writes traditional Chinese characters as simplified ones.
    Simplified,
    /// Writes English, Japanese and Chinese numerals in plain digits.
    Numbers,
    /// Drops each space that is next to Han, kana or a CJK mark.
    CjkSpaces,
    /// Drops the marks of Markdown and HTML.
    Markup,
    /// A step of another scorer.
    Clean(Cleaning),
}

const SPACE: u32 = b' ' as u32;
pub const SIGMA: u32 = 'Σ' as u32;

impl Step {
    /// The steps that have this name in the Python API.
    pub fn named(name: &str) -> Option<&'static [Self]> {
        Some(match name {
            "strip" => &[Self::Strip],
            "collapse" => &[Self::Collapse],
            "nospace" => &[Self::NoSpace],
            "lower" => &[Self::Lower],
            "upper" => &[Self::Upper],
            "casefold" => &[Self::Casefold],
            "nfc" => &[Self::Nfc],
            "nfkc" => &[Self::Nfkc],
            "punctuation" => &[Self::Punctuation],
            "alphanumeric" => &[Self::Alphanumeric],
            "kana" => &[Self::Kana],
            "simplified" => &[Self::Simplified],
            "markup" => &[Self::Markup],
            "ascii-marks" => &[Self::Clean(Cleaning::AsciiMarks)],
            "all-marks" => &[Self::Clean(Cleaning::AllMarks)],
            "longbench-marks" => &[Self::Clean(Cleaning::LongBenchMarks)],
            "articles" => &[Self::Clean(Cleaning::Articles)],
            "mlqa-words" => &[Self::Clean(Cleaning::MlqaWords)],
            "final-stops" => &[Self::Clean(Cleaning::FinalStops)],
            "jdocqa" => &[Self::Clean(Cleaning::Jdocqa)],
            "13a" => &[Self::Clean(Cleaning::Words13a)],
            "numbers" => &[Self::Numbers],
            "cjk" => &[Self::Nfkc, Self::Casefold, Self::Collapse, Self::CjkSpaces],
            _ => return None,
        })
    }

    /// Writes the result to `out`, which is empty.
    pub(super) fn apply(
        self,
        codes: &[u32],
        out: &mut Vec<u32>,
        watch: &mut Watch,
    ) -> Result<(), Interrupted> {
        match self {
            Self::Strip => out.extend(trim(codes)),
            Self::Collapse => {
                out.extend(
                    trim(codes).iter().map(|&code| if is_space(code) { SPACE } else { code }),
                );
                out.dedup_by(|a, b| *a == SPACE && *b == SPACE);
            }
            Self::NoSpace => out.extend(codes.iter().filter(|&&code| !is_space(code))),
            Self::Lower if codes.contains(&SIGMA) => lower_in_context(codes, out),
            Self::Lower => map(codes, out, watch, u8::to_ascii_lowercase, char::to_lowercase)?,
            Self::Upper => map(codes, out, watch, u8::to_ascii_uppercase, char::to_uppercase)?,
            Self::Casefold => map(codes, out, watch, u8::to_ascii_lowercase, casefold)?,
            Self::Nfc | Self::Nfkc => self.compose(codes, out, watch)?,
            Self::Punctuation => out.extend(codes.iter().filter(|&&code| !is_punctuation(code))),
            Self::Alphanumeric => learnt::keep_alphanumeric(codes, out),
            Self::Kana => out.extend(codes.iter().map(|&code| hiragana(code))),
            Self::Simplified => out.extend(codes.iter().map(|&code| SIMPLIFIED.get(code))),
            Self::Markup => markup::apply(codes, out, watch)?,
            Self::Clean(cleaning) => cleaning.apply(codes, out),
            Self::Numbers => numbers(codes, out, watch)?,
            Self::CjkSpaces => {
                let cjk_at = |at: usize| codes.get(at).is_some_and(|&code| is_cjk(code));
                let kept = |&at: &usize| {
                    codes[at] != SPACE || !(cjk_at(at.wrapping_sub(1)) || cjk_at(at + 1))
                };
                out.extend((0..codes.len()).filter(kept).map(|at| codes[at]));
            }
        }
        watch.tick(codes.len())
    }

    /// Whether the quick check of UAX #15 finds that a normal form leaves `codes` alone.
    pub(super) fn is_composed(self, codes: &[u32]) -> bool {
        let chars = codes.iter().map(|&code| char::from_u32(code).unwrap_or_default());
        IsNormalized::Yes
            == if self == Self::Nfc { is_nfc_quick(chars) } else { is_nfkc_quick(chars) }
    }

    /// Whether a normal form keeps a character, and joins it to nothing before it.
    fn is_stable(self, code: u32) -> bool {
        combining_class(code) == 0 && self.is_composed(&[code])
    }

    /// Normalises only the stretches that need it. Nothing reaches across a stable starter.
    fn compose(
        self,
        codes: &[u32],
        out: &mut Vec<u32>,
        watch: &mut Watch,
    ) -> Result<(), Interrupted> {
        static STABLE: [Learnt; 2] = [const { Learnt::new() }; 2];
        let is_stable = |code: u32| match self {
            Self::Nfc => STABLE[0].get(code, |code| Self::Nfc.is_stable(code)),
            _ => STABLE[1].get(code, |code| Self::Nfkc.is_stable(code)),
        };
        // A stretch runs from the starter before an unstable character to the next stable one.
        let mut rest = codes;
        while let Some(unstable) = rest.iter().position(|&code| !is_stable(code)) {
            let length = rest[unstable..].iter().take_while(|&&code| !is_stable(code)).count();
            let (before, mut stretch) = rest[..unstable + length].split_at(unstable.max(1) - 1);
            rest = &rest[unstable + length..];
            out.extend(before);
            watch.tick(4 * stretch.len())?;
            if self.is_composed(stretch) {
                out.extend(stretch);
                continue;
            }
            if char::from_u32(stretch[0]).is_none() {
                out.extend(stretch.split_off_first());
            }
            let chars = stretch.iter().filter_map(|&code| char::from_u32(code));
            for char in if self == Self::Nfc { chars.nfc() } else { chars.nfkc() } {
                out.try_reserve(1)?;
                out.push(char.into());
                watch.tick(8)?;
            }
        }
        out.extend(rest);
        Ok(())
    }
}

/// The character if it is ASCII, and a byte that is not ASCII otherwise.
#[inline(always)]
pub fn ascii(code: u32) -> u8 {
    code.min(0x80) as u8
}

/// The length of `word`, if `codes` starts with it.
#[inline(always)]
pub fn spelled(codes: &[u32], word: &str) -> Option<usize> {
    let next = |at: usize, char: char| (codes.get(at) == Some(&char.into())).then_some(at + 1);
    word.chars().try_fold(0, next)
}

pub fn combining_class(code: u32) -> u8 {
    char::from_u32(code).map_or(0, canonical_combining_class)
}

/// Changes the case of each character on its own.
fn map<I: Iterator<Item = char>>(
    codes: &[u32],
    out: &mut Vec<u32>,
    watch: &mut Watch,
    ascii: impl Fn(&u8) -> u8,
    other: impl Fn(char) -> I,
) -> Result<(), Interrupted> {
    for &code in codes {
        match char::from_u32(code) {
            Some(char) if char.is_ascii() => out.push(ascii(&(code as u8)).into()),
            Some(char) if !is_han_or_kana(code) => {
                out.extend(other(char).map(u32::from));
                watch.tick(8)?;
            }
            _ => out.push(code),
        }
    }
    Ok(())
}

/// A capital sigma lowers by its neighbours, which only the string method looks at.
fn lower_in_context(codes: &[u32], out: &mut Vec<u32>) {
    for stretch in codes.split_inclusive(|&code| char::from_u32(code).is_none()) {
        let string: String = stretch.iter().filter_map(|&code| char::from_u32(code)).collect();
        out.extend(string.to_lowercase().chars().map(u32::from));
        out.extend(stretch.last().filter(|&&code| char::from_u32(code).is_none()));
    }
}

/// Full case folding. It is the round trip through both cases, but that dotless i has no folding
/// and Cherokee folds to its capitals.
fn casefold(char: char) -> impl Iterator<Item = char> {
    let is_cherokee = matches!(char, '\u{13A0}'..='\u{13FF}' | '\u{AB70}'..='\u{ABBF}');
    let upper = char.to_lowercase().flat_map(char::to_uppercase);
    upper.flat_map(move |upper| {
        upper.to_lowercase().map(move |lower| match char {
            'ı' => char,
            _ if is_cherokee => upper,
            _ => lower,
        })
    })
}

pub fn is_punctuation(code: u32) -> bool {
    match char::from_u32(code) {
        Some(char) if char.is_ascii() => char.is_ascii_punctuation() && !"$+<=>^`|~".contains(char),
        Some('ぁ'..='ゟ' | 'ァ'..='ヺ' | '\u{3400}'..='\u{A48F}') | None => false,
        Some(char) => char.general_category_group() == GeneralCategoryGroup::Punctuation,
    }
}

fn hiragana(code: u32) -> u32 {
    if matches!(code, 0x30A1..=0x30F6 | 0x30FD..=0x30FE) { code - 0x60 } else { code }
}

fn is_cjk(code: u32) -> bool {
    is_han_or_kana(code) || matches!(code, 0x3001..=0x303F)
}
