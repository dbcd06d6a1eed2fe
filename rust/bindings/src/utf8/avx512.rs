//! The decoder's back end from Ice Lake and Zen 4 on: the method of AVX2's, two steps at a time.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use bytemuck::must_cast;
use docscore_core::prefetch;

use super::{AHEAD, Mark, STEP};

const WIDTH: usize = 2 * STEP;

/// For each leading byte from 0xC0, the least byte that may follow it and how many more may. An
/// overlong form, a surrogate or a code beyond U+FFFF has no continuation in that range.
const FOLLOWERS: [__m512i; 2] = {
    let (mut least, mut more, mut at) = ([0u8; WIDTH], [0u8; WIDTH], 0);
    while at < WIDTH {
        (least[at], more[at]) = match 0xC0 + at {
            0xE0 => (0xA0, 0x1F),
            0xED => (0x80, 0x1F),
            0xC2..=0xEF => (0x80, 0x3F),
            _ => (0, 0),
        };
        at += 1;
    }
    must_cast([least, more])
};

#[inline(always)]
pub fn is_available() -> bool {
    use std::is_x86_feature_detected as has;
    has!("avx512vbmi") && has!("avx512vbmi2") && has!("popcnt")
}

/// As [`super::avx2::decode`].
#[inline(always)]
pub fn decode(bytes: &[u8], codes: &mut Vec<u16>, marks: &mut Vec<Mark>) -> Option<()> {
    // SAFETY: this CPU has the features that the function enables.
    is_available().then(|| unsafe { decode_steps(bytes, codes, marks) })?
}

#[target_feature(enable = "avx512vbmi,avx512vbmi2,popcnt")]
fn decode_steps(bytes: &[u8], codes: &mut Vec<u16>, marks: &mut Vec<Mark>) -> Option<()> {
    let (steps, whole) = (bytes.len() / WIDTH + 1, bytes.len().saturating_sub(2) / WIDTH);
    codes.reserve(steps * WIDTH);
    marks.reserve(2 * steps);
    let (room, mut count) = (codes.as_mut_ptr(), codes.len());
    // A bit for each byte: that it must continue a character of the step before, and that it is wrong.
    let (mut due, mut wrong) = (0, 0);
    let mut step = |vectors, marks: &mut [MaybeUninit<Mark>; 2]| {
        let Step { codes, starts, leads, threes, misled } = Step::new(vectors);
        // SAFETY: a step stays within the `WIDTH` places reserved for it.
        unsafe { room.add(count).cast::<[__m512i; 2]>().write_unaligned(codes) };
        for (mark, starts) in marks.iter_mut().zip([starts as u32, (starts >> STEP) as u32]) {
            mark.write(Mark { before: count as u32, starts });
            count += starts.count_ones() as usize;
        }
        wrong |= misled | (leads << 1 | threes << 2 | due) ^ !starts;
        due = leads >> 63 | threes >> 62;
    };

    let (early, last) =
        marks.spare_capacity_mut()[..2 * steps].as_chunks_mut().0.split_at_mut(whole);
    for (at, marks) in early.iter_mut().enumerate() {
        let start = bytes.as_ptr().wrapping_add(at * WIDTH);
        prefetch(start.wrapping_add(AHEAD));
        // SAFETY: a whole step, and the two bytes after it, lie in the slice.
        step([0, 1, 2].map(|by| unsafe { _mm512_loadu_si512(start.add(by).cast()) }), marks);
    }
    for (start, marks) in (whole * WIDTH..).step_by(WIDTH).zip(last) {
        let padded = |by: usize| {
            let rest = bytes.get(start + by..).unwrap_or(&bytes[..0]);
            let real = !u64::MAX.unbounded_shl(rest.len().min(WIDTH) as u32);
            // SAFETY: the mask admits only bytes that lie in the slice.
            unsafe { _mm512_maskz_loadu_epi8(real, rest.as_ptr().cast()) }
        };
        step([padded(0), padded(1), padded(2)], marks);
    }
    // SAFETY: every code up to the count has been written, and each step's marks.
    unsafe {
        codes.set_len(count);
        marks.set_len(marks.len() + 2 * steps);
    }
    (wrong == 0).then_some(())
}

/// Each mask has a bit for each byte.
struct Step {
    /// The characters that begin in it, packed together.
    codes: [__m512i; 2],
    starts: u64,
    /// The starts of characters of two bytes or more, and of three.
    leads: u64,
    threes: u64,
    /// The leading bytes that the next byte may not follow.
    misled: u64,
}

impl Step {
    /// From each byte of a step, and the two after it.
    #[inline]
    #[target_feature(enable = "avx512vbmi,avx512vbmi2")]
    fn new([first, second, third]: [__m512i; 3]) -> Self {
        let splat = |byte: u8| _mm512_set1_epi8(byte as i8);
        let select = |bits, a, b| _mm512_ternarylogic_epi32::<0xCA>(splat(bits), a, b);
        let starts = _mm512_cmpgt_epi8_mask(first, splat(0xBF));
        let [leads, threes] = [0xC0, 0xE0].map(|least| _mm512_cmpge_epu8_mask(first, splat(least)));
        let [least, more] = FOLLOWERS.map(|table| _mm512_permutexvar_epi8(first, table));
        let misled = _mm512_mask_cmpgt_epu8_mask(leads, _mm512_sub_epi8(second, least), more);

        let middle = _mm512_mask_blend_epi8(threes, first, second);
        let last = _mm512_mask_blend_epi8(threes, second, third);
        let low = select(0xC0, _mm512_slli_epi16::<6>(middle), last);
        let top = _mm512_slli_epi16::<4>(_mm512_subs_epu8(first, splat(0xE0)));
        let high = select(0xF0, top, _mm512_srli_epi16::<2>(middle));
        // An ASCII byte is its own code.
        let halves =
            [_mm512_mask_blend_epi8(leads, first, low), _mm512_maskz_mov_epi8(leads, high)];

        // Unpacking stays within 16 bytes, so each such part first gets eight from either half.
        let order = _mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7);
        let pack =
            |bytes| _mm512_permutexvar_epi64(order, _mm512_maskz_compress_epi8(starts, bytes));
        let (low, high) = (pack(halves[0]), pack(halves[1]));
        let codes = [_mm512_unpacklo_epi8(low, high), _mm512_unpackhi_epi8(low, high)];
        Self { codes, starts, leads, threes, misled }
    }
}
