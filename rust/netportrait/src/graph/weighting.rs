//! From the weights that users hold to the lengths that searches add up.

use std::mem::replace;

use strum::{Display, EnumString, VariantNames};

use super::{Graph, Rows};
use crate::error::{Hint, Message};
use crate::{Error, Result};

/// What rounding to single precision, or to six digits, can do to a weight.
pub(super) const ROUNDING: f64 = 1e-5;

/// What becomes of the weights of a repeated edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Combine {
    /// The shortest length stays.
    #[default]
    Shortest,
    /// The weights add up, before any reciprocal is taken.
    Sum,
    /// The number of repeats is the weight.
    Count,
}

/// What becomes of a negative weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Negative {
    /// Its edge is dropped.
    Zero,
    /// Its size is the weight.
    Abs,
}

/// How weights become lengths. The steps apply in the order of the fields.
///
/// ```
/// use netportrait::graph::{GraphBuilder, Negative, Weighting};
///
/// let mut weighting = Weighting::default();
/// weighting.negative = Some(Negative::Zero);
/// weighting.ranks = true;
/// weighting.reciprocal = Some(true);
/// let correlations = GraphBuilder::new(3).weights(Some(&[0.9, 0.2, -0.4])).weighting(weighting);
/// let graph = correlations.build(&[[0, 1], [0, 2], [1, 2]])?;
/// assert_eq!(graph.lengths(0), Some(&[1.0, 2.0][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Weighting {
    /// Without this, a negative weight is an error.
    pub negative: Option<Negative>,
    /// How repeated edges merge.
    pub combine: Combine,
    /// Keeps the shortest edges that fill this share of the pairs, and all that tie with the last.
    pub density: Option<f64>,
    /// Replaces each weight by its mid-rank over the number of edges.
    pub ranks: bool,
    /// Whether weights are strengths, so that a length is `1 / weight`. If this is not said they are
    /// lengths, but similarities, known by a weight of 1 from each node to itself, are an error.
    pub reciprocal: Option<bool>,
}

impl Weighting {
    pub(crate) fn is_reciprocal(self) -> bool {
        self.reciprocal == Some(true)
    }

    /// Refuses options that do not fit a graph with, or without, `weights`.
    pub(crate) fn check(self, weights: bool) -> Result<()> {
        if let Some(density) = self.density.filter(|&density| !(density > 0.0 && density <= 1.0)) {
            let rule = format!("must be above 0 and at most 1, not {density}");
            return Err(Error::bad_option("density", rule));
        }
        let (template, option) = match self {
            Self { combine: Combine::Count, .. } if weights => (
                "{} makes the number of repeats the weight; leave out {}",
                Hint::choice("combine", self.combine),
            ),
            _ if weights || self.combine == Combine::Count => return Ok(()),
            _ => match self.first_use_of_weights() {
                Some(option) => ("{} needs weights; name them with {}", option),
                None => return Ok(()),
            },
        };
        Err(Error::invalid(Message::fill(template, [option, Hint::any("weight")])))
    }

    fn first_use_of_weights(self) -> Option<Hint> {
        Some(match self {
            Self { reciprocal: Some(true), .. } => Hint::flag("reciprocal", true),
            Self { combine: Combine::Sum, .. } => Hint::choice("combine", self.combine),
            Self { negative: Some(negative), .. } => Hint::choice("negative", negative),
            Self { density: Some(density), .. } => Hint::number("density", density),
            Self { ranks: true, .. } => Hint::flag("ranks", true),
            _ => return None,
        })
    }

    /// Asks what the `weights` of a graph mean whose nodes all weigh 1 with themselves.
    pub(super) fn check_similarities(self, weights: &[f64]) -> Result<()> {
        if self.reciprocal.is_some() || weights.iter().all(|&weight| weight == 1.0) {
            return Ok(());
        }
        let cause = "the diagonal is 1, so the weights are similarities, such as correlations";
        Err(Error::ambiguous(cause).advise(
            "pass {} to make strong ties short, or {} to take them as lengths all the same",
            [true, false].map(|value| Hint::flag("reciprocal", value)),
        ))
    }

