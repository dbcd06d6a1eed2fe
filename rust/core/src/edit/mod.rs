//! Edit distances: the choice among the kernels of this module. Every one of them is exact.

mod affix;
mod alphabet;
mod band;
mod diagonal;
mod greedy;
mod lanes;
mod recurrence;
mod short;
mod stripe;
#[cfg(test)]
mod tests;
mod trace;
mod word;

use bumpalo::Bump;

pub use self::alphabet::Alphabet;
use self::band::{Band, Front, Goal};
use self::recurrence::{AllisonDix, Myers, Recurrence};
pub use self::short::Short;
use self::stripe::{MARGIN, ROWS};
pub use self::trace::{Edit, Run};
pub use self::word::short_distance;
use self::word::{SymbolTable, WORD};
use crate::cpu::{Cpu, Vector, kernel};
use crate::text::Symbol;
use crate::watch::Watch;
use crate::{Interrupted, Text};

/// The kernels' working memory, kept from pair to pair.
#[derive(Default)]
pub struct Engine {
    pub watch: Watch,
    /// Lasts for one pair.
    scratch: Bump,
    words: SymbolTable<u64>,
    stripes: stripe::Matches,
    lanes: lanes::Lanes,
    steps: Vec<trace::Step>,
    runs: Vec<Run>,
    distances: Vec<usize>,
}

/// Evaluates `$body` with two texts rebound as slices of one width, in an emptied scratch arena.
macro_rules! same_width {
    ($engine:ident, $a:ident, $b:ident => $body:expr) => {{
        $engine.scratch.reset();
        match $a.width().max($b.width()) {
            1 => same_width!(@u8, $engine, $a, $b, $body),
            2 => same_width!(@u16, $engine, $a, $b, $body),
            _ => same_width!(@u32, $engine, $a, $b, $body),
        }
    }};
    (@$type:ty, $engine:ident, $a:ident, $b:ident, $body:expr) => {{
        let ($a, $b) = ($a.widen::<$type>(&$engine.scratch), $b.widen::<$type>(&$engine.scratch));
        $body
    }};
}

/// The parts of an [`Engine`] that a pair uses while its texts may borrow the scratch arena.
struct Kernels<'a, C> {
    cpu: C,
    scratch: &'a Bump,
    words: &'a mut SymbolTable<u64>,
    stripes: &'a mut stripe::Matches,
    watch: &'a mut Watch,
}

macro_rules! kernels {
    ($engine:ident, $cpu:ident) => {
        Kernels {
            cpu: $cpu,
            scratch: &$engine.scratch,
            words: &mut $engine.words,
            stripes: &mut $engine.stripes,
            watch: &mut $engine.watch,
        }
    };
}

impl<C: Cpu> Kernels<'_, C> {
    /// The strategy, cheapest exit first: the distance, or some number above `cutoff`.
    #[inline(always)]
    fn levenshtein<T: Symbol>(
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
                let (pattern, text) = word::orient(a, b);
                return Ok(word::myers(cpu, self.words, pattern, text));
            }
            let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
            // The upper bound is a real alignment's cost, so only cheaper ones need a search.
            let bound = cutoff.min(self.upper_bound::<Myers, T>(a, b) - 1);
            if bound < gap {
                return Ok(gap);
            }
            if bound.saturating_mul(bound) <= 4 * a.len() {
                return diagonal::ukkonen(cpu, (a, b), bound, self.scratch, self.watch);
            }
            kernel!(cpu, self.band(a, b).cost::<Myers>(bound))
        })
    }

    #[inline(always)]
    fn common_subsequence<T: Symbol>(&mut self, a: &[T], b: &[T]) -> Result<usize, Interrupted> {
        let total = a.len() + b.len();
        let (a, b, _) = affix::strip(self.cpu, a, b);
        let (a, b) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let bound = self.upper_bound::<AllisonDix, T>(a, b);
        let unmatched =
            if a.is_empty() { b.len() } else { self.band(a, b).cost::<AllisonDix>(bound)? };
        Ok((total - unmatched) / 2)
    }

    #[inline(always)]
    fn align<T: Symbol>(
        &mut self,
        (prediction, reference): (&[T], &[T]),
        steps: &mut Vec<trace::Step>,
        runs: &mut Vec<Run>,
    ) -> Result<(), Interrupted> {
        let (columns, rows, [head, tail]) = affix::strip(self.cpu, prediction, reference);
        let cost = self.upper_bound::<Myers, T>(rows, columns);
        let (mut band, mut goal) =
            (self.band(rows, columns), Goal { row: rows.len(), column: columns.len(), cost });
        if band.is_loose(cost) {
            goal.cost = band.cost::<Myers>(cost)?;
        }
        runs.clear();
        trace::extend(runs, Edit::Hit, tail);
        trace::trace(&mut band, Front::default(), &mut goal, steps, runs)?;
        trace::extend(runs, Edit::Insertion, goal.column);
        trace::extend(runs, Edit::Hit, head);
        runs.reverse();
        Ok(())
    }

    #[inline(always)]
    fn upper_bound<R: Recurrence, T: Symbol>(&self, a: &[T], b: &[T]) -> usize {
        let shorter = a.len().min(b.len());
        if shorter <= ROWS {
            // One stripe costs about the same under any bound.
            return a.len().abs_diff(b.len()) + R::SUBSTITUTION * shorter;
        }
        greedy::upper_bound(self.cpu, a, b, R::SUBSTITUTION)
    }

    #[inline(always)]
    fn band<'a, T>(&'a mut self, rows: &'a [T], columns: &'a [T]) -> Band<'a, C, T> {
        let carries = self.scratch.alloc_slice_fill_copy(MARGIN + columns.len(), 0);
        Band { cpu: self.cpu, rows, columns, carries, matches: self.stripes, watch: self.watch }
    }
}

