//! PERMANOVA: an analysis of variance that needs only distances.

use super::design::Design;
use super::distances::Distances;
use super::permutations::{Order, TIE, check_count, pvalues, score_all};
use super::regression::Span;
use crate::compare::{Binning, Pairs};
use crate::{Collection, Comparison, Error, Measure, Progress, Result};

/// About how many pairs the vector kernel covers in the time that it takes to look up one.
const LOOKUP_COST: usize = 30;

/// The settings of a test of whether groups of graphs differ (Anderson 2001; McArdle and Anderson
/// 2001). With covariates it permutes the residuals of the model without the groups (Freedman and
/// Lane 1983), and any strata are then part of that model.
///
/// ```
/// use netportrait::groups::{Design, GroupTest};
/// use netportrait::{Collection, Graph, PortraitOptions, Progress};
///
/// let tree = |size: u32, branching: u32| {
///     let edges: Vec<_> = (1..size).map(|node| [node, (node - 1) / branching]).collect();
///     Graph::from_edges(size as usize, &edges)
/// };
/// let branching = [2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3];
/// let trees = (40..).zip(branching).map(|(size, branching)| tree(size, branching));
/// let (trees, options) = (trees.collect::<Result<Vec<_>, _>>()?, PortraitOptions::default());
///
/// let collection = Collection::new(&trees, &options)?;
/// let result = GroupTest::default().run(&collection, &Design::new(branching), Progress::NONE)?;
/// assert!(result.pvalue < 0.01 && result.r_squared > 0.8);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupTest {
    /// The number of permutations, from 1 to [`MAX_RESAMPLES`](super::MAX_RESAMPLES); 999 by default.
    pub n_resamples: usize,
    /// Equal seeds give equal results.
    pub seed: u64,
    /// The distance between two graphs, by default [`Measure::Cramer`].
    pub comparison: Comparison,
    /// The bins of weighted graphs, as for [`Collection::divergences`].
    pub binning: Option<Binning>,
}

impl Default for GroupTest {
    fn default() -> Self {
        Self { n_resamples: 999, seed: 0, comparison: Measure::Cramer.into(), binning: None }
    }
}

/// The outcome of a [`GroupTest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupResult {
    /// The pseudo-F: the variation that the groups explain over that which is left, each per degree
    /// of freedom. It is 0 if they explain none, and else infinite if none is left.
    pub statistic: f64,
    /// The share of the permutations, the observed order included, whose F is at least as large.
    pub pvalue: f64,
    /// The share of all variation that the groups explain and the covariates do not.
    pub r_squared: f64,
    /// The F of each permutation.
    pub null_distribution: Vec<f64>,
    /// How far each graph is from the centroid of its group, with no adjustment for covariates.
    pub centroid_distances: Vec<f64>,
}

impl GroupTest {
    /// Tests a collection. This costs its matrix of divergences, and then
    /// [`on_distances`](Self::on_distances).
    pub fn run(
        &self,
        collection: &Collection,
        design: &Design,
        progress: Progress,
    ) -> Result<GroupResult> {
        self.check(design, collection.items.len(), progress)?;
        let distances = collection.divergences(
            Pairs::Square,
            self.binning,
            self.comparison,
            progress.part(0.9),
        )?;
        self.on_distances(&distances, design, progress.part(0.1))
    }

    /// Refuses, before any long work, settings or a design that do not fit `num_graphs` graphs.
    pub fn check(&self, design: &Design, num_graphs: usize, progress: Progress) -> Result<()> {
        self.plan(design, num_graphs, progress).map(drop)
    }

