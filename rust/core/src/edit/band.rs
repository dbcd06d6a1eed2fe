//! Alignments: stripes over only those columns that a path within a given cost can touch.
//!
//! This is the band of Ukkonen (1985), narrowed as it goes: a cell is dropped once its cost plus
//! the distance to the goal's diagonal exceeds the goal's cost. Cells outside count as one more
//! than their neighbour, so every value is an upper bound, and exact on any path within the cost.

use super::carries::{Carries, MARGIN};
use super::recurrence::Recurrence;
use super::stripe::{self, Matches, ROWS, Recorder};
use crate::Interrupted;
use crate::cpu::Cpu;
use crate::text::Symbol;
use crate::watch::Watch;

/// A cell to reach, and the most that this may cost.
#[derive(Clone, Copy)]
pub struct Goal {
    pub row: usize,
    pub column: usize,
    pub cost: usize,
}

/// The last row computed: its columns `start..=end`, with the costs of the first and last.
#[derive(Clone, Copy, Default)]
pub struct Front {
    pub row: usize,
    pub start: usize,
    pub end: usize,
    first: usize,
    pub last: usize,
}

pub struct Band<'a, C, T> {
    pub cpu: C,
    pub rows: &'a [T],
    pub columns: &'a [T],
    /// Those of the front's row.
    pub carries: Carries<'a>,
    pub matches: &'a mut Matches,
    pub watch: &'a mut Watch,
}

impl<C: Cpu, T: Symbol> Band<'_, C, T> {
    /// The cost of a matrix of one stripe.
    #[inline(always)]
    pub fn cost<R: Recurrence>(&mut self, bound: usize) -> Result<usize, Interrupted> {
        let (row, column) = (self.rows.len(), self.columns.len());
        let mut front = Front::default();
        self.sweep::<R>(&mut front, Goal { row, column, cost: bound }, &mut ())?;
        Ok(front.last)
    }

    /// Drops the columns through which no path reaches the goal. Some path must reach it.
    #[inline(always)]
    pub fn narrow(&mut self, front: &mut Front, goal: Goal) {
        // The least cost through a cell changes by at most 2 per column, so this many can go.
        let droppable = |column: usize, cost: usize| {
            let rest = (goal.column + front.row).abs_diff(goal.row + column);
            (cost + rest).saturating_sub(goal.cost).div_ceil(2)
        };
        let Front { mut start, mut end, mut first, mut last, .. } = *front;
        while let count @ 1.. = droppable(start, first) {
            first = first.wrapping_add_signed(self.carries.rise(start..start + count));
            start += count;
        }
        while let count @ 1.. = droppable(end, last).max(end.saturating_sub(goal.column)) {
            last = last.wrapping_add_signed(-self.carries.rise(end - count..end));
            end -= count;
        }
        *front = Front { start, end, first, last, ..*front };
    }

    /// The last column that a path from a narrowed front can touch in the next `rows` rows.
    #[inline(always)]
    pub fn reach(front: &Front, goal: Goal, rows: usize) -> usize {
        // Half of what it may still spend takes it to the right, and half brings it back.
        let twice = goal.cost - front.last + front.end + goal.column + front.row - goal.row;
        (twice / 2 + rows).min(goal.column)
    }

    /// Moves a narrowed front down by one stripe.
    #[inline(always)]
    pub fn sweep<R: Recurrence>(
        &mut self,
        front: &mut Front,
        goal: Goal,
        recorder: &mut impl Recorder<C::Vector>,
    ) -> Result<(), Interrupted> {
        let rows = &self.rows[front.row..goal.row.min(front.row + ROWS)];
        let (start, end) = (front.start, Self::reach(front, goal, rows.len()));
        self.carries.bytes(front.end..end, 0).fill(0);
        let (texts, carries) =
            ((rows, &self.columns[start..end]), self.carries.bytes(start..end, MARGIN));
        let rise = stripe::sweep::<C, R, T>(self.cpu, self.matches, texts, carries, recorder);
        let last = (front.last + end - front.end).wrapping_add_signed(rise);
        let (row, first) = (front.row + rows.len(), front.first + rows.len());
        *front = Front { row, start, end, first, last };
        self.watch.tick(end - start + rows.len())
    }
}
