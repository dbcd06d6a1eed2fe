//! Short pairs side by side, one per lane: Hyyrö, Fredriksson and Navarro (2005).
//!
//! A pair waits, as its match words, among others of like length until two vectors are full.
//! Texts end on the last step; a shorter one idles until it begins.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::Short;
use super::recurrence::{Carry, Column, Myers, Recurrence};
use super::word::{SymbolTable, WORD, for_matches};
use crate::cpu::{Bits, Cpu, Halves, Vector, Wide, Words, kernel};
use crate::text::Symbol;

/// Vectors in flight, each its own dependency chain.
const CHAINS: usize = 2;
/// The rows of a narrow lane.
const NARROW: usize = 32;
/// The longest text that is taken.
pub const LONGEST: usize = 2 * WORD;

/// The integer that holds one pair's rows.
trait Lane: Pod + Into<u64> {
    const SEATS: usize = size_of::<Step>() / size_of::<Self>();

    fn truncate(bits: u64) -> Self;
}

impl Lane for u32 {
    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits as u32
    }
}

impl Lane for u64 {
    #[inline(always)]
    fn truncate(bits: u64) -> Self {
        bits
    }
}

/// A lane for each seat.
type Step = [Words; CHAINS];

#[derive(Clone, Copy, Default)]
struct Seat {
    slot: usize,
    rows: u32,
    columns: u32,
}

struct Group<L> {
    /// The longest text. The shortest is less than a lane's rows shorter.
    steps: usize,
    /// Zero where no text has begun. After the last step, there is room to overrun.
    matches: Vec<Step>,
    seats: [Seat; u32::SEATS],
    taken: usize,
    lane: PhantomData<L>,
}

pub struct Lanes {
    narrow: [Group<u32>; 2],
    wide: [Group<u64>; 3],
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            narrow: [NARROW / 2, NARROW].map(Group::new),
            wide: [WORD / 2, WORD, LONGEST].map(Group::new),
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
            group.push(cpu, table, (pattern, text), slot, distances);
        } else {
            let group =
                &mut self.wide[usize::from(text.len() > WORD / 2) + usize::from(text.len() > WORD)];
            group.push(cpu, table, (pattern, text), slot, distances);
        }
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
        const HALF: usize = NARROW / 2;
        let (rows, columns) = (a.length.max(b.length), a.length.min(b.length));
        let (both, shorter) = ([a.bytes(), b.bytes()], usize::from(b.length < a.length));
        let (pattern, text) = (cpu.load(&both[1 - shorter]), both[shorter].as_chunks::<HALF>().0);
        let group = &mut self.narrow[usize::from(columns > HALF)];
        let (seat, steps) =
            (group.taken % u32::SEATS, &mut group.matches[group.steps - columns..][..NARROW]);
        for (steps, half) in steps.as_chunks_mut::<HALF>().0.iter_mut().zip(text) {
            for at in 0..HALF {
                cast_slice_mut(&mut steps[at])[seat] =
                    pattern.equal::<u8>(cpu.splat(half[at])).mask();
            }
            if columns <= HALF {
                break;
            }
        }
        group.take(cpu, Seat { slot, rows: rows as u32, columns: columns as u32 }, distances);
    }

    #[inline(always)]
    pub fn flush<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        self.narrow.iter_mut().for_each(|group| group.run(cpu, distances));
        self.wide.iter_mut().for_each(|group| group.run(cpu, distances));
    }
}

impl<L: Lane> Group<L> {
    fn new(steps: usize) -> Self {
        let matches = vec![Step::default(); steps + NARROW];
        Self { steps, matches, seats: Default::default(), taken: 0, lane: PhantomData }
    }

    #[inline(always)]
    fn push<C: Cpu, T: Symbol>(
        &mut self,
        cpu: C,
        table: &mut SymbolTable<u64>,
        (pattern, text): (&[T], &[T]),
        slot: usize,
        distances: &mut [usize],
    ) {
        let (seat, steps) =
            (self.taken % L::SEATS, &mut self.matches[self.steps - text.len()..][..text.len()]);
        for_matches(cpu, table, pattern, text, |at, matches| {
            cast_slice_mut(&mut steps[at])[seat] = L::truncate(matches);
        });
        self.take(
            cpu,
            Seat { slot, rows: pattern.len() as u32, columns: text.len() as u32 },
            distances,
        );
    }

    #[inline(always)]
    fn take<C: Cpu>(&mut self, cpu: C, seat: Seat, distances: &mut [usize]) {
        self.seats[self.taken % L::SEATS] = seat;
        self.taken += 1;
        if self.taken == L::SEATS {
            self.run(cpu, distances);
        }
    }

    #[inline(always)]
    fn run<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        if self.taken == 0 {
            return;
        }
        kernel!(cpu, {
            let seats = &self.seats[..std::mem::take(&mut self.taken)];
            let longest = seats.iter().fold(0, |longest, seat| seat.columns.max(longest));
            // A lane's clock has a bit for each step on which it idles.
            let mut clocks = Step::default();
            for (clock, seat) in cast_slice_mut(&mut clocks).iter_mut().zip(seats) {
                *clock = L::truncate((1 << (longest - seat.columns)) - 1);
            }
            let steps = &mut self.matches[self.steps - longest as usize..self.steps];
            let Column { plus, minus } = match size_of::<L>() {
                4 => advance(cpu, steps, clocks, cpu.splat(1u32), Halves, |Halves(vector)| vector),
                _ => advance(
                    cpu,
                    steps,
                    clocks,
                    cpu.words(&[1; _]),
                    |vector| vector,
                    |vector| vector,
                ),
            };
            for ((seat, &plus), &minus) in
                seats.iter().zip(cast_slice::<_, L>(&plus)).zip(cast_slice::<_, L>(&minus))
            {
                let rise =
                    Column { plus: plus.into(), minus: minus.into() }.rise(seat.rows as usize);
                distances[seat.slot] = (seat.columns as usize).wrapping_add_signed(rise);
            }
        })
    }
}

/// The last column after `steps`, which are left as zeros. `first_rows` has each lane's lowest bit.
#[inline(always)]
fn advance<C: Cpu, B: Bits>(
    cpu: C,
    steps: &mut [Step],
    clocks: Step,
    first_rows: C::Vector,
    lanes: impl Fn(C::Vector) -> B,
    vector: impl Fn(B) -> C::Vector,
) -> Column<Step> {
    let (zero, ones) = (lanes(cpu.splat(0u8)), lanes(cpu.splat(u8::MAX)));
    let mut clocks = [cpu.words(&clocks[0]), cpu.words(&clocks[1])];
    let mut columns = [Column { plus: ones, minus: zero }; CHAINS];
    for step in steps {
        for chain in 0..CHAINS {
            let matches = lanes(cpu.words(&std::mem::take(&mut step[chain])));
            let carry = Carry { level: lanes(clocks[chain].and(first_rows)), fell: zero };
            Myers::step(&mut columns[chain], matches, carry, ones);
            clocks[chain] = clocks[chain].halve();
        }
    }
    let [first, second] = columns;
    Column {
        plus: [vector(first.plus).to_words(), vector(second.plus).to_words()],
        minus: [vector(first.minus).to_words(), vector(second.minus).to_words()],
    }
}
