//! All shortest lengths of one weighted graph, block by block.

use fearless_simd::{Level, dispatch};

use super::batches::in_batches;
use super::dense::Square;
use super::dijkstra::{Arcs, Dijkstra};
use super::lanes::{LANES, Lanes};
use super::order::Order;
use super::prune::useful_arcs;
use super::sweep::Sweep;
use crate::graph::Rows;
use crate::parallel::share_out;
use crate::portrait::sources::count_sources;
use crate::{Error, Graph, Progress, Result};

/// After a batch on which sweeps did not pay, this many go to Dijkstra's algorithm unasked.
const BACK_OFF: usize = 16;

/// Lengths from `width` sources, interleaved. Those of missing paths are infinite or left out.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub lengths: &'a [f64],
    pub width: usize,
}

/// A graph made ready for searching.
pub struct Network {
    pub arcs: Arcs,
    incoming: Incoming,
    /// Neighbours come together.
    pub sources: Vec<u32>,
    level: Level,
}

/// The arcs into each node.
enum Incoming {
    SameAsOutgoing,
    Sparse(Arcs),
    Dense(Square),
}

impl Network {
    pub fn new(graph: &Graph, chosen: &[bool], memory: usize, progress: Progress) -> Result<Self> {
        let mut arcs = Rows::with_capacity(graph.num_nodes(), graph.adjacency().values().len());
        for node in 0..graph.num_nodes() as u32 {
            let lengths = graph.lengths(node).unwrap_or_default().iter().copied();
            arcs.push_row(graph.neighbors(node).iter().copied().zip(lengths));
        }
        let useful = useful_arcs(&arcs, count_sources(chosen), memory, progress)?;
        let is_symmetric = useful.is_none() && !graph.is_directed();
        let mut network = Self::from_arcs(useful.unwrap_or(arcs), is_symmetric, progress)?;
        network.sources.retain(|&node| chosen[node as usize]);
        Ok(network)
    }

    pub fn from_arcs(arcs: Arcs, is_symmetric: bool, progress: Progress) -> Result<Self> {
        let turned = || arcs.entries().map(|(from, (to, length))| (to, (from, length)));
        let incoming = match Square::new(&arcs) {
            Some(square) => Incoming::Dense(square),
            None if is_symmetric => Incoming::SameAsOutgoing,
            None => Incoming::Sparse(Arcs::group(arcs.len(), turned())),
        };
        let sources = match incoming {
            Incoming::Dense(_) => (0..arcs.len() as u32).collect(),
            _ => in_batches(&arcs, progress)?,
        };
        Ok(Self { arcs, incoming, sources, level: Level::new() })
    }

    #[cfg(test)]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Searches from every source, with tables of at most `memory` bytes in all, and hands each
    /// result to `visit` with one worker's state. Returns the states and the longest length.
    pub fn search<State: Send>(
        &self,
        memory: usize,
        progress: Progress,
        new_state: impl Fn() -> State + Sync,
        visit: impl Fn(&mut State, Found) -> Result<()> + Sync,
    ) -> Result<(Vec<State>, f64)> {
        let tables = memory / (self.arcs.len() * size_of::<Lanes>());
        let batches: Vec<_> = self.sources.chunks(LANES).collect();
        let arcs = self.arcs.values().iter().map(|&(_, length)| length.to_bits());
        let longest_arc = f64::from_bits(arcs.clone().max().unwrap_or(0));
        let shortest_arc = f64::from_bits(arcs.filter(|&bits| bits > 0).min().unwrap_or(0));
        let longest_path = longest_arc * self.arcs.len() as f64;
        let new_worker = || Worker {
            network: self,
            may_overflow: (2.0 * longest_path).is_infinite(),
            dijkstra: Dijkstra::new(self.arcs.len()),
            order: Order::new(self.arcs.len(), shortest_arc, longest_path),
            sweep: Sweep::default(),
            table: Vec::new(),
            back_off: if tables == 0 { usize::MAX } else { 0 },
            longest: 0.0,
        };
        let max_workers = if tables == 0 { usize::MAX } else { tables };
        let workers = share_out(
            batches.len(),
            max_workers,
            || (new_worker(), new_state()),
            |(worker, state), index| {
                worker.search(batches[index], progress, |found| visit(state, found))?;
                progress.advance(1.0 / batches.len() as f64)
            },
        )?;
        let longest = workers.iter().map(|(worker, _)| worker.longest).fold(0.0, f64::max);
        Ok((workers.into_iter().map(|(_, state)| state).collect(), longest))
    }
}

