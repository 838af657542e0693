//! Many searches at once, for graphs that they cross in a few steps and for directed ones.
//!
//! Each node holds a bit for each source that has reached it (Then et al., VLDB 2014). While few
//! nodes change, they push their bits along their out-arcs. When many do, every unfinished node
//! pulls from its in-neighbours instead, which only reads and can stop once it has every bit.

use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::lanes::{Bits, Counter, Lanes, Quad, ROUND, in_quads, is_empty, union};
use super::{Batch, Reach};
use crate::graph::{Adjacency, Rows, positions};
use crate::{Progress, Result};

/// Pushing to a quad costs about this many times as much as pulling from one.
const PUSH_COST: usize = 5;

/// A visit costs about this many times as much as one from a queue.
const VISIT_COST: usize = 4;

/// Searches are short up to this many visits a source.
const SHORT: usize = 256;

/// A pull asks for the nodes of the quad this far ahead to be brought into the cache.
const LOOK_AHEAD: usize = 8;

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
    outgoing: Rows<Quad>,
    /// For a directed graph.
    incoming: Option<Rows<Quad>>,
    weights: Vec<u32>,
    /// The nodes that have in-arcs come first.
    num_targets: u32,
}

impl Layout {
    /// `order` lists all nodes with neighbours close together.
    pub fn new(
        outgoing: &Adjacency,
        incoming: Option<&Adjacency>,
        weights: &[u32],
        mut order: Vec<u32>,
    ) -> Self {
        let in_degree = |node: u32| incoming.unwrap_or(outgoing).span(node).len() as u32;
        order.sort_by_key(|&node| in_degree(node) == 0);
        let num_targets = order.partition_point(|&node| in_degree(node) > 0);
        order[..num_targets].par_chunks_mut(WINDOW).for_each(|window| {
            window.sort_by_key(|&node| (!in_degree(node).div_ceil(4), weights[node as usize] > 1));
        });
        let position = positions(&order, order.len());
        let renumber = |arcs| in_quads(arcs, order.iter().copied(), |node| position[node as usize]);
        let (outgoing, incoming) = rayon::join(|| renumber(outgoing), || incoming.map(renumber));
        let weights = order.iter().map(|&node| weights[node as usize]).collect();
        Self { position, outgoing, incoming, weights, num_targets: num_targets as u32 }
    }

    fn incoming(&self) -> &Rows<Quad> {
        self.incoming.as_ref().unwrap_or(&self.outgoing)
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
    /// Returns whether the searches ran in step enough to beat a queue.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        reach: &mut Reach,
        batch: &mut Batch,
    ) -> Result<bool> {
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
        let (mut visits, mut pairs) = (0, 0);
        let (mut has_pulled, mut was_pull) = (false, false);
        let mut pull_cost = layout.incoming().values().len() + layout.num_targets as usize;
        while !self.frontier.is_empty() {
            let mut push_cost = 0;
            let is_pull = self.frontier.iter().any(|&node| {
                push_cost += PUSH_COST * layout.outgoing.span(node).len();
                push_cost > pull_cost
            });
            if is_pull {
                if !std::mem::replace(&mut has_pulled, true) {
                    self.unfinished.extend(0..layout.num_targets);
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
            visits += self.frontier.len();
            pairs += shells.iter().map(|&shell| shell as usize).sum::<usize>();
            batch.record(shells);
        }
        if self.trail.len() < num_nodes {
            reach.clear_only(&self.trail);
        }
        // A short search says little about the next, which may well be long.
        Ok(visits < SHORT * batch.sources.len() || pairs >= VISIT_COST * visits)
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
                // A row is padded with its own node.
                let targets = layout.outgoing[node].as_flattened().iter();
                for &target in targets.take_while(|&&target| target != node) {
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
        let mut gains = [Lanes::default(); ROUND];
        for round in touched[..num_touched].chunks(ROUND) {
            for (&node, gained) in round.iter().zip(&mut gains) {
                is_touched[node as usize] = false;
                let bits = next[node as usize].load(simd);
                gained.store(bits ^ now[node as usize].load(simd));
                now[node as usize].store(bits);
            }
            count_gains(
                simd,
                counter,
                layout,
                round,
                &mut gains,
                &mut self.frontier,
                &mut num_changed,
            );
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
        let (now, next, counter) = reach.parts();
        let (now, incoming) = (&*now, layout.incoming());
        self.frontier.resize(self.unfinished.len(), 0);
        let (frontier, unfinished) = (&mut self.frontier[..], &mut self.unfinished[..]);
        let (mut num_changed, mut num_unfinished, mut cost) = (0, 0, 0);
        let (mut gains, mut missing) = ([Lanes::default(); ROUND], [Lanes::default(); ROUND]);
        // The gathering loop stays short, so that the processor has many loads under way.
        for start in (0..unfinished.len()).step_by(ROUND) {
            progress.check()?;
            let round = start..unfinished.len().min(start + ROUND);
            for ((&node, gained), lacks) in
                unfinished[round.clone()].iter().zip(&mut gains).zip(&mut missing)
            {
                let before = now[node as usize].load(simd);
                let bits = gather(simd, now, incoming, node, before, alive);
                next[node as usize].store(bits);
                gained.store(bits ^ before);
                lacks.store(alive & !bits);
            }
            count_gains(
                simd,
                counter,
                layout,
                &unfinished[round.clone()],
                &mut gains,
                frontier,
                &mut num_changed,
            );

            for (index, lacks) in round.zip(&missing) {
                unfinished[num_unfinished] = unfinished[index];
                num_unfinished += usize::from(!is_empty(lacks.load(simd)));
            }
        }
        for &node in &unfinished[..num_unfinished] {
            cost += incoming.span(node).len() + 1;
        }
        self.frontier.truncate(num_changed);
        self.unfinished.truncate(num_unfinished);
        reach.step();
        Ok(cost)
    }
}

/// Counts what a round of `nodes` has gained, and adds those that did to the `frontier`.
#[inline(always)]
fn count_gains<S: Simd>(
    simd: S,
    counter: &mut Counter,
    layout: &Layout,
    nodes: &[u32],
    gains: &mut [Lanes; ROUND],
    frontier: &mut [u32],
    len: &mut usize,
) {
    gains[nodes.len()..].fill(Lanes::default());
    counter.add_round(simd, gains);
    for (&node, gained) in nodes.iter().zip(&*gains) {
        let gained = gained.load(simd);
        if layout.weights[node as usize] > 1 {
            counter.add(simd, gained, layout.weights[node as usize] - 1);
        }
        frontier[*len] = node;
        *len += usize::from(!is_empty(gained));
    }
}

/// Adds to `bits` the sources that have reached an in-neighbour of `node`.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    now: &[Lanes],
    incoming: &Rows<Quad>,
    node: u32,
    mut bits: Bits<S>,
    alive: Bits<S>,
) -> Bits<S> {
    let (span, quads) = (incoming.span(node), incoming.values());
    for (index, quad) in span.clone().zip(&quads[span.clone()]) {
        if let Some(ahead) = quads.get(index + LOOK_AHEAD) {
            ahead.iter().for_each(|&node| prefetch_index(now, node as usize));
        }
        bits |= union(simd, now, quad);
        if (index - span.start) % QUADS_PER_LOOK == QUADS_PER_LOOK - 1 && is_empty(alive & !bits) {
            break;
        }
    }
    bits
}
