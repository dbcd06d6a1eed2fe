//! A stripe of the cost matrix, swept over a range of columns.
//!
//! Each lane of a vector has 64 of the stripe's rows. A lane needs the carry of the lane above, so
//! it trails that lane by two columns. The carry then has two steps to cross the vector, and stays
//! off the critical path.
//!
//! ```text
//!          column  0 1 2 3 4 5 6 7 8 9     # is computed in this step, . in earlier ones
//! carries in                     v v v     from the stripe above
//! lane 3           . . . . . . . #
//! lane 2           . . . . . #             takes the carry that left lane 3 two steps ago
//! lane 1           . . . #
//! lane 0           . #
//! carries out      v v                     for the stripe below
//! ```
//!
//! Lane 0 has the last rows, since its word can be stored without a shuffle.

use super::carries::MARGIN;
use super::recurrence::{Carry, Column, Recurrence};
use super::word::{SymbolTable, WORD};
use crate::cpu::{Cpu, LANES, Vector, kernel};
use crate::text::Symbol;

pub const ROWS: usize = LANES * WORD;
/// Columns by which a lane trails the one above.
pub const SKEW: usize = 2;
/// Steps per turn of the main loop. It is the longest delay, so that no register has to move.
const UNROLL: usize = 2 * SKEW;
/// The bytes of [`Carries`](super::carries::Carries) that one step spans.
const SPAN: usize = 9 + 2 * SKEW * (LANES - 1);

/// A power of two above the words of any stripe's masks: four for each row and for slot 0.
const WORDS: usize = 8 * ROWS;

/// For each symbol, the rows of the current stripe that equal it. All zero between stripes.
pub struct Matches {
    /// Wide symbols are renumbered per stripe, which keeps the masks in the first-level cache.
    /// Slot 0 is for those that the stripe lacks. A byte is its own slot.
    slots: SymbolTable<u16>,
    masks: Box<Masks>,
}

/// A word per lane for each slot.
#[repr(align(64))]
struct Masks([u64; WORDS + LANES]);

impl Default for Matches {
    fn default() -> Self {
        Self { slots: SymbolTable::default(), masks: Box::new(Masks([0; _])) }
    }
}

/// The index of a symbol's first word in [`Masks`].
#[inline(always)]
fn first_word<T: Symbol>(slots: &[u16], symbol: T) -> usize {
    match size_of::<T>() {
        1 => symbol.index() * LANES,
        _ => slots.get(symbol.index()).map_or(0, |&slot| usize::from(slot) % WORDS),
    }
}

/// Sees the lanes before the first step and after each.
pub trait Recorder<V> {
    fn record(&mut self, column: Column<V>);
}

impl<V> Recorder<V> for () {
    #[inline(always)]
    fn record(&mut self, _: Column<V>) {}
}

/// The state of a stripe between two steps.
struct Stripe<V> {
    column: Column<V>,
    /// The carries that left each lane in the last steps, oldest first.
    carries: [Carry<V>; SKEW],
    /// A lane's match mask passes through one of these queues for each bit of its delay. That
    /// takes one load and two blends a step, instead of a load and a blend for each lane.
    queues: ([V; SKEW], [V; 2 * SKEW]),
}

/// Pushes `newest` and pops the oldest.
#[inline(always)]
pub fn delay<V: Copy, const N: usize>(queue: &mut [V; N], newest: V) -> V {
    let old = *queue;
    *queue = std::array::from_fn(|at| if at + 1 < N { old[at + 1] } else { newest });
    old[0]
}

impl<V: Vector> Stripe<V> {
    /// Takes the masks of the top lane's next column. That column's carry is at the start of
    /// `carries`, and the one that leaves the bottom lane goes to their end.
    #[inline(always)]
    fn step<R: Recurrence>(&mut self, mut matches: V, carries: &mut [u8]) {
        matches = delay(&mut self.queues.0, matches).blend(matches, 0);
        matches = delay(&mut self.queues.1, matches).blend(matches, 1);
        let word = |at: usize| u64::from_le_bytes(*carries[at..].first_chunk().expect("a span"));
        let Carry { level, fell } = self.carries[0];
        let above = Carry { level: level.shift_lanes(word(1)), fell: fell.shift_lanes(word(0)) };
        let below = R::step(&mut self.column, matches, above.out(), matches.equal::<u8>(matches));
        delay(&mut self.carries, below);
        carries[SPAN - 8..][..8].copy_from_slice(&below.level.to_words()[0].to_le_bytes());
        carries[SPAN - 9..][..8].copy_from_slice(&below.fell.to_words()[0].to_le_bytes());
    }
}