    /// The weight after the step for negative ones, unless that drops its edge.
    #[inline]
    pub(super) fn unsigned(self, weight: f64) -> Option<f64> {
        match self.negative {
            Some(Negative::Zero) if weight < 0.0 => None,
            Some(Negative::Abs) => Some(weight.abs()),
            _ => Some(weight),
        }
    }

    /// The steps that look at all edges together. They work on the lengths, whose order is that of
    /// the weights or its reverse.
    pub(super) fn thin_and_rank(self, mut graph: Graph) -> Graph {
        if let Some(density) = self.density {
            graph.thin(density);
        }
        if self.ranks {
            let count = graph.num_edges() as f64;
            graph.rank(|rank| {
                if self.is_reciprocal() { count / (count + 1.0 - rank) } else { rank / count }
            });
        }
        graph
    }
}

impl Graph {
    /// Keeps the shortest edges that fill a share of the pairs, and all that tie with the last.
    fn thin(&mut self, density: f64) {
        let Some(mut all) = self.edge_lengths().map(Vec::from_iter) else { return };
        // The product may round to just above a whole number.
        let wanted = (density * self.num_pairs() as f64 * (1.0 - 1e-12)).ceil().max(1.0) as usize;
        if wanted >= all.len() {
            return;
        }
        let longest = *all.select_nth_unstable_by(wanted - 1, f64::total_cmp).1;
        let mut adjacency = Rows::with_capacity(self.num_nodes(), 2 * wanted);
        let mut lengths = Vec::with_capacity(2 * wanted);
        for node in 0..self.num_nodes() as u32 {
            let arcs = self.neighbors(node).iter().zip(self.lengths(node).unwrap_or_default());
            for (&target, &length) in arcs.filter(|&(_, &length)| length <= longest) {
                adjacency.push(target);
                lengths.push(length);
            }
            adjacency.end_row();
        }
        (self.adjacency, self.lengths) = (adjacency, Some(lengths));
    }

    /// Gives each edge a new length from its mid-rank, which is 1 for the shortest.
    fn rank(&mut self, length_of: impl Fn(f64) -> f64) {
        let Some(lengths) = &mut self.lengths else { return };
        // One arc stands for each edge. Lengths are not negative, so they sort as their bits do.
        let arcs = self.adjacency.entries().enumerate();
        let edges = arcs.filter(|&(_, (from, to))| self.directed || from < to);
        let mut sorted: Vec<_> =
            edges.clone().map(|(arc, _)| (lengths[arc].to_bits(), arc)).collect();
        sorted.sort_unstable_by_key(|&(bits, _)| bits);
        let mut below = 0;
        for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
            let length = length_of(below as f64 + (ties.len() + 1) as f64 / 2.0);
            ties.iter().for_each(|&(_, arc)| lengths[arc] = length);
            below += ties.len();
        }
        if self.directed {
            return;
        }
        // Rows are sorted, so the reverse arcs come up in the order in which each row holds them.
        let degrees = (0..self.adjacency.len() as u32).map(|node| self.adjacency[node].len());
        let mut next: Vec<_> = degrees.scan(0, |end, len| Some(replace(end, *end + len))).collect();
        for (arc, (_, to)) in edges {
            lengths[next[to as usize]] = lengths[arc];
            next[to as usize] += 1;
        }
    }
}

/// Whether a weight is 1, but for rounding.
pub(super) fn is_one(weight: f64) -> bool {
    (weight - 1.0).abs() <= ROUNDING
}

impl Graph {
    /// Asks about the `weights` of the edges, which were left out unasked, if they are all that
    /// could tell this graph from another of its size.
    pub fn check_ignoring(&self, weights: &[f64]) -> Result<()> {
        let mut numbers = weights.iter().filter(|weight| !weight.is_nan());
        let first = numbers.next();
        if !self.is_complete() || numbers.all(|weight| Some(weight) == first) {
            return Ok(());
        }
        let cause =
            "the graph is complete and its weights differ, so only they tell it from others";
        Err(Error::ambiguous(cause).advise(
            "pass {} or {} with their name to use them, or {} to ignore them",
            [Hint::flag("weight", true), Hint::any("weight"), Hint::flag("weight", false)],
        ))
    }
}
