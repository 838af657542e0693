//! Adjacency matrices, dense or sparse, and the rules that turn one into a graph.

use super::builder::{check_edges, merge_runs};
use super::{Combine, Graph, GraphBuilder, MAX_EDGES, Rows};
use crate::{Error, Result};

/// A dense row is searched for entries in runs of this many, which one vector test can skip.
const RUN: usize = 16;

/// The entries of a square matrix that are neither zero nor on the diagonal.
///
/// ```
/// use netportrait::graph::{Matrix, MatrixOptions};
///
/// let matrix = Matrix::from_dense(2, &[1.0, 0.5, 0.5, 1.0])?;
/// assert!(matrix.to_graph(MatrixOptions::default()).is_err()); // is 0.5 a weight?
///
/// let graph = matrix.to_graph(MatrixOptions { weighted: Some(true), ..Default::default() })?;
/// assert!(!graph.is_directed());
/// assert_eq!(graph.lengths(0), Some(&[0.5][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix {
    /// `(column, value)`, by increasing column.
    rows: Rows<(u32, f64)>,
}

/// How to read a [`Matrix`] as a graph.
#[derive(Clone, Copy)]
pub struct MatrixOptions<'a> {
    /// Whether entries are weights. If this is not said, they must all be 0 or 1.
    pub weighted: Option<bool>,
    /// Whether the graph is directed. If this is not said, it is unless the matrix is symmetric,
    /// and a matrix with one empty triangle is an error.
    pub directed: Option<bool>,
    /// As in [`GraphBuilder::reciprocal`].
    pub reciprocal: bool,
    /// How the two directions merge when an asymmetric matrix is read as undirected.
    pub combine: Combine,
    /// The relative difference up to which mirrored entries count as equal.
    pub rounding: f64,
    /// What error messages call each node.
    pub name_of: &'a dyn Fn(u32) -> String,
}

impl Default for MatrixOptions<'_> {
    fn default() -> Self {
        Self {
            weighted: None,
            directed: None,
            reciprocal: false,
            combine: Combine::default(),
            rounding: 1e-10,
            name_of: &|node| node.to_string(),
        }
    }
}

impl Matrix {
    /// From `size * size` values, row by row.
    pub fn from_dense<T: Copy + Into<f64>>(size: usize, values: &[T]) -> Result<Self> {
        if size.checked_mul(size) != Some(values.len()) {
            let len = values.len();
            return Err(Error::Invalid(format!(
                "{len} values do not fill a {size} by {size} matrix"
            )));
        }
        let occupied = values.iter().filter(|&&value| value.into() != 0.0).count();
        if occupied > MAX_EDGES {
            return Err(Error::TooLarge(format!(
                "the matrix has {occupied} entries; the limit is {MAX_EDGES}"
            )));
        }
        let mut rows = Rows::with_capacity(size, occupied + size);
        for (row, values) in values.chunks(size.max(1)).enumerate() {
            for (first, values) in (0..).step_by(RUN).zip(values.chunks(RUN)) {
                if values
                    .iter()
                    .fold(false, |any, &value| any | (value.into() != 0.0))
                {
                    let entries = (first..u32::MAX).zip(values.iter().map(|&value| value.into()));
                    rows.push_those(entries, |(column, value)| {
                        (value != 0.0) & (column as usize != row)
                    });
                }
            }
            rows.end_row();
        }
        Ok(Self { rows })
    }

    /// From `[row, column]` positions and their values. Values at one position add up.
    pub fn from_entries(size: usize, positions: &[[u32; 2]], values: &[f64]) -> Result<Self> {
        check_edges(size, positions)?;
        if positions.len() != values.len() {
            let (positions, values) = (positions.len(), values.len());
            return Err(Error::Invalid(format!(
                "there are {positions} positions but {values} values"
            )));
        }
        let entries = positions
            .iter()
            .zip(values)
            .map(|(&[row, column], &v)| (row, (column, v)));
        let mut rows = Rows::group(size, entries.filter(|&(row, (column, _))| row != column));
        rows.shrink_rows(|_, row| {
            row.sort_by_key(|&(column, _)| column);
            merge_runs(row, |kept, (column, value)| {
                let repeated = kept.0 == column;
                kept.1 += if repeated { value } else { 0.0 };
                repeated
            })
        });
        rows.retain(|(_, value)| value != 0.0);
        Ok(Self { rows })
    }