/// Sweeps `rows` over `columns`, from a first column in which each row costs one more.
///
/// `carries` has the bytes of those columns and a margin. They come from above on entry and are for
/// below on return, if the stripe is full. Returns how much more the last row costs than the one
/// above the stripe, in the last column.
#[inline(always)]
pub fn sweep<C: Cpu, R: Recurrence, T: Symbol>(
    cpu: C,
    matches: &mut Matches,
    (rows, columns): (&[T], &[T]),
    carries: &mut [u8],
    recorder: &mut impl Recorder<C::Vector>,
) -> isize {
    kernel!(cpu, {
        let (slots, masks) = (matches.slots.covering(rows), &mut matches.masks.0);
        if size_of::<T>() > 1 {
            for (at, symbol) in rows.iter().enumerate() {
                slots[symbol.index()] = ((at + 1) * LANES) as u16;
            }
        }
        for (lane, symbols) in (0..LANES).rev().zip(rows.chunks(WORD)) {
            let mut bit = 1;
            for &symbol in symbols {
                masks[first_word(slots, symbol) + lane] |= bit;
                bit <<= 1;
            }
        }
        let rise = run::<C, R, T>(cpu, (slots, masks), (rows.len(), columns), carries, recorder);
        let used = if size_of::<T>() > 1 { rows.len() + 1 } else { 256 };
        masks[..used * LANES].fill(0);
        if size_of::<T>() > 1 {
            for symbol in rows {
                slots[symbol.index()] = 0;
            }
        }
        rise
    })
}

#[inline(always)]
fn run<C: Cpu, R: Recurrence, T: Symbol>(
    cpu: C,
    (slots, masks): (&[u16], &[u64]),
    (rows, columns): (usize, &[T]),
    carries: &mut [u8],
    recorder: &mut impl Recorder<C::Vector>,
) -> isize {
    let zero = cpu.splat(0u8);
    let load = |first: usize| cpu.words(masks[first..].first_chunk().expect("a slot"));
    let idle = Carry { level: cpu.words(&[u64::from(R::IDLE) << 63; LANES]), fell: zero };
    let mut stripe = Stripe {
        column: Column { plus: cpu.splat(u8::MAX), minus: zero },
        carries: [idle; SKEW],
        queues: ([zero; _], [zero; _]),
    };
    recorder.record(stripe.column);
    // Where the next step's span of the carries starts. It moves down by two bytes a step.
    let mut at = carries.len() - 2 * MARGIN - 9;
    let (turns, rest) = columns.as_chunks::<UNROLL>();
    for symbols in turns {
        let carries = &mut carries[at - 2 * (UNROLL - 1)..][..2 * (UNROLL - 1) + SPAN];
        macro_rules! steps {
            ($($step:literal)*) => {$(
                let first = first_word(slots, symbols[$step]);
                stripe.step::<R>(load(first), &mut carries[2 * (UNROLL - 1 - $step)..]);
                recorder.record(stripe.column);
            )*};
        }
        steps!(0 1 2 3);
        at -= 2 * UNROLL;
    }
    // The lanes reach the last column one after another.
    let (mut rise, mut step) = (0, 0);
    for word in 0..rows.div_ceil(WORD) {
        while step < rest.len() + SKEW * word {
            let first = rest.get(step).map_or(0, |&symbol| first_word(slots, symbol));
            stripe.step::<R>(load(first), &mut carries[at - 2 * step..][..SPAN]);
            recorder.record(stripe.column);
            step += 1;
        }
        let (Column { plus, minus }, lane) = (stripe.column, LANES - 1 - word);
        rise += Column { plus: plus.to_words()[lane], minus: minus.to_words()[lane] }
            .rise(rows - word * WORD);
    }
    rise
}
