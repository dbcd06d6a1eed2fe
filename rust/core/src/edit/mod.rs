//! Edit distances and alignments, of texts of any width.
//!
//! The cost matrix `D` has a row for each symbol of one text, the pattern, and a column for each
//! symbol of the other. `strategy` picks a kernel for one pair, and `queue` for many.
//!
//! A gain in a comment is the time without the trick over the time with it, on the named workload
//! of `bench/`, on an Ice Lake Xeon unless it says otherwise.

mod affix;
mod alphabet;
mod band;
mod bidirectional;
mod carries;
mod diagonal;
mod greedy;
mod lanes;
mod locate;
mod packed;
mod queue;
mod recurrence;
mod short;
mod strategy;
mod stripe;
#[cfg(test)]
mod tests;
mod trace;
mod word;

use bumpalo::Bump;

pub use self::alphabet::Alphabet;
pub use self::locate::{Location, Query};
pub use self::packed::Packed;
pub use self::short::Short;
pub use self::trace::{Edit, Run};
use self::word::SymbolTable;
pub use self::word::short_distance;
use crate::cpu::{Cpu, FASTEST, Vector, dispatch};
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
    masks: bidirectional::MaskTable,
    stripes: stripe::Matches,
    lanes: lanes::Lanes,
    record: Vec<trace::Recorded>,
    locator: locate::Locator,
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

/// Borrows the engine field by field, since the texts may borrow its scratch arena.
macro_rules! strategy_of {
    ($engine:ident, $cpu:ident) => {
        $crate::edit::strategy::Strategy {
            cpu: $cpu,
            scratch: &$engine.scratch,
            words: &mut $engine.words,
            masks: &mut $engine.masks,
            stripes: &mut $engine.stripes,
            watch: &mut $engine.watch,
        }
    };
}
use {same_width, strategy_of};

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
        if let Some(a) = Short::<_, u8>::new(cpu, a)
            && let Some(b) = Short::new(cpu, b)
        {
            return Ok(short_distance(cpu, [a, b]).min(cutoff.saturating_add(1)));
        }
        self.watch.tick(a.len() + b.len())?;
        let distance =
            same_width!(self, a, b => strategy_of!(self, cpu).levenshtein(a, b, cutoff))?;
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
        same_width!(self, a, b => strategy_of!(self, cpu).common_subsequence(a, b))
    }

    #[inline(always)]
    pub fn align<C: Cpu>(
        &mut self,
        cpu: C,
        prediction: Text,
        reference: Text,
    ) -> Result<(), Interrupted> {
        same_width!(self, prediction, reference => {
            strategy_of!(self, cpu).align((prediction, reference), &mut self.record, &mut self.runs)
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

    /// Gives back the memory that a very large pair took.
    pub fn shrink(&mut self, most_bytes: usize) {
        if self.scratch.allocated_bytes() > most_bytes {
            (self.scratch, self.masks, self.runs, self.record) = Default::default();
        }
    }
}

/// The distance of two short Latin-1 texts. Needing no scorer gains 1.1× on `distance` in a loop,
/// on Zen 5.
#[inline]
pub fn distance_if_short([a, b]: [Text; 2]) -> Option<usize> {
    dispatch!(FASTEST, cpu => {
        Some(short_distance(cpu, [Short::<_, u8>::new(cpu, a)?, Short::new(cpu, b)?]))
    })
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
