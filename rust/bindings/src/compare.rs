//! Collections of graphs and portraits: their portraits, and their divergences.

use std::borrow::Cow;

use netportrait::portrait::Item;
use netportrait::{Collection, Graph};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::graph::PyGraph;
use crate::options::{self, Settings};
use crate::portrait::PyPortrait;
use crate::work::{Work, on_this_thread};

pub type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// The checked collection of a list of graphs and portraits.
pub fn collection<'a>(
    items: &'a [Bound<PyAny>],
    settings: &'a Settings,
) -> PyResult<Collection<'a>> {
    let item = |item: &'a Bound<PyAny>| match item.cast_exact::<PyGraph>() {
        Ok(graph) => Ok(Item::Graph(&graph.get().0)),
        Err(_) => Ok(Item::Portrait(&item.cast_exact::<PyPortrait>()?.get().0)),
    };
    let items = items.iter().map(item).collect::<PyResult<Vec<_>>>()?;
    let collection = Collection::new(items, &settings.portraits).or_raise()?;
    if let Some(comparison) = settings.comparison {
        collection.check_comparison(settings.binning, comparison).or_raise()?;
    }
    Ok(collection)
}

/// Whether searching these takes less than waking a thread would save.
pub fn is_brief<'a>(graphs: impl IntoIterator<Item = &'a Graph>) -> bool {
    let cost = |graph: &Graph| graph.num_nodes() * if graph.is_weighted() { 8 } else { 1 };
    graphs.into_iter().map(cost).sum::<usize>() <= 512
}

#[pyfunction]
pub fn portraits<'py>(
    items: Vec<Bound<'py, PyAny>>,
    settings: Settings,
    work: Work,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let collection = collection(&items, &settings)?;
    let graphs = items.iter().filter_map(|item| Some(&item.cast_exact::<PyGraph>().ok()?.get().0));
    let portraits = work.run_sized(is_brief(graphs), |progress| collection.portraits(progress))?;
    let wrap = |(item, portrait): (&Bound<'py, PyAny>, _)| match portrait {
        Cow::Borrowed(_) => Ok(item.clone()),
        Cow::Owned(portrait) => Bound::new(item.py(), PyPortrait(portrait)).map(Bound::into_any),
    };
    items.iter().zip(portraits).map(wrap).collect()
}

#[pyfunction]
pub fn divergences<'py>(
    items: Vec<Bound<PyAny>>,
    pairs: &Bound<'py, PyAny>,
    settings: Settings,
    work: Work,
) -> PyResult<Floats<'py>> {
    let (collection, layout) = (collection(&items, &settings)?, options::pairs(pairs)?);
    let (binning, comparison) = (settings.binning, settings.comparison());
    let values =
        work.run(|progress| collection.divergences(layout, binning, comparison, progress))?;
    Ok(values.into_pyarray(pairs.py()))
}

#[pyfunction]
pub fn divergence(py: Python, a: &PyPortrait, b: &PyPortrait, settings: Settings) -> PyResult<f64> {
    on_this_thread(py, || settings.comparison().divergence(&a.0, &b.0))
}

#[pyfunction]
pub fn divergence_by_distance<'py>(
    py: Python<'py>,
    a: &PyPortrait,
    b: &PyPortrait,
    settings: Settings,
) -> PyResult<Floats<'py>> {
    Ok(on_this_thread(py, || settings.comparison().by_distance(&a.0, &b.0))?.into_pyarray(py))
}
