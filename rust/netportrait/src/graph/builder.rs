//! From a list of edges, with its loops, repeats and raw weights, to a simple graph.

use std::fmt;

use rayon::prelude::*;

use super::large_rows::{SERIAL_SIZE, WHAT};
use super::sorting::{merge_runs, sort_distinct};
use super::weighting::is_one;
use super::{Adjacency, Combine, Graph, Negative, Rows, Weighting};
use crate::error::Hint;
use crate::memory::{check_room, try_filled, try_with_capacity};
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

/// Builds a [`Graph`] in `O(N + E log k)` time for degrees up to `k`. It drops loops and merges
/// repeated edges, on the threads of the current rayon pool if the graph is large. An infinite length is no edge; a negative or NaN weight is an error.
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
    weighting: Weighting,
    sides: Option<&'a [bool]>,
    name_of: &'a dyn Fn(u32) -> String,
    progress: Progress<'a>,
}

impl fmt::Debug for GraphBuilder<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("GraphBuilder")
            .field("num_nodes", &self.num_nodes)
            .field("directed", &self.directed)
            .field("weighting", &self.weighting)
            .finish_non_exhaustive()
    }
}

impl<'a> GraphBuilder<'a> {
    /// Starts an undirected graph without weights on the nodes `0..num_nodes`.
    pub fn new(num_nodes: usize) -> Self {
        Self {
            num_nodes,
            directed: false,
            both_ways: false,
            weights: None,
            weighting: Weighting::default(),
            sides: None,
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
        self.weighting(Weighting { reciprocal: Some(reciprocal), ..self.weighting })
    }

    /// How repeated edges merge.
    pub fn combine(self, combine: Combine) -> Self {
        self.weighting(Weighting { combine, ..self.weighting })
    }

    /// All the steps from weights to lengths at once.
    pub fn weighting(self, weighting: Weighting) -> Self {
        Self { weighting, ..self }
    }

    /// Makes a two-mode graph, with one of the [`sides`](Graph::sides) for each node. An edge within
    /// a side is then an error.
    pub fn sides(self, sides: Option<&'a [bool]>) -> Self {
        Self { sides, ..self }
    }

    /// What error messages call each node.
    pub fn names(self, name_of: &'a dyn Fn(u32) -> String) -> Self {
        Self { name_of, ..self }
    }

    /// Lets a long build be cancelled.
    pub fn progress(self, progress: Progress<'a>) -> Self {
        Self { progress, ..self }
    }

    /// Whether a build from so many nodes and edges is done on the calling thread, without a pool.
    #[doc(hidden)]
    pub fn is_serial(num_nodes: usize, num_edges: usize) -> bool {
        num_nodes.saturating_add(2 * num_edges) <= SERIAL_SIZE
    }

    /// Makes the graph of these `[source, target]` pairs.
    pub fn build(self, edges: &[[u32; 2]]) -> Result<Graph> {
        check_edges(self.num_nodes, edges)?;
        self.weighting.check(self.weights.is_some())?;
        self.sides.map_or(Ok(()), |sides| self.check_sides(sides, edges))?;
        let (adjacency, lengths) = match (self.weights, self.weighting.combine) {
            (Some(weights), _) => self.weighted(edges, weights)?,
            (None, Combine::Count) => {
                self.weighted(edges, &try_filled(1.0, edges.len() as u128, WHAT)?)?
            }
            (None, _) => (self.unweighted(edges)?, None),
        };
        let sides = self.sides.map(<[bool]>::to_vec);
        let graph = Graph { adjacency, lengths, directed: self.directed, sides };
        // Dropping the negative correlations leaves a graph that is no longer complete.
        let is_signed = |weights: &[f64]| {
            self.weighting.negative.is_some() && weights.iter().any(|&weight| weight < 0.0)
        };
        if let Some(weights) = self.weights.filter(|all| graph.is_complete() || is_signed(all))
            && self.has_unit_loops(edges, weights)
        {
            self.weighting.check_similarities(weights)?;
        }
        Ok(self.weighting.thin_and_rank(graph))
    }

    fn check_sides(&self, sides: &[bool], edges: &[[u32; 2]]) -> Result<()> {
        if sides.len() != self.num_nodes {
            let (nodes, sides) = (self.num_nodes, sides.len());
            return Err(Error::invalid(format!("there are {nodes} nodes but {sides} sides")));
        }
        let within =
            |&&[from, to]: &&[u32; 2]| from != to && sides[from as usize] == sides[to as usize];
        match edges.iter().find(within).map(|edge| edge.map(self.name_of)) {
            None => Ok(()),
            Some([from, to]) => Err(Error::invalid(format!(
                "edge ({from}, {to}) joins two nodes of one side, which a bipartite graph does not"
            ))),
        }
    }

    /// Whether every node has a loop of weight 1, as a list made from a matrix of similarities does.
    fn has_unit_loops(&self, edges: &[[u32; 2]], weights: &[f64]) -> bool {
        let mut has_loop = vec![false; self.num_nodes];
        for (&[node, _], &weight) in edges.iter().zip(weights).filter(|([a, b], _)| a == b) {
            has_loop[node as usize] = is_one(weight);
        }
        !has_loop.contains(&false)
    }

    /// Sorts edges into rows of arcs, without the loops. `arc` makes a row's value from the
    /// target and whatever came with the edge.
    fn arcs<P: Copy, T: Copy + Default + Send + Sync>(
        &self,
        count: usize,
        edges: impl Iterator<Item = ([u32; 2], P)> + Clone + Sync,
        arc: impl Fn(u32, P) -> T + Copy + Sync,
    ) -> Result<Rows<T>> {
        let edges = edges.filter(|([from, to], _)| from != to);
        if self.directed && !self.both_ways {
            let arcs = edges.map(move |([from, to], p)| [(from, arc(to, p))]);
            Rows::try_group(self.num_nodes, count, arcs, self.progress)
        } else {
            let both =
                move |([from, to], p): ([u32; 2], P)| [(from, arc(to, p)), (to, arc(from, p))];
            Rows::try_group(self.num_nodes, 2 * count, edges.map(both), self.progress)
        }
    }

    fn unweighted(&self, edges: &[[u32; 2]]) -> Result<Adjacency> {
        if self.num_nodes.saturating_pow(2) <= BITS_PER_EDGE * edges.len().min(MAX_BIT_EDGES) {
            return Ok(self.through_bit_matrix(edges));
        }
        let arcs = self.arcs(edges.len(), edges.iter().map(|&edge| (edge, ())), |to, ()| to)?;
        arcs.try_shrink_rows(sort_distinct, self.progress)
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
        let (mut starts, mut targets) = (
            vec![0; self.num_nodes + 1],
            vec![0; (edges.len() << mirror).min(self.num_nodes.pow(2))],
        );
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
            return Err(Error::invalid(format!("there are {edges} edges but {weights} weights")));
        }
        let Weighting { combine, negative, .. } = self.weighting;
        let reciprocal = self.weighting.is_reciprocal();
        let weighted = edges.iter().copied().zip(weights.iter().copied());
        let is_bad = |&([from, to], weight): &([u32; 2], f64)| {
            from != to && (weight.is_nan() || (weight < 0.0 && negative.is_none()))
        };
        if let Some((edge, weight)) = weighted.clone().find(is_bad) {
            let error = self.bad_weight(edge, weight, "weights must be numbers, zero or more");
            let ways = [Negative::Zero, Negative::Abs].map(|way| Hint::choice("negative", way));
            let advice = "pass {} to drop negative ones, or {} to take their size";
            return Err(if weight.is_nan() { error } else { error.advise(advice, ways) });
        }

        let absent = if reciprocal { 0.0 } else { f64::INFINITY };
        let weighting = &self.weighting;
        let weighted = weighted.map(|(edge, w)| (edge, weighting.unsigned(w).unwrap_or(absent)));
        // Adding 0 turns -0 into 0, so that lengths sort by their bits.
        let arcs =
            self.arcs(edges.len(), weighted.filter(|&(_, w)| w != absent), |to, w| (to, w + 0.0))?;
        let tidy = |row: &mut [(u32, f64)]| {
            if row.is_sorted_by(|a, b| a.0 < b.0) {
                return row.len();
            }
            // Repeats go from light to heavy, so their sum does not depend on the input's order.
            row.sort_unstable_by_key(|&(to, weight)| (to, weight.to_bits()));
            merge_runs(row, |(kept_to, kept), (to, weight)| {
                match combine {
                    _ if *kept_to != to => return false,
                    Combine::Shortest if reciprocal => *kept = weight,
                    Combine::Shortest => {}
                    Combine::Sum | Combine::Count => *kept += weight,
                }
                true
            })
        };
        let arcs = arcs.try_shrink_rows(tidy, self.progress)?;
        check_room(4 * arcs.len() + 12 * arcs.values().len(), WHAT)?;

        let length = |weight: f64| {
            if reciprocal { weight.recip() } else { weight }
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
        Error::BadWeight { ends: edge.map(self.name_of), weight, rule: rule.into() }
    }
}

/// Pairs of 64-bit node indices as [`GraphBuilder::build`] takes them, converted on all threads unless
/// they are [few](GraphBuilder::is_serial).
#[doc(hidden)]
pub fn narrowed(pairs: &[[i64; 2]]) -> Result<Vec<[u32; 2]>> {
    let narrow = |pair: &[i64; 2]| pair.map(|end| end as u32);
    // The union of the bits bounds every index, and takes no comparisons.
    let bits =
        |pairs: &[[i64; 2]]| pairs.as_flattened().iter().fold(0, |bits, &end| bits | end as u64);
    let mut edges = try_with_capacity(pairs.len() as u128, WHAT)?;
    let bound = if GraphBuilder::is_serial(0, pairs.len()) {
        edges.extend(pairs.iter().map(narrow));
        bits(pairs)
    } else {
        edges.par_extend(pairs.par_iter().map(narrow));
        pairs.par_chunks(SERIAL_SIZE).map(bits).reduce(|| 0, |a, b| a | b)
    };
    let is_bad = |&end: &i64| end as u64 >= MAX_NODES as u64;
    match (bound >= MAX_NODES as u64).then(|| first_match(pairs.as_flattened(), is_bad)).flatten() {
        None => Ok(edges),
        Some(end) => Err(Error::invalid(format!(
            "edge {} is {:?}, but node indices run from 0 to {}",
            end / 2,
            pairs[end / 2],
            MAX_NODES - 1
        ))),
    }
}

pub(super) fn check_edges(num_nodes: usize, edges: &[[u32; 2]]) -> Result<()> {
    for (count, limit, things) in
        [(num_nodes, MAX_NODES, "nodes"), (edges.len(), MAX_EDGES, "edges")]
    {
        if count > limit {
            return Err(Error::too_large(format!(
                "the graph has {count} {things}; the limit is {limit}"
            )));
        }
    }
    match first_match(edges.as_flattened(), |&node| node >= num_nodes as u32).map(|end| end / 2) {
        None => Ok(()),
        Some(index) => Err(Error::invalid(format!(
            "edge {index} is {:?}, but nodes count from 0 and there are {num_nodes}",
            edges[index]
        ))),
    }
}
