//! One cheapest alignment, walked back from the last cell over recorded columns.
//!
//! The choice is fixed: a deletion if `D[i][j] == D[i-1][j] + 1`, else an insertion if
//! `D[i][j-1] == D[i-1][j-1] - 1`, else the diagonal. Either test holds exactly when a cheapest
//! path passes there, and the band is exact on those, so it chooses as the full matrix would.
//!
//! The record has a bounded size. Rows that would overflow it are halved, as by Hirschberg (1975),
//! but from a saved front instead of a reverse pass, which would choose other ties. A single
//! stripe that would overflow it is cut into chunks of columns.

use super::affix;
use super::band::{Band, Front, Goal};
use super::recurrence::{Column, Myers, Recurrence};
use super::stripe::{ROWS, Recorder, SKEW};
use super::word::{SymbolTable, WORD, by_table};
use crate::Interrupted;
use crate::cpu::{Cpu, LANES, Vector, Words, kernel};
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

/// The most columns recorded: 8 MB. Tests record fewer, to reach every path on small input.
const MOST_RECORDED: usize = if cfg!(test) { 1 << 10 } else { 1 << 17 };

/// A stripe's lanes after one step, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Recorded(Column<Words>);

impl<V: Vector> Recorder<V> for std::slice::IterMut<'_, Recorded> {
    #[inline(always)]
    fn record(&mut self, Column { plus, minus }: Column<V>) {
        let column = Column { plus: plus.to_words(), minus: minus.to_words() };
        *self.next().expect("a place for each step") = Recorded(column);
    }
}

/// Walks `goal` back to the row of `top`, appending the edits from last to first.
pub fn trace<C: Cpu, T: Symbol>(
    band: &mut Band<C, T>,
    top: Front,
    goal: &mut Goal,
    record: &mut Vec<Recorded>,
    runs: &mut Vec<Run>,
) -> Result<(), Interrupted> {
    kernel!(band.cpu, {
        let saved = band.carries.bytes(top.start..top.end, 0).to_vec();
        while goal.row > top.row {
            band.carries.bytes(top.start..top.end, 0).copy_from_slice(&saved);
            let mut front = top;
            band.narrow(&mut front, *goal);
            let stripes = (goal.row - top.row).div_ceil(ROWS);
            // The band grows to at most twice its first width.
            let first_width = Band::<C, T>::reach(&front, *goal, ROWS) - front.start;
            if stripes * (2 * first_width).min(goal.column - front.start) > MOST_RECORDED {
                if stripes == 1 {
                    return trace_in_chunks(band, front, goal, runs);
                }
                let middle = top.row + stripes / 2 * ROWS;
                while front.row < middle {
                    band.sweep::<Myers>(&mut front, *goal, &mut ())?;
                    band.narrow(&mut front, *goal);
                }
                trace(band, front, goal, record, runs)?;
                continue;
            }
            let (mut starts, mut used) = (Vec::with_capacity(stripes), 0);
            while front.row < goal.row {
                band.narrow(&mut front, *goal);
                starts.push((front, used));
                let steps = Band::<C, T>::reach(&front, *goal, ROWS) - front.start + SKEW * LANES;
                record.resize(record.len().max(used + steps), Recorded::default());
                band.sweep::<Myers>(&mut front, *goal, &mut record[used..].iter_mut())?;
                used += steps;
            }
            goal.cost = front.last;
            for (front, first) in starts.into_iter().rev() {
                walk(band, [front.row, 0], goal, runs, |column, word| {
                    let Recorded(lanes) = &record[first + column - front.start + SKEW * word];
                    let lane = LANES - 1 - word;
                    Column { plus: lanes.plus[lane], minus: lanes.minus[lane] }
                });
            }
        }
        Ok(())
    })
}

/// Walks back through one very wide stripe. A first pass saves the column before each chunk, so
/// that no column is computed more than twice.
#[cold]
fn trace_in_chunks<C: Cpu, T: Symbol>(
    band: &mut Band<C, T>,
    top: Front,
    goal: &mut Goal,
    runs: &mut Vec<Run>,
) -> Result<(), Interrupted> {
    band.carries.bytes(top.end..goal.column, 0).fill(0);
    let (rows, mut table) = (&band.rows[top.row..goal.row], SymbolTable::default());
    let (mut pending, mut chunk) = (vec![(top.start, [Column::FIRST; LANES])], Vec::new());
    while let Some((start, mut words)) = pending.pop().filter(|_| goal.row > top.row) {
        let end = goal.column.min(start + MOST_RECORDED);
        chunk.clear();
        chunk.push(words);
        by_table(table.covering(rows), rows, &band.columns[start..end], |at, matches: Words| {
            let mut carry = band.carries.get(start + at);
            for (word, matches) in words.iter_mut().zip(matches) {
                carry = Myers::step(word, matches, carry, u64::MAX).out();
            }
            chunk.push(words);
        });
        if end < goal.column {
            pending.extend([(start, chunk[0]), (end, words)]);
        } else {
            let left = if pending.is_empty() { 0 } else { start + 1 };
            walk(band, [top.row, left], goal, runs, |column, word| chunk[column - start][word]);
        }
        band.watch.tick(LANES * chunk.len())?;
    }
    Ok(())
}

/// Walks back until it is in row `top` or before column `left`. `get` gives a column's word.
#[inline(always)]
fn walk<C: Cpu, T: Symbol>(
    band: &Band<C, T>,
    [top, left]: [usize; 2],
    goal: &mut Goal,
    runs: &mut Vec<Run>,
    get: impl Fn(usize, usize) -> Column<u64>,
) {
    let gap = |row: usize, column: usize| {
        let (word, bit) = ((row - 1 - top) / WORD % LANES, 1 << ((row - 1) % WORD));
        if get(column, word).plus & bit != 0 {
            return Some(Edit::Deletion);
        }
        (get(column - 1, word).minus & bit != 0).then_some(Edit::Insertion)
    };
    let mut at = *goal;
    while at.row > top && at.column >= left {
        let edit = match gap(at.row, at.column) {
            Some(edit) => edit,
            None if band.rows[at.row - 1] != band.columns[at.column - 1] => Edit::Substitution,
            None => {
                // Costs never fall along a diagonal. So in a run of equal symbols, the cells that
                // a gap reaches as cheaply come first. Skipping the others gains 1.15× on `crr`.
                let columns = &band.columns[left.saturating_sub(1)..at.column];
                let mut most = affix::suffix(band.cpu, &band.rows[top..at.row], columns);
                let (mut hits, mut back) = (1, most - 1);
                while hits < most {
                    match gap(at.row - back, at.column - back) {
                        Some(_) => most = back,
                        None => hits = back + 1,
                    }
                    back = hits.midpoint(most);
                }
                extend(runs, Edit::Hit, hits);
                (at.row, at.column) = (at.row - hits, at.column - hits);
                continue;
            }
        };
        extend(runs, edit, 1);
        at.row -= usize::from(edit != Edit::Insertion);
        at.column -= usize::from(edit != Edit::Deletion);
        at.cost -= 1;
    }
    *goal = at;
}
