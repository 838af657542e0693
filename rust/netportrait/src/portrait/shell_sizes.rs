//! The shell sizes of each source, which a portrait tallies.

use rayon::prelude::*;

use super::listing::{Listing, WHAT};
use super::{Portrait, PortraitOptions, each, search_all};
use crate::memory::{try_filled_in_parallel, try_with_capacity};
use crate::{Error, Graph, Progress, Result};

/// A thread copies at least this many sizes at a time.
const MIN_COPIED: usize = 1 << 16;

/// For each source of one graph, how many nodes lie at each distance from it, or in each bin of
/// path lengths. It takes 4 bytes for each source and row.
#[derive(Clone, Debug, PartialEq)]
pub struct ShellSizes {
    sources: Vec<u32>,
    /// Source by source.
    sizes: Vec<u32>,
    portrait: Portrait,
}

/// The shell sizes of each graph's [sources](PortraitOptions::sources). Weighted graphs share their
/// bins, as in [`portraits`](super::portraits), whose searches these are and whose time they take.
/// A table that cannot fit in memory is an error.
///
/// ```
/// use netportrait::portrait::shell_sizes;
/// use netportrait::{Graph, PortraitOptions, Progress};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let sizes = &shell_sizes(&[&path], &PortraitOptions::default(), Progress::NONE)?[0];
/// assert_eq!(sizes.sources(), [0, 1, 2]);
/// assert_eq!((sizes.of(0), sizes.of(1)), (&[1, 1, 1][..], &[1, 2, 0][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn shell_sizes(
    graphs: &[&Graph],
    options: &PortraitOptions,
    progress: Progress,
) -> Result<Vec<ShellSizes>> {
    let sources = each(graphs, |_, graph| options.sources.list(graph))?;
    let listings: Vec<_> = sources.iter().map(|sources| Listing::new(sources.len())).collect();
    let portraits = search_all(graphs, options, &listings, progress)?;
    let parts = sources.into_par_iter().zip(listings).zip(portraits);
    parts
        .map(|((sources, listing), portrait)| ShellSizes::new(sources, listing, portrait, progress))
        .collect()
}

impl ShellSizes {
    /// The [`shell_sizes`] of one graph.
    pub fn of_graph(graph: &Graph, options: &PortraitOptions, progress: Progress) -> Result<Self> {
        Ok(shell_sizes(&[graph], options, progress).map_err(Error::alone)?.remove(0))
    }

    fn new(
        sources: Vec<u32>,
        listing: Listing,
        portrait: Portrait,
        progress: Progress,
    ) -> Result<Self> {
        let (lists, width) = (listing.into_lists(), portrait.num_rows());
        let mut rows = try_with_capacity::<&[u32]>(sources.len() as u128, WHAT)?;
        rows.resize(sources.len(), &[]);
        for (source, shells) in lists.iter().flat_map(|lists| lists.iter()) {
            rows[index_of(&sources, source)?] = shells;
        }
        let mut sizes = try_filled_in_parallel(0, sources.len() as u128 * width as u128, WHAT)?;
        let pairs = sizes.par_chunks_mut(width).zip(rows).with_min_len(MIN_COPIED / width + 1);
        pairs.try_for_each(|(row, shells)| {
            // A list may end in empty shells past the last row.
            let len = shells.len().min(width);
            row[..len].copy_from_slice(&shells[..len]);
            progress.check()
        })?;
        Ok(Self { sources, sizes, portrait })
    }

    /// The nodes that were searched from, in increasing order.
    pub fn sources(&self) -> &[u32] {
        &self.sources
    }

    /// How many sizes each source has: one more than the longest distance, or the number of bins.
    pub fn num_rows(&self) -> usize {
        self.portrait.num_rows()
    }

    /// The sizes of the shells of the source at `index` of [`sources`](Self::sources), by row.
    ///
    /// # Panics
    /// If there are not so many sources.
    pub fn of(&self, index: usize) -> &[u32] {
        &self.sizes[index * self.num_rows()..][..self.num_rows()]
    }

    /// The sizes of these `sources` in the order given, with [`num_rows`](Self::num_rows) for each.
    pub fn to_dense(&self, sources: &[u32]) -> Result<Vec<i64>> {
        let width = self.num_rows();
        let mut dense = try_filled_in_parallel(0, sources.len() as u128 * width as u128, WHAT)?;
        let pairs = dense.par_chunks_mut(width).zip(sources).with_min_len(MIN_COPIED / width + 1);
        pairs.try_for_each(|(row, &source)| {
            let sizes = self.of(index_of(&self.sources, source)?);
            row.iter_mut().zip(sizes).for_each(|(cell, &size)| *cell = size.into());
            Ok(())
        })?;
        Ok(dense)
    }

    /// The edges of the bins, one more than there are rows, if the graph is weighted.
    pub fn bin_edges(&self) -> Option<&[f64]> {
        self.portrait.bin_edges()
    }

    /// The portrait that tallies these sizes.
    pub fn portrait(&self) -> &Portrait {
        &self.portrait
    }
}

/// The place of `node` among increasing `sources`, which is the node itself if all are sources.
fn index_of(sources: &[u32], node: u32) -> Result<usize> {
    if sources.get(node as usize) == Some(&node) {
        return Ok(node as usize);
    }
    sources.binary_search(&node).map_err(|_| Error::invalid(format!("node {node} is not a source")))
}
