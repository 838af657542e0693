//! Ratios of factorials, and the logarithms of counts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A product of factorials with whole exponents. Equal factors cancel before any is evaluated.
#[derive(Debug, Default)]
pub(super) struct Factorials(BTreeMap<u32, i64>);

impl Factorials {
    /// Multiplies by `n!` to the given power.
    pub fn multiply(&mut self, n: u32, power: u32) {
        self.raise(n, power.into());
    }

    /// Divides by `n!` to the given power.
    pub fn divide(&mut self, n: u32, power: u32) {
        self.raise(n, -i64::from(power));
    }

    pub fn absorb(&mut self, other: &Self) {
        other.iter().for_each(|(n, exponent)| self.raise(n, exponent));
    }

    #[inline]
    fn raise(&mut self, n: u32, exponent: i64) {
        if n > 1 {
            *self.0.entry(n).or_default() += exponent;
        }
    }

    /// Each `n` that has not cancelled, with the exponent of `n!`, in increasing order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, i64)> {
        let factors = self.0.iter().map(|(&n, &exponent)| (n, exponent));
        factors.filter(|&(_, exponent)| exponent != 0)
    }

    pub fn ln(&self) -> f64 {
        accurate_sum(self.iter().map(|(n, exponent)| exponent as f64 * ln_factorial(n)))
    }
}

pub(super) fn ln_factorial(n: u32) -> f64 {
    fn compute(n: u32) -> f64 {
        libm::lgamma(f64::from(n) + 1.0)
    }
    static SMALL: LazyLock<Vec<f64>> = LazyLock::new(|| (0..2048).map(compute).collect());
    SMALL.get(n as usize).copied().unwrap_or_else(|| compute(n))
}

/// `ln C(n, k)`.
pub(super) fn ln_choose(n: u64, k: u64) -> f64 {
    let k = k.min(n - k);
    ln_multisets((n - k + 1) as f64, k as f64)
}

/// `ln C(kinds + size - 1, size)`: the ways to pick `size` things of so many kinds, with repeats.
pub(super) fn ln_multisets(kinds: f64, size: f64) -> f64 {
    let end = kinds + size;
    let ln_rising = if kinds < 1e4 {
        libm::lgamma(end) - libm::lgamma(kinds)
    } else {
        // The difference of two Stirling series, in a form that does not cancel for huge `kinds`.
        (kinds - 0.5) * (size / kinds).ln_1p() + size * (end.ln() - 1.0)
            - size / (12.0 * kinds * end)
    };
    ln_rising - libm::lgamma(size + 1.0)
}

/// A sum that carries its rounding errors along, since totals reach 10⁸ and their digits matter
/// down to 10⁻⁶.
pub(super) fn accurate_sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    let (mut sum, mut lost) = (0.0, 0.0);
    for term in terms {
        let next = sum + term;
        let added = next - sum;
        lost += (sum - (next - added)) + (term - added);
        sum = next;
    }
    sum + lost
}
