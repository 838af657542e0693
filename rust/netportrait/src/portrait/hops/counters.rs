//! Counting the nodes that each search of a batch reaches in one step, on several threads.

use fearless_simd::prelude::*;

use super::lanes::{Counter, Lanes, ROUND, is_empty};

/// A counter for each part of a step.
#[derive(Default)]
pub struct Counters {
    /// Those past `num_parts` are left from earlier steps.
    counters: Vec<Counter>,
    num_parts: usize,
}

impl Counters {
    /// Each part must end by [taking](Counter::take) its counts.
    pub fn for_parts(&mut self, parts: usize) -> &mut [Counter] {
        self.num_parts = parts;
        self.counters.resize_with(self.counters.len().max(parts), Counter::default);
        &mut self.counters[..parts]
    }

    /// Adds up what the parts counted, lane by lane.
    #[inline(always)]
    pub fn sum_into(&self, totals: &mut [u32]) {
        let [first, others @ ..] = &self.counters[..self.num_parts] else { return totals.fill(0) };
        totals.copy_from_slice(&first.taken()[..totals.len()]);
        for counter in others {
            totals.iter_mut().zip(counter.taken()).for_each(|(total, count)| *total += count);
        }
    }
}

/// Counts what a round of `nodes` has gained, and adds those that did to the first `len` of `changed`.
#[inline(always)]
pub fn count_gains<S: Simd>(
    simd: S,
    counter: &mut Counter,
    weights: Option<&[u32]>,
    nodes: &[u32],
    gains: &mut [Lanes; ROUND],
    changed: &mut [u32],
    len: &mut usize,
) {
    gains[nodes.len()..].fill(Lanes::default());
    counter.add_round(simd, gains);
    for (&node, gained) in nodes.iter().zip(&*gains) {
        let gained = gained.load(simd);
        if let Some(weights) = weights
            && weights[node as usize] > 1
        {
            counter.add(simd, gained, weights[node as usize] - 1);
        }
        changed[*len] = node;
        *len += usize::from(!is_empty(gained));
    }
}
