//! The back end for any CPU: four plain words, which the compiler is free to vectorise.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Cpu, LANES, Shuffle, Vector, Words, bits};
use crate::text::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    type Vector = Words;
    type Widest = Words;

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn words(self, words: &Words) -> Words {
        *words
    }

    #[inline]
    fn splat<T: Symbol>(self, symbol: T) -> Words {
        elements(|_| symbol)
    }
}

#[inline(always)]
fn elements<T: Symbol>(element: impl Fn(usize) -> T) -> Words {
    let mut words = [0; LANES];
    for (at, slot) in cast_slice_mut(&mut words).iter_mut().enumerate() {
        *slot = element(at);
    }
    words
}

#[inline(always)]
fn all_ones_if<T: Symbol>(condition: bool) -> T {
    T::truncate(u32::from(condition).wrapping_neg())
}

bits!(Bits for Words {
    and(a, b) => from_fn(|lane| a[lane].and(b[lane])),
    or(a, b) => from_fn(|lane| a[lane].or(b[lane])),
    xor(a, b) => from_fn(|lane| a[lane].xor(b[lane])),
    without(a, b) => from_fn(|lane| a[lane].without(b[lane])),
    add(a, b) => from_fn(|lane| a[lane].add(b[lane])),
});

bits!(Wide for Words {
    sub(a, b) => from_fn(|lane| a[lane].sub(b[lane])),
    halve(a) => a.map(u64::halve),
    top_bit(a) => a.map(u64::top_bit),
});

impl Shuffle for Words {
    type Half = [u64; 2];

    #[inline(always)]
    fn with_halves(self, low: &[u64; 2], high: &[u64; 2]) -> Self {
        [low[0], low[1], high[0], high[1]]
    }

    #[inline(always)]
    fn blend(self, other: Self, bit: usize) -> Self {
        from_fn(|lane| if lane >> bit & 1 == 0 { self[lane] } else { other[lane] })
    }

    #[inline(always)]
    fn shift_halves(self, entering: &Words) -> Self {
        [entering[1], self[0], entering[3], self[2]]
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        self.iter().rfold(0, |bits, word| bits << 1 | (word >> 63) as u8)
    }
}

impl Vector for Words {
    #[inline(always)]
    fn shift_lanes(self, word: u64) -> Self {
        [self[1], self[2], self[3], word]
    }

    #[inline(always)]
    fn to_words(self) -> Words {
        self
    }

    #[inline(always)]
    fn add_halves(self, other: Self) -> Self {
        let (a, b): (&[u32], &[u32]) = (cast_slice(&self), cast_slice(&other));
        elements(|at| a[at].wrapping_add(b[at]))
    }

    #[inline]
    fn equal<T: Symbol>(self, other: Self) -> Self {
        let (a, b): (&[T], &[T]) = (cast_slice(&self), cast_slice(&other));
        elements::<T>(|at| all_ones_if(a[at] == b[at]))
    }

    #[inline]
    fn within<T: Symbol>(self, first: T, last: T) -> Self {
        let symbols: &[T] = cast_slice(&self);
        elements::<T>(|at| all_ones_if(first <= symbols[at] && symbols[at] <= last))
    }

    #[inline]
    fn narrow(self, other: Self) -> Self {
        let both = [self, other];
        let wide: &[u16] = cast_slice(&both);
        elements(|at| wide[at] as u8)
    }

    #[inline]
    fn mask(self) -> u32 {
        // The product gathers the lowest bit of each byte in the top byte.
        let gather =
            |word: u64| (word.to_le() & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080);
        u32::from_le_bytes(self.map(|word| (gather(word) >> 56) as u8))
    }
}
