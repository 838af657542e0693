//! Adjacency matrices, dense or sparse, and the rules that turn one into a graph.

use std::fmt;

use super::builder::check_edges;
use super::sorting::merge_runs;
use super::weighting::{ROUNDING, is_one};
use super::{Adjacency, Combine, Graph, GraphBuilder, MAX_EDGES, Rows, Weighting};
use crate::error::Hint;
use crate::scan::{any, first_match, for_each_bit, move_to_front};
use crate::{Error, Result};

/// A dense row is searched for entries in runs of this many, which one vector test can skip or
/// take whole.
const RUN: usize = 16;

/// The entries of a square matrix that are neither zero nor on the diagonal.
///
/// ```
/// use netportrait::graph::{Matrix, MatrixOptions};
///
/// let matrix = Matrix::from_dense(2, &[0.0, 0.5, 0.5, 0.0])?;
/// assert!(matrix.to_graph(MatrixOptions::default()).is_err()); // is 0.5 a weight?
///
/// let mut options = MatrixOptions::default();
/// options.weighted = Some(true);
/// let graph = matrix.to_graph(options)?;
/// assert!(!graph.is_directed());
/// assert_eq!(graph.lengths(0), Some(&[0.5][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matrix {
    /// Increasing within each row.
    columns: Adjacency,
    /// One for each of those.
    values: Vec<f64>,
    has_unit_diagonal: bool,
    /// In a two-mode matrix, the number of rows. The columns' nodes come after theirs.
    first_side: Option<usize>,
}

/// How to read a [`Matrix`] as a graph.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct MatrixOptions<'a> {
    /// Whether entries are weights. If this is not said, they must all be 0 or 1.
    pub weighted: Option<bool>,
    /// Whether the graph is directed. If this is not said, it is unless the matrix is symmetric,
    /// and a matrix with one empty triangle is an error.
    pub directed: Option<bool>,
    /// How entries become lengths. The two directions of an asymmetric matrix that is read as
    /// undirected are repeats of one edge.
    pub weighting: Weighting,
    /// The relative difference up to which mirrored entries count as equal; 1e-5 by default.
    pub rounding: f64,
    /// What error messages call each node.
    pub name_of: &'a dyn Fn(u32) -> String,
}

impl Default for MatrixOptions<'_> {
    fn default() -> Self {
        Self {
            weighted: None,
            directed: None,
            weighting: Weighting::default(),
            rounding: ROUNDING,
            name_of: &|node| node.to_string(),
        }
    }
}

impl fmt::Debug for MatrixOptions<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("MatrixOptions")
            .field("weighted", &self.weighted)
            .field("directed", &self.directed)
            .field("weighting", &self.weighting)
            .finish_non_exhaustive()
    }
}

impl Matrix {
    /// From `size * size` values, row by row.
    pub fn from_dense<T: Copy + Into<f64>>(size: usize, values: &[T]) -> Result<Self> {
        if size.checked_mul(size) != Some(values.len()) {
            let len = values.len();
            return Err(Error::invalid(format!(
                "{len} values do not fill a {size} by {size} matrix"
            )));
        }
        let occupied = values.iter().filter(|&&value| value.into() != 0.0).count();
        if occupied > MAX_EDGES {
            return Err(Error::too_large(format!(
                "the matrix has {occupied} entries; the limit is {MAX_EDGES}"
            )));
        }
        let columns = Rows::with_capacity(size, occupied);
        let has_unit_diagonal = values.iter().step_by(size + 1).all(|&value| is_one(value.into()));
        let mut matrix = Self {
            columns,
            values: Vec::with_capacity(occupied),
            has_unit_diagonal,
            first_side: None,
        };
        for (row, values) in values.chunks(size.max(1)).enumerate() {
            for (start, values) in [(0, &values[..row]), (row as u32 + 1, &values[row + 1..])] {
                for (first, run) in (start..).step_by(RUN).zip(values.chunks(RUN)) {
                    matrix.push_run(first, run);
                }
            }
            matrix.columns.end_row();
        }
        Ok(matrix)
    }

    /// Adds to the open row those of a `run` of values, from the `first` column on, that are not zero.
    #[inline(always)]
    fn push_run<T: Copy + Into<f64>>(&mut self, first: u32, run: &[T]) {
        let is_entry = |&value: &T| value.into() != 0.0;
        if !any(run, |value| !is_entry(value)) {
            self.columns.extend(first..first + run.len() as u32);
            self.values.extend(run.iter().map(|&value| value.into()));
        } else if any(run, is_entry) {
            let entries =
                run.iter().rev().fold(0, |bits, value| 2 * bits + u64::from(is_entry(value)));
            for_each_bit(entries, |index| {
                self.columns.push(first + index as u32);
                self.values.push(run[index].into());
            });
        }
    }

