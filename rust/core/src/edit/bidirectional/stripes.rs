//! One stripe from each corner of the cost matrix, swept together.
//!
//! A stripe has four words, and each trails the one above by a column. Two vectors hold them, so
//! that a carry never crosses between the halves of a vector, which is slow:
//!
//! ```text
//!         forward  backward
//! even    0   2    0   2       word 0 takes its carry from the stripe above
//! odd     1   3    1   3       word 3 gives its carry to the stripe below
//! ```

use bumpalo::Bump;

use super::super::recurrence::{Carry, Column, Recurrence};
use super::super::word::table_length;
use crate::cpu::{Cpu, Vector, kernel};
use crate::text::Symbol;

/// The top bit of a word is left to the carry, which spares an instruction in each step.
const WORD_ROWS: usize = 63;
pub const ROWS: usize = 4 * WORD_ROWS;
/// Columns by which the last word trails the first.
pub const LAG: usize = 3;

/// A symbol's match masks: the even and the odd words of each direction.
type Masks = [[u64; 2]; 4];

/// The masks of every symbol, all zero between sweeps. Only the pages that are touched take memory.
#[derive(Default)]
pub struct MaskTable(Vec<u64>);

impl MaskTable {
    /// The table, long enough for every symbol of both texts.
    #[inline(always)]
    fn covering<T: Symbol>(&mut self, (a, b): (&[T], &[T])) -> &mut [Masks] {
        let symbols = table_length(a).max(table_length(b));
        if self.0.len() < 8 * (symbols + 1) {
            self.0 = vec![0; 8 * (symbols + 1)];
        }
        // A symbol's masks fill one cache line. An aligned type would be zeroed in advance.
        let skipped = self.0.as_ptr().align_offset(64).min(8);
        bytemuck::cast_slice_mut(&mut self.0[skipped..][..8 * symbols])
    }
}

/// From word `8 * (forward + 4 * backward)`, the carries of both directions as two vectors: where
/// they fell, and where they are level. Any byte may index it.
static CARRIES: Aligned<[u64; 256 + 8]> = {
    let (mut table, mut at) = ([0; _], 0);
    while at < 16 {
        let (forward, backward) = (at % 4, at / 4);
        table[8 * at + 1] = ((forward > 1) as u64) << 63;
        table[8 * at + 3] = ((backward > 1) as u64) << 63;
        table[8 * at + 5] = ((forward > 0) as u64) << 63;
        table[8 * at + 7] = ((backward > 0) as u64) << 63;
        at += 1;
    }
    Aligned(table)
};

#[repr(align(64))]
struct Aligned<T>(T);

pub struct Stripes<'a> {
    masks: &'a mut [Masks],
    /// For each step, the place in [`CARRIES`] of what comes from above.
    above: &'a mut [u8],
    /// For each step, the top bits of what leaves the odd vector.
    below: Carry<&'a mut [u8]>,
}

impl<'a> Stripes<'a> {
    #[inline(always)]
    pub fn new<T: Symbol>(
        (rows, columns): (&[T], &[T]),
        table: &'a mut MaskTable,
        arena: &'a Bump,
    ) -> Self {
        let bytes = || arena.alloc_slice_fill_copy(columns.len(), 0);
        let below = Carry { fell: bytes(), level: bytes() };
        Self { masks: table.covering((rows, columns)), above: bytes(), below }
    }

    /// Replaces the carries from above by those for below. The backward rows and columns are read
    /// from their end. The columns are an even number: [`LAG`] more than the carries.
    #[inline(always)]
    pub fn sweep<C: Cpu, R: Recurrence, T: Symbol>(
        &mut self,
        cpu: C,
        [first, last]: [&[T; ROWS]; 2],
        columns: (&[T], &[T]),
        [forward, backward]: [&mut [u8]; 2],
    ) {
        let (masks, width) = (known_length::<T>(self.masks), forward.len());
        let backward = &mut backward[..width];
        for bit in 0..WORD_ROWS {
            for word in 0..4 {
                let row = word * WORD_ROWS + bit;
                masks[first[row].index()][word % 2][word / 2] |= 1 << bit;
                masks[last[ROWS - 1 - row].index()][2 + word % 2][word / 2] |= 1 << bit;
            }
        }
        for (at, both) in self.above[..width].iter_mut().enumerate() {
            *both = 8 * (forward[at] + 4 * backward[at]);
        }
        let below = Carry { fell: &mut *self.below.fell, level: &mut *self.below.level };
        run::<C, R, T>(cpu, masks, columns, self.above, below);
        let (fell, level) = (&self.below.fell[LAG..][..width], &self.below.level[LAG..][..width]);
        for at in 0..width {
            let sums = (fell[at] & 0b1010) + (level[at] & 0b1010);
            (forward[at], backward[at]) = (sums >> 1 & 3, sums >> 3);
        }
        for (first, last) in first.iter().zip(last) {
            masks[first.index()][..2].fill([0; 2]);
            masks[last.index()][2..].fill([0; 2]);
        }
    }
}

