//! All shortest lengths of one weighted graph, block by block.

use std::sync::OnceLock;

use fearless_simd::Level;

use super::batches::in_batches;
use super::block::Found;
use super::dense::Square;
use super::dijkstra::Arcs;
use super::lanes::{LANES, Lanes};
use super::prune::useful_arcs;
use super::sweep::Links;
use super::worker::Worker;
use crate::graph::Rows;
use crate::parallel::share_out;
use crate::portrait::sources::count_sources;
use crate::{Graph, Progress, Result};

/// A graph made ready for searching.
pub struct Network {
    pub arcs: Arcs,
    is_symmetric: bool,
    links: OnceLock<Links>,
    /// Neighbours come together.
    pub sources: Vec<u32>,
    /// Every positive length of a path lies between these.
    pub bounds: [f64; 2],
    pub level: Level,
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
        let sources = in_batches(&arcs, progress)?;
        // The bits order as the lengths do, and those of 0 wrap round.
        let bits = arcs.values().iter().map(|&(_, length)| length.to_bits());
        let (below, most) = bits.fold((u64::MAX, 0), |(below, most), bits| {
            (below.min(bits.wrapping_sub(1)), most.max(bits))
        });
        let bounds =
            [f64::from_bits(below.wrapping_add(1)), f64::from_bits(most) * arcs.len() as f64];
        Ok(Self {
            arcs,
            is_symmetric,
            links: OnceLock::new(),
            sources,
            bounds,
            level: Level::new(),
        })
    }

    /// Made on first use, since a dense graph may never need them.
    pub fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::new(&self.arcs, self.is_symmetric))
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
        let square = Square::new(&self.arcs, self.sources.len(), memory / 4 * 3, progress)?;
        let memory = memory - square.as_ref().map_or(0, Square::bytes);
        let tables = memory / (self.arcs.len() * size_of::<Lanes>());
        let batches: Vec<_> = self.sources.chunks(LANES).collect();
        let max_workers = if tables == 0 { usize::MAX } else { tables };
        let workers = share_out(
            batches.len(),
            max_workers,
            || (Worker::new(self, square.as_ref(), tables > 0), new_state()),
            |(worker, state), index| {
                worker.search(batches[index], progress, |found| visit(state, found))?;
                progress.advance(1.0 / batches.len() as f64)
            },
        )?;
        let longest = workers.iter().map(|(worker, _)| worker.longest).fold(0.0, f64::max);
        Ok((workers.into_iter().map(|(_, state)| state).collect(), longest))
    }
}
