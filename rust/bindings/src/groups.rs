//! Tests of groups of graphs, and of their nodes.

use netportrait::groups::{Design, GroupTest, NodeTest};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::compare::Floats;
use crate::graph::PyGraph;
use crate::options::Settings;
use crate::work::Work;

/// The attributes of a Python object: a value for each graph, and the permutations to draw.
#[derive(FromPyObject)]
pub struct Study {
    groups: Vec<String>,
    strata: Option<Vec<String>>,
    covariates: Vec<Covariate>,
    n_resamples: usize,
    seed: u64,
}

#[derive(FromPyObject)]
struct Covariate {
    name: String,
    values: Values,
}

#[derive(FromPyObject)]
enum Values {
    Numbers(Vec<f64>),
    Categories(Vec<String>),
}

impl Study {
    fn design(&self) -> Design {
        let design = self.strata.iter().fold(Design::new(&self.groups), Design::with_strata);
        self.covariates.iter().fold(design, |design, Covariate { name, values }| match values {
            Values::Numbers(numbers) => design.with_covariate(name, numbers.iter().copied()),
            Values::Categories(categories) => design.with_factor(name, categories),
        })
    }

    fn group_test(&self) -> GroupTest {
        let mut test = GroupTest::default();
        (test.n_resamples, test.seed) = (self.n_resamples, self.seed);
        test
    }
}

#[derive(IntoPyObject)]
pub struct GroupOutcome<'py> {
    statistic: f64,
    pvalue: f64,
    r_squared: f64,
    null_distribution: Floats<'py>,
    centroid_distances: Floats<'py>,
}

#[derive(IntoPyObject)]
pub struct NodeOutcome<'py> {
    r_squared: Floats<'py>,
    pvalue: Floats<'py>,
    null_distribution: Floats<'py>,
}

#[pyfunction]
pub fn check_study(study: Study, work: Work) -> PyResult<()> {
    work.run(|progress| study.group_test().check(&study.design(), study.groups.len(), progress))
}

#[pyfunction]
pub fn group_test<'py>(
    distances: PyReadonlyArray2<'py, f64>,
    study: Study,
    work: Work,
) -> PyResult<GroupOutcome<'py>> {
    let (py, values) = (distances.py(), distances.as_slice()?);
    let result =
        work.run(|progress| study.group_test().on_distances(values, &study.design(), progress))?;
    Ok(GroupOutcome {
        statistic: result.statistic,
        pvalue: result.pvalue,
        r_squared: result.r_squared,
        null_distribution: result.null_distribution.into_pyarray(py),
        centroid_distances: result.centroid_distances.into_pyarray(py),
    })
}

#[pyfunction]
pub fn node_test<'py>(
    py: Python<'py>,
    graphs: Vec<Bound<PyGraph>>,
    numbers: Vec<PyReadonlyArray1<u32>>,
    study: Study,
    settings: Settings,
    work: Work,
) -> PyResult<NodeOutcome<'py>> {
    let mut test = NodeTest::default();
    (test.n_resamples, test.seed) = (study.n_resamples, study.seed);
    test.portraits = settings.portraits;
    let graphs: Vec<_> = graphs.iter().map(|graph| &graph.get().0).collect();
    let numbers = numbers.iter().map(|array| array.as_slice()).collect::<Result<Vec<_>, _>>()?;
    let result =
        work.run(|progress| test.run_matched(&graphs, &numbers, &study.design(), progress))?;
    Ok(NodeOutcome {
        r_squared: result.r_squared.into_pyarray(py),
        pvalue: result.pvalue.into_pyarray(py),
        null_distribution: result.null_distribution.into_pyarray(py),
    })
}
