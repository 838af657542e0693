//! The number of simple graphs in an ensemble, by thermodynamic integration.
//!
//! That number is `Ω·P`, where `Ω` counts the stub matchings and `P` is the share of them without
//! [defects](super::chain::Multigraph). With the weight `λ^H` for a matching of `H` defects,
//!
//! ```text
//! ln P = -∫₀¹ E_λ[H] / λ dλ = -∫₀¹ 4 E_λ[H] / t dt,   λ = t⁴
//! ```
//!
//! The fourth power spends time at small `λ`, where the chain is slowest. A round trip starts from
//! the observed graph, raises `t` a little after every batch of steps, and lowers it again in the
//! same way. So there are thousands of points, and no error of quadrature to speak of. The chain
//! lags behind `t`, with too few defects on the way up and too many on the way down. The mean of the
//! two ways cancels that, and their differences, section by section, measure both the noise and the
//! lag. Trips grow longer until that error is small enough.

use std::f64::consts::{LN_2, SQRT_2};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::chain::{BATCH, FreePart, Moves, Multigraph, bands};
use super::constraints::Constraints;
use super::formula::Formula;
use super::limit::{DEFAULT_MAX_SECONDS, check_positive, too_slow};
use super::model::{Model, pairs_and_edges};
use crate::error::Hint;
use crate::onion::Onion;
use crate::{Graph, Progress, Result};

/// The nominal speed behind the estimates of time. It is fixed so that the same calls are refused on
/// every machine.
const STEPS_PER_SECOND: f64 = 3e7;
/// The default tolerance, over the root of the number of edges. The steps for an edge then depend
/// on the density alone.
const TOLERANCE_PER_ROOT_EDGE: f64 = 0.05;
/// The steps for each link in the first trip, and in the shortest whose error is reported as final.
const FIRST_STEPS_PER_LINK: f64 = 16.0;
const LEAST_STEPS_PER_LINK: f64 = 128.0;
/// The steps of the shortest trip, however small the graph.
const LEAST_STEPS: f64 = (1 << 17) as f64;
/// The default tolerance gives way past this many steps for each link, in a graph of this many links
/// or more. Only ensembles that are nearly fixed by their constraints need so long.
const DEFAULT_MOST_STEPS_PER_LINK: f64 = 16_384.0;
const DEFAULT_LEAST_LINKS: f64 = 8192.0;
/// A trip is compared with its way back in this many sections, and in runs of [`RUN`] of them,
/// which shows errors that outlast a section.
const SECTIONS: usize = 128;
const RUN: usize = 4;
/// Below this error in bits, noise outweighs lag, and it falls with the root of the steps.
const NOISE_LEVEL: f64 = 3.0;

/// The settings of [`Method::Simple`](super::Method::Simple).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SimpleCount {
    /// The standard error wanted, in bits. The default aims at `√E / 20`, and settles for more
    /// where that would take unusually long.
    pub tolerance: Option<f64>,
    /// A model whose count would take longer than this on one core is refused.
    pub max_seconds: f64,
    /// Equal seeds give equal results.
    pub seed: u64,
}

impl Default for SimpleCount {
    fn default() -> Self {
        Self { tolerance: None, max_seconds: DEFAULT_MAX_SECONDS, seed: 0 }
    }
}

impl SimpleCount {
    /// The same with this [`tolerance`](Self::tolerance).
    #[must_use]
    pub fn with_tolerance(self, bits: f64) -> Self {
        Self { tolerance: Some(bits), ..self }
    }

    /// For a count that the caller did not ask for, and so cannot be refused.
    pub(super) fn without_limit() -> Self {
        Self { max_seconds: f64::INFINITY, ..Self::default() }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.tolerance.map_or(Ok(()), |bits| check_positive("tolerance", bits))?;
        check_positive("max_seconds", self.max_seconds)
    }
}

/// The logarithm of a number of graphs, in bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub bits: f64,
    pub error: f64,
}

/// One ensemble, ready to be counted.
#[derive(Debug)]
pub(super) struct Counter {
    model: Model,
    free: FreePart,
    moves: Moves,
    /// `log Ω` of the free part.
    matching_bits: f64,
    default_tolerance: f64,
}

impl Counter {
    /// For an undirected `graph` with these `constraints`, and its `onion` if the model has layers.
    pub fn new(
        graph: &Graph,
        model: Model,
        constraints: &Constraints,
        onion: Option<&Onion>,
        progress: Progress,
    ) -> Result<Self> {
        let group_of =
            if model == Model::Cm { bands(graph) } else { constraints.node_groups().collect() };
        let free = FreePart::new(graph, group_of, progress)?;
        let moves = Moves::new(graph, &free, onion, |_| true);
        let matching_bits = Formula::of_free_part(&free, constraints).ln(progress)? / LN_2;
        let edges = pairs_and_edges(graph).1 as f64;
        let default_tolerance = TOLERANCE_PER_ROOT_EDGE * edges.sqrt();
        Ok(Self { model, free, moves, matching_bits, default_tolerance })
    }

