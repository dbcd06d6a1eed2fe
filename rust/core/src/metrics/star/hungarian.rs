//! The Hungarian method, with the ties of munkres 3.
//!
//! Equally good matchings can give different ANLS* scores, so the choice among them matters. Unlike
//! [`crate::assignment`], this adds floats, and among equals always takes the first column.

use crate::{Context, Interrupted};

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
    let costs = |row: usize| &gains[row * columns..][..columns];

    let (mut owners, mut row_prices, mut waiting) = (vec![None; columns], Vec::new(), Vec::new());
    for row in 0..gains.len() / columns {
        let least = costs(row).iter().copied().fold(f64::INFINITY, f64::min);
        match (0..columns).find(|&at| costs(row)[at] == least && owners[at].is_none()) {
            Some(column) => owners[column] = Some(row),
            None => waiting.push(row),
        }
        row_prices.push(least);
    }

    let mut prices = vec![0.0; if waiting.is_empty() { 0 } else { columns }];
    for new in waiting {
        // Each column not yet reached, with its slack. `through` is the column before it on its path.
        let mut open: Vec<_> = (0..columns).map(|column| (column, f64::INFINITY)).collect();
        let (mut through, mut reached) = (vec![None; columns], Vec::new());
        let (mut row, mut last, mut step) = (new, None, 0.0);
        loop {
            cx.tick(columns)?;
            let (costs, price, mut nearest) = (costs(row), row_prices[row], (0, f64::INFINITY));
            for (place, (column, slack)) in open.iter_mut().enumerate() {
                *slack -= step;
                let cost = costs[*column] - price - prices[*column];
                if cost < *slack {
                    (*slack, through[*column]) = (cost, last);
                }
                if *slack < nearest.1 {
                    nearest = (place, *slack);
                }
            }
            let column;
            (column, step) = open.remove(nearest.0);
            if step != 0.0 {
                row_prices[new] += step;
                for &(row, column) in &reached {
                    row_prices[row] += step;
                    prices[column] -= step;
                }
            }
            last = Some(column);
            let Some(owner) = owners[column] else { break };
            reached.push((owner, column));
            row = owner;
        }
        while let Some(column) = last {
            last = through[column];
            owners[column] = last.map_or(Some(new), |before| owners[before]);
        }
    }
    Ok(owners)
}
