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
//!
//! With vectors of 512 bits, a stripe has eight words.

use bumpalo::Bump;

use super::super::recurrence::{Carry, Column, Recurrence};
use super::super::stripe::delay;
use super::super::word::table_length;
use crate::cpu::{Cpu, Shuffle, Words, kernel};
use crate::text::Symbol;

/// The top bit of a word is left to the carry, which spares an instruction in each step.
const WORD_ROWS: usize = 63;

/// The lanes of a vector that one direction has.
pub const fn lanes<V: Shuffle>() -> usize {
    size_of::<V::Half>() / 8
}

pub const fn rows<V: Shuffle>() -> usize {
    2 * lanes::<V>() * WORD_ROWS
}

/// Columns by which the last word trails the first.
pub const fn lag<V: Shuffle>() -> usize {
    2 * lanes::<V>() - 1
}

/// A symbol's match masks: the even and the odd words of each direction.
type Masks<V> = [<V as Shuffle>::Half; 4];

/// The masks of every symbol, all zero between sweeps. Only the pages that are touched take memory.
#[derive(Default)]
pub struct MaskTable(Vec<u64>);

impl MaskTable {
    /// The table, long enough for every symbol of both texts.
    #[inline(always)]
    fn covering<V: Shuffle, T: Symbol>(&mut self, (a, b): (&[T], &[T])) -> &mut [Masks<V>] {
        let words = 4 * lanes::<V>() * table_length(a).max(table_length(b));
        if self.0.len() < words + 8 {
            self.0 = vec![0; words + 8];
        }
        // A symbol's masks fill whole cache lines. An aligned type would be zeroed in advance.
        let skipped = self.0.as_ptr().align_offset(64).min(8);
        bytemuck::cast_slice_mut(&mut self.0[skipped..][..words])
    }
}

/// From word `8 * (forward + 4 * backward)`, the carries of both directions as two [`Words`]: where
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

pub struct Stripes<'a, V: Shuffle> {
    /// Proof that this CPU has such vectors.
    vector: V,
    masks: &'a mut [Masks<V>],
    /// For each step, the place in [`CARRIES`] of what comes from above.
    above: &'a mut [u8],
    /// For each step, the top bits of what leaves the odd vector.
    below: Carry<&'a mut [u8]>,
}

impl<'a, V: Shuffle> Stripes<'a, V> {
    #[inline(always)]
    pub fn new<T: Symbol>(
        vector: V,
        (rows, columns): (&[T], &[T]),
        table: &'a mut MaskTable,
        arena: &'a Bump,
    ) -> Self {
        let bytes = || arena.alloc_slice_fill_copy(columns.len(), 0);
        let below = Carry { fell: bytes(), level: bytes() };
        Self { vector, masks: table.covering::<V, T>((rows, columns)), above: bytes(), below }
    }

    /// Replaces the carries from above by those for below. The backward rows and columns are read
    /// from their end. The columns are [`lag`] more than the carries, and a multiple of [`lanes`].
    #[inline(always)]
    pub fn sweep<C: Cpu, R: Recurrence, T: Symbol>(
        &mut self,
        cpu: C,
        between: &[T],
        columns: (&[T], &[T]),
        [forward, backward]: [&mut [u8]; 2],
    ) {
        let (masks, width) = (known_length::<_, T>(self.masks), forward.len());
        let (lanes, rows) = (lanes::<V>(), rows::<V>());
        let (first, last) = (&between[..rows], &between[between.len() - rows..][..rows]);
        let backward = &mut backward[..width];
        for bit in 0..WORD_ROWS {
            for word in 0..2 * lanes {
                let row = word * WORD_ROWS + bit;
                masks[first[row].index()][word % 2].as_mut()[word / 2] |= 1 << bit;
                masks[last[rows - 1 - row].index()][2 + word % 2].as_mut()[word / 2] |= 1 << bit;
            }
        }
        for (at, both) in self.above[..width].iter_mut().enumerate() {
            *both = 8 * (forward[at] + 4 * backward[at]);
        }
        let below = Carry { fell: &mut *self.below.fell, level: &mut *self.below.level };
        run::<C, V, R, T>((cpu, self.vector), masks, columns, self.above, below);
        let (fell, level) =
            (&self.below.fell[lag::<V>()..][..width], &self.below.level[lag::<V>()..][..width]);
        let last_lanes = |bits: u8| bits >> (lanes - 1) & (1 << lanes | 1);
        for at in 0..width {
            let sums = last_lanes(fell[at]) + last_lanes(level[at]);
            (forward[at], backward[at]) = (sums & 3, sums >> lanes);
        }
        for (first, last) in first.iter().zip(last) {
            bytemuck::fill_zeroes(&mut masks[first.index()][..2]);
            bytemuck::fill_zeroes(&mut masks[last.index()][2..]);
        }
    }
}

