//! Short pairs side by side, one per lane: Hyyrö, Fredriksson and Navarro (2005).
//!
//! A pair joins a group of pairs of like length, and the group is computed when it is full. All its
//! texts end on the last step, so a lane with a shorter text waits at first.
//!
//! ```text
//! step      0 1 2 3 4 5 6
//! lane 0    i n v o i c e     a letter stands for its match mask against that lane's pattern
//! lane 1    - - - t o t e     - is a step on which the lane waits, unchanged
//! lane 2    - - 1 2 . 5 0
//! ```
//!
//! It gains 1.15× on the distances of `vqa_en`, and 1.4× on lines of 100 characters.

mod group;

use self::group::{Group, LaneWord};
use super::Short;
use super::word::{SymbolTable, WORD, by_table, for_matches};
use crate::cpu::Cpu;
use crate::text::Symbol;

/// The rows of a narrow lane.
const NARROW: usize = 32;
/// The rows of a pair that takes a lane in both vectors.
pub const TALL: usize = 2 * WORD;

pub struct Lanes {
    narrow: [Group<u32>; 2],
    wide: [Group<u64>; 3],
    tall: [Group<u128>; 3],
    table: SymbolTable<[u64; 2]>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            narrow: [NARROW / 2, NARROW].map(Group::new),
            wide: [WORD / 2, WORD, 2 * WORD].map(Group::new),
            tall: [2 * WORD, 3 * WORD, 4 * WORD].map(Group::new),
            table: SymbolTable::default(),
        }
    }
}

impl Lanes {
    /// Has the distance written to `distances[slot]`, by [`Self::flush`] at the latest.
    #[inline(always)]
    pub fn push<C: Cpu, T: Symbol>(
        &mut self,
        cpu: C,
        table: &mut SymbolTable<u64>,
        (pattern, text): (&[T], &[T]),
        slot: usize,
        distances: &mut [usize],
    ) {
        if pattern.len().max(text.len()) <= NARROW {
            let group = &mut self.narrow[usize::from(text.len() > NARROW / 2)];
            push(cpu, group, table, (pattern, text), slot, distances);
        } else {
            let group =
                &mut self.wide[usize::from(text.len() > WORD / 2) + usize::from(text.len() > WORD)];
            push(cpu, group, table, (pattern, text), slot, distances);
        }
    }

    /// As [`Self::push`], with no loop whose length varies.
    #[inline(always)]
    pub fn push_short<C: Cpu, T: Symbol>(
        &mut self,
        cpu: C,
        [a, b]: [Short<C::Vector, T>; 2],
        slot: usize,
        distances: &mut [usize],
    ) {
        const HALF: usize = NARROW / 2;
        let (both, columns) = ([a.symbols(), b.symbols()], a.length.min(b.length));
        let (pattern, text) = Short::orient(cpu, [a, b], &both);
        let text = text.as_chunks::<HALF>().0;
        let group = &mut self.narrow[usize::from(columns > HALF)];
        let (lane, steps) = group.next_lane(columns);
        for (steps, half) in steps[..NARROW].as_chunks_mut::<HALF>().0.iter_mut().zip(text) {
            for at in 0..HALF {
                let matches = pattern.matches(cpu, half[at]);
                u32::set(&mut steps[at], lane, matches.into());
            }
            if columns <= HALF {
                break;
            }
        }
        group.add(cpu, [pattern.length, columns], slot, distances);
    }

    /// As [`Self::push`], for a pattern of two words and a text of two to four.
    #[inline(always)]
    pub fn push_tall<C: Cpu, T: Symbol>(
        &mut self,
        cpu: C,
        (pattern, text): (&[T], &[T]),
        slot: usize,
        distances: &mut [usize],
    ) {
        let group = &mut self.tall[text.len().div_ceil(WORD) - 2];
        let (lane, steps) = group.next_lane(text.len());
        let steps = &mut steps[..text.len()];
        by_table(self.table.covering(pattern), pattern, text, |at, [low, high]| {
            (steps[at][0][lane], steps[at][1][lane]) = (low, high);
        });
        group.add(cpu, [pattern.len(), text.len()], slot, distances);
    }

    #[inline(always)]
    pub fn flush<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        self.narrow.iter_mut().for_each(|group| group.run(cpu, distances));
        self.wide.iter_mut().for_each(|group| group.run(cpu, distances));
        self.tall.iter_mut().for_each(|group| group.run(cpu, distances));
    }
}

#[inline(always)]
fn push<C: Cpu, L: LaneWord, T: Symbol>(
    cpu: C,
    group: &mut Group<L>,
    table: &mut SymbolTable<u64>,
    (pattern, text): (&[T], &[T]),
    slot: usize,
    distances: &mut [usize],
) {
    let (lane, steps) = group.next_lane(text.len());
    let steps = &mut steps[..text.len()];
    for_matches(cpu, table, pattern, text, |at, matches| L::set(&mut steps[at], lane, matches));
    group.add(cpu, [pattern.len(), text.len()], slot, distances);
}
