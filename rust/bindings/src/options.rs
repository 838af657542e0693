//! Python's arguments as the crate's option types, with errors that name the argument.

use netportrait::compare::Pairs;
use netportrait::error::{Choice, parse_option};
use netportrait::portrait::{Bins, Sources};
use netportrait::{Comparison, PortraitOptions};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::OrRaise;

/// Python's `(bins, rtol, memory, sources)`, where `sources` is `None`, `(count, seed)` or a list.
pub fn portrait_options(options: &Bound<PyAny>) -> PyResult<PortraitOptions> {
    let (bins, rtol, memory, sources): (
        Bound<PyAny>,
        Bound<PyAny>,
        Bound<PyAny>,
        Option<SourcesArg>,
    ) = options.extract()?;
    let sources = match sources {
        None => Sources::All,
        Some(SourcesArg::Sample(count, seed)) => Sources::Sample { count, seed },
        Some(SourcesArg::Nodes(nodes)) => Sources::Nodes(nodes),
    };
    let (rtol, memory) =
        (number("rtol", Some(rtol))?.unwrap(), number("memory", Some(memory))?.unwrap() as usize);
    Ok(PortraitOptions { bins: parse_bins(&bins)?, rtol, memory, sources })
}

#[derive(FromPyObject)]
enum SourcesArg {
    Sample(usize, u64),
    Nodes(Vec<u32>),
}

fn parse_bins(bins: &Bound<PyAny>) -> PyResult<Bins> {
    let parsed = match bins.cast::<PyString>() {
        Ok(rule) if rule == "sturges" => Some(Bins::Sturges),
        Ok(rule) if rule == "fd" => Some(Bins::FreedmanDiaconis),
        Ok(_) => None,
        Err(_) => bins.extract().map(Bins::Count).or_else(|_| bins.extract().map(Bins::Edges)).ok(),
    };
    parsed.ok_or_else(|| {
        PyValueError::new_err(format!(
            "bins must be a count of 2 or more, \"sturges\", \"fd\" or a list of edges, not {bins:?}"
        ))
    })
}

/// Python's `(measure, resolution)`.
pub fn comparison(comparison: &Bound<PyAny>) -> PyResult<Comparison> {
    let (measure, resolution): (Bound<PyAny>, Option<Bound<PyAny>>) = comparison.extract()?;
    Ok(Comparison {
        measure: parse_option("measure", &measure.str()?.to_cow()?).or_raise()?,
        resolution: number("resolution", resolution)?,
    })
}

/// "square", "condensed", "consecutive", or the number of rows of a rectangle.
pub fn pairs(pairs: &Bound<PyAny>) -> PyResult<Pairs> {
    match pairs.cast::<PyString>() {
        Ok(name) if name == "square" => Ok(Pairs::Square),
        Ok(name) if name == "condensed" => Ok(Pairs::Condensed),
        Ok(name) if name == "consecutive" => Ok(Pairs::Consecutive),
        _ => pairs.extract().map(Pairs::Split),
    }
}

pub fn number(name: &str, value: Option<Bound<PyAny>>) -> PyResult<Option<f64>> {
    let refuse = |value| PyTypeError::new_err(format!("{name} must be a number, not {value:?}"));
    value.map(|value| value.extract().map_err(|_| refuse(value))).transpose()
}

/// The variant of an enum that `value` names.
pub fn choice<T: Choice>(name: &str, value: Option<Bound<PyAny>>) -> PyResult<Option<T>> {
    value.map(|value| parse_option(name, &value.str()?.to_cow()?).or_raise()).transpose()
}
