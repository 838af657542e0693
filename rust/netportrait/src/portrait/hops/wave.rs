//! Many searches at once, for connected undirected graphs that take many steps to cross.
//!
//! Searches from neighbouring sources travel together as one band. Each batch renumbers the nodes by
//! their distance from it, so the band is a run of memory that moves forward. Blocks of nodes join
//! when the first search arrives and leave when the last one has passed. In between they pull from
//! their neighbours, with no frontier to keep and hardly a branch to mispredict.

use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Quad, ROUND, is_empty, union};
use super::{Batch, Reach};
use crate::Result;
use crate::graph::Rows;

const BLOCK: usize = 4 * ROUND;
const UNPLACED: u32 = u32::MAX;

/// One worker's renumbered copy of the graph.
#[derive(Default)]
pub struct Wave {
    order: Vec<u32>,
    position: Vec<u32>,
    /// How many nodes lie within each distance of the batch.
    layer_ends: Vec<usize>,
    first_quads: Vec<Quad>,
    further_quads: Vec<(u32, Quad)>,
    /// What nodes weigh beyond 1.
    extra_weights: Vec<(u32, u32)>,
    /// Where each block starts in `further_quads` and in `extra_weights`.
    block_starts: Vec<(usize, usize)>,
    active_blocks: Vec<usize>,
    leaving_blocks: Vec<usize>,
}

impl Wave {
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        layout: &Rows<Quad>,
        weights: &[u32],
        reach: &mut Reach,
        batch: &mut Batch,
    ) -> Result<()> {
        self.renumber(layout, weights, batch.sources);
        let (num_nodes, num_lanes) = (layout.len(), batch.sources.len());
        let within = |distance: usize| *self.layer_ends.get(distance).unwrap_or(&num_nodes);
        reach.reserve(self.first_quads.len());
        reach.clear_range(0..num_lanes);
        (0..num_lanes).for_each(|lane| reach.seed(lane as u32, lane));

        let all = Lanes::from_fn(num_lanes, |_| true).load(simd);
        let mut balls = [0; LANES];
        balls
            .iter_mut()
            .zip(batch.sources)
            .for_each(|(ball, &node)| *ball = weights[node as usize]);
        let (mut joined, mut cleared, mut passed_weight) = (0, num_lanes, 0);
        self.active_blocks.clear();
        for distance in 1.. {
            batch.progress.check()?;
            let arrived = within(distance).div_ceil(BLOCK);
            self.active_blocks.extend(joined..arrived);
            joined = arrived;
            if self.active_blocks.is_empty() && joined * BLOCK >= num_nodes {
                break;
            }
            // Clearing just ahead of the band also brings those nodes into the cache.
            let last_layer = self.layer_ends.partition_point(|&end| end < joined * BLOCK);
            let readable = within(last_layer + 1).next_multiple_of(BLOCK);
            reach.clear_range(cleared..readable);
            cleared = readable;

            let (now, next, counter) = reach.parts();
            let (mut num_active, mut leaving_weight) = (0, 0);
            for index in 0..self.active_blocks.len() {
                let block = self.active_blocks[index];
                let (from, to) = (self.block_starts[block], self.block_starts[block + 1]);
                // `next` holds the step before last, which with the neighbours covers `now`.
                for (node, quad) in &self.further_quads[from.0..to.0] {
                    let lanes = &mut next[*node as usize];
                    lanes.store(lanes.load(simd) | union(simd, now, quad));
                }
                let nodes = block * BLOCK..(block + 1) * BLOCK;
                let (rounds, _) = next[nodes.clone()].as_chunks_mut::<ROUND>();
                let mut common = all;
                for (round, quads) in
                    rounds.iter_mut().zip(self.first_quads[nodes].as_chunks::<ROUND>().0)
                {
                    for (lanes, quad) in round.iter_mut().zip(quads) {
                        let bits = lanes.load(simd) | union(simd, now, quad);
                        lanes.store(bits);
                        common &= bits;
                    }
                    counter.add_round(simd, round);
                }
                let extras = &self.extra_weights[from.1..to.1];
                for &(node, extra) in extras {
                    counter.add(simd, next[node as usize].load(simd), extra);
                }

                let size = BLOCK.min(num_nodes - block * BLOCK);
                let lacks = |lanes: &Lanes| !is_empty(all ^ lanes.load(simd));
                // The padding of the last block stays empty.
                let stays = if size == BLOCK {
                    !is_empty(all ^ common)
                } else {
                    next[block * BLOCK..num_nodes].iter().any(lacks)
                };
                if stays {
                    self.active_blocks[num_active] = block;
                    num_active += 1;
                } else {
                    self.leaving_blocks.push(block);
                    leaving_weight +=
                        size as u32 + extras.iter().map(|&(_, extra)| extra).sum::<u32>();
                }
            }
            self.active_blocks.truncate(num_active);
            for block in self.leaving_blocks.drain(..) {
                now[block * BLOCK..][..BLOCK].copy_from_slice(&next[block * BLOCK..][..BLOCK]);
            }

            let shells = counter.take(simd, num_lanes);
            for (shell, ball) in shells.iter_mut().zip(&mut balls) {
                let grown = *shell + passed_weight;
                *shell = grown - std::mem::replace(ball, grown);
            }
            batch.record(shells);
            passed_weight += leaving_weight;
            reach.step();
        }
        Ok(())
    }

    /// One breadth-first search from all `sources` together, which rewrites the arcs as it goes.
    fn renumber(&mut self, layout: &Rows<Quad>, weights: &[u32], sources: &[u32]) {
        let num_nodes = layout.len();
        self.position.clear();
        self.position.resize(num_nodes, UNPLACED);
        self.order.resize(num_nodes + 1, 0);
        self.first_quads.resize(num_nodes.next_multiple_of(BLOCK), [0; 4]);
        self.further_quads.clear();
        self.extra_weights.clear();
        self.block_starts.clear();
        self.layer_ends.clear();

        let (order, position) = (&mut self.order[..], &mut self.position[..]);
        order[..sources.len()].copy_from_slice(sources);
        (0..).zip(sources).for_each(|(place, &node)| position[node as usize] = place);
        let mut placed = sources.len() as u32;
        let mut layer_end = 0;
        for place in 0..num_nodes {
            if place == layer_end {
                layer_end = placed as usize;
                self.layer_ends.push(layer_end);
            }
            if place % BLOCK == 0 {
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
            let row = &layout[node];
            self.first_quads[place] = row[0].map(&mut place_of);
            for quad in &row[1..] {
                self.further_quads.push((place as u32, quad.map(&mut place_of)));
            }
            if weights[node as usize] > 1 {
                self.extra_weights.push((place as u32, weights[node as usize] - 1));
            }
        }
        self.block_starts.push((self.further_quads.len(), self.extra_weights.len()));
        (num_nodes..self.first_quads.len()).for_each(|pad| self.first_quads[pad] = [pad as u32; 4]);
    }
}
