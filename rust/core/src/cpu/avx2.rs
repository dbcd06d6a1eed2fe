//! The x86-64 back end from Haswell and Zen on. It is 3 to 5 times as fast as the portable one.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::{Bits, Cpu, Shuffle, Vector, Wide, Words, bits};
use crate::text::Symbol;

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

/// Only the AVX-512 back end makes one with `AVX512` set.
#[derive(Clone, Copy)]
pub struct Ymm<const AVX512: bool = false>(pub(super) __m256i);

/// Evaluates AVX2 intrinsics that touch no memory.
macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: each caller holds an `Avx2`, or a `Ymm` that only an `Avx2` can make, and
        // `detect` gives one out only on a CPU with these instructions.
        unsafe { $body }
    };
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        use std::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
        avx2.then_some(Self(()))
    }
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Cpu for Avx2 {
    type Vector = Ymm;
    type Widest = Ymm;

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found every feature that the function enables.
        unsafe { with_avx2(kernel) }
    }

    #[inline(always)]
    fn words(self, words: &Words) -> Ymm {
        Ymm(bytemuck::cast(*words))
    }

    #[inline(always)]
    fn splat<T: Symbol>(self, symbol: T) -> Ymm {
        Ymm(splat::<T>(symbol.into()))
    }

    #[inline(always)]
    fn load_padded<T: Symbol>(self, symbols: &[T]) -> Ymm {
        let bytes: &[u8] = bytemuck::cast_slice(symbols);
        let bytes = &bytes[..bytes.len().min(32)];
        let Some(&last) = bytes.last_chunk() else {
            let word = bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            return self.words(&[word, 0, 0, 0]);
        };
        // AVX2 masks whole 32-bit words. The bytes after them are cut from the last four, since a
        // branch on their number would be mispredicted.
        let tail = (u64::from(u32::from_le_bytes(last)) << (8 * (bytes.len() % 4)) >> 32) as u32;
        let (whole, after) =
            (&WHOLE_WORDS[8 - bytes.len() / 4..], &WORD_AFTER[8 - bytes.len() / 4..]);
        // SAFETY: `detect` found AVX2, and the mask admits only words that lie in the slice.
        let body: Ymm =
            Ymm(unsafe { _mm256_maskload_epi32(bytes.as_ptr().cast(), self.load(whole).0) });
        body.or(self.splat(tail).and(self.load(after)))
    }
}

/// Eight words from index `8 - n` are a mask of the first `n` words, and of the word after those.
static WHOLE_WORDS: [u32; 16] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0];
static WORD_AFTER: [u32; 16] = [0, 0, 0, 0, 0, 0, 0, 0, !0, 0, 0, 0, 0, 0, 0, 0];

#[inline(always)]
pub fn prefetch(address: *const i8) {
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 CPU has it.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[inline(always)]
fn splat<T>(value: u32) -> __m256i {
    avx2!(match size_of::<T>() {
        1 => _mm256_set1_epi8(value as i8),
        2 => _mm256_set1_epi16(value as i16),
        _ => _mm256_set1_epi32(value as i32),
    })
}

bits!([const AVX512: bool] Bits for Ymm<AVX512> {
    and(a, b) => Ymm(avx2!(_mm256_and_si256(a.0, b.0))),
    or(a, b) => Ymm(avx2!(_mm256_or_si256(a.0, b.0))),
    xor(a, b) => Ymm(avx2!(_mm256_xor_si256(a.0, b.0))),
    without(a, b) => Ymm(avx2!(_mm256_andnot_si256(b.0, a.0))),
    add(a, b) => Ymm(avx2!(_mm256_add_epi64(a.0, b.0))),
});

bits!([const AVX512: bool] Wide for Ymm<AVX512> {
    sub(a, b) => Ymm(avx2!(_mm256_sub_epi64(a.0, b.0))),
    halve(a) => Ymm(avx2!(_mm256_srli_epi64::<1>(a.0))),
    top_bit(a) => Ymm(avx2!(_mm256_srli_epi64::<63>(a.0))),
});

impl<const AVX512: bool> Shuffle for Ymm<AVX512> {
    type Half = [u64; 2];

    #[inline(always)]
    fn with_halves(self, low: &[u64; 2], high: &[u64; 2]) -> Self {
        Self(bytemuck::cast([*low, *high]))
    }

    #[inline(always)]
    fn blend(self, other: Self, bit: usize) -> Self {
        Self(avx2!(match bit {
            0 => _mm256_blend_epi32::<0b1100_1100>(self.0, other.0),
            _ => _mm256_blend_epi32::<0b1111_0000>(self.0, other.0),
        }))
    }

    #[inline(always)]
    fn shift_halves(self, entering: &Words) -> Self {
        Self(avx2!(_mm256_alignr_epi8::<8>(self.0, bytemuck::cast(*entering))))
    }

    #[inline(always)]
    fn top_bits(self) -> u8 {
        avx2!(_mm256_movemask_pd(_mm256_castsi256_pd(self.0))) as u8
    }

    #[inline(always)]
    fn shift_in(self, other: Self) -> Self {
        match AVX512 {
            // SAFETY: `Avx512::detect` found VBMI2 and VL before this vector was made.
            true => Self(unsafe { _mm256_shldi_epi64::<1>(self.0, other.0) }),
            false => self.add(self).or(other.top_bit()),
        }
    }
}

impl<const AVX512: bool> Vector for Ymm<AVX512> {
    #[inline(always)]
    fn shift_lanes(self, word: u64) -> Self {
        let entered = avx2!(_mm256_blend_epi32::<0b11>(self.0, _mm256_set1_epi64x(word as i64)));
        Self(avx2!(_mm256_permute4x64_epi64::<0b00_11_10_01>(entered)))
    }

    #[inline(always)]
    fn to_words(self) -> Words {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn add_halves(self, other: Self) -> Self {
        Self(avx2!(_mm256_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn equal<T: Symbol>(self, other: Self) -> Self {
        Self(avx2!(match size_of::<T>() {
            1 => _mm256_cmpeq_epi8(self.0, other.0),
            2 => _mm256_cmpeq_epi16(self.0, other.0),
            _ => _mm256_cmpeq_epi32(self.0, other.0),
        }))
    }

    #[inline(always)]
    fn within<T: Symbol>(self, first: T, last: T) -> Self {
        // Comparisons are signed, so `first` is moved to the smallest signed value.
        let shift = (1u32 << (8 * size_of::<T>() - 1)).wrapping_sub(first.into());
        let (end, shift) = (splat::<T>(shift.wrapping_add(last.into() + 1)), splat::<T>(shift));
        Self(avx2!(match size_of::<T>() {
            1 => _mm256_cmpgt_epi8(end, _mm256_add_epi8(self.0, shift)),
            2 => _mm256_cmpgt_epi16(end, _mm256_add_epi16(self.0, shift)),
            _ => _mm256_cmpgt_epi32(end, _mm256_add_epi32(self.0, shift)),
        }))
    }

    #[inline(always)]
    fn narrow(self, other: Self) -> Self {
        Self(avx2!(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(self.0, other.0))))
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        avx2!(_mm256_movemask_epi8(self.0)) as u32
    }
}
