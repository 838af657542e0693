//! Random graphs.

use netportrait::Sampler;
use netportrait::error::parse_option;
use netportrait::sample::Rewiring;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::number;
use crate::work::Work;

#[pyfunction]
pub fn sample(
    graph: &PyGraph,
    model: &str,
    size: usize,
    steps_per_edge: Option<Bound<PyAny>>,
    seed: u64,
    work: Work,
) -> PyResult<Vec<PyGraph>> {
    let model = parse_option("model", model).or_raise()?;
    let steps_per_edge = number("steps_per_edge", steps_per_edge)?;
    let samples = work.run(|progress| {
        Sampler::new(&graph.0, model, steps_per_edge, progress.part(0.0))?
            .draw_many(seed, size, progress)
    })?;
    Ok(samples.into_iter().map(PyGraph).collect())
}

#[pyfunction]
pub fn rewire(
    graph: &PyGraph,
    n_changes: u64,
    preserve_degrees: bool,
    seed: u64,
    work: Work,
) -> PyResult<PyGraph> {
    let kind = if preserve_degrees { Rewiring::PreserveDegrees } else { Rewiring::Random };
    work.run(|progress| netportrait::rewire(&graph.0, n_changes, kind, seed, progress)).map(PyGraph)
}
