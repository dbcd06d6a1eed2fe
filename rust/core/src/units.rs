//! What counts as one symbol of a text.

use unicode_segmentation::UnicodeSegmentation;

use crate::text::{Symbol, is_space, trim, with_symbols};
use crate::{Interrupted, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// A code point.
    #[default]
    Char,
    /// An extended grapheme cluster.
    Grapheme,
    /// Whitespace separates words, and each Han, kana or Thai character is a word of its own.
    Word,
    /// As jiwer splits: at a space, or at two or more whitespace characters of any kind.
    JiwerWord,
    /// Whitespace alone separates words.
    SpacedWord,
}

/// Whether a character is in one of the Han or kana blocks, or is a Han mark or numeral.
#[inline(always)]
pub fn is_han_or_kana(code: u32) -> bool {
    code >= 0x2E80
        && matches!(code,
            0x2E80..=0x2FDF | 0x3005..=0x3007 | 0x3021..=0x3029 | 0x3038..=0x303B | 0x3040..=0x30FF
            | 0x31F0..=0x31FF | 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0xFF66..=0xFF9F
            | 0x1_AFF0..=0x1_B16F | 0x2_0000..=0x3_FFFF)
}

#[inline(always)]
fn is_own_word(code: u32) -> bool {
    matches!(code, 0x0E00..=0x0E7F) || is_han_or_kana(code)
}

impl Unit {
    #[inline]
    pub(crate) fn is_each_character_of(self, text: Text) -> bool {
        match (self, text) {
            (Self::Char, _) => true,
            (Self::Grapheme, Text::Latin1(bytes)) => !bytes.contains(&b'\r'),
            _ => false,
        }
    }

    /// Hands `each` the units of `text`, in order.
    #[inline]
    pub fn split<'a>(
        self,
        text: Text<'a>,
        mut each: impl FnMut(Text<'a>) -> Result<(), Interrupted>,
    ) -> Result<(), Interrupted> {
        match self {
            Self::Char => (0..text.len()).try_for_each(|at| each(text.slice(at..at + 1))),
            Self::Grapheme => graphemes(text, each),
            Self::Word => with_symbols!(text, symbols => words(symbols, is_own_word, each)),
            Self::SpacedWord => with_symbols!(text, symbols => words(symbols, |_| false, each)),
            Self::JiwerWord => with_symbols!(text, symbols => jiwer_words(symbols, each)),
        }
    }
}

fn graphemes<'a>(
    text: Text<'a>,
    mut each: impl FnMut(Text<'a>) -> Result<(), Interrupted>,
) -> Result<(), Interrupted> {
    // A lone surrogate breaks clusters as the replacement character does.
    let as_char = |code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    let (string, mut end) = (text.codes().map(as_char).collect::<String>(), 0);
    string.graphemes(true).try_for_each(|cluster| {
        let start = end;
        end += cluster.chars().count();
        each(text.slice(start..end))
    })
}

#[inline]
fn words<'a, T: Symbol>(
    symbols: &'a [T],
    is_own_word: impl Fn(u32) -> bool,
    mut each: impl FnMut(Text<'a>) -> Result<(), Interrupted>,
) -> Result<(), Interrupted> {
    let mut start = 0;
    for (at, &symbol) in symbols.iter().enumerate() {
        let alone = is_own_word(symbol.into());
        if alone || is_space(symbol.into()) {
            if start < at {
                each(T::text(&symbols[start..at]))?;
            }
            if alone {
                each(T::text(&symbols[at..=at]))?;
            }
            start = at + 1;
        }
    }
    if start < symbols.len() { each(T::text(&symbols[start..])) } else { Ok(()) }
}

#[inline]
fn jiwer_words<'a, T: Symbol>(
    symbols: &'a [T],
    mut each: impl FnMut(Text<'a>) -> Result<(), Interrupted>,
) -> Result<(), Interrupted> {
    let (symbols, mut start) = (trim(symbols), 0);
    let space_at = |at: usize| is_space(symbols[at].into());
    for (at, &symbol) in symbols.iter().enumerate() {
        // The text is trimmed, so whitespace has a neighbour on each side.
        if symbol.into() == 0x20 || space_at(at) && (space_at(at - 1) || space_at(at + 1)) {
            if start < at {
                each(T::text(&symbols[start..at]))?;
            }
            start = at + 1;
        }
    }
    if start < symbols.len() { each(T::text(&symbols[start..])) } else { Ok(()) }
}
