//! Reading order: micro-F1 over sequences of lines or ids.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::anls::Cutoff;
use super::{Metric, Shape};
use crate::assignment::best_total;
use crate::numbering::Numbering;
use crate::{Context, Interrupted, Normalizer, Problem, Sample, Text};

/// What counts as a true positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceMatch {
    /// An item that equals the one at the same index.
    Position,
    /// An item of a longest common subsequence.
    Subsequence,
    /// A pair of neighbours that the other side has too, each pair used once.
    Pairs,
}

/// Its counts are the true positives, the predicted and the true.
pub struct SequenceF1 {
    pub normalizer: Normalizer,
    pub matching: SequenceMatch,
    /// Lines with at least this similarity count as equal. Ids are equal or not.
    pub threshold: f64,
}

impl SequenceF1 {
    fn prepare<'a>(
        &self,
        cx: &mut Context<'a>,
        items: &'a [Text<'a>],
    ) -> Result<&'a [Text<'a>], Interrupted> {
        if self.normalizer.is_empty() || has_ids(items) {
            return Ok(items);
        }
        let mut lines = ArenaVec::with_capacity_in(items.len(), cx.arena);
        for &line in items {
            lines.push(cx.normalize(&self.normalizer, line)?);
        }
        Ok(lines.into_bump_slice())
    }

    fn count_equal<'a>(
        &self,
        cx: &mut Context<'a>,
        found: &[Text<'a>],
        wanted: &[Text<'a>],
    ) -> Result<usize, Interrupted> {
        if self.matching == SequenceMatch::Position {
            return Ok(found.iter().zip(wanted).filter(|(a, b)| a == b).count());
        }
        let mut numbering = Numbering::new(cx.arena, found.len().max(wanted.len()));
        let (wanted, found) =
            (number(cx, &mut numbering, wanted)?, number(cx, &mut numbering, found)?);
        if self.matching == SequenceMatch::Subsequence {
            if wanted.last().is_some_and(|&last| last as usize == wanted.len() - 1) {
                // No line of the reference is repeated, so each has its place as its number.
                return Ok(longest_increasing(found, wanted.len() as u32, cx.arena));
            }
            return cx.common_subsequence(
                Text::from_codes(found, cx.arena),
                Text::from_codes(wanted, cx.arena),
            );
        }
        let mut numbering = Numbering::new(cx.arena, found.len().max(wanted.len()));
        let [found, wanted] = [found, wanted].map(|numbers| {
            cx.arena.alloc_slice_fill_iter(
                numbers.windows(2).map(|pair| numbering.number(Text::Ucs4(pair))),
            )
        });
        cx.common_symbols(Text::Ucs4(found), Text::Ucs4(wanted))
    }

    fn is_similar(&self, cx: &mut Context, a: Text, b: Text) -> Result<bool, Interrupted> {
        let length = a.len().max(b.len()).max(1);
        let distance = cx.distance(a, b, Cutoff::new(1.0 - self.threshold).of(length))?;
        cx.tick(16)?;
        Ok(1.0 - distance as f64 / length as f64 >= self.threshold)
    }

    /// Similarity is not transitive, so lines cannot be numbered, and pairs need a matching.
    fn count_similar(
        &self,
        cx: &mut Context,
        a: &[Text],
        b: &[Text],
    ) -> Result<usize, Interrupted> {
        let (rows, columns) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        match self.matching {
            SequenceMatch::Position => rows
                .iter()
                .zip(columns)
                .map(|(&a, &b)| self.is_similar(cx, a, b).map(usize::from))
                .sum(),
            SequenceMatch::Subsequence => {
                let mut longest = vec![0; columns.len() + 1];
                for &row in rows {
                    let mut diagonal = 0;
                    for (at, &column) in columns.iter().enumerate() {
                        let without = longest[at].max(longest[at + 1]);
                        let grows = diagonal == without && self.is_similar(cx, row, column)?;
                        diagonal =
                            std::mem::replace(&mut longest[at + 1], without + usize::from(grows));
                    }
                    cx.tick(columns.len())?;
                }
                Ok(longest[columns.len()])
            }
            SequenceMatch::Pairs => {
                let mut weights = vec![];
                for row in rows.windows(2) {
                    for column in columns.windows(2) {
                        let both = self.is_similar(cx, row[0], column[0])?
                            && self.is_similar(cx, row[1], column[1])?;
                        weights.push(both.into());
                    }
                }
                Ok(best_total(&weights, columns.len().saturating_sub(1), &mut cx.engine.watch)?
                    as usize)
            }
        }
    }

    fn compares_lines(&self, sample: Sample) -> bool {
        self.threshold < 1.0 && !has_ids(sample.prediction) && !has_ids(sample.references)
    }
}

fn number<'a>(
    cx: &mut Context<'a>,
    numbering: &mut Numbering<'a>,
    items: &[Text<'a>],
) -> Result<&'a [u32], Interrupted> {
    let (numbers, mut next, mut size) = (cx.arena.alloc_slice_fill_copy(items.len(), 0), 0, 0);
    for (&item, number) in items.iter().zip(&mut *numbers) {
        // A predicted line mostly follows the same line as in the reference: no need to hash it.
        *number = if numbering.has(next, item) { next } else { numbering.number(item) };
        (next, size) = (*number + 1, size + item.len() + 32);
        if size > 1 << 16 {
            cx.tick(std::mem::take(&mut size) / 8)?;
        }
    }
    cx.tick(size / 8)?;
    Ok(numbers)
}

/// The length of a longest increasing subsequence of the numbers below `limit`, which is the common
/// subsequence of Hunt and Szymanski (1977).
fn longest_increasing(numbers: &[u32], limit: u32, arena: &Bump) -> usize {
    // The least number that ends an increasing subsequence of each length.
    let (mut ends, mut at) = (ArenaVec::with_capacity_in(numbers.len(), arena), 0);
    let mut last = None;
    for &number in numbers.iter().filter(|&&number| number < limit) {
        let follows = last.replace(number + 1) == Some(number);
        at = if follows { at + 1 } else { ends.partition_point(|&end| end < number) };
        match ends.get_mut(at) {
            Some(end) => *end = number,
            None => ends.push(number),
        }
    }
    ends.len()
}

fn has_ids(items: &[Text]) -> bool {
    items.first().is_some_and(|item| item.is_id())
}

impl Metric for SequenceF1 {
    fn shape(&self) -> Shape {
        Shape::Sequence
    }

    fn width(&self) -> usize {
        3
    }

    fn check(&self, sample: Sample) -> Result<(), Problem> {
        let ids =
            sample.prediction.iter().chain(sample.references).filter(|item| item.is_id()).count();
        if ids > 0 && ids < sample.prediction.len() + sample.references.len() {
            return Err(Problem::MixedItems);
        }
        let needs_matrix = self.matching == SequenceMatch::Pairs && self.compares_lines(sample);
        if needs_matrix { Shape::List.check(sample) } else { Ok(()) }
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        let (found, wanted) =
            (self.prepare(cx, sample.prediction)?, self.prepare(cx, sample.references)?);
        counts[0] = match self.compares_lines(sample) {
            true => self.count_similar(cx, found, wanted)?,
            false => self.count_equal(cx, found, wanted)?,
        } as f64;
        let fewer = usize::from(self.matching == SequenceMatch::Pairs);
        counts[1] = found.len().saturating_sub(fewer) as f64;
        counts[2] = wanted.len().saturating_sub(fewer) as f64;
        Ok(())
    }

    fn value(&self, totals: &[f64], _: f64) -> f64 {
        2.0 * totals[0] / (totals[1] + totals[2]).max(1.0)
    }
}
