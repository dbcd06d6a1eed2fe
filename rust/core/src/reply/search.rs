//! Finding fixed words in a text of any width.

use std::iter;

use crate::cpu::{Bits, Cpu, FASTEST, Vector, dispatch, mask_of_first};
use crate::text::Symbol;

/// The character if it is ASCII, and a byte that is not ASCII otherwise.
#[inline(always)]
pub fn ascii<T: Symbol>(symbol: T) -> u8 {
    symbol.into().min(0x80) as u8
}

#[inline(always)]
pub fn starts_with<T: Symbol>(text: &[T], word: &str) -> bool {
    let mut symbols = text.iter();
    word.chars().all(|char| symbols.next().is_some_and(|symbol| symbol.index() == char as usize))
}

#[inline(always)]
pub fn ends_with<T: Symbol>(text: &[T], word: &str) -> bool {
    let mut symbols = text.iter().rev();
    word.chars().rev().all(|char| symbols.next().is_some_and(|last| last.index() == char as usize))
}

/// Whether a text ends with a lowercase ASCII word, in any case.
#[inline(always)]
pub fn ends_alike<T: Symbol>(text: &[T], word: &str) -> bool {
    let Some(start) = text.len().checked_sub(word.len()) else { return false };
    iter::zip(&text[start..], word.bytes())
        .all(|(&a, b)| a.into() | case_bit(b.into()) == u32::from(b))
}

/// The bit by which a small ASCII letter differs from its capital, and zero for anything else.
#[inline(always)]
fn case_bit(char: char) -> u32 {
    0x20 * u32::from(char.is_ascii_lowercase())
}

/// The bits in which some characters and their capitals differ.
#[inline(always)]
fn free_bits(chars: &[char]) -> u32 {
    chars.iter().fold(0, |bits, &char| bits | case_bit(char) | (char as u32 ^ chars[0] as u32))
}

/// The characters that may stand at each place of an ending.
pub type Ending<const LENGTH: usize> = [&'static [char]; LENGTH];

/// Where each of some endings may end, starting with the last. ASCII letters match in either case,
/// and a narrow symbol may be taken for a wide character. Of several characters, only the bits
/// that they share are compared, which spares a third of the instructions in a search of prose.
///
/// The endings come from a closure so that they are constants in the vector code.
#[inline(always)]
pub fn ends_from_last<T: Symbol, const LENGTH: usize, const COUNT: usize>(
    mut text: &[T],
    endings: impl Fn() -> [Ending<LENGTH>; COUNT] + Copy,
) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let end = dispatch!(FASTEST, cpu => last_end(cpu, text, endings()))?;
        text = &text[..end - 1];
        Some(end)
    })
}

#[inline(always)]
fn last_end<C: Cpu, T: Symbol, const LENGTH: usize, const COUNT: usize>(
    cpu: C,
    mut text: &[T],
    endings: [Ending<LENGTH>; COUNT],
) -> Option<usize> {
    macro_rules! starts {
        ($load:ident, $window:expr) => {{
            let mut any = cpu.splat(0u8);
            for ending in endings {
                let mut all = cpu.splat(u8::MAX);
                for (at, chars) in ending.into_iter().enumerate() {
                    let free = cpu.splat(T::truncate(free_bits(chars)));
                    let wanted = cpu.splat(T::truncate(chars[0].into())).or(free);
                    all = all.and(cpu.$load(&$window[at..]).or(free).equal::<T>(wanted));
                }
                any = any.or(all);
            }
            any.mask()
        }};
    }
    let last = |starts: u32| Some(starts.checked_ilog2()? as usize / size_of::<T>() + LENGTH);
    while let Some(first) = text.len().checked_sub(T::PER_VECTOR + LENGTH - 1) {
        if let Some(end) = last(starts!(load, text[first..])) {
            return Some(first + end);
        }
        text = &text[..first + LENGTH - 1];
    }
    let places = text.len().checked_sub(LENGTH - 1)?;
    last(starts!(load_padded, text) & mask_of_first::<T>(places))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Level;

    fn agrees_with_a_plain_search<T: Symbol>() {
        let mut rng = fastrand::Rng::with_seed(0);
        for length in (0..200).flat_map(|length| [length; 10]) {
            let mut text = vec![T::truncate(0x2E); length];
            for _ in 0..length / 2 {
                text[rng.usize(..length)] =
                    T::truncate(rng.choice(*b"kKjJl>\x1E\0").unwrap().into());
            }
            let expected = (0..=length).rfind(|&end| {
                ["k>", "K>", "j>", "J>"].iter().any(|it| ends_with(&text[..end], it))
            });
            for level in Level::available() {
                assert_eq!(
                    dispatch!(level, cpu => last_end(cpu, &text, [[&['k', 'j'], &['>']]])),
                    expected
                );
            }
        }
    }

    #[test]
    fn the_last_ending_is_found_in_every_width_on_every_level() {
        agrees_with_a_plain_search::<u8>();
        agrees_with_a_plain_search::<u16>();
        agrees_with_a_plain_search::<u32>();
    }
}
