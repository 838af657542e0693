//! Portraits as vectors whose Euclidean distances approximate the Cramér distance.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::cramer::{self, log_size};
use crate::memory::try_filled_in_parallel;
use crate::portrait::{Item, check_alike};
use crate::{Error, Portrait, Progress, Result};

/// The distances that the vectors of unweighted graphs cover, unless the caller says otherwise.
const DEFAULT_MAX_ROWS: usize = 256;

/// The runs of sizes that share `floor(4 log2 k)`, which is `floor(log2 k⁴)`.
static BANDS: LazyLock<Vec<Band>> = LazyLock::new(|| {
    let start = |power: u32| ((1u128 << power) - 1).isqrt().isqrt() as u32 + 1;
    let mut starts: Vec<u32> = (0..4 * u32::BITS).map(start).collect();
    starts.dedup();
    let ends = starts[1..].iter().map(|next| next - 1).chain([u32::MAX]);
    let band = |(&first, last): (&u32, u32)| Band {
        sizes: first..=last,
        logs: [log_size(first - 1), log_size(last)],
    };
    starts.iter().zip(ends).map(band).collect()
});

struct Band {
    sizes: RangeInclusive<u32>,
    /// `ln(1 + k)` before the first size and at the last.
    logs: [f64; 2],
}

/// What one entry of a vector stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The row of the portrait: a distance, or a bin of path lengths.
    pub row: usize,
    /// The entry grows with the share of sources whose shell in that row reaches these sizes.
    pub sizes: RangeInclusive<u32>,
}

/// The columns of the vectors: for each row of a portrait, so many bands of shell sizes, from size 1
/// up. The bands are the same for all graphs, four for each doubling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    widths: Vec<usize>,
}

/// One vector for each portrait.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Embedding {
    /// What the entries stand for.
    pub columns: Columns,
    /// The vectors, one after another.
    pub values: Vec<f64>,
}

/// Vectors whose Euclidean distances approximate [`Measure::Cramer`](super::Measure::Cramer) from
/// below. It takes time in proportion to the occupied cells and to the size of the result.
///
/// The vectors cover the first `max_rows` distances or bins: by default 256 distances, or all bins.
/// Leaving out the distances past `L` lowers `D²` by less than `ln(N) / L` for graphs of `N` nodes.
///
/// ```
/// use netportrait::{Graph, PortraitOptions, Progress, compare::embed, portraits};
///
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let triangle = Graph::from_edges(3, &[[0, 1], [1, 2], [2, 0]])?;
/// let both = portraits(&[&path, &triangle], &PortraitOptions::default(), Progress::NONE)?;
/// let embedding = embed(&[&both[0], &both[1]], None, Progress::NONE)?;
/// let gaps = embedding.vector(0).iter().zip(embedding.vector(1)).map(|(a, b)| (a - b).powi(2));
/// assert!((gaps.sum::<f64>().sqrt() - 0.507172).abs() < 1e-6);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn embed(
    portraits: &[&Portrait],
    max_rows: Option<usize>,
    progress: Progress,
) -> Result<Embedding> {
    Columns::covering(portraits, max_rows)?.embed(portraits, progress)
}

impl Embedding {
    /// The vector of the portrait at `index`.
    ///
    /// # Panics
    /// If there are not so many portraits.
    pub fn vector(&self, index: usize) -> &[f64] {
        let len = self.columns.len();
        &self.values[index * len..][..len]
    }
}

