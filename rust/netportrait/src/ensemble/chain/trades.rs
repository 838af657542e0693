//! The same move, picked so that it succeeds where random stubs would nearly always be refused.
//!
//! In a crowded group, most new links would repeat one that exists: around a hub that is joined to
//! nearly every node, say, or in a nearly complete core. There the chain picks two nodes, finds the
//! stubs that each could give to the other, and exchanges only among those, as the Curveball
//! algorithm does. An exchange leaves as many such stubs as there were, so a trade is reversible.
//!
//! The few nodes that have anything to trade tend to have rare degrees, and to trade with nodes of
//! like degree. So those pairs are picked more often. All of this depends on the ensemble alone.

use std::ops::Range;

use rand::{Rng, RngExt};

use super::moves::Stub;
use super::{FreePart, Swaps};
use crate::graph::Rows;

/// A group is crowded if a new link of its stubs is at least this likely to exist already.
const CROWDED: f64 = 0.4;
/// The degrees that stand for all of a group's stubs in the estimate of that chance.
const QUANTILES: usize = 8;
/// Each degree is paired with itself and this many next ones...
const NEARBY: usize = 2;
/// ...for up to this many further trades in a round.
const MAX_FURTHER: f64 = 8.0;

/// How a chain picks its trades.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trades {
    /// The nodes with links in crowded groups, by group and then by degree.
    nodes: Vec<u32>,
    /// Two ranges of `nodes` to pick from, with the running total of their trades in a round.
    pairings: Vec<(f64, [Range<usize>; 2])>,
}

/// What trades need to know of a changing graph.
#[derive(Debug)]
pub(crate) struct Trader<'a> {
    trades: &'a Trades,
    /// Only their layout holds: each node's stubs are in `stubs`.
    rows: &'a Rows<Stub>,
    stubs: Vec<Stub>,
    offers: [Vec<usize>; 2],
}

impl Trades {
    /// The trades of the crowded groups, and which groups those are.
    pub fn new(free: &FreePart) -> (Self, Vec<bool>) {
        let degrees = free.degrees();
        let key = |&node: &u32| (free.group_of[node as usize], degrees[node as usize]);
        let mut nodes: Vec<u32> = (0..degrees.len() as u32).filter(|n| key(n).1 > 0).collect();
        nodes.sort_by_cached_key(key);
        let same_group = |a: &u32, b: &u32| key(a).0 == key(b).0;
        let mut shares = vec![[0.0; QUANTILES]; free.groups.len()];
        for members in nodes.chunk_by(same_group) {
            shares[key(&members[0]).0 as usize] = quantiles(members.iter().map(|node| key(node).1));
        }
        let is_crowded: Vec<bool> = (0..)
            .zip(&free.groups)
            .map(|(index, group)| group.nodes > 1 && crowding(free, index, &shares) >= CROWDED)
            .collect();
        nodes.retain(|node| is_crowded[key(node).0 as usize]);

        let (mut pairings, mut total, mut end) = (Vec::new(), 0.0, 0);
        for members in nodes.chunk_by(same_group) {
            let all = end..end + members.len();
            let mut kinds = Vec::new();
            for equals in members.chunk_by(|a, b| key(a) == key(b)) {
                kinds.push((f64::from(key(&equals[0]).1), end..end + equals.len()));
                end += equals.len();
            }
            total += members.len() as f64;
            pairings.push((total, [all.clone(), all]));
            // The further trades look at no more stubs than those above, in equal shares.
            let stubs: f64 = kinds.iter().map(|(degree, nodes)| degree * nodes.len() as f64).sum();
            let share = 2.0 * stubs / ((NEARBY + 1) * kinds.len()) as f64;
            for (index, (degree, first)) in kinds.iter().enumerate().filter(|_| kinds.len() > 1) {
                let nearby = kinds[index..].iter().take(NEARBY + 1);
                for (other, second) in nearby.skip(usize::from(first.len() == 1)) {
                    total += (share / (degree + other)).min(MAX_FURTHER);
                    pairings.push((total, [first.clone(), second.clone()]));
                }
            }
        }
        (Self { nodes, pairings }, is_crowded)
    }

    /// The trades of a round, in which each node takes part twice or more on average.
    pub fn per_round(&self) -> f64 {
        self.pairings.last().map_or(0.0, |(total, _)| *total)
    }

    fn pick(&self, rng: &mut impl Rng) -> [u32; 2] {
        let turn = rng.random::<f64>() * self.per_round();
        let (_, ranges) = &self.pairings[self.pairings.partition_point(|(total, _)| *total < turn)];
        ranges.clone().map(|range| self.nodes[rng.random_range(range)])
    }
}

/// For evenly spaced stubs, the share of all stubs that their owners have. The degrees are in order.
fn quantiles(degrees: impl Iterator<Item = u32> + Clone) -> [f32; QUANTILES] {
    let stubs: f64 = degrees.clone().map(f64::from).sum();
    let (mut shares, mut found, mut passed) = ([0.0; QUANTILES], 0, 0.0);
    for share in degrees.map(|degree| f64::from(degree) / stubs) {
        passed += share;
        while found < QUANTILES && (found as f64 + 0.5) < passed * QUANTILES as f64 {
            shares[found] = share as f32;
            found += 1;
        }
    }
    shares
}

/// An estimate of the chance that a new link of a group's stubs exists already. In a random matching,
/// two nodes expect the links of their block times their shares of their groups' stubs.
fn crowding(free: &FreePart, group: u32, shares: &[[f32; QUANTILES]]) -> f64 {
    let (mut stubs, mut hindered) = (0.0, 0.0);
    for (column, links) in free.blocks_of(group) {
        let others = if free.is_directed { &[1.0; QUANTILES] } else { &shares[column as usize] };
        let mut chances = [0.0; QUANTILES];
        for own in shares[group as usize].map(|share| share * links as f32) {
            chances.iter_mut().zip(others).for_each(|(sum, other)| *sum += (own * other).min(1.0));
        }
        stubs += f64::from(links);
        hindered += f64::from(links) * f64::from(chances.iter().sum::<f32>());
    }
    hindered / (QUANTILES * QUANTILES) as f64 / stubs.max(1.0)
}

impl<'a> Trader<'a> {
    /// Starts from the stubs that each node of a crowded group owns.
    pub(super) fn new(trades: &'a Trades, rows: &'a Rows<Stub>) -> Self {
        Self { trades, rows, stubs: rows.values().to_vec(), offers: Default::default() }
    }

    /// Makes one trade, in time that follows the degrees of its two nodes.
    pub fn trade(&mut self, swaps: &mut Swaps, rng: &mut impl Rng) {
        let [u, v] = self.trades.pick(rng);
        if u == v {
            return;
        }
        for (offers, [giver, taker]) in self.offers.iter_mut().zip([[u, v], [v, u]]) {
            let span = self.rows.span(giver);
            offers.resize(span.len(), 0);
            let mut len = 0;
            for index in span {
                let [_, partner] = swaps.links.ends_at(self.stubs[index].position);
                offers[len] = index;
                len += usize::from(swaps.links.can_add([taker, partner]));
            }
            offers.truncate(len);
        }
        let [first, second] = &self.offers;
        for _ in 0..first.len().min(second.len()) {
            // An attempt may pass, or two nodes with one offer each would always exchange it.
            let [own, other] = [first.len(), second.len() + 1].map(|len| rng.random_range(0..len));
            if let (own, Some(&other)) = (first[own], second.get(other))
                && swaps.try_move([self.stubs[own], self.stubs[other]])
                && !swaps.links.is_directed()
            {
                self.stubs.swap(own, other);
            }
        }
    }
}
