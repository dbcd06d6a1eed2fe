//! Average normalised Levenshtein similarity: Biten and others (2019).

mod search;

use super::{Metric, Shape};
use crate::cpu::{Cpu, dispatch};
use crate::normalize::upper_length;
use crate::{Context, Interrupted, Normalizer, Problem, Sample, Samples, Step, Text};

/// What the distance is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Which pairs the threshold keeps. The others score 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    SimilarityAtLeast,
    SimilarityAbove,
    DistanceBelow,
}

/// The best similarity between a prediction and its references. Other scorers' conventions are
/// settings of these fields.
pub struct Anls {
    pub normalizer: Normalizer,
    pub denominator: Denominator,
    /// From 0 to 1.
    pub threshold: f64,
    pub keep: Keep,
    /// Predictions that score 0 even against themselves, as they are after normalising.
    pub never_right: Vec<String>,
    /// Whether a sample without references scores 0, instead of being refused.
    pub references_optional: bool,
}

impl Default for Anls {
    fn default() -> Self {
        Self {
            normalizer: Normalizer::new(&[Step::Nfc, Step::Lower, Step::Collapse]),
            denominator: Denominator::Longer,
            threshold: 0.5,
            keep: Keep::SimilarityAtLeast,
            never_right: Vec::new(),
            references_optional: false,
        }
    }
}

/// A normalised text, and its length for the denominator.
#[derive(Clone, Copy)]
pub(super) struct Answer<'a> {
    pub text: Text<'a>,
    length: usize,
}

/// A share of a length, in units of 2^-32 and rounded up by more than any float's error.
#[derive(Clone, Copy)]
pub(super) struct Cutoff(u64);

impl Cutoff {
    #[inline(always)]
    pub fn new(share: f64) -> Self {
        Self((share * (1u64 << 32) as f64) as i64 as u64 + 2)
    }

    /// A distance above which a pair with this denominator is surely beyond the share.
    #[inline(always)]
    pub fn of(self, length: usize) -> usize {
        ((length as u64 * self.0) >> 32) as usize
    }
}

impl Anls {
    #[inline(always)]
    pub(super) fn prepare<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        raw: Text<'a>,
    ) -> Result<Answer<'a>, Interrupted> {
        let text = self.normalizer.apply_in_turn(cpu, cx, raw)?;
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

    #[inline(always)]
    pub(super) fn cutoff(&self) -> Cutoff {
        Cutoff::new(if self.keep == Keep::DistanceBelow {
            self.threshold
        } else {
            1.0 - self.threshold
        })
    }

    #[inline(always)]
    pub(super) fn score(&self, distance: usize, length: usize) -> f64 {
        let share = f64::from(distance as u32) / f64::from(length.max(1) as u32);
        let kept = match self.keep {
            Keep::SimilarityAtLeast => 1.0 - share >= self.threshold,
            Keep::SimilarityAbove => 1.0 - share > self.threshold,
            Keep::DistanceBelow => share < self.threshold,
        };
        // Chosen as integers: x86 would branch between two floats.
        f64::from_bits(std::hint::select_unpredictable(kept, (1.0 - share).to_bits(), 0))
    }
}

impl Metric for Anls {
    fn shape(&self) -> Shape {
        Shape::Answer
    }

    #[inline(always)]
    fn check(&self, sample: Sample) -> Result<(), Problem> {
        match Shape::Answer.check(sample) {
            Err(Problem::NoReferences) if self.references_optional => Ok(()),
            checked => checked,
        }
    }

    fn surely_accepts(&self, samples: Samples) -> bool {
        samples.have_one_against(usize::MAX)
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        counts[0] = dispatch!(cx.level, cpu => self.score_one(cpu, cx, sample))?;
        Ok(())
    }

    fn count_all<'a>(
        &self,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        dispatch!(cx.level, cpu => self.score_all(cpu, cx, samples, counts))
    }
}
