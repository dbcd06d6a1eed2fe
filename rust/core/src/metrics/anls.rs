//! Average normalised Levenshtein similarity: Biten and others (2019).

use bumpalo::collections::Vec as ArenaVec;

use super::{Metric, Shape};
use crate::cpu::{Cpu, dispatch, kernel};
use crate::edit::Short;
use crate::edit::{equal, short_distance};
use crate::normalize::{Quick, upper_length};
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

impl Anls {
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

    /// A distance above which a pair surely scores 0. The margin outweighs any rounding.
    #[inline(always)]
    pub(super) fn cutoff(&self, length: usize) -> usize {
        let share =
            if self.keep == Keep::DistanceBelow { self.threshold } else { 1.0 - self.threshold };
        (share * f64::from(length as u32) + 1e-6) as u32 as usize
    }

    #[inline(always)]
    pub(super) fn score(&self, distance: usize, length: usize) -> f64 {
        let share = f64::from(distance as u32) / f64::from(length.max(1) as u32);
        let kept = match self.keep {
            Keep::SimilarityAtLeast => 1.0 - share >= self.threshold,
            Keep::SimilarityAbove => 1.0 - share > self.threshold,
            Keep::DistanceBelow => share < self.threshold,
        };
        std::hint::select_unpredictable(kept, 1.0 - share, 0.0)
    }

    #[inline(never)]
    fn is_never_right(&self, prediction: Text) -> bool {
        self.never_right.iter().any(|text| text.chars().map(u32::from).eq(prediction.codes()))
    }

    /// The normalising pass for [`Self::search_short`], if these settings allow that.
    #[inline(always)]
    fn short_cut(&self) -> Option<&Quick> {
        self.normalizer.wholly_quick().filter(|_| self.never_right.is_empty())
    }

    /// As [`Self::search`], in registers, while each text is short and tidy. Every denominator
    /// measures such a text alike.
    #[inline(always)]
    fn search_short<C: Cpu>(
        &self,
        cpu: C,
        quick: &Quick,
        sample: Sample,
        mut compare: impl FnMut([Short<C::Vector>; 2], usize),
    ) -> Option<bool> {
        let prediction = quick.tidy(cpu, Short::new(cpu, sample.prediction[0])?)?;
        let least = if self.denominator == Denominator::Reference { 0 } else { prediction.length };
        let mut last = prediction;
        for &reference in sample.references {
            let reference = quick.tidy(cpu, Short::new(cpu, reference)?)?;
            if reference.equals(prediction) {
                return Some(true);
            }
            let length = reference.length.max(least);
            let is_near = prediction.length.abs_diff(reference.length) <= self.cutoff(length);
            if is_near & !reference.equals(last) {
                compare([prediction, reference], length);
            }
            last = reference;
        }
        Some(false)
    }

    /// Hands `compare` each pair that may matter, with its denominator, until the prediction
    /// equals a reference. Returns whether it does.
    #[inline(always)]
    fn search<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        mut compare: impl FnMut(&mut Context<'a>, [Text<'a>; 2], usize) -> Result<(), Interrupted>,
    ) -> Result<bool, Interrupted> {
        let prediction = self.prepare(cpu, cx, sample.prediction[0])?;
        if !self.never_right.is_empty() && self.is_never_right(prediction.text) {
            return Ok(false);
        }
        let mut last = prediction;
        for &reference in sample.references {
            let reference = self.prepare(cpu, cx, reference)?;
            if equal(cpu, prediction.text, reference.text) {
                return Ok(true);
            }
            // References often differ only in what normalising removes.
            if reference.length != last.length || !equal(cpu, reference.text, last.text) {
                let length = self.length(prediction, reference);
                if prediction.text.len().abs_diff(reference.text.len()) <= self.cutoff(length) {
                    compare(cx, [prediction.text, reference.text], length)?;
                }
            }
            last = reference;
        }
        Ok(false)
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

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        let mut best = 0.0;
        let exact = dispatch!(cx.level, cpu => {
            if let Some(quick) = self.short_cut()
                && let Some(exact) = self.search_short(cpu, quick, sample, #[inline(always)] |pair, length| {
                    best = self.score(short_distance(cpu, pair), length).max(best);
                })
            {
                return Ok(exact);
            }
            kernel!(cpu, self.search(cpu, cx, sample, #[inline(always)] |cx, [a, b], length| {
                best = self.score(cx.engine.distance(cpu, a, b, self.cutoff(length))?, length).max(best);
                Ok(())
            }))
        })?;
        counts[0] = if exact { self.score(0, 1) } else { best };
        Ok(())
    }

    fn count_all<'a>(
        &self,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        dispatch!(cx.level, cpu => {
            let (perfect, quick) = (self.score(0, 1), self.short_cut());
            let mut queued = ArenaVec::with_capacity_in(samples.texts().len(), cx.arena);
            cx.tick(8 * samples.texts().len())?;
            cx.engine.start_queue(cpu);
            for (index, (sample, count)) in samples.zip(&mut *counts).enumerate() {
                let exact = if let Some(quick) = quick
                    && let Some(exact) = self.search_short(cpu, quick, sample, #[inline(always)] |pair, length| {
                        queued.push((index, length));
                        cx.engine.enqueue_short(cpu, pair);
                    })
                {
                    exact
                } else {
                    kernel!(cpu, self.search(cpu, cx, sample, #[inline(always)] |cx, [a, b], length| {
                        queued.push((index, length));
                        cx.engine.enqueue(cpu, a, b, self.cutoff(length))
                    }))?
                };
                *count = if exact { perfect } else { 0.0 };
            }
            for (&(index, length), &distance) in queued.iter().zip(cx.engine.finish_queue(cpu)) {
                counts[index] = self.score(distance, length).max(counts[index]);
            }
            Ok(())
        })
    }
}
