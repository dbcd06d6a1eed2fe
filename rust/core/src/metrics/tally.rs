//! The edits of an alignment, by kind.

use super::{Metric, Shape, Texts};
use crate::{Context, Edit, Interrupted, Sample};

/// Its counts are the hits, substitutions, deletions and insertions of [`Context::align`]. Its
/// value is the match error rate of Morris, Maier and Green (2004).
pub struct Tally(pub Texts);

impl Metric for Tally {
    fn shape(&self) -> Shape {
        Shape::Page
    }

    fn width(&self) -> usize {
        4
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        let [prediction, reference] =
            self.0.prepare(cx, [sample.prediction[0], sample.references[0]])?;
        for run in cx.align(prediction, reference)? {
            counts[match run.edit {
                Edit::Hit => 0,
                Edit::Substitution => 1,
                Edit::Deletion => 2,
                Edit::Insertion => 3,
            }] += run.length as f64;
        }
        Ok(())
    }

    fn value(&self, totals: &[f64], _: f64) -> f64 {
        let errors: f64 = totals[1..].iter().sum();
        errors / (totals[0] + errors).max(1.0)
    }
}
