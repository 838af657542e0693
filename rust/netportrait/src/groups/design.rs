//! What is known of each graph of a study.

use std::fmt::Display;
use std::hash::Hash;

use indexmap::IndexMap;

use crate::error::{Hint, Message, Part};
use crate::{Error, Result};

/// The group of each graph, and any covariates and strata. The tests check that they fit together.
///
/// ```
/// use netportrait::groups::Design;
///
/// let design = Design::new(["before", "after", "before", "after", "before", "after"])
///     .with_strata(["Ada", "Ada", "Bo", "Bo", "Cy", "Cy"])
///     .with_covariate("motion", [0.1, 0.3, 0.2, 0.2, 0.4, 0.1]);
/// assert_eq!((design.num_graphs(), design.num_groups()), (6, 2));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub(super) groups: Factor,
    pub(super) strata: Option<Factor>,
    pub(super) covariates: Vec<Covariate>,
}

/// A variable whose values are categories, which are called its levels.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Factor {
    /// The level of each graph. Levels are numbered as they first appear.
    pub levels: Vec<usize>,
    /// The graphs at each level, in increasing order.
    pub members: Vec<Vec<usize>>,
    names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Covariate {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Values {
    Numbers(Vec<f64>),
    Categories(Factor),
}

impl Design {
    /// The group of each graph, in the order of the graphs.
    pub fn new(groups: impl IntoIterator<Item: Eq + Hash + Display>) -> Self {
        Self { groups: Factor::new(groups), strata: None, covariates: Vec::new() }
    }

    /// Permutes graphs only within their stratum, such as the subject who was measured twice.
    #[must_use]
    pub fn with_strata(self, strata: impl IntoIterator<Item: Eq + Hash + Display>) -> Self {
        Self { strata: Some(Factor::new(strata)), ..self }
    }

    /// Adjusts for a quantity, such as age. Errors call it by `name`.
    #[must_use]
    pub fn with_covariate(self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        self.adjusted(name, Values::Numbers(Vec::from_iter(values)))
    }

    /// Adjusts for a covariate whose values are categories, such as the site of a scan.
    #[must_use]
    pub fn with_factor(
        self,
        name: &str,
        values: impl IntoIterator<Item: Eq + Hash + Display>,
    ) -> Self {
        self.adjusted(name, Values::Categories(Factor::new(values)))
    }

    /// How many graphs have a group.
    pub fn num_graphs(&self) -> usize {
        self.groups.levels.len()
    }

    /// How many different groups there are.
    pub fn num_groups(&self) -> usize {
        self.groups.members.len()
    }

    fn adjusted(mut self, name: &str, values: Values) -> Self {
        self.covariates.push(Covariate { name: name.into(), values });
        self
    }

    /// Refuses a design that is not one for `count` graphs, or that leaves nothing to permute.
    pub(super) fn check(&self, count: usize) -> Result<()> {
        let mismatch = |len: usize| format!("has {len} values, and there are {count} graphs");
        for (option, factor) in [("groups", Some(&self.groups)), ("strata", self.strata.as_ref())] {
            if let Some(factor) = factor.filter(|factor| factor.levels.len() != count) {
                return Err(Error::bad_option(option, mismatch(factor.levels.len())));
            }
        }
        for Covariate { name, values } in &self.covariates {
            let (len, numbers) = match values {
                Values::Numbers(numbers) => (numbers.len(), &numbers[..]),
                Values::Categories(factor) => (factor.levels.len(), &[][..]),
            };
            if len != count {
                return Err(Error::invalid(format!("the covariate {name} {}", mismatch(len))));
            }
            if matches!(values, Values::Categories(factor) if factor.members.len() == count && count > 0)
            {
                return Err(Error::invalid(format!(
                    "the covariate {name} puts each graph in a category of its own; give a quantity \
                     as numbers"
                )));
            }
            if let Some(index) = numbers.iter().position(|number| !number.is_finite()) {
                let cause =
                    format!("the covariate {name} is {}; it must be finite", numbers[index]);
                return Err(Error::invalid(cause).in_collection(index));
            }
        }
        self.check_groups()?;
        self.check_strata()
    }

    fn check_groups(&self) -> Result<()> {
        let Factor { members, names, .. } = &self.groups;
        let cause = match &names[..] {
            [] => "there are no graphs to test".into(),
            [name] => {
                format!("all graphs are in one group, {name}; a test needs two or more").into()
            }
            _ => match members.iter().position(|members| members.len() == 1) {
                Some(group) => {
                    Message::from(format!("the group {} has only one graph", names[group])).then(
                        Message::fill(
                            ", which is {}; each group needs two or more",
                            [Part::Graph(members[group][0])],
                        ),
                    )
                }
                None => return Ok(()),
            },
        };
        Err(Error::invalid(cause))
    }

    fn check_strata(&self) -> Result<()> {
        let group = |graph: &usize| self.groups.levels[*graph];
        let is_mixed =
            |graphs: &Vec<usize>| graphs.iter().any(|one| group(one) != group(&graphs[0]));
        if self.strata.as_ref().is_none_or(|strata| strata.members.iter().any(is_mixed)) {
            return Ok(());
        }
        let cause =
            "each of the strata lies within one group, so no permutation changes the groups";
        Err(Error::invalid(cause).advise(
            "leave out {}, and keep one graph of each if they are repeated measurements",
            [Hint::any("strata")],
        ))
    }
}

impl Factor {
    pub fn new(values: impl IntoIterator<Item: Eq + Hash + Display>) -> Self {
        let mut found = IndexMap::<_, Vec<usize>, foldhash::fast::RandomState>::default();
        let level = |(graph, value)| {
            let entry = found.entry(value);
            let level = entry.index();
            entry.or_default().push(graph);
            level
        };
        let levels = values.into_iter().enumerate().map(level).collect();
        let names = found.keys().map(ToString::to_string).collect();
        Self { levels, members: found.into_values().collect(), names }
    }

    /// The one level of `count` graphs.
    pub fn constant(count: usize) -> Self {
        Self::new(std::iter::repeat_n(0, count))
    }
}
