//! The horizontal differences along one row of the cost matrix, which one stripe hands to the next.
//!
//! A column has two bytes, whose top bits are its carry's `fell` and `level`. Columns are stored
//! from right to left. A stripe can then load and store whole words, of which only the top bit
//! matters: the lower bytes of a store fall on columns that are written later.

use std::ops::Range;

use bumpalo::Bump;

use super::recurrence::Carry;

/// Spare columns at either end, for the lanes that have not begun or have finished.
pub const MARGIN: usize = 12;

pub struct Carries<'a>(&'a mut [[u8; 2]]);

impl<'a> Carries<'a> {
    pub fn new(columns: usize, arena: &'a Bump) -> Self {
        Self(arena.alloc_slice_fill_copy(columns + 2 * MARGIN, [0; 2]))
    }

    /// The bytes of the carries between columns `start` and `end`, and of `margin` more each side.
    #[inline(always)]
    pub fn bytes(&mut self, Range { start, end }: Range<usize>, margin: usize) -> &mut [u8] {
        let origin = self.0.len() - MARGIN;
        self.0[origin - end - margin..origin - start + margin].as_flattened_mut()
    }

    /// How much more the last of these columns costs than the first.
    #[inline(always)]
    pub fn rise(&mut self, columns: Range<usize>) -> isize {
        let bits: u32 =
            self.bytes(columns.clone(), 0).iter().map(|&byte| u32::from(byte >> 7)).sum();
        columns.len() as isize - bits as isize
    }

    /// The carry between `column` and the next.
    pub fn get(&mut self, column: usize) -> Carry<u64> {
        let bytes = self.bytes(column..column + 1, 0);
        Carry { fell: u64::from(bytes[0] >> 7), level: u64::from(bytes[1] >> 7) }
    }
}
