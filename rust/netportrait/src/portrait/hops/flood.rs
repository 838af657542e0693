//! Many searches at once, for graphs that they cross in a few steps and for directed ones.
//!
//! Each node holds a bit for each source that has reached it (Then et al., VLDB 2014). While few
//! nodes change, they push their bits along their out-arcs. When many do, every unfinished node
//! pulls from its in-neighbours instead, which only reads and can stop once it has every bit.

use fearless_simd::prelude::*;

use super::lanes::{Bits, Counter, Lanes, Quad, is_empty, quads, union};
use super::{Batch, Reach};
use crate::graph::{Adjacency, Rows, positions};
use crate::{Progress, Result};

/// Pushing along an arc costs about as much as pulling a quad.
const PUSHES_PER_QUAD: usize = 1;

/// Nodes are sorted by degree within windows of this many. That makes loop lengths predictable
/// and keeps most of the locality.
const WINDOW: usize = 2048;

/// A long pull looks whether it has every bit after this many quads.
const QUADS_PER_LOOK: usize = 4;

/// Nodes between two looks for cancellation.
const STRIDE: usize = 1 << 14;

/// A graph renumbered for flooding.
pub struct Layout {
    position: Vec<u32>,
    outgoing: Adjacency,
    incoming: Rows<Quad>,
    weights: Vec<u32>,
}

impl Layout {
    /// `order` lists all nodes with neighbours close together.
    pub fn new(
        outgoing: &Adjacency,
        incoming: &Adjacency,
        weights: &[u32],
        mut order: Vec<u32>,
    ) -> Self {
        for window in order.chunks_mut(WINDOW) {
            window.sort_by_cached_key(|&node| {
                let num_quads = incoming.span(node).len().div_ceil(4) as u32;
                (!num_quads, weights[node as usize].count_ones())
            });
        }
        let position = positions(&order, order.len());
        let (outgoing, incoming) = rayon::join(
            || outgoing.renumbered(&order, &position),
            || {
                let mut rows =
                    Rows::with_capacity(order.len(), incoming.values().len() / 4 + order.len());
                for &node in &order {
                    let renumber = |quad: Quad| quad.map(|next| position[next as usize]);
                    rows.push_row(quads(node, &incoming[node]).map(renumber));
                }
                rows
            },
        );
        let weights = order.iter().map(|&node| weights[node as usize]).collect();
        Self {
            position,
            outgoing,
            incoming,
            weights,
        }
    }
}

/// One worker's lists.
#[derive(Default)]
pub struct Flood {
    /// The nodes that gained a bit in the last step.
    frontier: Vec<u32>,
    /// The nodes that a push wrote to, each marked in `is_touched`.
    touched: Vec<u32>,
    is_touched: Vec<bool>,
    /// The nodes that a pull may still change.
    unfinished: Vec<u32>,
    /// Every frontier so far, for as long as that is a short way to say what needs clearing.
    trail: Vec<u32>,
}

