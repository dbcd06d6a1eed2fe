//! A stripe of the cost matrix, 256 rows per vector, swept over a range of columns.
//!
//! Each 64-row lane needs the carry of the lane above, so it trails that lane by two columns. The
//! carry then has two steps to cross the vector, and stays off the critical path.

use std::cell::Cell;

use super::recurrence::{Column, Recurrence};
use super::word::{SymbolTable, WORD};
use crate::cpu::{Cpu, LANES, Vector, Words, kernel};
use crate::text::Symbol;

/// Rows per vector.
pub const ROWS: usize = LANES * WORD;
/// Columns by which a lane trails the one above.
pub const SKEW: usize = 2;
/// The most vectors that a stripe has, each its own dependency chain.
pub const MAX_CHAINS: usize = 2;
/// Spare carries before a stripe's first column: trailing lanes write there while they idle.
pub const MARGIN: usize = SKEW * LANES * MAX_CHAINS;

/// A power of two above the rows of any stripe.
const SLOTS: usize = 2 * ROWS * MAX_CHAINS;

/// For each symbol, the rows of the current stripe that equal it.
pub struct Matches {
    /// Wide symbols are renumbered per stripe, which keeps the vectors in the first-level cache.
    /// Slot 0 is for those that the stripe lacks. A byte is its own slot.
    slots: SymbolTable<u16>,
    vectors: Box<Vectors>,
}

#[repr(align(64))]
struct Vectors([[Words; SLOTS]; MAX_CHAINS]);

impl Default for Matches {
    fn default() -> Self {
        let vectors = Box::new(Vectors([[[0; LANES]; SLOTS]; MAX_CHAINS]));
        Self { slots: SymbolTable::default(), vectors }
    }
}

#[inline(always)]
fn slot<T: Symbol>(slots: &[u16], symbol: T) -> usize {
    match size_of::<T>() {
        1 => symbol.index(),
        _ => slots.get(symbol.index()).map_or(0, |&slot| usize::from(slot) % SLOTS),
    }
}

/// One vector of a stripe in flight.
#[derive(Clone, Copy)]
struct Chain<V> {
    column: Column<V>,
    /// The carries of the last two steps, oldest first.
    carries: [V; 2],
    /// Delay lines: they hand each lane the matches of the column that it has reached.
    recent: [V; 2],
    staggered: [V; 4],
}

impl<V: Vector> Chain<V> {
    /// Takes the first lane's next column; returns the carry that left the last lane two steps ago.
    #[inline(always)]
    fn step<R: Recurrence>(&mut self, matches: V, carry: u32, ones: V) -> u32 {
        let staggered = matches.with_odd_lanes(self.recent[0]);
        let skewed = staggered.with_high_lanes(self.staggered[0]);
        self.recent = [self.recent[1], matches];
        self.staggered = [self.staggered[1], self.staggered[2], self.staggered[3], staggered];
        let (entering, left) = self.carries[0].shift_lanes(carry);
        self.carries = [self.carries[1], R::step(&mut self.column, skewed, entering, ones)];
        left
    }
}

/// Sees the first vector's column before the first step and after each.
pub trait Recorder {
    fn record(&mut self, column: Column<Words>);
}

impl Recorder for () {
    #[inline(always)]
    fn record(&mut self, _: Column<Words>) {}
}

