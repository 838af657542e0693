//! Random graphs from the [models](crate::ensemble) of a graph, and small random changes to one.
//!
//! The four configuration models share one Markov chain of edge swaps, whose steps take constant
//! time and whose limit is uniform on the simple graphs that it can reach. For the plain and the
//! correlated model those are all that meet the constraints. For the layered ones no proof is known,
//! and no exception either. The Erdős-Rényi model is drawn directly. A running chain takes about 40
//! bytes an edge, or up to 140 where a bit for each pair of nodes is faster.

mod edges;
mod places;
mod rewire;
mod swaps;
mod turns;

use std::borrow::Cow;

use rand::SeedableRng;
use rand::rngs::{ChaCha8Rng, Xoshiro256PlusPlus};
use rayon::prelude::*;

use places::Places;
pub use rewire::{Rewiring, rewire};
use swaps::{BATCH, Swaps, is_fixed_by_degrees};

use crate::error::Hint;
use crate::{Error, Graph, GraphBuilder, Model, Progress, Result};

/// The default length of a chain on a sparse graph, for each edge that can move.
const STEPS_PER_EDGE: f64 = 20.0;
/// The same with layers, which refuse more moves.
const LAYERED_STEPS_PER_EDGE: f64 = 60.0;
/// Denser graphs get longer chains, up to 25 times. Past this density, the gaps move instead.
const MAX_CROWDING: f64 = 0.96;
/// The longest chain that a caller may ask for, for each edge.
const MAX_STEPS_PER_EDGE: f64 = 1e9;
/// Steps between two reports of progress.
const STEPS_PER_REPORT: u64 = 1 << 14;

/// Draws simple graphs from a model of one graph, on the same nodes.
///
/// A directed graph keeps its in- and out-degrees under [`Model::Cm`], and its number of edges under
/// [`Model::Er`]; the other models need every edge to go both ways. Lengths are carried along: in a
/// swap each stays with the stub that was picked, which in a directed graph is the source.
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
pub struct Sampler {
    graph: Graph,
    method: Method,
}

enum Method {
    /// The ensemble holds this graph alone.
    Copy,
    UniformPairs,
    Chain {
        swaps: Swaps,
        steps: u64,
    },
    /// A sample of the gaps in a nearly complete graph, which swaps of its edges would rarely hit.
    /// The gaps fix the degrees and the edges between degrees, but neither layers nor lengths.
    Complement {
        places: Places,
        gaps: Box<Sampler>,
    },
}

impl Method {
    /// The choice and the length of the chain depend on the constraints alone, so that a graph and
    /// its samples get the same. The `mixing_of_*` benchmarks hold the evidence for the constants.
    fn swapping(
        graph: &Graph,
        model: Model,
        steps_per_edge: Option<f64>,
        progress: Progress,
    ) -> Result<Self> {
        let places = Places::of(graph);
        if places.density(graph) > MAX_CROWDING && !model.is_layered() && !graph.is_weighted() {
            let gaps = Sampler::new(&places.complement(graph)?, model, steps_per_edge, progress)?;
            return Ok(Self::Complement { places, gaps: Box::new(gaps) });
        }
        let room = 1.0 - places.crowding(graph).min(MAX_CROWDING);
        let swaps = Swaps::new(graph, model, room.recip(), progress)?;
        let sparse = if model.is_layered() { LAYERED_STEPS_PER_EDGE } else { STEPS_PER_EDGE };
        let per_edge = steps_per_edge.unwrap_or(sparse / room);
        Ok(match (per_edge * swaps.movable_edges() as f64).ceil() as u64 {
            0 => Self::Copy,
            steps => Self::Chain { swaps, steps },
        })
    }
}

impl Sampler {
    /// Prepares the chain. Each sample is `steps_per_edge` attempted swaps, for each edge that can
    /// move, away from `graph`. The default is 20, or 60 with layers, and up to 25 times that in
    /// dense graphs, where most attempts fail. It is the same for all graphs of an ensemble. In a
    /// nearly complete graph without layers or lengths, the missing edges are swapped instead.
    ///
    /// # Errors
    /// If the graph has no nodes, or has one-way edges that the model cannot take.
    pub fn new(
        graph: &Graph,
        model: Model,
        steps_per_edge: Option<f64>,
        progress: Progress,
    ) -> Result<Self> {
        if graph.num_nodes() == 0 {
            return Err(Error::EmptyGraph);
        }
        if let Some(steps) = steps_per_edge.filter(|&s| !(s > 0.0 && s <= MAX_STEPS_PER_EDGE)) {
            return Err(Error::bad_option(
                "steps_per_edge",
                format!("must be above 0 and at most {MAX_STEPS_PER_EDGE:e}, not {steps}"),
            ));
        }
        let source = match model {
            Model::Cm | Model::Er => Cow::Borrowed(graph),
            _ => undirected(graph)?,
        };
        let method = match model {
            Model::Er if graph.num_edges() as u64 == num_pairs(graph) && !graph.is_weighted() => {
                Method::Copy
            }
            Model::Er => Method::UniformPairs,
            _ if is_fixed_by_degrees(graph) => Method::Copy,
            _ => Method::swapping(&source, model, steps_per_edge, progress)?,
        };
        Ok(Self { graph: graph.clone(), method })
    }