    /// Makes longer and longer trips, until the error is within the tolerance or an estimate
    /// `is_enough`. Each model has the same random numbers, so that equal ensembles tie exactly.
    pub fn estimate(
        &self,
        settings: &SimpleCount,
        is_enough: impl Fn(Estimate) -> bool,
        mut progress: Progress,
    ) -> Result<Estimate> {
        let links = self.moves.movable_links() as f64;
        if links == 0.0 {
            return progress.advance(1.0).map(|()| Estimate { bits: 0.0, error: 0.0 });
        }
        let tolerance = settings.tolerance.unwrap_or(self.default_tolerance);
        let least = (LEAST_STEPS_PER_LINK * links).max(LEAST_STEPS);
        let allowed = settings.max_seconds * STEPS_PER_SECOND;
        let most = match settings.tolerance {
            Some(_) => allowed,
            None => allowed.min(DEFAULT_MOST_STEPS_PER_LINK * links.max(DEFAULT_LEAST_LINKS)),
        };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
        let (mut steps, mut needed) = ((FIRST_STEPS_PER_LINK * links).max(LEAST_STEPS), least);
        let (mut share, mut foreseen) = (0.05, 0.0);
        loop {
            if needed > allowed {
                let work = format!("counting the simple graphs of this {} ensemble", self.model);
                let hints = ["tolerance", "max_seconds"].map(Hint::any);
                return Err(too_slow(&work, needed / STEPS_PER_SECOND, settings.max_seconds)
                    .advise("raise {} or {}", hints));
            }
            let mut estimate = self.round_trip(steps, &mut rng, progress.part(share))?;
            progress = progress.part(1.0 - share);
            // Stopping at the first error that happens to be small would understate it.
            estimate.error = estimate.error.max(estimate.error.hypot(foreseen) / SQRT_2);
            let is_last = steps >= most && settings.tolerance.is_none();
            if is_enough(estimate) || is_last || (estimate.error <= tolerance && steps >= least) {
                return progress.advance(1.0).map(|()| estimate);
            }
            // The least steps that any error takes, up to a constant factor.
            let cost = |error: f64| 1.0 / (error * error.min(NOISE_LEVEL));
            if settings.tolerance.is_some() {
                needed = least.max(steps * cost(tolerance) / cost(estimate.error));
            }
            let wanted = least.max(steps * (1.3 * (estimate.error / tolerance).powi(2)).max(1.5));
            let next = wanted.min(8.0 * steps).min(most);
            let inverse_cost = steps / next / cost(estimate.error);
            foreseen = inverse_cost.sqrt().max(inverse_cost / NOISE_LEVEL);
            (steps, share) = (next, 0.8 * next / wanted.min(most));
        }
    }

    fn round_trip(
        &self,
        steps: f64,
        rng: &mut Xoshiro256PlusPlus,
        progress: Progress,
    ) -> Result<Estimate> {
        let per_section = (steps / (2 * SECTIONS * BATCH) as f64).ceil() as usize;
        let points = SECTIONS * per_section;
        let mut chain = Multigraph::new(&self.free, &self.moves)?;
        let mut ways = [[0.0; SECTIONS]; 2];
        for (way, sections) in ways.iter_mut().enumerate() {
            for point in (0..points).map(|done| if way == 0 { done } else { points - 1 - done }) {
                let middle = point as f64 + 0.5;
                let defects = chain.step((middle / points as f64).powi(4), rng);
                sections[point / per_section] += 4.0 * defects / middle / LN_2;
                if point % per_section == 0 {
                    progress.advance(0.5 / SECTIONS as f64)?;
                }
                progress.check()?;
            }
        }
        let [up, down] = ways;
        let half_gaps: Vec<f64> = up.iter().zip(down).map(|(up, down)| (down - up) / 2.0).collect();
        let variance = |run| half_gaps.chunks(run).map(|run| run.iter().sum::<f64>().powi(2)).sum();
        // A defect lives for about as many steps as there are links. So this is what one would have
        // added, in an ensemble where they are too rare to have come up.
        let unseen = 4.0 * self.moves.movable_links() as f64 / steps;
        let surplus = up.iter().chain(&down).sum::<f64>() / 2.0;
        Ok(Estimate {
            bits: (self.matching_bits - surplus).max(0.0),
            error: f64::max(variance(1), variance(RUN)).sqrt().hypot(unseen),
        })
    }
}
