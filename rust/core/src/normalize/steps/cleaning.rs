//! The steps with which other scorers clean an answer or split it into words.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::{SPACE, ascii, is_punctuation, spelled};
use crate::text::is_space;

/// LongBench's marks beyond ASCII, as ranges. It has 》 but not 《.
const LONGBENCH_MARKS: [(char, char); 16] = [
    ('–', '—'),
    ('‘', '’'),
    ('‛', '‟'),
    ('…', '…'),
    ('‧', '‧'),
    ('、', '〃'),
    ('》', '】'),
    ('〔', '〟'),
    ('〰', '〰'),
    ('〾', '〿'),
    ('﹏', '﹏'),
    ('！', '－'),
    ('／', '／'),
    ('：', '＠'),
    ('［', '｀'),
    ('｛', '､'),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleaning {
    /// Drops ASCII's 32 marks and symbols.
    AsciiMarks,
    /// Drops those, and Unicode's punctuation.
    AllMarks,
    /// Drops those of ASCII, and LongBench's own list.
    LongBenchMarks,
    /// Puts a space in place of "a", "an" and "the".
    Articles,
    /// Puts spaces around U+4E00 to U+9FA5, as MLQA does.
    MlqaWords,
    /// Drops each 。 at the end, as JSQuAD does.
    FinalStops,
    /// Drops です, then 。, 、 and ASCII spaces, as JDocQA's scorer does.
    Jdocqa,
    /// Puts spaces between the words of mteval-v13a, as sacrebleu does.
    Words13a,
}

impl Cleaning {
    pub(super) fn apply(self, codes: &[u32], out: &mut Vec<u32>) {
        let is_ascii_mark = |code| ascii(code).is_ascii_punctuation();
        match self {
            Self::AsciiMarks => without(codes, out, is_ascii_mark),
            Self::AllMarks => without(codes, out, |code| {
                if code < 0x80 { is_ascii_mark(code) } else { is_punctuation(code) }
            }),
            Self::LongBenchMarks => without(codes, out, |code| {
                let holds = |&(first, last)| (u32::from(first)..=u32::from(last)).contains(&code);
                is_ascii_mark(code) || LONGBENCH_MARKS.iter().any(holds)
            }),
            Self::Articles => blank_articles(codes, out),
            Self::MlqaWords => codes.iter().for_each(|&code| match code {
                0x4E00..=0x9FA5 => out.extend([SPACE, code, SPACE]),
                _ => out.push(code),
            }),
            Self::FinalStops => {
                let stops = codes.iter().rev().take_while(|&&code| code == '。' as u32).count();
                out.extend(&codes[..codes.len() - stops]);
            }
            Self::Jdocqa => {
                out.extend(codes);
                replace(out, "です", None);
                out.retain(|code| !['。', '、', ' '].map(u32::from).contains(code));
            }
            Self::Words13a => words_13a(codes, out),
        }
    }
}

#[inline(always)]
fn without(codes: &[u32], out: &mut Vec<u32>, drops: impl Fn(u32) -> bool) {
    out.resize(codes.len(), 0);
    let mut length = 0;
    for &code in codes {
        out[length] = code;
        length += usize::from(!drops(code));
    }
    out.truncate(length);
}

/// As Python's `str.replace`, with at most one character in place of `old`.
fn replace(codes: &mut Vec<u32>, old: &str, new: Option<char>) {
    let (mut read, mut written) = (0, 0);
    while read < codes.len() {
        let (length, code) = match spelled(&codes[read..], old) {
            Some(length) => (length, new.map(u32::from)),
            None => (1, Some(codes[read])),
        };
        if let Some(code) = code {
            codes[written] = code;
            written += 1;
        }
        read += length;
    }
    codes.truncate(written);
}

/// Python's `\w`.
fn is_word_character(code: u32) -> bool {
    use GeneralCategoryGroup::{Letter, Number};
    char::from_u32(code).is_some_and(|char| match char.is_ascii() {
        true => char.is_ascii_alphanumeric() || char == '_',
        false => matches!(char.general_category_group(), Letter | Number),
    })
}

fn blank_articles(codes: &[u32], out: &mut Vec<u32>) {
    let is_boundary = |at: usize| !codes.get(at).is_some_and(|&code| is_word_character(code));
    let mut copied = 0;
    for (at, &code) in codes.iter().enumerate() {
        if matches!(ascii(code), b'a' | b't') && is_boundary(at.wrapping_sub(1)) {
            let ends = ["a", "an", "the"].map(|word| Some(at + spelled(&codes[at..], word)?));
            if let Some(end) = ends.into_iter().flatten().find(|&end| is_boundary(end)) {
                out.extend(&codes[copied..at]);
                out.push(SPACE);
                copied = end;
            }
        }
    }
    out.extend(&codes[copied..]);
}

fn words_13a(codes: &[u32], out: &mut Vec<u32>) {
    let end = codes.iter().rposition(|&code| !is_space(code)).map_or(0, |last| last + 1);
    let (mut codes, mut replaced) = (&codes[..end], Vec::new());
    if codes.iter().any(|&code| matches!(ascii(code), b'<' | b'\n' | b'&')) {
        replaced.extend(codes);
        replace(&mut replaced, "<skipped>", None);
        replace(&mut replaced, "-\n", None);
        for (old, new) in [("&quot;", '"'), ("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>')] {
            replace(&mut replaced, old, Some(new));
        }
        codes = &replaced;
    }
    let is_digit = |at: usize| codes.get(at).is_some_and(|&code| ascii(code).is_ascii_digit());
    // The script's pattern for a stop after a non-digit consumes both, so in a row of stops it
    // finds only every other one.
    let mut consumed = None;
    for (at, &code) in codes.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let alone = match ascii(code) {
            b'.' | b',' if !is_digit(before) && consumed != Some(before) => {
                consumed = Some(at);
                true
            }
            b'.' | b',' => !is_digit(at + 1),
            b'-' => is_digit(before),
            byte => byte.is_ascii_punctuation() && byte != b'\'',
        };
        if alone { out.extend([SPACE, code, SPACE]) } else { out.push(code) }
    }
}
