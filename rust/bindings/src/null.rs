//! Null tests, whole or in parts for an executor.

use netportrait::null::NullResult;
use netportrait::{Graph, NullTest};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::{Settings, choice, number};
use crate::portrait::{PyPortrait, inner_graphs, inner_portraits};
use crate::work::Work;

#[derive(IntoPyObject)]
pub struct Outcome<'py> {
    statistic: f64,
    pvalue: f64,
    z_score: f64,
    null_distribution: Bound<'py, PyArray1<f64>>,
    alternative: String,
}

fn outcome(py: Python, result: NullResult) -> Outcome {
    Outcome {
        statistic: result.statistic,
        pvalue: result.pvalue,
        z_score: result.z_score,
        null_distribution: result.null_distribution.into_pyarray(py),
        alternative: result.alternative.to_string(),
    }
}

/// The attributes of a Python object that say what a test draws, and what rejects.
#[derive(FromPyObject)]
pub struct Design<'py> {
    model: Option<Bound<'py, PyAny>>,
    n_resamples: usize,
    steps_per_edge: Option<Bound<'py, PyAny>>,
    seed: u64,
    alternative: Option<Bound<'py, PyAny>>,
    randomize: Option<Bound<'py, PyAny>>,
}

/// Checked settings, with the one or two graphs that they are for.
#[pyclass(name = "NullTest", module = "netportrait._core", frozen)]
pub struct PyNullTest {
    test: NullTest,
    graphs: Vec<Py<PyGraph>>,
}

impl PyNullTest {
    /// The first graph and the last, which may be the same.
    fn ends(&self) -> [&Graph; 2] {
        [0, self.graphs.len() - 1].map(|index| &self.graphs[index].get().0)
    }
}

#[pymethods]
impl PyNullTest {
    #[new]
    fn new(graphs: Vec<Bound<PyGraph>>, design: Design, settings: Settings) -> PyResult<Self> {
        if !(1..=2).contains(&graphs.len()) {
            return Err(PyValueError::new_err("a test takes one graph or two"));
        }
        let mut test = NullTest::default();
        test.model = choice("model", design.model)?.unwrap_or(test.model);
        test.alternative = choice("alternative", design.alternative)?;
        test.randomize = choice("randomize", design.randomize)?.unwrap_or_default();
        (test.n_resamples, test.seed) = (design.n_resamples, design.seed);
        test.steps_per_edge = number("steps_per_edge", design.steps_per_edge)?;
        (test.comparison, test.portraits) = (settings.comparison(), settings.portraits);
        test.check(&inner_graphs(&graphs)).or_raise()?;
        let graphs = graphs.into_iter().map(Bound::unbind).collect();
        Ok(Self { test, graphs })
    }

    fn run<'py>(&self, py: Python<'py>, work: Work) -> PyResult<Outcome<'py>> {
        let [a, b] = self.ends();
        let result = work.run(|progress| match self.graphs.len() {
            1 => self.test.one_graph(a, progress),
            _ => self.test.two_graphs(a, b, progress),
        })?;
        Ok(outcome(py, result))
    }

    fn portraits(&self, start: usize, stop: usize, work: Work) -> PyResult<Vec<PyPortrait>> {
        let [graph, _] = self.ends();
        let portraits =
            work.run(|progress| self.test.member_portraits(graph, start..stop, progress))?;
        Ok(portraits.into_iter().map(PyPortrait).collect())
    }

    fn divergences(&self, start: usize, stop: usize, work: Work) -> PyResult<Vec<f64>> {
        let [a, b] = self.ends();
        work.run(|progress| self.test.member_divergences(a, b, start..stop, progress))
    }

    fn conclude_one<'py>(
        &self,
        py: Python<'py>,
        portraits: Vec<Bound<PyPortrait>>,
        work: Work,
    ) -> PyResult<Outcome<'py>> {
        let portraits = inner_portraits(&portraits);
        Ok(outcome(py, work.run(|progress| self.test.conclude_one(&portraits, progress))?))
    }

    fn conclude_two<'py>(&self, py: Python<'py>, divergences: Vec<f64>) -> PyResult<Outcome<'py>> {
        Ok(outcome(py, self.test.conclude_two(divergences).or_raise()?))
    }
}
