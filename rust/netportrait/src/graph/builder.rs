//! From a list of edges, with its loops, repeats and raw weights, to a simple graph.

use strum::{Display, EnumString, VariantNames};

use super::{Adjacency, Graph, Rows};
use crate::scan::{first_match, for_each_bit};
use crate::{Error, Progress, Result};

/// The most nodes that a graph may have.
pub const MAX_NODES: usize = 100_000_000;

/// The most edges that a graph may be built from, repeats included.
pub const MAX_EDGES: usize = 2_000_000_000;

/// A graph is built in a bit matrix if that has at most this many bits for each edge, counting
/// edges only up to what keeps the matrix in the cache.
const BITS_PER_EDGE: usize = 256;
const MAX_BIT_EDGES: usize = 1 << 15;

/// What becomes of the weights of a repeated edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Combine {
    /// The shortest length stays.
    #[default]
    Shortest,
    /// The weights add up, before any reciprocal is taken.
    Sum,
    /// The number of repeats is the weight.
    Count,
}

/// Builds a [`Graph`] in `O(N + E log k)` time for degrees up to `k`. It drops loops and merges
/// repeated edges. An infinite length is no edge; a negative or NaN weight is an error.
///
/// ```
/// use netportrait::{Combine, GraphBuilder};
///
/// let graph = GraphBuilder::new(2)
///     .weights(Some(&[1.0, 3.0]))
///     .combine(Combine::Sum)
///     .reciprocal(true)
///     .build(&[[0, 1], [1, 0]])?;
/// assert_eq!(graph.lengths(0), Some(&[0.25][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct GraphBuilder<'a> {
    num_nodes: usize,
    directed: bool,
    both_ways: bool,
    weights: Option<&'a [f64]>,
    reciprocal: bool,
    combine: Combine,
    name_of: &'a dyn Fn(u32) -> String,
    progress: Progress<'a>,
}

impl<'a> GraphBuilder<'a> {
    /// Starts an undirected graph without weights on the nodes `0..num_nodes`.
    pub fn new(num_nodes: usize) -> Self {
        Self {
            num_nodes,
            directed: false,
            both_ways: false,
            weights: None,
            reciprocal: false,
            combine: Combine::default(),
            name_of: &|node| node.to_string(),
            progress: Progress::NONE,
        }
    }

    /// Whether the graph is directed.
    pub fn directed(self, directed: bool) -> Self {
        Self { directed, ..self }
    }

    /// Whether each edge also stands for its reverse, as when an undirected source is to become a
    /// directed graph.
    pub fn both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// One weight for each edge.
    pub fn weights(self, weights: Option<&'a [f64]>) -> Self {
        Self { weights, ..self }
    }

    /// Takes the weights as strengths, so that an edge's length is `1 / weight`.
    pub fn reciprocal(self, reciprocal: bool) -> Self {
        Self { reciprocal, ..self }
    }

    /// How repeated edges merge.
    pub fn combine(self, combine: Combine) -> Self {
        Self { combine, ..self }
    }

    /// What error messages call each node.
    pub fn names(self, name_of: &'a dyn Fn(u32) -> String) -> Self {
        Self { name_of, ..self }
    }

    /// Lets a long build be cancelled.
    pub fn progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Makes the graph of these `[source, target]` pairs.
    pub fn build(self, edges: &[[u32; 2]]) -> Result<Graph> {
        check_edges(self.num_nodes, edges)?;
        let (adjacency, lengths) = match (self.weights, self.combine) {
            (Some(_), Combine::Count) => {
                return Err(Error::Invalid(
                    "combine=\"count\" makes the number of repeats the weight; leave out weight="
                        .into(),
                ));
            }
            (Some(weights), _) => self.weighted(edges, weights)?,
            (None, Combine::Count) => self.weighted(edges, &vec![1.0; edges.len()])?,
            (None, Combine::Shortest) if !self.reciprocal => (self.unweighted(edges), None),
            (None, _) => {
                let option = if self.reciprocal { "reciprocal=True" } else { "combine=\"sum\"" };
                return Err(Error::Invalid(format!(
                    "{option} needs weights; name them with weight="
                )));
            }
        };
        // A cancelled build skips its work, and must not be handed out.
        self.progress.check()?;
        Ok(Graph { adjacency, lengths, directed: self.directed, reciprocal: self.reciprocal })
    }

    /// Sorts edges into rows of arcs, without the loops. `arc` makes a row's value from the
    /// target and whatever came with the edge.
    fn arcs<P: Copy, T: Copy + Default>(
        &self,
        edges: impl Iterator<Item = ([u32; 2], P)> + Clone,
        arc: impl Fn(u32, P) -> T + Copy,
    ) -> Rows<T> {
        let edges = edges.filter(|([from, to], _)| from != to);
        if self.directed && !self.both_ways {
            Rows::group(self.num_nodes, edges.map(|([from, to], p)| (from, arc(to, p))))
        } else {
            let both = |([from, to], p): ([u32; 2], P)| [(from, arc(to, p)), (to, arc(from, p))];
            Rows::group(self.num_nodes, edges.flat_map(both))
        }
    }

