//! Trees that hang off a graph, whose nodes need no search of their own.
//!
//! Let `T[d]` count the nodes `d` hops below a child. Stepping down to that child brings those one
//! hop nearer and takes all others one hop further, so its shells follow from its parent's:
//!
//! ```text
//! child[l] = parent[l - 1] - T[l - 2] + T[l]
//! ```
//!
//! A profile `T` for every node would take N² space on a path. So each node passes its profile on
//! to its tallest child, and only the other children store theirs, which takes O(N) in all.

use super::recorder::Recorder;
use crate::graph::{Adjacency, Rows};
use crate::{Progress, Result};

const NO_PARENT: u32 = u32::MAX;

/// What is left over when a connected undirected graph is peeled to its 2-core, or to one node.
pub struct Forest {
    parent: Vec<u32>,
    /// Tallest last.
    children: Adjacency,
    /// The nodes at each depth below a node, deepest first. Empty for a tallest child and a leaf.
    profiles: Vec<Vec<u32>>,
    /// How many sources lie strictly below each node.
    sources_below: Vec<u32>,
}

impl Forest {
    pub fn peel(arcs: &Adjacency, chosen: &[bool], progress: Progress) -> Result<Self> {
        let num_nodes = arcs.len();
        let mut degree: Vec<u32> = arcs.iter().map(|row| row.len() as u32).collect();
        let mut parent = vec![NO_PARENT; num_nodes];
        let mut sources_below = vec![0; num_nodes];
        // First in, first out: nodes leave in order of height.
        let mut peeled: Vec<u32> =
            (0..num_nodes as u32).filter(|&v| degree[v as usize] == 1).collect();
        let mut head = 0;
        while let Some(&node) = peeled.get(head) {
            let Some(&above) = arcs[node].iter().find(|&&next| parent[next as usize] == NO_PARENT)
            else {
                peeled.pop(); // the last node of a tree is its root
                break;
            };
            progress.check()?;
            head += 1;
            parent[node as usize] = above;
            sources_below[above as usize] +=
                sources_below[node as usize] + u32::from(chosen[node as usize]);
            degree[above as usize] -= 1;
            if degree[above as usize] == 1 {
                peeled.push(above);
            }
        }
        let children = Rows::try_group(
            num_nodes,
            peeled.len(),
            peeled.iter().map(|&node| [(parent[node as usize], node)]),
            progress,
        )?;

        let mut profiles = vec![Vec::new(); if peeled.is_empty() { 0 } else { num_nodes }];
        let roots = (0..num_nodes as u32).filter(|&node| parent[node as usize] == NO_PARENT);
        for node in peeled.iter().copied().chain(roots) {
            progress.check()?;
            if let [others @ .., tallest] = &children[node] {
                let mut profile = std::mem::take(&mut profiles[*tallest as usize]);
                if profile.is_empty() {
                    profile.push(1);
                }
                for &child in others {
                    zip_depths(&mut profile, stored(&profiles, child), u32::wrapping_add);
                }
                profile.push(1);
                profiles[node as usize] = profile;
            }
        }
        Ok(Self { parent, children, profiles, sources_below })
    }

    pub fn height(&self) -> usize {
        self.profiles.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn is_in_core(&self, node: u32) -> bool {
        self.parent[node as usize] == NO_PARENT
    }

    pub fn sources_below(&self, node: u32) -> u32 {
        self.sources_below[node as usize]
    }

    /// How many nodes hang 1, 2, … hops below a node of the core.
    pub fn layers_below(&self, root: u32) -> impl ExactSizeIterator<Item = u32> {
        stored(&self.profiles, root).iter().rev().skip(1).copied()
    }

    /// Records every source below `root`, given its shells, farthest first. `progress` stands for one
    /// source.
    pub fn record_below(
        &self,
        root: u32,
        mut shells: Vec<u32>,
        chosen: &[bool],
        out: &mut Recorder,
        progress: Progress,
    ) -> Result<()> {
        let mut node = root;
        let mut profile = stored(&self.profiles, root).to_vec();
        while self.sources_below(node) > 0 {
            let children = &self.children[node];
            let (leaves, branches) =
                children.split_at(children.partition_point(|&c| self.children[c].is_empty()));
            let descend =
                |shells: &mut Vec<u32>, profile: &[u32], nodes: &[u32], out: &mut Recorder| {
                    step_down(shells, profile);
                    let sources = nodes.iter().copied().filter(|&node| chosen[node as usize]);
                    progress.advance(f64::from(out.add(sources, shells)?))
                };
            if leaves.iter().any(|&leaf| chosen[leaf as usize]) {
                descend(&mut with_room(&shells), &[1], leaves, out)?;
            }
            let [others @ .., tallest] = branches else {
                break;
            };

            profile.pop();
            zip_depths(&mut profile, &[leaves.len() as u32], u32::wrapping_sub);
            for &child in others {
                let below = stored(&self.profiles, child);
                zip_depths(&mut profile, below, u32::wrapping_sub);
                if chosen[child as usize] || self.sources_below(child) > 0 {
                    let mut shells = with_room(&shells);
                    descend(&mut shells, below, &[child], out)?;
                    // Each level of this recursion needs a taller sibling, so it is O(√N) deep.
                    self.record_below(child, shells, chosen, out, progress)?;
                }
            }
            descend(&mut shells, &profile, &[*tallest], out)?;
            node = *tallest;
        }
        Ok(())
    }
}

fn stored(profiles: &[Vec<u32>], node: u32) -> &[u32] {
    profiles.get(node as usize).filter(|profile| !profile.is_empty()).map_or(&[1], Vec::as_slice)
}

/// A copy that can take a few steps down without moving.
pub fn with_room(shells: &[u32]) -> Vec<u32> {
    let mut copy = Vec::with_capacity(shells.len() + 15);
    copy.extend(shells);
    copy
}

/// Combines two profiles that start at the same depth.
fn zip_depths(profile: &mut [u32], other: &[u32], combine: impl Fn(u32, u32) -> u32) {
    let start = profile.len() - other.len();
    profile[start..].iter_mut().zip(other).for_each(|(count, &n)| *count = combine(*count, n));
}

/// Turns a node's shells into those of its child with this `profile`.
fn step_down(shells: &mut Vec<u32>, profile: &[u32]) {
    let below_parent = shells.len() - 1;
    zip_depths(&mut shells[..below_parent], profile, u32::wrapping_sub);
    shells.push(0);
    zip_depths(shells, profile, u32::wrapping_add);
}
