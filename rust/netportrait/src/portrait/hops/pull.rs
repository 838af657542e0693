//! The bottom-up step of a flood: each unfinished node gathers the sources of its in-neighbours.
//!
//! A node is finished once it has every source whose search is still alive. Its entry in the other
//! array of the table then lags, which is harmless: its out-neighbours finish in the next step.

use fearless_simd::{dispatch, prelude::*};
use prefetch_index::prefetch_index;

use super::counters::{Counters, count_gains};
use super::lanes::{Bits, Counter, Lanes, ROUND, is_empty};
use super::layout::{Layout, Neighbors};
use super::reach::Reach;
use super::search::{Team, WHAT};
use crate::Result;
use crate::graph::Rows;
use crate::memory::try_reserve;
use crate::parallel::{deal, map_parts};

/// Nodes differ in their work, so each thread of a team takes several parts of a step.
const PARTS_PER_THREAD: usize = 8;

/// A long row looks whether it has every bit after this many neighbours.
const NEIGHBORS_PER_LOOK: usize = 16;

/// Up to this many nodes the table stays near the processor, and it is enough to fetch the neighbours
/// that come so many later in the rows, whichever node they belong to.
const CACHED_NODES: usize = 1 << 15;
const CACHED_AHEAD: usize = 32;

/// In a larger table, the first so many neighbours of an unfinished node are fetched so many nodes
/// before its turn, and the others that many neighbours before theirs.
const NEIGHBORS_AHEAD: usize = 48;
const NODES_AHEAD: usize = 20;

#[derive(Default)]
pub struct Pull {
    /// The nodes that a step may still change, in increasing order.
    unfinished: Vec<u32>,
    /// How many nodes are to go into that list at the first step, which many floods never take.
    unlisted: usize,
    cost: usize,
}

/// One thread's nodes.
struct Part<'a> {
    nodes: &'a mut [u32],
    /// Room for those that gain.
    changed: &'a mut [u32],
    /// The node that `next` starts with.
    first: usize,
    next: &'a mut [Lanes],
    counter: &'a mut Counter,
}

/// How many of a part's nodes changed and are unfinished, and the cost of the latter.
struct Outcome {
    changed: usize,
    unfinished: usize,
    cost: usize,
}

impl Pull {
    pub fn start<T: Neighbors>(&mut self, layout: &Layout<T>) {
        self.unfinished.clear();
        self.unlisted = layout.num_targets;
        self.cost = layout.num_targets + layout.incoming.map_or(0, |arcs| arcs.values().len());
    }

    /// The work of the next step: the unfinished nodes and the entries of their rows.
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// Lists the nodes that gain a source in `changed`.
    pub fn step<T: Neighbors>(
        &mut self,
        team: Team,
        (incoming, weights): (&Rows<T>, Option<&[u32]>),
        alive: &Lanes,
        reach: &mut Reach,
        changed: &mut Vec<u32>,
        counters: &mut Counters,
    ) -> Result<()> {
        try_reserve(&mut self.unfinished, self.unlisted, WHAT)?;
        self.unfinished.extend(0..std::mem::take(&mut self.unlisted) as u32);
        let len = self.unfinished.len();
        let size = len.div_ceil(team.parts(len, PARTS_PER_THREAD)).max(1);
        let counters = counters.for_parts(len.div_ceil(size));
        changed.resize(len, 0);

        let ((now, mut rest), mut end) = (reach.parts(), 0);
        let lists = self.unfinished.chunks_mut(size).zip(changed.chunks_mut(size));
        let parts = lists.zip(counters).map(|((nodes, changed), counter)| {
            let first = std::mem::replace(&mut end, nodes[nodes.len() - 1] as usize + 1);
            Part { nodes, changed, first, next: deal(&mut rest, end - first), counter }
        });
        let outcomes = map_parts(
            parts,
            |part| dispatch!(team.search.level, simd => part.pull(simd, now, incoming, weights, alive, team)),
        )?;

        close_gaps(changed, size, outcomes.iter().map(|outcome| outcome.changed));
        close_gaps(&mut self.unfinished, size, outcomes.iter().map(|outcome| outcome.unfinished));
        self.cost = outcomes.iter().map(|outcome| outcome.cost).sum();
        reach.step();
        Ok(())
    }
}

