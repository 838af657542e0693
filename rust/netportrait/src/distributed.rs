//! Splitting work into tasks for other processes, and merging what they send back.
//!
//! This serves the executors of the Python package, and may change in any release. The merged
//! results have the very bits of those from one process.

use std::ops::Range;

pub use crate::compare::estimate::{Estimator, search_groups, split_round};
use crate::compare::pairs::Grid;
use crate::compare::{Binning, Estimate, Pairs};
pub use crate::portrait::lengths::{DistinctLengths, Placed};
use crate::{Collection, Comparison, Graph, Portrait, PortraitOptions, Progress, Result};

/// A block of a matrix takes at most 32 MB.
const MAX_SIDE: usize = 2048;

/// The bins that the graphs of a collection must get, if those do not wait on their lengths.
pub fn known_bins(collection: &Collection) -> Option<Placed> {
    let options = collection.search_options();
    options.edges().map(|edges| Placed::given(edges, options.rtol))
}

/// Whether tasks must compare the graphs themselves, since their pairs have bins of their own.
pub fn is_by_pair(
    collection: &Collection,
    binning: Option<Binning>,
    comparison: Comparison,
) -> bool {
    collection.is_by_pair(binning, comparison)
}

/// At most `parts` lists of sources, whose portraits [add up](crate::Portrait::sum) to the graph's.
pub fn split_sources(
    graph: &Graph,
    options: &PortraitOptions,
    parts: usize,
    progress: Progress,
) -> Result<Vec<Vec<u32>>> {
    options.sources.split(graph, parts, progress)
}

/// The distinct path lengths of some weighted graphs.
pub fn lengths_of(
    graphs: &[&Graph],
    options: &PortraitOptions,
    progress: Progress,
) -> Result<DistinctLengths> {
    DistinctLengths::of(graphs, options, progress)
}

/// The lengths that one search of the graphs behind both sets would find.
pub fn merge_lengths(
    [a, b]: [&DistinctLengths; 2],
    options: &PortraitOptions,
    progress: Progress,
) -> Result<DistinctLengths> {
    a.union(b, options.budget(), progress)
}

/// The bins that these lengths get.
pub fn place_bins(lengths: DistinctLengths, options: &PortraitOptions) -> Placed {
    lengths.place(options.bin_rule(), options.rtol)
}

/// The result of an [`Estimator`] that ran out of sources, from the portraits of both graphs.
pub fn exact_estimate(a: &Portrait, b: &Portrait) -> Estimate {
    Estimate::exact(a, b)
}

/// A task: the items of one or two `spans` of the collection, to be compared as `pairs` says.
#[derive(Clone, Debug)]
pub struct Block {
    /// Positions in the collection.
    pub spans: Vec<Range<usize>>,
    /// The pairs among the items of the spans, taken end to end.
    pub pairs: Pairs,
}

/// The divergences of a collection, put together block by block.
#[derive(Debug)]
pub struct Blocks {
    grid: Grid,
    blocks: Vec<Block>,
}

impl Blocks {
    /// Cuts the `pairs` of so many `items` into a few blocks for each of the `workers`.
    pub fn new(pairs: Pairs, items: usize, workers: usize, progress: Progress) -> Result<Self> {
        let grid = Grid::new(pairs, items, progress)?;
        let side = (4 * workers).isqrt() + 1;
        let blocks = match pairs {
            Pairs::Consecutive => spans(0..items.saturating_sub(1), 2 * workers)
                .map(|steps| steps.start..steps.end + 1)
                .map(|span| Block { spans: vec![span], pairs })
                .collect(),
            Pairs::Split(first) => crossed(0..first, first..items, side),
            Pairs::Square | Pairs::Condensed => crossed(0..items, 0..items, side),
        };
        Ok(Self { grid, blocks })
    }

    /// The tasks.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Takes in the `values` of the block with this `index`.
    pub fn place(&mut self, index: usize, values: &[f64]) {
        let Block { spans, pairs } = &self.blocks[index];
        self.grid.place(&Vec::from_iter(spans.iter().cloned().flatten()), *pairs, values);
    }

    /// The result, once every block is in place.
    pub fn finish(self, progress: Progress) -> Result<Vec<f64>> {
        self.grid.finish(progress)
    }
}

fn spans(all: Range<usize>, parts: usize) -> impl Iterator<Item = Range<usize>> {
    let size = all.len().div_ceil(parts.max(1)).clamp(1, MAX_SIDE);
    all.clone().step_by(size).map(move |start| start..all.end.min(start + size))
}

fn crossed(rows: Range<usize>, columns: Range<usize>, side: usize) -> Vec<Block> {
    let block = |rows: Range<usize>, columns: Range<usize>| match rows == columns {
        true => Block { pairs: Pairs::Condensed, spans: vec![rows] },
        false => Block { pairs: Pairs::Split(rows.len()), spans: vec![rows, columns] },
    };
    let across = |rows: Range<usize>| {
        let first = rows.start;
        let later = spans(columns.clone(), side).filter(move |columns| first <= columns.start);
        later.map(move |columns| block(rows.clone(), columns))
    };
    spans(rows, side).flat_map(across).collect()
}
