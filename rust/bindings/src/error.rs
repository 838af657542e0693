//! The one place where the crate's errors become Python exceptions.

use netportrait::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;

/// Gives the crate's results a way into Python.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for netportrait::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match &error {
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
            // The kind picks the subclass of OSError, such as FileNotFoundError.
            Error::Io { source, .. } if source.raw_os_error().is_some() => {
                std::io::Error::new(source.kind(), error.to_string()).into()
            }
            Error::Io { .. } => PyOSError::new_err(error.to_string()),
            // Python knows the graphs by name, and may have passed only some of them.
            Error::InCollection { index, source } => Python::attach(|py| {
                let raised = PyValueError::new_err(source.to_string());
                raised.value(py).setattr("graph_index", index).err().unwrap_or(raised)
            }),
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}
