//! Shortest lengths in a sparse graph, from a batch of neighbouring sources at once.
//!
//! Nodes relax the arcs from neighbours that changed, in sweeps back and forth along one [`Order`], until
//! nothing changes. Rounded addition is monotone, so this fixed point has the very bits that Dijkstra's
//! algorithm gives.
//!
//! A forward sweep steps back to a node just behind it, so that an error is put right before it spreads.
//! On roads and grids, one such sweep does nearly all the work.

use std::ops::Range;

use fearless_simd::Simd;
use prefetch_index::prefetch_index;

use super::bits::Bits;
use super::dijkstra::Arcs;
use super::lanes::{Best, LANES, Lanes};
use super::order::Order;
use crate::scan::for_each_bit;
use crate::{Progress, Result};

/// A sweep steps back by at most one part in this many of the order. Longer steps repeat much work in
/// random graphs, and shorter ones miss the neighbours in a grid (see `weighted_sparse`).
const STEP_BACK: usize = 32;

/// Past this many nodes the table leaves the cache, and is fetched this many nodes ahead. Arcs are
/// always fetched, twice as far ahead.
const CACHED_NODES: usize = 8192;
const LOOK_AHEAD: usize = 4;

/// The arcs of a graph as their targets see them.
pub struct Links {
    /// `None` if all arcs go both ways.
    incoming: Option<Arcs>,
    /// For each arc, its position among the incoming ones of its target.
    ranks: Vec<u32>,
}

impl Links {
    /// The rows of symmetric `arcs` must be in order.
    pub fn new(arcs: &Arcs, is_symmetric: bool) -> Self {
        let turned = arcs.entries().map(|(from, (to, length))| (to, (from, length)));
        let mut seen = vec![0; arcs.len()];
        let rank = |&(to, _): &(u32, f64)| {
            seen[to as usize] += 1;
            seen[to as usize] - 1
        };
        Self {
            incoming: (!is_symmetric).then(|| Arcs::group(arcs.len(), turned)),
            ranks: arcs.values().iter().map(rank).collect(),
        }
    }
}

/// Where a node's state lies. Those that the sources do not reach have none.
#[derive(Clone, Copy, Default)]
struct Address {
    /// In the order of the sweeps.
    place: u32,
    /// The first of its words of news.
    word: u32,
}

/// What a visit needs of a node, laid out in the order of the sweeps.
struct Stop {
    incoming: Range<u32>,
    outgoing: Range<u32>,
    word: u32,
}

/// What is left to do.
#[derive(Default)]
struct Agenda {
    /// By node.
    addresses: Vec<Address>,
    /// A bit for each incoming arc whose far end has changed.
    news: Vec<u64>,
    /// The places that have any.
    waiting: Bits,
}

impl Agenda {
    /// Tells the targets of the arcs in `span`, and returns the first of their places from `floor` on.
    #[inline(always)]
    fn post(&mut self, arcs: &Arcs, links: &Links, span: &Range<u32>, floor: usize) -> usize {
        let (addresses, news) = (&self.addresses[..], &mut self.news[..]);
        let mut first = usize::MAX;
        for (&(next, _), &rank) in
            within(arcs.values(), span).iter().zip(within(&links.ranks, span))
        {
            let Address { place, word } = addresses[next as usize];
            news[(word + rank / 64) as usize] |= 1 << (rank % 64);
            self.waiting.set(place as usize);
            first = first.min(if place as usize >= floor { place as usize } else { usize::MAX });
        }
        first
    }
}

/// What a search cost, counted in arcs relaxed.
#[derive(Clone, Copy)]
pub struct Effort {
    pub work: usize,
    /// An estimate for Dijkstra's algorithm, from one source.
    pub one_search: usize,
}

impl Effort {
    /// Whether the sweeps must give up, and leave their table unfinished.
    #[inline(always)]
    pub fn is_too_much(self) -> bool {
        self.work > LANES * self.one_search
    }
}

pub struct Sweep {
    pub order: Order,
    stops: Vec<Stop>,
    agenda: Agenda,
}

impl Sweep {
    pub fn new(order: Order) -> Self {
        Self { order, stops: Vec::new(), agenda: Agenda::default() }
    }

