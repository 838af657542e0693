//! Portraits as vectors.

use netportrait::compare::Columns;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::portrait::{PyPortrait, inner_portraits};
use crate::work::Work;

/// Becomes a dict of lists, with an entry for each column.
#[derive(Default, IntoPyObject)]
pub struct Meanings {
    row: Vec<usize>,
    min_size: Vec<u32>,
    max_size: Vec<u32>,
}

#[pyfunction]
pub fn column_widths(
    portraits: Vec<Bound<PyPortrait>>,
    max_rows: Option<usize>,
) -> PyResult<Vec<usize>> {
    Ok(Columns::covering(&inner_portraits(&portraits), max_rows).or_raise()?.widths().to_vec())
}

#[pyfunction]
pub fn column_meanings(widths: Vec<usize>) -> PyResult<Meanings> {
    let mut meanings = Meanings::default();
    for column in Columns::from_widths(widths).or_raise()?.iter() {
        meanings.row.push(column.row);
        meanings.min_size.push(*column.sizes.start());
        meanings.max_size.push(*column.sizes.end());
    }
    Ok(meanings)
}

#[pyfunction]
pub fn embed<'py>(
    py: Python<'py>,
    portraits: Vec<Bound<PyPortrait>>,
    widths: Vec<usize>,
    work: Work,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (portraits, columns) =
        (inner_portraits(&portraits), Columns::from_widths(widths).or_raise()?);
    let shape = [portraits.len(), columns.len()];
    let is_brief = shape[0] * shape[1] <= 10_000;
    let embedding = work.run_sized(is_brief, |progress| columns.embed(&portraits, progress))?;
    embedding.values.into_pyarray(py).reshape(shape)
}
