//! Tables that are already in memory, read by the rules for delimited files.

use std::borrow::Cow;
use std::fmt::{Debug, Write};

use rayon::prelude::*;

use super::ReadOptions;
use super::content::Edges;
use super::fault::{Fault, Parsed};
use super::numbers::SMALL_INTEGERS;
use super::records::Row;
use crate::memory::try_with_capacity;
use crate::{Error, Progress, Result};

/// How many rows are read between two looks at the [`Progress`].
const BATCH: usize = 1 << 14;

/// One column of a [`Frame`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Column<'a> {
    /// Whole numbers.
    Integers(&'a [i64]),
    /// Numbers, with NaN for a missing one.
    Floats(&'a [f64]),
    /// Anything else as a file would spell it, with an empty text for a missing value.
    Text(&'a [&'a str]),
    #[doc(hidden)]
    Deferred(&'a dyn Deferred),
}

/// A column of text that is costly to fetch, so that only its head is there until it is needed.
#[doc(hidden)]
pub trait Deferred: Debug + Sync {
    /// How many rows it has.
    fn rows(&self) -> usize;
    /// Fetches all of them, or says why not.
    fn load(&self) -> Result<(), String>;
    /// The text in a row of the head or, once it is loaded, in any row.
    fn get(&self, row: usize) -> &str;
}

/// A table with an edge in each row, or a matrix.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    /// The name of each column; "" for a first one that only numbers or names the rows.
    pub names: &'a [String],
    /// The values of each column. One that is left out counts as empty.
    pub columns: Vec<Option<Column<'a>>>,
}

impl<'a> Frame<'a> {
    /// How many rows of a deferred column are there from the start.
    #[doc(hidden)]
    pub const HEAD: usize = super::table::HEAD_ROWS;

    pub(super) fn len(&self) -> Result<usize> {
        let mut lengths = self.columns.iter().flatten().map(Column::len);
        match lengths.next() {
            Some(len)
                if self.columns.len() == self.names.len() && lengths.all(|other| other == len) =>
            {
                Ok(len)
            }
            _ => Err(Error::invalid("there must be one column for each name, all of one length")),
        }
    }

    /// A row of the head. The names are row 0, and the place of a row is its number.
    pub(super) fn row(&self, index: usize) -> Row<'a> {
        let fields = self.names.iter().map(|name| Cow::from(name.trim())).collect();
        let mut row =
            Row { fields, width: self.names.len(), quoted: u64::MAX, at: index, end: index };
        if index > 0 {
            (0..row.width).for_each(|column| self.spell(column, &mut row));
        }
        row
    }

    /// Visits the rows from `first` on, with only the fields in `columns`, while `visit` returns true.
    pub(super) fn scan(
        &self,
        first: usize,
        columns: &[usize],
        progress: Progress,
        mut visit: impl FnMut(&Row) -> Parsed<bool>,
    ) -> Parsed<()> {
        let len = self.len()?;
        let mut row = self.row(0);
        row.fields.fill("".into());
        for index in first..=len {
            if index == first.max(Self::HEAD) {
                for column in columns.iter().filter_map(|&column| self.columns[column]) {
                    if let Column::Deferred(column) = column {
                        column.load().map_err(Error::invalid)?;
                    }
                }
            }
            if index % BATCH == 0 {
                progress.advance(BATCH as f64 / len as f64)?;
            }
            row.at = index;
            columns.iter().for_each(|&column| self.spell(column, &mut row));
            if !visit(&row)? {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn spell(&self, column: usize, row: &mut Row<'a>) {
        let (index, field) = (row.at - 1, &mut row.fields[column]);
        let mut print = |number: &dyn std::fmt::Display| {
            field.to_mut().clear();
            _ = write!(field.to_mut(), "{number}");
        };
        match self.columns[column] {
            Some(Column::Integers(values)) => print(&values[index]),
            Some(Column::Floats(values)) if !values[index].is_nan() => print(&values[index]),
            Some(Column::Text(values)) => *field = values[index].trim().into(),
            Some(Column::Deferred(values)) => *field = values.get(index).trim().into(),
            _ => *field = "".into(),
        }
    }

    /// Hands `push` each row of a column and its value, if the column is numbers and lacks none.
    pub(super) fn numbers(
        &self,
        column: usize,
        mut push: impl FnMut(u32, f64) -> Result<()>,
    ) -> Result<bool> {
        match self.columns[column] {
            Some(Column::Integers(values)) => {
                (0..).zip(values).try_for_each(|(row, &value)| push(row, value as f64))?
            }
            Some(Column::Floats(values)) if !values.iter().any(|value| value.is_nan()) => {
                (0..).zip(values).try_for_each(|(row, &value)| push(row, value))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// All edges without the way through text, if the nodes are small integers and the weights sound.
    pub(super) fn numbered_edges(
        &self,
        ends: [usize; 2],
        weight: Option<usize>,
        options: &ReadOptions,
    ) -> Result<Option<Edges>> {
        let [Some(Column::Integers(sources)), Some(Column::Integers(targets))] =
            ends.map(|end| self.columns[end])
        else {
            return Ok(None);
        };
        let mut edges = Edges::default();
        if let Some(column) = weight {
            edges.weights = try_with_capacity(sources.len() as u128, "the weights")?;
            let has_numbers = self.numbers(column, |_, weight| {
                edges.weights.push(weight);
                Ok(())
            })?;
            if !has_numbers || !edges.weights.iter().all(|&weight| options.takes_weight(weight)) {
                return Ok(None);
            }
        }
        let is_key = |&node: &i64| (0..SMALL_INTEGERS.into()).contains(&node);
        if !(sources.iter().all(is_key) && targets.iter().all(is_key)) {
            return Ok(None);
        }
        edges.ends = try_with_capacity(sources.len() as u128, "the edges")?;
        let ends = sources.par_iter().zip(targets).with_min_len(BATCH);
        edges.ends.par_extend(ends.map(|(&source, &target)| [source as u32, target as u32]));
        Ok(Some(edges))
    }
}

impl Column<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Integers(values) => values.len(),
            Self::Floats(values) => values.len(),
            Self::Text(values) => values.len(),
            Self::Deferred(values) => values.rows(),
        }
    }
}

/// In a frame, the place of a fault is its row, counted from 0 as its users do.
pub(super) fn locate(fault: Fault) -> Error {
    let row = fault.at.and_then(|at| at.checked_sub(1));
    fault.in_file(&row.map_or("the table".into(), |row| format!("the table's row {row}")), None)
}
