//! Markers for "no edge", such as R's `NA`.

use super::ReadOptions;
use super::fault::{Fault, Parsed, Quoted, ambiguous};
use super::numbers::{Decimal, float};
use crate::error::Hint;

/// How programs write a missing value. `Na` and `Nan` are names.
const USUAL: [&str; 12] =
    ["NA", "nan", "NaN", "NULL", "null", "None", "n/a", "N/A", "#N/A", "<NA>", "\\N", "-"];

pub(super) struct Missing<'a> {
    /// The caller's markers. Without them, a usual one is a question.
    markers: Option<&'a [String]>,
    /// Those of them that are numbers.
    numbers: Vec<f64>,
    /// Whether the table has values. A number then marks those, and no node.
    has_values: bool,
}

impl<'a> Missing<'a> {
    pub fn new(options: &'a ReadOptions, has_values: bool) -> Self {
        let markers = options.missing.as_deref();
        let numbers = markers.into_iter().flatten().filter_map(|marker| float(marker));
        Self { markers, numbers: numbers.filter(|number| !number.is_nan()).collect(), has_values }
    }

    /// Whether the caller gave any marker.
    #[inline(always)]
    pub fn is_stated(&self) -> bool {
        self.markers.is_some_and(|markers| !markers.is_empty())
    }

    /// Once there are markers, an empty field is one too.
    fn marks(&self, field: &str) -> bool {
        field.is_empty() || self.markers.into_iter().flatten().any(|marker| marker == field)
    }

    /// Whether the field of a node holds none.
    #[inline(always)]
    pub fn is_name(&self, field: &str, is_quoted: bool, at: usize) -> Parsed<bool> {
        if self.markers.is_none() {
            let is_usual = field.len() <= 4 && !is_quoted && USUAL.contains(&field);
            return if is_usual { Err(question(field, at, true)) } else { Ok(false) };
        }
        let is_number = || float(field).is_some_and(|number| self.numbers.contains(&number));
        Ok(self.is_stated() && if is_number() { !self.has_values } else { self.marks(field) })
    }

    /// Whether the value of an edge says that there is none.
    #[inline(always)]
    pub fn is_value(&self, field: &str, decimal: Decimal) -> bool {
        self.is_stated()
            && (self.marks(field)
                || decimal.value(field).is_some_and(|n| self.numbers.contains(&n)))
    }

    /// The same for an entry of a matrix. A frame's missing values have no spelling of their own.
    #[inline]
    pub fn is_entry(
        &self,
        field: &str,
        decimal: Decimal,
        in_frame: bool,
        at: usize,
    ) -> Parsed<bool> {
        if self.markers.is_none() && field.len() <= 4 && USUAL.contains(&field) {
            return Err(question(field, at, false));
        }
        Ok(self.is_value(if in_frame && field == "nan" { "" } else { field }, decimal))
    }
}

#[cold]
fn question(marker: &str, at: usize, may_be_name: bool) -> Fault {
    let fault = ambiguous(at, format!("{} may stand for a missing value", Quoted(marker)));
    let [marks, none] = [marker, ""].map(|marker| Hint::text("missing", marker));
    match may_be_name {
        true => fault.advise(
            "pass {} to keep the other node without an edge, or {} if it is a name",
            [marks, none],
        ),
        false => fault.advise("pass {} if it means no edge", [marks]),
    }
}
