//! The linear model of a design, as orthonormal columns with an entry for each graph.

use super::design::{Covariate, Design, Factor, Values};
use crate::{Error, Progress, Result};

/// A column of which so little is left, once others are taken out, is a combination of them.
const DEPENDENT: f64 = 1e-7;

/// What a model can fit: a mean for each block, and any combination of the `columns`.
#[derive(Clone)]
pub(super) struct Span {
    blocks: Factor,
    pub columns: Vec<Vec<f64>>,
}

impl Span {
    /// The reduced model, which has the `covariates` and not the groups.
    ///
    /// With covariates it has a mean for each stratum too. Otherwise the differences between strata
    /// would leak into the covariates' slopes, and from there into residuals that are then not
    /// exchangeable within strata: a paired test could then reject a true null half of the time.
    pub fn reduced(design: &Design, covariates: &[Covariate], progress: Progress) -> Result<Self> {
        let strata = design.strata.clone().filter(|_| !design.covariates.is_empty());
        let blocks = strata.unwrap_or_else(|| Factor::constant(design.num_graphs()));
        let mut span = Self { blocks, columns: Vec::new() };
        for covariate in covariates {
            match &covariate.values {
                Values::Numbers(numbers) => span.add(numbers.clone()),
                Values::Categories(factor) => span.add_levels(factor, progress)?,
            }
        }
        Ok(span)
    }

    /// The columns that the groups add to this, the reduced model: one fewer than there are groups.
    pub fn contrasts(&self, design: &Design, progress: Progress) -> Result<Vec<Vec<f64>>> {
        let beyond = |reduced: &Self| {
            let mut full = reduced.clone();
            full.add_levels(&design.groups, progress)?;
            let added = full.columns.split_off(reduced.columns.len());
            Ok(Some(added).filter(|added| added.len() + 1 == design.num_groups()))
        };
        if let Some(contrasts) = beyond(self)? {
            return Ok(contrasts);
        }
        let mut culprit = "the strata repeat the groups".to_owned();
        for (before, Covariate { name, .. }) in design.covariates.iter().enumerate() {
            if beyond(&Self::reduced(design, &design.covariates[..before], progress)?)?.is_some() {
                let company = if before > 0 { ", with those before it," } else { "" };
                culprit = format!("the covariate {name}{company} repeats the groups");
            }
        }
        Err(Error::invalid(format!(
            "{culprit}, wholly or in part, so their effects are confounded and cannot be told apart"
        )))
    }

    /// The number of parameters.
    pub fn rank(&self) -> usize {
        self.blocks.members.len() + self.columns.len()
    }

    /// Replaces `values` by their residuals.
    pub fn take_out(&self, values: &mut [f64]) {
        for members in &self.blocks.members {
            let mean = members.iter().map(|&i| values[i]).sum::<f64>() / members.len() as f64;
            members.iter().for_each(|&i| values[i] -= mean);
        }
        for column in &self.columns {
            let slope = dot(column, values);
            values.iter_mut().zip(column).for_each(|(value, x)| *value -= slope * x);
        }
    }

    fn add_levels(&mut self, factor: &Factor, progress: Progress) -> Result<()> {
        (1..factor.members.len()).try_for_each(|level| {
            self.add(factor.levels.iter().map(|&other| f64::from(other == level)).collect());
            progress.check()
        })
    }

    /// A step of Gram and Schmidt's process, which skips a column that the model can already fit.
    fn add(&mut self, mut column: Vec<f64>) {
        // Neither the unit of a covariate nor its origin may matter.
        let (origin, largest) = (column[0], column.iter().fold(0.0, |top, x| x.abs().max(top)));
        column.iter_mut().for_each(|x| *x = *x / largest - origin / largest);
        let before = dot(&column, &column).sqrt();
        // A second pass removes the rounding errors of the first.
        (0..2).for_each(|_| self.take_out(&mut column));
        let after = dot(&column, &column).sqrt();
        if after > DEPENDENT * before {
            self.columns.push(column.iter().map(|x| x / after).collect());
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
