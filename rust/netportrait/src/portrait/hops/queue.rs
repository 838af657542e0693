//! One plain breadth-first search after another, for sources whose searches would not run in step.

use super::Batch;
use crate::Result;
use crate::graph::Adjacency;

/// One worker's buffers.
#[derive(Default)]
pub struct Queue {
    nodes: Vec<u32>,
    is_seen: Vec<bool>,
    shells: Vec<u32>,
}

impl Queue {
    pub fn search(&mut self, arcs: &Adjacency, weights: &[u32], batch: &mut Batch) -> Result<()> {
        self.nodes.resize(arcs.len(), 0);
        self.is_seen.resize(arcs.len(), false);
        let (nodes, is_seen) = (&mut self.nodes[..], &mut self.is_seen[..]);
        for (lane, &source) in batch.sources.iter().enumerate() {
            batch.progress.check()?;
            (nodes[0], is_seen[source as usize]) = (source, true);
            self.shells.clear();
            let (mut head, mut layer_end, mut len, mut shell) = (0, 1, 1, 0);
            while head < len {
                for &next in &arcs[nodes[head]] {
                    if !is_seen[next as usize] {
                        (nodes[len], is_seen[next as usize]) = (next, true);
                        len += 1;
                        shell += weights[next as usize];
                    }
                }
                head += 1;
                if head == layer_end {
                    self.shells.push(std::mem::take(&mut shell));
                    layer_end = len;
                }
            }
            nodes[..len].iter().for_each(|&node| is_seen[node as usize] = false);
            batch.record_lane(lane, &mut self.shells);
        }
        Ok(())
    }
}
