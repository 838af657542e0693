//! Numbers as files spell them.

use super::ReadOptions;
use super::fault::{Parsed, Quoted, ambiguous, invalid};
use crate::error::Hint;

/// How many values [`small_integer`] can have.
pub(super) const SMALL_INTEGERS: u32 = 1_000_000_000;

/// The value of up to nine digits with no leading zero.
#[inline]
pub(super) fn small_integer(text: &str) -> Option<u32> {
    let digits = text.as_bytes();
    if !matches!(digits, [b'0'] | [b'1'..=b'9', ..]) || digits.len() > 9 {
        return None;
    }
    digits.iter().try_fold(0, |value, digit| {
        let digit = digit.wrapping_sub(b'0');
        (digit < 10).then(|| value * 10 + u32::from(digit))
    })
}

/// The value and the length of the digits, up to eight, that `bytes` start with, unless the first
/// is a needless zero. It works on all bytes at once, since a loop would mispredict its end.
#[inline(always)]
pub(super) fn leading_integer(bytes: [u8; 8]) -> Option<(u32, usize)> {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let digits = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
    let others = (digits | digits.wrapping_add(0x76 * EACH)) & (0x80 * EACH);
    let len = others.trailing_zeros() as usize / 8;
    if len == 0 || (bytes[0] == b'0' && len > 1) {
        return None;
    }
    // Neighbouring digits join into pairs, those into fours, and those into the number.
    let mut value = digits << (64 - 8 * len);
    value = (value * 10 + (value >> 8)) & 0x00ff_00ff_00ff_00ff;
    value = (value * 100 + (value >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((value * 10_000 + (value >> 32)) as u32, len))
}

/// The value of a whole number, also as `12.0` or `1.2e+01`. A code such as `007` or `2E3` has none.
pub(super) fn whole_number(text: &str) -> Option<i64> {
    if matches!(text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..]) {
        return None;
    }
    text.parse().ok().or_else(|| {
        let value = float(text).filter(|_| text.contains(['.', '+']))?;
        (value.fract() == 0.0 && value.abs() < 2f64.powi(53)).then_some(value as i64)
    })
}

#[inline]
pub(super) fn float(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok()
}

/// The value with either decimal mark.
#[inline]
pub(super) fn any_number(text: &str) -> Option<f64> {
    float(text).or_else(|| Decimal::Comma.value(text))
}

pub(super) fn is_number(text: &str) -> bool {
    any_number(text).is_some()
}

pub(super) fn is_fraction(text: &str) -> bool {
    any_number(text).is_some_and(|number| number.fract().abs() > 0.0)
}

/// Whether this is how a program writes that a value is missing.
pub(super) fn is_missing(text: &str) -> bool {
    let spellings = ["", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "-", "\\N"];
    spellings.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The decimal mark of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Decimal {
    #[default]
    Point,
    Comma,
}

impl Decimal {
    /// A comma if one of `samples` has a comma that cannot separate thousands.
    pub fn of<'a>(options: &ReadOptions, mut samples: impl Iterator<Item = &'a str>) -> Self {
        let settles = |text: &str| {
            text.split_once(',').is_some_and(|(whole, fraction)| {
                let whole = whole.trim_start_matches('-');
                let groups = fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0');
                !groups && Self::Comma.value(text).is_some()
            })
        };
        match options.decimal {
            Some(',') => Self::Comma,
            None if samples.any(settles) => Self::Comma,
            _ => Self::Point,
        }
    }

    #[inline]
    pub fn value(self, text: &str) -> Option<f64> {
        match self {
            Self::Point => float(text),
            Self::Comma if text.contains('.') => None,
            Self::Comma if !text.contains(',') => float(text),
            Self::Comma => float(&text.replacen(',', ".", 1)),
        }
    }

    /// The value, or an error about `what` it is.
    #[inline]
    pub fn parse(self, text: &str, at: usize, what: impl FnOnce() -> String) -> Parsed<f64> {
        self.value(text).ok_or_else(|| {
            let subject = format!("{} is {}", what(), Quoted(text));
            match self {
                _ if !is_number(text) => invalid(at, format!(
                    "{subject}, which is not a plain number"
                )),
                Self::Point => ambiguous(at, subject).advise(
                    "pass {} if the comma is a decimal mark, or remove it if it separates thousands",
                    [Hint::text("decimal", ",")],
                ),
                Self::Comma => ambiguous(at, format!(
                    "{subject}, but the file has decimal commas; use one decimal mark, and none \
                     between thousands"
                )),
            }
        })
    }
}

/// A count, or a position that counts from 1.
pub(super) fn count(text: &str, at: usize, what: &str) -> Parsed<usize> {
    let value = small_integer(text).map(i64::from);
    let value = value.or_else(|| text.parse().ok()).or_else(|| whole_number(text));
    value
        .and_then(|value| value.try_into().ok())
        .ok_or_else(|| invalid(at, format!("expected {what}, but found {}", Quoted(text))))
}

/// The index of a node that the file numbers from 1 to `nodes`.
pub(super) fn node_index(text: &str, nodes: usize, at: usize) -> Parsed<u32> {
    match count(text, at, "the number of a node")? {
        number if (1..=nodes).contains(&number) => Ok(number as u32 - 1),
        number => Err(invalid(
            at,
            format!("there is no node {number}; the file declares the nodes 1 to {nodes}"),
        )),
    }
}
