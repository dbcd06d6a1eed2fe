//! The x86-64 back end of the decoder.
//!
//! Every byte is decoded as if it began a character. The codes of those that do are then packed
//! together, so no branch depends on the characters' lengths.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

/// The bytes of a step, and the two after them that its last character may reach.
type Window = [u8; 34];

/// For each choice among eight codes, the shuffle that moves the chosen ones to the front.
static PACK: [[u16; 8]; 256] = {
    let (mut table, mut chosen) = ([[0; 8]; 256], 0);
    while chosen < 256 {
        let (mut left, mut at) = (chosen as u8, 0);
        while left != 0 {
            table[chosen][at] = 0x0100 + 0x0202 * left.trailing_zeros() as u16;
            (left, at) = (left & (left - 1), at + 1);
        }
        chosen += 1;
    }
    table
};

/// Decodes the first `length` bytes and counts their codes. Declines on a CPU without AVX2, and
/// for anything but valid UTF-8 up to U+FFFF.
#[inline(always)]
pub fn decode(bytes: &[u8], length: usize, codes: &mut [u16]) -> Option<usize> {
    if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")) {
        return None;
    }
    // SAFETY: this CPU has the features that the function enables. Its body is safe code.
    unsafe { decode_steps(bytes, length, codes) }
}

#[target_feature(enable = "avx2,popcnt")]
fn decode_steps(bytes: &[u8], length: usize, codes: &mut [u16]) -> Option<usize> {
    // `due` has a bit for each byte that must continue an earlier character.
    let (mut count, mut due, mut wrong) = (0, 0u64, 0);
    for start in (0..length).step_by(32) {
        let window = match bytes[start..].first_chunk() {
            Some(window) => window,
            None => &padded(&bytes[start..]),
        };
        let (step, inside) = (Step::new(window), (1u64 << (length - start).min(32)) - 1);
        due |= (step.two_or_more & inside) << 1 | (step.three & inside) << 2;
        let checked = if length - start > 32 { inside } else { u64::MAX };
        wrong |= (((step.continuing & inside) ^ due) & checked) | (step.declined & inside);
        due >>= 32;

        let starts = (!step.continuing & inside).to_le_bytes();
        for (eight, chosen) in step.codes.into_iter().zip(starts) {
            let packed = _mm_shuffle_epi8(eight, cast(PACK[usize::from(chosen)]));
            codes[count..count + 8].copy_from_slice(&cast::<_, [u16; 8]>(packed));
            count += chosen.count_ones() as usize;
        }
    }
    (wrong == 0).then_some(count)
}

#[cold]
fn padded(bytes: &[u8]) -> Window {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

/// For each of 32 bytes, the code of the character that it would begin, and a bit in each mask.
struct Step {
    codes: [__m128i; 4],
    continuing: u64,
    /// The first bytes of characters of so many bytes.
    two_or_more: u64,
    three: u64,
    /// The first bytes of four, of an overlong form, or of a surrogate.
    declined: u64,
}

impl Step {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(window: &Window) -> Self {
        let (and, or) = (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_or_si256(a, b));
        let splat = |byte: u8| _mm256_set1_epi8(byte as i8);
        let bits = |vector, kept| and(vector, splat(kept));
        let is = |vector, kept, value| _mm256_cmpeq_epi8(bits(vector, kept), splat(value));
        let mask = |vector| u64::from(_mm256_movemask_epi8(vector) as u32);
        let load = |at: usize| pod_read_unaligned::<__m256i>(&window[at..at + 32]);

        let (first, second, third) = (load(0), load(1), load(2));
        let three = is(first, 0xF0, 0xE0);
        let middle = _mm256_blendv_epi8(first, second, three);
        let last = _mm256_blendv_epi8(second, third, three);
        let low = or(bits(_mm256_slli_epi16::<6>(middle), 0xC0), bits(last, 0x3F));
        let top = and(bits(_mm256_slli_epi16::<4>(first), 0xF0), three);
        let high = or(top, bits(_mm256_srli_epi16::<2>(middle), 0x0F));
        let out_of_range = and(three, or(is(high, 0xF8, 0), is(high, 0xF8, 0xD8)));

        // An ASCII byte, whose top bit is clear, is its own code.
        let low = _mm256_blendv_epi8(first, low, first);
        let high = _mm256_blendv_epi8(splat(0), high, first);
        let [a, c]: [__m128i; 2] = cast(_mm256_unpacklo_epi8(low, high));
        let [b, d]: [__m128i; 2] = cast(_mm256_unpackhi_epi8(low, high));
        Self {
            codes: [a, b, c, d],
            continuing: mask(is(first, 0xC0, 0x80)),
            two_or_more: mask(is(first, 0xC0, 0xC0)),
            three: mask(three),
            declined: mask(or(out_of_range, or(is(first, 0xF0, 0xF0), is(first, 0xFE, 0xC0)))),
        }
    }
}
