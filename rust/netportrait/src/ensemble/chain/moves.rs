//! The one move of all four configuration models.
//!
//! Link `e` has its ends at the positions `2e` and `2e + 1` of a list, so a position is a stub. In a
//! move, two stubs of the same group exchange partners: `u–x` and `v–y` become `u–y` and `v–x`. That
//! keeps every degree and the edge matrix. In the list, `u` and `v` simply trade places, so each
//! position keeps its group and its colour for good, and the tables that pick positions never change.
//! A move undoes itself and is as likely as its reverse.
//!
//! `x` and `y` keep their colours, since `u` and `v` share a layer. `u` and `v` stay in that layer as
//! long as they have [room](Rooms) for their new colours.

use rand::Rng;

use super::FreePart;
use crate::Graph;
use crate::ensemble::constraints::{Colour, most_stubs};
use crate::graph::Rows;
use crate::onion::Onion;

/// Moves that are drawn together, so that their memory can be fetched together.
pub(crate) const BATCH: usize = 64;

/// A position in the list of links, with what it keeps for good.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stub {
    pub position: u32,
    /// The group, then a bit each for `is_reduced` and `has_gaps`, then two for the colour.
    kind: u32,
}

impl Stub {
    fn at(position: u32) -> Self {
        Self { position, kind: 0 }
    }

    pub fn group(self) -> u32 {
        self.kind >> 4
    }

    pub fn is_reduced(self) -> bool {
        self.kind & 8 != 0
    }

    /// The colours of the edges that the first stub's owner gives up and takes.
    #[inline(always)]
    fn colours(stubs: [Self; 2]) -> [usize; 2] {
        let [first, second] = stubs.map(|stub| stub.kind as usize % 4);
        if stubs[0].kind & 4 == 0 { [first, second] } else { [second, first] }
    }
}

/// How many more edges of each colour each node may have and stay in its layer. Empty without layers.
#[derive(Clone, Debug, Default)]
pub(super) struct Rooms(Vec<[i32; 3]>);

impl Rooms {
    fn new(graph: &Graph, onion: &Onion) -> Self {
        let layers = onion.node_layers();
        let room = |(node, neighbors): (u32, &[u32])| {
            let most = most_stubs(onion.layer_of(node), neighbors.len() as u32);
            let mut room = most.map(|most| most as i32);
            for &other in neighbors {
                room[Colour::between(layers[node as usize], layers[other as usize]) as usize] -= 1;
            }
            room
        };
        Self((0..).zip(graph.adjacency().iter()).map(room).collect())
    }

    /// How many more edges `u` and `v` would have past their room after the move.
    #[inline(always)]
    pub fn overflow(&self, [u, v]: [u32; 2], stubs: [Stub; 2]) -> i32 {
        if self.0.is_empty() {
            return 0;
        }
        let [given, taken] = Stub::colours(stubs);
        let change = |room: &[i32; 3], given: usize, taken: usize| {
            i32::from(room[taken] <= 0) - i32::from(room[given] < 0)
        };
        let (u, v) = (&self.0[u as usize], &self.0[v as usize]);
        i32::from(given != taken) * (change(u, given, taken) + change(v, taken, given))
    }

    #[inline(always)]
    pub fn exchange(&mut self, [u, v]: [u32; 2], stubs: [Stub; 2]) {
        if !self.0.is_empty() {
            let [given, taken] = Stub::colours(stubs);
            self.0[u as usize][given] += 1;
            self.0[u as usize][taken] -= 1;
            self.0[v as usize][taken] += 1;
            self.0[v as usize][given] -= 1;
        }
    }

    pub fn prefetch(&self, node: u32) {
        if !self.0.is_empty() {
            prefetch_index::prefetch_index(&self.0, node as usize);
        }
    }
}

