//! ANLS for lists of answers: Tito, Karatzas and Valveny (2021).

use bumpalo::collections::Vec as ArenaVec;

use super::anls::{Anls, Answer};
use super::{Metric, Shape};
use crate::assignment::best_total;
use crate::cpu::{Cpu, Vector, dispatch, kernel, mask_of_first, set_bits};
use crate::edit::{Alphabet, equal};
use crate::numbering::Numbering;
use crate::text::Symbol;
use crate::{Context, Interrupted, Problem, Sample, Samples, Text};

/// A pair's score is one minus a fraction, so a multiple of 2^-53. As integers, scores add exactly.
const ONE: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Matching {
    /// The best one-to-one matching, over the longer list's length.
    #[default]
    Optimal,
    /// As DUDE scores: the same, but equal references count once in that length.
    Dude,
    /// Items paired in order, over the number of pairs.
    Position,
}

#[derive(Default)]
pub struct Anlsl {
    /// Scores a pair of items.
    pub pairs: Anls,
    pub matching: Matching,
}

/// A sample whose predicted items have each found an equal reference, or wait in the queue
/// against every reference that may be near enough.
struct Pending<'a> {
    exact: usize,
    wanted: &'a [Answer<'a>],
    taken: &'a mut [bool],
    /// Each with the places of those references.
    waiting: &'a [(Answer<'a>, &'a [usize])],
}

/// A text's length and first byte, which tell most texts apart.
#[inline(always)]
fn mark(text: Text) -> u16 {
    u16::from_le_bytes([text.len() as u8, text.bytes().first().copied().unwrap_or(0)])
}

/// Takes the first free text that has the mark of `item` and equals it, if there is any.
#[inline(always)]
fn take_equal<'a, C: Cpu>(
    cpu: C,
    item: Text,
    marks: &[u16],
    text: impl Fn(usize) -> Text<'a>,
    taken: &mut [bool],
) -> bool {
    let own = cpu.splat(mark(item));
    for start in (0..marks.len()).step_by(u16::PER_VECTOR) {
        let alike = cpu.load_padded(&marks[start..]).equal::<u16>(own).mask();
        for byte in
            set_bits((alike & mask_of_first::<u16>(marks.len() - start) & 0x5555_5555).into())
        {
            let at = start + byte / 2;
            if equal(cpu, item, text(at)) && !std::mem::replace(&mut taken[at], true) {
                return true;
            }
        }
    }
    false
}

