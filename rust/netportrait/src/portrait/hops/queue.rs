//! One plain breadth-first search after another, for sources whose searches would not run in step.

use super::batch::Batch;
use super::layout::{Layout, Neighbors};
use super::search::WHAT;
use crate::memory::{try_filled, try_reserve};
use crate::{Progress, Result};

/// Nodes between two looks for cancellation.
const STRIDE: usize = 1 << 14;

/// One worker's buffers.
#[derive(Default)]
pub struct Queue {
    nodes: Vec<u32>,
    /// The number of the last search that met each node, so that most searches clear nothing.
    met_by: Vec<u8>,
    number: u8,
    shells: Vec<u32>,
}

impl Queue {
    pub fn search<T: Neighbors>(&mut self, layout: &Layout<T>, batch: &mut Batch) -> Result<()> {
        if self.nodes.is_empty() {
            self.nodes = try_filled(0, layout.num_nodes() as u128, WHAT)?;
            self.met_by = try_filled(0, layout.num_nodes() as u128, WHAT)?;
            try_reserve(&mut self.shells, layout.num_nodes() + 3, WHAT)?;
        }
        for (lane, &source) in batch.sources.iter().enumerate() {
            if self.number == u8::MAX {
                self.met_by.fill(0);
                self.number = 0;
            }
            self.number += 1;
            self.search_from(layout, layout.node_of(source), batch.progress)?;
            batch.record_lane(lane, &mut self.shells)?;
        }
        Ok(())
    }

    fn search_from<T: Neighbors>(
        &mut self,
        layout: &Layout<T>,
        source: u32,
        progress: Progress,
    ) -> Result<()> {
        let (nodes, met_by, number) = (&mut self.nodes[..], &mut self.met_by[..], self.number);
        (nodes[0], met_by[source as usize]) = (source, number);
        self.shells.clear();
        let (mut head, mut len) = (0, 1);
        while head < len {
            let (frontier, mut shell) = (head..len, 0);
            head = len;
            for index in frontier {
                if index % STRIDE == 0 {
                    progress.check()?;
                }
                let node = nodes[index];
                shell += layout.weight(node);
                for neighbors in &layout.outgoing[node] {
                    for &next in neighbors.nodes() {
                        if met_by[next as usize] != number {
                            (nodes[len], met_by[next as usize]) = (next, number);
                            len += 1;
                        }
                    }
                }
            }
            self.shells.push(shell);
        }
        self.shells[0] = 1; // without its twins
        Ok(())
    }
}
