//! The table that floods and waves keep: which sources have reached each node.

use std::ops::Range;

use super::lanes::Lanes;
use super::search::WHAT;
use crate::memory::try_filled_in_parallel;
use crate::parallel::map_parts;
use crate::{Progress, Result};

/// Nodes between two looks for cancellation.
const STRIDE: usize = 1 << 14;

/// The sources within ℓ hops of each node (`now`), and room for those within ℓ + 1 (`next`).
#[derive(Default)]
pub struct Reach {
    now: Vec<Lanes>,
    next: Vec<Lanes>,
    is_used: bool,
}

impl Reach {
    /// Makes the table, if this is its first use.
    pub fn reserve(&mut self, num_nodes: usize, progress: Progress) -> Result<()> {
        for lanes in [&mut self.now, &mut self.next] {
            if lanes.len() < num_nodes {
                *lanes = try_filled_in_parallel(Lanes::default(), num_nodes as u128, WHAT)?;
                progress.check()?;
            }
        }
        Ok(())
    }

    /// Makes an empty table, with the help of a `team` of threads.
    pub fn clear(&mut self, num_nodes: usize, team: usize, progress: Progress) -> Result<()> {
        if self.is_used {
            self.rewrite(team, progress, |now, next| {
                now.fill(Lanes::default());
                next.fill(Lanes::default());
            })?;
        }
        self.reserve(num_nodes, progress)
    }

    /// Brings both arrays up to date, whichever of them lags at each node.
    pub fn level_out(&mut self, team: usize, progress: Progress) -> Result<()> {
        self.rewrite(team, progress, |now, next| {
            for (now, next) in now.iter_mut().zip(next) {
                *now = now.union(next);
                *next = *now;
            }
        })
    }

    /// Hands both arrays to `edit`, a run of nodes at a time.
    fn rewrite(
        &mut self,
        team: usize,
        progress: Progress,
        edit: impl Fn(&mut [Lanes], &mut [Lanes]) + Sync,
    ) -> Result<()> {
        let size = self.now.len().div_ceil(team);
        map_parts(self.now.chunks_mut(size).zip(self.next.chunks_mut(size)), |(now, next)| {
            for (now, next) in now.chunks_mut(STRIDE).zip(next.chunks_mut(STRIDE)) {
                progress.check()?;
                edit(now, next);
            }
            Ok(())
        })
        .map(drop)
    }

    pub fn clear_range(&mut self, nodes: Range<usize>) {
        self.now[nodes.clone()].fill(Lanes::default());
        self.next[nodes].fill(Lanes::default());
    }

    /// Clears `nodes`, which are all that were written since the last [`clear`](Self::clear).
    pub fn clear_only(&mut self, nodes: &[u32]) {
        for &node in nodes {
            self.now[node as usize] = Lanes::default();
            self.next[node as usize] = Lanes::default();
        }
        self.is_used = false;
    }

    pub fn seed(&mut self, node: u32, lane: usize) {
        for lanes in [&mut self.now[node as usize], &mut self.next[node as usize]] {
            *lanes = lanes.union(&Lanes::only(lane));
        }
        self.is_used = true;
    }

    /// `now` and `next`.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Lanes], &mut [Lanes]) {
        let len = self.now.len();
        (&mut self.now, &mut self.next[..len])
    }

    /// Makes `next` the new `now`.
    #[inline(always)]
    pub fn step(&mut self) {
        std::mem::swap(&mut self.now, &mut self.next);
    }
}
