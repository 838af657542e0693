//! From the members' values to a p-value and a z-score.

use strum::{Display, EnumString, VariantNames};

use crate::{Error, Result};

/// Values this close, relative to their size, tie: equal scores may have been added up in
/// different orders.
const TIE: f64 = 1e-12;

/// Which statistics count against the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Alternative {
    /// Both large and small ones: twice the lesser of the other two p-values.
    TwoSided,
    /// Small ones.
    Less,
    /// Large ones.
    Greater,
}

/// The outcome of a [`NullTest`](super::NullTest).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NullResult {
    /// The observed value.
    pub statistic: f64,
    /// The share of all members, the observed one included, that are at least as extreme.
    pub pvalue: f64,
    /// How many standard deviations the statistic lies above the mean of the null distribution. If
    /// that has no spread, it is 0 for a tie and infinite otherwise; for a single sample, NaN.
    pub z_score: f64,
    /// The value of each sample.
    pub null_distribution: Vec<f64>,
    /// What `pvalue` counts as extreme.
    pub alternative: Alternative,
}

impl NullResult {
    /// `values` starts with the observed one.
    pub(super) fn new(mut values: Vec<f64>, alternative: Alternative) -> Result<Self> {
        if values.len() < 2 {
            return Err(Error::invalid("a test needs the graph and at least one sample"));
        }
        let statistic = values[0];
        let share = |is_extreme: fn(&f64, &f64) -> bool| {
            let counts = |value: &&f64| is_extreme(value, &statistic) || ties(**value, statistic);
            values.iter().filter(counts).count() as f64 / values.len() as f64
        };
        let pvalue = match alternative {
            Alternative::Less => share(f64::lt),
            Alternative::Greater => share(f64::gt),
            Alternative::TwoSided => (2.0 * share(f64::lt).min(share(f64::gt))).min(1.0),
        };
        values.remove(0);
        Ok(Self {
            statistic,
            pvalue,
            z_score: z_score(statistic, &values),
            null_distribution: values,
            alternative,
        })
    }
}

fn ties(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= TIE * a.abs().min(b.abs())
}

fn z_score(statistic: f64, null: &[f64]) -> f64 {
    if null.iter().all(|&value| ties(value, statistic)) {
        return 0.0;
    }
    if null.len() > 1 && null.iter().all(|&value| ties(value, null[0])) {
        return f64::INFINITY.copysign(statistic - null[0]);
    }
    let count = null.len() as f64;
    let mean = null.iter().sum::<f64>() / count;
    let variance = null.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (statistic - mean) / variance.sqrt()
}

#[cfg(test)]
mod tests {
    use super::Alternative::{Greater, Less, TwoSided};
    use super::*;

    fn outcome(values: &[f64], alternative: Alternative) -> (f64, f64) {
        let result = NullResult::new(values.to_vec(), alternative).unwrap();
        (result.pvalue, result.z_score)
    }

    #[test]
    fn ties_are_extreme_even_after_rounding() {
        let values = [0.1 + 0.2, 0.3, 0.1, 0.2, 0.15];
        assert_eq!([Greater, Less, TwoSided].map(|side| outcome(&values, side).0), [0.4, 1.0, 0.8]);
    }

    #[test]
    fn a_null_distribution_without_spread_has_a_z_score() {
        let infinity = f64::INFINITY;
        assert_eq!(outcome(&[0.0; 4], TwoSided), (1.0, 0.0));
        assert_eq!(outcome(&[infinity; 4], Greater), (1.0, 0.0));
        assert_eq!(outcome(&[0.0, 0.1, 0.1, 0.1], Less), (0.25, -infinity));
        assert!(outcome(&[0.0, 0.1], Less).1.is_nan());
    }
}
