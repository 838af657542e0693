//! Many breadth-first searches at once, for connected undirected graphs of large diameter.
//!
//! Searches from neighbouring sources travel together as one band. Each batch renumbers the nodes by
//! their distance from it, so the band is a run of memory that moves forward. Blocks of nodes join
//! when the first search arrives and leave when the last one has passed. In between they pull from
//! their neighbours, with no frontier to keep and hardly a branch to mispredict.

use fearless_simd::{dispatch, prelude::*};

use super::bands::{BLOCK, Bands};
use super::batch::Batch;
use super::counters::Counters;
use super::lanes::{Counter, LANES, Lanes, ROUND, is_empty};
use super::layout::{Layout, Neighbors};
use super::{reach::Reach, search::Team};
use crate::Result;
use crate::parallel::{deal, map_parts};

/// One worker's buffers.
#[derive(Default)]
pub struct Wave {
    bands: Bands,
    /// The blocks that some searches have reached and others not yet covered, in increasing order.
    active: Vec<usize>,
    counters: Counters,
}

/// One thread's blocks in a step.
struct Part<'a> {
    blocks: &'a [usize],
    /// The node that `next` starts with.
    first: usize,
    next: &'a mut [Lanes],
    counter: &'a mut Counter,
}

impl Wave {
    pub fn search<T: Neighbors>(
        &mut self,
        team: Team,
        layout: &Layout<T>,
        reach: &mut Reach,
        batch: &mut Batch,
    ) -> Result<()> {
        let Self { bands, active, counters } = self;
        bands.rebuild(layout, batch)?;
        reach.reserve(bands.first_quads.len(), batch.progress)?;
        reach.clear_range(0..team.lanes);
        (0..team.lanes).for_each(|lane| reach.seed(lane as u32, lane));
        active.clear();

        let all = Lanes::from_fn(team.lanes, |_| true);
        let weight = |&source: &u32| layout.weight(layout.node_of(source));
        // The weight within the last distance of each source.
        let mut balls: Vec<u32> = batch.sources.iter().map(weight).collect();
        let shells = &mut [0; LANES][..team.lanes];
        let (mut joined, mut cleared, mut passed_weight) = (0, team.lanes, 0);
        for distance in 1.. {
            let arrived = bands.within(distance).div_ceil(BLOCK);
            active.extend(std::mem::replace(&mut joined, arrived)..arrived);
            if active.is_empty() && joined * BLOCK >= bands.num_nodes() {
                break;
            }
            // Clearing just ahead of the band also brings those nodes into the cache.
            let readable = bands.end_of_neighbors(joined);
            reach.clear_range(std::mem::replace(&mut cleared, readable)..readable);

            let covered = step(team, bands, active, &all, reach, counters)?;
            counters.sum_into(shells);
            for (shell, ball) in shells.iter_mut().zip(&mut balls) {
                let grown = *shell + passed_weight;
                *shell = grown - std::mem::replace(ball, grown);
            }
            batch.record(shells);

            let (now, next) = reach.parts();
            for &block in &covered {
                now[block * BLOCK..][..BLOCK].copy_from_slice(&next[block * BLOCK..][..BLOCK]);
                passed_weight += BLOCK.min(bands.num_nodes() - block * BLOCK) as u32;
                passed_weight +=
                    bands.extra_weights(block).iter().map(|&(_, extra)| extra).sum::<u32>();
            }
            let mut covered = covered.iter().peekable();
            active.retain(|block| covered.next_if_eq(&block).is_none());
            reach.step();
        }
        Ok(())
    }
}

/// Takes the `active` blocks one hop further, and returns those that `all` searches have covered.
fn step(
    team: Team,
    bands: &Bands,
    active: &[usize],
    all: &Lanes,
    reach: &mut Reach,
    counters: &mut Counters,
) -> Result<Vec<usize>> {
    let size = active.len().div_ceil(team.parts(active.len() * BLOCK, 1)).max(1);
    let ((now, mut rest), mut end) = (reach.parts(), 0);
    let parts = active.chunks(size).zip(counters.for_parts(active.len().div_ceil(size)));
    let parts = parts.map(|(blocks, counter)| {
        let first = std::mem::replace(&mut end, (blocks[blocks.len() - 1] + 1) * BLOCK);
        Part { blocks, first, next: deal(&mut rest, end - first), counter }
    });
    let covered = map_parts(
        parts,
        |part| dispatch!(team.search.level, simd => part.pull(simd, now, bands, all, team)),
    );
    Ok(covered?.concat())
}

impl Part<'_> {
    #[inline(always)]
    fn pull<S: Simd>(
        self,
        simd: S,
        now: &[Lanes],
        bands: &Bands,
        all: &Lanes,
        team: Team,
    ) -> Result<Vec<usize>> {
        let Self { blocks, first, next, counter } = self;
        let (all, mut covered) = (all.load(simd), Vec::new());
        for &block in blocks {
            team.search.progress.check()?;
            let next = &mut next[block * BLOCK - first..][..BLOCK];
            // `next` holds the step before last, which with the neighbours covers `now`.
            for (node, quad) in bands.further_quads(block) {
                let lanes = &mut next[*node as usize % BLOCK];
                lanes.store(lanes.load(simd) | quad.union(simd, now));
            }
            let (rounds, _) = next.as_chunks_mut::<ROUND>();
            let (quads, _) = bands.first_quads[block * BLOCK..][..BLOCK].as_chunks::<ROUND>();
            let mut common = all;
            for (round, quads) in rounds.iter_mut().zip(quads) {
                for (lanes, quad) in round.iter_mut().zip(quads) {
                    let bits = lanes.load(simd) | quad.union(simd, now);
                    lanes.store(bits);
                    common &= bits;
                }
                counter.add_round(simd, round);
            }
            for &(node, extra) in bands.extra_weights(block) {
                counter.add(simd, next[node as usize % BLOCK].load(simd), extra);
            }

            // The padding of the last block stays empty, and must not count.
            let size = bands.num_nodes() - block * BLOCK;
            if size < BLOCK {
                common = all;
                for lanes in &next[..size] {
                    common &= lanes.load(simd);
                }
            }
            if is_empty(all ^ common) {
                covered.push(block);
            }
        }
        counter.take(simd, team.lanes);
        Ok(covered)
    }
}