/// The table, with a length that spares narrow symbols their bounds checks.
#[inline(always)]
fn known_length<T: Symbol>(masks: &mut [Masks]) -> &mut [Masks] {
    if size_of::<T>() > 2 { masks } else { &mut masks[..table_length::<T>(&[])] }
}

/// The state of both stripes between two steps.
struct Lanes<V> {
    /// The even vector, then the odd one.
    columns: [Column<V>; 2],
    carries: [Carry<V>; 2],
    /// The masks of the odd words in the last step's columns.
    odd_matches: V,
    /// What the last two steps used for words 0 and 1, and words 2 and 3 use later.
    earlier: [[V; 2]; 2],
}

impl<V: Vector> Lanes<V> {
    /// Takes the masks of the first word's next columns. Returns what leaves the odd vector.
    #[inline(always)]
    fn step<R: Recurrence>(&mut self, [even, odd]: [V; 2], above: Carry<V>) -> Carry<V> {
        let odd = std::mem::replace(&mut self.odd_matches, odd);
        let ([trailing, last], [from_even, from_odd]) = (self.earlier, self.carries);
        self.earlier = [last, [even, odd]];
        let into_even = Carry {
            fell: from_odd.fell.shift_halves(above.fell),
            level: from_odd.level.shift_halves(above.level),
        };
        let below = R::step_63(&mut self.columns[1], odd.blend(trailing[1], 0), from_even);
        self.carries =
            [R::step_63(&mut self.columns[0], even.blend(trailing[0], 0), into_even), below];
        below
    }
}

#[inline(always)]
fn run<C: Cpu, R: Recurrence, T: Symbol>(
    cpu: C,
    masks: &mut [Masks],
    (forward, backward): (&[T], &[T]),
    above: &[u8],
    below: Carry<&mut [u8]>,
) {
    kernel!(cpu, {
        let zero = cpu.splat(0u8);
        let mut lanes = Lanes {
            columns: [Column { plus: cpu.splat(u8::MAX), minus: zero }; 2],
            carries: [Carry { level: cpu.words(&[u64::from(R::IDLE) << 63; 4]), fell: zero }; 2],
            odd_matches: zero,
            earlier: [[zero; 2]; 2],
        };
        let (masks, turns) = (&*known_length::<T>(masks), forward.len() / 2);
        let (forward, backward) = (pairs(forward, turns), pairs(backward, turns));
        let fell = &mut below.fell.as_chunks_mut::<2>().0[..turns];
        let level = &mut below.level.as_chunks_mut::<2>().0[..turns];
        let above = pairs(above, turns);
        // Two steps a turn spare the moves among the earlier masks.
        for (turn, backward) in (0..turns).zip(backward.iter().rev()) {
            for at in 0..2 {
                let (f, b) = (&masks[forward[turn][at].index()], &masks[backward[1 - at].index()]);
                let matches = [cpu.halves(&f[0], &b[2]), cpu.halves(&f[1], &b[3])];
                let above = CARRIES.0[usize::from(above[turn][at])..].as_chunks().0;
                let above = Carry { fell: cpu.words(&above[0]), level: cpu.words(&above[1]) };
                let below = lanes.step::<R>(matches, above);
                (fell[turn][at], level[turn][at]) = (below.fell.top_bits(), below.level.top_bits());
            }
        }
    })
}

#[inline(always)]
fn pairs<T>(items: &[T], count: usize) -> &[[T; 2]] {
    &items.as_chunks().0[..count]
}