/// Keeps the first `lens` values of each run of `size`.
fn close_gaps(list: &mut Vec<u32>, size: usize, lens: impl Iterator<Item = usize>) {
    let mut kept = 0;
    for (start, len) in (0..).step_by(size).zip(lens) {
        if kept != start {
            list.copy_within(start..start + len, kept);
        }
        kept += len;
    }
    list.truncate(kept);
}

impl Part<'_> {
    #[inline(always)]
    fn pull<S: Simd, T: Neighbors>(
        self,
        simd: S,
        now: &[Lanes],
        incoming: &Rows<T>,
        weights: Option<&[u32]>,
        alive: &Lanes,
        team: Team,
    ) -> Result<Outcome> {
        let Self { nodes, changed, first, next, counter } = self;
        let alive = alive.load(simd);
        let is_cached = now.len() <= CACHED_NODES;
        let ahead = if is_cached { CACHED_AHEAD } else { NEIGHBORS_AHEAD } / T::LEN;
        let (mut num_changed, mut num_unfinished) = (0, 0);
        let (mut gains, mut missing) = ([Lanes::default(); ROUND], [Lanes::default(); ROUND]);
        // The gathering loop stays short, so that the processor has many loads under way.
        for start in (0..nodes.len()).step_by(ROUND) {
            team.search.progress.check()?;
            let round = start..nodes.len().min(start + ROUND);
            for ((index, gained), lacks) in round.clone().zip(&mut gains).zip(&mut missing) {
                let node = nodes[index];
                if !is_cached
                    && let Some(&[near, .., far]) =
                        nodes.get(index + NODES_AHEAD..index + 3 * NODES_AHEAD)
                {
                    incoming.prefetch_row(far);
                    prefetch_index(now, near as usize);
                    prefetch_index(&*next, near as usize - first);
                    incoming[near]
                        .iter()
                        .take(NEIGHBORS_AHEAD / T::LEN)
                        .for_each(|nodes| fetch(now, nodes));
                }
                let before = now[node as usize].load(simd);
                let (span, all) = (incoming.span(node), incoming.values());
                let end = if is_cached { all.len() } else { span.end };
                let later = all.get(span.start + ahead..end).unwrap_or_default();
                let bits = gather(simd, now, &all[span], later, before, alive);
                next[node as usize - first].store(bits);
                gained.store(bits ^ before);
                lacks.store(alive & !bits);
            }
            count_gains(
                simd,
                counter,
                weights,
                &nodes[round.clone()],
                &mut gains,
                changed,
                &mut num_changed,
            );
            for (index, lacks) in round.zip(&missing) {
                nodes[num_unfinished] = nodes[index];
                num_unfinished += usize::from(!is_empty(lacks.load(simd)));
            }
        }
        counter.take(simd, team.lanes);
        let cost = nodes[..num_unfinished].iter().map(|&node| incoming.span(node).len() + 1).sum();
        Ok(Outcome { changed: num_changed, unfinished: num_unfinished, cost })
    }
}

/// Adds to `bits` the sources that have reached any node of a `row`, and fetches as many of the
/// `later` nodes.
#[inline(always)]
fn gather<S: Simd, T: Neighbors>(
    simd: S,
    now: &[Lanes],
    row: &[T],
    later: &[T],
    mut bits: Bits<S>,
    alive: Bits<S>,
) -> Bits<S> {
    for (index, nodes) in row.iter().enumerate() {
        if let Some(ahead) = later.get(index) {
            fetch(now, ahead);
        }
        bits |= nodes.union(simd, now);
        if (index + 1) % (NEIGHBORS_PER_LOOK / T::LEN) == 0 && is_empty(alive & !bits) {
            break;
        }
    }
    bits
}

#[inline(always)]
fn fetch<T: Neighbors>(now: &[Lanes], neighbors: &T) {
    neighbors.nodes().iter().for_each(|&node| prefetch_index(now, node as usize));
}
