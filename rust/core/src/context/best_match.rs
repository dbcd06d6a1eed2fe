//! Finding a prediction's best reference, with as few distances as possible.

use bumpalo::collections::Vec as ArenaVec;

use super::{Context, Denominator, Similarity};
use crate::cpu::{Cpu, dispatch, kernel, prefetch};
use crate::edit::{Engine, equal, short_distance};
use crate::normalize::Quick;
use crate::text::Symbol;
use crate::{Interrupted, Samples, Text};

/// A predicted text, and its references.
type Sides<'a> = [&'a [Text<'a>]; 2];

impl<'a> Context<'a> {
    /// The best score of one predicted text against any of its references.
    #[inline(always)]
    pub fn best_match(&mut self, rule: &Similarity, sides: Sides<'a>) -> Result<f64, Interrupted> {
        let [found, wanted] = sides;
        dispatch!(self.level, cpu => rule.score_one(cpu, self, [found, wanted]))
    }

    /// As [`Self::best_match`] for each sample, with short pairs sharing vectors.
    pub fn best_matches(
        &mut self,
        rule: &Similarity,
        samples: Samples<'a>,
        scores: &mut [f64],
    ) -> Result<(), Interrupted> {
        dispatch!(self.level, cpu => rule.score_all(cpu, self, samples, scores))
    }
}

/// Where the pairs that may matter go.
enum Pairs<'a, 'b> {
    /// Each is scored at once, and this is the best score so far.
    Best(&'a mut f64),
    /// Each is queued, so that short ones share vectors. The list gets this sample's index, and
    /// the pair's denominator.
    Queued(usize, &'a mut ArenaVec<'b, [u32; 2]>),
}

impl Similarity {
    #[inline(always)]
    fn score_one<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        sample: Sides<'a>,
    ) -> Result<f64, Interrupted> {
        let (mut best, cutoff) = (0.0, self.threshold.cutoff());
        let exact = if let Some(quick) = self.normalizer.wholly_quick()
            && let Some(exact) =
                self.search_short(cpu, (quick, cutoff), cx.engine, sample, Pairs::Best(&mut best))
        {
            exact
        } else {
            kernel!(cpu, self.search(cpu, cutoff, cx, sample, Pairs::Best(&mut best)))?
        };
        Ok(if exact { self.threshold.score(0, 1) } else { best })
    }

    #[inline(always)]
    fn score_all<'a, C: Cpu>(
        &self,
        cpu: C,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        scores: &mut [f64],
    ) -> Result<(), Interrupted> {
        let mut pairs = ArenaVec::with_capacity_in(samples.texts().len(), cx.arena);
        let (mut left, perfect) =
            (ArenaVec::with_capacity_in(samples.len(), cx.arena), self.threshold.score(0, 1));
        let cutoff = self.threshold.cutoff();
        cx.tick(8 * samples.texts().len())?;
        cx.engine.start_queue(cpu);
        if let Some(quick) = self.normalizer.wholly_quick() {
            kernel!(cpu, {
                let (engine, mut prefetcher) = (&mut *cx.engine, cx.prefetcher);
                for (index, sample) in samples.lists().enumerate() {
                    prefetcher.fetch();
                    let queued = Pairs::Queued(index, &mut pairs);
                    match self.search_short(cpu, (quick, cutoff), engine, sample, queued) {
                        Some(true) => scores[index] = perfect,
                        Some(false) => {}
                        None => left.push((index, sample)),
                    }
                }
            });
        } else {
            left.extend(samples.lists().enumerate());
        }
        // The CPU itself fetches ahead in a column. For strings, asking gains 13% on two workers.
        let mut spans = samples.lists().map(|sides| sides[0][0].bytes().as_ptr_range());
        let is_column = spans.next().map(|span| span.end) == spans.next().map(|span| span.start);
        for (at, &(index, sample)) in left.iter().enumerate() {
            if !is_column && let Some((_, [[first, ..], [second, ..]])) = left.get(at + 3) {
                // Two bytes a character are assumed, since a branch on the width would cost more.
                for (start, length) in [first, second].map(|it| (it.bytes().as_ptr(), it.len())) {
                    (0..6).for_each(|at| prefetch(start.wrapping_add(at * length * 3 / 8)));
                }
            }
            if self.search(cpu, cutoff, cx, sample, Pairs::Queued(index, &mut pairs))? {
                scores[index] = perfect;
            }
        }
        for (&[index, length], &distance) in pairs.iter().zip(cx.engine.finish_queue(cpu)) {
            let best = &mut scores[index as usize];
            *best = self.threshold.score(distance, length as usize).max(*best);
        }
        Ok(())
    }

    /// Hands on the pairs that may matter, until the prediction equals a reference. Returns
    /// whether it does.
    #[inline(always)]
    fn search<'a, C: Cpu>(
        &self,
        cpu: C,
        cutoff: impl Fn(usize) -> usize,
        cx: &mut Context<'a>,
        sample: Sides<'a>,
        mut pairs: Pairs,
    ) -> Result<bool, Interrupted> {
        let prediction = self.prepare(cpu, cx, sample[0][0])?;
        let mut last = prediction;
        for &reference in sample[1] {
            let reference = self.prepare(cpu, cx, reference)?;
            if equal(cpu, prediction.text, reference.text) {
                return Ok(true);
            }
            let length = self.length(prediction, reference);
            let (a, b, most) = (prediction.text, reference.text, cutoff(length));
            // References often differ only in what normalising removes.
            if a.len().abs_diff(b.len()) <= most
                && (reference.length != last.length || !equal(cpu, b, last.text))
            {
                match &mut pairs {
                    Pairs::Best(best) => {
                        let distance = cx.engine.distance(cpu, a, b, most)?;
                        **best = self.threshold.score(distance, length).max(**best);
                    }
                    Pairs::Queued(sample, pairs) => {
                        pairs.push([*sample as u32, length as u32]);
                        cx.engine.enqueue(cpu, a, b, most)?;
                    }
                }
            }
            last = reference;
        }
        Ok(false)
    }

    /// As [`Self::search`], in registers, unless a text on the way is not short and tidy. Every
    /// denominator measures such texts alike.
    #[inline(always)]
    fn search_short<C: Cpu>(
        &self,
        cpu: C,
        rules: (&Quick, impl Fn(usize) -> usize),
        engine: &mut Engine,
        sample: Sides,
        pairs: Pairs,
    ) -> Option<bool> {
        match (sample[0], sample[1]) {
            ([Text::Latin1(a)], [Text::Latin1(b), ..]) => match rules.0.surely_alike(cpu, a, b) {
                true => Some(true),
                false => self.search_in_width::<C, u8>(cpu, rules, engine, sample, pairs),
            },
            (&[a], &[b, ..]) if equal(cpu, a, b) => Some(true),
            _ => self.search_in_width::<C, u16>(cpu, rules, engine, sample, pairs),
        }
    }

    #[inline(always)]
    fn search_in_width<C: Cpu, T: Symbol>(
        &self,
        cpu: C,
        (quick, cutoff): (&Quick, impl Fn(usize) -> usize),
        engine: &mut Engine,
        sample: Sides,
        mut pairs: Pairs,
    ) -> Option<bool> {
        // One branch sends a long pair away, before any work on it is lost.
        if size_of::<T>() > 1 && sample[0][0].len().max(sample[1].first()?.len()) > 32 {
            return None;
        }
        let prediction = quick.tidy::<C, T>(cpu, sample[0][0])?;
        let least = if self.denominator == Denominator::Reference { 0 } else { prediction.length };
        let mut last = prediction;
        for &reference in sample[1] {
            let reference = quick.tidy(cpu, reference)?;
            if reference.equals(prediction) {
                return Some(true);
            }
            let length = reference.length.max(least);
            let is_near = prediction.length.abs_diff(reference.length) <= cutoff(length);
            if is_near & !reference.equals(last) {
                match &mut pairs {
                    Pairs::Best(best) => {
                        let distance = short_distance(cpu, [prediction, reference]);
                        **best = self.threshold.score(distance, length).max(**best);
                    }
                    Pairs::Queued(sample, pairs) => {
                        pairs.push([*sample as u32, length as u32]);
                        engine.enqueue_short(cpu, [prediction, reference]);
                    }
                }
            }
            last = reference;
        }
        Some(false)
    }
}
