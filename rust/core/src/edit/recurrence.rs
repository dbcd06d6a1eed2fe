//! The bit-parallel steps. Each advances 64 rows of the cost matrix `D` by one column.
//!
//! A column is held as its vertical differences `D[i][j] - D[i-1][j]`, one bit per row. A
//! horizontal difference enters above the first row and leaves below the last as a *carry*,
//! `1 - (D[i][j] - D[i][j-1])`: 0, 1 or 2.

use crate::cpu::{Bits, Vector, Wide};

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

    /// As [`Self::step`], with the carry in still in the top bits, as the word above gave it.
    #[inline(always)]
    fn step_below<V: Vector>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        Self::step(column, matches, above.out(), matches.equal::<u8>(matches))
    }

    /// As [`Self::step_below`], for words of 63 rows. Their top bit takes the addition's carry.
    fn step_63<V: Vector>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V>;
}

/// Levenshtein distance: Myers (1999), in the form of Hyyrö (2003).
pub struct Myers;

impl Recurrence for Myers {
    const IDLE: u32 = 1;
    const SUBSTITUTION: usize = 1;

    #[inline(always)]
    fn step<B: Bits>(column: &mut Column<B>, matches: B, carry: Carry<B>, _: B) -> Carry<B> {
        let Column { plus, minus } = *column;
        let x = matches.or(carry.fell);
        let sum = x.and(plus).add(plus);
        // Horizontal differences: `level` is "did not rise", which spares both complements.
        let level = sum.or(plus.or(x)).without(minus);
        let fell = plus.without(sum.without(x));
        let out = Carry { level, fell };
        let level = level.add(level).or(carry.level);
        let fell = fell.add(fell).or(carry.fell);
        let xv = matches.or(minus);
        *column = Column { plus: fell.or(level.without(xv)), minus: xv.without(level) };
        out
    }

    /// Eleven instructions with AVX-512, where the general step takes fourteen.
    #[inline(always)]
    fn step_below<V: Vector>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        let Column { plus, minus } = *column;
        let x = matches.or(above.fell.top_bit()).or(minus);
        let sum = x.and(plus).add(plus);
        let out =
            Carry { level: sum.or(plus.or(x)).without(minus), fell: plus.without(sum.without(x)) };
        let (level, fell) = (out.level.shift_in(above.level), out.fell.shift_in(above.fell));
        *column = Column { plus: fell.or(level.without(x)), minus: x.without(level) };
        out
    }

    #[inline(always)]
    fn step_63<V: Vector>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        let Column { plus, minus } = *column;
        let (taken, x) = (plus.and(matches), matches.or(minus));
        let sum = plus.add(above.fell.top_bit()).add(taken);
        // The carries of that addition are the rows whose cost fell, already moved down by one.
        let fell = sum.xor(plus.xor(taken));
        let level = sum.or(plus.or(matches)).without(minus).shift_in(above.level);
        *column = Column { plus: fell.or(level.without(x)), minus: x.without(level) };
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
    fn step_63<V: Vector>(column: &mut Column<V>, matches: V, above: Carry<V>) -> Carry<V> {
        let (taken, left) = (column.plus.and(matches), column.plus.without(matches));
        let sum = column.plus.add(above.fell.top_bit()).add(taken);
        column.plus = sum.or(left);
        Carry { level: sum.xor(left), fell: sum.xor(left) }
    }
}