impl Columns {
    /// The columns in which any of `portraits` is not 0, within `max_rows` as in [`embed`].
    pub fn covering(portraits: &[&Portrait], max_rows: Option<usize>) -> Result<Self> {
        if max_rows == Some(0) {
            return Err(Error::bad_option("max_rows", "must be at least 1, not 0"));
        }
        let mut largest = Vec::new();
        for portrait in portraits {
            // Row 0 of hops holds each node alone, and has no weight.
            let rows = match portrait.bin_edges() {
                Some(_) => 0..max_rows.unwrap_or(usize::MAX),
                None => 1..max_rows.unwrap_or(DEFAULT_MAX_ROWS).saturating_add(1),
            };
            let end = rows.end.min(portrait.num_rows());
            largest.resize(largest.len().max(end), 0);
            for (row, size) in largest[..end].iter_mut().enumerate().skip(rows.start) {
                *size = portrait.shells(row).last().map_or(*size, |cell| cell.size.max(*size));
            }
        }
        let width = |size| BANDS.partition_point(|band| *band.sizes.start() <= size);
        Ok(Self { widths: largest.into_iter().map(width).collect() })
    }

    /// The columns that [`widths`](Self::widths) described.
    pub fn from_widths(widths: Vec<usize>) -> Result<Self> {
        if widths.iter().any(|&width| width > BANDS.len()) {
            return Err(Error::invalid(format!("a row has at most {} columns", BANDS.len())));
        }
        Ok(Self { widths })
    }

    /// How many columns each row has, from row 0 on.
    pub fn widths(&self) -> &[usize] {
        &self.widths
    }

    /// The length of a vector.
    pub fn len(&self) -> usize {
        self.widths.iter().sum()
    }

    /// Whether the vectors have no entries, as for graphs without edges.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each column, in the order of the entries.
    pub fn iter(&self) -> impl Iterator<Item = Column> {
        self.widths.iter().enumerate().flat_map(|(row, &width)| {
            BANDS[..width].iter().map(move |band| Column { row, sizes: band.sizes.clone() })
        })
    }

    /// The vectors of any portraits in these columns. An entry does not depend on which other columns
    /// there are, so a graph that reaches past them only loses the entries that lie outside.
    pub fn embed(self, portraits: &[&Portrait], progress: Progress) -> Result<Embedding> {
        check_alike(portraits.iter().copied().map(Item::Portrait))?;
        let len = self.len();
        let total = portraits.len() as u128 * len as u128;
        let mut values = try_filled_in_parallel(0.0, total, "the array of vectors")?;
        if total > 0 {
            let weight = cramer::row_weights(portraits[0]);
            let scale =
                |row| move |band: &Band| (weight(row) / (band.logs[1] - band.logs[0])).sqrt();
            let rows = self.widths.iter().enumerate();
            let scales: Vec<_> =
                rows.flat_map(|(row, &width)| BANDS[..width].iter().map(scale(row))).collect();
            values.par_chunks_mut(len).zip(portraits).try_for_each(|(vector, portrait)| {
                let mut rest = &mut vector[..];
                for (row, &width) in self.widths.iter().enumerate().take(portrait.num_rows()) {
                    let entries;
                    (entries, rest) = rest.split_at_mut(width);
                    integrate(portrait, row, entries);
                }
                vector.iter_mut().zip(&scales).for_each(|(entry, scale)| *entry *= scale);
                progress.advance(1.0 / portraits.len() as f64)
            })?;
        }
        Ok(Embedding { columns: self, values })
    }
}

/// Writes `Σ S(l, k) ln(1 + 1/k)` over the sizes of each band.
fn integrate(portrait: &Portrait, row: usize, entries: &mut [f64]) {
    let mut cells = portrait.shells(row).iter().peekable();
    let mut beyond: u32 = cells.clone().map(|cell| cell.count).sum();
    for (entry, Band { sizes, logs: [before, after] }) in entries.iter_mut().zip(BANDS.iter()) {
        let mut sum = 0.0;
        while let Some(cell) = cells.next_if(|cell| cell.size < *sizes.end()) {
            if cell.size >= *sizes.start() {
                sum += f64::from(cell.count) * (log_size(cell.size) - before);
            }
            beyond -= cell.count;
        }
        *entry = (sum + f64::from(beyond) * (after - before)) / portrait.num_sources() as f64;
    }
}
