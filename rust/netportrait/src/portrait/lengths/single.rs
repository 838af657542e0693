//! Shortest lengths from one source, for sources that share too few paths to go in a batch.
//!
//! This is delta-stepping (Meyer and Sanders, 2003). Nodes wait in [`Buckets`] of like lengths, and
//! the nearest bucket is emptied in any order, so that the arcs of many nodes can be fetched at once.
//! A node whose length then improves is scanned again, and the search ends with the very bits that
//! [`Dijkstra`]'s algorithm gives. That takes over in a graph where too many nodes are scanned again.

use super::bits::Bits;
use super::buckets::Buckets;
use super::dijkstra::{Arcs, Dijkstra};
use super::network::{Network, WHAT};
use crate::memory::{check_room, try_reserve};
use crate::{Error, Progress, Result};

/// A large graph has a bucket for so many nodes. Then about one node in twenty of a road network is
/// scanned twice. A small one has more, up to this number.
const NODES_PER_BUCKET: usize = 16;
const SMALL_BUCKETS: usize = 4096;

/// The search gives up after the work of this many scans of the whole graph.
const MAX_SCANS: usize = 4;

/// The arcs of this many nodes are fetched together.
const RUN: usize = 64;

/// The most that a node takes: its length twice, its place in the list, and an entry or two.
const NODE_BYTES: usize = 56;

pub struct Single<'a> {
    network: &'a Network,
    /// Holds the result, whichever method found it.
    dijkstra: Dijkstra,
    has_given_up: bool,
    buckets: Buckets,
    /// By bucket, nodes with the lengths that they had when they came.
    waiting: Vec<Vec<(u32, f64)>>,
    occupied: Bits,
    /// Emptied lists, to be used again while they are in the cache.
    spare: Vec<Vec<(u32, f64)>>,
    lengths: Vec<f64>,
}

impl<'a> Single<'a> {
    pub fn new(network: &'a Network) -> Result<Self> {
        let num_nodes = network.arcs.len();
        check_room(NODE_BYTES * num_nodes, WHAT)?;
        let wanted = (num_nodes / NODES_PER_BUCKET).max(SMALL_BUCKETS.min(4 * num_nodes));
        let buckets = Buckets::new(wanted, network.bounds);
        Ok(Self {
            network,
            dijkstra: Dijkstra::new(num_nodes),
            has_given_up: false,
            buckets,
            waiting: vec![Vec::new(); buckets.count],
            occupied: Bits::new(buckets.count),
            spare: Vec::new(),
            lengths: Vec::new(),
        })
    }

    /// The nodes that `source` reaches, roughly nearest first, and their lengths.
    pub fn search(&mut self, source: u32, progress: Progress) -> Result<(&[u32], &[f64])> {
        let arcs = &self.network.arcs;
        self.has_given_up = self.has_given_up || !self.by_buckets(arcs, source, progress)?;
        if self.has_given_up {
            self.dijkstra.search(arcs, source, progress)?;
        }
        if self.network.may_overflow() {
            check_overflow(arcs, &self.dijkstra)?;
        }
        self.lengths.clear();
        self.lengths.extend(self.dijkstra.found());
        Ok((&self.dijkstra.settled, &self.lengths))
    }

    /// Returns whether the search finished in good time.
    fn by_buckets(&mut self, arcs: &Arcs, source: u32, progress: Progress) -> Result<bool> {
        let Self { dijkstra, buckets, waiting, occupied, spare, .. } = self;
        dijkstra.reset();
        let (reached, lengths) = (&mut dijkstra.settled, &mut dijkstra.lengths[..]);
        reached.push(source);
        lengths[source as usize] = 0.0;
        waiting[0].push((source, 0.0));
        occupied.set(0);
        let (mut bucket, mut work) = (0, 0);
        while let Some(nearest) = occupied.next(bucket, true) {
            bucket = nearest;
            occupied.clear_if(bucket, true);
            let mut entries = std::mem::take(&mut waiting[bucket]);
            for run in entries.chunks(RUN) {
                progress.check()?;
                if work > MAX_SCANS * (arcs.len() + arcs.values().len()) {
                    return Ok(false);
                }
                run.iter().for_each(|&(node, _)| arcs.prefetch_row(node));
                for &(node, length) in run {
                    if length > lengths[node as usize] {
                        continue;
                    }
                    work += 1 + arcs[node].len();
                    for &(next, step) in &arcs[node] {
                        let (further, known) = (length + step, &mut lengths[next as usize]);
                        if further >= *known {
                            continue;
                        }
                        if std::mem::replace(known, further) == f64::INFINITY {
                            reached.push(next);
                        }
                        let index = buckets.of(further);
                        let list = &mut waiting[index];
                        if list.len() == list.capacity() {
                            make_room(list, spare)?;
                        }
                        list.push((next, further));
                        occupied.set(index);
                        arcs.prefetch_span(next);
                    }
                }
            }
            entries.clear();
            spare.push(entries);
        }
        Ok(true)
    }
}

fn make_room(list: &mut Vec<(u32, f64)>, spare: &mut Vec<Vec<(u32, f64)>>) -> Result<()> {
    if list.is_empty() {
        *list = spare.pop().unwrap_or_default();
    }
    try_reserve(list, 1, WHAT)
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
