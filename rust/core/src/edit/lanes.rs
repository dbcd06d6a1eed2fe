//! Short pairs side by side, one per lane: Hyyrö, Fredriksson and Navarro (2005).
//!
//! A pair waits, as its match words, among others of like length until eight can run together.
//! Texts end on the last step; a shorter one idles until it begins.

use super::Short;
use super::recurrence::{Carry, Column, Myers, Recurrence};
use super::word::{SymbolTable, for_matches};
use crate::cpu::{Bits, Cpu, LANES, Vector, Words, kernel};
use crate::text::Symbol;

/// Vectors in flight, each its own dependency chain.
const CHAINS: usize = 2;
const SEATS: usize = CHAINS * LANES;
/// The longest text of each group.
const STEPS: [usize; 4] = [16, 32, 64, 128];
pub const LONGEST: usize = STEPS[STEPS.len() - 1];

#[derive(Clone, Copy, Default)]
struct Seat {
    slot: usize,
    rows: usize,
    columns: usize,
}

struct Group {
    /// The longest text.
    steps: usize,
    /// Per step, each seat's match word, zero where no text has begun. Then room to overrun.
    matches: Vec<[Words; CHAINS]>,
    seats: [Seat; SEATS],
    taken: usize,
}

pub struct Lanes([Group; STEPS.len()]);

impl Default for Lanes {
    fn default() -> Self {
        Self(STEPS.map(|steps| {
            let matches = vec![[[0; LANES]; CHAINS]; steps + u8::PER_VECTOR];
            Group { steps, matches, seats: Default::default(), taken: 0 }
        }))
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
        let group = &mut self.0[STEPS.iter().filter(|&&steps| steps < text.len()).count()];
        let seat = group.taken % SEATS;
        let steps = &mut group.matches[group.steps - text.len()..][..text.len()];
        for_matches(cpu, table, pattern, text, |at, matches| {
            steps[at].as_flattened_mut()[seat] = matches;
        });
        group.take(cpu, Seat { slot, rows: pattern.len(), columns: text.len() }, distances);
    }

    /// As [`Self::push`], with no loop whose length varies.
    #[inline(always)]
    pub fn push_short<C: Cpu>(
        &mut self,
        cpu: C,
        [a, b]: [Short<C::Vector>; 2],
        slot: usize,
        distances: &mut [usize],
    ) {
        const HALF: usize = STEPS[0];
        let (rows, columns) = (a.length.max(b.length), a.length.min(b.length));
        let (both, shorter) = ([a.bytes(), b.bytes()], usize::from(b.length < a.length));
        let (pattern, text) = (cpu.load(&both[1 - shorter]), both[shorter].as_chunks::<HALF>().0);
        let group = &mut self.0[usize::from(columns > HALF)];
        let (seat, steps) =
            (group.taken % SEATS, &mut group.matches[group.steps - columns..][..2 * HALF]);
        for (steps, half) in steps.as_chunks_mut::<HALF>().0.iter_mut().zip(text) {
            for at in 0..HALF {
                steps[at].as_flattened_mut()[seat] =
                    pattern.equal::<u8>(cpu.splat(half[at])).mask().into();
            }
            if columns <= HALF {
                break;
            }
        }
        group.take(cpu, Seat { slot, rows, columns }, distances);
    }

    #[inline(always)]
    pub fn flush<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        for group in self.0.iter_mut().filter(|group| group.taken > 0) {
            group.run(cpu, distances);
        }
    }
}

impl Group {
    #[inline(always)]
    fn take<C: Cpu>(&mut self, cpu: C, seat: Seat, distances: &mut [usize]) {
        self.seats[self.taken % SEATS] = seat;
        self.taken += 1;
        if self.taken == SEATS {
            self.run(cpu, distances);
        }
    }

    #[inline(always)]
    fn run<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        kernel!(cpu, {
            let seats = &self.seats[..std::mem::take(&mut self.taken)];
            let longest = seats.iter().map(|seat| seat.columns).max().unwrap_or(0);
            // Negative while a lane idles, so its top bit is the carry.
            let mut clocks = [[0; LANES]; CHAINS];
            for (clock, seat) in clocks.as_flattened_mut().iter_mut().zip(seats) {
                *clock = seat.columns.wrapping_sub(longest) as isize as u64;
            }
            let (zero, ones) = (cpu.splat(0u8), cpu.splat(u8::MAX));
            let mut clocks = [cpu.words(&clocks[0]), cpu.words(&clocks[1])];
            let mut columns = [Column { plus: ones, minus: zero }; CHAINS];
            for step in &mut self.matches[self.steps - longest..self.steps] {
                for chain in 0..CHAINS {
                    let matches = cpu.words(&std::mem::take(&mut step[chain]));
                    let carry = Carry { level: clocks[chain].top_bit(), fell: zero };
                    Myers::step(&mut columns[chain], matches, carry, ones);
                    clocks[chain] = clocks[chain].sub(ones);
                }
            }
            let plus = columns.map(|column| column.plus.to_words());
            let minus = columns.map(|column| column.minus.to_words());
            for (at, seat) in seats.iter().enumerate() {
                let column =
                    Column { plus: plus.as_flattened()[at], minus: minus.as_flattened()[at] };
                distances[seat.slot] = seat.columns.wrapping_add_signed(column.rise(seat.rows));
            }
        })
    }
}
