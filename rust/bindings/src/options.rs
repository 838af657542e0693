//! Python's arguments as the crate's option types, with errors that name the argument.

use netportrait::compare::{Binning, Pairs};
use netportrait::error::{Choice, parse_option};
use netportrait::portrait::{Bins, Sources};
use netportrait::{Comparison, PortraitOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::error::{OrRaise, bad_option};

/// How portraits are made and compared.
pub struct Settings {
    pub portraits: PortraitOptions,
    /// None for portraits that are only made.
    pub comparison: Option<Comparison>,
    pub binning: Option<Binning>,
}

impl Settings {
    pub fn comparison(&self) -> Comparison {
        self.comparison.unwrap_or_default()
    }
}

/// The attributes of the Python object, each None where it was not given.
#[derive(FromPyObject)]
struct Given<'py> {
    bins: Option<Bound<'py, PyAny>>,
    rtol: Option<Bound<'py, PyAny>>,
    memory: Option<Bound<'py, PyAny>>,
    sources: Option<GivenSources>,
    measure: Option<Bound<'py, PyAny>>,
    resolution: Option<Bound<'py, PyAny>>,
    binning: Option<Bound<'py, PyAny>>,
}

#[derive(FromPyObject)]
enum GivenSources {
    Sample { size: usize, seed: u64 },
    Nodes(Vec<u32>),
}

impl<'py> FromPyObject<'_, 'py> for Settings {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let given: Given = object.extract()?;
        let mut portraits = PortraitOptions::default();
        portraits.bins = given.bins.as_ref().map(bins).transpose()?;
        portraits.rtol = number("rtol", given.rtol)?;
        portraits.memory = number("memory", given.memory)?.map(|bytes| bytes as usize);
        portraits.sources = match given.sources {
            None => Sources::All,
            Some(GivenSources::Sample { size, seed }) => Sources::Sample { count: size, seed },
            Some(GivenSources::Nodes(nodes)) => Sources::Nodes(nodes),
        };
        let (measure, resolution) =
            (choice("measure", given.measure)?, number("resolution", given.resolution)?);
        let comparison = (measure.is_some() || resolution.is_some()).then(|| {
            let mut comparison = Comparison::default();
            (comparison.measure, comparison.resolution) = (measure.unwrap_or_default(), resolution);
            comparison
        });
        Ok(Self { portraits, comparison, binning: choice("binning", given.binning)? })
    }
}

fn bins(bins: &Bound<PyAny>) -> PyResult<Bins> {
    let parsed = match bins.cast::<PyString>().map(|rule| rule.to_string().to_lowercase()) {
        Ok(rule) if rule == "sturges" => Some(Bins::Sturges),
        Ok(rule) if rule == "fd" => Some(Bins::FreedmanDiaconis),
        Ok(_) => None,
        Err(_) => bins.extract().map(Bins::Count).or_else(|_| bins.extract().map(Bins::Edges)).ok(),
    };
    let rule = "must be a count of 2 or more, \"sturges\", \"fd\" or a list of edges";
    parsed.ok_or_else(|| bad_option("bins", format!("{rule}, not {bins:?}")))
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
