//! Signs that the first row of a list without a header is no edge.

use super::doubts::ENOUGH;
use super::header::{is_set_apart, without_series_name};
use super::{Row, Table};
use crate::read::fault::{Fault, Parsed, ambiguous, listed};
use crate::read::labels::Labels;
use crate::read::numbers::is_number;

/// Words that head a column more often than they name a node.
const HEADINGS: [&str; 24] = [
    "node", "vertex", "id", "name", "user", "person", "friend", "actor", "author", "gene",
    "protein", "city", "country", "parent", "child", "head", "tail", "start", "end", "first",
    "second", "ego", "alter", "column",
];

pub(super) fn check(table: &Table, row: usize, ends: &[[u32; 2]], labels: &Labels) -> Parsed<()> {
    let Some((&first, rest)) = ends.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return Ok(());
    };
    let stands_out = is_set_apart(table, row) && !is_set_apart(table, row + 1);
    let is_enough = rest.len() >= if stands_out { 2 } else { ENOUGH - 1 };
    let (row, below) = (&table.sample[row], &table.sample[row + 1..]);
    let what = match labels {
        Labels::Integers(numbers) => {
            (is_enough && row.fields.len() == 2 && are_counts(first, rest, numbers))
                .then_some("the numbers of nodes and edges")
        }
        _ if is_detail(row, below) && !rest.as_flattened().contains(&first[0]) => {
            Some("a title, since the nodes below it are numbers")
        }
        _ => is_heading(row, below, ends, labels.len(), is_enough)
            .then_some("a title or a header, since its names never come again"),
    };
    what.map_or(Ok(()), |what| Err(may_be(row, what)))
}

pub(super) fn may_be(row: &Row, what: &str) -> Fault {
    let message = format!(
        "the row {} may be {what}; pass header=False if it is an edge, or skip_rows=1 or \
         header=True if it is not",
        listed(&row.fields)
    );
    ambiguous(row.at, message)
}

fn are_counts(first: [u32; 2], rest: &[[u32; 2]], numbers: &[i64]) -> bool {
    let [nodes, edges] = first.map(|end| numbers[end as usize]);
    edges == rest.len() as i64 && {
        let largest = rest.as_flattened().iter().max().map_or(0, |&end| numbers[end as usize]);
        edges > largest && (largest..=largest + 1).contains(&nodes)
    }
}

/// As in `Network 1` or `Year,2020` above numbered nodes. A few more such rows may follow it.
fn is_detail(row: &Row, below: &[Row]) -> bool {
    let words = below.iter().take(ENOUGH).take_while(|row| !is_number(row.get(0))).count();
    let edges = &below[words..];
    !is_number(row.get(0)) && edges.len() >= ENOUGH && edges.iter().all(Row::is_numbered)
}

/// Whether a row is words that never come again, and that do not look like the nodes.
fn is_heading(row: &Row, below: &[Row], ends: &[[u32; 2]], nodes: usize, is_enough: bool) -> bool {
    if without_series_name(&row.fields).iter().any(|field| is_number(field)) {
        return false;
    }
    let mut mentions = vec![0u8; nodes];
    for &end in ends.as_flattened() {
        mentions[end as usize] = mentions[end as usize].saturating_add(1);
    }
    let is_alone = |ends: &[u32; 2]| ends.iter().all(|&end| mentions[end as usize] == 1);
    let rest = &ends[1..];
    let is_odd = || 10 * rest.iter().filter(|ends| is_alone(ends)).count() <= rest.len();
    let stems = [0, 1].map(|column| stem(row.get(column)));
    let is_like_nodes =
        below.iter().any(|row| [0, 1].iter().any(|&end| stems.contains(&stem(row.get(end)))));
    let are_words = !is_like_nodes && stems.iter().all(|stem| stem.chars().count() > 1);
    let is_usual = |stem: &String| HEADINGS.contains(&&**stem);
    let are_headings = !is_like_nodes && (stems[0] == stems[1] || stems.iter().any(is_usual));
    is_alone(&ends[0]) && (are_headings || ((is_enough || are_words) && is_odd()))
}

/// The first word of a name, without case or digits: `city` for `City 1` and `city_b`.
fn stem(name: &str) -> String {
    name.chars().take_while(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
