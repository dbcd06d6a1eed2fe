//! The choice among the kernels, for one pair of one width. Every one of them is exact.

use bumpalo::Bump;

use super::band::{Band, Front, Goal};
use super::bidirectional::{self, MaskTable};
use super::carries::Carries;
use super::greedy::Path;
use super::recurrence::{AllisonDix, Myers, Recurrence};
use super::stripe::{self, ROWS};
use super::word::{self, SymbolTable, WORD};
use super::{Edit, Run, affix, diagonal, greedy, trace};
use crate::Interrupted;
use crate::cpu::{Cpu, kernel};
use crate::text::Symbol;
use crate::watch::Watch;

/// With this much slack in its bound, an alignment is quicker if the exact cost is found first.
const LOOSE: usize = 1024;

/// The parts of an [`Engine`](super::Engine) that one pair works with.
pub struct Strategy<'a, C> {
    pub cpu: C,
    pub scratch: &'a Bump,
    pub words: &'a mut SymbolTable<u64>,
    pub masks: &'a mut MaskTable,
    pub stripes: &'a mut stripe::Matches,
    pub watch: &'a mut Watch,
}

impl<'s, C: Cpu> Strategy<'s, C> {
    /// The distance, or some number above `cutoff`. The cheapest exit comes first.
    #[inline(always)]
    pub fn levenshtein<T: Symbol>(
        &mut self,
        a: &[T],
        b: &[T],
        cutoff: usize,
    ) -> Result<usize, Interrupted> {
        let (cpu, gap) = (self.cpu, a.len().abs_diff(b.len()));
        if gap > cutoff {
            return Ok(gap);
        }
        kernel!(cpu, {
            let (a, b, _) = affix::strip(cpu, a, b);
            if a.is_empty() || b.is_empty() {
                return Ok(gap);
            }
            if a.len().min(b.len()) <= WORD {
                let (pattern, text) = word::orient(a, b, WORD);
                return Ok(word::myers(cpu, self.words, pattern, text));
            }
            let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
            // The upper bound is a real alignment's cost, so only cheaper ones need a search.
            let path = self.path::<Myers, T>(a, b);
            let bound = cutoff.min(path.cost - 1);
            if bound < gap {
                return Ok(gap);
            }
            if bound.saturating_mul(bound) <= 4 * a.len() {
                return diagonal::ukkonen(cpu, (a, b), bound, self.scratch, self.watch);
            }
            self.cost::<Myers, T>((a, b), &path, bound)
        })
    }

    #[inline(always)]
    pub fn common_subsequence<T: Symbol>(
        &mut self,
        a: &[T],
        b: &[T],
    ) -> Result<usize, Interrupted> {
        let total = a.len() + b.len();
        let (a, b, _) = affix::strip(self.cpu, a, b);
        let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let path = self.path::<AllisonDix, T>(a, b);
        let unmatched = if a.is_empty() {
            b.len()
        } else {
            self.cost::<AllisonDix, T>((a, b), &path, path.cost)?
        };
        Ok((total - unmatched) / 2)
    }

    /// Fills `runs` with a cheapest alignment. The reference gives the rows.
    #[inline(always)]
    pub fn align<T: Symbol>(
        &mut self,
        (prediction, reference): (&[T], &[T]),
        record: &mut Vec<trace::Recorded>,
        runs: &mut Vec<Run>,
    ) -> Result<(), Interrupted> {
        let (columns, rows, [head, tail]) = affix::strip(self.cpu, prediction, reference);
        let (a, b) = if rows.len() <= columns.len() { (rows, columns) } else { (columns, rows) };
        let path = self.path::<Myers, T>(a, b);
        let gap = b.len() - a.len();
        let cost = match path.cost - gap >= gap.max(LOOSE) {
            true => self.cost::<Myers, T>((a, b), &path, path.cost)?,
            false => path.cost,
        };
        let (mut band, mut goal) =
            (self.band(rows, columns), Goal { row: rows.len(), column: columns.len(), cost });
        runs.clear();
        trace::extend(runs, Edit::Hit, tail);
        trace::trace(&mut band, Front::default(), &mut goal, record, runs)?;
        trace::extend(runs, Edit::Insertion, goal.column);
        trace::extend(runs, Edit::Hit, head);
        runs.reverse();
        Ok(())
    }

    /// The least cost if it is at most `bound`, or else some greater number. `a` is not the
    /// longer text.
    #[inline(always)]
    fn cost<R: Recurrence, T: Symbol>(
        &mut self,
        (a, b): (&[T], &[T]),
        path: &Path,
        bound: usize,
    ) -> Result<usize, Interrupted> {
        kernel!(self.cpu, {
            if a.len() > ROWS {
                let memory = (&mut *self.masks, self.scratch, &mut *self.watch);
                return bidirectional::cost::<C, R, T>(self.cpu, (a, b), (path, bound), memory);
            }
            // A stripe's step costs the same for any number of rows, so it takes all that it can.
            let (rows, columns) = if b.len() <= ROWS { (b, a) } else { (a, b) };
            self.band(rows, columns).cost::<R>(bound)
        })
    }

    /// Some alignment, whose cost is an upper bound.
    #[inline(always)]
    fn path<R: Recurrence, T: Symbol>(&self, a: &[T], b: &[T]) -> Path<'s> {
        if a.len() <= ROWS {
            // One stripe costs about the same under any bound.
            return Path::costing(b.len() - a.len() + R::SUBSTITUTION * a.len());
        }
        greedy::path(self.cpu, (a, b), R::SUBSTITUTION, self.scratch)
    }

    #[inline(always)]
    fn band<'a, T>(&'a mut self, rows: &'a [T], columns: &'a [T]) -> Band<'a, C, T> {
        let carries = Carries::new(columns.len(), self.scratch);
        Band { cpu: self.cpu, rows, columns, carries, matches: self.stripes, watch: self.watch }
    }
}
