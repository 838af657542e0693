//! Onion layers, constraints, ensemble sizes and description lengths.

use netportrait::ensemble::{self, Constraints, DescriptionLength, Method, SimpleCount};
use netportrait::error::parse_option;
use netportrait::{Graph, Model};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::number;
use crate::work::Work;

type Column<'py> = Bound<'py, PyArray1<i64>>;
type Table<'py> = Bound<'py, PyArray2<i64>>;

/// Whether one pass over the graph is too short to hand to another thread.
fn is_small(graph: &Graph) -> bool {
    graph.num_nodes() + graph.num_edges() < 20_000
}

fn column<'py>(py: Python<'py>, values: impl Iterator<Item = u32>) -> Column<'py> {
    PyArray1::from_iter(py, values.map(i64::from))
}

fn table<'py, const WIDTH: usize>(
    py: Python<'py>,
    rows: impl ExactSizeIterator<Item = [u32; WIDTH]>,
) -> PyResult<Table<'py>> {
    let shape = [rows.len(), WIDTH];
    let cells: Vec<i64> = rows.flatten().map(i64::from).collect();
    cells.into_pyarray(py).reshape(shape)
}

/// A value for each node.
#[derive(IntoPyObject)]
pub struct Onion<'py> {
    degree: Column<'py>,
    core: Column<'py>,
    layer: Column<'py>,
    layer_in_core: Column<'py>,
}

#[pyfunction]
pub fn onion_decomposition<'py>(
    py: Python<'py>,
    graph: &PyGraph,
    work: Work,
) -> PyResult<Onion<'py>> {
    let graph = &graph.0;
    let onion = work
        .run_sized(is_small(graph), |progress| netportrait::onion_decomposition(graph, progress))?;
    let nodes = || 0..graph.num_nodes() as u32;
    Ok(Onion {
        degree: column(py, nodes().map(|node| graph.neighbors(node).len() as u32)),
        core: column(py, nodes().map(|node| onion.layer_of(node).core)),
        layer: column(py, onion.node_layers().iter().copied()),
        layer_in_core: column(py, nodes().map(|node| onion.layer_of(node).layer_in_core)),
    })
}

#[derive(IntoPyObject)]
pub struct Kept<'py> {
    node_type: Column<'py>,
    types: Table<'py>,
    groups: Table<'py>,
    edge_matrix: Table<'py>,
}

#[pyfunction]
pub fn constraints<'py>(
    py: Python<'py>,
    graph: &PyGraph,
    model: &str,
    work: Work,
) -> PyResult<Kept<'py>> {
    let (graph, model) = (&graph.0, parse_option("model", model).or_raise()?);
    let kept =
        work.run_sized(is_small(graph), |progress| Constraints::new(graph, model, progress))?;
    let types = kept.types().iter().map(|kind| [kind.degree, kind.count, kind.group]);
    let groups = kept.groups().iter().map(|group| {
        let [red, black, green] = group.colours;
        [group.layer, red, black, green, u32::from(group.side == Some(true))]
    });
    let blocks =
        kept.edge_matrix().iter().map(|block| [block.groups[0], block.groups[1], block.edges]);
    Ok(Kept {
        node_type: column(py, kept.node_types().iter().copied()),
        types: table(py, types)?,
        groups: table(py, groups)?,
        edge_matrix: table(py, blocks)?,
    })
}

/// Both as little-endian bytes.
#[derive(IntoPyObject)]
pub struct Size {
    numerator: Vec<u8>,
    denominator: Vec<u8>,
}

#[pyfunction]
pub fn ensemble_size(
    graph: &PyGraph,
    model: &str,
    max_seconds: Option<Bound<PyAny>>,
    work: Work,
) -> PyResult<Size> {
    let model = parse_option("model", model).or_raise()?;
    let limit = number("max_seconds", max_seconds)?.unwrap_or(ensemble::DEFAULT_MAX_SECONDS);
    let size = work.run(|progress| ensemble::ensemble_size(&graph.0, model, limit, progress))?;
    let [numerator, denominator] = size.to_le_bytes();
    Ok(Size { numerator, denominator })
}

/// The attributes of a Python object that say how graphs are counted.
#[derive(FromPyObject)]
pub struct Counting<'py> {
    mean_field: bool,
    /// None unless the simple graphs are counted.
    seed: Option<u64>,
    tolerance: Option<Bound<'py, PyAny>>,
    max_seconds: Option<Bound<'py, PyAny>>,
}

impl Counting<'_> {
    fn method(self) -> PyResult<Method> {
        let Some(seed) = self.seed else {
            return Ok(if self.mean_field { Method::MeanField } else { Method::Exact });
        };
        let mut count = SimpleCount::default();
        count.seed = seed;
        count.tolerance = number("tolerance", self.tolerance)?;
        count.max_seconds = number("max_seconds", self.max_seconds)?.unwrap_or(count.max_seconds);
        Ok(Method::Simple(count))
    }
}

#[derive(IntoPyObject)]
pub struct Length {
    model: String,
    entropy: f64,
    type_bits: f64,
    matrix_bits: f64,
    compression_factor: f64,
    standard_error: f64,
}

impl From<&DescriptionLength> for Length {
    fn from(length: &DescriptionLength) -> Self {
        Self {
            model: length.model.to_string(),
            entropy: length.entropy,
            type_bits: length.type_bits,
            matrix_bits: length.matrix_bits,
            compression_factor: length.compression_factor(),
            standard_error: length.standard_error,
        }
    }
}

#[derive(IntoPyObject)]
pub struct Selection {
    best: String,
    rivals: Vec<String>,
    lengths: Vec<Length>,
    baseline: Length,
    simple_lengths: Vec<Length>,
}

#[pyfunction]
pub fn select_model(
    graph: &PyGraph,
    models: Option<Vec<String>>,
    counting: Counting,
    work: Work,
) -> PyResult<Selection> {
    let parse = |names: Vec<String>| names.iter().map(|name| parse_option("model", name)).collect();
    let models: Option<Vec<Model>> = models.map(parse).transpose().or_raise()?;
    let method = counting.method()?;
    let selection = work.run(|progress| match &models {
        Some(models) => ensemble::select_model(&graph.0, models, method, progress),
        None => ensemble::best_model(&graph.0, method, progress),
    })?;
    Ok(Selection {
        best: selection.best.to_string(),
        rivals: selection.rivals.iter().map(Model::to_string).collect(),
        lengths: selection.lengths.iter().map(Length::from).collect(),
        baseline: Length::from(&selection.baseline),
        simple_lengths: selection.simple_lengths.iter().map(Length::from).collect(),
    })
}