    /// From `[row, column]` positions and their values. Values at one position add up.
    pub fn from_entries(size: usize, positions: &[[u32; 2]], values: &[f64]) -> Result<Self> {
        check_edges(size, positions)?;
        if positions.len() != values.len() {
            let (positions, values) = (positions.len(), values.len());
            return Err(Error::invalid(format!(
                "there are {positions} positions but {values} values"
            )));
        }
        let entries = positions.iter().zip(values).map(|(&[row, column], &v)| (row, (column, v)));
        Ok(Self::tidied(Rows::group(size, entries)))
    }

    /// A two-mode (incidence) matrix of any `shape`, from `[row, column]` positions and their values.
    /// Its graph has a node for each row, then one for each column, and any direction leads from
    /// rows to columns.
    pub fn from_incidence(
        shape: [usize; 2],
        positions: &[[u32; 2]],
        values: &[f64],
    ) -> Result<Self> {
        let [rows, columns] = shape;
        let size = rows.saturating_add(columns);
        check_edges(size, &[])?;
        let outside =
            |&&[row, column]: &&[u32; 2]| row as usize >= rows || column as usize >= columns;
        if let Some(position) = positions.iter().find(outside) {
            return Err(Error::invalid(format!(
                "{position:?} lies outside a {rows} by {columns} matrix"
            )));
        }
        let ends: Vec<_> =
            positions.iter().map(|&[row, column]| [row, rows as u32 + column]).collect();
        Ok(Self { first_side: Some(rows), ..Self::from_entries(size, &ends, values)? })
    }

    /// From compressed sparse rows: where each row starts and the last ends, then the columns and
    /// values. Values at one position add up.
    pub fn from_compressed(starts: &[u32], columns: &[u32], values: &[f64]) -> Result<Self> {
        let size = starts.len().saturating_sub(1);
        let len = starts.last().map_or(0, |&end| end as usize);
        let fits = len <= columns.len().min(values.len())
            && starts.first() == Some(&0)
            && starts.is_sorted();
        if !fits || columns[..len].iter().max().is_some_and(|&column| column as usize >= size) {
            return Err(Error::invalid("the index arrays of the sparse matrix are inconsistent"));
        }
        check_edges(size, &[])?;
        let entries = columns.iter().copied().zip(values.iter().copied()).take(len);
        Ok(Self::tidied(Rows::from_parts(starts.to_vec(), entries.collect())))
    }

    fn tidied(mut rows: Rows<(u32, f64)>) -> Self {
        let diagonal = |row: u32| {
            rows[row].iter().filter(|&&(column, _)| column == row).map(|&(_, value)| value).sum()
        };
        let has_unit_diagonal = (0..rows.len() as u32).map(diagonal).all(is_one);
        rows.shrink_rows(|row, entries| {
            let is_entry = |&(column, value): &(u32, f64)| (column != row) & (value != 0.0);
            if entries.is_sorted_by(|a, b| a.0 < b.0) && entries.iter().all(is_entry) {
                return entries.len();
            }
            entries.sort_by_key(|&(column, _)| column);
            let merged = merge_runs(entries, |kept, (column, value)| {
                let repeated = kept.0 == column;
                kept.1 += if repeated { value } else { 0.0 };
                repeated
            });
            move_to_front(&mut entries[..merged], |entry| is_entry(&entry))
        });
        let values = rows.values().iter().map(|&(_, value)| value).collect();
        Self {
            columns: rows.map(|(column, _)| column),
            values,
            has_unit_diagonal,
            first_side: None,
        }
    }

    /// Every `([row, column], value)`, row by row.
    fn entries(&self) -> impl Iterator<Item = ([u32; 2], f64)> + Clone {
        self.columns.entries().map(<[u32; 2]>::from).zip(self.values.iter().copied())
    }

    /// The graph with an edge for each entry, except those that stand for an infinite length.
    pub fn to_graph(&self, options: MatrixOptions) -> Result<Graph> {
        let (weighting, weighted) = (options.weighting, options.weighted == Some(true));
        if weighted && self.has_unit_diagonal {
            weighting.check_similarities(&self.values)?;
        }
        let is_absent = |value: f64| !weighting.is_reciprocal() & (value == f64::INFINITY);
        let is_signed = |value: f64| weighting.negative.is_some() & (value < 0.0);
        if !any(&self.values, |&value| is_absent(value) | is_signed(value)) {
            return self.edges_to_graph(options);
        }
        let edges = self.entries().filter_map(|([row, column], value)| {
            let value = weighting.unsigned(value).filter(|&value| !is_absent(value))?;
            Some((row, (column, value)))
        });
        let edges = Self::tidied(Rows::group(self.columns.len(), edges));
        Self { first_side: self.first_side, ..edges }.edges_to_graph(options)
    }

