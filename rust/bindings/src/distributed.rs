//! What an executor needs to split work and to merge its results.

use netportrait::compare::Pairs;
use netportrait::distributed::{self, Blocks, DistinctLengths, Placed};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyRange;

use crate::compare::{Floats, collection};
use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::{self, Settings};
use crate::portrait::inner_graphs;
use crate::work::Work;

/// Becomes a dict of the settings that fix the bins.
#[derive(IntoPyObject)]
pub struct FixedBins {
    bins: Vec<f64>,
    rtol: f64,
}

impl From<Placed> for FixedBins {
    fn from(placed: Placed) -> Self {
        Self { bins: placed.edges, rtol: placed.rtol }
    }
}

#[pyfunction]
pub fn known_bins(items: Vec<Bound<PyAny>>, settings: Settings) -> PyResult<Option<FixedBins>> {
    Ok(distributed::known_bins(&collection(&items, &settings)?).map(Into::into))
}

#[pyfunction]
pub fn is_by_pair(items: Vec<Bound<PyAny>>, settings: Settings) -> PyResult<bool> {
    let collection = collection(&items, &settings)?;
    Ok(distributed::is_by_pair(&collection, settings.binning, settings.comparison()))
}

#[pyfunction]
pub fn split_sources(
    graph: &PyGraph,
    parts: usize,
    settings: Settings,
    work: Work,
) -> PyResult<Vec<Vec<u32>>> {
    work.run(|progress| distributed::split_sources(&graph.0, &settings.portraits, parts, progress))
}

#[pyclass(name = "DistinctLengths", module = "netportrait._core", frozen)]
pub struct PyLengths(DistinctLengths);

#[pymethods]
impl PyLengths {
    #[new]
    fn new(lengths: &[u8], level: u32, longest: f64) -> PyResult<Self> {
        let lengths = Vec::from_iter(lengths.as_chunks().0.iter().copied().map(f64::from_le_bytes));
        DistinctLengths::from_parts(&lengths, level, longest).map(Self).or_raise()
    }

    fn __getnewargs__(&self) -> (Vec<u8>, u32, f64) {
        let (lengths, level, longest) = self.0.to_parts();
        (lengths.into_iter().flat_map(f64::to_le_bytes).collect(), level, longest)
    }

    #[staticmethod]
    fn of(graphs: Vec<Bound<PyGraph>>, settings: Settings, work: Work) -> PyResult<Self> {
        let (graphs, options) = (inner_graphs(&graphs), &settings.portraits);
        work.run(|progress| distributed::lengths_of(&graphs, options, progress)).map(Self)
    }

    fn merge(&self, other: &Self, settings: Settings, work: Work) -> PyResult<Self> {
        let (both, options) = ([&self.0, &other.0], &settings.portraits);
        work.run(|progress| distributed::merge_lengths(both, options, progress)).map(Self)
    }

    fn bins(&self, settings: Settings, work: Work) -> PyResult<FixedBins> {
        work.run(|_| Ok(distributed::place_bins(self.0.clone(), &settings.portraits).into()))
    }
}

/// None once it is finished.
#[pyclass(name = "Blocks", module = "netportrait._core")]
pub struct PyBlocks(Option<Blocks>);

/// The spans of a block, and its pairs as `divergences` takes them.
type Task<'py> = (Vec<Bound<'py, PyRange>>, Bound<'py, PyAny>);

#[pymethods]
impl PyBlocks {
    #[new]
    fn new(pairs: &Bound<PyAny>, items: usize, workers: usize, work: Work) -> PyResult<Self> {
        let pairs = options::pairs(pairs)?;
        work.run(|progress| Blocks::new(pairs, items, workers, progress)).map(Some).map(Self)
    }

    fn tasks<'py>(&self, py: Python<'py>) -> PyResult<Vec<Task<'py>>> {
        let task = |block: &distributed::Block| {
            let spans = block.spans.iter();
            let spans = spans.map(|span| PyRange::new(py, span.start as isize, span.end as isize));
            let pairs = match block.pairs {
                Pairs::Split(rows) => rows.into_bound_py_any(py),
                named => format!("{named:?}").to_lowercase().into_bound_py_any(py),
            };
            Ok((spans.collect::<PyResult<_>>()?, pairs?))
        };
        self.0.iter().flat_map(Blocks::blocks).map(task).collect()
    }

    fn place(&mut self, index: usize, values: PyReadonlyArray1<f64>) -> PyResult<()> {
        self.0.as_mut().ok_or_else(finished)?.place(index, values.as_slice()?);
        Ok(())
    }

    fn finish<'py>(&mut self, py: Python<'py>, work: Work) -> PyResult<Floats<'py>> {
        let blocks = self.0.take().ok_or_else(finished)?;
        Ok(work.run(|progress| blocks.finish(progress))?.into_pyarray(py))
    }
}

fn finished() -> PyErr {
    PyValueError::new_err("the result has been taken")
}