    /// Tests a ready square matrix of any distances, given row by row.
    ///
    /// For n graphs, each permutation takes O(n²) time for each group and covariate, or less if
    /// there are many small groups. The test holds one more matrix of this size.
    ///
    /// ```
    /// use netportrait::Progress;
    /// use netportrait::groups::{Design, GroupTest};
    ///
    /// let points = [0.0_f64, 1.0, 2.0, 5.0, 6.0, 7.0];
    /// let distances: Vec<_> = points.iter().flat_map(|a| points.map(|b| (a - b).abs())).collect();
    /// let design = Design::new("aaabbb".chars());
    /// let result = GroupTest::default().on_distances(&distances, &design, Progress::NONE)?;
    /// assert!((result.statistic - 37.5).abs() < 1e-9);
    /// # Ok::<(), netportrait::Error>(())
    /// ```
    pub fn on_distances(
        &self,
        distances: &[f64],
        design: &Design,
        progress: Progress,
    ) -> Result<GroupResult> {
        let count = distances.len().isqrt();
        if count * count != distances.len() {
            let len = distances.len();
            return Err(Error::invalid(format!("{len} distances do not make a square matrix")));
        }
        let Plan { reduced, contrasts, freedom } = self.plan(design, count, progress)?;
        let distances = Distances::new(distances, count, progress)?;
        let gower = distances.gower(&reduced, progress)?;
        let (total, unexplained) = (distances.total(), gower.trace());
        // Rounding must not pass for variation, least of all in a denominator.
        let clean = |sum: f64| if sum.abs() <= TIE * total { 0.0 } else { sum };

        let score = |orders: &[Order], progress: Progress| {
            let by_groups = match &contrasts {
                Some(contrasts) => gower.by_columns(contrasts, orders, progress)?.to_vec(),
                None => {
                    let of_order = |order| gower.by_groups(&design.groups, order, progress);
                    orders.iter().map(of_order).collect::<Result<_>>()?
                }
            };
            // Permuted residuals are no longer orthogonal to the covariates, so those are refitted.
            let by_covariates = gower.by_columns(&reduced.columns, orders, progress)?;
            let split = |index: usize| Split {
                explained: clean(by_groups[index]),
                residual: clean(unexplained - by_groups[index] - by_covariates[index]).max(0.0),
            };
            progress.advance(1.0).map(|()| (0..orders.len()).map(split).collect())
        };
        let splits = score_all(design, self.n_resamples, self.seed, progress, score)?;
        let (observed, null) = (splits[0], &splits[1..]);
        let f = |split: &Split| ratio(split.explained, split.residual) * freedom;
        Ok(GroupResult {
            statistic: f(&observed),
            pvalue: pvalues(null.iter().map(Split::share))(observed.share()),
            r_squared: ratio(observed.explained, total).min(1.0),
            null_distribution: null.iter().map(f).collect(),
            centroid_distances: distances.to_centroids(&design.groups),
        })
    }

    fn plan(&self, design: &Design, count: usize, progress: Progress) -> Result<Plan> {
        check_count(self.n_resamples)?;
        design.check(count)?;
        let reduced = Span::reduced(design, &design.covariates, progress)?;
        let between = design.num_groups() - 1;
        let within: usize = design.groups.members.iter().map(|members| members.len().pow(2)).sum();
        let needs_columns = reduced.rank() > 1 || between * count < LOOKUP_COST * within / count;
        let contrasts = needs_columns.then(|| reduced.contrasts(design, progress)).transpose()?;
        let parameters = reduced.rank() + between;
        if count <= parameters {
            return Err(Error::invalid(format!(
                "the groups and covariates have {parameters} parameters, which fit {count} graphs \
                 exactly; a test needs more graphs or fewer covariates"
            )));
        }
        Ok(Plan { reduced, contrasts, freedom: (count - parameters) as f64 / between as f64 })
    }
}

/// What a design implies, whatever the distances.
struct Plan {
    reduced: Span,
    /// The columns of the groups, unless it is quicker to add up the pairs within each.
    contrasts: Option<Vec<Vec<f64>>>,
    /// The degrees of freedom of the residuals over those of the groups.
    freedom: f64,
}

/// The sum of squares that the covariates leave, in two parts.
#[derive(Clone, Copy)]
struct Split {
    explained: f64,
    residual: f64,
}

impl Split {
    /// This grows with F but is bounded, so that one tolerance for ties fits all values.
    fn share(&self) -> f64 {
        ratio(self.explained, self.explained.abs() + self.residual)
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if part == 0.0 { 0.0 } else { part / whole }
}
