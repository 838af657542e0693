//! Samples of a model: first their edges, and then their lengths.

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::pairs::{Pairs, stream};
use crate::ensemble::builder_like;
use crate::ensemble::chain::Walk;
use crate::error::Hint;
use crate::memory::try_with_capacity;
use crate::{Error, Graph, Model, Progress, Result};

/// The longest chain that a caller may ask for, for each edge.
const MAX_STEPS_PER_EDGE: f64 = 1e9;
/// The bytes that a sample takes beyond its arrays: the allocator's rounding, the lists that hold it,
/// and the objects that a caller wraps round it.
const SAMPLE_OVERHEAD: usize = 640;
/// The most bytes that a running chain and the making of its graph take for each edge.
const WORKING_BYTES_PER_EDGE: usize = 200;

/// Draws simple graphs from a model of one graph, on the same nodes and sides. A sample takes
/// `O(N + E)` time and memory.
///
/// A directed graph keeps its in- and out-degrees under [`Model::Cm`], and its number of edges under
/// [`Model::Er`]; the other models need every edge to go both ways. Lengths are dealt out at random
/// among each sample's edges. Under a directed [`Model::Cm`], each stays with its source.
///
/// ```
/// use netportrait::{Graph, Model, Progress, Sampler};
///
/// let ring: Vec<_> = (0..20).map(|node| [node, (node + 1) % 20]).collect();
/// let ring = Graph::from_edges(20, &ring)?;
/// let sampler = Sampler::new(&ring, Model::Cm, None, Progress::NONE)?;
/// for sample in sampler.draw_many(7, 3, Progress::NONE)? {
///     assert!(sample != ring && (0..20).all(|node| sample.neighbors(node).len() == 2));
/// }
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Debug)]
pub struct Sampler {
    graph: Graph,
    /// The undirected graph that is sampled in place of `graph`, if the model needs one.
    undirected: Option<Graph>,
    edges: EdgeDraw,
    lengths_stay_with_sources: bool,
}

#[derive(Debug)]
enum EdgeDraw {
    /// All graphs of the ensemble have the same edges.
    Fixed,
    Uniform(Pairs),
    Chain(Box<Walk>),
}

impl Sampler {
    /// Prepares the chain. Each sample is `steps_per_edge` attempted swaps away from `graph`, for each
    /// edge that can move. The default is 20, or 60 with layers. Edges that all graphs of the ensemble
    /// have are left out, and where most pairs of nodes are joined, the missing edges move instead.
    ///
    /// # Errors
    /// If the graph has no nodes or has one-way edges that the model cannot take, or if
    /// `steps_per_edge` is given for [`Model::Er`], which needs no chain.
    pub fn new(
        graph: &Graph,
        model: Model,
        steps_per_edge: Option<f64>,
        progress: Progress,
    ) -> Result<Self> {
        if graph.num_nodes() == 0 {
            return Err(Error::EmptyGraph);
        }
        check_steps(model, steps_per_edge)?;
        let needs_undirected = graph.is_directed() && !matches!(model, Model::Cm | Model::Er);
        let undirected = needs_undirected.then(|| undirected(graph)).transpose()?;
        let source = undirected.as_ref().unwrap_or(graph);
        let edges = if model != Model::Er {
            let walk = Walk::new(source, model, steps_per_edge, progress)?;
            walk.map_or(EdgeDraw::Fixed, |walk| EdgeDraw::Chain(Box::new(walk)))
        } else if [0, graph.num_pairs()].contains(&(graph.num_edges() as u64)) {
            EdgeDraw::Fixed
        } else {
            EdgeDraw::Uniform(Pairs::of(graph))
        };
        let lengths_stay_with_sources = graph.is_directed() && model == Model::Cm;
        Ok(Self { graph: graph.clone(), undirected, edges, lengths_stay_with_sources })
    }

    /// The graph whose model this is.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The number of steps behind each sample; 0 where no chain is needed.
    pub fn steps(&self) -> u64 {
        if let EdgeDraw::Chain(walk) = &self.edges { walk.steps() } else { 0 }
    }

    /// Whether every sample is known to be the graph itself.
    pub fn is_constant(&self) -> bool {
        let all_equal = |lengths: &[f64]| lengths.iter().all(|&length| length == lengths[0]);
        matches!(self.edges, EdgeDraw::Fixed)
            && lengths_of(&self.graph).is_none_or(|mut lengths| {
                self.piles(&self.graph, &mut lengths).iter().all(|pile| all_equal(pile))
            })
    }

