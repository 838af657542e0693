//! Graphs from files, bytes and tables.

use std::path::PathBuf;
use std::sync::OnceLock;

use netportrait::read::{
    self, Collection, Column, Deferred, Frame, Input, Labels, ReadOptions, Reading, Weight,
};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyRange, PyTuple};

use crate::graph::{PyGraph, PyWeighting};
use crate::options::choice;
use crate::work::Work;

/// A text below this size, and not gzipped, is read in well under a millisecond.
const BRIEF_BYTES: u64 = 1 << 15;

/// What was read, as a dict.
#[derive(IntoPyObject)]
pub struct Found<'py> {
    /// One for each graph, or None for a single one.
    keys: Option<Bound<'py, PyAny>>,
    graphs: Vec<PyGraph>,
    labels: Vec<Bound<'py, PyAny>>,
    description: String,
    columns: Vec<String>,
}

impl<'py> Found<'py> {
    fn new<T>(
        py: Python<'py>,
        reading: Reading<T>,
        parts: impl FnOnce(T) -> (Option<Labels>, Vec<read::Network>),
    ) -> PyResult<Self> {
        let Reading { value, description, columns, .. } = reading;
        let (keys, networks) = parts(value);
        let pairs =
            networks.into_iter().map(|read| Ok((PyGraph(read.graph), labels(py, read.labels)?)));
        let (graphs, nodes) = pairs.collect::<PyResult<_>>()?;
        let keys = keys.map(|keys| labels(py, keys)).transpose()?;
        Ok(Self { keys, graphs, labels: nodes, description, columns })
    }
}

#[pyfunction]
pub fn read_graph<'py>(
    py: Python<'py>,
    source: Source<'py>,
    options: Options,
    work: Work<'py>,
) -> PyResult<Found<'py>> {
    let options = options.try_into()?;
    let reading = source.with_input(|input| {
        work.run_sized(is_brief(input), |progress| read::read_graph(input, &options, progress))
    })?;
    Found::new(py, reading, |network| (None, vec![network]))
}

#[pyfunction]
pub fn read_graphs<'py>(
    py: Python<'py>,
    source: Source<'py>,
    options: Options,
    work: Work<'py>,
) -> PyResult<Found<'py>> {
    let options = options.try_into()?;
    let reading = source.with_input(|input| {
        work.run(|progress| match input {
            Input::Path(folder) if folder.is_dir() => {
                read::read_tudataset(folder, &options, progress)
            }
            _ => read::read_graphs(input, &options, progress),
        })
    })?;
    Found::new(py, reading, |Collection { labels, networks }| (Some(labels), networks))
}

#[pyfunction]
pub fn reading_limits() -> Limits {
    Limits {
        bytes: read::MAX_BYTES,
        unlisted_nodes: read::MAX_UNLISTED_NODES,
        head_rows: Frame::HEAD,
    }
}

/// What the readers in Python share with those of the crate.
#[derive(IntoPyObject)]
pub struct Limits {
    bytes: u64,
    unlisted_nodes: usize,
    head_rows: usize,
}

#[pyfunction]
pub fn is_tudataset(folder: PathBuf) -> bool {
    read::is_tudataset(&folder)
}

fn is_brief(input: Input) -> bool {
    let Input::Path(path) = input else {
        return false;
    };
    let is_packed = path.extension().is_some_and(|extension| extension == "gz");
    !is_packed && path.metadata().is_ok_and(|file| file.is_file() && file.len() < BRIEF_BYTES)
}

/// A path, `(name, bytes)` or `(names, columns)`.
#[derive(FromPyObject)]
pub enum Source<'py> {
    Path(PathBuf),
    Bytes(String, PyBackedBytes),
    Frame(Vec<String>, Vec<Values<'py>>),
}

