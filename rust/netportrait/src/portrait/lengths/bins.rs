//! Bin edges from the distinct lengths (Appendix A of Bagrow and Bollt).

use rayon::prelude::*;

use super::distinct::{DistinctLengths, NOISE};
use super::sort::keep_if;
use super::tolerance::{self, FINEST, SINGLE};
use crate::{Error, Result};

/// The most bins that a portrait may have.
pub const MAX_BINS: usize = 100_000;

/// The counts that a rule may pick.
const RULE_BINS: (f64, f64) = (2.0, 1000.0);

/// The rows of a weighted portrait.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bins {
    /// This many bins, each with an equal share of the distinct lengths.
    Count(usize),
    /// As many such bins as Sturges' rule gives.
    Sturges,
    /// As many such bins as the rule of Freedman and Diaconis gives.
    FreedmanDiaconis,
    /// These edges. They must cover every length from 0 up, and may end in infinity.
    Edges(Vec<f64>),
}

impl Bins {
    pub(crate) fn check(&self) -> Result<()> {
        match self {
            Self::Count(count) if !(2..=MAX_BINS).contains(count) => Err(Error::bad_option(
                "bins",
                format!("must be a count from 2 to {MAX_BINS}, not {count}"),
            )),
            Self::Edges(edges) => check_edges(edges),
            _ => Ok(()),
        }
    }
}

pub fn check_edges(edges: &[f64]) -> Result<()> {
    if !(2..=MAX_BINS + 1).contains(&edges.len()) {
        let (most, given) = (MAX_BINS + 1, edges.len());
        return Err(Error::invalid(format!(
            "there must be from 2 to {most} bin edges, not {given}"
        )));
    }
    match edges.windows(2).find(|pair| !pair.is_sorted()) {
        None => Ok(()),
        Some(pair) => Err(Error::invalid(format!(
            "bin edges must be numbers in increasing order, but {} follows {}",
            pair[1], pair[0]
        ))),
    }
}

/// Bins with their edges known, and the tolerance with which lengths are put into them.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    /// One more than there are bins.
    pub edges: Vec<f64>,
    /// A length this close below an edge counts above it.
    pub rtol: f64,
}

impl Placed {
    /// Edges from the caller. No lengths are looked at, so that portraits made apart agree.
    pub(crate) fn given(edges: &[f64], rtol: Option<f64>) -> Self {
        Self { edges: edges.to_vec(), rtol: rtol.unwrap_or(SINGLE) }
    }
}

impl DistinctLengths {
    /// The bins for these lengths. A run of them, each within a factor `1 + rtol` of the one before,
    /// counts once, as its smallest member.
    pub(crate) fn place(mut self, bins: &Bins, given_rtol: Option<f64>) -> Placed {
        self.pieces.retain(|piece| !piece.is_empty());
        let (longest, sampled) = (self.longest, self.one_in());
        let rounding = given_rtol.or_else(|| tolerance::of_rounding(&self.pieces));
        let (rtol, is_whole) = (rounding.unwrap_or(FINEST), self.level <= 1);
        let runs =
            Runs::new(self.pieces, rounding.unwrap_or(if self.level > 0 { NOISE } else { FINEST }));
        let population = runs.len() as f64 * sampled;
        let by_rule = |count: f64| count.ceil().clamp(RULE_BINS.0, RULE_BINS.1) as usize;
        let count = match bins {
            Bins::Edges(edges) => return Placed::given(edges, given_rtol),
            Bins::Count(count) => *count,
            Bins::Sturges => by_rule(population.log2() + 1.0),
            Bins::FreedmanDiaconis => {
                let width =
                    2.0 * (runs.percentile(75.0) - runs.percentile(25.0)) / population.cbrt();
                // Without the tolerance, a whole number of bins would round up in some units.
                by_rule(if width > 0.0 { longest / width / (1.0 + rtol) } else { 0.0 })
            }
        };
        let percent = |edge: usize| edge as f64 * (100.0 / count as f64);
        let lower = (0..count).map(|edge| runs.percentile(percent(edge)));
        let edges: Vec<f64> = lower.chain([longest]).collect();

        // Where it moves none of these lengths, a wider tolerance lets a rounded copy of the graph
        // be put into the same bins later.
        let is_clear = |index: usize| runs.is_clear_below(edges[index], percent(index), rtol);
        let widens = rounding.is_none() && is_whole && (1..count).all(is_clear);
        Placed { rtol: if widens { SINGLE } else { rtol }, edges }
    }
}

/// The paper's `L`: 0, then the smallest member of each run.
struct Runs {
    pieces: Vec<Vec<u64>>,
    /// The rank after each piece.
    ends: Vec<usize>,
}

impl Runs {
    fn new(mut pieces: Vec<Vec<u64>>, rtol: f64) -> Self {
        let before: Vec<u64> =
            [0].into_iter().chain(pieces.iter().map(|piece| piece[piece.len() - 1])).collect();
        pieces.par_iter_mut().zip(before).for_each(|(piece, mut previous)| {
            keep_if(piece, |bits| {
                f64::from_bits(bits)
                    > f64::from_bits(std::mem::replace(&mut previous, bits)) * (1.0 + rtol)
            });
        });
        pieces.insert(0, vec![0]);
        let ends = pieces.iter().scan(0, |rank, piece| {
            *rank += piece.len();
            Some(*rank)
        });
        Self { ends: ends.collect(), pieces }
    }

    fn len(&self) -> usize {
        self.ends[self.ends.len() - 1]
    }

    fn get(&self, rank: usize) -> f64 {
        let rank = rank.min(self.len() - 1);
        let index = self.ends.partition_point(|&end| end <= rank);
        let piece = &self.pieces[index];
        f64::from_bits(piece[piece.len() - (self.ends[index] - rank)])
    }

    /// Whether the nearest length below the `edge` at a percentile is out of reach of single precision.
    fn is_clear_below(&self, edge: f64, percent: f64, rtol: f64) -> bool {
        let rank = ((self.len() - 1) as f64 * (percent / 100.0)) as usize;
        let near = [rank, rank.saturating_sub(1)].map(|rank| self.get(rank));
        // Twice the reach, as a run's smallest member stands for the others.
        let below = near.into_iter().find(|length| length * (1.0 + rtol) < edge);
        below.is_none_or(|length| length * (1.0 + 2.0 * SINGLE) < edge)
    }

    /// `numpy.percentile`, operation for operation, so that `rtol = 0` gives the bits of the
    /// authors' script.
    fn percentile(&self, percent: f64) -> f64 {
        let rank = (self.len() - 1) as f64 * (percent / 100.0);
        let (below, above) = (self.get(rank as usize), self.get(rank as usize + 1));
        let fraction = rank.fract();
        if fraction < 0.5 {
            below + (above - below) * fraction
        } else {
            above - (above - below) * (1.0 - fraction)
        }
    }
}