/// The table, with a length that spares narrow symbols their bounds checks.
#[inline(always)]
fn known_length<M, T: Symbol>(masks: &mut [M]) -> &mut [M] {
    if size_of::<T>() > 2 { masks } else { &mut masks[..table_length::<T>(&[])] }
}

/// The state of both stripes between two steps.
struct Lanes<V> {
    /// The even vector, then the odd one.
    columns: [Column<V>; 2],
    carries: [Carry<V>; 2],
    /// The masks of the odd words in the last step's columns.
    odd_matches: V,
    /// A lane's masks pass through one of these queues for each bit of its index in its half.
    queues: ([[V; 2]; 2], [[V; 2]; 4]),
}

impl<V: Shuffle> Lanes<V> {
    /// Takes the masks of the first word's next columns. Returns what leaves the odd vector.
    #[inline(always)]
    fn step<R: Recurrence>(&mut self, [even, odd]: [V; 2], above: Carry<&Words>) -> Carry<V> {
        let odd = std::mem::replace(&mut self.odd_matches, odd);
        let earlier = delay(&mut self.queues.0, [even, odd]);
        let (mut even, mut odd) = (even.blend(earlier[0], 0), odd.blend(earlier[1], 0));
        if lanes::<V>() > 2 {
            let earlier = delay(&mut self.queues.1, [even, odd]);
            (even, odd) = (even.blend(earlier[0], 1), odd.blend(earlier[1], 1));
        }
        let [from_even, from_odd] = self.carries;
        let into_even = Carry {
            fell: from_odd.fell.shift_halves(above.fell),
            level: from_odd.level.shift_halves(above.level),
        };
        let below = R::step_63(&mut self.columns[1], odd, from_even);
        self.carries = [R::step_63(&mut self.columns[0], even, into_even), below];
        below
    }
}

#[inline(always)]
fn run<C: Cpu, V: Shuffle, R: Recurrence, T: Symbol>(
    (cpu, vector): (C, V),
    masks: &mut [Masks<V>],
    (forward, backward): (&[T], &[T]),
    above: &[u8],
    below: Carry<&mut [u8]>,
) {
    kernel!(cpu, {
        let splat = |word: u64| {
            let mut half: V::Half = bytemuck::Zeroable::zeroed();
            half.as_mut().fill(word);
            vector.with_halves(&half, &half)
        };
        let (zero, ones, idle) = (splat(0), splat(u64::MAX), splat(u64::from(R::IDLE) << 63));
        let mut state = Lanes {
            columns: [Column { plus: ones, minus: zero }; 2],
            carries: [Carry { level: idle, fell: zero }; 2],
            odd_matches: zero,
            queues: ([[zero; 2]; _], [[zero; 2]; _]),
        };
        let (masks, unroll) = (&*known_length::<_, T>(masks), lanes::<V>());
        // So many steps a turn spare the moves in the queues.
        let columns = forward.chunks_exact(unroll).zip(backward.rchunks_exact(unroll));
        let below = below.fell.chunks_exact_mut(unroll).zip(below.level.chunks_exact_mut(unroll));
        for (((forward, backward), above), (fell, level)) in
            columns.zip(above.chunks_exact(unroll)).zip(below)
        {
            macro_rules! steps {
                ($($at:literal)*) => {$(if $at < unroll {
                    let f = &masks[forward[$at].index()];
                    let b = &masks[backward[unroll - 1 - $at].index()];
                    let matches = [zero.with_halves(&f[0], &b[2]), zero.with_halves(&f[1], &b[3])];
                    let above = CARRIES.0[usize::from(above[$at])..].as_chunks().0;
                    let below = state.step::<R>(matches, Carry { fell: &above[0], level: &above[1] });
                    (fell[$at], level[$at]) = (below.fell.top_bits(), below.level.top_bits());
                })*};
            }
            steps!(0 1 2 3);
        }
    })
}
