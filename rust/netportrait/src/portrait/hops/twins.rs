//! Nodes with the same neighbours, which have the same shells and are reached together.

use foldhash::{HashMap, HashMapExt};

use crate::graph::Adjacency;
use crate::{Progress, Result};

/// How far apart the members of a class are.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Apart {
    /// No path joins them, or there is only one.
    #[default]
    Unreachable = 0,
    Adjacent = 1,
    TwoHops = 2,
}

/// A partition of the nodes into classes of twins.
pub struct Twins {
    /// The first member of each node's class.
    pub leader: Vec<u32>,
    /// By leader.
    pub apart: Vec<Apart>,
}

impl Twins {
    pub fn none(num_nodes: usize) -> Self {
        Self { leader: (0..num_nodes as u32).collect(), apart: vec![Apart::default(); num_nodes] }
    }

    /// Joins those `candidates` that have equal rows in `arcs`; if they are to be `Adjacent`, rows
    /// that are equal with the node itself added.
    pub fn join(
        &mut self,
        arcs: &Adjacency,
        candidates: &[(u32, u64)],
        apart: Apart,
        progress: Progress,
    ) -> Result<()> {
        let closed = apart == Apart::Adjacent;
        let mut leaders = HashMap::with_capacity(candidates.len());
        let mut marked_by = vec![u32::MAX; arcs.len()];
        for &(node, row_hash) in candidates {
            progress.check()?;
            let hash = row_hash.wrapping_add(if closed { scramble(node) } else { 0 });
            let leader = *leaders.entry(hash).or_insert(node);
            if leader == node || arcs[leader].len() != arcs[node].len() {
                continue;
            }
            let members = |of: u32| arcs[of].iter().copied().chain(closed.then_some(of));
            members(leader).for_each(|next| marked_by[next as usize] = leader);
            if members(node).all(|next| marked_by[next as usize] == leader) {
                self.leader[node as usize] = leader;
                self.apart[leader as usize] = apart;
            }
        }
        Ok(())
    }
}

/// The nodes that are `eligible`, each with a hash of its row that ignores the order.
pub fn candidates(
    arcs: &Adjacency,
    eligible: impl Fn(u32) -> bool,
    progress: Progress,
) -> Result<Vec<(u32, u64)>> {
    let hash = |node| arcs[node].iter().map(|&next| scramble(next)).fold(0, u64::wrapping_add);
    (0..arcs.len() as u32)
        .filter(|&node| eligible(node))
        .map(|node| progress.check().map(|()| (node, hash(node))))
        .collect()
}

fn scramble(node: u32) -> u64 {
    let product = u128::from(u64::from(node) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product as u64).rotate_left(29) ^ (product >> 64) as u64
}
