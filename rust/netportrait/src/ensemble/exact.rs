//! The size of an ensemble as a fraction in lowest terms.
//!
//! Factorials cancel as exponents of primes, so no large number is ever divided. What is left is one
//! balanced product for the numerator and one for the denominator.

use std::f64::consts::LN_2;
use std::fmt;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use rayon::prelude::*;

use super::constraints::Constraints;
use super::factorials::{Factorials, ln_choose};
use super::formula::Formula;
use super::limit::{check_positive, too_slow};
use super::model::{Model, pairs_and_edges};
use super::recurrence::{Product, Recurrence};
use crate::error::Hint;
use crate::onion::require_undirected;
use crate::{Graph, Progress, Result};

/// The nominal speed behind the estimates, in multiplications of two words. It is fixed so that the
/// same calls are refused on every machine.
const OPERATIONS_PER_SECOND: f64 = 1e9;

/// The bits of the longest factors that are multiplied in one go, in about a quarter of a second.
const LONGEST_FACTOR: usize = if cfg!(test) { 256 } else { 16_000_000 };

/// The exact size `Ω` of an ensemble, in lowest terms. It displays as `3/2`, or as `3` if whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnsembleSize {
    numerator: UBig,
    denominator: UBig,
}

impl EnsembleSize {
    /// The numerator and the denominator, each as little-endian bytes.
    pub fn to_le_bytes(&self) -> [Vec<u8>; 2] {
        [&self.numerator, &self.denominator].map(|part| part.to_le_bytes().into())
    }

    /// The entropy of the ensemble, in bits.
    pub fn log2(&self) -> f64 {
        let log2 = |part: &UBig| {
            let shift = part.bit_len().saturating_sub(64);
            shift as f64 + (part >> shift).to_f64().value().log2()
        };
        log2(&self.numerator) - log2(&self.denominator)
    }
}

impl fmt::Display for EnsembleSize {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.numerator)?;
        if !self.denominator.is_one() {
            write!(formatter, "/{}", self.denominator)?;
        }
        Ok(())
    }
}

/// Counts the ensemble of a graph exactly.
///
/// Without layers the time is nearly linear in the length of the result. With layers it grows with
/// about the cube of the largest layer. The time on one core is estimated first, and a count that
/// would take more than `max_seconds` is refused at once.
///
/// ```
/// use netportrait::ensemble::DEFAULT_MAX_SECONDS;
/// use netportrait::{Graph, Model, Progress, ensemble_size};
///
/// let path = Graph::from_edges(4, &[[0, 1], [1, 2], [2, 3]])?;
/// let size = |model| ensemble_size(&path, model, DEFAULT_MAX_SECONDS, Progress::NONE);
/// assert_eq!(size(Model::Cm)?.to_string(), "15/4");
/// assert_eq!(size(Model::Lcm)?.to_string(), "2");
/// # Ok::<(), netportrait::Error>(())
/// ```
///
/// # Errors
/// [`Error::TooLarge`](crate::Error::TooLarge) past the limit, and for graphs that have no onion.
pub fn ensemble_size(
    graph: &Graph,
    model: Model,
    max_seconds: f64,
    progress: Progress,
) -> Result<EnsembleSize> {
    check_positive("max_seconds", max_seconds)?;
    let allow = |operations: f64| match operations / OPERATIONS_PER_SECOND {
        seconds if seconds <= max_seconds => Ok(()),
        seconds => {
            let work = format!("the exact size of this {model} ensemble");
            Err(too_slow(&work, seconds, max_seconds).advise(
                "raise {}, or use description_length, whose entropy is its logarithm",
                [Hint::any("max_seconds")],
            ))
        }
    };
    if model == Model::Er {
        require_undirected(graph)?;
        let (pairs, edges) = pairs_and_edges(graph);
        allow(product_cost(ln_choose(pairs, edges) / LN_2))?;
        return Ok(EnsembleSize {
            numerator: choose(pairs, edges, progress)?,
            denominator: UBig::ONE,
        });
    }

    let Formula { factorials, sums } =
        Formula::new(&Constraints::new(graph, model, progress.part(0.0))?);
    let plans: Vec<_> = sums.iter().map(Recurrence::new).collect();
    // No model has more than the E log 2E bits of a free matching.
    let edges = pairs_and_edges(graph).1 as f64;
    let last_step =
        product_cost((factorials.ln() / LN_2).clamp(0.0, edges * (2.0 * edges + 1.0).log2()));
    let cost = last_step + plans.iter().map(Recurrence::cost).sum::<f64>();
    allow(cost)?;

    let evaluate = |plan: &Recurrence| plan.evaluate(progress.part(plan.cost() / cost));
    let parts: Vec<_> = plans.par_iter().with_max_len(1).map(evaluate).collect::<Result<_>>()?;
    let mut product = Product { factorials, integers: Vec::new() };
    for part in parts {
        product.factorials.absorb(&part.factorials);
        product.integers.extend(part.integers);
    }
    product.into_fraction(progress.part(last_step / cost))
}

