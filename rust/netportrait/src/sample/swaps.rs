//! The one move of all four configuration models.
//!
//! Two stubs of the same group exchange partners: `u–x` and `v–y` become `u–y` and `v–x`. That keeps
//! every degree and the edge matrix. The move is refused if it makes a loop or a repeated edge, or
//! gives `u` or `v` more stubs of a colour than its layer allows; `x` and `y` keep their colours,
//! since `u` and `v` share a layer. A move undoes itself and is as likely as its reverse, so if a
//! refusal counts as a step, the chain is reversible and its limit is uniform.
//!
//! In the list of edges, `u` and `v` simply trade places. Each position therefore keeps its group and
//! its colour for good, and the tables that pick positions never change.

use std::hint::black_box;

use rand::Rng;

use super::edges::Edges;
use super::turns::turns_by_group;
use crate::ensemble::{Colour, Constraints, most_stubs};
use crate::graph::Rows;
use crate::{Graph, Model, Progress, Result};

/// Moves that are drawn together, so that their memory can be fetched together.
pub(super) const BATCH: usize = 64;
/// From this many edges, the graph leaves the nearest caches and fetching ahead pays.
const PREFETCH_EDGES: usize = 40_000;

/// A position in the list of edges, with its group and its colour.
#[derive(Clone, Copy, Default)]
struct Stub {
    position: u32,
    /// The group times four, plus the colour.
    kind: u32,
}

impl Stub {
    fn at(position: u32) -> Self {
        Self { position, kind: 0 }
    }

    fn group(self) -> u32 {
        self.kind / 4
    }

    fn colour(self) -> usize {
        self.kind as usize % 4
    }
}

/// The rules of a chain, and the state in which it starts.
pub(super) struct Swaps {
    /// The stubs of each group; one of a single node has no move, and none here. Without groups, any
    /// two stubs may exchange partners.
    groups: Option<Rows<Stub>>,
    /// Turns go to each of those stubs, and then to crowded groups: `(the end of its turns, group)`.
    further_turns: Vec<(usize, u32)>,
    start: State,
}

/// A graph as the chain changes it.
#[derive(Clone)]
pub(super) struct State {
    pub edges: Edges,
    /// How many more stubs of each colour each node may have; empty without layers.
    room: Vec<[u32; 3]>,
}

impl Swaps {
    /// The chain of the configuration model, which a directed graph may have too.
    pub fn by_degree(graph: &Graph) -> Self {
        let start = State { edges: Edges::new(graph), room: Vec::new() };
        Self { groups: None, further_turns: Vec::new(), start }
    }

    /// The chain of any configuration model. Only the plain one takes a directed graph. `stretch` is
    /// how many times the usual length a chain gets for the density of the whole graph.
    pub fn new(graph: &Graph, model: Model, stretch: f64, progress: Progress) -> Result<Self> {
        progress.check()?;
        let mut this = Self::by_degree(graph);
        if model == Model::Cm {
            return Ok(this);
        }
        let constraints = Constraints::new(graph, model, progress)?;
        let groups = constraints.groups();
        let group_of: Vec<u32> = constraints.node_groups().collect();
        let State { edges, room } = &mut this.start;
        room.extend((0..).zip(&group_of).filter_map(|(node, &group)| {
            let layer = constraints.layer_of(&groups[group as usize])?;
            Some(most_stubs(layer, graph.neighbors(node).len() as u32))
        }));

        let has_choice = |group| !matches!(constraints.types_in(group), [only] if only.count == 1);
        let has_choice: Vec<bool> = groups.iter().map(has_choice).collect();
        let mut stubs = Vec::new();
        for position in 0..2 * edges.len() as u32 {
            progress.check()?;
            let [node, partner] = edges.ends_at(position);
            let (group, other) = (group_of[node as usize], group_of[partner as usize]);
            let colour =
                Colour::between(groups[group as usize].layer, groups[other as usize].layer);
            if let Some(room) = room.get_mut(node as usize) {
                room[colour as usize] -= 1;
            }
            if has_choice[group as usize] {
                let kind = 4 * group + colour as u32;
                stubs.push(Stub { position, kind });
            }
        }
        let by_group = stubs.iter().map(|&stub| (stub.group(), stub));
        let by_group = Rows::group(groups.len(), by_group);
        let mut end = stubs.len();
        for (group, turns) in (0..).zip(turns_by_group(&constraints, stretch)) {
            let further = (turns - 1) * by_group[group].len();
            end += further;
            this.further_turns.extend((further > 0).then_some((end, group)));
        }
        this.groups = Some(by_group);
        Ok(this)
    }

