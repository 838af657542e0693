//! The way from an arc to its place among those into the same node.

use super::dijkstra::Arcs;

/// The arcs of a graph as their targets see them.
pub struct Links {
    /// `None` if all arcs go both ways.
    pub incoming: Option<Arcs>,
    /// For each arc, its position among the incoming ones of its target.
    pub ranks: Vec<u32>,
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