impl Anlsl {
    #[inline(always)]
    fn prepare<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        texts: &[Text<'a>],
    ) -> Result<&'a [Answer<'a>], Interrupted> {
        let mut answers = ArenaVec::with_capacity_in(texts.len(), cx.arena);
        for &text in texts {
            answers.push(self.pairs.prepare(cpu, cx, text)?);
        }
        Ok(answers.into_bump_slice())
    }

    #[inline(always)]
    fn cutoff(&self, found: Answer, wanted: Answer) -> usize {
        self.pairs.cutoff().of(self.pairs.length(found, wanted))
    }

    #[inline(always)]
    fn weight(&self, found: Answer, wanted: Answer, distance: usize) -> i64 {
        (self.pairs.score(distance, self.pairs.length(found, wanted)) * ONE) as i64
    }

    #[inline(always)]
    fn start<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
    ) -> Result<Pending<'a>, Interrupted> {
        let wanted = self.prepare(cpu, cx, sample.references)?;
        let taken = cx.arena.alloc_slice_fill_copy(wanted.len(), false);
        let raw_marks =
            cx.arena.alloc_slice_fill_iter(sample.references.iter().map(|&raw| mark(raw)));
        let marks = cx.arena.alloc_slice_fill_iter(wanted.iter().map(|answer| mark(answer.text)));
        let mut waiting = ArenaVec::with_capacity_in(sample.prediction.len(), cx.arena);
        let (mut alphabets, cutoff) = (None, self.pairs.cutoff());
        for &raw in sample.prediction {
            cx.tick(16 * wanted.len())?;
            if take_equal(cpu, raw, raw_marks, |at| sample.references[at], taken) {
                continue;
            }
            let item = self.pairs.prepare(cpu, cx, raw)?;
            if take_equal(cpu, item.text, marks, |at| wanted[at].text, taken) {
                continue;
            }
            let own = Alphabet::new(cpu, item.text);
            let alphabets = match &alphabets {
                Some(alphabets) => alphabets,
                None => alphabets.insert(&*cx.arena.alloc_slice_fill_with(
                    wanted.len(),
                    #[inline(always)]
                    |at| Alphabet::new(cpu, wanted[at].text),
                )),
            };
            let most = |reference| cutoff.of(self.pairs.length(item, reference));
            let (mut near, mut count) = (cx.arena.alloc_slice_fill_copy(wanted.len() + 1, 0), 0);
            for (at, (&reference, other)) in wanted.iter().zip(alphabets.iter()).enumerate() {
                near[count] = at;
                count += usize::from(own.least_distance(other) <= most(reference));
            }
            near = &mut near[..count];
            for &at in &*near {
                cx.engine.enqueue(cpu, item.text, wanted[at].text, most(wanted[at]))?;
            }
            waiting.push((item, &*near));
        }
        Ok(Pending {
            exact: sample.prediction.len() - waiting.len(),
            wanted,
            taken,
            waiting: waiting.into_bump_slice(),
        })
    }

    /// The sum of each predicted item's best score, unless two of them want one reference. No
    /// matching can beat it.
    #[inline(always)]
    fn uncontested(&self, pending: &mut Pending, mut distances: &[usize]) -> Option<u64> {
        let Pending { exact, wanted, taken, waiting } = pending;
        let mut total = *exact as u64 * (self.pairs.score(0, 1) * ONE) as u64;
        for &(item, near) in *waiting {
            let (mut best, mut chosen) = (0, 0);
            for (&at, &distance) in near.iter().zip(distances.split_off(..near.len())?) {
                let weight = self.weight(item, wanted[at], distance);
                (best, chosen) =
                    std::hint::select_unpredictable(weight > best, (weight, at), (best, chosen));
            }
            if best > 0 && std::mem::replace(&mut taken[chosen], true) {
                return None;
            }
            total += best as u64;
        }
        Some(total)
    }

    /// The best matching's sum, from every pair's score.
    #[inline(always)]
    fn contested<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        found: &[Text<'a>],
        wanted: &[Answer<'a>],
    ) -> Result<u64, Interrupted> {
        let found = self.prepare(cpu, cx, found)?;
        let (rows, columns) = (found.len().min(wanted.len()), found.len().max(wanted.len()));
        let mut weights = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            let pair = |column: usize| match rows == found.len() {
                true => (found[row], wanted[column]),
                false => (found[column], wanted[row]),
            };
            cx.tick(16 * columns)?;
            cx.engine.start_queue(cpu);
            for (found, wanted) in (0..columns).map(pair) {
                cx.engine.enqueue(cpu, found.text, wanted.text, self.cutoff(found, wanted))?;
            }
            let distances = cx.engine.finish_queue(cpu).iter().zip((0..columns).map(pair));
            weights.extend(
                distances.map(|(&distance, (found, wanted))| self.weight(found, wanted, distance)),
            );
        }
        best_total(&weights, columns, &mut cx.engine.watch)
    }

    #[inline(always)]
    fn optimal<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        samples: impl Iterator<Item = Sample<'a>> + Clone,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        let mut pending = ArenaVec::with_capacity_in(counts.len(), cx.arena);
        cx.engine.start_queue(cpu);
        for sample in samples.clone() {
            pending.push(self.start(cpu, cx, sample)?);
        }
        let mut distances = cx.engine.finish_queue(cpu);
        let mut totals = ArenaVec::with_capacity_in(counts.len(), cx.arena);
        for pending in &mut pending {
            let own;
            (own, distances) =
                distances.split_at(pending.waiting.iter().map(|(_, near)| near.len()).sum());
            totals.push(self.uncontested(pending, own));
        }
        for (((sample, pending), total), count) in samples.zip(pending).zip(totals).zip(counts) {
            let total = match total {
                Some(total) => total,
                None => kernel!(cpu, self.contested(cpu, cx, sample.prediction, pending.wanted))?,
            };
            *count = match self.references(cx, sample.references).max(sample.prediction.len()) {
                0 => 1.0,
                length => total as f64 / ONE / length as f64,
            };
        }
        Ok(())
    }

    /// How many references count towards the length.
    fn references<'a>(&self, cx: &Context<'a>, references: &[Text<'a>]) -> usize {
        if self.matching != Matching::Dude {
            return references.len();
        }
        let mut numbering = Numbering::new(cx.arena, references.len());
        references.iter().for_each(|&reference| _ = numbering.number(reference));
        numbering.distinct()
    }

    fn by_position<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
    ) -> Result<f64, Interrupted> {
        let pairs = sample.prediction.chunks(1).zip(sample.references.chunks(1));
        let (length, mut total, mut score) = (pairs.len().max(1), 0.0, [0.0]);
        for (prediction, references) in pairs {
            self.pairs.count(cx, Sample { prediction, references }, &mut score)?;
            total += score[0];
        }
        Ok(total / length as f64)
    }
}

impl Metric for Anlsl {
    fn shape(&self) -> Shape {
        Shape::List
    }

    fn check(&self, sample: Sample) -> Result<(), Problem> {
        match (self.matching, sample.prediction, sample.references) {
            (Matching::Dude, [], []) => Err(Problem::NoItems),
            _ => Shape::List.check(sample),
        }
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        if self.matching == Matching::Position {
            return self.by_position(cx, sample).map(|score| counts[0] = score);
        }
        dispatch!(cx.level, cpu => self.optimal(cpu, cx, std::iter::once(sample), counts))
    }

    fn count_all<'a>(
        &self,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        counts: &mut [f64],
    ) -> Result<(), Interrupted> {
        if self.matching == Matching::Position {
            return samples
                .zip(counts.chunks_mut(1))
                .try_for_each(|(sample, counts)| self.count(cx, sample, counts));
        }
        dispatch!(cx.level, cpu => self.optimal(cpu, cx, samples, counts))
    }
}
