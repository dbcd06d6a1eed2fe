//! LaTeX's `\boxed{}`.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::Span;
use super::search::{ascii, ends_from_last, ends_with, starts_with};
use crate::text::Symbol;

/// Commands that only choose a font.
const FONTS: [&str; 9] = [
    r"\text{",
    r"\textbf{",
    r"\textit{",
    r"\textrm{",
    r"\texttt{",
    r"\mathbf{",
    r"\mathit{",
    r"\mathrm{",
    r"\mbox{",
];

/// The last box that closes.
pub fn last<T: Symbol>(text: &[T]) -> Option<Span> {
    // A box that is open where an unclosed one starts never closes, so nothing is read twice.
    let mut limit = text.len();
    let starts = ends_from_last(text, || [[&['d'], &['{']]]);
    starts.filter(|&start| ends_with(&text[..start], r"\boxed{")).find_map(|start| {
        let length = closing_brace(&text[start..std::mem::replace(&mut limit, start)])?;
        Some(Span { content: start..start + length, end: start + length + 1 })
    })
}

/// The place of the first brace that closes more than `text` has opened.
fn closing_brace<T: Symbol>(text: &[T]) -> Option<usize> {
    let (mut depth, mut is_escaped) = (1, false);
    text.iter().position(|&symbol| {
        match (std::mem::take(&mut is_escaped), ascii(symbol)) {
            (false, b'\\') => is_escaped = true,
            (false, b'{') => depth += 1,
            (false, b'}') => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

/// A box's content without its font commands and escapes.
pub fn plain<'a, T: Symbol>(mut rest: &[T], arena: &'a Bump) -> &'a [T] {
    let mut plain = ArenaVec::with_capacity_in(rest.len(), arena);
    // For each open group, whether its braces are kept.
    let mut groups = ArenaVec::new_in(arena);
    while let Some(&first) = rest.first() {
        let mut length = 1;
        match (ascii(first), rest.get(1).map_or(0, |&second| ascii(second))) {
            (b'\\', second) => {
                length = rest.len().min(2);
                if let Some(font) = FONTS.iter().find(|font| starts_with(rest, font)) {
                    groups.push(false);
                    length = font.len();
                } else if b"%$&_#{}".contains(&second) {
                    plain.push(rest[1]);
                } else if b" ,;:".contains(&second) {
                    plain.push(T::truncate(' '.into()));
                } else if second != b'!' {
                    plain.extend_from_slice_copy(&rest[..length]);
                }
            }
            (b'{', _) if starts_with(rest, "{,}") => {
                plain.push(rest[1]);
                length = 3;
            }
            (b'{', _) => {
                groups.push(true);
                plain.push(first);
            }
            (b'}', _) if groups.pop() == Some(false) => {}
            _ => plain.push(first),
        }
        rest = &rest[length..];
    }
    plain.into_bump_slice()
}
