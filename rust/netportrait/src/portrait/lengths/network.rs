//! A weighted graph as the searches read it.

use std::sync::OnceLock;

use fearless_simd::Level;

use super::dijkstra::Arcs;
use super::links::Links;

/// What the memory is for, in an error.
pub const WHAT: &str = "the search of the weighted graph";

pub struct Network {
    pub arcs: Arcs,
    is_symmetric: bool,
    links: OnceLock<Links>,
    /// Neighbours come together, unless the sources are searched one by one.
    pub sources: Vec<u32>,
    /// Whether the sources are to be searched one by one, and not in batches.
    pub one_by_one: bool,
    /// Every positive length of a path lies between these.
    pub bounds: [f64; 2],
    pub level: Level,
}

impl Network {
    /// The rows of symmetric `arcs` must be in order.
    pub fn new(arcs: Arcs, is_symmetric: bool, sources: Vec<u32>) -> Self {
        // The bits order as the lengths do, and those of 0 wrap round.
        let bits = arcs.values().iter().map(|&(_, length)| length.to_bits());
        let (below, most) = bits.fold((u64::MAX, 0), |(below, most), bits| {
            (below.min(bits.wrapping_sub(1)), most.max(bits))
        });
        let bounds =
            [f64::from_bits(below.wrapping_add(1)), f64::from_bits(most) * arcs.len() as f64];
        let (links, level) = (OnceLock::new(), Level::new());
        Self { arcs, is_symmetric, links, sources, one_by_one: false, bounds, level }
    }

    /// Made on first use, since a dense graph may never need them.
    pub fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::new(&self.arcs, self.is_symmetric))
    }

    /// Whether the length of some path could be too large for a float.
    pub fn may_overflow(&self) -> bool {
        (2.0 * self.bounds[1]).is_infinite()
    }
}