    /// The graph whose model this is.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The number of steps behind each sample; 0 where no chain is needed.
    pub fn steps(&self) -> u64 {
        match &self.method {
            Method::Chain { steps, .. } => *steps,
            Method::Complement { gaps, .. } => gaps.steps(),
            Method::Copy | Method::UniformPairs => 0,
        }
    }

    /// Whether every sample is known to be the graph itself.
    pub fn is_constant(&self) -> bool {
        matches!(self.method, Method::Copy)
    }

    /// Sample number `index` of those that `seed` gives. It does not depend on any other.
    pub fn draw(&self, seed: u64, index: u64, progress: Progress) -> Result<Graph> {
        let mut rng = stream(seed, index);
        let sample = match &self.method {
            Method::Copy => progress.advance(1.0).map(|()| self.graph.clone()),
            Method::UniformPairs => {
                progress.advance(1.0).and_then(|()| uniform_pairs(&self.graph, &mut rng))
            }
            Method::Chain { swaps, steps } => run_chain(swaps, *steps, &mut rng, progress),
            Method::Complement { places, gaps } => {
                places.complement(&gaps.draw(seed, index, progress)?)
            }
        }?;
        if sample.is_directed() == self.graph.is_directed() {
            Ok(sample)
        } else {
            with_direction(&sample, true)
        }
    }

    /// The first `size` samples of `seed`, drawn in parallel.
    pub fn draw_many(&self, seed: u64, size: usize, progress: Progress) -> Result<Vec<Graph>> {
        let arc_bytes = if self.graph.is_weighted() { 12 } else { 4 };
        let each = size_of::<Graph>()
            + 4 * self.graph.num_nodes()
            + arc_bytes * self.graph.adjacency().values().len();
        // No one sample is large enough to be refused, so ask once for the room that all will take.
        if Vec::<u8>::new().try_reserve_exact(each.saturating_mul(size)).is_err() {
            return Err(Error::OutOfMemory {
                what: "the list of samples",
                bytes: each as u128 * size as u128,
            });
        }
        let draw = |index| self.draw(seed, index as u64, progress.each_of(size));
        (0..size).into_par_iter().map(draw).collect()
    }
}

fn run_chain(
    swaps: &Swaps,
    steps: u64,
    rng: &mut Xoshiro256PlusPlus,
    progress: Progress,
) -> Result<Graph> {
    let mut state = swaps.start();
    for done in (0..steps).step_by(STEPS_PER_REPORT as usize) {
        let count = (steps - done).min(STEPS_PER_REPORT) as usize;
        for done in (0..count).step_by(BATCH) {
            swaps.step(&mut state, (count - done).min(BATCH), rng);
        }
        progress.advance(count as f64 / steps as f64)?;
    }
    state.edges.into_graph()
}

/// A fast generator for one sample, seeded from a stream of its own.
pub(crate) fn stream(seed: u64, index: u64) -> Xoshiro256PlusPlus {
    let mut streams = ChaCha8Rng::seed_from_u64(seed);
    streams.set_stream(index);
    Xoshiro256PlusPlus::from_rng(&mut streams)
}

/// The number of places for an edge.
fn num_pairs(graph: &Graph) -> u64 {
    let nodes = graph.num_nodes() as u64;
    nodes * (nodes - 1) / if graph.is_directed() { 1 } else { 2 }
}

/// Numbers the places for an edge: first all that reach one node further round a ring, then two...
fn pair_at(index: u64, num_nodes: usize) -> [u32; 2] {
    let nodes = num_nodes as u64;
    let (from, reach) = (index % nodes, index / nodes + 1);
    [from as u32, ((from + reach) % nodes) as u32]
}

/// As many edges as `graph` has, with its lengths, in places drawn without replacement.
fn uniform_pairs(graph: &Graph, rng: &mut Xoshiro256PlusPlus) -> Result<Graph> {
    let places = rand::seq::index::sample(rng, num_pairs(graph) as usize, graph.num_edges());
    let pairs: Vec<_> =
        places.iter().map(|index| pair_at(index as u64, graph.num_nodes())).collect();
    let lengths: Option<Vec<_>> = graph.edge_lengths().map(Iterator::collect);
    GraphBuilder::new(graph.num_nodes())
        .directed(graph.is_directed())
        .weights(lengths.as_deref())
        .build(&pairs)
}

/// The undirected graph that a directed one stands for, if each edge has an equal reverse.
fn undirected(graph: &Graph) -> Result<Cow<'_, Graph>> {
    if !graph.is_directed() {
        return Ok(Cow::Borrowed(graph));
    }
    let undirected = with_direction(graph, false)?;
    if with_direction(&undirected, true)? != *graph {
        return Err(Error::invalid(
            "this graph has edges that go one way only, or whose two directions differ in length",
        )
        .advise(
            "choose the model \"cm\" or \"er\", or pass {} to ignore directions",
            [Hint::flag("directed", false)],
        ));
    }
    Ok(Cow::Owned(undirected))
}

/// The graph with every edge going both ways.
fn with_direction(graph: &Graph, directed: bool) -> Result<Graph> {
    let lengths: Option<Vec<_>> = graph.edge_lengths().map(Iterator::collect);
    GraphBuilder::new(graph.num_nodes())
        .directed(directed)
        .both_ways(true)
        .weights(lengths.as_deref())
        .build(&graph.edges().collect::<Vec<_>>())
}
