//! Dijkstra's algorithm, with buffers that are reused from one search to the next.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::graph::Rows;
use crate::{Progress, Result};

/// Each node's `(target, length)` arcs.
pub type Arcs = Rows<(u32, f64)>;

/// Nodes between two looks for cancellation.
pub const STRIDE: usize = 1 << 12;

pub struct Dijkstra {
    /// The nodes reached, nearest first.
    pub settled: Vec<u32>,
    /// Infinite for the others.
    pub lengths: Vec<f64>,
    /// A length's bits, which order as it does, above the node.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Dijkstra {
    pub fn new(num_nodes: usize) -> Self {
        Self {
            settled: Vec::new(),
            lengths: vec![f64::INFINITY; num_nodes],
            heap: BinaryHeap::new(),
        }
    }

    /// Finds each node's distance from `source`.
    pub fn search(&mut self, arcs: &Arcs, source: u32, progress: Progress) -> Result<()> {
        self.reset();
        self.extend(arcs, source, progress, |_, _| true)
    }

    pub fn reset(&mut self) {
        self.settled.drain(..).for_each(|node| self.lengths[node as usize] = f64::INFINITY);
    }

    /// Searches on from a further `source`. `improve` hears of each `(from, to)` that would shorten a
    /// path, and may forbid it.
    pub fn extend(
        &mut self,
        arcs: &Arcs,
        source: u32,
        progress: Progress,
        mut improve: impl FnMut(u32, u32) -> bool,
    ) -> Result<()> {
        self.lengths[source as usize] = 0.0;
        self.heap.push(Reverse(source.into()));
        while let Some(Reverse(entry)) = self.heap.pop() {
            let (length, node) = (f64::from_bits((entry >> 64) as u64), entry as u32);
            if length > self.lengths[node as usize] {
                continue;
            }
            if self.settled.len().is_multiple_of(STRIDE) {
                progress.check()?;
            }
            self.settled.push(node);
            for &(next, step) in &arcs[node] {
                let further = length + step;
                if further < self.lengths[next as usize] && improve(node, next) {
                    self.lengths[next as usize] = further;
                    self.heap.push(Reverse(u128::from(further.to_bits()) << 64 | u128::from(next)));
                }
            }
        }
        Ok(())
    }

    /// The lengths of the nodes that were reached.
    pub fn found(&self) -> impl Iterator<Item = f64> {
        self.settled.iter().map(|&node| self.lengths[node as usize])
    }
}
