//! The sparse portrait, and what can be read off it.

use std::sync::Arc;

use super::cells::Cells;
use super::tally::Tally;
use crate::graph::Rows;
use crate::{Error, Result, try_filled};

/// An occupied cell of a row: `count` sources have `size` nodes in that row's shell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The column, `k`.
    pub size: u32,
    /// `B[l, k]`.
    pub count: u32,
}

impl Cell {
    /// The ordered pairs of nodes that the cell stands for, `k · B[l, k]`.
    pub fn pairs(self) -> u64 {
        u64::from(self.size) * u64::from(self.count)
    }
}

/// Tolerances up to this absorb rounding and no more, so they do not tell bins apart.
pub(super) const MAX_ROUNDING: f64 = 1e-5;

/// What the rows of a weighted portrait stand for.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    pub edges: Arc<[f64]>,
    pub rtol: f64,
    pub longest: f64,
}

impl Scale {
    fn has_bins_of(&self, other: &Self) -> bool {
        self.edges == other.edges && self.rtol.max(MAX_ROUNDING) == other.rtol.max(MAX_ROUNDING)
    }
}

impl PartialEq for Scale {
    fn eq(&self, other: &Self) -> bool {
        self.has_bins_of(other) && self.longest == other.longest
    }
}

/// The portrait `B` of a graph. It stores its occupied cells alone, 8 bytes each.
#[derive(Clone, Debug, PartialEq)]
pub struct Portrait {
    num_nodes: usize,
    num_sources: usize,
    /// Column 0 is whatever the others leave of `num_sources`.
    cells: Cells<Cell>,
    scale: Option<Scale>,
}

impl Portrait {
    pub(super) fn new(
        num_nodes: usize,
        num_sources: usize,
        cells: Rows<Cell>,
        scale: Option<Scale>,
    ) -> Self {
        Self { num_nodes, num_sources, cells: Cells::new(cells), scale }
    }

    /// Adds up portraits that were made from separate [sources](super::Sources::Nodes) of one graph.
    pub fn sum(parts: &[&Self]) -> Result<Self> {
        let num_sources = parts.iter().map(|part| part.num_sources).sum();
        let fits = |first: &&&Self| {
            let alike = |part: &&Self| part.num_nodes == first.num_nodes && part.has_rows_of(first);
            parts.iter().all(alike) && num_sources <= first.num_nodes
        };
        let Some(first) = parts.first().filter(fits) else {
            return Err(Error::invalid(
                "only portraits from separate sources of one graph, with the same bins, add up",
            ));
        };
        let mut tally = Tally::default();
        let cells = parts.iter().flat_map(|part| part.cells.entries());
        cells.for_each(|(row, cell)| tally.add(row, cell.size, cell.count));
        let longest = parts.iter().map(|part| part.diameter()).fold(0.0, f64::max);
        let scale = first.scale.clone().map(|scale| Scale { longest, ..scale });
        Ok(Self::new(first.num_nodes, num_sources, tally.into_cells(first.num_rows()), scale))
    }

    /// The portrait of some of this one's sources, from the sizes of their shells in each row.
    pub(crate) fn of_shells(&self, sources: &[&[u32]]) -> Self {
        let mut cells = Rows::with_capacity(self.num_rows(), self.num_rows());
        let mut sizes = Vec::with_capacity(sources.len());
        for row in 0..self.num_rows() {
            sizes.clear();
            sizes.extend(sources.iter().map(|shells| shells[row]).filter(|&size| size > 0));
            if sizes.is_empty() && self.scale.is_none() {
                break;
            }
            sizes.sort_unstable();
            let runs = sizes.chunk_by(|a, b| a == b);
            cells.push_row(runs.map(|run| Cell { size: run[0], count: run.len() as u32 }));
        }
        Self::new(self.num_nodes, sources.len(), cells, self.scale.clone())
    }

    /// The number of nodes in the graph.
    pub fn num_nodes(&self) -> usize {
        self.num_nodes
    }

    /// How many nodes were searched from. Every row sums to this.
    pub fn num_sources(&self) -> usize {
        self.num_sources
    }

    /// Whether only some of the nodes were searched from.
    pub fn is_sampled(&self) -> bool {
        self.num_sources < self.num_nodes
    }

    /// The occupied cells past column 0.
    pub(crate) fn num_cells(&self) -> usize {
        self.cells.values().len()
    }

    /// One more than the diameter, or the number of bins.
    pub fn num_rows(&self) -> usize {
        self.cells.num_rows()
    }

    /// One more than the largest shell.
    pub fn num_columns(&self) -> usize {
        self.cells.values().iter().map(|cell| cell.size as usize).max().unwrap_or(0) + 1
    }

    /// The largest finite distance from a source: in hops, or as a length if the graph is weighted.
    /// For a [sample](Self::is_sampled) of sources, it is a lower bound on the graph's diameter.
    pub fn diameter(&self) -> f64 {
        self.scale.as_ref().map_or((self.num_rows() - 1) as f64, |scale| scale.longest)
    }

