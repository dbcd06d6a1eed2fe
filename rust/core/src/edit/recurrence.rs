//! The bit-parallel steps. Each advances 64 rows of the cost matrix `D` by one column.
//!
//! A column is held as its vertical differences `D[i][j] - D[i-1][j]`, one bit per row. A
//! horizontal difference enters above the first row and leaves below the last as a *carry*,
//! `1 - (D[i][j] - D[i][j-1])`: 0, 1 or 2.

use crate::cpu::{Bits, Shuffle, Wide};

/// Which rows of a column cost one more, and one less, than the row above.
#[derive(Clone, Copy, Default)]
pub struct Column<B> {
    pub plus: B,
    pub minus: B,
}

impl Column<u64> {
    /// The first column: each row costs one more.
    pub const FIRST: Self = Self { plus: u64::MAX, minus: 0 };

    /// How much more row `rows` costs than the row above the word.
    #[inline(always)]
    pub fn rise(self, rows: usize) -> isize {
        let real = !u64::MAX.unbounded_shl(rows as u32);
        (self.plus & real).count_ones() as isize - (self.minus & real).count_ones() as isize
    }
}

/// A carry as two bits.
#[derive(Clone, Copy)]
pub struct Carry<B> {
    /// The cost did not rise.
    pub level: B,
    /// The cost fell.
    pub fell: B,
}

impl<B: Wide> Carry<B> {
    /// What leaves below the last row.
    #[inline(always)]
    pub fn out(self) -> Self {
        Self { level: self.level.top_bit(), fell: self.fell.top_bit() }
    }

    #[inline(always)]
    pub fn split(carry: B) -> Self {
        Self { level: carry.sub(carry.halve()), fell: carry.halve() }
    }

    #[inline(always)]
    pub fn joined(self) -> B {
        self.level.add(self.fell)
    }
}

pub trait Recurrence {
    /// A lane that waits for its first column gets this carry and no match. That leaves the lane
    /// unchanged, and the same carry comes out.
    const IDLE: u32;
    /// What replacing one symbol by another costs.
    const SUBSTITUTION: usize;

    /// Advances `column` over a symbol that equals the rows in `matches`. The carry out
    /// is in the top bits of the result.
    fn step<B: Bits>(column: &mut Column<B>, matches: B, carry: Carry<B>, ones: B) -> Carry<B>;

    /// As [`Self::step`], for words of 63 rows, with the carry in still in the top bits.
    fn step_63<V: Shuffle>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V>;
}

/// Levenshtein distance: Myers (1999), in the form of Hyyrö (2003) but for two changes. The carry
/// `fell` enters through the addition, and the new column needs no shifted copy of it.
pub struct Myers;

impl Myers {
    /// Returns the rows where the cost did not rise from the column before, and the addition.
    #[inline(always)]
    fn add<B: Bits>(Column { plus, minus }: Column<B>, matches: B, fell: B) -> (B, B) {
        let sum = plus.add(fell).add(plus.and(matches));
        (sum.or(plus.or(matches)).without(minus), sum)
    }

    /// The next column, from `level` moved down by a row.
    #[inline(always)]
    fn next<B: Bits>(column: Column<B>, matches: B, sum: B, level: B) -> Column<B> {
        // Where a row may fall, the sum's bit tells whether the cost fell in the row above.
        let free = matches.or(column.minus).without(sum);
        Column { plus: level.without(free), minus: free.without(level) }
    }
}

impl Recurrence for Myers {
    const IDLE: u32 = 1;
    const SUBSTITUTION: usize = 1;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, carry: Carry<B>, _: B) -> Carry<B> {
        let (level, sum) = Self::add(*column, matches, carry.fell);
        let fell = column.plus.without(sum.without(matches));
        *column = Self::next(*column, matches, sum, level.add(level).or(carry.level));
        Carry { level, fell }
    }

    #[inline(always)]
    fn step_63<V: Shuffle>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        let (level, sum) = Self::add(*column, matches, above.fell.top_bit());
        // Nothing matches in the top bit, so it changes only by the addition's carry.
        let (level, fell) = (level.shift_in(above.level), sum.xor(column.plus));
        *column = Self::next(*column, matches, sum, level);
        Carry { level, fell }
    }
}

/// Distance by insertions and deletions alone, which gives the longest common subsequence:
/// Allison and Dix (1986), in the form of Hyyrö (2004). Every difference is 1 or -1.
pub struct AllisonDix;

impl Recurrence for AllisonDix {
    const IDLE: u32 = 0;
    const SUBSTITUTION: usize = 2;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, carry: Carry<B>, ones: B) -> Carry<B> {
        let (plus, taken) = (column.plus, column.plus.and(matches));
        let sum = plus.add(taken).add(carry.fell);
        let overflow = taken.or(plus.without(sum));
        let plus = sum.or(plus.without(matches));
        *column = Column { plus, minus: plus.xor(ones) };
        Carry { level: overflow, fell: overflow }
    }

    #[inline(always)]
    fn step_63<V: Shuffle>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        let (taken, left) = (column.plus.and(matches), column.plus.without(matches));
        let sum = column.plus.add(above.fell.top_bit()).add(taken);
        column.plus = sum.or(left);
        Carry { level: sum.xor(left), fell: sum.xor(left) }
    }
}
