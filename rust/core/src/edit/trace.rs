//! One cheapest alignment, walked back from the last cell over recorded columns.
//!
//! The choice is fixed: a deletion if `D[i][j] == D[i-1][j] + 1`, else an insertion if
//! `D[i][j-1] == D[i-1][j-1] - 1`, else the diagonal. Either test holds exactly when a cheapest
//! path passes there, and the band is exact on those, so it chooses as the full matrix would.
//!
//! The record is a ring of bounded size. Rows that would overflow it are halved, as by Hirschberg
//! (1975), but from a saved front instead of a reverse pass, which would choose other ties.

use super::band::{Band, Front, Goal};
use super::recurrence::{Column, Myers};
use super::stripe::{MARGIN, ROWS, Recorder, SKEW};
use super::word::WORD;
use crate::Interrupted;
use crate::cpu::{Cpu, LANES, Words, kernel};
use crate::text::Symbol;

/// What becomes of the reference on its way to the prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Hit,
    Substitution,
    Deletion,
    Insertion,
}

/// `length` edits of one kind in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub edit: Edit,
    pub length: usize,
}

pub fn extend(runs: &mut Vec<Run>, edit: Edit, length: usize) {
    match runs.last_mut() {
        Some(run) if run.edit == edit => run.length += length,
        _ if length > 0 => runs.push(Run { edit, length }),
        _ => {}
    }
}

/// The most steps recorded: 8 MB. Tests use a small ring, to halve and overflow on small input.
const RING: usize = if cfg!(test) { 1 << 10 } else { 1 << 17 };

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Step(Column<Words>);

struct Ring<'a> {
    /// A power of two long.
    steps: &'a mut [Step],
    written: usize,
}

impl Recorder for Ring<'_> {
    #[inline(always)]
    fn record(&mut self, column: Column<Words>) {
        self.steps[self.written & (self.steps.len() - 1)] = Step(column);
        self.written += 1;
    }
}

/// Walks `goal` back to the row of `top`, appending the edits from last to first.
pub fn trace<C: Cpu, T: Symbol>(
    band: &mut Band<C, T>,
    top: Front,
    goal: &mut Goal,
    steps: &mut Vec<Step>,
    runs: &mut Vec<Run>,
) -> Result<(), Interrupted> {
    kernel!(band.cpu, {
        let span = MARGIN + top.start..MARGIN + top.end;
        let saved: Vec<u8> = band.carries[span.clone()].iter().map(|&carry| carry as u8).collect();
        while goal.row > top.row {
            for (carry, &saved) in band.carries[span.clone()].iter_mut().zip(&saved) {
                *carry = saved.into();
            }
            let mut front = top;
            band.narrow(&mut front, *goal);
            let stripes = (goal.row - top.row).div_ceil(ROWS);
            let width =
                (2 * Band::<C, T>::reach(&front, *goal, ROWS)).min(goal.column + front.start);
            let needed = stripes * (width - 2 * front.start + SKEW * LANES + 1);
            if needed > RING && stripes > 1 {
                let middle = top.row + stripes / 2 * ROWS;
                while front.row < middle {
                    band.advance::<Myers>(&mut front, *goal, middle)?;
                    band.narrow(&mut front, *goal);
                }
                trace(band, front, goal, steps, runs)?;
                continue;
            }
            let size = needed.next_power_of_two().min(RING);
            if steps.len() < size {
                steps.resize(size, Step(Column { plus: [0; LANES], minus: [0; LANES] }));
            }
            let mut ring = Ring { steps: &mut steps[..size], written: 0 };
            let mut starts = Vec::with_capacity(stripes);
            while front.row < goal.row {
                band.narrow(&mut front, *goal);
                starts.push((front.row, ring.written.wrapping_sub(front.start)));
                band.sweep::<Myers, 1>(&mut front, *goal, &mut ring)?;
            }
            goal.cost = front.last;
            walk(band, &ring, &starts, goal, runs);
        }
        Ok(())
    })
}

/// Walks as far as the ring reaches. `starts` has each stripe's top row and the step of column 0.
#[inline(always)]
fn walk<C, T: Symbol>(
    band: &Band<C, T>,
    ring: &Ring,
    starts: &[(usize, usize)],
    goal: &mut Goal,
    runs: &mut Vec<Run>,
) {
    let (oldest, mask) = (ring.written.saturating_sub(ring.steps.len()), ring.steps.len() - 1);
    let (mut at, mut hits) = (*goal, 0);
    'ring: for &(top, start) in starts.iter().rev() {
        while at.row > top {
            let (lane, bit) = ((at.row - 1 - top) / WORD % LANES, 1 << ((at.row - 1) % WORD));
            let step = start.wrapping_add(at.column + SKEW * lane);
            if oldest > 0 && step <= oldest {
                break 'ring;
            }
            let edit = if ring.steps[step & mask].0.plus[lane] & bit != 0 {
                Edit::Deletion
            } else if ring.steps[(step - 1) & mask].0.minus[lane] & bit != 0 {
                Edit::Insertion
            } else if band.rows[at.row - 1] != band.columns[at.column - 1] {
                Edit::Substitution
            } else {
                (at.row, at.column, hits) = (at.row - 1, at.column - 1, hits + 1);
                continue;
            };
            extend(runs, Edit::Hit, std::mem::take(&mut hits));
            extend(runs, edit, 1);
            at.row -= usize::from(edit != Edit::Insertion);
            at.column -= usize::from(edit != Edit::Deletion);
            at.cost -= 1;
        }
    }
    extend(runs, Edit::Hit, hits);
    *goal = at;
}
