//! Many breadth-first searches at once, for graphs of small diameter and for directed ones.
//!
//! Each node holds a bit for each source that has reached it (Then et al., VLDB 2014). While the
//! frontier is small, its nodes [push](super::push) their bits along their out-arcs. When it is
//! large, every unfinished node [pulls](super::pull) from its in-neighbours instead (Beamer et al.,
//! SC 2012), which only reads and can stop once it has every bit.
//!
//! Several threads can work on one step. Each then writes to its own range of nodes alone.
//!
//! In a directed graph of large diameter, searches follow each other along the same paths. Those
//! that start ahead then wait for the others, so that all travel together.

use super::batch::Batch;
use super::counters::Counters;
use super::lanes::{LANES, Lanes};
use super::layout::{Layout, Neighbors};
use super::search::{Team, WHAT};
use super::{pull::Pull, push::Push, reach::Reach};
use crate::Result;
use crate::memory::try_reserve;

/// Pushing along an arc costs about this many times as much as pulling along one.
const PUSH_COST: usize = 5;

/// A visit costs about this many times as much as one from a queue.
const VISIT_COST: usize = 4;

/// Searches are short up to this many visits a source.
const SHORT: usize = 256;

/// Clearing a node out of order costs about this many times as much as in order.
const CLEARING_COST: usize = 2;

/// One worker's lists.
#[derive(Default)]
pub struct Flood {
    /// The nodes that gained a source in the last step.
    frontier: Vec<u32>,
    counters: Counters,
    push: Push,
    pull: Pull,
    /// Every frontier so far, for as long as that is a short way to say what needs clearing.
    trail: Vec<u32>,
}

impl Flood {
    /// Returns whether the searches ran in step enough to beat a queue.
    pub fn search<T: Neighbors>(
        &mut self,
        team: Team,
        layout: &Layout<T>,
        reach: &mut Reach,
        batch: &mut Batch,
    ) -> Result<bool> {
        let Self { frontier, counters, push, pull, trail } = self;
        let (num_nodes, progress) = (layout.num_nodes(), team.search.progress);
        let max_trail = num_nodes / CLEARING_COST;
        reach.clear(num_nodes, team.threads, progress)?;
        trail.clear();
        try_reserve(frontier, num_nodes, WHAT)?;
        try_reserve(trail, max_trail, WHAT)?;
        pull.start(layout);
        let mut waiting = delay(layout, batch);

        let shells = &mut [0; LANES][..team.lanes];
        let (mut visits, mut pairs, mut was_pull) = (0, 0, false);
        for step in 0.. {
            while let Some(lane) = waiting.pop_if(|lane| batch.delay(*lane) == step) {
                let node = layout.node_of(batch.sources[lane]);
                reach.seed(node, lane);
                frontier.push(node);
            }
            if frontier.is_empty() && waiting.is_empty() {
                break;
            }
            visits += frontier.len();
            if visits <= max_trail {
                trail.extend(&*frontier);
            }
            let mut push_cost = 0;
            let is_large = |&node: &u32| {
                push_cost += PUSH_COST * layout.outgoing.span(node).len();
                push_cost > pull.cost()
            };
            let incoming = layout.incoming.filter(|_| frontier.iter().any(is_large));
            if let Some(incoming) = incoming {
                let is_alive = |lane: usize| shells[lane] > 0 || batch.delay(lane) >= step;
                let alive = Lanes::from_fn(team.lanes, is_alive);
                pull.step(team, (incoming, layout.weights), &alive, reach, frontier, counters)?;
            } else {
                if was_pull {
                    reach.level_out(team.threads, progress)?;
                }
                push.step(team, layout, reach, frontier, counters)?;
            }
            was_pull = incoming.is_some();
            counters.sum_into(shells);
            pairs += shells.iter().map(|&shell| shell as usize).sum::<usize>();
            batch.record(shells);
        }
        if visits <= max_trail {
            reach.clear_only(trail);
        }
        // A short search says little about the next, which may well be long.
        Ok(visits < SHORT * team.lanes || pairs >= VISIT_COST * visits)
    }
}

/// Sets the step at which each search starts, and returns the lanes with the first to start last.
fn delay<T>(layout: &Layout<T>, batch: &mut Batch) -> Vec<usize> {
    let mut lanes: Vec<usize> = (0..batch.sources.len()).collect();
    if let Some(leads) = layout.leads {
        let leads = batch.sources.iter().map(|&source| leads[source as usize] as usize);
        let longest = leads.clone().max().unwrap_or(0);
        // Sources that lie further apart than this are hardly on one path.
        batch.delays = leads.map(|lead| (longest - lead).min(LANES)).collect();
        lanes.sort_by_key(|&lane| std::cmp::Reverse(batch.delay(lane)));
    }
    lanes
}
