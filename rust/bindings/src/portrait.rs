//! Portraits as arrays and files.

use std::path::PathBuf;

use netportrait::{Graph, Portrait};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::work::on_this_thread;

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

    fn mean_distance(&self) -> PyResult<f64> {
        self.0.mean_distance().or_raise()
    }

    fn effective_diameter(&self, quantile: f64) -> PyResult<f64> {
        self.0.effective_diameter(quantile).or_raise()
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