    pub fn start(&self) -> State {
        self.start.clone()
    }

    /// The number of edges' worth of turns that moves are drawn from.
    pub fn movable_edges(&self) -> usize {
        self.num_turns().div_ceil(2)
    }

    fn num_turns(&self) -> usize {
        match (self.further_turns.last(), &self.groups) {
            (Some(&(end, _)), _) => end,
            (None, Some(stubs)) => stubs.values().len(),
            (None, None) => 2 * self.start.edges.len(),
        }
    }

    #[inline(always)]
    fn stub_of_turn(&self, stubs: &Rows<Stub>, turn: usize) -> Stub {
        stubs.values().get(turn).copied().unwrap_or_else(|| {
            let index = self.further_turns.partition_point(|&(end, _)| end <= turn);
            let group = &stubs[self.further_turns[index].1];
            group[turn % group.len()]
        })
    }

    /// Takes up to [`BATCH`] steps, and returns how many changed the graph. Some edge must be movable.
    pub fn step(&self, state: &mut State, steps: usize, rng: &mut impl Rng) -> usize {
        let mut moves = [[Stub::default(); 2]; BATCH];
        let moves = &mut moves[..steps];
        self.propose(moves, rng);
        if state.edges.is_directed() {
            // Only sources are picked.
            moves.as_flattened_mut().iter_mut().for_each(|stub| stub.position &= !1);
        }
        if state.edges.len() >= PREFETCH_EDGES && steps > BATCH / 4 {
            state.prefetch(moves);
        }
        let moves = moves.iter();
        if state.edges.is_directed() {
            moves.filter(|&&stubs| state.try_directed(stubs)).count()
        } else {
            moves.filter(|&&stubs| state.try_undirected(stubs)).count()
        }
    }

    fn propose(&self, moves: &mut [[Stub; 2]], rng: &mut impl Rng) {
        // Scaling 32 random bits favours some positions slightly. The limit stays uniform, because
        // a move and its reverse use the same two positions.
        let mut draw = || {
            let bits = rng.next_u64();
            (bits as u32, (bits >> 32) as u32)
        };
        let below = |len: usize, bits: u32| ((u128::from(bits) * len as u128) >> 32) as usize;
        let turns = self.num_turns();
        match &self.groups {
            None => moves.fill_with(|| {
                let (first, second) = draw();
                [first, second].map(|bits| Stub::at(below(turns, bits) as u32))
            }),
            Some(stubs) => {
                // In two passes, so that no load waits for another. The second stub's bits wait in
                // its place.
                moves.fill_with(|| {
                    let (first, second) = draw();
                    [self.stub_of_turn(stubs, below(turns, first)), Stub::at(second)]
                });
                for [first, second] in moves {
                    let group = &stubs[first.group()];
                    *second = group[below(group.len(), second.position)];
                }
            }
        }
    }
}

