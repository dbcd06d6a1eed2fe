//! Two vectors' worth of pairs, which wait as their match words until every seat is taken.
//!
//! Texts end on the last step; a shorter one idles until it begins.

use std::convert::identity;
use std::marker::PhantomData;

use bytemuck::{cast_slice, cast_slice_mut};

use super::NARROW;
use crate::cpu::{Bits, Cpu, Halves, LANES, Vector, Wide, Words, kernel};
use crate::edit::recurrence::{Carry, Column, Myers, Recurrence};
use crate::edit::word::WORD;

/// Vectors in flight, each its own dependency chain.
const CHAINS: usize = 2;

/// The integer that holds one pair's rows.
pub trait Lane {
    const SEATS: usize;

    /// Writes as many bits as fit of a seat's first 64 rows.
    fn set(step: &mut Step, seat: usize, bits: u64);
    fn rise(column: &Column<Step>, seat: usize, rows: usize) -> isize;
}

macro_rules! lane_of_one_vector {
    ($type:ty) => {
        impl Lane for $type {
            const SEATS: usize = size_of::<Step>() / size_of::<Self>();

            #[inline(always)]
            fn set(step: &mut Step, seat: usize, bits: u64) {
                cast_slice_mut(step)[seat] = bits as Self;
            }

            #[inline(always)]
            fn rise(Column { plus, minus }: &Column<Step>, seat: usize, rows: usize) -> isize {
                let word = |step: &Step| cast_slice::<_, Self>(step)[seat].into();
                Column { plus: word(plus), minus: word(minus) }.rise(rows)
            }
        }
    };
}
lane_of_one_vector!(u32);
lane_of_one_vector!(u64);

/// The first vector has the upper rows, and hands its carry to the second.
impl Lane for u128 {
    const SEATS: usize = LANES;

    #[inline(always)]
    fn set(step: &mut Step, seat: usize, bits: u64) {
        step[0][seat] = bits;
    }

    #[inline(always)]
    fn rise(column: &Column<Step>, seat: usize, rows: usize) -> isize {
        u64::rise(column, seat, WORD) + u64::rise(column, LANES + seat, rows - WORD)
    }
}

/// A lane for each seat.
pub type Step = [Words; CHAINS];

#[derive(Clone, Copy, Default)]
struct Seat {
    slot: usize,
    rows: u32,
    columns: u32,
}

pub struct Group<L> {
    /// The longest text. The shortest is less than a lane's rows, or a word, shorter.
    steps: usize,
    /// Zero where no text has begun. After the last step, there is room to overrun.
    matches: Vec<Step>,
    seats: [Seat; u32::SEATS],
    taken: usize,
    lane: PhantomData<L>,
}

impl<L: Lane> Group<L> {
    pub fn new(steps: usize) -> Self {
        let matches = vec![Step::default(); steps + NARROW];
        Self { steps, matches, seats: Default::default(), taken: 0, lane: PhantomData }
    }

    /// The free seat, and the steps from where a text in it begins.
    #[inline(always)]
    pub fn next_seat(&mut self, columns: usize) -> (usize, &mut [Step]) {
        (self.taken % L::SEATS, &mut self.matches[self.steps - columns..])
    }

    /// Seats the pair whose match words have been written.
    #[inline(always)]
    pub fn take<C: Cpu>(
        &mut self,
        cpu: C,
        [rows, columns]: [usize; 2],
        slot: usize,
        distances: &mut [usize],
    ) {
        self.seats[self.taken % L::SEATS] =
            Seat { slot, rows: rows as u32, columns: columns as u32 };
        self.taken += 1;
        if self.taken == L::SEATS {
            self.run(cpu, distances);
        }
    }

    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, distances: &mut [usize]) {
        if self.taken == 0 {
            return;
        }
        kernel!(cpu, {
            let seats = &self.seats[..std::mem::take(&mut self.taken)];
            let longest = seats.iter().fold(0, |longest, seat| seat.columns.max(longest));
            // A lane's clock has a bit for each step on which it idles.
            let mut clocks = Step::default();
            for (at, seat) in (0..L::SEATS).zip(seats) {
                L::set(&mut clocks, at, (1 << (longest - seat.columns)) - 1);
            }
            let steps = &mut self.matches[self.steps - longest as usize..self.steps];
            let column = match size_of::<L>() {
                4 => {
                    advance::<L, _, _>(cpu, steps, clocks, cpu.splat(1u32), Halves, |lanes| lanes.0)
                }
                _ => advance::<L, _, _>(cpu, steps, clocks, cpu.words(&[1; _]), identity, identity),
            };
            for (at, seat) in (0..L::SEATS).zip(seats) {
                let rise = L::rise(&column, at, seat.rows as usize);
                distances[seat.slot] = (seat.columns as usize).wrapping_add_signed(rise);
            }
        })
    }
}

/// The last column after `steps`, which are left as zeros. `first_rows` has each lane's lowest bit.
#[inline(always)]
fn advance<L: Lane, C: Cpu, B: Bits>(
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
        let mut above = None;
        for chain in 0..CHAINS {
            let matches = lanes(cpu.words(&std::mem::take(&mut step[chain])));
            let own = Carry { level: lanes(clocks[chain].and(first_rows)), fell: zero };
            let Carry { level, fell } =
                Myers::step(&mut columns[chain], matches, above.unwrap_or(own), ones);
            if L::SEATS == LANES {
                let Carry { level, fell } =
                    Carry { level: vector(level), fell: vector(fell) }.out();
                above = Some(Carry { level: lanes(level), fell: lanes(fell) });
            }
            clocks[chain] = clocks[chain].halve();
        }
    }
    let [first, second] = columns;
    Column {
        plus: [vector(first.plus).to_words(), vector(second.plus).to_words()],
        minus: [vector(first.minus).to_words(), vector(second.minus).to_words()],
    }
}
