//! Counting each source's lengths by bin.

use std::sync::Arc;

use super::bins::Placed;
use super::block::Block;
use super::lanes::LANES;
use super::locator::Locator;
use crate::portrait::listing::Listing;
use crate::portrait::matrix::{Portrait, Scale};
use crate::portrait::tally::Tally;
use crate::{Error, Result};

/// Bins with known edges. A length `x` counts in the last one whose lower edge is at most
/// `x · (1 + rtol)`.
pub struct Binner {
    /// Every portrait on these bins shares them.
    edges: Arc<[f64]>,
    rtol: f64,
    /// Gives the bin, or one past the last for an infinite length.
    locator: Locator,
}

/// One worker's share of a portrait.
pub struct Counts {
    tally: Tally,
    /// By bin, then by source; zero between blocks.
    sizes: Vec<u32>,
}

impl Binner {
    pub fn new(Placed { edges, rtol }: Placed) -> Self {
        let inner = edges[1..edges.len() - 1].iter().map(|&edge| least_to_reach(edge, 1.0 + rtol));
        Self { locator: Locator::new(inner.chain([f64::INFINITY])), edges: edges.into(), rtol }
    }

    pub fn counts(&self) -> Counts {
        Counts { tally: Tally::default(), sizes: vec![0; self.edges.len() * LANES] }
    }

    pub fn add(&self, counts: &mut Counts, block: Block, listing: Option<&Listing>) -> Result<()> {
        if block.width == LANES {
            self.add_rows::<LANES>(counts, block.lengths);
        } else {
            self.add_rows::<1>(counts, block.lengths);
        }
        let sizes = &mut counts.sizes[..self.edges.len() * block.width];
        if let Some(listing) = listing {
            let mut lists = listing.new_lists();
            for (lane, &source) in block.sources.iter().enumerate() {
                let column = sizes[lane..].iter().step_by(block.width);
                lists.push([source], column.take(self.edges.len() - 1).copied())?;
            }
            listing.deliver(lists);
        }
        sizes.fill(0);
        Ok(())
    }

    fn add_rows<const WIDTH: usize>(&self, counts: &mut Counts, lengths: &[f64]) {
        let (sizes, _) = counts.sizes[..self.edges.len() * WIDTH].as_chunks_mut::<WIDTH>();
        for row in lengths.as_chunks::<WIDTH>().0 {
            // In a loop of their own, the lookups need not wait for the stores.
            let mut bins = [0; WIDTH];
            bins.iter_mut().zip(row).for_each(|(bin, &length)| *bin = self.locator.locate(length));
            (0..WIDTH).for_each(|lane| sizes[bins[lane]][lane] += 1);
        }
        for (bin, sizes) in sizes[..self.edges.len() - 1].iter().enumerate() {
            let bound = sizes.iter().fold(0, |any, size| any | size);
            // Small sizes repeat, and a vector comparison counts all the sources that have one.
            if bound as usize <= WIDTH / 2 {
                for size in 1..=bound {
                    let sources = sizes.iter().map(|&other| u32::from(other == size)).sum();
                    counts.tally.add(bin, size, sources);
                }
            } else {
                sizes.iter().for_each(|&size| counts.tally.add(bin, size, 1));
            }
        }
    }

    pub fn portrait(
        &self,
        counts: Vec<Counts>,
        num_nodes: usize,
        num_sources: usize,
        longest: f64,
    ) -> Result<Portrait> {
        let (first, last) = (self.edges[0], self.edges[self.edges.len() - 1]);
        if first > 0.0 || longest > last * (1.0 + self.rtol) {
            return Err(Error::invalid(format!(
                "the bin edges run from {first:?} to {last:?}, but must cover the path lengths, \
                 which run from 0 to {longest:?}; the last edge may be infinite"
            )));
        }
        let cells = Tally::sum(counts.into_iter().map(|counts| counts.tally))
            .into_cells(self.edges.len() - 1);
        Ok(Portrait::new(
            num_nodes,
            num_sources,
            cells,
            Some(Scale { edges: self.edges.clone(), rtol: self.rtol, longest }),
        ))
    }
}

/// The least length `x` for which `x * factor`, rounded, is at least `edge`.
fn least_to_reach(edge: f64, factor: f64) -> f64 {
    if edge <= 0.0 || edge.is_infinite() {
        return if edge > 0.0 { edge } else { 0.0 };
    }
    let mut length = edge / factor;
    while length * factor < edge {
        length = length.next_up();
    }
    while length.next_down() * factor >= edge {
        length = length.next_down();
    }
    length
}
