//! The x86-64 back end from Ice Lake and Zen 4 on.
//!
//! It uses AVX2's vectors, with loads of any length, twice the registers and logic instructions of
//! three inputs. That gains 10% on `vqa_en` and 15% on `pages_hard`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::avx2::{Avx2, Ymm};
use super::{Cpu, Words, mask_of_first};
use crate::text::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        use std::is_x86_feature_detected as has;
        // VBMI2 rules out the first CPUs with AVX-512, whose clock it slows.
        let avx512 = has!("avx512bw") && has!("avx512vl") && has!("avx512vbmi2");
        Avx2::detect().filter(|_| avx512).map(Self)
    }
}

#[inline(never)]
#[target_feature(enable = "avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Cpu for Avx512 {
    type Vector = Ymm<true>;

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
    fn load_padded<T: Symbol>(self, symbols: &[T]) -> Ymm<true> {
        let real = mask_of_first::<T>(symbols.len());
        // SAFETY: `detect` found AVX-512, and the mask admits only bytes that lie in the slice.
        self.words(&bytemuck::cast(unsafe {
            _mm256_maskz_loadu_epi8(real, symbols.as_ptr().cast())
        }))
    }
}