/// Sweeps `rows` over `columns`, from a first column in which each row costs one more.
///
/// `carries[MARGIN..]` holds a carry per column, from above on entry and for below on return (if
/// the stripe is full). Returns how much more the last row costs than the one above the stripe, in
/// the last column.
#[inline(always)]
pub fn sweep<C: Cpu, R: Recurrence, T: Symbol, const CHAINS: usize>(
    cpu: C,
    matches: &mut Matches,
    rows: &[T],
    columns: &[T],
    carries: &mut [u32],
    recorder: &mut impl Recorder,
) -> isize {
    kernel!(cpu, {
        let (slots, vectors) = (matches.slots.covering(rows), &mut matches.vectors.0);
        if size_of::<T>() > 1 {
            for (symbol, slot) in rows.iter().zip(1..) {
                slots[symbol.index()] = slot;
            }
        }
        for (lane, symbols) in rows.chunks(WORD).enumerate() {
            let (vectors, mut bit) = (&mut vectors[lane / LANES], 1);
            for &symbol in symbols {
                vectors[slot(slots, symbol)][lane % LANES] |= bit;
                bit <<= 1;
            }
        }
        let rise =
            run::<C, R, T, CHAINS>(cpu, (slots, vectors), rows.len(), columns, carries, recorder);
        let used = if size_of::<T>() > 1 { rows.len() + 1 } else { 256 };
        for vectors in &mut vectors[..CHAINS] {
            vectors[..used].fill([0; LANES]);
        }
        if size_of::<T>() > 1 {
            for symbol in rows {
                slots[symbol.index()] = 0;
            }
        }
        rise
    })
}

#[inline(always)]
fn run<C: Cpu, R: Recurrence, T: Symbol, const CHAINS: usize>(
    cpu: C,
    (slots, vectors): (&[u16], &[[Words; SLOTS]; MAX_CHAINS]),
    rows: usize,
    columns: &[T],
    carries: &mut [u32],
    recorder: &mut impl Recorder,
) -> isize {
    const LAG: usize = SKEW * LANES;
    let (zero, ones, idle) =
        (cpu.splat(0u8), cpu.splat(u8::MAX), cpu.words(&[R::IDLE.into(); LANES]));
    let column = Column { plus: ones, minus: zero };
    let mut chains =
        [Chain { column, carries: [idle; 2], recent: [zero; 2], staggered: [zero; 4] }; CHAINS];
    let words = |chain: &Chain<C::Vector>| Column {
        plus: chain.column.plus.to_words(),
        minus: chain.column.minus.to_words(),
    };
    recorder.record(words(&chains[0]));

    let carries = Cell::from_mut(carries).as_slice_of_cells();
    let (above, below) = (&carries[MARGIN..], &carries[MARGIN - LAG * CHAINS..]);
    // One step of every chain, given each one's column, or none before and after the text.
    macro_rules! step {
        ($chain:ident => $symbol:expr, $above:expr, $below:expr) => {
            let mut carry = $above;
            for $chain in 0..CHAINS {
                let matches = match $symbol {
                    Some(&symbol) => cpu.words(&vectors[$chain][slot(slots, symbol)]),
                    None => zero,
                };
                carry = chains[$chain].step::<R>(matches, carry, ones);
            }
            $below.set(carry);
            recorder.record(words(&chains[0]));
        };
    }
    macro_rules! edge_step {
        ($at:expr) => {
            let (at, carry): (usize, _) = ($at, above.get($at).map_or(0, Cell::get));
            step!(chain => columns.get(at.wrapping_sub(LAG * chain)), carry, below[at]);
        };
    }

    let lead = (LAG * (CHAINS - 1)).min(columns.len());
    for at in 0..lead {
        edge_step!(at);
    }
    // Four steps at a time turn the delay lines into a renaming of registers.
    let (first, last) = (columns[lead..].as_chunks::<4>().0, columns.as_chunks::<4>().0);
    let ends = above[lead..].as_chunks::<4>().0.iter().zip(below[lead..].as_chunks::<4>().0);
    for ((first, last), (above, below)) in first.iter().zip(last).zip(ends) {
        for at in 0..4 {
            step!(chain => Some(&[first, last][chain][at]), above[at].get(), below[at]);
        }
    }
    for at in lead + 4 * first.len()..columns.len() {
        edge_step!(at);
    }
    let mut rise = 0;
    for lane in 0..rows.div_ceil(WORD) {
        let Column { plus, minus } =
            if lane < LANES { words(&chains[0]) } else { words(&chains[CHAINS - 1]) };
        rise += Column { plus: plus[lane % LANES], minus: minus[lane % LANES] }
            .rise(rows - lane * WORD);
        for at in 0..SKEW {
            edge_step!(columns.len() + SKEW * lane + at);
        }
    }
    rise
}
