//! The one place where errors become Python exceptions, and where options get Python's spelling.

use netportrait::error::{ErrorKind, Part, Value};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, types::PyString};

/// Gives the crate's results a way into Python.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for netportrait::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
            ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
            // The kind picks the subclass of OSError, such as FileNotFoundError.
            ErrorKind::Io(kind) => std::io::Error::new(kind, error.to_string()).into(),
            _ => raise(error.message()),
        })
    }
}

/// An option whose value breaks a `rule`, such as "must be a number".
pub fn bad_option(option: &'static str, rule: String) -> PyErr {
    raise([Part::Option(option), Part::Text(format!(" {rule}"))])
}

fn raise(parts: impl IntoIterator<Item = Part>) -> PyErr {
    Python::attach(|py| {
        let parts = parts.into_iter().map(|part| PyPart::new(py, part)).collect::<PyResult<_>>();
        parts.and_then(|parts| value_error(py, parts)).map_or_else(|error| error, PyErr::from_value)
    })
}

/// A part of a message as plain values, which survive the pickling of an exception.
#[derive(FromPyObject, IntoPyObject)]
pub enum PyPart<'py> {
    Text(Bound<'py, PyString>),
    Graph(usize),
    /// An option and its value, which may be None.
    Hint(String, Bound<'py, PyAny>),
    Option((String,)),
}

impl<'py> PyPart<'py> {
    fn new(py: Python<'py>, part: Part) -> PyResult<Self> {
        Ok(match part {
            Part::Text(text) => Self::Text(PyString::new(py, &text)),
            Part::Graph(index) => Self::Graph(index),
            Part::Option(option) => Self::Option((option.into(),)),
            Part::Hint(hint) => {
                let value = match hint.value {
                    Some(Value::Flag(flag)) => flag.into_bound_py_any(py),
                    Some(Value::Number(number)) if number.fract() == 0.0 => {
                        (number as i64).into_bound_py_any(py)
                    }
                    Some(Value::Number(number)) => number.into_bound_py_any(py),
                    Some(Value::Text(name) | Value::Choice { name, .. }) => {
                        name.into_bound_py_any(py)
                    }
                    _ => Ok(py.None().into_bound(py)),
                };
                Self::Hint(hint.option.into(), value?)
            }
            other => Self::Text(PyString::new(py, &format!("{other:?}"))),
        })
    }

    fn spelled(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::Graph(index) => format!("graph {index}"),
            Self::Option((option,)) => option.clone(),
            Self::Hint(option, value) if value.is_none() => format!("{option}="),
            Self::Hint(option, value) if value.is_instance_of::<PyString>() => {
                format!("{option}={:?}", value.to_string())
            }
            Self::Hint(option, value) => format!("{option}={value}"),
        }
    }
}

/// A `ValueError` that keeps its `parts`, for whoever spells them another way.
#[pyfunction]
pub fn value_error<'py>(py: Python<'py>, parts: Vec<PyPart<'py>>) -> PyResult<Bound<'py, PyAny>> {
    let message: String = parts.iter().map(PyPart::spelled).collect();
    let error = py.get_type::<PyValueError>().call1((message,))?;
    error.setattr("parts", parts)?;
    Ok(error)
}