    /// Sample number `index` of those that `seed` gives. It does not depend on any other.
    pub fn draw(&self, seed: u64, index: u64, progress: Progress) -> Result<Graph> {
        let (source, mut rng) =
            (self.undirected.as_ref().unwrap_or(&self.graph), stream(seed, index));
        let mut edges = self.draw_edges(source, &mut rng, progress)?;
        let mut lengths = lengths_of(source);
        if let Some(lengths) = &mut lengths {
            self.piles(source, lengths).into_iter().for_each(|pile| pile.shuffle(&mut rng));
            if self.lengths_stay_with_sources {
                edges.sort_by_key(|&[source, _]| source);
            }
        }
        builder_like(&self.graph)
            .both_ways(!source.is_directed())
            .weights(lengths.as_deref())
            .progress(progress)
            .build(&edges)
    }

    /// The first `size` samples of `seed`, drawn in parallel.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] at once, if they would not fit.
    pub fn draw_many(&self, seed: u64, size: usize, progress: Progress) -> Result<Vec<Graph>> {
        let (nodes, arcs) = (self.graph.num_nodes(), self.graph.adjacency().values().len());
        let arrays = 5 * nodes + if self.graph.is_weighted() { 12 * arcs } else { 4 * arcs };
        // Allocations are rounded up by as much as a quarter.
        let each = (arrays + arrays / 4 + SAMPLE_OVERHEAD) as u128;
        let working = WORKING_BYTES_PER_EDGE * self.graph.num_edges();
        let working = (working * rayon::current_num_threads().min(size)) as u128;
        // No one sample is large enough to be refused, so ask once for the room that all will take.
        drop(try_with_capacity::<u8>(each * size as u128 + working, "the list of samples")?);
        let draw = |index| self.draw(seed, index as u64, progress.each_of(size));
        (0..size).into_par_iter().map(draw).collect()
    }

    fn draw_edges(
        &self,
        source: &Graph,
        rng: &mut impl Rng,
        progress: Progress,
    ) -> Result<Vec<[u32; 2]>> {
        let edges = match &self.edges {
            EdgeDraw::Chain(walk) => return walk.run(rng, progress),
            EdgeDraw::Fixed => source.edges().collect(),
            EdgeDraw::Uniform(pairs) => {
                let (len, amount) = (source.num_pairs() as usize, source.num_edges());
                let indices = rand::seq::index::sample(rng, len, amount);
                indices.iter().map(|index| pairs.at(index as u64)).collect()
            }
        };
        progress.advance(1.0).map(|()| edges)
    }

    /// Splits the `lengths` of a graph's edges into the piles that are each dealt out on their own.
    fn piles<'a>(&self, graph: &Graph, mut lengths: &'a mut [f64]) -> Vec<&'a mut [f64]> {
        if !self.lengths_stay_with_sources {
            return vec![lengths];
        }
        graph.adjacency().iter().filter_map(|row| lengths.split_off_mut(..row.len())).collect()
    }
}

fn check_steps(model: Model, steps_per_edge: Option<f64>) -> Result<()> {
    let rule = match steps_per_edge {
        Some(_) if model == Model::Er => {
            "does not apply to the baseline, which needs no chain".into()
        }
        Some(steps) if !(steps > 0.0 && steps <= MAX_STEPS_PER_EDGE) => {
            format!("must be above 0 and at most {MAX_STEPS_PER_EDGE:e}, not {steps}")
        }
        _ => return Ok(()),
    };
    Err(Error::bad_option("steps_per_edge", rule))
}

fn lengths_of(graph: &Graph) -> Option<Vec<f64>> {
    graph.edge_lengths().map(Iterator::collect)
}

/// The undirected graph that a directed one stands for, if each edge has an equal reverse.
fn undirected(graph: &Graph) -> Result<Graph> {
    let (edges, lengths) = (graph.edges().collect::<Vec<_>>(), lengths_of(graph));
    let builder = builder_like(graph).both_ways(true).weights(lengths.as_deref());
    if builder.build(&edges)? != *graph {
        let hints = [Hint::choice("model", Model::Cm), Hint::flag("directed", false)];
        return Err(Error::invalid(
            "this graph has edges that go one way only, or whose two directions differ in length, \
             which only \"cm\" or \"er\" can keep",
        )
        .advise("pass {}, or {} to ignore directions", hints));
    }
    builder.directed(false).build(&edges)
}
