//! Tests of a graph, or of the divergence of two graphs, against a model.
//!
//! Samples that start from the graph itself resemble it until the chain has mixed, which would bias
//! a test. So the chain first runs from the graph to a starting state, and then from that state once
//! for each sample (Besag and Clifford's parallel method). The chain is reversible, so under the model
//! the graph is one more run from there. The graph and its samples, here called the members of the
//! test, are then exchangeable, and the p-value is valid however slowly the chain mixes.
//!
//! Each thread holds one sample at a time, and keeps only its portrait or its divergence.

mod result;

use std::borrow::Cow;
use std::ops::Range;

pub use result::{Alternative, NullResult};
use strum::{EnumString, VariantNames};

use crate::compare::Pairs;
use crate::parallel::share_out;
use crate::portrait::{Bins, lengths::DistinctLengths};
use crate::{
    Collection, Comparison, Error, Graph, Model, Portrait, PortraitOptions, Progress, Result,
    Sampler, portrait, portrait_divergence,
};

/// The most samples that a test may draw.
pub const MAX_RESAMPLES: usize = 1_000_000;

/// Portraits are compared in blocks of this many, which bounds the memory for their divergences.
const BLOCK: usize = 2048;

/// Which of two graphs the null distribution replaces by samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Randomize {
    /// Both, each from its own ensemble.
    #[default]
    Both,
    /// The first alone.
    First,
    /// The second alone.
    Second,
}

/// The settings of a test.
///
/// ```
/// use netportrait::{Graph, NullTest, Progress};
///
/// // A ring in which each node also knows its second neighbours is no typical graph of degree 4.
/// let links = |node| [[node, (node + 1) % 60], [node, (node + 2) % 60]];
/// let ring = Graph::from_edges(60, &(0..60).flat_map(links).collect::<Vec<_>>())?;
/// let result = NullTest::default().one_graph(&ring, Progress::NONE)?;
/// assert_eq!(result.pvalue, 1.0 / 200.0);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NullTest {
    /// The null model.
    pub model: Model,
    /// The number of samples, from 1 to [`MAX_RESAMPLES`].
    pub n_resamples: usize,
    /// The length of each chain, as for [`Sampler::new`].
    pub steps_per_edge: Option<f64>,
    /// Equal seeds give equal results.
    pub seed: u64,
    /// By default [`Alternative::Greater`] for one graph and [`Alternative::TwoSided`] for two.
    pub alternative: Option<Alternative>,
    /// Which of two graphs are sampled.
    pub randomize: Randomize,
    /// How portraits are made.
    pub portraits: PortraitOptions,
    /// How they are compared.
    pub comparison: Comparison,
}

impl Default for NullTest {
    fn default() -> Self {
        Self {
            model: Model::Cm,
            n_resamples: 199,
            steps_per_edge: None,
            seed: 0,
            alternative: None,
            randomize: Randomize::default(),
            portraits: PortraitOptions::default(),
            comparison: Comparison::default(),
        }
    }
}

impl NullTest {
    /// Is `graph` typical of its ensemble? Each member's score is its mean divergence from the
    /// others, and the statistic is the graph's. The cost is `n_resamples` chains and portraits,
    /// and a comparison of all their pairs.
    pub fn one_graph(&self, graph: &Graph, progress: Progress) -> Result<NullResult> {
        let portraits = self.member_portraits(graph, self.members(), progress.part(0.9))?;
        self.conclude_one(&portraits.iter().collect::<Vec<_>>(), progress.part(0.1))
    }

    /// Do the model's constraints explain the divergence of `a` and `b`? The null distribution holds
    /// the divergences between samples of the one and samples of the other. This does not ask whether
    /// the two come from one source: graphs that differ only in their degrees pass it.
    pub fn two_graphs(&self, a: &Graph, b: &Graph, progress: Progress) -> Result<NullResult> {
        self.conclude_two(self.member_divergences(a, b, self.members(), progress)?)
    }

