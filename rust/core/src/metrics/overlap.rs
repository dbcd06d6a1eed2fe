//! Exact match and token F1: Rajpurkar and others (2016).

use super::{Metric, Shape};
use crate::text::{Symbol, trim, with_symbols};
use crate::{Context, Interrupted, Normalizer, Problem, Sample, Text, Unit};

/// What becomes of texts that normalise to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blanks {
    /// Two of them agree.
    Agree,
    /// Two of them have an F1 of 0, as in SQuAD 1.1.
    Disagree,
    /// As in SQuAD 2.0: such references are dropped, and having none means a blank answer.
    Unanswerable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    /// The reference is somewhere in the prediction.
    Contained,
    /// The F1 of two multisets. Precision and recall are the second and third counts.
    F1(Unit),
}

/// The best agreement between a prediction and its references.
pub struct Overlap {
    pub normalizer: Normalizer,
    pub comparison: Comparison,
    pub blanks: Blanks,
}

impl Overlap {
    /// A pair's score, precision and recall.
    fn compare<'a>(
        &self,
        cx: &mut Context<'a>,
        prediction: Text<'a>,
        reference: Text<'a>,
    ) -> Result<[f64; 3], Interrupted> {
        let agrees = match self.comparison {
            Comparison::Equal => prediction == reference,
            Comparison::Contained => contains(cx, prediction, reference)?,
            Comparison::F1(_) if prediction.is_empty() && reference.is_empty() => {
                self.blanks != Blanks::Disagree
            }
            Comparison::F1(_) if prediction == reference => true,
            Comparison::F1(unit) => {
                let [found, wanted] = cx.units(unit, [prediction, reference])?;
                let common = cx.common_symbols(found, wanted)? as f64;
                if common > 0.0 {
                    let [precision, recall] = [found, wanted].map(|all| common / all.len() as f64);
                    return Ok([
                        2.0 * precision * recall / (precision + recall),
                        precision,
                        recall,
                    ]);
                }
                false
            }
        };
        Ok([agrees.into(); 3])
    }
}

impl Metric for Overlap {
    fn shape(&self) -> Shape {
        Shape::Answer
    }

    fn width(&self) -> usize {
        if matches!(self.comparison, Comparison::F1(_)) { 3 } else { 1 }
    }

    fn check(&self, sample: Sample) -> Result<(), Problem> {
        match Shape::Answer.check(sample) {
            Err(Problem::NoReferences) if self.blanks == Blanks::Unanswerable => Ok(()),
            checked => checked,
        }
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        // To F1 a text without words is blank, whatever spaces the cleaning left in it.
        let normalize = |cx: &mut Context<'a>, text| {
            let text = cx.normalize(&self.normalizer, text)?;
            Ok(if matches!(self.comparison, Comparison::F1(_)) { trimmed(text) } else { text })
        };
        let (prediction, mut best) = (normalize(cx, sample.prediction[0])?, None::<[f64; 3]>);
        for &reference in sample.references {
            let reference = normalize(cx, reference)?;
            if reference.is_empty() && self.blanks == Blanks::Unanswerable {
                continue;
            }
            let scores = self.compare(cx, prediction, reference)?;
            best = best.filter(|best| best[0] >= scores[0]).or(Some(scores));
            if scores[0] == 1.0 {
                break;
            }
        }
        counts.copy_from_slice(&best.unwrap_or([prediction.is_empty().into(); 3])[..self.width()]);
        Ok(())
    }
}

fn trimmed(text: Text) -> Text {
    with_symbols!(text, symbols => Symbol::text(trim(symbols)))
}

/// The search of Knuth, Morris and Pratt (1977), which is linear on any input.
fn contains<'a>(cx: &mut Context<'a>, text: Text<'a>, part: Text<'a>) -> Result<bool, Interrupted> {
    cx.tick(text.len())?;
    if part.is_empty() || part.len() > text.len() {
        return Ok(part.is_empty());
    }
    let part: &[u32] = part.widen(cx.arena);
    let borders = cx.arena.alloc_slice_fill_copy(part.len(), 0);
    let extend = |borders: &[usize], mut matched: usize, code: u32| {
        while matched > 0 && part[matched] != code {
            matched = borders[matched - 1];
        }
        matched + usize::from(part[matched] == code)
    };
    for at in 1..part.len() {
        borders[at] = extend(borders, borders[at - 1], part[at]);
    }
    let mut matched = 0;
    Ok(text.codes().any(|code| {
        matched = extend(borders, matched, code);
        matched == part.len()
    }))
}
