//! How often each group's stubs get a turn to move.
//!
//! A group that is already joined to nearly all that its stubs could reach refuses most moves, and
//! would keep its gaps where they were. Its stubs get further turns. Their number depends on the
//! constraints alone, so a move stays as likely as its reverse.

use crate::ensemble::Constraints;

/// A group that accepts less than this share of the new pairs gets turns to make up for it.
const ENOUGH_ROOM: f64 = 0.25;
const MAX_TURNS: f64 = 25.0;

/// The turns for each stub of each group, in a chain that is `stretch` times the usual length anyway.
pub(super) fn turns_by_group(constraints: &Constraints, stretch: f64) -> Vec<usize> {
    let groups = constraints.groups();
    let nodes = |group| constraints.types_in(group).iter().map(|kind| f64::from(kind.count)).sum();
    let nodes: Vec<f64> = groups.iter().map(nodes).collect();
    // Each stub counts by the share of the pairs in its block that are not joined.
    let mut free_stubs = vec![0.0; groups.len()];
    for block in constraints.edge_matrix() {
        let ([a, b], edges) = (block.groups.map(|group| group as usize), f64::from(block.edges));
        let pairs = if a == b { nodes[a] * (nodes[a] - 1.0) / 2.0 } else { nodes[a] * nodes[b] };
        [a, b].into_iter().for_each(|group| free_stubs[group] += edges * (1.0 - edges / pairs));
    }
    let turns = groups.iter().zip(free_stubs).map(|(group, free)| {
        // Where no pair is free, more turns would not help.
        let wanted = if free > 0.0 { ENOUGH_ROOM * f64::from(group.stubs()) / free } else { 1.0 };
        (wanted.min(MAX_TURNS) / stretch).round().max(1.0) as usize
    });
    turns.collect()
}