    /// Fills `table` with the lengths to each node that the sources reach, in their [`Order`].
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        (arcs, links): (&Arcs, &Links),
        table: &mut Vec<Lanes>,
        sources: &[u32],
        progress: Progress,
    ) -> Result<Effort> {
        self.order.find(arcs, sources, progress)?;
        let mut effort = self.start(arcs, links, table, sources);
        let (table, stops, agenda) = (&mut table[..], &self.stops[..], &mut self.agenda);
        let incoming = links.incoming.as_ref().unwrap_or(arcs).values();
        let mut forwards = true;
        while !effort.is_too_much() && agenda.waiting.next(0, true).is_some() {
            let (mut cursor, mut front) = (if forwards { 0 } else { stops.len() - 1 }, 0);
            while let Some(place) = agenda.waiting.next(cursor, forwards)
                && !effort.is_too_much()
            {
                progress.check()?;
                let ahead =
                    |by| stops.get(if forwards { place + by } else { place.wrapping_sub(by) });
                if let Some(stop) = ahead(2 * LOOK_AHEAD) {
                    prefetch_arcs(incoming, links, stop);
                }
                if let Some(stop) = ahead(LOOK_AHEAD).filter(|_| stops.len() > CACHED_NODES) {
                    prefetch_lanes(table, agenda, incoming, stop);
                }

                let stop = &stops[place];
                let mut best = Best::new(simd, &Lanes::UNREACHED);
                let words = &mut agenda.news[stop.word as usize..];
                for (arcs, news) in within(incoming, &stop.incoming).chunks(64).zip(words) {
                    effort.work += 1 + news.count_ones() as usize;
                    for_each_bit(
                        std::mem::take(news),
                        #[inline(always)]
                        |rank| {
                            let (from, length) = arcs[rank];
                            best.relax(
                                &table[agenda.addresses[from as usize].place as usize],
                                length,
                            );
                        },
                    );
                }
                agenda.waiting.clear_if(place, true);
                (cursor, front) = (place, front.max(place));
                if best.improve(&mut table[place]) {
                    let back = front.saturating_sub(stops.len() / STEP_BACK);
                    let floor = if forwards { back } else { place };
                    cursor = agenda.post(arcs, links, &stop.outgoing, floor).min(place);
                    effort.work += stop.outgoing.len() / 2;
                }
            }
            effort.work += stops.len() / 64;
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
        let Self { order, stops, agenda } = self;
        let span = |arcs: &Arcs, node| arcs.span(node).start as u32..arcs.span(node).end as u32;
        let (mut words, mut scan) = (0, 0);
        agenda.addresses.resize(arcs.len(), Address::default());
        stops.clear();
        stops.extend((0..).zip(&order.nodes).map(|(place, &node)| {
            let incoming = span(links.incoming.as_ref().unwrap_or(arcs), node);
            let stop = Stop { incoming, outgoing: span(arcs, node), word: words };
            agenda.addresses[node as usize] = Address { place, word: words };
            words += stop.incoming.len() as u32 / 64 + 1;
            scan += stop.outgoing.len();
            stop
        }));
        refill(table, stops.len(), Lanes::UNREACHED);
        refill(&mut agenda.news, words as usize, 0);
        agenda.waiting = Bits::new(stops.len());
        for (lane, &source) in sources.iter().enumerate() {
            let place = agenda.addresses[source as usize].place as usize;
            table[place].0.as_flattened_mut()[lane] = 0.0;
            agenda.post(arcs, links, &stops[place].outgoing, 0);
        }
        // Its arcs, then its heap, which a node with many arcs enters several times.
        let heap_levels = (order.widest / sources.len() + 1).ilog2() as usize
            + 4 * (scan / stops.len() / 8 + 1).ilog2() as usize;
        Effort { work: 0, one_search: scan / 2 + stops.len() * (1 + 2 * heap_levels) }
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
fn prefetch_arcs(incoming: &[(u32, f64)], links: &Links, stop: &Stop) {
    // Four arcs fill a cache line.
    (0..3).for_each(|line| prefetch_index(incoming, stop.incoming.start as usize + 4 * line));
    prefetch_index(&links.ranks, stop.outgoing.start as usize);
}

#[inline(always)]
fn prefetch_lanes(table: &[Lanes], agenda: &Agenda, incoming: &[(u32, f64)], stop: &Stop) {
    for_each_bit(agenda.news[stop.word as usize], |rank| {
        let (from, _) = incoming[stop.incoming.start as usize + rank];
        let lines = &table[agenda.addresses[from as usize].place as usize].0;
        (0..lines.len()).for_each(|line| prefetch_index(lines, line));
    });
}
