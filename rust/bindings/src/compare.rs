//! Comparing graphs and portraits.

use netportrait::compare::{Binning, pairwise_divergence};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options;
use crate::portrait::{PyPortrait, inner_graphs, inner_portraits};
use crate::work::{Work, on_this_thread};

type Floats<'py> = Bound<'py, PyArray1<f64>>;

#[pyfunction]
pub fn check_comparison(comparison: &Bound<PyAny>, sampled: bool) -> PyResult<()> {
    options::comparison(comparison)?.check(sampled).or_raise()
}

/// Weighted graphs, with bins for each pair.
#[pyfunction]
pub fn compare_graphs<'py>(
    graphs: Vec<Bound<PyGraph>>,
    pairs: &Bound<'py, PyAny>,
    options: &Bound<PyAny>,
    comparison: &Bound<PyAny>,
    work: Work,
) -> PyResult<Floats<'py>> {
    let (py, graphs, pairs) = (pairs.py(), inner_graphs(&graphs), options::pairs(pairs)?);
    let (options, comparison) =
        (options::portrait_options(options)?, options::comparison(comparison)?);
    let values = work.run(|progress| {
        pairwise_divergence(&graphs, pairs, Binning::Pair, &options, comparison, progress)
    })?;
    Ok(values.into_pyarray(py))
}

#[pyfunction]
pub fn compare_portraits<'py>(
    portraits: Vec<Bound<PyPortrait>>,
    pairs: &Bound<'py, PyAny>,
    comparison: &Bound<PyAny>,
    work: Work,
) -> PyResult<Floats<'py>> {
    let (py, portraits, pairs) = (pairs.py(), inner_portraits(&portraits), options::pairs(pairs)?);
    let comparison = options::comparison(comparison)?;
    let values = work.run(|progress| comparison.pairwise(&portraits, pairs, progress))?;
    Ok(values.into_pyarray(py))
}

#[pyfunction]
pub fn divergence(a: &PyPortrait, b: &PyPortrait, comparison: &Bound<PyAny>) -> PyResult<f64> {
    let (py, comparison) = (comparison.py(), options::comparison(comparison)?);
    on_this_thread(py, || comparison.divergence(&a.0, &b.0))
}

#[pyfunction]
pub fn divergence_by_distance<'py>(
    a: &PyPortrait,
    b: &PyPortrait,
    comparison: &Bound<'py, PyAny>,
) -> PyResult<Floats<'py>> {
    let (py, comparison) = (comparison.py(), options::comparison(comparison)?);
    Ok(on_this_thread(py, || comparison.by_distance(&a.0, &b.0))?.into_pyarray(py))
}