    /// The graph of a matrix whose entries are all edges.
    fn edges_to_graph(&self, options: MatrixOptions) -> Result<Graph> {
        self.check_values(options)?;
        let (weighting, weighted) = (options.weighting, options.weighted == Some(true));
        weighting.check(weighted)?;

        let rounding = match (weighted, options.directed) {
            (false, _) => f64::INFINITY,
            (true, Some(true)) => 0.0,
            (true, _) => options.rounding,
        };
        let mirrored = self.symmetrised(rounding);
        let symmetric = mirrored.is_some();
        let directed = match options.directed {
            Some(directed) => directed,
            None if symmetric || self.first_side.is_some() => false,
            None => self.check_both_triangles().map(|()| true)?,
        };
        let values = mirrored.unwrap_or_else(|| self.values.clone());
        let size = self.columns.len();
        let sides = self.first_side.map(|rows| Vec::from_iter((0..size).map(|node| node >= rows)));

        // Usually the rows are those of the graph already, with nothing to merge or to refuse.
        let is_plain = (symmetric || directed) && weighting.combine == Combine::Shortest;
        let length = |value: f64| if weighting.is_reciprocal() { value.recip() } else { value };
        let is_odd = |&value: &f64| (value < 0.0) | (length(value) == f64::INFINITY);
        if is_plain && !(weighted && any(&values, is_odd)) {
            let lengths = weighted.then(|| values.into_iter().map(length).collect());
            let graph = Graph { adjacency: self.columns.clone(), lengths, directed, sides };
            return Ok(weighting.thin_and_rank(graph));
        }
        let arcs = self.entries().map(|(position, _)| position).zip(values);
        let (edges, weights): (Vec<_>, Vec<_>) =
            arcs.filter(|([row, column], _)| !symmetric || row < column).unzip();
        GraphBuilder::new(size)
            .directed(directed)
            .both_ways(symmetric)
            .weights(weighted.then_some(&weights))
            .weighting(weighting)
            .sides(sides.as_deref())
            .names(options.name_of)
            .build(&edges)
    }

    fn check_values(&self, options: MatrixOptions) -> Result<()> {
        let is_bad = |&value: &f64| value.is_nan() | (options.weighted.is_none() & (value != 1.0));
        let index = first_match(&self.values, is_bad);
        let Some((position, weight)) = index.and_then(|index| self.entries().nth(index)) else {
            return Ok(());
        };
        let ends = position.map(options.name_of);
        Err(if weight.is_nan() {
            Error::BadWeight { ends, weight, rule: "write 0 where there is no edge".into() }
        } else {
            Error::ambiguous(format!(
                "the matrix has entries other than 0 and 1, such as {weight} at ({}, {})",
                ends[0], ends[1]
            ))
            .advise(
                "pass {} to use them as weights, or {} to ignore them",
                [true, false].map(|value| Hint::flag("weight", value)),
            )
        })
    }

    fn check_both_triangles(&self) -> Result<()> {
        let side = match self.columns.entries().filter(|(row, column)| row < column).count() {
            0 => "upper",
            above if above == self.values.len() => "lower",
            _ => return Ok(()),
        };
        Err(Error::ambiguous(format!("the {side} triangle of the matrix is empty")).advise(
            "pass {} if it holds half of an undirected graph, or {} if its edges go one way",
            [false, true].map(|value| Hint::flag("directed", value)),
        ))
    }

    /// The values, if the triangles mirror each other to within `rounding`. Both of two mirrored ones
    /// become the smaller, so the order of the nodes does not matter.
    fn symmetrised(&self, rounding: f64) -> Option<Vec<f64>> {
        let (columns, mut values) = (self.columns.values(), self.values.clone());
        // Walking the rows in order meets each row's entries left of the diagonal in order too.
        let mut unmatched: Vec<_> =
            (0..self.columns.len() as u32).map(|row| self.columns.span(row)).collect();
        for row in 0..unmatched.len() {
            for index in unmatched[row].clone() {
                let column = columns[index] as usize;
                let mirror = unmatched[column].next()?;
                let (value, other) = (values[index], values[mirror]);
                let smaller = if other < value { other } else { value };
                let differs = (value - other).abs() > rounding * value.abs().min(other.abs());
                if column < row || columns[mirror] as usize != row || differs {
                    return None;
                }
                (values[index], values[mirror]) = (smaller, smaller);
            }
        }
        Some(values)
    }
}