    /// The edges of the bins, one more than there are rows, if the graph is weighted.
    pub fn bin_edges(&self) -> Option<&[f64]> {
        self.scale.as_ref().map(|scale| &scale.edges[..])
    }

    /// The tolerance with which lengths were put into those bins.
    pub fn rtol(&self) -> Option<f64> {
        self.scale.as_ref().map(|scale| scale.rtol)
    }

    /// Whether the rows of both stand for the same distances.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        match (&self.scale, &other.scale) {
            (Some(own), Some(other)) => own.has_bins_of(other),
            (own, other) => own.is_none() && other.is_none(),
        }
    }

    /// The occupied cells of a row past column 0, by increasing size. Rows past the last are empty.
    pub fn shells(&self, row: usize) -> &[Cell] {
        self.cells.row(row)
    }

    /// All occupied cells of a row: column 0, then the [`shells`](Self::shells).
    pub fn row(&self, row: usize) -> impl Iterator<Item = Cell> + Clone {
        let shells = self.shells(row).iter().copied();
        let count = self.num_sources as u32 - shells.clone().map(|cell| cell.count).sum::<u32>();
        (count > 0).then_some(Cell { size: 0, count }).into_iter().chain(shells)
    }

    /// `B` row by row, with [`num_columns`](Self::num_columns) values in each.
    pub fn to_dense(&self) -> Result<Vec<i64>> {
        let width = self.num_columns();
        let mut dense =
            try_filled(0, self.num_rows() as u128 * width as u128, "the dense portrait")?;
        for (row, counts) in dense.chunks_mut(width).enumerate() {
            self.row(row).for_each(|cell| counts[cell.size as usize] = cell.count.into());
        }
        Ok(dense)
    }

    /// How many sources have each (out-)degree from 0 up. A weighted portrait does not show this.
    pub fn degree_counts(&self) -> Result<Vec<u64>> {
        self.require_hops("degrees")?;
        let mut counts = Vec::new();
        for cell in self.row(1) {
            counts.resize(cell.size as usize, 0);
            counts.push(cell.count.into());
        }
        Ok(counts)
    }

    /// The ordered pairs of nodes in each row, including each node with itself at distance 0. Those of
    /// a [sample](Self::is_sampled) of sources are scaled up to estimate the whole graph's.
    pub fn path_length_counts(&self) -> Vec<u64> {
        let (nodes, sources) = (self.num_nodes as u128, self.num_sources as u128);
        let scaled = |pairs: u64| ((u128::from(pairs) * nodes + sources / 2) / sources) as u64;
        self.pairs().map(scaled).collect()
    }

    /// The mean number of hops between two different nodes that a path joins, or NaN if there are no
    /// such nodes. A weighted portrait does not show this.
    ///
    /// ```
    /// use netportrait::{Graph, PortraitOptions, Progress, portrait};
    ///
    /// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
    /// let portrait = portrait(&path, &PortraitOptions::default(), Progress::NONE)?;
    /// assert_eq!(portrait.mean_distance()?, 4.0 / 3.0);
    /// assert!((portrait.effective_diameter(0.9)? - 1.7).abs() < 1e-12);
    /// # Ok::<(), netportrait::Error>(())
    /// ```
    pub fn mean_distance(&self) -> Result<f64> {
        self.require_hops("mean distance")?;
        let hops: u128 =
            (0..).zip(self.pairs()).map(|(hops, pairs)| hops * u128::from(pairs)).sum();
        Ok(hops as f64 / self.pairs().skip(1).sum::<u64>() as f64)
    }

    /// The number of hops within which a share `quantile` of the same pairs lie, interpolated linearly
    /// between whole numbers as in Leskovec, Kleinberg and Faloutsos (2005). The custom is 0.9.
    pub fn effective_diameter(&self, quantile: f64) -> Result<f64> {
        self.require_hops("effective diameter")?;
        if !(quantile > 0.0 && quantile <= 1.0) {
            let rule = format!("must be above 0 and at most 1, not {quantile}");
            return Err(Error::bad_option("quantile", rule));
        }
        let wanted = quantile * self.pairs().skip(1).sum::<u64>() as f64;
        let mut within = 0;
        for (nearer, pairs) in self.pairs().skip(1).enumerate() {
            if (within + pairs) as f64 >= wanted {
                return Ok(nearer as f64 + (wanted - within as f64) / pairs as f64);
            }
            within += pairs;
        }
        Ok(f64::NAN)
    }

    /// The pairs in each row that start at a source.
    fn pairs(&self) -> impl Iterator<Item = u64> {
        (0..self.num_rows()).map(|row| self.shells(row).iter().map(|cell| cell.pairs()).sum())
    }

    fn require_hops(&self, what: &str) -> Result<()> {
        let refuse = || format!("a weighted portrait has no {what}: its rows are bins of lengths");
        self.scale.as_ref().map_or(Ok(()), |_| Err(Error::invalid(refuse())))
    }
}
