//! Short Latin-1 answers, sought in a reply where it lies. That gains 3× on `contains`.

use super::Context;
use crate::cpu::{Bits, Cpu, Vector, dispatch, mask_of_first, set_bits};
use crate::text::trim;
use crate::{Interrupted, Samples, Text};

const VECTOR: usize = 32;
/// The longest reply and answer that are searched here, since each place may take a comparison.
const LONGEST_TEXT: usize = 4096;
const LONGEST_PART: usize = 256;

type Search<'f, 'a> =
    dyn Fn(&mut Context<'a>, Text<'a>, &[Text<'a>]) -> Result<bool, Interrupted> + 'f;

impl<'a> Context<'a> {
    /// Whether any of `parts` is in `text`, once all are trimmed, in lower case and on one line.
    /// `None` if a text that decides it is long or wide.
    pub(crate) fn contains_short(&self, text: Text, parts: &[Text]) -> Option<bool> {
        dispatch!(self.level, cpu => holds_any(cpu, text, parts))
    }

    /// As [`Self::contains_short`] for each sample, where `general` decides the rest.
    pub(crate) fn contains_all(
        &mut self,
        samples: Samples<'a>,
        scores: &mut [f64],
        general: &Search<'_, 'a>,
    ) -> Result<(), Interrupted> {
        dispatch!(self.level, cpu => {
            let mut prefetcher = self.prefetcher;
            for ([prediction, references], score) in samples.lists().zip(scores) {
                prefetcher.fetch();
                self.tick(references.len() * (1 + prediction[0].len()))?;
                *score = f64::from(match holds_any(cpu, prediction[0], references) {
                    Some(found) => found,
                    None => general(self, prediction[0], references)?,
                });
            }
            Ok(())
        })
    }
}

#[inline(always)]
fn holds_any<C: Cpu>(cpu: C, text: Text, parts: &[Text]) -> Option<bool> {
    let Text::Latin1(text) = text else { return None };
    for &part in parts {
        let Text::Latin1(part) = part else { return None };
        if text.len() > LONGEST_TEXT || part.len() > LONGEST_PART {
            return None;
        }
        // A trimmed part can only lie in what trimming leaves of the text.
        if holds(cpu, text, trim(part)) {
            return Some(true);
        }
    }
    Some(false)
}

#[inline(always)]
fn holds<C: Cpu>(cpu: C, mut text: &[u8], part: &[u8]) -> bool {
    let (Some(&first), Some(&last)) = (part.first(), part.last()) else { return true };
    let case = cpu.splat(0x20u8);
    while text.len() >= part.len() {
        // A place is tried only if its first and last byte agree, but for the bit of their case.
        let ends = &text[part.len() - 1..];
        let firsts = cpu.load_padded(text).or(case).equal::<u8>(cpu.splat(first).or(case));
        let lasts = cpu.load_padded(ends).or(case).equal::<u8>(cpu.splat(last).or(case));
        for start in set_bits((firsts.and(lasts).mask() & mask_of_first::<u8>(ends.len())).into()) {
            if alike(cpu, &text[start..][..part.len()], part) {
                return true;
            }
        }
        text = &text[ends.len().min(VECTOR)..];
    }
    false
}

/// Whether two texts of one length are equal in lower case and on one line.
#[inline(always)]
fn alike<C: Cpu>(cpu: C, mut a: &[u8], mut b: &[u8]) -> bool {
    while folded(cpu, a).equal::<u8>(folded(cpu, b)).mask() == u32::MAX {
        if a.len() <= VECTOR {
            return true;
        }
        (a, b) = (&a[VECTOR..], &b[VECTOR..]);
    }
    false
}

/// The first vector of a text, in lower case and with spaces for line feeds.
#[inline(always)]
fn folded<C: Cpu>(cpu: C, bytes: &[u8]) -> C::Vector {
    let vector = cpu.load_padded(bytes);
    let accented = vector.within(0xC0u8, 0xDE).without(vector.equal::<u8>(cpu.splat(0xD7u8)));
    let capitals = vector.within(b'A', b'Z').or(accented).and(cpu.splat(0x20u8));
    let line_feeds = vector.equal::<u8>(cpu.splat(b'\n')).and(cpu.splat(b'\n' ^ b' '));
    vector.xor(capitals.or(line_feeds))
}
