//! Signs that three columns without known names are not source, target and weight.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashSet;

use super::Row;
use super::doubts::{ENOUGH, MANY};
use crate::read::content::Edges;
use crate::read::fault::{Fault, Parsed, ambiguous};
use crate::read::numbers::{is_number, small_integer};
use crate::read::records::Records;

/// A first column with more values than this is not taken for layers.
const MAX_LAYERS: usize = 1000;

/// The same, where the other two columns do not share their nodes.
const FEW_LAYERS: usize = 10;

/// A third column that has shown few values after this many rows is not read to its end.
const TRIAL_ROWS: usize = 20_000;

/// What the first rows show: an index, times or types beside two columns of nodes.
pub(super) fn check_sample(rows: &[Row], columns: [usize; 3]) -> Parsed<()> {
    let [first, second, third] =
        columns.map(|column| rows.iter().map(|row| row.get(column)).collect::<HashSet<_>>());
    let is_nodes = |other| third.len() >= ENOUGH && are_alike(&third, other);
    let is_apart =
        |odd: &HashSet<&str>, other| 10 * (shared(odd, other) + shared(odd, &third)) <= odd.len();
    let numbers: Option<Vec<_>> = rows.iter().map(|row| small_integer(row.get(0))).collect();
    let numbers = numbers.filter(|numbers| columns[0] == 0 && numbers.len() >= ENOUGH - 1);
    let is_index = |numbers: &Vec<u32>| {
        let counts = numbers[0] <= 1 && numbers.is_sorted_by(|a, b| a + 1 == *b);
        // An index has gaps where rows were filtered out.
        let rises = numbers.len() >= MANY && numbers.is_sorted_by(|a, b| a < b);
        let is_shuffled = first.len() == rows.len() && is_nodes(&second);
        (counts || rises || is_shuffled)
            && third.iter().all(|value| may_be_node(value) && !value.is_empty())
    };
    // A source has several targets in one layer, whereas an edge has one weight.
    let pairs: HashSet<_> = rows.iter().map(|row| [row.get(0), row.get(columns[1])]).collect();
    let is_grouped = |numbers: &Vec<u32>| numbers.is_sorted() && 10 * pairs.len() < 9 * rows.len();

    let example = if is_nodes(&second) && is_apart(&first, &second) {
        "time,source,target"
    } else if is_nodes(&first) && is_apart(&second, &first) {
        "source,type,target"
    } else if numbers.as_ref().is_some_and(is_index) {
        let cause = "the first column may number the rows, or the edges form a weighted tree";
        return Err(ask(rows[0].at, cause, "index,source,target"));
    } else if is_nodes(&second) && numbers.as_ref().is_some_and(is_grouped) {
        "layer,source,target"
    } else {
        return Ok(());
    };
    Err(ask(rows[0].at, "the third column seems to hold nodes rather than weights", example))
}

/// What only all rows show, since layers often come in turn: few values in the first column, and
/// either the same nodes in the other two, or a source with several targets in one layer.
pub(super) fn check_layers(mut records: Records, edges: &Edges, columns: [usize; 2]) -> Parsed<()> {
    let (mut layers, mut targets) = (HashSet::default(), HashSet::default());
    for &[source, target] in &edges.ends {
        layers.insert(source);
        if layers.len() > MAX_LAYERS {
            return Ok(());
        } else if targets.len() < 2 * MAX_LAYERS {
            targets.insert(target);
        }
    }
    if targets.len() < 2 * layers.len() {
        return Ok(());
    }
    let start = records.end();
    let mut values = [HashSet::default(), HashSet::default()];
    let least_nodes = ENOUGH.max(2 * layers.len());
    let mut repeats = Repeats::default();
    let mut rows = 0;
    while records.advance()? {
        rows += 1;
        if rows == TRIAL_ROWS && values[1].len() < least_nodes {
            return Ok(());
        }
        for (values, column) in values.iter_mut().zip(columns) {
            match records.fields.get(column) {
                Some(value) if may_be_node(value) => values.insert(value.clone()),
                _ => return Ok(()),
            };
        }
        if layers.len() <= FEW_LAYERS && rows <= TRIAL_ROWS.min(edges.ends.len()) {
            repeats.push(edges.ends[rows - 1], records.fields[columns[1]].clone());
        }
    }
    let [second, third] = &values;
    // Times or amounts seldom recur as nodes do.
    let has_two_sides = repeats.suggest_targets() && 2 * third.len() <= rows;
    if third.len() < least_nodes || !(are_alike(second, third) || has_two_sides) {
        return Ok(());
    }
    Err(ask(
        start,
        "the first column seems to hold layers, and the others nodes",
        "layer,source,target",
    ))
}

/// How often the first two fields of a row come again, and how often all three.
#[derive(Default)]
struct Repeats<'a> {
    rows: usize,
    pairs: HashSet<[u32; 2]>,
    triples: HashSet<([u32; 2], Cow<'a, str>)>,
}

impl<'a> Repeats<'a> {
    fn push(&mut self, pair: [u32; 2], third: Cow<'a, str>) {
        self.rows += 1;
        self.pairs.insert(pair);
        self.triples.insert((pair, third));
    }

    /// An edge that is listed often has the same weight now and then.
    fn suggest_targets(&self) -> bool {
        self.rows >= MANY
            && self.triples.len() == self.rows
            && 3 * self.pairs.len() <= 2 * self.rows
    }
}

fn may_be_node(value: &str) -> bool {
    small_integer(value).is_some() || !is_number(value)
}

fn shared<T: Eq + Hash>(a: &HashSet<T>, b: &HashSet<T>) -> usize {
    a.intersection(b).count()
}

fn are_alike<T: Eq + Hash>(a: &HashSet<T>, b: &HashSet<T>) -> bool {
    3 * shared(a, b) >= a.len().max(b.len())
}

fn ask(at: usize, cause: &str, example: &str) -> Fault {
    ambiguous(
        at,
        format!(
            "{cause}; name the columns, as in columns=\"{example}\" or \
             columns=\"source,target,weight\""
        ),
    )
}
