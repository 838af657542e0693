//! Onion layers, constraints, ensemble sizes and description lengths.

use netportrait::ensemble::{Constraints, DescriptionLength, Method};
use netportrait::error::parse_option;
use netportrait::{Graph, Model};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::work::Work;

type Column<'py> = Bound<'py, PyArray1<i64>>;
type Table<'py> = Bound<'py, PyArray2<i64>>;
/// The model, then its entropy, type bits, matrix bits and compression factor.
type Length = (String, f64, f64, f64, f64);

/// Whether one pass over the graph is too short to hand to another thread.
fn is_small(graph: &Graph) -> bool {
    graph.num_nodes() + graph.num_edges() < 20_000
}

fn column<'py>(py: Python<'py>, values: &[u32]) -> Column<'py> {
    PyArray1::from_iter(py, values.iter().copied().map(i64::from))
}

fn table<'py, const WIDTH: usize>(
    py: Python<'py>,
    rows: impl ExactSizeIterator<Item = [u32; WIDTH]>,
) -> PyResult<Table<'py>> {
    let shape = [rows.len(), WIDTH];
    let cells: Vec<i64> = rows.flatten().map(i64::from).collect();
    cells.into_pyarray(py).reshape(shape)
}

/// Each node's degree and layer, and each layer's core and place in it.
#[pyfunction]
pub fn onion_decomposition<'py>(
    py: Python<'py>,
    graph: &PyGraph,
    work: Work,
) -> PyResult<(Column<'py>, Column<'py>, Table<'py>)> {
    let graph = &graph.0;
    let onion = work
        .run_sized(is_small(graph), |progress| netportrait::onion_decomposition(graph, progress))?;
    let layers = onion.layers().iter().map(|layer| [layer.core, layer.layer_in_core]);
    let degrees = (0..graph.num_nodes() as u32).map(|node| graph.neighbors(node).len() as i64);
    Ok((PyArray1::from_iter(py, degrees), column(py, onion.node_layers()), table(py, layers)?))
}

/// Each node's type, and the tables of types, groups and the edge matrix.
#[pyfunction]
pub fn constraints<'py>(
    py: Python<'py>,
    graph: &PyGraph,
    model: &str,
    work: Work,
) -> PyResult<(Column<'py>, Table<'py>, Table<'py>, Table<'py>)> {
    let (graph, model) = (&graph.0, parse_option("model", model).or_raise()?);
    let kept =
        work.run_sized(is_small(graph), |progress| Constraints::new(graph, model, progress))?;
    let types = kept.types().iter().map(|kind| [kind.degree, kind.count, kind.group]);
    let groups = kept.groups().iter().map(|group| {
        let [red, black, green] = group.colours;
        [group.layer, red, black, green]
    });
    let blocks =
        kept.edge_matrix().iter().map(|block| [block.groups[0], block.groups[1], block.edges]);
    Ok((column(py, kept.node_types()), table(py, types)?, table(py, groups)?, table(py, blocks)?))
}

/// The numerator and the denominator as little-endian bytes.
#[pyfunction]
pub fn ensemble_size(
    graph: &PyGraph,
    model: &str,
    max_seconds: f64,
    work: Work,
) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let model = parse_option("model", model).or_raise()?;
    let size =
        work.run(|progress| netportrait::ensemble_size(&graph.0, model, max_seconds, progress))?;
    Ok(size.to_le_bytes().into())
}

/// The best model, the candidates' lengths, and the baseline's.
#[pyfunction]
pub fn select_model(
    graph: &PyGraph,
    models: Vec<String>,
    mean_field: bool,
    work: Work,
) -> PyResult<(String, Vec<Length>, Length)> {
    let models = models.iter().map(|model| parse_option("model", model).or_raise());
    let models: Vec<Model> = models.collect::<PyResult<_>>()?;
    let method = if mean_field { Method::MeanField } else { Method::Exact };
    let selection =
        work.run(|progress| netportrait::select_model(&graph.0, &models, method, progress))?;
    let fields = |length: &DescriptionLength| {
        let (model, factor) = (length.model.to_string(), length.compression_factor());
        (model, length.entropy, length.type_bits, length.matrix_bits, factor)
    };
    let lengths = selection.lengths.iter().map(fields).collect();
    Ok((selection.best.to_string(), lengths, fields(&selection.baseline)))
}