    fn members(&self) -> Range<usize> {
        0..self.n_resamples.saturating_add(1)
    }

    /// Refuses settings that do not fit one or two `graphs`, before any work.
    #[doc(hidden)]
    pub fn check(&self, graphs: &[&Graph]) -> Result<()> {
        if !(1..=MAX_RESAMPLES).contains(&self.n_resamples) {
            return Err(Error::bad_option(
                "n_resamples",
                format!("must be from 1 to {MAX_RESAMPLES}, not {}", self.n_resamples),
            ));
        }
        if graphs.len() == 1 && self.randomize != Randomize::Both {
            return Err(Error::bad_option(
                "randomize",
                "chooses between two graphs, and there is one",
            ));
        }
        Collection::new(graphs.iter().copied(), &self.portraits)?
            .check_comparison(None, self.comparison)
    }

    /// A part of [`one_graph`](Self::one_graph) that can run on another machine: the portraits of
    /// some members, of which number 0 is the graph.
    #[doc(hidden)]
    pub fn member_portraits(
        &self,
        graph: &Graph,
        members: Range<usize>,
        progress: Progress,
    ) -> Result<Vec<Portrait>> {
        self.check(&[graph])?;
        let each = progress.each_of(members.len() + 1);
        let source = Source::sampled(self, graph, 0, each)?;
        let mut options = self.portraits.clone();
        if graph.is_weighted() && options.edges().is_none() {
            // Bins from the graph would single it out. Those of the start treat all members alike.
            let lengths = DistinctLengths::of(&[source.start()], &options, progress.part(0.0));
            let mut bins = lengths.map_err(Error::alone)?.place(options.bin_rule(), options.rtol);
            bins.edges.pop();
            bins.edges.push(f64::INFINITY);
            options = options.with_bins(Bins::Edges(bins.edges)).with_rtol(bins.rtol);
        }
        map_members(members, source.is_constant(), |member| {
            portrait(&*source.member(member, each.part(0.5))?, &options, each.part(0.5))
        })
    }

    /// The result from the [portraits of all members](Self::member_portraits), in order.
    #[doc(hidden)]
    pub fn conclude_one(&self, portraits: &[&Portrait], progress: Progress) -> Result<NullResult> {
        let mut scores = vec![0.0; portraits.len()];
        let blocks: Vec<_> = (0..).step_by(BLOCK).zip(portraits.chunks(BLOCK)).collect();
        let each = progress.each_of(blocks.len() * (blocks.len() + 1) / 2);
        for (index, &(top, rows)) in blocks.iter().enumerate() {
            for &(left, columns) in &blocks[index..] {
                let values = if left == top {
                    self.comparison.pairwise(rows, Pairs::Square, each)?
                } else {
                    self.comparison.pairwise(
                        &[rows, columns].concat(),
                        Pairs::Split(rows.len()),
                        each,
                    )?
                };
                for (row, values) in (top..).zip(values.chunks(columns.len())) {
                    scores[row] += values.iter().sum::<f64>();
                    if left != top {
                        scores[left..]
                            .iter_mut()
                            .zip(values)
                            .for_each(|(sum, value)| *sum += value);
                    }
                }
            }
        }
        scores.iter_mut().for_each(|sum| *sum /= portraits.len() as f64 - 1.0);
        NullResult::new(scores, self.alternative.unwrap_or(Alternative::Greater))
    }

