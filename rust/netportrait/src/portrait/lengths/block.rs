//! The lengths that one search finds, as it hands them on.

use crate::Result;
use crate::memory::try_with_capacity;

/// Lengths in rows of `width`, with a column for each of `sources`. The lengths of missing paths are
/// infinite or left out, and so are those of any further columns.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub sources: &'a [u32],
    pub lengths: &'a [f64],
    pub width: usize,
}

/// The result of one search from one or more sources.
pub struct Found<'a> {
    /// The nodes that the rows of `block` belong to.
    pub nodes: &'a [u32],
    pub block: Block<'a>,
}

/// A [`Block`] that outlives its search.
pub struct KeptBlock {
    sources: Vec<u32>,
    lengths: Vec<f64>,
    width: usize,
}

impl Block<'_> {
    pub fn keep(self) -> Result<KeptBlock> {
        let mut lengths = try_with_capacity(self.lengths.len() as u128, "the path lengths")?;
        lengths.extend_from_slice(self.lengths);
        Ok(KeptBlock { sources: self.sources.to_vec(), lengths, width: self.width })
    }
}

impl KeptBlock {
    pub fn block(&self) -> Block<'_> {
        Block { sources: &self.sources, lengths: &self.lengths, width: self.width }
    }
}
