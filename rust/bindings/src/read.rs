//! Graphs from files, bytes and tables.

use std::path::PathBuf;

use netportrait::error::parse_option;
use netportrait::read::{self, Column, Frame, Input, Labels, Network, ReadOptions, Weight};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyRange, PyTuple};

use crate::error::OrRaise;
use crate::graph::{PyGraph, PyWeighting};
use crate::work::Work;

/// A text below this size, and not gzipped, is read in well under a millisecond.
const BRIEF_BYTES: u64 = 1 << 15;

type PyNetwork<'py> = (PyGraph, Bound<'py, PyAny>);

#[pyfunction]
pub fn read_graph<'py>(
    py: Python<'py>,
    source: Source<'py>,
    options: Options,
    work: Work<'py>,
) -> PyResult<(PyNetwork<'py>, String)> {
    let options = options.try_into()?;
    let reading = source.with_input(|input| {
        work.run_sized(is_brief(input), |progress| read::read_graph(input, &options, progress))
    })?;
    Ok((network(py, reading.value)?, reading.description))
}

#[pyfunction]
pub fn read_graphs<'py>(
    py: Python<'py>,
    source: Source<'py>,
    options: Options,
    work: Work<'py>,
) -> PyResult<(Bound<'py, PyAny>, Vec<PyNetwork<'py>>, String)> {
    let options = options.try_into()?;
    let reading = source.with_input(|input| {
        work.run(|progress| match input {
            Input::Path(folder) if folder.is_dir() => {
                read::read_tudataset(folder, &options, progress)
            }
            _ => read::read_graphs(input, &options, progress),
        })
    })?;
    let networks = reading.value.networks.into_iter().map(|read| network(py, read));
    let networks = networks.collect::<PyResult<_>>()?;
    Ok((labels(py, reading.value.labels)?, networks, reading.description))
}

#[pyfunction]
pub fn needed_columns(names: Vec<String>, options: Options) -> PyResult<Vec<usize>> {
    Frame::needed(&names, &options.try_into()?).or_raise()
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
    Frame(Vec<String>, Vec<Option<Values<'py>>>),
}

#[derive(FromPyObject)]
pub enum Values<'py> {
    Integers(PyReadonlyArray1<'py, i64>),
    Floats(PyReadonlyArray1<'py, f64>),
    Text(Vec<PyBackedStr>),
}

impl Source<'_> {
    fn with_input<T>(&self, body: impl FnOnce(Input) -> PyResult<T>) -> PyResult<T> {
        let (names, values) = match self {
            Self::Path(path) => return body(Input::Path(path)),
            Self::Bytes(name, bytes) => return body(Input::Bytes { name, bytes }),
            Self::Frame(names, values) => (names, values),
        };
        let texts = values.iter().map(|values| match values {
            Some(Values::Text(texts)) => texts.iter().map(|text| &**text).collect(),
            _ => Vec::new(),
        });
        let texts: Vec<Vec<&str>> = texts.collect();
        let columns = values.iter().zip(&texts).map(|(values, texts)| {
            Ok(match values {
                Some(Values::Integers(array)) => Some(Column::Integers(array.as_slice()?)),
                Some(Values::Floats(array)) => Some(Column::Floats(array.as_slice()?)),
                Some(Values::Text(_)) => Some(Column::Text(texts)),
                None => None,
            })
        });
        let columns = columns.collect::<PyResult<_>>()?;
        body(Input::Frame(&Frame { names, columns }))
    }
}

/// The attributes of Python's `Options`.
#[derive(FromPyObject)]
pub struct Options<'py> {
    format: Option<String>,
    encoding: Option<String>,
    delimiter: Option<char>,
    decimal: Option<char>,
    comments: Option<String>,
    skip_rows: usize,
    header: Option<bool>,
    columns: Option<Vec<String>>,
    source: Option<String>,
    target: Option<String>,
    weight: Option<PyWeight>,
    weighting: PyWeighting<'py>,
    directed: Option<bool>,
    by: Option<String>,
    window: Option<String>,
    cumulative: bool,
    date_format: Option<String>,
}

#[derive(FromPyObject)]
enum PyWeight {
    Flag(bool),
    Name(String),
}

impl TryFrom<Options<'_>> for ReadOptions {
    type Error = PyErr;

    fn try_from(options: Options) -> PyResult<Self> {
        let format = options.format.map(|format| parse_option("format", &format));
        Ok(Self {
            format: format.transpose().or_raise()?,
            encoding: options.encoding,
            delimiter: options.delimiter,
            decimal: options.decimal,
            comments: options.comments,
            skip_rows: options.skip_rows,
            header: options.header,
            columns: options.columns,
            source: options.source,
            target: options.target,
            weight: match options.weight {
                None => Weight::Unstated,
                Some(PyWeight::Flag(false)) => Weight::Ignored,
                Some(PyWeight::Flag(true)) => Weight::Own,
                Some(PyWeight::Name(name)) => Weight::Named(name),
            },
            weighting: options.weighting.try_into()?,
            directed: options.directed,
            by: options.by,
            window: options.window,
            cumulative: options.cumulative,
            date_format: options.date_format,
        })
    }
}

fn network(py: Python, network: Network) -> PyResult<PyNetwork> {
    Ok((PyGraph(network.graph), labels(py, network.labels)?))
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
    })
}
