//! What a model keeps of a graph: node types, groups, the edge matrix and stub colours.

use std::ops::Range;

use super::model::{Model, pairs_and_edges};
use super::tally::Tally;
use crate::error::Hint;
use crate::graph::Rows;
use crate::onion::{Layer, Onion, peel, require_undirected};
use crate::{Error, Graph, Progress, Result};

/// Where a stub leads, seen from its own node's layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// To the same layer or a deeper one.
    Red,
    /// To the layer just before.
    Black,
    /// To any earlier layer.
    Green,
}

impl Colour {
    /// The colour of a stub that leads from layer `from` to layer `to`.
    pub fn between(from: u32, to: u32) -> Self {
        match from.saturating_sub(to) {
            0 => Self::Red,
            1 => Self::Black,
            _ => Self::Green,
        }
    }
}

/// Nodes that a model cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeType {
    /// Their degree.
    pub degree: u32,
    /// How many they are.
    pub count: u32,
    /// The index of their group.
    pub group: u32,
}

/// Nodes whose stubs are pooled: a row of the edge matrix. A model without layers puts all nodes in
/// layer 1, which makes all their stubs red.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// The indices of its node types.
    pub types: Range<u32>,
    /// The layer of its nodes, from 1.
    pub layer: u32,
    /// The [side](Graph::sides) of its nodes, in a two-mode graph.
    pub side: Option<bool>,
    /// Its number of stubs of each [`Colour`].
    pub colours: [u32; 3],
}

impl Group {
    /// The sum of its nodes' degrees.
    pub fn stubs(&self) -> u32 {
        self.colours.iter().sum()
    }
}

/// An entry of the edge matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The indices of two groups, the lower one first.
    pub groups: [u32; 2],
    /// The number of edges between them, or within the group if they are the same.
    pub edges: u32,
}

/// All that a configuration model keeps of a graph. Two graphs on the same nodes are in the same
/// ensemble exactly when their constraints are equal.
///
/// ```
/// use netportrait::ensemble::Constraints;
/// use netportrait::{Graph, Model, Progress};
///
/// let path = Graph::from_edges(5, &[[0, 1], [1, 2], [2, 3], [3, 4]])?;
/// let constraints = Constraints::new(&path, Model::Lcm, Progress::NONE)?;
/// assert_eq!(constraints.node_types(), [0, 1, 2, 1, 0]);
/// assert_eq!(constraints.groups()[1].colours, [2, 2, 0]);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraints {
    node_types: Vec<u32>,
    types: Vec<NodeType>,
    groups: Vec<Group>,
    edge_matrix: Vec<Block>,
    /// Empty in a model without layers.
    layers: Vec<Layer>,
}

impl Constraints {
    /// Reads the constraints off a graph, in `O(N + E log k)` time for degrees up to `k`.
    ///
    /// # Errors
    /// For [`Model::Er`], which has no groups, and for graphs that have no onion.
    pub fn new(graph: &Graph, model: Model, progress: Progress) -> Result<Self> {
        require_undirected(graph)?;
        if model == Model::Er {
            return Err(Error::invalid(
                "the baseline keeps only the numbers of nodes and edges, and has no groups",
            )
            .advise("pass a configuration model, such as {}", [Hint::choice("model", Model::Cm)]));
        }
        let half = progress.part(0.5);
        let onion = model.is_layered().then(|| peel(graph, half)).transpose()?;
        Self::with_onion(graph, model, onion.as_ref(), half)
    }

    /// As [`new`](Self::new), given the onion that a layered model needs.
    pub(super) fn with_onion(
        graph: &Graph,
        model: Model,
        onion: Option<&Onion>,
        progress: Progress,
    ) -> Result<Self> {
        let onion = onion.filter(|_| model.is_layered());
        let layer = |node: u32| onion.map_or(1, |onion| onion.node_layers()[node as usize]);
        let degree = |node: u32| graph.neighbors(node).len() as u32;
        let mut this = Self {
            node_types: vec![0; graph.num_nodes()],
            types: Vec::new(),
            groups: Vec::new(),
            edge_matrix: Vec::new(),
            layers: onion.map_or_else(Vec::new, |onion| onion.layers().to_vec()),
        };
        let sides = if graph.sides().is_some() { &[Some(false), Some(true)][..] } else { &[None] };
        let side = |node: u32| graph.sides().map_or(0, |sides| u32::from(sides[node as usize]));
        let row = |node| (layer(node) - 1) * sides.len() as u32 + side(node);
        let nodes = (0..graph.num_nodes() as u32).map(|node| (row(node), [node, degree(node)]));
        let rows = Rows::group(this.layers.len().max(1) * sides.len(), nodes);
        this.sort_nodes(&rows, sides, model, progress)?;
        this.count_edges(graph, progress)?;
        this.count_colours();
        progress.advance(1.0)?;
        Ok(this)
    }

