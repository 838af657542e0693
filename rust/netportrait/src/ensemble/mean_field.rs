//! The approximations of Hébert-Dufresne et al., as reconstructed from the prose of their paper.

use super::constraints::{Constraints, Group};
use super::factorials::{ln_factorial, ln_multisets};
use super::matrices::EqualRows;
use crate::{Progress, Result};

/// Binomial outcomes this much less likely than the mode are dropped.
const NEGLIGIBLE: f64 = 1e-17;

/// In place of `ln W`, the expected `-Σ ln(r! b! g!)` of a single colouring in which each node's
/// red and green counts are binomial. It is 0 in a model without layers.
pub(super) fn ln_colouring(
    constraints: &Constraints,
    group: &Group,
    progress: Progress,
) -> Result<f64> {
    let Some(layer) = constraints.layer_of(group).filter(|layer| layer.core > 0) else {
        return Ok(0.0);
    };
    let (core, types) = (layer.core, constraints.types_in(group));
    let nodes = f64::from(types.iter().map(|kind| kind.count).sum::<u32>());
    let [red, _, green] = group.colours.map(f64::from);
    // Past the first layer of a core, a node with all `c` red stubs needs a black one.
    let reserved = u32::from(layer.layer_in_core > 1);

    let p_red = red / (nodes * f64::from(core));
    let reserved_share = f64::from(reserved) * p_red.powf(core.into());
    let open_stubs = f64::from(group.stubs()) - nodes * (f64::from(core) + reserved_share);
    let p_green = if open_stubs > 0.0 { (green / open_stubs).min(1.0) } else { 0.0 };

    let reds = binomial(core, p_red);
    let mut expected = 0.0;
    for kind in types {
        let greens = [0, reserved].map(|held| binomial(kind.degree - core - held, p_green));
        for &(red, chance) in &reds {
            progress.check()?;
            let others = greens[usize::from(red == core)].iter().map(|&(green, chance)| {
                chance * (ln_factorial(green) + ln_factorial(kind.degree - red - green))
            });
            expected += f64::from(kind.count) * chance * (ln_factorial(red) + others.sum::<f64>());
        }
    }
    Ok(-expected)
}

/// The outcomes that matter, each with its chance.
fn binomial(trials: u32, p: f64) -> Vec<(u32, f64)> {
    let mode = ((f64::from(trials + 1) * p) as u32).min(trials);
    let ratio = |k: u32| f64::from(trials - k + 1) * p / (f64::from(k) * (1.0 - p));
    let mut outcomes = vec![(mode, 1.0)];
    let keep = |weight: &mut f64, (k, factor): (u32, f64)| {
        *weight *= factor;
        (*weight > NEGLIGIBLE).then_some((k, *weight))
    };
    outcomes.extend((mode + 1..=trials).map(|k| (k, ratio(k))).scan(1.0, keep));
    outcomes.extend((0..mode).rev().map(|k| (k, ratio(k + 1).recip())).scan(1.0, keep));
    let total: f64 = outcomes.iter().map(|(_, weight)| weight).sum();
    outcomes.iter_mut().for_each(|(_, weight)| *weight /= total);
    outcomes
}

/// In place of `ln M`, the effective-columns estimate of Jerdee, Kirkley and Newman. Without sides it
/// is halved for symmetry, and with sides it is the mean of taking either for the rows.
pub(super) fn ln_matrices(rows: &[EqualRows]) -> f64 {
    let ln_count = match rows.split_at(rows.partition_point(|row| row.side != Some(true))) {
        (rows, []) => ln_tables(rows, rows),
        (first, second) => ln_tables(first, second) + ln_tables(second, first),
    };
    (ln_count / 2.0).max(0.0)
}

/// The estimate for tables with these sums of rows and of columns.
fn ln_tables(rows: &[EqualRows], columns: &[EqualRows]) -> f64 {
    let over = |lines: &[EqualRows], term: &dyn Fn(f64) -> f64| -> f64 {
        lines.iter().map(|line| line.count * term(line.sum)).sum()
    };
    let (n, m, q) = (over(rows, &|_| 1.0), over(rows, &|m| m), over(columns, &|m| m * m));
    if q == m {
        return ln_factorial(m as u32) - over(rows, &|sum| ln_factorial(sum as u32));
    }
    let alpha = (m * m - m + (m * m - q) / n) / (q - m);
    over(rows, &|sum| ln_multisets(alpha, sum)) + over(columns, &|sum| ln_multisets(n, sum))
        - ln_multisets(n * alpha, m)
}
