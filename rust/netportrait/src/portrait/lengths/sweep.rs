//! Shortest lengths in a sparse graph, from a batch of neighbouring sources at once.
//!
//! This is the Bellman-Ford algorithm on vectors, with a lane for each source. A node is *active* if
//! the lengths of an in-neighbour have changed since its last turn, and in its turn it relaxes the arcs
//! from those. Turns go in sweeps, forwards and backwards along one [`Order`] of the nodes by distance
//! from the batch, until no node is active. Rounded addition is monotone, so this fixed point has the
//! very bits that Dijkstra's algorithm gives.
//!
//! A forward sweep steps back to an active node just behind it, so that a wrong length is put right
//! before it spreads. On roads and grids, one such sweep does nearly all the work.
//!
//! No bound on the sweeps is of use in practice, so their work is counted as they go, and held against
//! that of single searches: see [`Effort`].

use std::ops::Range;

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::bits::Bits;
use super::dijkstra::Arcs;
use super::effort::Effort;
use super::lanes::{Best, Lanes};
use super::links::Links;
use super::network::{Network, WHAT};
use super::order::Order;
use crate::memory::check_room;
use crate::scan::for_each_bit;
use crate::{Progress, Result};

/// A sweep steps back by at most one part in this many of the order. Longer steps repeat much work in
/// random graphs, and shorter ones miss the neighbours in a grid (see `weighted_sparse`).
const STEP_BACK: usize = 32;

/// Past this many nodes the table leaves the cache, and is fetched this many nodes ahead. Arcs are
/// always fetched, twice as far ahead.
const CACHED_NODES: usize = 8192;
const LOOK_AHEAD: usize = 4;

/// The most that a worker takes beside its table for a node, and for an arc with its [`Links`].
const NODE_BYTES: usize = 64;
const ARC_BYTES: usize = 28;

/// Where a node's state lies. Those that the sources do not reach have none.
#[derive(Clone, Copy, Default)]
struct Address {
    /// In the order of the sweeps.
    place: u32,
    /// The first of its words of flags.
    word: u32,
}

/// What a turn needs of a node, laid out in the order of the sweeps.
struct Node {
    incoming: Range<u32>,
    outgoing: Range<u32>,
    word: u32,
}

/// The active nodes, and the arcs that make them so.
#[derive(Default)]
struct Frontier {
    /// By node.
    addresses: Vec<Address>,
    /// A bit for each incoming arc whose far end has changed.
    flags: Vec<u64>,
    /// The places of the nodes that have any.
    active: Bits,
}

impl Frontier {
    /// Flags the arcs in `span` and makes their targets active. Returns the first of their places from `floor` on.
    #[inline(always)]
    fn activate(&mut self, arcs: &Arcs, links: &Links, span: &Range<u32>, floor: usize) -> usize {
        let (addresses, flags) = (&self.addresses[..], &mut self.flags[..]);
        let mut first = usize::MAX;
        for (&(next, _), &rank) in
            within(arcs.values(), span).iter().zip(within(&links.ranks, span))
        {
            let Address { place, word } = addresses[next as usize];
            flags[(word + rank / 64) as usize] |= 1 << (rank % 64);
            self.active.set(place as usize);
            first = first.min(if place as usize >= floor { place as usize } else { usize::MAX });
        }
        first
    }
}

pub struct Sweep {
    pub order: Order,
    nodes: Vec<Node>,
    frontier: Frontier,
}

impl Sweep {
    pub fn new(network: &Network) -> Result<Self> {
        let arcs = &network.arcs;
        check_room(NODE_BYTES * arcs.len() + ARC_BYTES * arcs.values().len(), WHAT)?;
        let order = Order::new(arcs.len(), network.bounds);
        Ok(Self { order, nodes: Vec::new(), frontier: Frontier::default() })
    }

