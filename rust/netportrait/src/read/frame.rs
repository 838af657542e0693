//! Tables of edges that are already in memory, read by the rules for delimited files.

use std::fmt::Write;

use super::content::{Content, Edges};
use super::fault::{Fault, Parsed};
use super::numbers::SMALL_INTEGERS;
use super::table::Roles;
use super::{ReadOptions, Reading};
use crate::{Error, Progress, Result};

/// How many rows are read between two looks at the [`Progress`].
const BATCH: usize = 1 << 14;

/// One column of a [`Frame`].
#[derive(Clone, Copy, Debug)]
pub enum Column<'a> {
    /// Whole numbers.
    Integers(&'a [i64]),
    /// Numbers, with NaN for a missing one.
    Floats(&'a [f64]),
    /// Anything else as a file would spell it, with an empty text for a missing value.
    Text(&'a [&'a str]),
}

/// A table with an edge in each row.
#[derive(Clone, Debug)]
pub struct Frame<'a> {
    /// The name of each column.
    pub names: &'a [String],
    /// The values of each column. Those that [`needed`](Self::needed) leaves out may be absent.
    pub columns: Vec<Option<Column<'a>>>,
}

impl Frame<'_> {
    /// The positions of the columns that a table with these names is read from.
    pub fn needed(names: &[String], options: &ReadOptions) -> Result<Vec<usize>> {
        options.check()?;
        Ok(Roles::of(names, options)?.needed())
    }

    pub(super) fn read(
        &self,
        options: &ReadOptions,
        progress: Progress,
    ) -> Parsed<Reading<Content>> {
        let mut roles = Roles::of(self.names, options)?;
        let needed = roles.needed().into_iter();
        let columns: Option<Vec<_>> =
            needed.map(|index| Some((index, (*self.columns.get(index)?)?))).collect();
        let columns = columns
            .filter(|columns| columns.iter().all(|(_, column)| column.len() == columns[0].1.len()))
            .ok_or_else(|| Error::invalid("a column is absent, or differs in length"))?;

        let rows = columns[0].1.len();
        let mut fields = vec![String::new(); self.names.len()];
        let mut edges = self.numbered_edges(&roles).unwrap_or_default();
        for row in edges.ends.len()..rows {
            if row % BATCH == 0 {
                progress.advance(BATCH.min(rows) as f64 / rows as f64)?;
            }
            for (index, column) in &columns {
                column.spell(row, &mut fields[*index]);
            }
            if row == 0 {
                roles.settle_direction(&fields);
            }
            roles.push(&fields, &mut edges, row)?;
        }
        let labels = edges.number(progress)?;
        let description = format!("table ({})", roles.describe());
        Ok(Reading { value: edges.with_labels(labels), description })
    }

    /// All edges without the way through text, if the table has only small integers for nodes and
    /// sound weights.
    fn numbered_edges(&self, roles: &Roles) -> Option<Edges> {
        let is_plain = roles.needed().len() == 2 + usize::from(roles.weight.is_some());
        let [Some(Column::Integers(sources)), Some(Column::Integers(targets))] =
            roles.ends.map(|end| self.columns[end].filter(|_| is_plain))
        else {
            return None;
        };
        let weights = match roles.weight.and_then(|column| self.columns[column]) {
            None => Vec::new(),
            Some(Column::Floats(weights)) => weights.to_vec(),
            Some(Column::Integers(weights)) => {
                weights.iter().map(|&weight| weight as f64).collect()
            }
            Some(Column::Text(_)) => return None,
        };
        let key = |&node: &i64| u32::try_from(node).ok().filter(|&key| key < SMALL_INTEGERS);
        let ends =
            sources.iter().zip(targets).map(|(source, target)| Some([key(source)?, key(target)?]));
        let ends = ends.collect::<Option<_>>()?;
        weights.iter().all(|&weight| weight >= 0.0).then(|| Edges {
            ends,
            weights,
            ..Edges::default()
        })
    }
}

impl Column<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Integers(values) => values.len(),
            Self::Floats(values) => values.len(),
            Self::Text(values) => values.len(),
        }
    }

    fn spell(&self, row: usize, field: &mut String) {
        field.clear();
        _ = match self {
            Self::Integers(values) => write!(field, "{}", values[row]),
            Self::Floats(values) if values[row].is_nan() => Ok(()),
            Self::Floats(values) => write!(field, "{}", values[row]),
            Self::Text(values) => field.write_str(values[row].trim()),
        };
    }
}

/// In a frame, the place of a fault is its row.
pub(super) fn locate(fault: Fault) -> Error {
    let place = fault.at.map_or("the table".into(), |row| format!("the table's row {row}"));
    fault.in_file(&place, None)
}