/// The result of one search from one or more sources.
pub struct Found<'a> {
    pub sources: &'a [u32],
    /// The nodes that the rows of `block` belong to.
    pub nodes: &'a [u32],
    pub block: Block<'a>,
}

struct Worker<'a> {
    network: &'a Network,
    may_overflow: bool,
    dijkstra: Dijkstra,
    order: Order,
    sweep: Sweep,
    /// The lengths to the nodes of the order.
    table: Vec<Lanes>,
    /// How many batches are to go without sweeps.
    back_off: usize,
    longest: f64,
}

impl Worker<'_> {
    fn search(
        &mut self,
        sources: &[u32],
        progress: Progress,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let arcs = &self.network.arcs;
        if self.back_off == 0 && !self.may_overflow {
            if self.sweep(sources, progress)? {
                let block = Block { lengths: bytemuck::cast_slice(&self.table), width: LANES };
                return visit(Found { sources, nodes: &self.order.nodes, block });
            }
        } else {
            self.back_off = self.back_off.saturating_sub(1);
        }

        let mut lengths = Vec::new();
        for sources in sources.chunks(1) {
            self.dijkstra.search(arcs, sources[0], progress)?;
            if self.may_overflow {
                check_overflow(arcs, &self.dijkstra)?;
            }
            lengths.clear();
            lengths.extend(self.dijkstra.found());
            self.longest = self.longest.max(lengths[lengths.len() - 1]);
            visit(Found {
                sources,
                nodes: &self.dijkstra.settled,
                block: Block { lengths: &lengths, width: 1 },
            })?;
        }
        Ok(())
    }

    /// Returns whether the sweeps finished.
    fn sweep(&mut self, sources: &[u32], progress: Progress) -> Result<bool> {
        let Network { arcs, incoming, level, .. } = self.network;
        let table = &mut self.table;
        // `one_search` is Dijkstra's algorithm for one source, counted in arcs of a sweep: its arcs, then
        // its heap, which a node of a dense graph enters several times.
        let (work, one_search) = if let Incoming::Dense(square) = incoming {
            self.order.take_all();
            let entries = (arcs.values().len() / arcs.len()).ilog2() as usize;
            let one_search = arcs.values().len() / 2 + arcs.len() * 16 * entries;
            let limit = LANES * one_search;
            (
                dispatch!(*level, simd => square.search(simd, table, sources, limit, progress))?,
                one_search,
            )
        } else {
            self.order.find(arcs, sources, progress)?;
            let order = &self.order.nodes[..];
            let heap_levels = (self.order.widest / sources.len() + 1).ilog2() as usize;
            let scan: usize = order.iter().map(|&node| arcs.span(node).len()).sum();
            let one_search = scan / 2 + order.len() * (1 + 2 * heap_levels);
            let both = [arcs, if let Incoming::Sparse(turned) = incoming { turned } else { arcs }];
            let (nodes, limit) = ([sources, order], LANES * one_search);
            (
                dispatch!(*level, simd => self.sweep.search(simd, both, table, nodes, limit, progress))?,
                one_search,
            )
        };
        let Some(work) = work else {
            self.back_off = BACK_OFF;
            return Ok(false);
        };
        let (paths, longest) = dispatch!(*level, _ => count_and_longest(table));
        self.longest = self.longest.max(longest);

        // Where the sources reach different nodes, most lanes idle.
        if work + 2 * one_search > one_search * paths.div_ceil(table.len()) {
            self.back_off = BACK_OFF;
        }
        Ok(true)
    }
}

/// The number of finite lengths, and the largest of them.
#[inline(always)]
fn count_and_longest(table: &[Lanes]) -> (usize, f64) {
    let (mut counts, mut longest) = ([0; LANES], [0.0; LANES]);
    for row in table.iter().map(|lanes| lanes.0.as_flattened()) {
        for lane in 0..LANES {
            let is_finite = row[lane] < f64::INFINITY;
            let length = if is_finite { row[lane] } else { 0.0 };
            counts[lane] += usize::from(is_finite);
            longest[lane] = if length > longest[lane] { length } else { longest[lane] };
        }
    }
    (counts.iter().sum(), longest.into_iter().fold(0.0, f64::max))
}

/// A neighbour of a reached node can only seem out of reach if its length overflowed.
fn check_overflow(arcs: &Arcs, dijkstra: &Dijkstra) -> Result<()> {
    let mut targets = dijkstra.settled.iter().flat_map(|&node| &arcs[node]);
    if targets.all(|&(next, _)| dijkstra.lengths[next as usize].is_finite()) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the length of a shortest path overflows past {:e}; rescale the weights",
        f64::MAX
    )))
}