#[derive(FromPyObject)]
pub enum Values<'py> {
    Integers(PyReadonlyArray1<'py, i64>),
    Floats(PyReadonlyArray1<'py, f64>),
    Text(#[pyo3(from_py_with = texts)] Texts),
}

/// A column of text: its first rows, and a function that gives all of them.
#[derive(Debug)]
pub struct Texts {
    rows: usize,
    head: Vec<PyBackedStr>,
    fetch: Py<PyAny>,
    all: OnceLock<Vec<PyBackedStr>>,
}

fn texts(column: &Bound<PyAny>) -> PyResult<Texts> {
    let (rows, head) = (column.getattr("rows")?.extract()?, column.getattr("head")?.extract()?);
    Ok(Texts { rows, head, fetch: column.getattr("fetch")?.unbind(), all: OnceLock::new() })
}

impl Deferred for Texts {
    fn rows(&self) -> usize {
        self.rows
    }

    fn load(&self) -> Result<(), String> {
        if self.all.get().is_none() {
            let all = Python::attach(|py| self.fetch.bind(py).call0()?.extract());
            _ = self.all.set(all.map_err(|error: PyErr| error.to_string())?);
        }
        Ok(())
    }

    fn get(&self, row: usize) -> &str {
        self.all.get().unwrap_or(&self.head).get(row).map_or("", |text| text)
    }
}

impl Source<'_> {
    fn with_input<T>(&self, body: impl FnOnce(Input) -> PyResult<T>) -> PyResult<T> {
        let (names, values) = match self {
            Self::Path(path) => return body(Input::Path(path)),
            Self::Bytes(name, bytes) => return body(Input::Bytes { name, bytes }),
            Self::Frame(names, values) => (names, values),
        };
        let columns = values.iter().map(|values| {
            Ok(Some(match values {
                Values::Integers(array) => Column::Integers(array.as_slice()?),
                Values::Floats(array) => Column::Floats(array.as_slice()?),
                Values::Text(texts) => Column::Deferred(texts),
            }))
        });
        let columns = columns.collect::<PyResult<_>>()?;
        body(Input::Frame(&Frame { names, columns }))
    }
}

/// The attributes of Python's `Options`.
#[derive(FromPyObject)]
pub struct Options<'py> {
    format: Option<Bound<'py, PyAny>>,
    encoding: Option<String>,
    delimiter: Option<char>,
    decimal: Option<char>,
    comments: Option<String>,
    skip_rows: Option<usize>,
    header: Option<bool>,
    columns: Option<Vec<String>>,
    source: Option<String>,
    target: Option<String>,
    weight: Option<PyWeight>,
    weighting: PyWeighting<'py>,
    directed: Option<bool>,
    by: Option<String>,
    window: Option<String>,
    cumulative: Option<bool>,
    date_format: Option<String>,
    time_unit: Option<Bound<'py, PyAny>>,
    bipartite: Option<bool>,
    missing: Option<Vec<String>>,
    case: Option<Bound<'py, PyAny>>,
    weight_is_unasked: bool,
}

#[derive(FromPyObject)]
enum PyWeight {
    Flag(bool),
    Name(String),
}

impl TryFrom<Options<'_>> for ReadOptions {
    type Error = PyErr;

    fn try_from(given: Options) -> PyResult<Self> {
        let mut options = Self::default();
        options.format = choice("format", given.format)?;
        options.encoding = given.encoding;
        options.delimiter = given.delimiter;
        options.decimal = given.decimal;
        options.comments = given.comments;
        options.skip_rows = given.skip_rows.unwrap_or_default();
        options.header = given.header;
        options.columns = given.columns;
        options.source = given.source;
        options.target = given.target;
        options.weight = match given.weight {
            None => Weight::Unstated,
            Some(PyWeight::Flag(false)) if given.weight_is_unasked => Weight::Unused,
            Some(PyWeight::Flag(false)) => Weight::Ignored,
            Some(PyWeight::Flag(true)) => Weight::Own,
            Some(PyWeight::Name(name)) => Weight::Named(name),
        };
        options.weighting = given.weighting.try_into()?;
        options.directed = given.directed;
        options.bipartite = given.bipartite;
        options.missing = given.missing;
        options.case = choice("case", given.case)?;
        options.by = given.by;
        options.window = given.window;
        options.cumulative = given.cumulative.unwrap_or_default();
        options.date_format = given.date_format;
        options.time_unit = choice("time_unit", given.time_unit)?;
        Ok(options)
    }
}

/// A tuple or, for consecutive integers, a range, which costs nothing.
fn labels(py: Python, labels: Labels) -> PyResult<Bound<PyAny>> {
    Ok(match labels {
        Labels::Integers(integers) => match integers.first().map(|&first| i32::try_from(first)) {
            Some(Ok(first)) if (i64::from(first)..).zip(&integers).all(|(a, &b)| a == b) => {
                let first = first as isize;
                PyRange::new(py, first, first + integers.len() as isize)?.into_any()
            }
            _ => PyTuple::new(py, integers)?.into_any(),
        },
        Labels::Numbers(numbers) => PyTuple::new(py, numbers)?.into_any(),
        Labels::Text(texts) => PyTuple::new(py, texts)?.into_any(),
        other => {
            PyTuple::new(py, (0..other.len() as u32).map(|index| other.name(index)))?.into_any()
        }
    })
}
