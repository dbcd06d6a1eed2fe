//! The Arm back end: a vector is a pair of NEON registers.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Cpu, Shuffle, Vector, Words, bits};
use crate::text::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

#[derive(Clone, Copy)]
pub struct Pair(uint64x2_t, uint64x2_t);

/// Evaluates NEON intrinsics that touch no memory.
macro_rules! neon {
    ($body:expr) => {
        // SAFETY: each caller holds a `Neon`, or a `Pair` that only a `Neon` can make, and
        // `detect` gives one out only where NEON is part of the target.
        unsafe { $body }
    };
}

/// Applies an intrinsic to both halves, in whatever element type it takes.
macro_rules! halves {
    ($intrinsic:expr, $($pair:expr),+) => {
        neon!(Pair(cast($intrinsic($(cast($pair.0)),+)), cast($intrinsic($(cast($pair.1)),+))))
    };
}

impl Neon {
    pub fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }
}

impl Cpu for Neon {
    type Vector = Pair;
    type Widest = Pair;

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn words(self, words: &Words) -> Pair {
        let [low, high] = cast(*words);
        Pair(low, high)
    }

    #[inline(always)]
    fn splat<T: Symbol>(self, symbol: T) -> Pair {
        splat(symbol)
    }
}

#[inline(always)]
fn splat<T: Symbol>(symbol: T) -> Pair {
    let half = neon!(match size_of::<T>() {
        1 => cast(vdupq_n_u8(symbol.into() as u8)),
        2 => cast(vdupq_n_u16(symbol.into() as u16)),
        _ => cast(vdupq_n_u32(symbol.into())),
    });
    Pair(half, half)
}

#[inline(always)]
fn at_most<T>(a: Pair, b: Pair) -> Pair {
    match size_of::<T>() {
        1 => halves!(vcleq_u8, a, b),
        2 => halves!(vcleq_u16, a, b),
        _ => halves!(vcleq_u32, a, b),
    }
}

bits!(Bits for Pair {
    and(a, b) => halves!(vandq_u64, a, b),
    or(a, b) => halves!(vorrq_u64, a, b),
    xor(a, b) => halves!(veorq_u64, a, b),
    without(a, b) => halves!(vbicq_u64, a, b),
    add(a, b) => halves!(vaddq_u64, a, b),
});

bits!(Wide for Pair {
    sub(a, b) => halves!(vsubq_u64, a, b),
    halve(a) => halves!(vshrq_n_u64::<1>, a),
    top_bit(a) => halves!(vshrq_n_u64::<63>, a),
});

impl Shuffle for Pair {
    type Half = [u64; 2];

    #[inline(always)]
    fn with_halves(self, low: &[u64; 2], high: &[u64; 2]) -> Self {
        Self(cast(*low), cast(*high))
    }

    #[inline(always)]
    fn blend(self, other: Self, bit: usize) -> Self {
        match bit {
            0 => halves!(vcopyq_laneq_u64::<1, 1>, self, other),
            _ => Self(self.0, other.1),
        }
    }

    #[inline(always)]
    fn shift_halves(self, entering: &Words) -> Self {
        let [low, high] = cast(*entering);
        let entering = Self(low, high);
        halves!(vextq_u64::<1>, entering, self)
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        self.to_words().top_bits()
    }
}

impl Vector for Pair {
    #[inline(always)]
    fn shift_lanes(self, word: u64) -> Self {
        let after = Self(self.1, neon!(vdupq_n_u64(word)));
        halves!(vextq_u64::<1>, self, after)
    }

    #[inline(always)]
    fn to_words(self) -> Words {
        cast([self.0, self.1])
    }

    #[inline(always)]
    fn add_halves(self, other: Self) -> Self {
        halves!(vaddq_u32, self, other)
    }

    #[inline(always)]
    fn equal<T: Symbol>(self, other: Self) -> Self {
        match size_of::<T>() {
            1 => halves!(vceqq_u8, self, other),
            2 => halves!(vceqq_u16, self, other),
            _ => halves!(vceqq_u32, self, other),
        }
    }

    #[inline(always)]
    fn within<T: Symbol>(self, first: T, last: T) -> Self {
        super::Bits::and(at_most::<T>(splat(first), self), at_most::<T>(self, splat(last)))
    }

    #[inline(always)]
    fn narrow(self, other: Self) -> Self {
        halves!(vuzp1q_u8, Self(self.0, other.0), Self(self.1, other.1))
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        // Each byte keeps its own bit; three pairwise sums fold eight bytes into one.
        let places = cast([0x8040_2010_0804_0201_u64; 2]);
        let bits = super::Bits::and(self, Self(places, places));
        let sums = neon!(vpaddq_u8(cast(bits.0), cast(bits.1)));
        let sums = neon!(vpaddq_u8(sums, sums));
        neon!(vgetq_lane_u32::<0>(cast(vpaddq_u8(sums, sums))))
    }
}