/// Every position whose group has more than one node, with the node that owns it.
pub(super) fn stubs_of(
    free: &FreePart,
    onion: Option<&Onion>,
) -> impl Iterator<Item = (u32, Stub)> + Clone {
    let layer = move |node: u32| onion.map_or(1, |onion| onion.node_layers()[node as usize]);
    (0..2 * free.links.len() as u32).filter_map(move |position| {
        // Both positions of a directed link stand for its source.
        let side = usize::from(position % 2 == 1 && !free.is_directed);
        let link = &free.links[position as usize / 2];
        let (node, partner) = (link[side], link[1 - side]);
        let index = free.group_of[node as usize];
        let group = free.groups[index as usize];
        let flags = 2 * u32::from(group.is_reduced) + u32::from(group.has_gaps);
        let kind = index << 4 | flags << 2 | Colour::between(layer(node), layer(partner)) as u32;
        (group.nodes > 1).then_some((node, Stub { position, kind }))
    })
}

/// How a chain picks its moves. That depends on the ensemble alone, and not on the graph.
#[derive(Clone, Debug)]
pub(crate) struct Moves {
    /// The stubs of each group. With only one group and no layers, any two positions will do.
    groups: Option<Rows<Stub>>,
    num_stubs: usize,
    /// Those of the graph that the moves were made for.
    pub(super) rooms: Rooms,
}

impl Moves {
    /// The moves of the groups that are `wanted` in the `free` part of `graph`. They keep its `onion`
    /// layers if those are given.
    pub fn new(
        graph: &Graph,
        free: &FreePart,
        onion: Option<&Onion>,
        wanted: impl Fn(u32) -> bool,
    ) -> Self {
        let rooms = onion.map_or_else(Rooms::default, |onion| Rooms::new(graph, onion));
        let has_links = |&group: &u32| free.blocks_of(group).next().is_some();
        let mut linked = (0..free.groups.len() as u32).filter(has_links);
        if onion.is_none() && linked.next().is_some_and(&wanted) && linked.next().is_none() {
            return Self { groups: None, num_stubs: 2 * free.links.len(), rooms };
        }
        let stubs = stubs_of(free, onion).map(|(_, stub)| stub);
        let stubs: Vec<Stub> = stubs.filter(|stub| wanted(stub.group())).collect();
        let groups = Rows::group(free.groups.len(), stubs.iter().map(|&stub| (stub.group(), stub)));
        Self { groups: Some(groups), num_stubs: stubs.len(), rooms }
    }

    /// The moves of `graph` itself that keep its degrees, and its sides if it has any.
    pub fn by_degree(graph: &Graph) -> Self {
        let group = |sides: &[bool]| {
            let owners =
                graph.edges().flat_map(|[a, b]| [a, if graph.is_directed() { a } else { b }]);
            let stubs = owners.zip(0..).map(|(node, position)| {
                let side = u32::from(sides[node as usize]);
                (side, Stub { position, kind: side << 4 })
            });
            Rows::group(2, stubs)
        };
        let num_stubs = 2 * graph.num_edges();
        Self { groups: graph.sides().map(group), num_stubs, rooms: Rooms::default() }
    }

    /// The number of links' worth of stubs that moves are drawn from.
    pub fn movable_links(&self) -> usize {
        self.num_stubs.div_ceil(2)
    }

    /// Fills `moves` with random ones. Some link must be movable.
    pub(super) fn propose(&self, moves: &mut [[Stub; 2]], rng: &mut impl Rng) {
        // Scaling 32 random bits favours some positions slightly. The limit stays uniform, because
        // a move and its reverse use the same two positions.
        let mut draw = || {
            let bits = rng.next_u64();
            (bits as u32, (bits >> 32) as u32)
        };
        let below = |len: usize, bits: u32| ((u128::from(bits) * len as u128) >> 32) as usize;
        match &self.groups {
            None => moves.fill_with(|| {
                let (first, second) = draw();
                [first, second].map(|bits| Stub::at(below(self.num_stubs, bits) as u32))
            }),
            Some(stubs) => {
                // In two passes, so that no load waits for another. The second stub's bits wait in
                // its place.
                moves.fill_with(|| {
                    let (first, second) = draw();
                    [stubs.values()[below(self.num_stubs, first)], Stub::at(second)]
                });
                for [first, second] in moves {
                    let group = &stubs[first.group()];
                    *second = group[below(group.len(), second.position)];
                }
            }
        }
    }
}