/// The work of a balanced product with a result of so many bits.
fn product_cost(bits: f64) -> f64 {
    let words = 2.0 + bits / 64.0;
    let splits = (bits / LONGEST_FACTOR as f64 / 4.0).max(1.0);
    12.0 * words * words.log2().powi(2) * splits.powf(0.4)
}

impl Product {
    fn into_fraction(self, progress: Progress) -> Result<EnsembleSize> {
        let mut powers = prime_powers(&self.factorials, progress)?;
        let mut above = self.integers;
        above.retain(|integer| !integer.is_one());
        for (prime, exponent) in &mut powers {
            let prime = UBig::from(*prime);
            for integer in &mut above {
                if *exponent >= 0 {
                    break;
                }
                progress.check()?;
                *exponent += integer.remove(&prime).unwrap_or(0) as i64;
            }
        }
        let mut below = Vec::new();
        for (prime, exponent) in powers.into_iter().filter(|&(_, exponent)| exponent != 0) {
            progress.check()?;
            let side = if exponent > 0 { &mut above } else { &mut below };
            side.push(UBig::from(prime).pow(exponent.unsigned_abs() as usize));
        }
        let half = progress.part(0.5);
        let (numerator, denominator) =
            rayon::join(|| multiply(&above, half), || multiply(&below, half));
        Ok(EnsembleSize { numerator: numerator?, denominator: denominator? })
    }
}

/// Each prime with its exponent. Legendre: `n!` has one factor `p` for each multiple of each power
/// of `p` up to `n`.
fn prime_powers(factorials: &Factorials, progress: Progress) -> Result<Vec<(u64, i64)>> {
    let largest = factorials.iter().next_back().map_or(0, |(n, _)| n);
    let mut powers: Vec<_> =
        primes(largest.into(), progress)?.into_iter().map(|p| (p, 0)).collect();
    for (n, exponent) in factorials.iter() {
        progress.check()?;
        let n = u64::from(n);
        for (prime, total) in powers.iter_mut().take_while(|(prime, _)| *prime <= n) {
            *total += exponent * powers_up_to(*prime, n).map(|power| n / power).sum::<u64>() as i64;
        }
    }
    Ok(powers)
}

fn primes(limit: u64, progress: Progress) -> Result<Vec<u64>> {
    let mut composite = vec![false; limit as usize + 1];
    let mut primes = Vec::new();
    for n in 2..=limit {
        if !composite[n as usize] {
            progress.check()?;
            primes.push(n);
            (n * n..=limit)
                .step_by(n as usize)
                .for_each(|multiple| composite[multiple as usize] = true);
        }
    }
    Ok(primes)
}

fn powers_up_to(prime: u64, limit: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(prime), move |power| {
        Some(power * prime).filter(|&next| next <= limit)
    })
}

/// `C(n, k)`, for an `n` too large to sieve. The primes of `k!` are divided out of the `k` factors of
/// `n! / (n - k)!`, among which each power has at least as many multiples as it has up to `k`.
fn choose(n: u64, k: u64, progress: Progress) -> Result<UBig> {
    let k = k.min(n - k);
    let mut factors: Vec<u64> = (0..k).map(|below| n - below).collect();
    for prime in primes(k, progress)? {
        progress.check()?;
        for power in powers_up_to(prime, k) {
            let multiples = factors[(n % power) as usize..].iter_mut().step_by(power as usize);
            multiples.take((k / power) as usize).for_each(|factor| *factor /= prime);
        }
    }
    let pack = |chunk: &[u64]| chunk.iter().copied().map(UBig::from).product();
    multiply(&factors.chunks(16).map(pack).collect::<Vec<_>>(), progress)
}

/// Multiplies halves of about equal length, which is where fast multiplication pays.
fn multiply(factors: &[UBig], progress: Progress) -> Result<UBig> {
    if factors.len() <= 1 {
        progress.advance(1.0)?;
        return Ok(factors.iter().product());
    }
    let half = factors.iter().map(UBig::bit_len).sum::<usize>() / 2;
    let mut bits = 0;
    let past_half = factors.iter().position(|factor| {
        bits += factor.bit_len();
        bits > half
    });
    let (left, right) = factors.split_at(past_half.unwrap_or(1).max(1));
    let each = progress.part(0.4);
    let (left, right) = rayon::join(|| multiply(left, each), || multiply(right, each));
    let product = multiply_pair(&left?, &right?, progress)?;
    progress.advance(0.2)?;
    Ok(product)
}

/// One multiplication cannot be interrupted, so Karatsuba's rule splits any that would take long.
fn multiply_pair(a: &UBig, b: &UBig, progress: Progress) -> Result<UBig> {
    progress.check()?;
    let longest = a.bit_len().max(b.bit_len());
    if longest <= LONGEST_FACTOR {
        return Ok(a * b);
    }
    let half = longest / 2;
    let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|factor| factor.clone().split_bits(half));
    let sums = (&a_low + &a_high, &b_low + &b_high);
    let pairs = [(a_low, b_low), sums, (a_high, b_high)];
    let products = pairs.par_iter().map(|(a, b)| multiply_pair(a, b, progress));
    let products: Vec<_> = products.collect::<Result<_>>()?;
    let (low, high) = (&products[0], &products[2]);
    Ok((((high << half) + &products[1] - low - high) << half) + low)
}
