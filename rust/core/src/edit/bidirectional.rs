//! The cost of a long pair: a band swept from both corners at once, until the two fronts meet.
//!
//! Costs never fall along a diagonal. So a path that touches diagonal `d` between the fronts costs
//! at least the sum of their two cells on `d`, and a diagonal is dropped once that sum exceeds the
//! bound. Both fronts then have the same width, and share one loop as independent chains. That
//! gains 1.4× on `pages_hard` over a band from one corner, on Zen 3.
//!
//! Cells outside the band count as one more than their neighbour, as with Ukkonen (1985). Every
//! value is then an upper bound, and exact on any path within the bound.

mod front;
mod stripes;

use bumpalo::Bump;

use self::front::Front;
pub use self::stripes::MaskTable;
use self::stripes::{Stripes, lag, lanes, rows};
use super::greedy::Path;
use super::recurrence::Recurrence;
use crate::Interrupted;
use crate::cpu::{Cpu, Shuffle, kernel};
use crate::text::Symbol;
use crate::watch::Watch;

/// Below this much slack between the bounds, a guess saves less than it risks. Tests guess sooner.
const GUESS_FROM: usize = if cfg!(test) { 1 << 9 } else { 1 << 13 };

/// The least rows and bound for the widest vectors, whose taller stripes overhang the band more.
/// They gain 1.1× on `pages_en`, 1.3× on MDPBench and 1.4× on `pages_hard`, on Zen 5.
const WIDEST_FROM: usize = if cfg!(test) { 1 << 6 } else { 1 << 10 };

enum Outcome {
    /// The fronts met at this cost.
    Met(usize),
    /// No diagonal was left when each front had passed this many rows.
    Closed(usize),
}

/// The cost of the whole matrix if it is at most `bound`, or else some greater number. `a` is not
/// the longer text.
#[inline(always)]
pub fn cost<C: Cpu, R: Recurrence, T: Symbol>(
    cpu: C,
    texts: (&[T], &[T]),
    (path, bound): (&Path, usize),
    (table, arena, watch): (&mut MaskTable, &Bump, &mut Watch),
) -> Result<usize, Interrupted> {
    // The masks of bytes stay in the first-level cache at any height, so those gain sooner.
    let least_bound = if size_of::<T>() == 1 { WIDEST_FROM / 4 } else { WIDEST_FROM };
    if texts.0.len() >= WIDEST_FROM
        && bound >= least_bound
        && let Some(vector) = cpu.widest()
    {
        return Search::new((cpu, vector), texts, bound, table, arena)
            .cost::<R>(path, bound, watch);
    }
    Search::new((cpu, cpu.splat(0u8)), texts, bound, table, arena).cost::<R>(path, bound, watch)
}

struct Search<'a, C, V: Shuffle, T> {
    cpu: C,
    rows: &'a [T],
    /// With `margin` spare columns at either end, for a band that overhangs the matrix.
    columns: &'a [T],
    margin: usize,
    /// How many symbols were put before both texts.
    prefix: usize,
    stripes: Stripes<'a, V>,
    fronts: [Front<'a>; 2],
}

impl<'a, C: Cpu, V: Shuffle, T: Symbol> Search<'a, C, V, T> {
    const ROWS: usize = rows::<V>();

    /// No search may have a bound above `most`.
    #[inline(always)]
    fn new(
        (cpu, vector): (C, V),
        (a, b): (&[T], &[T]),
        most: usize,
        table: &'a mut MaskTable,
        arena: &'a Bump,
    ) -> Self {
        // A common prefix changes no cost, and makes the fronts meet after whole stripes.
        let prefix = a.len().next_multiple_of(2 * Self::ROWS) - a.len();
        let margin =
            (most - (b.len() - a.len())).saturating_sub(a.len()) / 2 + lag::<V>() + lanes::<V>();
        let rows = padded(a, [prefix, 0], arena);
        let columns = padded(b, [margin + prefix, margin], arena);
        let stripes = Stripes::new(vector, (rows, columns), table, arena);
        let fronts = [(); 2].map(|()| Front::new(Self::ROWS, columns.len(), arena));
        Self { cpu, rows, columns, margin, prefix, stripes, fronts }
    }

    /// How many more columns there are than rows.
    fn gap(&self) -> usize {
        self.columns.len() - 2 * self.margin - self.rows.len()
    }

    /// A narrow band is cheap and, when too narrow, closes early. So under a loose bound one is
    /// tried first, and the row where it closed gives the next guess. That gains 7× on 100,000
    /// characters with a moved block, which misleads the greedy path, and loses 15% where it fails.
    #[inline(always)]
    fn cost<R: Recurrence>(
        &mut self,
        path: &Path,
        bound: usize,
        watch: &mut Watch,
    ) -> Result<usize, Interrupted> {
        let (gap, half) = (self.gap(), self.rows.len() / 2);
        let most = bound - gap;
        let mut slack = if most >= gap.max(GUESS_FROM) { most / 8 } else { most };
        loop {
            let row = match kernel!(self.cpu, self.within::<R>(path, gap + slack, watch))? {
                Outcome::Met(cost) => return Ok(cost),
                Outcome::Closed(_) if slack == most => return Ok(bound + 1),
                Outcome::Closed(row) => row,
            };
            let reached = row - Self::ROWS / 2;
            slack = (slack as f64 * (1.1 * half as f64 / reached as f64).max(2.0)) as usize;
            // Errors come in bursts, so a guess often falls short. Only a cheap one is worth it.
            if slack > most / 3 {
                slack = most;
            }
        }
    }