impl Engine {
    /// The Levenshtein distance, or `cutoff + 1` if it is above `cutoff`.
    #[inline(always)]
    pub fn distance<C: Cpu>(
        &mut self,
        cpu: C,
        a: Text,
        b: Text,
        cutoff: usize,
    ) -> Result<usize, Interrupted> {
        if let Some(a) = Short::new(cpu, a)
            && let Some(b) = Short::new(cpu, b)
        {
            return Ok(short_distance(cpu, [a, b]).min(cutoff.saturating_add(1)));
        }
        self.watch.tick(a.len() + b.len())?;
        let distance = same_width!(self, a, b => kernels!(self, cpu).levenshtein(a, b, cutoff))?;
        Ok(distance.min(cutoff.saturating_add(1)))
    }

    /// The length of a longest common subsequence.
    #[inline(always)]
    pub fn common_subsequence<C: Cpu>(
        &mut self,
        cpu: C,
        a: Text,
        b: Text,
    ) -> Result<usize, Interrupted> {
        same_width!(self, a, b => kernels!(self, cpu).common_subsequence(a, b))
    }

    #[inline(always)]
    pub fn align<C: Cpu>(
        &mut self,
        cpu: C,
        prediction: Text,
        reference: Text,
    ) -> Result<(), Interrupted> {
        same_width!(self, prediction, reference => {
            kernels!(self, cpu).align((prediction, reference), &mut self.steps, &mut self.runs)
        })
    }

    /// The last alignment.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The size of the intersection of two multisets of symbols.
    pub fn common_symbols(&mut self, a: Text, b: Text) -> Result<usize, Interrupted> {
        self.watch.tick(a.len() + b.len())?;
        Ok(same_width!(self, a, b => word::common_symbols(&mut self.words, a, b)))
    }

    /// Starts a queue of pairs, which lets short ones share vectors.
    #[inline(always)]
    pub fn start_queue<C: Cpu>(&mut self, cpu: C) {
        // An interrupted queue leaves pairs behind.
        self.lanes.flush(cpu, &mut self.distances);
        self.distances.clear();
    }

    /// The caller accounts for the work on short pairs.
    #[inline(always)]
    pub fn enqueue<C: Cpu>(
        &mut self,
        cpu: C,
        a: Text,
        b: Text,
        cutoff: usize,
    ) -> Result<(), Interrupted> {
        let gap = a.len().abs_diff(b.len());
        if gap > cutoff {
            self.distances.push(gap);
            return Ok(());
        }
        if let Some(a) = Short::new(cpu, a)
            && let Some(b) = Short::new(cpu, b)
        {
            match a.few_substitutions(b) {
                Some(distance) => self.distances.push(distance),
                None => self.enqueue_short(cpu, [a, b]),
            }
            return Ok(());
        }
        self.watch.tick(a.len() + b.len())?;
        if a == b {
            self.distances.push(0);
            return Ok(());
        }
        let is_brief_and_wide = a.width().max(b.width()) == 2 && a.len().max(b.len()) <= 32;
        self.distances.push(gap);
        kernel!(
            cpu,
            same_width!(self, a, b => {
                // Stripping costs more than it saves on the short answers of Chinese and Japanese.
                let (a, b, _) = if is_brief_and_wide { (a, b, [0; 2]) } else { affix::strip(cpu, a, b) };
                let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
                let slot = self.distances.len() - 1;
                if shorter > WORD || longer > lanes::LONGEST {
                    self.distances[slot] = kernels!(self, cpu).levenshtein(a, b, cutoff)?;
                } else if shorter > 0 {
                    let pair = word::orient(a, b);
                    self.lanes.push(cpu, &mut self.words, pair, slot, &mut self.distances);
                }
                Ok(())
            })
        )
    }

    #[inline(always)]
    pub fn enqueue_short<C: Cpu>(&mut self, cpu: C, pair: [Short<C::Vector>; 2]) {
        let slot = self.distances.len();
        self.distances.push(0);
        self.lanes.push_short(cpu, pair, slot, &mut self.distances);
    }

    /// For each pair of the queue, its distance or some number above its cutoff.
    #[inline(always)]
    pub fn finish_queue<C: Cpu>(&mut self, cpu: C) -> &[usize] {
        self.lanes.flush(cpu, &mut self.distances);
        &self.distances
    }

    /// Gives back the memory that a very large pair took.
    pub fn shrink(&mut self, most_bytes: usize) {
        if self.scratch.allocated_bytes() > most_bytes {
            (self.scratch, self.runs, self.steps) = Default::default();
        }
    }
}

/// Whether two texts are equal, without a call or a branch on the length for short ones.
#[inline(always)]
pub fn equal<C: Cpu>(cpu: C, a: Text, b: Text) -> bool {
    if a.len() != b.len() || a.width() != b.width() {
        return a.len() == b.len() && a == b;
    }
    let (a, b) = (a.bytes(), b.bytes());
    let starts_equal = cpu.load_padded(a).equal::<u8>(cpu.load_padded(b)).mask() == u32::MAX;
    starts_equal && (a.len() <= u8::PER_VECTOR || a == b)
}
