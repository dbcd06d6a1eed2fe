//! The last row that one direction has computed, counted from its own corner.

use std::ops::Range;

use bumpalo::Bump;

pub struct Front<'a> {
    /// The rows of a stripe.
    height: usize,
    row: usize,
    /// The columns `start..=end` are known, and `first` is the cost of the first.
    start: usize,
    end: usize,
    first: usize,
    /// The carry between each column and the next.
    carries: &'a mut [u8],
    /// The sum of the carries from `start`, at every eighth column.
    sums: &'a mut [usize],
}

impl<'a> Front<'a> {
    pub fn new(height: usize, columns: usize, arena: &'a Bump) -> Self {
        let carries = arena.alloc_slice_fill_copy(columns + 8, 0);
        let sums = arena.alloc_slice_fill_copy(columns / 8 + 1, 0);
        Self { height, row: 0, start: 0, end: 0, first: 0, carries, sums }
    }

    pub fn restart(&mut self) {
        (self.row, self.start, self.end, self.first) = Default::default();
    }

    pub fn row(&self) -> usize {
        self.row
    }

    /// The columns of the next stripe over the diagonals from `low` to `high`.
    #[inline(always)]
    pub fn columns(&self, low: isize, high: isize) -> Range<usize> {
        self.row.saturating_add_signed(low)..(self.row + self.height).saturating_add_signed(high)
    }

    /// Moves down by a stripe. Returns the carries of its columns, for it to replace.
    #[inline(always)]
    pub fn descend(&mut self, start: usize, width: usize) -> &mut [u8] {
        let (end, first) = (start + width, self.cost_on(start as isize - self.row as isize));
        self.carries[self.end.min(end)..end].fill(0);
        (self.row, self.start, self.end, self.first) =
            (self.row + self.height, start, end, first + self.height);
        &mut self.carries[start..end]
    }

    /// Prepares [`Self::cost_on`] for the new carries.
    #[inline(always)]
    pub fn sum_up(&mut self) {
        let (words, mut sum) = (self.carries[self.start..self.end].as_chunks().0, 0);
        for (&word, after) in words.iter().zip(&mut self.sums[1..]) {
            sum += byte_sum(u64::from_le_bytes(word));
            *after = sum;
        }
    }

    /// The cost of the row's cell on a diagonal.
    #[inline(always)]
    pub fn cost_on(&self, diagonal: isize) -> usize {
        let wanted = (self.row as isize + diagonal) - self.start as isize;
        let at = (wanted.max(0) as usize).min(self.end - self.start);
        let word = self.carries[self.start + at / 8 * 8..].first_chunk().expect("a spare word");
        let before = byte_sum(u64::from_le_bytes(*word) & !(u64::MAX << (at % 8 * 8)));
        self.first + at + wanted.abs_diff(at as isize) - (self.sums[at / 8] + before)
    }
}

/// The sum of eight small bytes.
#[inline(always)]
fn byte_sum(word: u64) -> usize {
    (word.wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
}
