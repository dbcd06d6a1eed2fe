//! An upper bound on the distance in linear time: slide over equal text, and after a difference
//! take the nearest place where the texts agree again. A poor choice loosens the bound, no more.
//!
//! The bound spares the usual doubling of the band, which gains 1.7× on `pages_en`.

use std::ops::RangeInclusive;

use bumpalo::Bump;

use super::affix;
use crate::cpu::{Bits, Cpu, Vector, kernel, mask_of_first};
use crate::text::Symbol;

/// Skips of fewer symbols are near. A vector holds this many of any width.
const NEAR: usize = 8;
/// Far away chance agreement is likelier, so it takes this many equal symbols.
const FAR_RUN: usize = 6;

/// Rows of which one waypoint is kept.
const STRETCH: usize = 32;

/// Some alignment.
pub struct Path<'a> {
    pub cost: usize,
    /// The last cell that was reached in each stretch of rows.
    waypoints: &'a [Option<Waypoint>],
}

#[derive(Clone, Copy)]
pub struct Waypoint {
    pub row: usize,
    /// Its column minus its row.
    pub diagonal: isize,
    pub cost: usize,
}

impl Path<'_> {
    /// A path of which only the cost is known.
    pub fn costing(cost: usize) -> Self {
        Self { cost, waypoints: &[] }
    }

    /// The first and the last waypoint in these rows.
    pub fn within(&self, rows: RangeInclusive<usize>) -> Option<(Waypoint, Waypoint)> {
        let near = self.waypoints.get(rows.start() / STRETCH..=rows.end() / STRETCH)?;
        let mut inside = near.iter().flatten().filter(|point| rows.contains(&point.row));
        let first = *inside.next()?;
        Some((first, *inside.next_back().unwrap_or(&first)))
    }
}

/// Aligns the rows `a` with the columns `b`, a substitution costing `substitution`.
#[inline(always)]
pub fn path<'a, C: Cpu, T: Symbol>(
    cpu: C,
    (a, b): (&[T], &[T]),
    substitution: usize,
    arena: &'a Bump,
) -> Path<'a> {
    kernel!(cpu, {
        let replace = |x: usize, y: usize| x.abs_diff(y) + substitution * x.min(y);
        let waypoints = arena.alloc_slice_fill_copy(a.len() / STRETCH + 1, None);
        let (rows, columns) = (a.len(), b.len());
        let (mut a, mut b, mut spent, mut best) = (a, b, 0, usize::MAX);
        loop {
            let run = affix::prefix(cpu, a, b);
            (a, b) = (&a[run..], &b[run..]);
            let (row, column) = (rows - a.len(), columns - b.len());
            let diagonal = column as isize - row as isize;
            waypoints[row / STRETCH] = Some(Waypoint { row, diagonal, cost: spent });
            best = best.min(spent + replace(a.len(), b.len()));
            let (x, y) = match near(cpu, a, b) {
                Some(skips) => skips,
                None => match far(cpu, a, b) {
                    Some(skips) => skips,
                    None => return Path { cost: best, waypoints },
                },
            };
            spent += replace(x, y);
            if let both @ 3.. = x.min(y) {
                // What was skipped may still agree in places, lined up at its start or at its end.
                let from_start = agreements(cpu, &a[..both], &b[..both]);
                spent -= substitution
                    * from_start.max(agreements(cpu, &a[x - both..x], &b[y - both..y]));
            }
            (a, b) = (&a[x..], &b[y..]);
        }
    })
}

/// In how many places two equally long texts have the same symbol.
#[inline(always)]
fn agreements<C: Cpu, T: Symbol>(cpu: C, a: &[T], b: &[T]) -> usize {
    let mut differences = 0;
    for at in (0..a.len()).step_by(T::PER_VECTOR) {
        differences +=
            cpu.load_first(&a[at..]).equal::<T>(cpu.load_first(&b[at..])).mask().count_zeros();
    }
    a.len() - differences as usize / size_of::<T>()
}

/// How many symbols to skip in each text until they agree again, if that is only a few. It takes
/// two equal symbols, or three when the skips differ by more than two.
#[inline(always)]
fn near<C: Cpu, T: Symbol>(cpu: C, a: &[T], b: &[T]) -> Option<(usize, usize)> {
    let (a, window) = (a.first_chunk::<{ NEAR + 2 }>()?, b.get(..NEAR + 2)?);
    let agree = |x: usize, y: usize| a[x..x + 2] == window[y..y + 2];
    // One edit is the usual case, and which one cannot be predicted: choose without branching.
    let (substituted, deleted, inserted) = (agree(1, 1), agree(1, 0), agree(0, 1));
    if substituted | deleted | inserted {
        return Some(((substituted | deleted).into(), (substituted | !deleted).into()));
    }
    let shifted = [cpu.load_first(b), cpu.load_first(&b[1..]), cpu.load_first(&b[2..])];
    let mut best = u32::MAX;
    for x in 0..NEAR {
        macro_rules! equal {
            ($at:literal) => {
                shifted[$at].equal::<T>(cpu.splat(a[x + $at]))
            };
        }
        let close = mask_of_first::<T>(x + 3) & !mask_of_first::<T>(x.saturating_sub(2));
        let places = equal!(0).and(equal!(1)).mask() & (equal!(2).mask() | close);
        let y = places.trailing_zeros() as usize / size_of::<T>();
        // The fewest edits win, then the least change of diagonal.
        best = best.min(u32::from_be_bytes([x.max(y), x.abs_diff(y), x, y].map(|it| it as u8)));
    }
    let [most, _, x, y] = best.to_be_bytes().map(usize::from);
    (most < NEAR).then_some((x, y))
}

/// Looks for a run of each text in a growing prefix of the other.
#[inline(always)]
fn far<C: Cpu, T: Symbol>(cpu: C, a: &[T], b: &[T]) -> Option<(usize, usize)> {
    let mut reach = 8 * FAR_RUN;
    while reach < 2 * a.len().max(b.len()) {
        let at = reach / 8;
        let found = match find(cpu, a, at, b, reach) {
            Some(y) => Some((at, y)),
            None => find(cpu, b, at, a, reach).map(|x| (x, at)),
        };
        if let Some((x, y)) = found {
            let back = affix::suffix(cpu, &a[..x], &b[..y]);
            return Some((x - back, y - back));
        }
        reach += reach / 4;
    }
    None
}

/// Where the run at `from[at]` first starts in about `within[..reach]`.
#[inline(always)]
fn find<C: Cpu, T: Symbol>(
    cpu: C,
    from: &[T],
    at: usize,
    within: &[T],
    reach: usize,
) -> Option<usize> {
    let run = from.get(at..)?.first_chunk::<FAR_RUN>()?;
    let (first, last) = (cpu.splat(run[0]), cpu.splat(run[FAR_RUN - 1]));
    for start in (0..reach).step_by(T::PER_VECTOR) {
        let window = within.get(start..start + T::PER_VECTOR + FAR_RUN)?;
        let firsts = cpu.load(window).equal::<T>(first);
        let mut mask = firsts.and(cpu.load(&window[FAR_RUN - 1..]).equal::<T>(last)).mask();
        while mask != 0 {
            let place = mask.trailing_zeros() as usize / size_of::<T>();
            if window[place..].starts_with(run) {
                return Some(start + place);
            }
            mask &= mask - 1;
        }
    }
    None
}