impl Flood {
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        reach: &mut Reach,
        batch: &mut Batch,
    ) -> Result<()> {
        let num_nodes = layout.weights.len();
        reach.clear(num_nodes);
        self.is_touched.resize(num_nodes, false);
        self.touched.resize(num_nodes + 1, 0);
        self.unfinished.clear();
        self.frontier.clear();
        for (lane, &source) in batch.sources.iter().enumerate() {
            let node = layout.position[source as usize];
            reach.seed(node, lane);
            self.frontier.push(node);
        }
        self.trail.clone_from(&self.frontier);

        let mut alive = Lanes::from_fn(batch.sources.len(), |_| true);
        let (mut has_pulled, mut was_pull) = (false, false);
        let mut pull_cost = layout.incoming.values().len() + num_nodes;
        while !self.frontier.is_empty() {
            let arcs = self
                .frontier
                .iter()
                .map(|&node| layout.outgoing.span(node).len() + 1);
            let is_pull = arcs.sum::<usize>() > PUSHES_PER_QUAD * pull_cost;
            if is_pull {
                if !std::mem::replace(&mut has_pulled, true) {
                    let has_arcs = |&node: &u32| !layout.incoming.span(node).is_empty();
                    self.unfinished
                        .extend((0..num_nodes as u32).filter(has_arcs));
                }
                pull_cost = self.pull(simd, layout, reach, alive.load(simd), batch.progress)?;
            } else {
                if was_pull {
                    reach.level_out(simd);
                }
                self.push(simd, layout, reach, batch.progress)?;
            }
            was_pull = is_pull;
            if self.trail.len() < num_nodes {
                self.trail.extend(&self.frontier);
            }
            let shells = reach.counter.take(simd, batch.sources.len());
            alive = Lanes::from_fn(shells.len(), |lane| shells[lane] > 0);
            batch.record(shells);
        }
        if self.trail.len() < num_nodes {
            reach.clear_only(&self.trail);
        }
        Ok(())
    }

    /// Needs `reach.next` to equal `reach.now`, and leaves it so.
    #[inline(always)]
    fn push<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        reach: &mut Reach,
        progress: Progress,
    ) -> Result<()> {
        let (now, next, counter) = reach.parts();
        let (touched, is_touched) = (&mut self.touched[..], &mut self.is_touched[..]);
        let mut num_touched = 0;
        for nodes in self.frontier.chunks(STRIDE) {
            progress.check()?;
            for &node in nodes {
                let bits = now[node as usize].load(simd);
                for &target in &layout.outgoing[node] {
                    let lanes = &mut next[target as usize];
                    lanes.store(lanes.load(simd) | bits);
                    touched[num_touched] = target;
                    num_touched +=
                        usize::from(!std::mem::replace(&mut is_touched[target as usize], true));
                }
            }
        }

        self.frontier.resize(num_touched, 0);
        let mut num_changed = 0;
        for &node in &touched[..num_touched] {
            is_touched[node as usize] = false;
            let bits = next[node as usize].load(simd);
            let gained = bits ^ now[node as usize].load(simd);
            now[node as usize].store(bits);
            counter.add(simd, gained, layout.weights[node as usize]);
            self.frontier[num_changed] = node;
            num_changed += usize::from(!is_empty(gained));
        }
        self.frontier.truncate(num_changed);
        Ok(())
    }

    /// A node is finished once it has every source that is still `alive`. Its entry in the other
    /// array then lags, which is harmless: its out-neighbours finish in the next step. Returns what
    /// another pull would cost.
    #[inline(always)]
    fn pull<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        reach: &mut Reach,
        alive: Bits<S>,
        progress: Progress,
    ) -> Result<usize> {
        let (now, next, counter): (&mut [Lanes], _, &mut Counter) = reach.parts();
        self.frontier.resize(self.unfinished.len(), 0);
        let (frontier, unfinished) = (&mut self.frontier[..], &mut self.unfinished[..]);
        let (mut num_changed, mut num_unfinished, mut cost) = (0, 0, 0);
        for index in 0..unfinished.len() {
            if index % STRIDE == 0 {
                progress.check()?;
            }
            let node = unfinished[index];
            let before = now[node as usize].load(simd);
            let mut bits = before;
            let row = &layout.incoming[node];
            let mut rest = row;
            while let Some((some, later)) = rest.split_first_chunk::<QUADS_PER_LOOK>() {
                for quad in some {
                    bits |= union(simd, now, quad);
                }
                rest = if is_empty(alive & !bits) { &[] } else { later };
            }
            for quad in rest {
                bits |= union(simd, now, quad);
            }
            next[node as usize].store(bits);

            let gained = bits ^ before;
            counter.add(simd, gained, layout.weights[node as usize]);
            frontier[num_changed] = node;
            num_changed += usize::from(!is_empty(gained));
            let lacks = usize::from(!is_empty(alive & !bits));
            unfinished[num_unfinished] = node;
            num_unfinished += lacks;
            cost += lacks * (row.len() + 1);
        }
        self.frontier.truncate(num_changed);
        self.unfinished.truncate(num_unfinished);
        reach.step();
        Ok(cost)
    }
}