impl State {
    fn prefetch(&self, moves: &[[Stub; 2]]) {
        let mut pairs = [[0; 2]; 4 * BATCH];
        let (old, new) = pairs.split_at_mut(2 * BATCH);
        for (ends, stub) in old.iter_mut().zip(moves.as_flattened()) {
            *ends = self.edges.ends_at(stub.position);
        }
        for (new, &[[u, x], [v, y]]) in new.as_chunks_mut().0.iter_mut().zip(old.as_chunks().0) {
            *new = [[u, y], [v, x]];
        }
        if !self.room.is_empty() {
            black_box(old.iter().fold(0, |all, &[node, _]| all ^ self.room[node as usize][0]));
        }
        self.edges.prefetch(&pairs);
    }

    #[inline(always)]
    fn try_undirected(&mut self, [first, second]: [Stub; 2]) -> bool {
        let [u, x] = self.edges.ends_at(first.position);
        let [v, y] = self.edges.ends_at(second.position);
        let (given, taken) = (first.colour(), second.colour());
        let has_room = |node: u32, colour: usize| self.room[node as usize][colour] > 0;
        let keeps_layers =
            self.room.is_empty() || (given == taken) | (has_room(u, taken) & has_room(v, given));
        if !(keeps_layers & self.edges.can_add([u, y]) & self.edges.can_add([v, x])) {
            return false;
        }
        if !self.room.is_empty() {
            self.room[u as usize][given] += 1;
            self.room[u as usize][taken] -= 1;
            self.room[v as usize][taken] += 1;
            self.room[v as usize][given] -= 1;
        }
        self.edges.relink(first.position, [u, x], [v, x]);
        self.edges.relink(second.position, [v, y], [u, y]);
        self.edges.swap_lengths([first.position, second.position]);
        true
    }

    /// Here the targets trade places, so that each node's edges stay together, with their lengths.
    #[inline(always)]
    fn try_directed(&mut self, [first, second]: [Stub; 2]) -> bool {
        let (first, second) = (first.position, second.position);
        let [u, x] = self.edges.ends_at(first);
        let [v, y] = self.edges.ends_at(second);
        if x == v {
            return self.try_reversal([first, second], [u, v, y]);
        }
        let allowed = self.edges.can_add([u, y]) & self.edges.can_add([v, x]);
        if allowed {
            self.edges.relink(first, [u, x], [u, y]);
            self.edges.relink(second, [v, y], [v, x]);
        }
        allowed
    }

    /// Turns the triangle `a → b → c → a` round, given the positions of its first two edges. No
    /// series of swaps does that in every graph.
    fn try_reversal(&mut self, [first, second]: [u32; 2], [a, b, c]: [u32; 3]) -> bool {
        let reversed = [[a, c], [b, a], [c, b]];
        if self.edges.can_add([c, a]) || !reversed.iter().all(|&ends| self.edges.can_add(ends)) {
            return false;
        }
        let Some(third) = self.edges.position_of([c, a]) else {
            return false;
        };
        for (position, ends) in [first, second, third].into_iter().zip(reversed) {
            self.edges.relink(position, self.edges.ends_at(position), ends);
        }
        true
    }
}

/// Whether no other graph has the same degrees, as with stars and complete graphs. That is so
/// exactly when the nodes can be ranked so that each has edges to the best ones, itself aside: a
/// threshold graph, directed or not.
pub(super) fn is_fixed_by_degrees(graph: &Graph) -> bool {
    let rows = (0..).zip(graph.adjacency().iter());
    // By in-degree, and then by out-degree.
    let mut ranking: Vec<_> = rows.map(|(node, row)| (0, row.len() as u32, node)).collect();
    for &target in graph.adjacency().values() {
        ranking[target as usize].0 += 1u32;
    }
    ranking.sort_unstable_by_key(|&(ins, outs, _)| std::cmp::Reverse((ins, outs)));
    let ranking: Vec<u32> = ranking.into_iter().map(|(_, _, node)| node).collect();
    (0..).zip(graph.adjacency().iter()).all(|(node, targets)| {
        let mut best = ranking.iter().filter(|&&other| other != node).take(targets.len());
        best.all(|other| targets.binary_search(other).is_ok())
    })
}
