//! The Kolmogorov-Smirnov measure on the rows of two portraits (Eqs. 3 to 5 of the paper).

use crate::Portrait;

/// The rows' statistics, weighted by how many nodes have a shell in that row.
pub fn divergence(a: &Portrait, b: &Portrait) -> f64 {
    let (mut weighted, mut total) = (0.0, 0.0);
    for row in 0..a.num_rows().max(b.num_rows()) {
        let weight = f64::from(
            a.shells(row).iter().chain(b.shells(row)).map(|cell| cell.count).sum::<u32>(),
        );
        weighted += weight * statistic(a, b, row);
        total += weight;
    }
    weighted / total
}

/// The largest gap between the cumulative distributions of a row.
pub fn statistic(a: &Portrait, b: &Portrait, row: usize) -> f64 {
    let (sources_a, sources_b) = (a.num_sources() as i64, b.num_sources() as i64);
    // Coming from the right spares column 0, and whole numbers keep the gap exact.
    let (mut a, mut b) = (a.shells(row), b.shells(row));
    let (mut gap, mut widest) = (0, 0);
    while let Some(size) = a.last().into_iter().chain(b.last()).map(|cell| cell.size).max() {
        for (cells, scale) in [(&mut a, sources_b), (&mut b, -sources_a)] {
            if let [rest @ .., last] = *cells
                && last.size == size
            {
                gap += i64::from(last.count) * scale;
                *cells = rest;
            }
        }
        widest = gap.abs().max(widest);
    }
    widest as f64 / (sources_a * sources_b) as f64
}
