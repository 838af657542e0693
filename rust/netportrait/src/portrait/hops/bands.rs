//! A graph renumbered by distance from a batch of sources, for a [wave](super::wave).

use super::batch::Batch;
use super::lanes::ROUND;
use super::layout::{Layout, Neighbors, Quad};
use super::search::WHAT;
use crate::Result;
use crate::memory::check_room;

/// Nodes join and leave a wave in blocks of this many.
pub const BLOCK: usize = 4 * ROUND;

const UNPLACED: u32 = u32::MAX;

/// One worker's copy of the graph. The sources come first, in the order of their lanes.
#[derive(Default)]
pub struct Bands {
    order: Vec<u32>,
    position: Vec<u32>,
    /// How many nodes lie within each distance of the batch.
    layer_ends: Vec<usize>,
    /// Padded to whole blocks.
    pub first_quads: Vec<Quad>,
    further_quads: Vec<(u32, Quad)>,
    /// What nodes weigh beyond 1.
    extra_weights: Vec<(u32, u32)>,
    /// Where each block starts in `further_quads` and in `extra_weights`.
    block_starts: Vec<(usize, usize)>,
}

impl Bands {
    pub fn num_nodes(&self) -> usize {
        self.position.len()
    }

    /// How many nodes lie within `distance` of the batch.
    pub fn within(&self, distance: usize) -> usize {
        *self.layer_ends.get(distance).unwrap_or(&self.num_nodes())
    }

    /// The nodes before this one hold all the neighbours of the first `blocks` blocks.
    pub fn end_of_neighbors(&self, blocks: usize) -> usize {
        let last_layer = self.layer_ends.partition_point(|&end| end < blocks * BLOCK);
        self.within(last_layer + 1).next_multiple_of(BLOCK)
    }

    /// The quads after each node's first, in one block.
    #[inline(always)]
    pub fn further_quads(&self, block: usize) -> &[(u32, Quad)] {
        &self.further_quads[self.block_starts[block].0..self.block_starts[block + 1].0]
    }

    /// The nodes of one block that weigh more than 1, and by how much.
    #[inline(always)]
    pub fn extra_weights(&self, block: usize) -> &[(u32, u32)] {
        &self.extra_weights[self.block_starts[block].1..self.block_starts[block + 1].1]
    }

    /// One breadth-first search from all `sources` together, which rewrites the arcs as it goes.
    pub fn rebuild<T: Neighbors>(&mut self, layout: &Layout<T>, batch: &Batch) -> Result<()> {
        let (num_nodes, arcs) = (layout.num_nodes(), layout.outgoing);
        if self.order.is_empty() {
            check_room(16 * num_nodes + 2 * size_of_val(arcs.values()), WHAT)?;
        }
        let sources: Vec<u32> =
            batch.sources.iter().map(|&source| layout.node_of(source)).collect();
        self.position.clear();
        self.position.resize(num_nodes, UNPLACED);
        self.order.resize(num_nodes + 1, 0);
        self.first_quads.resize(num_nodes.next_multiple_of(BLOCK), [0; 4]);
        self.further_quads.clear();
        self.extra_weights.clear();
        self.block_starts.clear();
        self.layer_ends.clear();

        let (order, position) = (&mut self.order[..], &mut self.position[..]);
        order[..sources.len()].copy_from_slice(&sources);
        (0..).zip(&sources).for_each(|(place, &node)| position[node as usize] = place);
        let mut placed = sources.len() as u32;
        let mut layer_end = 0;
        for place in 0..num_nodes {
            if place == layer_end {
                layer_end = placed as usize;
                self.layer_ends.push(layer_end);
            }
            if place % BLOCK == 0 {
                batch.progress.check()?;
                self.block_starts.push((self.further_quads.len(), self.extra_weights.len()));
            }
            let node = order[place];
            let mut place_of = |next: u32| {
                // Every placed node comes before `placed`, so the minimum needs no branch.
                let place = position[next as usize].min(placed);
                position[next as usize] = place;
                order[placed as usize] = next;
                placed += u32::from(place == placed);
                place
            };
            let mut quads = T::quads(&arcs[node], node);
            self.first_quads[place] = quads.next().unwrap_or([node; 4]).map(&mut place_of);
            for quad in quads {
                self.further_quads.push((place as u32, quad.map(&mut place_of)));
            }
            if layout.weight(node) > 1 {
                self.extra_weights.push((place as u32, layout.weight(node) - 1));
            }
        }
        self.block_starts.push((self.further_quads.len(), self.extra_weights.len()));
        (num_nodes..self.first_quads.len()).for_each(|pad| self.first_quads[pad] = [pad as u32; 4]);
        Ok(())
    }
}
