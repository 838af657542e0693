//! The shell sizes of each source, as an array.

use netportrait::portrait::Sources;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::compare::is_brief;
use crate::graph::PyGraph;
use crate::options::Settings;
use crate::work::Work;

/// A row for each source: in the order given, or else in the graph's.
#[pyfunction]
pub fn shell_sizes<'py>(
    graph: &Bound<'py, PyGraph>,
    settings: Settings,
    work: Work,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (py, graph, options) = (graph.py(), &graph.get().0, settings.portraits);
    let (table, shape) = work.run_sized(is_brief([graph]), |progress| {
        let sizes = netportrait::portrait::ShellSizes::of_graph(graph, &options, progress)?;
        let sources = match &options.sources {
            Sources::Nodes(nodes) => nodes,
            _ => sizes.sources(),
        };
        Ok((sizes.to_dense(sources)?, [sources.len(), sizes.num_rows()]))
    })?;
    table.into_pyarray(py).reshape(shape)
}
