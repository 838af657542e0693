//! The nodes that some sources reach, roughly nearest first.
//!
//! This is Dijkstra's algorithm with buckets for a heap. Sweeps are exact in any order, so it does not
//! matter that a bucket mixes lengths that are a little different.

use super::bits::Bits;
use super::buckets::Buckets;
use super::dijkstra::{Arcs, STRIDE};
use crate::{Progress, Result};

const BUCKETS_PER_NODE: usize = 4;
const MAX_BUCKETS: usize = 1 << 16;

/// Stands for the length of a node that is in the order, which nothing can shorten.
const SETTLED: f64 = -1.0;

pub struct Order {
    pub nodes: Vec<u32>,
    /// The most entries that the buckets held.
    pub widest: usize,
    lengths: Vec<f64>,
    /// Each bucket's last entry, or 0. Entries are `(node, next entry)`, and the last leads to the first.
    /// A bucket must be a queue: a stack would wander depth first through lengths that tie.
    lasts: Vec<u32>,
    entries: Vec<(u32, u32)>,
    occupied: Bits,
    buckets: Buckets,
}

impl Order {
    /// For a graph whose positive path lengths lie within `bounds`.
    pub fn new(num_nodes: usize, bounds: [f64; 2]) -> Self {
        let buckets = Buckets::new((BUCKETS_PER_NODE * num_nodes).min(MAX_BUCKETS), bounds);
        Self {
            nodes: Vec::new(),
            widest: 0,
            lengths: vec![f64::INFINITY; num_nodes],
            lasts: vec![0; buckets.count],
            entries: Vec::new(),
            occupied: Bits::new(buckets.count),
            buckets,
        }
    }

    #[inline(never)]
    pub fn find(&mut self, arcs: &Arcs, sources: &[u32], progress: Progress) -> Result<()> {
        self.nodes.drain(..).for_each(|node| self.lengths[node as usize] = f64::INFINITY);
        self.entries.clear();
        self.entries.push((0, 0));
        sources.iter().for_each(|&source| self.queue(source, 0.0));
        let (mut bucket, mut taken, mut unseen) = (0, 1, arcs.len() - sources.len());
        self.widest = 0;
        while let Some(nearest) = self.occupied.next(bucket, true) {
            bucket = nearest;
            self.widest = self.widest.max(self.entries.len() - taken);
            let node = self.dequeue(bucket);
            taken += 1;
            let length = std::mem::replace(&mut self.lengths[node as usize], SETTLED);
            if length == SETTLED {
                continue;
            }
            if self.nodes.len().is_multiple_of(STRIDE) {
                progress.check()?;
            }
            self.nodes.push(node);
            // Once every node has some length, which in a dense graph is at once, that will do.
            if unseen == 0 {
                continue;
            }
            for &(next, step) in &arcs[node] {
                let known = self.lengths[next as usize];
                if length + step < known {
                    unseen -= usize::from(known == f64::INFINITY);
                    self.queue(next, length + step);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn queue(&mut self, node: u32, length: f64) {
        let bucket = self.buckets.of(length);
        self.lengths[node as usize] = length;
        let new = self.entries.len() as u32;
        let last = std::mem::replace(&mut self.lasts[bucket], new);
        let first = std::mem::replace(&mut self.entries[last as usize].1, new);
        self.entries.push((node, if last == 0 { new } else { first }));
        self.occupied.set(bucket);
    }

    #[inline(always)]
    fn dequeue(&mut self, bucket: usize) -> u32 {
        let last = self.lasts[bucket];
        let first = self.entries[last as usize].1;
        let (node, second) = self.entries[first as usize];
        self.entries[last as usize].1 = second;
        self.lasts[bucket] = if first == last { 0 } else { last };
        self.occupied.clear_if(bucket, first == last);
        node
    }
}
