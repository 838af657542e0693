//! Making portraits, and reading them as arrays.

use std::path::PathBuf;

use netportrait::portrait::DistinctLengths;
use netportrait::{Graph, Portrait};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::portrait_options;
use crate::work::{Work, on_this_thread};

type Integers<'py> = Bound<'py, PyArray1<i64>>;

#[pyclass(name = "Portrait", module = "netportrait._core", frozen, eq)]
#[derive(PartialEq)]
pub struct PyPortrait(pub Portrait);

#[pymethods]
impl PyPortrait {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        on_this_thread(py, || Portrait::load(path)).map(Self)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Portrait::from_bytes(bytes).map(Self).or_raise()
    }

    #[staticmethod]
    fn sum(parts: Vec<Bound<Self>>) -> PyResult<Self> {
        Portrait::sum(&inner_portraits(&parts)).map(Self).or_raise()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        on_this_thread(py, || self.0.save(path))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[getter]
    fn num_nodes(&self) -> usize {
        self.0.num_nodes()
    }

    #[getter]
    fn num_sources(&self) -> usize {
        self.0.num_sources()
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.num_rows(), self.0.num_columns())
    }

    #[getter]
    fn diameter(&self) -> f64 {
        self.0.diameter()
    }

    #[getter]
    fn rtol(&self) -> Option<f64> {
        self.0.rtol()
    }

    fn bin_edges<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        self.0.bin_edges().map(|edges| PyArray1::from_slice(py, edges))
    }

    fn dense<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        on_this_thread(py, || self.0.to_dense())?.into_pyarray(py).reshape(self.shape())
    }

    /// `(row, column, count)` for each occupied cell.
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let row = |row: usize| {
            self.0.row(row).flat_map(move |cell| [row as i64, cell.size.into(), cell.count.into()])
        };
        let values: Vec<i64> = (0..self.0.num_rows()).flat_map(row).collect();
        let shape = [values.len() / 3, 3];
        values.into_pyarray(py).reshape(shape)
    }

    fn degree_counts<'py>(&self, py: Python<'py>) -> PyResult<Integers<'py>> {
        Ok(signed(py, self.0.degree_counts().or_raise()?))
    }

    fn path_length_counts<'py>(&self, py: Python<'py>) -> Integers<'py> {
        signed(py, self.0.path_length_counts())
    }
}

fn signed(py: Python, counts: Vec<u64>) -> Integers {
    PyArray1::from_iter(py, counts.into_iter().map(u64::cast_signed))
}

pub fn inner_graphs<'a>(graphs: &'a [Bound<PyGraph>]) -> Vec<&'a Graph> {
    graphs.iter().map(|graph| &graph.get().0).collect()
}

pub fn inner_portraits<'a>(portraits: &'a [Bound<PyPortrait>]) -> Vec<&'a Portrait> {
    portraits.iter().map(|portrait| &portrait.get().0).collect()
}

/// Whether searching these takes less than waking a thread would save.
pub fn is_brief(graphs: &[&Graph]) -> bool {
    let cost = |graph: &&Graph| graph.num_nodes() * if graph.is_weighted() { 8 } else { 1 };
    graphs.iter().map(cost).sum::<usize>() <= 512
}

#[pyfunction]
pub fn portrait(graph: &PyGraph, options: &Bound<PyAny>, work: Work) -> PyResult<PyPortrait> {
    let (graph, options) = (&graph.0, portrait_options(options)?);
    work.run_sized(is_brief(&[graph]), |progress| netportrait::portrait(graph, &options, progress))
        .map(PyPortrait)
}

#[pyfunction]
pub fn portraits(
    graphs: Vec<Bound<PyGraph>>,
    options: &Bound<PyAny>,
    work: Work,
) -> PyResult<Vec<PyPortrait>> {
    let (graphs, options) = (inner_graphs(&graphs), portrait_options(options)?);
    let portraits = work.run_sized(is_brief(&graphs), |progress| {
        netportrait::portraits(&graphs, &options, progress)
    })?;
    Ok(portraits.into_iter().map(PyPortrait).collect())
}

#[pyfunction]
pub fn split_sources(
    graph: &PyGraph,
    parts: usize,
    options: &Bound<PyAny>,
    work: Work,
) -> PyResult<Vec<Vec<u32>>> {
    let sources = portrait_options(options)?.sources;
    work.run(|_| sources.split(&graph.0, parts))
}

#[pyclass(name = "DistinctLengths", module = "netportrait._core", frozen)]
pub struct PyLengths(DistinctLengths);

#[pymethods]
impl PyLengths {
    #[new]
    fn new(lengths: PyReadonlyArray1<f64>, level: u32, longest: f64) -> PyResult<Self> {
        DistinctLengths::from_parts(lengths.as_slice()?, level, longest).map(Self).or_raise()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyArray1<f64>>, u32, f64) {
        let (lengths, level, longest) = self.0.to_parts();
        (lengths.into_pyarray(py), level, longest)
    }

    #[staticmethod]
    fn of(graphs: Vec<Bound<PyGraph>>, options: &Bound<PyAny>, work: Work) -> PyResult<Self> {
        let (graphs, options) = (inner_graphs(&graphs), portrait_options(options)?);
        work.run(|progress| DistinctLengths::of(&graphs, &options, progress)).map(Self)
    }

    fn union(&self, other: &Self, options: &Bound<PyAny>, work: Work) -> PyResult<Self> {
        let memory = portrait_options(options)?.memory;
        work.run(|progress| self.0.union(&other.0, memory, progress)).map(Self)
    }

    fn edges(&self, options: &Bound<PyAny>, work: Work) -> PyResult<Vec<f64>> {
        let options = portrait_options(options)?;
        work.run(|_| self.0.clone().into_edges(&options.bins, options.rtol))
    }
}
