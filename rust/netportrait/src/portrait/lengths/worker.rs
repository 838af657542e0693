//! One thread's searches: in vector lanes where that pays, and else by Dijkstra's algorithm.

use fearless_simd::dispatch;

use super::dijkstra::{Arcs, Dijkstra};
use super::lanes::{Effort, LANES, Lanes};
use super::order::Order;
use super::search::{Block, Found, Incoming, Network};
use super::sweep::Sweep;
use crate::{Error, Progress, Result};

/// After a batch on which vectors did not pay, this many go to Dijkstra's algorithm unasked.
const BACK_OFF: usize = 16;

pub struct Worker<'a> {
    network: &'a Network,
    may_overflow: bool,
    dijkstra: Dijkstra,
    sweep: Sweep,
    table: Vec<Lanes>,
    /// How many batches are to go without sweeps.
    back_off: usize,
    /// Of the lengths found so far.
    pub longest: f64,
}

impl<'a> Worker<'a> {
    /// A worker that has no memory for a table uses Dijkstra's algorithm alone.
    pub fn new(network: &'a Network, has_table: bool) -> Self {
        Self {
            network,
            may_overflow: (2.0 * network.bounds[1]).is_infinite(),
            dijkstra: Dijkstra::new(network.arcs.len()),
            sweep: Sweep::new(Order::new(network.arcs.len(), network.bounds)),
            table: Vec::new(),
            back_off: if has_table { 0 } else { usize::MAX },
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
        let arcs = &self.network.arcs;
        if self.back_off == 0 && !self.may_overflow {
            if self.fill_table(sources, progress)? {
                let nodes = match &self.network.incoming {
                    Incoming::Dense(square) => &square.nodes,
                    Incoming::Sparse(_) => &self.sweep.order.nodes,
                };
                let block = Block { lengths: bytemuck::cast_slice(&self.table), width: LANES };
                return visit(Found { sources, nodes, block });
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

    /// Returns whether the vector kernel finished.
    fn fill_table(&mut self, sources: &[u32], progress: Progress) -> Result<bool> {
        let (Network { arcs, incoming, level, .. }, table) = (self.network, &mut self.table);
        let effort = dispatch!(*level, simd => match incoming {
            Incoming::Dense(square) => square.search(simd, table, sources, progress),
            Incoming::Sparse(links) => self.sweep.search(simd, (arcs, links), table, sources, progress),
        })?;
        if effort.is_too_much() {
            self.back_off = BACK_OFF;
            return Ok(false);
        }
        let Effort { work, one_search } = effort;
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
