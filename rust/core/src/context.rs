//! What a metric works with.

use bumpalo::Bump;

use crate::cpu::{dispatch, prefetch};
use crate::edit::Engine;
use crate::normalize::{Buffers, Joined};
use crate::{Interrupted, Level, Normalizer, Run, Text, Unit};

/// One thread's kernels and working memory, lent for a few samples.
pub struct Context<'a> {
    /// Holds texts made along the way. It is emptied when the next context is lent.
    pub arena: &'a Bump,
    pub(crate) level: Level,
    pub(crate) engine: &'a mut Engine,
    pub(crate) buffers: &'a mut Buffers,
    pub(crate) coming: Coming<'a>,
    pub(crate) joined: Option<&'a mut Joined<'a>>,
}

/// Where the next block's predictions and references lie. Fetching a sample's worth with each
/// sample hides the wait for memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Coming<'a>(pub &'a [*const u8]);

impl Coming<'_> {
    #[inline(always)]
    pub fn fetch(&mut self) {
        if let Some((addresses, rest)) = self.0.split_first_chunk::<2>() {
            for &address in addresses {
                prefetch(address);
                prefetch(address.wrapping_add(64));
            }
            self.0 = rest;
        }
    }
}

impl<'a> Context<'a> {
    pub fn normalize(
        &mut self,
        normalizer: &Normalizer,
        text: Text<'a>,
    ) -> Result<Text<'a>, Interrupted> {
        dispatch!(self.level, cpu => normalizer.apply(cpu, self, text))
    }

    /// Both texts with one symbol per unit, equal where the units are equal.
    #[inline]
    pub fn units(
        &mut self,
        unit: Unit,
        mut texts: [Text<'a>; 2],
    ) -> Result<[Text<'a>; 2], Interrupted> {
        unit.number(self, &mut texts).map(|()| texts)
    }

    /// The Levenshtein distance, or `cutoff + 1` if it is above `cutoff`.
    pub fn distance(&mut self, a: Text, b: Text, cutoff: usize) -> Result<usize, Interrupted> {
        dispatch!(self.level, cpu => self.engine.distance(cpu, a, b, cutoff))
    }

    /// The length of a longest common subsequence.
    pub fn common_subsequence(&mut self, a: Text, b: Text) -> Result<usize, Interrupted> {
        dispatch!(self.level, cpu => self.engine.common_subsequence(cpu, a, b))
    }

    /// How many symbols two texts share, in any order.
    pub fn common_symbols(&mut self, a: Text, b: Text) -> Result<usize, Interrupted> {
        self.engine.common_symbols(a, b)
    }

    /// One cheapest alignment, always the same one.
    pub fn align(&mut self, prediction: Text, reference: Text) -> Result<&[Run], Interrupted> {
        let engine = &mut *self.engine;
        dispatch!(self.level, cpu => engine.align(cpu, prediction, reference))?;
        Ok(engine.runs())
    }

    /// Accounts for `work` steps of a few nanoseconds, so that long loops can be interrupted.
    #[inline(always)]
    pub fn tick(&mut self, work: usize) -> Result<(), Interrupted> {
        self.engine.watch.tick(work)
    }
}