    /// The graph with an edge for each entry, except those that stand for an infinite length.
    pub fn to_graph(&self, options: MatrixOptions) -> Result<Graph> {
        let mut rows = std::borrow::Cow::Borrowed(&self.rows);
        if !options.reciprocal
            && rows
                .values()
                .iter()
                .any(|&(_, value)| value == f64::INFINITY)
        {
            rows.to_mut().retain(|(_, value)| value != f64::INFINITY);
        }
        check_values(&rows, options)?;

        let weighted = options.weighted == Some(true);
        let mirrored = mirrored_half(
            &rows,
            if weighted {
                options.rounding
            } else {
                f64::INFINITY
            },
        );
        let symmetric = mirrored.is_some();
        let (edges, weights) = mirrored.unwrap_or_else(|| {
            rows.entries()
                .map(|(row, (column, v))| ([row, column], v))
                .unzip()
        });
        if options.directed.is_none() && !symmetric {
            check_both_triangles(&edges)?;
        }
        GraphBuilder::new(rows.len())
            .directed(options.directed.unwrap_or(!symmetric))
            .both_ways(symmetric)
            .weights(weighted.then_some(&weights))
            .reciprocal(options.reciprocal)
            .combine(options.combine)
            .names(options.name_of)
            .build(&edges)
    }
}

fn check_values(rows: &Rows<(u32, f64)>, options: MatrixOptions) -> Result<()> {
    let is_bad = |value: f64| value.is_nan() || (options.weighted.is_none() && value != 1.0);
    let Some((row, (column, weight))) = rows.entries().find(|&(_, (_, value))| is_bad(value))
    else {
        return Ok(());
    };
    let ends = [row, column].map(options.name_of);
    Err(if weight.is_nan() {
        Error::BadWeight {
            ends,
            weight,
            rule: "write 0 where there is no edge",
        }
    } else {
        Error::Ambiguous(format!(
            "the matrix has entries other than 0 and 1, such as {weight} at ({}, {}); pass \
             weight=True to use them as weights, or weight=False to ignore them",
            ends[0], ends[1]
        ))
    })
}

fn check_both_triangles(edges: &[[u32; 2]]) -> Result<()> {
    let side = match edges.iter().filter(|[row, column]| row < column).count() {
        0 => "upper",
        above if above == edges.len() => "lower",
        _ => return Ok(()),
    };
    Err(Error::Ambiguous(format!(
        "the {side} triangle of the matrix is empty; pass directed=False if it holds half of an \
         undirected graph, or directed=True if its edges go one way"
    )))
}

/// The upper triangle, if the lower one mirrors it to within `rounding`. Of two mirrored values
/// the smaller stays, so the order of the nodes does not matter.
fn mirrored_half(rows: &Rows<(u32, f64)>, rounding: f64) -> Option<(Vec<[u32; 2]>, Vec<f64>)> {
    let half = rows.values().len() / 2;
    let (mut edges, mut weights) = (Vec::with_capacity(half), Vec::with_capacity(half));
    // Walking the rows in order meets each row's entries left of the diagonal in order too.
    let mut unmatched: Vec<_> = rows.iter().map(<[_]>::iter).collect();
    for row in 0..rows.len() as u32 {
        for &(column, value) in unmatched[row as usize].clone() {
            let &(mirror_column, mirror) = unmatched[column as usize].next()?;
            let differs = (value - mirror).abs() > rounding * value.abs().min(mirror.abs());
            if column < row || mirror_column != row || differs {
                return None;
            }
            edges.push([row, column]);
            weights.push(value.min(mirror));
        }
    }
    Some((edges, weights))
}
