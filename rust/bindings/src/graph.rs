//! Graphs from and to arrays.

use netportrait::graph::{MAX_NODES, Matrix, MatrixOptions};
use netportrait::{Graph, GraphBuilder, parse_option};
use numpy::{
    Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::OrRaise;

#[pyclass(name = "Graph", module = "netportrait._core", frozen, eq)]
#[derive(PartialEq)]
pub struct PyGraph(pub Graph);

impl PyGraph {
    /// Wraps a graph that carries this one's lengths.
    pub fn offspring(&self, graph: Graph) -> Self {
        Self(graph.marked_reciprocal(self.0.is_reciprocal()))
    }
}

#[pymethods]
impl PyGraph {
    #[staticmethod]
    fn from_edges(
        labels: &Bound<PyAny>,
        edges: &Bound<PyAny>,
        weights: Option<PyReadonlyArray1<f64>>,
        directed: bool,
        both_ways: bool,
        reciprocal: bool,
        combine: &str,
    ) -> PyResult<Self> {
        let graph = GraphBuilder::new(labels.len()?)
            .directed(directed)
            .both_ways(both_ways)
            .weights(weights.as_ref().map(|weights| weights.as_slice()).transpose()?)
            .reciprocal(reciprocal)
            .combine(parse_option("combine", combine).or_raise()?)
            .names(&|node| label(labels, node))
            .build(&narrowed(edges)?);
        graph.map(Self).or_raise()
    }

    #[staticmethod]
    fn from_matrix(
        entries: Entries,
        rounding: f64,
        weighted: Option<bool>,
        directed: Option<bool>,
        reciprocal: bool,
        combine: &str,
    ) -> PyResult<Self> {
        let matrix = match entries {
            Entries::Floats(dense) => Matrix::from_dense(dense.shape()[0], dense.as_slice()?),
            Entries::Bytes(dense) => Matrix::from_dense(dense.shape()[0], dense.as_slice()?),
            Entries::Sparse(starts, columns, values) => {
                Matrix::from_compressed(starts.as_slice()?, columns.as_slice()?, values.as_slice()?)
            }
        };
        let combine = parse_option("combine", combine).or_raise()?;
        let options = MatrixOptions {
            weighted,
            directed,
            reciprocal,
            combine,
            rounding,
            ..Default::default()
        };
        matrix.and_then(|matrix| matrix.to_graph(options)).map(Self).or_raise()
    }

    #[getter]
    fn num_nodes(&self) -> usize {
        self.0.num_nodes()
    }

    #[getter]
    fn num_edges(&self) -> usize {
        self.0.num_edges()
    }

    #[getter]
    fn directed(&self) -> bool {
        self.0.is_directed()
    }

    #[getter]
    fn weighted(&self) -> bool {
        self.0.is_weighted()
    }

    #[getter]
    fn reciprocal(&self) -> bool {
        self.0.is_reciprocal()
    }

    fn marked_reciprocal(&self) -> Self {
        Self(self.0.clone().marked_reciprocal(true))
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let mut ends = Vec::with_capacity(2 * self.0.num_edges());
        self.0.edges().for_each(|edge| ends.extend(edge.map(i64::from)));
        ends.into_pyarray(py).reshape([self.0.num_edges(), 2])
    }

    fn lengths<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<f64>>> {
        self.0.edge_lengths().map(|lengths| PyArray1::from_iter(py, lengths))
    }
}

/// A square array in C order, or SciPy's `(indptr, indices, data)`.
#[derive(FromPyObject)]
enum Entries<'py> {
    Floats(PyReadonlyArray2<'py, f64>),
    Bytes(PyReadonlyArray2<'py, u8>),
    Sparse(PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>),
}

/// A rustworkx graph under the default options, unless removed nodes have left holes. For a small
/// graph, the general route through Python takes as long as the search.
#[pyfunction]
pub fn plain_rustworkx(graph: &Bound<PyAny>, directed: bool) -> PyResult<Option<PyGraph>> {
    let (py, count) = (graph.py(), graph.len()?);
    let edges = graph.call_method0(intern!(py, "edge_list"))?;
    let edges = narrowed(&edges.call_method0(intern!(py, "__array__"))?).ok();
    let builder = GraphBuilder::new(count).directed(directed);
    let Some(built) = edges.and_then(|edges| builder.build(&edges).ok()) else {
        return Ok(None);
    };
    // An index without edges may be a hole.
    if (0..count as u32).any(|node| built.neighbors(node).is_empty()) {
        let indices = graph.call_method0(intern!(py, "node_indices"))?;
        if indices.get_item(count - 1)?.extract::<usize>()? >= count {
            return Ok(None);
        }
    }
    Ok(Some(PyGraph(built)))
}

/// A list of tuples as an array, several times faster than NumPy makes it.
#[pyfunction]
pub fn node_pairs<'py>(pairs: &Bound<'py, PyList>) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let mut ends = Vec::with_capacity(2 * pairs.len());
    for pair in pairs {
        let (from, to): (i64, i64) = pair.extract()?;
        ends.extend([from, to]);
    }
    ends.into_pyarray(pairs.py()).reshape([pairs.len(), 2])
}

fn label(labels: &Bound<PyAny>, node: u32) -> String {
    labels.get_item(node).map_or_else(|_| node.to_string(), |label| format!("{label:?}"))
}

/// Narrows a C-ordered array of shape (E, 2): unsigned from rustworkx, signed from elsewhere.
fn narrowed(edges: &Bound<PyAny>) -> PyResult<Vec<[u32; 2]>> {
    fn narrow<T>(edges: &Bound<PyArray2<T>>) -> PyResult<Vec<[u32; 2]>>
    where
        T: Element + bytemuck::Pod + std::fmt::Debug,
    {
        let edges = edges.try_readonly()?;
        let (pairs, _) = edges.as_slice()?.as_chunks::<2>();
        let ends: &[u64] = bytemuck::cast_slice(pairs);
        let narrowed = ends.as_chunks().0.iter().map(|pair| pair.map(|end| end as u32)).collect();
        // The union of the bits bounds every index, and takes no comparisons.
        let bound = ends.iter().fold(0, |bits, end| bits | end);
        let find = || ends.iter().position(|&end| end >= MAX_NODES as u64).map(|end| end / 2);
        match (bound >= MAX_NODES as u64).then(find).flatten() {
            None => Ok(narrowed),
            Some(index) => Err(PyValueError::new_err(format!(
                "edge {index} is {:?}, but node indices run from 0 to {}",
                pairs[index],
                MAX_NODES - 1
            ))),
        }
    }
    match edges.cast::<PyArray2<u64>>() {
        Ok(unsigned) => narrow(unsigned),
        Err(_) => narrow(edges.cast::<PyArray2<i64>>()?),
    }
}
