//! Exact match and token F1: Rajpurkar and others (2016).

use bumpalo::collections::Vec as ArenaVec;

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
    fn normalize<'a>(&self, cx: &mut Context<'a>, text: Text<'a>) -> Result<Text<'a>, Interrupted> {
        let text = cx.normalize(&self.normalizer, text)?;
        Ok(match self.comparison {
            // A text without words is blank, whatever spaces the cleaning left in it.
            Comparison::F1(_) => with_symbols!(text, symbols => Symbol::text(trim(symbols))),
            _ => text,
        })
    }

    /// Whether a pair surely scores 1.
    fn agrees<'a>(
        &self,
        cx: &mut Context<'a>,
        prediction: Text<'a>,
        reference: Text<'a>,
    ) -> Result<bool, Interrupted> {
        Ok(match self.comparison {
            Comparison::Contained => contains(cx, prediction, reference)?,
            Comparison::F1(_) if prediction.is_empty() && self.blanks == Blanks::Disagree => false,
            _ => prediction == reference,
        })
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
        let mut texts = ArenaVec::with_capacity_in(1 + sample.references.len(), cx.arena);
        texts.push(self.normalize(cx, sample.prediction[0])?);
        for &reference in sample.references {
            let reference = self.normalize(cx, reference)?;
            if reference.is_empty() && self.blanks == Blanks::Unanswerable {
                continue;
            }
            if self.agrees(cx, texts[0], reference)? {
                counts.fill(1.0);
                return Ok(());
            }
            texts.push(reference);
        }
        if let [prediction] = texts[..] {
            counts.fill(prediction.is_empty().into());
        } else if let Comparison::F1(unit) = self.comparison {
            unit.number(cx, &mut texts)?;
            for &reference in &texts[1..] {
                let common = cx.common_symbols(texts[0], reference)? as f64;
                let [precision, recall] =
                    [texts[0], reference].map(|all| common / all.len() as f64);
                let f1 = 2.0 * precision * recall / (precision + recall);
                if common > 0.0 && f1 > counts[0] {
                    counts.copy_from_slice(&[f1, precision, recall]);
                }
            }
        }
        Ok(())
    }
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
