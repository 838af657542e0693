//! The Cramér distance between portraits.
//!
//! With `S(l, k)` the share of sources that have at least `k` nodes in row `l`,
//! `D² = Σ_l w_l Σ_k (S_a − S_b)² ln(1 + 1/k)`. `S` is a step function, and the logarithms between two
//! steps telescope, so the cost follows the occupied cells.

use crate::Portrait;

/// The weight `w_l` of each row: `1/l²` for hops, and shares in proportion to `1/(l + 1)` for bins.
pub fn row_weights(portrait: &Portrait) -> impl Fn(usize) -> f64 + use<> {
    let bins = portrait.bin_edges().map(|_| portrait.num_rows());
    let total = bins.map(|bins| (1..=bins).map(|rank| 1.0 / rank as f64).sum::<f64>());
    move |row| match total {
        Some(total) => 1.0 / ((row + 1) as f64 * total),
        None if row == 0 => 0.0,
        None => 1.0 / (row as f64 * row as f64),
    }
}

pub fn divergence(a: &Portrait, b: &Portrait) -> f64 {
    terms(a, b).sum::<f64>().max(0.0).sqrt()
}

/// The terms of `D²`, row by row, less what sampling sources adds to them on average.
pub fn terms(a: &Portrait, b: &Portrait) -> impl Iterator<Item = f64> {
    let weight = row_weights(a);
    let noise = [a, b].map(|portrait| {
        let (sources, nodes) = (portrait.num_sources() as f64, portrait.num_nodes() as f64);
        (1.0 - sources / nodes) / (sources - 1.0).max(1.0)
    });
    (0..a.num_rows().max(b.num_rows())).map(move |row| {
        let (mut cells, mut beyond) = ([a.shells(row), b.shells(row)], [0, 0]);
        let (mut total, mut step) = (0.0, None::<(u32, f64)>);
        loop {
            let size = cells.iter().filter_map(|row| row.last()).map(|cell| cell.size).max();
            let next = size.unwrap_or(0);
            if let Some((last, height)) = step {
                total += height * libm::log1p(f64::from(last - next) / f64::from(next + 1));
            }
            if size.is_none() {
                return total * weight(row);
            }
            for (cells, beyond) in cells.iter_mut().zip(&mut beyond) {
                if let [rest @ .., last] = *cells
                    && last.size == next
                {
                    (*cells, *beyond) = (rest, *beyond + last.count);
                }
            }
            let p = f64::from(beyond[0]) / a.num_sources() as f64;
            let q = f64::from(beyond[1]) / b.num_sources() as f64;
            let bias = p * (1.0 - p) * noise[0] + q * (1.0 - q) * noise[1];
            step = Some((next, (p - q).powi(2) - bias));
        }
    })
}
