//! A smaller graph with the same distances, in which one node stands for several.
//!
//! Twins become one node. The trees that hang from a node become one path, with a node for each
//! depth. A search of this graph counts each node by its weight.

use std::borrow::Cow;

use super::trees::Forest;
use super::twins::{Apart, Twins, candidates};
use crate::graph::{Adjacency, Rows, positions};
use crate::portrait::sources::count_sources;
use crate::{Progress, Result};

/// Walking down a tree costs its height at every step, which a few sources do not repay.
const HEIGHT_PER_SOURCE: usize = 32;

pub struct Quotient<'a> {
    pub arcs: Cow<'a, Adjacency>,
    /// How many of the original nodes each node stands for.
    pub weights: Vec<u32>,
    /// The first nodes are these classes; the paths that stand for trees follow.
    pub classes: Vec<Class>,
    /// The members of each class that are sources.
    pub sources: Adjacency,
    pub forest: Option<Forest>,
    /// Whether each of the original nodes is a source.
    pub chosen: &'a [bool],
}

/// A set of twins, or a single node.
#[derive(Clone, Copy)]
pub struct Class {
    /// Its first member, in the original numbering.
    pub leader: u32,
    pub apart: Apart,
    /// How many sources are in the trees below it.
    pub sources_below: u32,
}

impl<'a> Quotient<'a> {
    /// `arcs` must be connected.
    pub fn undirected(arcs: &'a Adjacency, chosen: &'a [bool], progress: Progress) -> Result<Self> {
        let sources = count_sources(chosen);
        let forest = Some(Forest::peel(arcs, chosen, progress)?)
            .filter(|forest| forest.height() <= HEIGHT_PER_SOURCE * sources);
        let is_bare =
            |forest: &Forest, node| forest.is_in_core(node) && forest.layers_below(node).len() == 0;
        let bare = candidates(
            arcs,
            |node| forest.as_ref().is_none_or(|forest| is_bare(forest, node)),
            progress,
        )?;
        let mut twins = Twins::none(arcs.len());
        twins.join(arcs, &bare, Apart::TwoHops, progress)?;
        twins.join(arcs, &bare, Apart::Adjacent, progress)?;
        drop(bare);
        Self::new(arcs, chosen, &twins, forest, progress)
    }

    /// Other twins lie a cycle apart, which only a search could measure. So this joins nodes that
    /// have arcs on one side alone.
    pub fn directed(
        outgoing: &'a Adjacency,
        incoming: &Adjacency,
        chosen: &'a [bool],
        progress: Progress,
    ) -> Result<Self> {
        let mut twins = Twins::none(outgoing.len());
        for (side, other) in [(outgoing, incoming), (incoming, outgoing)] {
            twins.join(
                side,
                &candidates(side, |node| other[node].is_empty(), progress)?,
                Apart::Unreachable,
                progress,
            )?;
        }
        Self::new(outgoing, chosen, &twins, None, progress)
    }

    /// How many twins each member of a class has at this `distance`.
    pub fn twins_at(&self, class: u32, distance: usize) -> u32 {
        let is_there = self.classes[class as usize].apart as usize == distance;
        if is_there { self.weights[class as usize] - 1 } else { 0 }
    }

    /// Whether `node` stands for any source, or has one in its trees.
    pub fn has_sources(&self, node: u32) -> bool {
        let class = self.classes.get(node as usize);
        class.is_some_and(|class| class.sources_below > 0 || !self.sources[node].is_empty())
    }

    fn new(
        arcs: &'a Adjacency,
        chosen: &'a [bool],
        twins: &Twins,
        forest: Option<Forest>,
        progress: Progress,
    ) -> Result<Self> {
        let core = (0..arcs.len() as u32)
            .filter(|&node| forest.as_ref().is_none_or(|f| f.is_in_core(node)));
        let leaders: Vec<u32> =
            core.clone().filter(|&node| twins.leader[node as usize] == node).collect();
        let class_of = positions(&leaders, arcs.len());

        let new_class = |&leader: &u32| Class {
            leader,
            apart: twins.apart[leader as usize],
            sources_below: forest.as_ref().map_or(0, |forest| forest.sources_below(leader)),
        };
        let classes: Vec<Class> = leaders.iter().map(new_class).collect();
        progress.check()?;
        let mut weights = vec![0; leaders.len()];
        let members = core.map(|node| (class_of[twins.leader[node as usize] as usize], node));
        members.clone().for_each(|(class, _)| weights[class as usize] += 1);
        let sources =
            Rows::group(leaders.len(), members.filter(|&(_, node)| chosen[node as usize]));
        if leaders.len() == arcs.len() {
            return Ok(Self {
                arcs: Cow::Borrowed(arcs),
                weights,
                classes,
                sources,
                forest,
                chosen,
            });
        }

        // A neighbour of one twin is a neighbour of all, so the arcs between leaders are enough.
        let mut reduced = Adjacency::with_capacity(arcs.len(), arcs.values().len());
        let mut paths = Vec::new();
        for (class, &leader) in (0..).zip(&leaders) {
            progress.check()?;
            let top = weights.len() as u32;
            weights.extend(forest.iter().flat_map(|forest| forest.layers_below(leader)));
            let path = top..weights.len() as u32;
            let neighbors = arcs[leader].iter().map(|&next| class_of[next as usize]);
            reduced.push_those(neighbors, |next| next != u32::MAX);
            reduced.push_row(path.clone().take(1));
            paths.extend((!path.is_empty()).then_some((class, path)));
        }
        for (root, path) in paths {
            for node in path.clone() {
                let above = if node == path.start { root } else { node - 1 };
                reduced.push_row([above].into_iter().chain((node + 1..path.end).take(1)));
            }
        }
        Ok(Self { arcs: Cow::Owned(reduced), weights, classes, sources, forest, chosen })
    }
}