    fn unweighted(&self, edges: &[[u32; 2]]) -> Adjacency {
        if self.num_nodes.saturating_pow(2) <= BITS_PER_EDGE * edges.len().min(MAX_BIT_EDGES) {
            return self.through_bit_matrix(edges);
        }
        let mut adjacency = self.arcs(edges.iter().map(|&edge| (edge, ())), |to, ()| to);
        adjacency.shrink_rows(|_, row| {
            if self.progress.check().is_err() || row.is_sorted_by(|a, b| a < b) {
                return row.len();
            }
            row.sort_unstable();
            merge_runs(row, |kept, next| *kept == next)
        });
        adjacency
    }

    /// A small or dense graph sorts and merges its arcs fastest as bits.
    fn through_bit_matrix(&self, edges: &[[u32; 2]]) -> Adjacency {
        let words = self.num_nodes.div_ceil(64).max(1);
        let mut matrix = vec![0u64; self.num_nodes * words];
        let mirror = u64::from(!self.directed || self.both_ways);
        for &[from, to] in edges {
            let (from, to) = (from as usize, to as usize);
            matrix[from * words + to / 64] |= 1 << (to % 64);
            matrix[to * words + from / 64] |= mirror << (from % 64);
        }
        let (mut starts, mut targets) =
            (vec![0; self.num_nodes + 1], vec![0; edges.len() << mirror]);
        let mut len = 0;
        for ((node, row), end) in matrix.chunks_exact_mut(words).enumerate().zip(&mut starts[1..]) {
            row[node / 64] &= !(1 << (node % 64));
            for (word, &bits) in row.iter().enumerate() {
                for_each_bit(bits, |bit| {
                    targets[len] = (64 * word + bit) as u32;
                    len += 1;
                });
            }
            *end = len as u32;
        }
        targets.truncate(len);
        Rows::from_parts(starts, targets)
    }

    fn weighted(
        &self,
        edges: &[[u32; 2]],
        weights: &[f64],
    ) -> Result<(Adjacency, Option<Vec<f64>>)> {
        if weights.len() != edges.len() {
            let (edges, weights) = (edges.len(), weights.len());
            return Err(Error::Invalid(format!("there are {edges} edges but {weights} weights")));
        }
        let weighted = edges.iter().copied().zip(weights.iter().copied());
        let is_bad = |&([from, to], weight): &([u32; 2], f64)| {
            from != to && (weight < 0.0 || weight.is_nan())
        };
        if let Some((edge, weight)) = weighted.clone().find(is_bad) {
            return Err(self.bad_weight(edge, weight, "weights must be numbers, zero or more"));
        }

        let absent = if self.reciprocal { 0.0 } else { f64::INFINITY };
        // Adding 0 turns -0 into 0, so that lengths sort by their bits.
        let mut arcs = self.arcs(weighted.filter(|&(_, w)| w != absent), |to, w| (to, w + 0.0));
        arcs.shrink_rows(|_, row| {
            if self.progress.check().is_err() || row.is_sorted_by(|a, b| a.0 < b.0) {
                return row.len();
            }
            // Repeats go from light to heavy, so their sum does not depend on the input's order.
            row.sort_unstable_by_key(|&(to, weight)| (to, weight.to_bits()));
            merge_runs(row, |(kept_to, kept), (to, weight)| {
                match self.combine {
                    _ if *kept_to != to => return false,
                    Combine::Shortest if self.reciprocal => *kept = weight,
                    Combine::Shortest => {}
                    Combine::Sum | Combine::Count => *kept += weight,
                }
                true
            })
        });

        let length = |weight: f64| {
            if self.reciprocal { weight.recip() } else { weight }
        };
        let lengths: Vec<f64> = arcs.values().iter().map(|&(_, weight)| length(weight)).collect();
        if lengths.contains(&f64::INFINITY)
            && let Some((from, (to, weight))) =
                arcs.entries().find(|&(_, (_, w))| length(w).is_infinite())
        {
            return Err(self.bad_weight(
                [from, to],
                weight,
                "its length overflows, so rescale the weights",
            ));
        }
        Ok((arcs.map(|(to, _)| to), Some(lengths)))
    }

    fn bad_weight(&self, edge: [u32; 2], weight: f64, rule: &'static str) -> Error {
        Error::BadWeight { ends: edge.map(self.name_of), weight, rule }
    }
}

pub(super) fn check_edges(num_nodes: usize, edges: &[[u32; 2]]) -> Result<()> {
    for (count, limit, things) in
        [(num_nodes, MAX_NODES, "nodes"), (edges.len(), MAX_EDGES, "edges")]
    {
        if count > limit {
            return Err(Error::TooLarge(format!(
                "the graph has {count} {things}; the limit is {limit}"
            )));
        }
    }
    match first_match(edges.as_flattened(), |&node| node >= num_nodes as u32).map(|end| end / 2) {
        None => Ok(()),
        Some(index) => Err(Error::Invalid(format!(
            "edge {index} is {:?}, but nodes count from 0 and there are {num_nodes}",
            edges[index]
        ))),
    }
}

/// Moves to the front each value that `absorb` does not merge into the one kept before it, and
/// returns their number.
pub(super) fn merge_runs<T: Copy>(row: &mut [T], absorb: impl Fn(&mut T, T) -> bool) -> usize {
    let mut kept = row.len().min(1);
    for index in 1..row.len() {
        let next = row[index];
        if !absorb(&mut row[kept - 1], next) {
            row[kept] = next;
            kept += 1;
        }
    }
    kept
}
