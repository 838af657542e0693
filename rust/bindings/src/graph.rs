//! Graphs from and to arrays.

use netportrait::graph::{MAX_NODES, Matrix, MatrixOptions, Weighting};
use netportrait::{Graph, GraphBuilder};
use numpy::{
    Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::OrRaise;
use crate::options::{choice, number};

#[pyclass(name = "Graph", module = "netportrait._core", frozen, eq)]
#[derive(PartialEq)]
pub struct PyGraph(pub Graph);

/// The attributes of a Python object that say how weights become lengths.
#[derive(FromPyObject)]
pub struct PyWeighting<'py> {
    negative: Option<Bound<'py, PyAny>>,
    combine: Option<Bound<'py, PyAny>>,
    density: Option<Bound<'py, PyAny>>,
    ranks: Option<bool>,
    reciprocal: Option<bool>,
}

impl TryFrom<PyWeighting<'_>> for Weighting {
    type Error = PyErr;

    fn try_from(given: PyWeighting) -> PyResult<Self> {
        let mut weighting = Self::default();
        weighting.negative = choice("negative", given.negative)?;
        weighting.combine = choice("combine", given.combine)?.unwrap_or_default();
        weighting.density = number("density", given.density)?;
        weighting.ranks = given.ranks.unwrap_or_default();
        weighting.reciprocal = given.reciprocal;
        Ok(weighting)
    }
}

#[pymethods]
impl PyGraph {
    #[staticmethod]
    fn from_edges(
        labels: &Bound<PyAny>,
        edges: &Bound<PyAny>,
        weights: Option<PyReadonlyArray1<f64>>,
        sides: Option<PyReadonlyArray1<bool>>,
        directed: bool,
        both_ways: bool,
        weighting: PyWeighting,
    ) -> PyResult<Self> {
        let graph = GraphBuilder::new(labels.len()?)
            .directed(directed)
            .both_ways(both_ways)
            .weights(weights.as_ref().map(|weights| weights.as_slice()).transpose()?)
            .sides(sides.as_ref().map(|sides| sides.as_slice()).transpose()?)
            .weighting(weighting.try_into()?)
            .names(&|node| label(labels, node))
            .build(&narrowed(edges)?);
        graph.map(Self).or_raise()
    }

    #[staticmethod]
    fn from_matrix(
        entries: Entries,
        precision: f64,
        weighted: Option<bool>,
        directed: Option<bool>,
        weighting: PyWeighting,
    ) -> PyResult<Self> {
        let matrix = match entries {
            Entries::Floats(dense) => Matrix::from_dense(dense.shape()[0], dense.as_slice()?),
            Entries::Bytes(dense) => Matrix::from_dense(dense.shape()[0], dense.as_slice()?),
            Entries::Sparse(starts, columns, values) => {
                Matrix::from_compressed(starts.as_slice()?, columns.as_slice()?, values.as_slice()?)
            }
            Entries::TwoMode(shape, positions, values) => {
                Matrix::from_incidence(shape, &narrowed(&positions)?, values.as_slice()?)
            }
        };
        let mut options = MatrixOptions::default();
        (options.weighted, options.directed) = (weighted, directed);
        options.weighting = weighting.try_into()?;
        options.rounding = options.rounding.max(precision);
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
    fn complete(&self) -> bool {
        self.0.is_complete()
    }

    fn check_ignoring(&self, weights: PyReadonlyArray1<f64>) -> PyResult<()> {
        self.0.check_ignoring(weights.as_slice()?).or_raise()
    }

    fn sides<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<bool>>> {
        self.0.sides().map(|sides| PyArray1::from_slice(py, sides))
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

/// A square array in C order, SciPy's `(indptr, indices, data)`, or `(shape, positions, values)`.
#[derive(FromPyObject)]
enum Entries<'py> {
    Floats(PyReadonlyArray2<'py, f64>),
    Bytes(PyReadonlyArray2<'py, u8>),
    Sparse(PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, f64>),
    TwoMode([usize; 2], Bound<'py, PyAny>, PyReadonlyArray1<'py, f64>),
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