    /// Follows the paths that cost at most `bound`.
    #[inline(always)]
    fn within<R: Recurrence>(
        &mut self,
        path: &Path,
        mut bound: usize,
        watch: &mut Watch,
    ) -> Result<Outcome, Interrupted> {
        let (gap, slack) = (self.gap() as isize, (bound - self.gap()) as isize / 2);
        self.fronts.iter_mut().for_each(Front::restart);
        // The diagonals of the band, as column minus row.
        let (mut low, mut high) = (-slack, gap + slack);
        while 2 * self.fronts[0].row() < self.rows.len() {
            let steps = self.advance::<R>(low, high);
            watch.tick(2 * (steps + Self::ROWS))?;
            bound = bound.min(self.upper_bound::<R>(path, low.midpoint(high)));
            // The least cost changes by at most 2 per diagonal, so half its excess can go. Fewer
            // than four diagonals are not worth another look.
            while let count @ 4.. = self.least_cost(high).saturating_sub(bound).div_ceil(2) {
                high -= count as isize;
                if high < low {
                    return Ok(Outcome::Closed(self.fronts[0].row()));
                }
            }
            while let count @ 4.. = self.least_cost(low).saturating_sub(bound).div_ceil(2) {
                low = high.min(low + count as isize);
            }
        }
        let mut least = bound + 1;
        while low <= high {
            let cost = self.least_cost(low);
            least = least.min(cost);
            low += (cost - least) as isize / 2 + 1;
        }
        Ok(if least <= bound { Outcome::Met(least) } else { Outcome::Closed(self.rows.len() / 2) })
    }

    /// Moves both fronts by a stripe over these diagonals. Returns how many steps that took.
    #[inline(always)]
    fn advance<R: Recurrence>(&mut self, low: isize, high: isize) -> usize {
        let gap = self.gap() as isize;
        let [forward, backward] = &mut self.fronts;
        let (ahead, back) = (forward.columns(low, high), backward.columns(gap - high, gap - low));
        let steps = (ahead.len().max(back.len()) + lag::<V>()).next_multiple_of(lanes::<V>());
        let between = &self.rows[forward.row()..self.rows.len() - forward.row()];
        let end = self.columns.len() - self.margin - back.start;
        let columns =
            (&self.columns[self.margin + ahead.start..][..steps], &self.columns[end - steps..end]);
        let width = steps - lag::<V>();
        let carries = [forward.descend(ahead.start, width), backward.descend(back.start, width)];
        self.stripes.sweep::<C, R, T>(self.cpu, between, columns, carries);
        forward.sum_up();
        backward.sum_up();
        steps
    }

    /// The cost of getting to the forward front on one diagonal, and from the backward one on
    /// another.
    #[inline(always)]
    fn cost_outside(&self, first: isize, last: isize) -> usize {
        self.fronts[0].cost_on(first) + self.fronts[1].cost_on(self.gap() as isize - last)
    }

    /// The least cost of a path that touches this diagonal between the fronts.
    #[inline(always)]
    fn least_cost(&self, diagonal: isize) -> usize {
        self.cost_outside(diagonal, diagonal)
    }

    /// The cost of joining the fronts along `path`, or else straight along a diagonal. The rows
    /// behind them have shed what the greedy path wasted there, which gains 12% on MDPBench.
    #[inline(always)]
    fn upper_bound<R: Recurrence>(&self, path: &Path, diagonal: isize) -> usize {
        let (top, bottom) = (self.fronts[0].row(), self.rows.len() - self.fronts[0].row());
        let straight = self.least_cost(diagonal) + R::SUBSTITUTION * (bottom - top);
        let Some(last_row) = bottom.checked_sub(self.prefix) else { return straight };
        let Some((first, last)) = path.within(top.saturating_sub(self.prefix)..=last_row) else {
            return straight;
        };
        let skipped = bottom - top - (last.row - first.row);
        let between = R::SUBSTITUTION * skipped + last.cost - first.cost;
        straight.min(self.cost_outside(first.diagonal, last.diagonal) + between)
    }
}

#[inline(always)]
fn padded<'a, T: Symbol>(text: &[T], [before, after]: [usize; 2], arena: &'a Bump) -> &'a [T] {
    let padded = arena.alloc_slice_fill_copy(before + text.len() + after, T::truncate(0));
    padded[before..][..text.len()].copy_from_slice(text);
    padded
}
