//! The x86-64 back end from Ice Lake and Zen 4 on.
//!
//! It uses AVX2's vectors, with loads of any length, twice the registers and logic instructions of
//! three inputs. That gains 10% on `vqa_en`. Only the band of a page takes vectors of 512 bits.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::is_x86_feature_detected as has;

use bytemuck::cast;

use super::avx2::{Avx2, Ymm};
use super::{Cpu, Shuffle, Words, bits, mask_of_first};
use crate::text::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

#[derive(Clone, Copy)]
pub struct Zmm(__m512i);

/// Evaluates AVX-512 intrinsics that touch no memory.
macro_rules! avx512 {
    ($body:expr) => {
        // SAFETY: each caller holds an `Avx512`, or a `Zmm` that only an `Avx512` can make, and
        // `detect` gives one out only on a CPU with these instructions.
        unsafe { $body }
    };
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        // VBMI2 rules out the first CPUs with AVX-512, whose clock it slows.
        let avx512 =
            has!("avx512bw") && has!("avx512dq") && has!("avx512vl") && has!("avx512vbmi2");
        Avx2::detect().filter(|_| avx512).map(Self)
    }
}

#[inline(never)]
#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Cpu for Avx512 {
    type Vector = Ymm<true>;
    type Widest = Zmm;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found every feature that the function enables.
        unsafe { with_avx512(kernel) }
    }

    #[inline(always)]
    fn words(self, words: &Words) -> Ymm<true> {
        Ymm(self.0.words(words).0)
    }

    #[inline(always)]
    fn splat<T: Symbol>(self, symbol: T) -> Ymm<true> {
        Ymm(self.0.splat(symbol).0)
    }

    #[inline(always)]
    fn widest(self) -> Option<Zmm> {
        // Together these tell Zen 5. Earlier CPUs run fewer instructions a cycle at this width.
        let is_faster = has!("avxvnni") && has!("avx512vp2intersect");
        (is_faster || cfg!(test)).then_some(Zmm(bytemuck::Zeroable::zeroed()))
    }

    #[inline(always)]
    fn load_padded<T: Symbol>(self, symbols: &[T]) -> Ymm<true> {
        let real = mask_of_first::<T>(symbols.len());
        // SAFETY: `detect` found AVX-512, and the mask admits only bytes that lie in the slice.
        self.words(&cast(unsafe { _mm256_maskz_loadu_epi8(real, symbols.as_ptr().cast()) }))
    }
}

bits!(Bits for Zmm {
    and(a, b) => Zmm(avx512!(_mm512_and_si512(a.0, b.0))),
    or(a, b) => Zmm(avx512!(_mm512_or_si512(a.0, b.0))),
    xor(a, b) => Zmm(avx512!(_mm512_xor_si512(a.0, b.0))),
    without(a, b) => Zmm(avx512!(_mm512_andnot_si512(b.0, a.0))),
    add(a, b) => Zmm(avx512!(_mm512_add_epi64(a.0, b.0))),
});

bits!(Wide for Zmm {
    sub(a, b) => Zmm(avx512!(_mm512_sub_epi64(a.0, b.0))),
    halve(a) => Zmm(avx512!(_mm512_srli_epi64::<1>(a.0))),
    top_bit(a) => Zmm(avx512!(_mm512_srli_epi64::<63>(a.0))),
});

impl Shuffle for Zmm {
    type Half = Words;

    #[inline(always)]
    fn with_halves(self, low: &Words, high: &Words) -> Self {
        let low = avx512!(_mm512_castsi256_si512(cast(*low)));
        Self(avx512!(_mm512_inserti64x4::<1>(low, cast(*high))))
    }

    #[inline(always)]
    fn blend(self, other: Self, bit: usize) -> Self {
        Self(avx512!(_mm512_mask_blend_epi64([0b1010_1010, 0b1100_1100][bit], self.0, other.0)))
    }

    #[inline(always)]
    fn shift_halves(self, entering: &Words) -> Self {
        let (places, entering) =
            (cast([9u64, 0, 1, 2, 11, 4, 5, 6]), avx512!(_mm512_castsi256_si512(cast(*entering))));
        Self(avx512!(_mm512_permutex2var_epi64(self.0, places, entering)))
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        avx512!(_mm512_movepi64_mask(self.0))
    }

    #[inline(always)]
    fn shift_in(self, other: Self) -> Self {
        Self(avx512!(_mm512_shldi_epi64::<1>(self.0, other.0)))
    }
}
