//! Estimates of the Cramér distance: in one call, or round by round for an executor.

use netportrait::compare::{self, Estimate, EstimateOptions};
use netportrait::distributed::{self, Estimator};
use netportrait::portrait::Bins;
use pyo3::prelude::*;

use crate::graph::PyGraph;
use crate::options::{Settings, number};
use crate::portrait::PyPortrait;
use crate::work::Work;

/// The attributes of the Python object.
#[derive(FromPyObject)]
pub struct Aim<'py> {
    tolerance: Bound<'py, PyAny>,
    confidence_level: Bound<'py, PyAny>,
    seed: u64,
}

impl Aim<'_> {
    fn options(self, settings: Settings) -> PyResult<EstimateOptions> {
        let mut options = EstimateOptions::default().with_seed(self.seed);
        options.tolerance = number("tolerance", Some(self.tolerance))?.unwrap_or(options.tolerance);
        options.confidence_level = number("confidence_level", Some(self.confidence_level))?
            .unwrap_or(options.confidence_level);
        options.portraits = settings.portraits;
        Ok(options)
    }
}

/// Becomes a dict.
#[derive(IntoPyObject)]
pub struct Found {
    value: f64,
    low: f64,
    high: f64,
    sources: usize,
    bin_edges: Option<Vec<f64>>,
}

impl From<Estimate> for Found {
    fn from(estimate: Estimate) -> Self {
        let Estimate { value, confidence_interval: [low, high], sources, bin_edges, .. } = estimate;
        Self { value, low, high, sources, bin_edges }
    }
}

#[pyfunction]
pub fn estimate(
    a: &PyGraph,
    b: &PyGraph,
    aim: Aim,
    settings: Settings,
    work: Work,
) -> PyResult<Found> {
    let options = aim.options(settings)?;
    work.run(|progress| compare::estimate_divergence(&a.0, &b.0, &options, progress))
        .map(Into::into)
}

#[pyfunction]
pub fn exact_estimate(a: &PyPortrait, b: &PyPortrait) -> Found {
    distributed::exact_estimate(&a.0, &b.0).into()
}

#[pyfunction]
pub fn search_groups(
    graph: &PyGraph,
    sources: Vec<u32>,
    settings: Settings,
    work: Work,
) -> PyResult<Vec<PyPortrait>> {
    let options = &settings.portraits;
    let groups =
        work.run(|progress| distributed::search_groups(&graph.0, &sources, options, progress))?;
    Ok(groups.into_iter().map(PyPortrait).collect())
}

#[pyclass(name = "Estimator", module = "netportrait._core")]
pub struct PyEstimator(Estimator);

#[pymethods]
impl PyEstimator {
    #[new]
    fn new(a: &PyGraph, b: &PyGraph, aim: Aim, settings: Settings, work: Work) -> PyResult<Self> {
        let options = aim.options(settings)?;
        work.run(|progress| Estimator::new([&a.0, &b.0], &options, progress)).map(Self)
    }

    fn bin_edges(&self) -> Option<Vec<f64>> {
        if let Some(Bins::Edges(edges)) = &self.0.options().bins {
            Some(edges.clone())
        } else {
            None
        }
    }

    /// For each graph, the next round's sources in at most `parts` lists.
    fn next_sources(&mut self, parts: usize, work: Work) -> PyResult<Option<[Vec<Vec<u32>>; 2]>> {
        let sources = work.run(|progress| self.0.next_sources(progress))?;
        Ok(sources.map(|both| both.map(|sources| distributed::split_round(&sources, parts))))
    }

    fn add(&mut self, side: usize, groups: Vec<Bound<PyPortrait>>) {
        self.0.add(side, groups.iter().map(|group| group.get().0.clone()).collect());
    }

    fn estimate(&self) -> Option<Found> {
        self.0.estimate().cloned().map(Into::into)
    }
}
