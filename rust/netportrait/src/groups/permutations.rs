//! Random reorderings of the graphs, and the p-values that they give.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::design::{Design, Factor};
use crate::sample::stream;
use crate::{Error, Progress, Result};

/// The most permutations that a test may draw.
pub const MAX_RESAMPLES: usize = 10_000_000;

/// How many permutations are scored in one pass over the data.
pub(super) const BATCH: usize = 32;

/// Shares of the variation this close tie: equal ones may have been added up in different orders.
pub(super) const TIE: f64 = 1e-11;

/// A permutation: graph `order[i]` takes the place of graph `i` in the design.
pub(super) type Order = Vec<usize>;

pub(super) fn check_count(n_resamples: usize) -> Result<()> {
    if (1..=MAX_RESAMPLES).contains(&n_resamples) {
        return Ok(());
    }
    let rule = format!("must be from 1 to {MAX_RESAMPLES}, not {n_resamples}");
    Err(Error::bad_option("n_resamples", rule))
}

/// The scores of the graphs as they are, and then of `n_resamples` permutations within the strata.
/// `score` is given at most [`BATCH`] orders at a time.
pub(super) fn score_all<Score: Send>(
    design: &Design,
    n_resamples: usize,
    seed: u64,
    progress: Progress,
    score: impl Fn(&[Order], Progress) -> Result<Vec<Score>> + Sync,
) -> Result<Vec<Score>> {
    let count = design.num_graphs();
    let strata = design.strata.clone().unwrap_or_else(|| Factor::constant(count));
    let batches = (n_resamples + 1).div_ceil(BATCH);
    let batch = |batch: usize| {
        let mut rng = stream(seed, batch as u64);
        let mut shuffled = Vec::new();
        let draw = |number| {
            let mut order = Vec::from_iter(0..count);
            for members in strata.members.iter().filter(|_| number > 0) {
                shuffled.clone_from(members);
                shuffled.shuffle(&mut rng);
                members.iter().zip(&shuffled).for_each(|(&place, &graph)| order[place] = graph);
            }
            order
        };
        let orders: Vec<_> = (batch * BATCH..=n_resamples).take(BATCH).map(draw).collect();
        score(&orders, progress.each_of(batches))
    };
    let scores: Vec<_> = (0..batches).into_par_iter().map(batch).collect::<Result<_>>()?;
    Ok(scores.into_iter().flatten().collect())
}

/// The p-value of any share of the variation, against those of the `null` permutations. The graphs
/// as they are count as one more permutation, so it is never 0.
pub(super) fn pvalues(null: impl IntoIterator<Item = f64>) -> impl Fn(f64) -> f64 {
    let mut null = Vec::from_iter(null);
    null.par_sort_unstable_by(f64::total_cmp);
    move |observed| {
        let below = null.partition_point(|&share| share < observed - TIE);
        (1 + null.len() - below) as f64 / (1 + null.len()) as f64
    }
}
