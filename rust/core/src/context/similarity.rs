//! One minus the normalised distance, and the threshold below which that counts as nothing.

use serde::Deserialize;

use super::Context;
use crate::cpu::Cpu;
use crate::normalize::upper_length;
use crate::{Interrupted, Normalizer, Step, Text};

/// A score is one minus a fraction, so a multiple of 2^-53. Times this it is an integer, and
/// integers add exactly in any order.
pub const ONE: f64 = (1u64 << 53) as f64;

/// Which pairs a threshold keeps. The others score 0.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    /// The similarity is at least the threshold.
    #[default]
    AtLeast,
    Above,
    /// The normalised distance is below the threshold.
    DistanceBelow,
    /// The similarity is above one minus the threshold. Only the rounding differs from the last.
    AboveComplement,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Threshold {
    /// From 0 to 1.
    #[serde(rename = "threshold")]
    pub value: f64,
    #[serde(default)]
    pub keep: Keep,
}

impl Threshold {
    pub const fn at_least(value: f64) -> Self {
        Self { value, keep: Keep::AtLeast }
    }

    /// From a pair's denominator to a distance above which the pair is surely not kept.
    #[inline(always)]
    pub fn cutoff(self) -> impl Fn(usize) -> usize + Copy {
        let is_similarity = matches!(self.keep, Keep::AtLeast | Keep::Above);
        let share = if is_similarity { 1.0 - self.value } else { self.value };
        // In units of 2^-32, rounded up by more than any float's error.
        let share = (share * (1u64 << 32) as f64) as i64 as u64 + 2;
        move |length| ((length as u64 * share) >> 32) as usize
    }

    #[inline(always)]
    pub fn keeps(self, distance: usize, length: usize) -> bool {
        let share = share(distance, length);
        match self.keep {
            Keep::AtLeast => 1.0 - share >= self.value,
            Keep::Above => 1.0 - share > self.value,
            Keep::DistanceBelow => share < self.value,
            Keep::AboveComplement => 1.0 - share > 1.0 - self.value,
        }
    }

    /// The similarity if it is kept, or else 0.
    #[inline(always)]
    pub fn score(self, distance: usize, length: usize) -> f64 {
        // A product, since x86 would branch between two floats. Adding zero mends a negative zero.
        (1.0 - share(distance, length)) * f64::from(self.keeps(distance, length)) + 0.0
    }
}

#[inline(always)]
fn share(distance: usize, length: usize) -> f64 {
    f64::from(distance as u32) / f64::from(length.max(1) as u32)
}

/// What the distance is divided by.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Denominator {
    /// The longer normalised text's length.
    Longer,
    /// The normalised reference's length.
    Reference,
    /// The longer length after normalising and then upper-casing.
    Upper,
    /// The longer length without normalising.
    Raw,
    /// The longer length after upper-casing, without normalising.
    RawUpper,
}

/// How a pair of texts is scored. Other scorers' conventions are settings of these fields.
#[derive(Deserialize)]
pub struct Similarity {
    #[serde(rename = "normalize")]
    pub normalizer: Normalizer,
    pub denominator: Denominator,
    #[serde(flatten)]
    pub threshold: Threshold,
}

impl Default for Similarity {
    fn default() -> Self {
        Self {
            normalizer: Normalizer::new(&[Step::Nfc, Step::Lower, Step::Collapse]),
            denominator: Denominator::Longer,
            threshold: Threshold::at_least(0.5),
        }
    }
}

/// A normalised text, and its length for the denominator.
#[derive(Clone, Copy)]
pub(super) struct Answer<'a> {
    pub text: Text<'a>,
    pub length: usize,
}

impl Similarity {
    #[inline(always)]
    pub(super) fn prepare<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        raw: Text<'a>,
    ) -> Result<Answer<'a>, Interrupted> {
        let text = self.normalizer.apply(cpu, cx, raw)?;
        let length = match self.denominator {
            Denominator::Longer | Denominator::Reference => text.len(),
            Denominator::Upper => upper_length(cpu, text),
            Denominator::Raw => raw.len(),
            Denominator::RawUpper => upper_length(cpu, raw),
        };
        Ok(Answer { text, length })
    }

    /// A pair's denominator.
    #[inline(always)]
    pub(super) fn length(&self, prediction: Answer, reference: Answer) -> usize {
        match self.denominator {
            Denominator::Reference => reference.length,
            _ => reference.length.max(prediction.length),
        }
    }
}