    /// A part of [`two_graphs`](Self::two_graphs) that can run on another machine: the divergences
    /// of some pairs of members, of which number 0 is `a` and `b`.
    #[doc(hidden)]
    pub fn member_divergences(
        &self,
        a: &Graph,
        b: &Graph,
        members: Range<usize>,
        progress: Progress,
    ) -> Result<Vec<f64>> {
        self.check(&[a, b])?;
        let each = progress.each_of(members.len() + 1).part(0.25);
        let source = |index: usize, graph, unchanged| {
            let source = if self.randomize == unchanged {
                Ok(Source::fixed(graph))
            } else {
                Source::sampled(self, graph, index as u64, each)
            };
            source.map_err(|error| error.in_collection(index))
        };
        let sources = [source(0, a, Randomize::Second)?, source(1, b, Randomize::First)?];
        let constant = sources.iter().all(Source::is_constant);
        if a.is_weighted() {
            // Each pair has bins of its own, so no portrait serves twice.
            return map_members(members, constant, |member| {
                let (a, b) = (sources[0].member(member, each)?, sources[1].member(member, each)?);
                portrait_divergence(&a, &b, &self.portraits, self.comparison, each.part(2.0))
            });
        }
        let observed = |index, graph| {
            portrait(graph, &self.portraits, each).map_err(|e| e.in_collection(index))
        };
        let observed = [observed(0, a)?, observed(1, b)?];
        map_members(members, constant, |member| {
            let side = |index: usize| {
                if member == 0 || sources[index].is_constant() {
                    return each.advance(2.0).map(|()| Cow::Borrowed(&observed[index]));
                }
                portrait(&*sources[index].member(member, each)?, &self.portraits, each)
                    .map(Cow::Owned)
            };
            self.comparison.divergence(&*side(0)?, &*side(1)?)
        })
    }

    /// The result from the [divergences of all members](Self::member_divergences), in order.
    #[doc(hidden)]
    pub fn conclude_two(&self, divergences: Vec<f64>) -> Result<NullResult> {
        NullResult::new(divergences, self.alternative.unwrap_or(Alternative::TwoSided))
    }
}

/// Where one graph's members come from.
struct Source<'a> {
    graph: &'a Graph,
    /// It draws from the starting state. Without one, every member is the graph.
    sampler: Option<Sampler>,
    seed: u64,
    /// The sample number of the starting state; the members' numbers follow it.
    first_draw: u64,
}

impl<'a> Source<'a> {
    fn fixed(graph: &'a Graph) -> Self {
        Self { graph, sampler: None, seed: 0, first_draw: 0 }
    }

    /// Each `side` of a test has random numbers of its own.
    fn sampled(test: &NullTest, graph: &'a Graph, side: u64, progress: Progress) -> Result<Self> {
        let sampler_of =
            |from: &Graph| Sampler::new(from, test.model, test.steps_per_edge, progress.part(0.0));
        let (to_start, seed, first_draw) = (sampler_of(graph)?, test.seed, side << 32);
        if to_start.is_constant() {
            return Ok(Self::fixed(graph));
        }
        let sampler = Some(sampler_of(&to_start.draw(seed, first_draw, progress)?)?);
        Ok(Self { graph, sampler, seed, first_draw })
    }

    fn is_constant(&self) -> bool {
        self.sampler.is_none()
    }

    fn start(&self) -> &Graph {
        self.sampler.as_ref().map_or(self.graph, Sampler::graph)
    }

    fn member(&self, member: usize, progress: Progress) -> Result<Cow<'a, Graph>> {
        match &self.sampler {
            Some(sampler) if member > 0 => {
                sampler.draw(self.seed, self.first_draw + member as u64, progress).map(Cow::Owned)
            }
            _ => progress.advance(1.0).map(|()| Cow::Borrowed(self.graph)),
        }
    }
}

/// The values of some members in order, from one member at a time on each thread. If they are known
/// to be `constant`, the first stands for all.
fn map_members<T: Clone + Send>(
    members: Range<usize>,
    constant: bool,
    value: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if constant {
        return Ok(vec![value(0)?; members.len()]);
    }
    let found = share_out(members.len(), usize::MAX, Vec::new, |found, task| {
        found.push((task, value(members.start + task)?));
        Ok(())
    })?;
    let mut found: Vec<_> = found.into_iter().flatten().collect();
    found.sort_unstable_by_key(|&(task, _)| task);
    Ok(found.into_iter().map(|(_, value)| value).collect())
}
