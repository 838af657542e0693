//! A graph's arcs as the kernels read them.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::lanes::{Bits, Lanes};
use crate::graph::{Adjacency, Rows, positions};
use crate::{Progress, Result};

/// Nodes are sorted by degree within windows of this many. That makes loop lengths predictable
/// and keeps most of the locality.
const WINDOW: usize = 2048;

/// Four neighbours, read without a branch. A node fills its last quad with itself.
pub type Quad = [u32; 4];

/// What a row of arcs is made of: single neighbours as a graph stores them, or [`Quad`]s.
pub trait Neighbors: Pod + Default + Send + Sync {
    const LEN: usize = size_of::<Self>() / size_of::<u32>();

    #[inline(always)]
    fn nodes(&self) -> &[u32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    /// The sources that have reached any of these nodes.
    fn union<S: Simd>(&self, simd: S, reached: &[Lanes]) -> Bits<S>;

    /// These nodes, filled up with `own`.
    fn quads(row: &[Self], own: u32) -> impl Iterator<Item = Quad>;
}

impl Neighbors for u32 {
    #[inline(always)]
    fn union<S: Simd>(&self, simd: S, reached: &[Lanes]) -> Bits<S> {
        reached[*self as usize].load(simd)
    }

    #[inline(always)]
    fn quads(row: &[Self], own: u32) -> impl Iterator<Item = Quad> {
        let (whole, rest) = row.as_chunks::<4>();
        let last = || std::array::from_fn(|index| *rest.get(index).unwrap_or(&own));
        whole.iter().copied().chain((!rest.is_empty() || whole.is_empty()).then(last))
    }
}

impl Neighbors for Quad {
    #[inline(always)]
    fn union<S: Simd>(&self, simd: S, reached: &[Lanes]) -> Bits<S> {
        let [a, b, c, d] = self;
        (a.union(simd, reached) | b.union(simd, reached))
            | (c.union(simd, reached) | d.union(simd, reached))
    }

    #[inline(always)]
    fn quads(row: &[Self], _: u32) -> impl Iterator<Item = Quad> {
        row.iter().copied()
    }
}

/// The graph that a kernel searches.
pub struct Layout<'a, T> {
    pub outgoing: &'a Rows<T>,
    /// Without these, a flood only pushes.
    pub incoming: Option<&'a Rows<T>>,
    /// No node from this one on has an arc into it.
    pub num_targets: usize,
    /// How many of the original nodes each node stands for, unless that is one.
    pub weights: Option<&'a [u32]>,
    /// The node that each source of a batch is here, unless it has kept its number.
    pub position: Option<&'a [u32]>,
    /// By source, how many steps before others a flood should start its search.
    pub leads: Option<&'a [u32]>,
}

impl<T: Neighbors> Layout<'_, T> {
    pub fn num_nodes(&self) -> usize {
        self.outgoing.len()
    }

    pub fn node_of(&self, source: u32) -> u32 {
        self.position.map_or(source, |position| position[source as usize])
    }

    #[inline(always)]
    pub fn weight(&self, node: u32) -> u32 {
        self.weights.map_or(1, |weights| weights[node as usize])
    }
}

/// A copy of a graph in [`Quad`]s, with neighbours close together in memory.
pub struct Renumbered {
    position: Vec<u32>,
    outgoing: Rows<Quad>,
    /// For a directed graph.
    incoming: Option<Rows<Quad>>,
    weights: Option<Vec<u32>>,
    num_targets: usize,
}

impl Renumbered {
    /// Numbers the nodes in this `order`, which a flood wants `by_degree` in part.
    pub fn new(
        outgoing: &Adjacency,
        incoming: Option<&Adjacency>,
        weights: &[u32],
        mut order: Vec<u32>,
        by_degree: bool,
        progress: Progress,
    ) -> Result<Self> {
        let in_degree = |node: u32| incoming.unwrap_or(outgoing).span(node).len() as u32;
        let mut num_targets = order.len();
        if by_degree {
            let without: Vec<u32> = order.extract_if(.., |node| in_degree(*node) == 0).collect();
            num_targets = order.len();
            order.par_chunks_mut(WINDOW).try_for_each(|window| {
                window.sort_by_key(|&node| {
                    (!in_degree(node).div_ceil(4), weights[node as usize] > 1)
                });
                progress.check()
            })?;
            order.extend(without);
        }
        let position = positions(&order, order.len());
        let in_quads = |arcs: &Adjacency| {
            let mut rows = Rows::with_capacity(arcs.len(), arcs.values().len() / 4 + arcs.len());
            for &node in &order {
                progress.check()?;
                let quads = u32::quads(&arcs[node], node);
                for [a, b, c, d] in quads {
                    let place = |next: u32| position[next as usize];
                    rows.push([place(a), place(b), place(c), place(d)]);
                }
                rows.end_row();
            }
            Ok(rows)
        };
        let (outgoing, incoming): (Result<_>, _) =
            rayon::join(|| in_quads(outgoing), || incoming.map(in_quads).transpose());
        let has_weights = weights.iter().any(|&weight| weight > 1);
        let weights =
            has_weights.then(|| order.iter().map(|&node| weights[node as usize]).collect());
        Ok(Self { outgoing: outgoing?, incoming: incoming?, position, weights, num_targets })
    }

    pub fn layout(&self) -> Layout<'_, Quad> {
        Layout {
            outgoing: &self.outgoing,
            incoming: Some(self.incoming.as_ref().unwrap_or(&self.outgoing)),
            num_targets: self.num_targets,
            weights: self.weights.as_deref(),
            position: Some(&self.position),
            leads: None,
        }
    }
}
