//! Whether the values of two columns bear out that they are the ends of the edges.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::Table;
use super::header::Header;
use super::roles::{Basis, Roles, which_ends};
use crate::error::Hint;
use crate::read::content::{Edges, Nodes};
use crate::read::fault::{Parsed, ambiguous, listed};
use crate::read::labels::Labels;
use crate::read::numbers::{is_fraction, is_missing, is_number};
use crate::{Error, Progress};

/// Columns past so many are not compared with the ends.
const MAX_COMPARED: usize = 32;

const COUNTS_ROWS: &str =
    "share values, so the first numbers the rows or the edges form a weighted tree";

/// The numbers of distinct values in each of two columns, and in both.
#[derive(Clone, Copy)]
struct Overlap {
    sizes: [usize; 2],
    shared: usize,
}

impl Overlap {
    fn of_ends(edges: &Edges, nodes: usize) -> Self {
        let present = |end: usize| {
            let mut bits = vec![0u64; nodes.div_ceil(64)];
            edges
                .ends
                .iter()
                .for_each(|ends| bits[ends[end] as usize / 64] |= 1 << (ends[end] % 64));
            bits.iter().map(|word| word.count_ones() as usize).sum()
        };
        let sizes: [usize; 2] = rayon::join(|| present(0), || present(1)).into();
        Self { sizes, shared: sizes[0] + sizes[1] - nodes }
    }

    fn union(self) -> usize {
        self.sizes[0] + self.sizes[1] - self.shared
    }

    fn jaccard(self) -> f64 {
        self.shared as f64 / self.union().max(1) as f64
    }
}

pub(super) fn check(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    nodes: &Nodes,
    progress: Progress,
) -> Parsed<()> {
    let is_unknown = matches!(roles.basis, Basis::UnknownNames | Basis::SharedValues);
    let at = table.head[header.first_edge.saturating_sub(1)].at;
    if roles.basis == Basis::Stated
        || edges.ends.is_empty()
        || !(is_unknown || roles.candidates.len() > 2)
    {
        return Ok(());
    } else if nodes.sides.is_some() {
        return if roles.basis == Basis::SharedValues {
            Err(which_ends(&roles.names, at))
        } else {
            Ok(())
        };
    }
    let chosen = Overlap::of_ends(edges, nodes.labels.len());
    let rows = edges.ends.len();
    if roles.basis == Basis::SharedValues && chosen.shared == 0 {
        return Err(which_ends(&roles.names, at));
    }
    if let Some((pair, why)) = rival(table, header, roles, chosen, rows, progress)? {
        let fault = ambiguous(
            at,
            match roles.are_named {
                true => format!(
                    "the columns {} {why}",
                    listed(&pair.map(|column| &roles.names[column]))
                ),
                false => format!("columns {} and {} {why}", pair[0] + 1, pair[1] + 1),
            },
        );
        let example = match chosen.sizes {
            _ if pair[0] == roles.ends[0] => "source,type,target",
            _ if why == COUNTS_ROWS => "index,source,target",
            [first, second] if 2 * first <= second => "layer,source,target",
            _ => "time,source,target",
        };
        return Err(match roles.are_named {
            true => {
                fault.advise("name the ends with {} and {}", ["source", "target"].map(Hint::any))
            }
            false => fault.advise(
                "name the columns, as in {} or {}",
                [example, "source,target,weight"].map(|names| Hint::text("columns", names)),
            ),
        });
    }
    let are_numbered = matches!(nodes.labels, Labels::Integers(_));
    if is_unknown && are_numbered && chosen.shared > 0 && table.options.bipartite.is_none() {
        let names = listed(&roles.ends.map(|end| &roles.names[end]));
        return Err(ambiguous(
            at,
            format!("the columns {names} share numbers, but may count two kinds of node"),
        )
        .advise(
            "pass {} if they do, or {} if they count the same nodes",
            [true, false].map(|flag| Hint::flag("bipartite", flag)),
        ));
    }
    Ok(())
}

/// Another pair of columns that looks more like the ends, and why.
fn rival(
    table: &Table,
    header: &Header,
    roles: &Roles,
    chosen: Overlap,
    rows: usize,
    progress: Progress,
) -> Parsed<Option<([usize; 2], &'static str)>> {
    let is_by_position = roles.basis != Basis::KnownPair && roles.candidates.len() == 3;
    let may_count_rows = is_by_position && chosen.sizes[0] == rows && rows > 3;
    if roles.candidates.len() < 3 || (chosen.jaccard() >= 0.5 && !may_count_rows) {
        return Ok(None);
    }
    // A column with a fraction holds no nodes.
    let head = &table.head[header.first_edge..];
    let may_be_nodes = |&column: &usize| !head.iter().any(|row| is_fraction(row.get(column)));
    let columns: Vec<_> =
        roles.candidates.iter().copied().filter(may_be_nodes).take(MAX_COMPARED).collect();
    if columns.iter().all(|column| roles.ends.contains(column)) {
        return Ok(None);
    }
    let mut values = vec![HashSet::<u64>::default(); columns.len()];
    let mut has_words = vec![false; columns.len()];
    table.scan(header.first_edge, &columns, progress, |row| {
        for ((&column, values), has_words) in columns.iter().zip(&mut values).zip(&mut has_words) {
            let bytes = 16 * values.len() as u128;
            values
                .try_reserve(1)
                .map_err(|_| Error::OutOfMemory { what: "the table's values", bytes })?;
            let value = row.get(column);
            if !is_missing(value) && values.insert(FixedState::default().hash_one(value)) {
                *has_words |= !is_number(value);
            }
        }
        Ok(true)
    })?;
    let counts_rows = may_count_rows && columns.len() == 3 && !has_words[0];
    for (a, b) in (0..columns.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        progress.check()?;
        let (pair, sizes) = ([columns[a], columns[b]], [values[a].len(), values[b].len()]);
        let other = Overlap { sizes, shared: values[a].intersection(&values[b]).count() };
        if counts_rows
            && a == 1
            && other.jaccard() >= 0.25
            && (chosen.shared > 0 || other.jaccard() < 0.5)
        {
            return Ok(Some((pair, COUNTS_ROWS)));
        } else if other.jaccard() >= 0.5
            && other.jaccard() > 2.0 * chosen.jaccard()
            && 2 * other.union() >= chosen.sizes[0].min(chosen.sizes[1])
            && !pair.iter().all(|column| roles.ends.contains(column))
        {
            return Ok(Some((pair, "share their values as the ends of edges do")));
        }
    }
    let is_third_named = roles.basis == Basis::Position && columns.len() == 3 && has_words[2];
    let why = "may be the ends, since the last holds names and the first two share none";
    Ok((is_third_named && chosen.shared == 0).then(|| ([columns[0], columns[2]], why)))
}
