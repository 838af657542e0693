//! Graphs from and to arrays.

use netportrait::graph::{Matrix, MatrixOptions, Weighting, narrowed};
use netportrait::{Graph, GraphBuilder, Progress};
use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::OrRaise;
use crate::options::{choice, number};
use crate::work::Work;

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
        let (py, num_nodes, labels) = (labels.py(), labels.len()?, labels.as_unbound());
        let edges = Pairs::new(edges)?;
        let (edges, weighting) = (edges.as_slice()?, weighting.try_into()?);
        let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let sides = sides.as_ref().map(|sides| sides.as_slice()).transpose()?;
        build(py, num_nodes, edges.len(), |progress| {
            GraphBuilder::new(num_nodes)
                .directed(directed)
                .both_ways(both_ways)
                .weights(weights)
                .sides(sides)
                .weighting(weighting)
                .names(&|node| Python::attach(|py| label(labels.bind(py), node)))
                .progress(progress)
                .build(&narrowed(edges)?)
        })
    }

    #[staticmethod]
    fn from_matrix(
        py: Python,
        entries: Entries,
        precision: f64,
        weighted: Option<bool>,
        directed: Option<bool>,
        weighting: PyWeighting,
    ) -> PyResult<Self> {
        let weighting = weighting.try_into()?;
        let convert = |size, count, matrix: &(dyn Fn() -> netportrait::Result<Matrix> + Sync)| {
            build(py, size, count, |_| {
                let mut options = MatrixOptions::default();
                (options.weighted, options.directed) = (weighted, directed);
                options.weighting = weighting;
                options.rounding = options.rounding.max(precision);
                matrix()?.to_graph(options)
            })
        };
        match entries {
            Entries::Floats(dense) => {
                let (size, values) = (dense.shape()[0], dense.as_slice()?);
                convert(size, values.len(), &|| Matrix::from_dense(size, values))
            }
            Entries::Bytes(dense) => {
                let (size, values) = (dense.shape()[0], dense.as_slice()?);
                convert(size, values.len(), &|| Matrix::from_dense(size, values))
            }
            Entries::Sparse(starts, columns, values) => {
                let (starts, columns, values) =
                    (starts.as_slice()?, columns.as_slice()?, values.as_slice()?);
                convert(starts.len(), values.len(), &|| {
                    Matrix::from_compressed(starts, columns, values)
                })
            }
            Entries::TwoMode(shape, positions, values) => {
                let positions = Pairs::new(&positions)?;
                let (positions, values) = (positions.as_slice()?, values.as_slice()?);
                convert(shape[0].saturating_add(shape[1]), values.len(), &|| {
                    Matrix::from_incidence(shape, &narrowed(positions)?, values)
                })
            }
        }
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

/// Makes a graph: a large one on all cores, and a small one here, without the cost of a pool.
fn build(
    py: Python,
    num_nodes: usize,
    num_edges: usize,
    job: impl FnOnce(Progress) -> netportrait::Result<Graph> + Send,
) -> PyResult<PyGraph> {
    if GraphBuilder::is_serial(num_nodes, num_edges) {
        return job(Progress::NONE).map(PyGraph).or_raise();
    }
    Work::on_all_cores(py).run(job).map(PyGraph)
}

/// A C-ordered array of shape (E, 2): unsigned from rustworkx, signed from elsewhere.
enum Pairs<'py> {
    Unsigned(PyReadonlyArray2<'py, u64>),
    Signed(PyReadonlyArray2<'py, i64>),
}

impl<'py> Pairs<'py> {
    fn new(array: &Bound<'py, PyAny>) -> PyResult<Self> {
        Ok(match array.cast::<PyArray2<u64>>() {
            Ok(unsigned) => Self::Unsigned(unsigned.try_readonly()?),
            Err(_) => Self::Signed(array.cast::<PyArray2<i64>>()?.try_readonly()?),
        })
    }

    /// An index past 2^63 reads as a negative one, and is refused with those.
    fn as_slice(&self) -> PyResult<&[[i64; 2]]> {
        let ends = match self {
            Self::Unsigned(array) => bytemuck::cast_slice(array.as_slice()?),
            Self::Signed(array) => array.as_slice()?,
        };
        Ok(ends.as_chunks().0)
    }
}