    /// Fills `table` with the lengths to each node that the sources reach, in their [`Order`].
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        network: &Network,
        table: &mut Vec<Lanes>,
        sources: &[u32],
        progress: Progress,
    ) -> Result<Effort> {
        let (arcs, links) = (&network.arcs, network.links());
        self.order.find(arcs, sources, progress)?;
        let mut effort = self.start(arcs, links, table, sources);
        let (table, nodes, frontier) = (&mut table[..], &self.nodes[..], &mut self.frontier);
        let incoming = links.incoming.as_ref().unwrap_or(arcs).values();
        let mut forwards = true;
        while !effort.is_too_much() && frontier.active.next(0, true).is_some() {
            let (mut cursor, mut furthest) = (if forwards { 0 } else { nodes.len() - 1 }, 0);
            while let Some(place) = frontier.active.next(cursor, forwards)
                && !effort.is_too_much()
            {
                progress.check()?;
                let ahead =
                    |by| nodes.get(if forwards { place + by } else { place.wrapping_sub(by) });
                if let Some(node) = ahead(2 * LOOK_AHEAD) {
                    prefetch_arcs(incoming, links, node);
                }
                if let Some(node) = ahead(LOOK_AHEAD).filter(|_| nodes.len() > CACHED_NODES) {
                    prefetch_lanes(table, frontier, incoming, node);
                }

                let node = &nodes[place];
                let mut best = Best::new(simd, &Lanes::UNREACHED);
                let words = &mut frontier.flags[node.word as usize..];
                for (arcs, flags) in within(incoming, &node.incoming).chunks(64).zip(words) {
                    effort.relax(*flags);
                    for_each_bit(
                        std::mem::take(flags),
                        #[inline(always)]
                        |rank| {
                            let (from, length) = arcs[rank];
                            best.relax(
                                &table[frontier.addresses[from as usize].place as usize],
                                length,
                            );
                        },
                    );
                }
                frontier.active.clear_if(place, true);
                (cursor, furthest) = (place, furthest.max(place));
                if best.improve(&mut table[place]) {
                    let back = furthest.saturating_sub(nodes.len() / STEP_BACK);
                    let floor = if forwards { back } else { place };
                    cursor = frontier.activate(arcs, links, &node.outgoing, floor).min(place);
                    effort.flag(node.outgoing.len());
                }
            }
            effort.pass(nodes.len());
            forwards = !forwards;
        }
        Ok(effort)
    }

    fn start(
        &mut self,
        arcs: &Arcs,
        links: &Links,
        table: &mut Vec<Lanes>,
        sources: &[u32],
    ) -> Effort {
        let Self { order, nodes, frontier } = self;
        let span = |arcs: &Arcs, node| arcs.span(node).start as u32..arcs.span(node).end as u32;
        let (mut words, mut num_arcs) = (0, 0);
        frontier.addresses.resize(arcs.len(), Address::default());
        nodes.clear();
        nodes.extend((0..).zip(&order.nodes).map(|(place, &id)| {
            let incoming = span(links.incoming.as_ref().unwrap_or(arcs), id);
            let node = Node { incoming, outgoing: span(arcs, id), word: words };
            frontier.addresses[id as usize] = Address { place, word: words };
            words += node.incoming.len() as u32 / 64 + 1;
            num_arcs += node.outgoing.len();
            node
        }));
        refill(table, nodes.len(), Lanes::UNREACHED);
        refill(&mut frontier.flags, words as usize, 0);
        frontier.active = Bits::new(nodes.len());
        for (lane, &source) in sources.iter().enumerate() {
            let place = frontier.addresses[source as usize].place as usize;
            table[place].0.as_flattened_mut()[lane] = 0.0;
            frontier.activate(arcs, links, &nodes[place].outgoing, 0);
        }
        Effort::new(nodes.len(), num_arcs, order.widest / sources.len())
    }
}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

#[inline(always)]
fn within<'a, T>(values: &'a [T], span: &Range<u32>) -> &'a [T] {
    &values[span.start as usize..span.end as usize]
}

#[inline(always)]
fn prefetch_arcs(incoming: &[(u32, f64)], links: &Links, node: &Node) {
    // Four arcs fill a cache line.
    (0..3).for_each(|line| prefetch_index(incoming, node.incoming.start as usize + 4 * line));
    prefetch_index(&links.ranks, node.outgoing.start as usize);
}

#[inline(always)]
fn prefetch_lanes(table: &[Lanes], frontier: &Frontier, incoming: &[(u32, f64)], node: &Node) {
    for_each_bit(frontier.flags[node.word as usize], |rank| {
        let (from, _) = incoming[node.incoming.start as usize + rank];
        let lines = &table[frontier.addresses[from as usize].place as usize].0;
        (0..lines.len()).for_each(|line| prefetch_index(lines, line));
    });
}
