//! One thread's searches, by the fastest of three methods: rounds through a [`Square`], then sweeps, and
//! where those do not pay either, Dijkstra's algorithm.

use fearless_simd::dispatch;

use super::block::{Block, Found};
use super::dense::Square;
use super::dijkstra::{Arcs, Dijkstra};
use super::lanes::{LANES, Lanes};
use super::order::Order;
use super::search::Network;
use super::sweep::{Effort, Sweep};
use crate::{Error, Progress, Result};

/// After a batch on which sweeps did not pay, this many go to Dijkstra's algorithm unasked.
const BACK_OFF: usize = 16;

pub struct Worker<'a> {
    network: &'a Network,
    may_overflow: bool,
    /// For as long as it pays.
    square: Option<&'a Square>,
    sweep: Sweep,
    /// How many batches are to go without sweeps.
    back_off: usize,
    dijkstra: Dijkstra,
    table: Vec<Lanes>,
    /// Of the lengths found so far.
    pub longest: f64,
}

impl<'a> Worker<'a> {
    /// Without memory for a table, or where a sum may overflow, it uses Dijkstra's algorithm alone.
    pub fn new(network: &'a Network, square: Option<&'a Square>, has_table: bool) -> Self {
        let may_overflow = (2.0 * network.bounds[1]).is_infinite();
        let has_lanes = has_table && !may_overflow;
        Self {
            network,
            may_overflow,
            square: square.filter(|_| has_lanes),
            sweep: Sweep::new(Order::new(network.arcs.len(), network.bounds)),
            back_off: if has_lanes { 0 } else { usize::MAX },
            dijkstra: Dijkstra::new(network.arcs.len()),
            table: Vec::new(),
            longest: 0.0,
        }
    }

    /// Searches from up to [`LANES`] sources.
    pub fn search(
        &mut self,
        sources: &[u32],
        progress: Progress,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let nodes = if let Some(square) = self.square
            && self.by_rounds(square, sources, progress)?
        {
            &square.nodes
        } else if self.by_sweeps(sources, progress)? {
            &self.sweep.order.nodes
        } else {
            return self.one_by_one(sources, progress, visit);
        };
        let block = Block { sources, lengths: bytemuck::cast_slice(&self.table), width: LANES };
        visit(Found { nodes, block })
    }

    /// Returns whether the table is complete.
    fn by_rounds(&mut self, square: &Square, sources: &[u32], progress: Progress) -> Result<bool> {
        let table = &mut self.table;
        let finished =
            dispatch!(self.network.level, simd => square.search(simd, table, sources, progress))?;
        // Sweeps leave out the nodes that are not reached.
        if !finished || 2 * self.count_paths() < sources.len() * square.nodes.len() {
            self.square = None;
        }
        Ok(finished)
    }

    /// Returns whether the table is complete.
    fn by_sweeps(&mut self, sources: &[u32], progress: Progress) -> Result<bool> {
        if self.back_off > 0 {
            self.back_off -= 1;
            return Ok(false);
        }
        let (graph, table) = ((&self.network.arcs, self.network.links()), &mut self.table);
        let effort = dispatch!(self.network.level, simd => self.sweep.search(simd, graph, table, sources, progress))?;
        let Effort { work, one_search } = effort;
        // Where the sources reach different nodes, most lanes idle.
        if effort.is_too_much()
            || work + 2 * one_search > one_search * self.count_paths().div_ceil(self.table.len())
        {
            self.back_off = BACK_OFF;
        }
        Ok(!effort.is_too_much())
    }

    fn one_by_one(
        &mut self,
        sources: &[u32],
        progress: Progress,
        mut visit: impl FnMut(Found) -> Result<()>,
    ) -> Result<()> {
        let (arcs, mut lengths) = (&self.network.arcs, Vec::new());
        for sources in sources.chunks(1) {
            self.dijkstra.search(arcs, sources[0], progress)?;
            if self.may_overflow {
                check_overflow(arcs, &self.dijkstra)?;
            }
            lengths.clear();
            lengths.extend(self.dijkstra.found());
            self.longest = self.longest.max(lengths[lengths.len() - 1]);
            let block = Block { sources, lengths: &lengths, width: 1 };
            visit(Found { nodes: &self.dijkstra.settled, block })?;
        }
        Ok(())
    }

    /// The finite lengths in a complete table. This also notes the longest.
    fn count_paths(&mut self) -> usize {
        let (paths, longest) = dispatch!(self.network.level, _ => count_and_longest(&self.table));
        self.longest = self.longest.max(longest);
        paths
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
    Err(Error::invalid(format!(
        "the length of a shortest path overflows past {:e}; rescale the weights",
        f64::MAX
    )))
}
