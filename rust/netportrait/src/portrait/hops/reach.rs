//! The state that both kernels keep: which sources have reached each node.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::{Counter, Lanes};

/// The sources within ℓ hops of each node (`now`), and room for those within ℓ + 1 (`next`).
#[derive(Default)]
pub struct Reach {
    now: Vec<Lanes>,
    next: Vec<Lanes>,
    is_used: bool,
    pub counter: Box<Counter>,
}

impl Reach {
    pub fn reserve(&mut self, num_nodes: usize) {
        if self.now.len() < num_nodes {
            self.now.resize(num_nodes, Lanes::default());
            self.next.resize(num_nodes, Lanes::default());
        }
    }

    pub fn clear(&mut self, num_nodes: usize) {
        if self.is_used {
            self.clear_range(0..self.now.len());
        }
        self.reserve(num_nodes);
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
        self.now[node as usize] = Lanes::only(lane);
        self.next[node as usize] = Lanes::only(lane);
        self.is_used = true;
    }

    /// `now`, `next` and the counter.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut [Lanes], &mut [Lanes], &mut Counter) {
        let len = self.now.len();
        (&mut self.now, &mut self.next[..len], &mut self.counter)
    }

    /// Makes `next` the new `now`.
    #[inline(always)]
    pub fn step(&mut self) {
        std::mem::swap(&mut self.now, &mut self.next);
    }

    /// Brings both arrays up to date, whichever of them lags at each node.
    #[inline(always)]
    pub fn level_out<S: Simd>(&mut self, simd: S) {
        for (now, next) in self.now.iter_mut().zip(&mut self.next) {
            let bits = now.load(simd) | next.load(simd);
            now.store(bits);
            next.store(bits);
        }
    }
}
