//! The metrics. Each turns one sample into a few additive counts, and summed counts into a value.

mod anls;
mod anlsl;
mod bleu;
mod choice;
mod overlap;
mod page;
mod sequence;
mod star;
mod tally;

pub use anls::{Anls, Denominator, Keep};
pub use anlsl::{Anlsl, Matching};
pub use bleu::Bleu;
pub use choice::Choice;
pub use overlap::{Blanks, Comparison, Overlap};
pub use page::{Edits, Hits, Per, Recognition, Texts};
pub use sequence::{SequenceF1, SequenceMatch};
pub use star::{AnlsStar, Decision, Mark};
pub use tally::Tally;

pub use crate::answer::{AnswerMatch, Verdict};
use crate::{Context, Interrupted, MAX_ITEMS, MAX_TEXT, Problem, Sample, Samples};

/// The most counts that a metric may have.
pub const MAX_COUNTS: usize = 12;

/// What the two sides of a sample hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One text, against one or more alternatives.
    Answer,
    /// One text, against one text.
    Page,
    /// Two lists of texts, of at most [`MAX_ITEMS`] each.
    List,
    /// Two sequences of lines, of integer ids, or of the parts of a nested answer.
    Sequence,
}

impl Shape {
    #[inline(always)]
    pub fn check(self, sample: Sample) -> Result<(), Problem> {
        match (self, sample.prediction.len(), sample.references.len()) {
            (Self::Answer | Self::Page, count @ (0 | 2..), _) => {
                Err(Problem::NotOnePrediction(count))
            }
            (Self::Answer | Self::Page, _, 0) => Err(Problem::NoReferences),
            (Self::Page, _, count @ 2..) => Err(Problem::NotOneReference(count)),
            (Self::List, a, b) if a.max(b) > MAX_ITEMS => Err(Problem::ListTooLong(a.max(b))),
            _ => Ok(()),
        }
    }
}

pub trait Metric: Send + Sync {
    fn shape(&self) -> Shape;

    /// How many counts a sample has.
    fn width(&self) -> usize {
        1
    }

    /// Writes the counts, which start as zeros, of a sample that passed [`Self::check`].
    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted>;

    /// The value of some samples whose counts sum to `totals`. By default, the first count's mean.
    fn value(&self, totals: &[f64], samples: f64) -> f64 {
        totals[0] / samples
    }

    fn sample_value(&self, counts: &[f64]) -> f64 {
        self.value(counts, 1.0)
    }

    /// Refuses a sample that cannot be scored.
    #[inline(always)]
    fn check(&self, sample: Sample) -> Result<(), Problem> {
        self.shape().check(sample)
    }

    /// Whether a glance shows that every sample passes [`Self::check`].
    fn surely_accepts(&self, _samples: Samples) -> bool {
        false
    }

    /// The first sample that cannot be scored, and why. No text is longer than `longest`.
    fn first_problem(&self, samples: Samples, longest: usize) -> Option<(usize, Problem)> {
        if longest <= MAX_TEXT && self.surely_accepts(samples) {
            return None;
        }
        samples.enumerate().find_map(|(index, sample)| {
            let lengths = if longest > MAX_TEXT { check_lengths(sample) } else { Ok(()) };
            Some((index, lengths.and(self.check(sample)).err()?))
        })
    }

    /// As [`Self::count`] for each sample. A metric may do better, with several in flight.
    fn count_all<'a>(
        &self,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        for (sample, counts) in samples.zip(counts.chunks_exact_mut(self.width())) {
            cx.tick(16)?;
            self.count(cx, sample, counts)?;
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn check_lengths(sample: Sample) -> Result<(), Problem> {
    let mut lengths = sample.prediction.iter().chain(sample.references).map(|text| text.len());
    lengths
        .find(|&length| length > MAX_TEXT)
        .map_or(Ok(()), |length| Err(Problem::TextTooLong(length)))
}
