//! The best one-to-one matching, by shortest augmenting paths: Jonker and Volgenant (1987), in the
//! rectangular form of Crouse (2016). Integer weights keep it exact, whatever the order of items.

use crate::Interrupted;
use crate::watch::Watch;

const FREE: usize = usize::MAX;

/// The greatest sum of weights, taking at most one from each row and column.
///
/// `weights` holds `columns` numbers per row, each from 0 to 2^53, and no more rows than columns.
pub fn best_total(weights: &[i64], columns: usize, watch: &mut Watch) -> Result<u64, Interrupted> {
    let rows = weights.len().checked_div(columns).unwrap_or(0);
    let (mut row_price, mut column_price) = (vec![0; rows], vec![0; columns]);
    let (mut column_of, mut row_of) = (vec![FREE; rows], vec![FREE; columns]);
    let (mut cost, mut came_from) = (vec![0; columns], vec![FREE; columns]);
    let mut order: Vec<usize> = (0..columns).collect();
    for new in 0..rows {
        // Dijkstra's search for a free column. `order[..settled]` are the columns reached.
        cost.fill(i64::MAX);
        let (mut row, mut settled, mut reached) = (new, 0, 0);
        let mut column = loop {
            let (base, weights) = (reached - row_price[row], &weights[row * columns..][..columns]);
            let mut nearest = (i64::MAX, true, settled);
            for (place, &column) in order.iter().enumerate().skip(settled) {
                let through = base - weights[column] - column_price[column];
                if through < cost[column] {
                    (cost[column], came_from[column]) = (through, row);
                }
                // Among equals a free column ends the search.
                nearest = nearest.min((cost[column], row_of[column] != FREE, place));
            }
            watch.tick(columns - settled)?;
            order.swap(settled, nearest.2);
            let column = order[settled];
            (row, settled, reached) = (row_of[column], settled + 1, cost[column]);
            if row == FREE {
                break column;
            }
        };
        row_price[new] += reached;
        for &column in &order[..settled - 1] {
            row_price[row_of[column]] += reached - cost[column];
            column_price[column] -= reached - cost[column];
        }
        while column != FREE {
            row_of[column] = came_from[column];
            column = std::mem::replace(&mut column_of[came_from[column]], column);
        }
    }
    Ok(column_of
        .iter()
        .enumerate()
        .map(|(row, column)| weights[row * columns + column] as u64)
        .sum())
}