    /// Makes the types and groups from the `[node, degree]` pairs of each side of each layer.
    fn sort_nodes(
        &mut self,
        layers: &Rows<[u32; 2]>,
        sides: &[Option<bool>],
        model: Model,
        progress: Progress,
    ) -> Result<()> {
        let degrees =
            layers.values().iter().map(|&[_, degree]| degree as usize + 1).max().unwrap_or(0);
        let (mut tally, mut type_of) = (Tally::new(degrees), vec![0; degrees]);
        let places = (1..).flat_map(|layer| sides.iter().map(move |&side| (layer, side)));
        for ((layer, side), members) in places.zip(layers.iter()) {
            progress.check()?;
            let first_type = self.types.len() as u32;
            for (degree, count) in tally.count(members.iter().map(|&[_, degree]| degree)) {
                let index = self.types.len() as u32;
                if index == first_type || model.is_correlated() {
                    self.groups.push(Group { types: index..index, layer, side, colours: [0; 3] });
                }
                let group = self.groups.len() as u32 - 1;
                self.groups[group as usize].types.end += 1;
                self.types.push(NodeType { degree, count, group });
                type_of[degree as usize] = index;
            }
            for &[node, degree] in members {
                self.node_types[node as usize] = type_of[degree as usize];
            }
        }
        Ok(())
    }

    fn count_edges(&mut self, graph: &Graph, progress: Progress) -> Result<()> {
        let edges = pairs_and_edges(graph).1 as u32;
        if self.groups.len() == 1 && edges > 0 {
            self.edge_matrix.push(Block { groups: [0, 0], edges });
            return Ok(());
        }
        // The lookups are the slow part in a large graph. In a pass of their own, they overlap.
        let group_of: Vec<u32> = self.node_groups().collect();
        let mut pairs = Vec::with_capacity(edges as usize);
        for ((node, neighbors), &own) in (0..).zip(graph.adjacency().iter()).zip(&group_of) {
            progress.check()?;
            let earlier = neighbors.iter().take_while(|&&neighbor| neighbor < node);
            pairs.extend(earlier.map(|&neighbor| [own, group_of[neighbor as usize]]));
        }
        let cells = pairs.iter().map(|&[a, b]| (a.min(b), a.max(b)));
        let rows = Rows::group(self.groups.len(), cells);
        drop(pairs);

        let mut tally = Tally::new(self.groups.len());
        for (row, columns) in (0..).zip(rows.iter()) {
            progress.check()?;
            let block = |(column, edges)| Block { groups: [row, column], edges };
            self.edge_matrix.extend(tally.count(columns.iter().copied()).map(block));
        }
        Ok(())
    }

    fn count_colours(&mut self) {
        for &Block { groups, edges } in &self.edge_matrix {
            let [low, high] = groups.map(|group| group as usize);
            for (from, to) in [(low, high), (high, low)] {
                let colour = Colour::between(self.groups[from].layer, self.groups[to].layer);
                self.groups[from].colours[colour as usize] += edges;
            }
        }
    }

    /// For each node, its index in [`types`](Self::types).
    pub fn node_types(&self) -> &[u32] {
        &self.node_types
    }

    /// For each node, its index in [`groups`](Self::groups).
    pub fn node_groups(&self) -> impl Iterator<Item = u32> {
        let group = |&index: &u32| self.types[index as usize].group;
        self.node_types.iter().map(group)
    }

    /// The occupied node types, by layer, then by side, and then by degree.
    pub fn types(&self) -> &[NodeType] {
        &self.types
    }

    /// The node types of one group.
    pub fn types_in(&self, group: &Group) -> &[NodeType] {
        &self.types[group.types.start as usize..group.types.end as usize]
    }

    /// The groups, in the order of their types.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// The entries on and above the diagonal that are not zero, row by row.
    pub fn edge_matrix(&self) -> &[Block] {
        &self.edge_matrix
    }

    /// The onion layer of a group, in a layered model.
    pub fn layer_of(&self, group: &Group) -> Option<Layer> {
        self.layers.get(group.layer as usize - 1).copied()
    }
}

/// The most stubs of each [`Colour`] that a node of `degree` may have in `layer`.
///
/// A node leaves in its layer's round only if at most `c` of its stubs remain: `r ≤ c`. Unless the
/// layer opens its core, the node must also survive the round before: `r + b > c`, which is
/// `g < k - c`. An opening layer needs `r = c`, and there the group's red total leaves no choice.
pub(super) fn most_stubs(layer: Layer, degree: u32) -> [u32; 3] {
    let must_survive = u32::from(layer.layer_in_core > 1);
    [layer.core, degree, degree - layer.core - must_survive]
}
