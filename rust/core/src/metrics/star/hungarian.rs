//! The best matching, with the ties of munkres 3.
//!
//! Equally good matchings can give different ANLS* scores, so the choice among them matters, down
//! to the rounding of each sum. That is why [`crate::assignment`], which is exact, does not serve.

use crate::{Context, Interrupted};

/// From so many pairs on, munkres hands over from its Python solver to its compiled one.
const COMPILED: usize = 16;

/// The row that each column has in a matching of the greatest sum.
///
/// `gains` holds `columns` numbers per row, and has no more rows than columns.
pub fn owners(
    cx: &mut Context,
    mut gains: Vec<f64>,
    columns: usize,
) -> Result<Vec<Option<usize>>, Interrupted> {
    let greatest = gains.iter().copied().fold(0.0, f64::max);
    gains.iter_mut().for_each(|gain| *gain = greatest - *gain);
    let (mut owners, mut row_prices, mut waiting) = (vec![None; columns], Vec::new(), Vec::new());
    for (row, costs) in gains.chunks(columns).enumerate() {
        let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
        match (0..columns).find(|&at| costs[at] == least && owners[at].is_none()) {
            Some(column) => owners[column] = Some(row),
            None => waiting.push(row),
        }
        row_prices.push(least);
    }
    if waiting.is_empty() {
        return Ok(owners);
    }
    let (prices, through) = (vec![0.0; columns], vec![None; columns]);
    let mut search = Search { costs: &gains, owners, row_prices, prices, through };
    for new in waiting {
        let mut last = Some(match gains.len() < COMPILED {
            true => search.hungarian(new),
            false => search.shortest_path(cx, new)?,
        });
        while let Some(column) = last {
            last = search.through[column];
            search.owners[column] = last.map_or(Some(new), |before| search.owners[before]);
        }
    }
    Ok(search.owners)
}

/// Two ways to find the cheapest path from a new row to a free column, which they return.
struct Search<'a> {
    costs: &'a [f64],
    owners: Vec<Option<usize>>,
    row_prices: Vec<f64>,
    prices: Vec<f64>,
    /// For each column, the one before it on its path.
    through: Vec<Option<usize>>,
}

impl Search<'_> {
    /// Kuhn's method: prices move at each step, and among equals the first column wins.
    fn hungarian(&mut self, new: usize) -> usize {
        let columns = self.prices.len();
        let mut open: Vec<_> = (0..columns).map(|column| (column, f64::INFINITY)).collect();
        let (mut row, mut last, mut reached) = (new, None, Vec::new());
        loop {
            let nearest = self.relax(&mut open, (row, last, 0.0), false);
            let (column, step) = open.remove(nearest);
            open.iter_mut().for_each(|(_, slack)| *slack -= step);
            self.row_prices[new] += step;
            for &(row, column) in &reached {
                self.row_prices[row] += step;
                self.prices[column] -= step;
            }
            let Some(owner) = self.owners[column] else { return column };
            reached.push((owner, column));
            (row, last) = (owner, Some(column));
        }
    }

    /// As Crouse (2016): prices move at the end, and among equals a free column wins.
    fn shortest_path(&mut self, cx: &mut Context, new: usize) -> Result<usize, Interrupted> {
        let columns = self.prices.len();
        let mut open: Vec<_> = (0..columns).rev().map(|column| (column, f64::INFINITY)).collect();
        let (mut from, mut reached) = ((new, None, 0.0), Vec::new());
        let (column, length) = loop {
            cx.tick(columns)?;
            let nearest = self.relax(&mut open, from, true);
            let (column, length) = open.swap_remove(nearest);
            let Some(owner) = self.owners[column] else { break (column, length) };
            reached.push((owner, column, length));
            from = (owner, Some(column), length);
        };
        self.row_prices[new] += length;
        for (row, column, distance) in reached {
            self.row_prices[row] += length - distance;
            self.prices[column] -= length - distance;
        }
        Ok(column)
    }

    /// Shortens the open columns' distances by way of a row, reached through a column at some
    /// distance. Returns the place of the nearest.
    fn relax(
        &mut self,
        open: &mut [(usize, f64)],
        (row, last, base): (usize, Option<usize>, f64),
        prefers_free: bool,
    ) -> usize {
        let (costs, mut nearest) = (&self.costs[row * self.prices.len()..], (0, f64::INFINITY));
        for (place, (column, distance)) in open.iter_mut().enumerate() {
            let cost = base + costs[*column] - self.row_prices[row] - self.prices[*column];
            if cost < *distance {
                (*distance, self.through[*column]) = (cost, last);
            }
            let wins_tie = prefers_free && self.owners[*column].is_none();
            if *distance < nearest.1 || *distance == nearest.1 && wins_tie {
                nearest = (place, *distance);
            }
        }
        nearest.0
    }
}
