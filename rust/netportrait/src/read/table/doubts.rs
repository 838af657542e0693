//! Signs that a list of edges, though it parses, is not what it seems. Each is an error that names
//! the option to settle it.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::header::{Header, is_set_apart};
use super::{Row, Table};
use crate::read::content::Edges;
use crate::read::fault::{Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::labels::Labels;
use crate::read::numbers::{is_missing, is_number, whole_number};
use crate::read::records::{BLANKS, Records};
use crate::read::text::line_end;
use crate::{Combine, Progress};

/// With fewer rows or values than this, a coincidence is likelier than a pattern.
pub(super) const ENOUGH: usize = 5;

/// What a spreadsheet writes where a formula failed. At the start of a line it looks like a comment.
const SHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// Words that head a column more often than they name a node.
const HEADINGS: [&str; 24] = [
    "node", "vertex", "id", "name", "user", "person", "friend", "actor", "author", "gene",
    "protein", "city", "country", "parent", "child", "head", "tail", "start", "end", "first",
    "second", "ego", "alter", "column",
];

/// A first row that is a header in words of its own, or that counts the nodes and edges.
pub(super) fn check_first_row(
    table: &Table,
    row: usize,
    edges: &Edges,
    labels: &Labels,
) -> Parsed<()> {
    let Some((&first, rest)) = edges.ends.split_first().filter(|(_, rest)| !rest.is_empty()) else {
        return Ok(());
    };
    let stands_out = is_set_apart(table, row) && !is_set_apart(table, row + 1);
    let is_enough = rest.len() >= if stands_out { 2 } else { ENOUGH - 1 };
    let (row, below) = (&table.sample[row], &table.sample[row + 1..]);
    let what = match labels {
        _ if row.counts_from(0) && may_number_columns(table, row, below, first, rest) => {
            "the numbers that pandas gives to columns"
        }
        Labels::Integers(numbers) => {
            let [nodes, count] = first.map(|end| numbers[end as usize]);
            let largest =
                || rest.as_flattened().iter().max().map_or(0, |&end| numbers[end as usize]);
            let counts = is_enough && count == rest.len() as i64 && row.fields.len() == 2;
            if !counts || count <= largest() || !(largest()..=largest() + 1).contains(&nodes) {
                return Ok(());
            }
            "the numbers of nodes and edges"
        }
        _ if row.fields.iter().any(|field| is_number(field)) => return Ok(()),
        _ => {
            let mut mentions = vec![0u8; labels.len()];
            for &end in edges.ends.as_flattened() {
                mentions[end as usize] = mentions[end as usize].saturating_add(1);
            }
            let is_alone = |ends: &[u32; 2]| ends.iter().all(|&end| mentions[end as usize] == 1);
            let is_odd = || 10 * rest.iter().filter(|ends| is_alone(ends)).count() <= rest.len();
            let stems = [0, 1].map(|column| stem(row.get(column)));
            let is_like_nodes = below
                .iter()
                .any(|row| [0, 1].iter().any(|&end| stems.contains(&stem(row.get(end)))));
            let are_words = !is_like_nodes && stems.iter().all(|stem| stem.chars().count() > 1);
            let is_heading = |stem: &String| HEADINGS.contains(&&**stem);
            let are_headings =
                !is_like_nodes && (stems[0] == stems[1] || stems.iter().any(is_heading));
            if !is_alone(&first) || !(are_headings || ((is_enough || are_words) && is_odd())) {
                return Ok(());
            }
            "a title or a header, since its names never come again"
        }
    };
    Err(ambiguous(
        row.at,
        format!(
            "the row {} may be {what}; pass header=False if it is an edge, or skip_rows=1 or \
         header=True if it is not",
            listed(&row.fields)
        ),
    ))
}

/// The first word of a name, without case or digits: `city` for `City 1` and `city_b`.
fn stem(name: &str) -> String {
    name.chars().take_while(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// Whether a first row of `0,1` or `0,1,2` may be a header, and the graph would then be another.
fn may_number_columns(
    table: &Table,
    row: &Row,
    below: &[Row],
    first: [u32; 2],
    rest: &[[u32; 2]],
) -> bool {
    let is_csv = table.delimiter == b',';
    let has_own_node = || !rest.as_flattened().contains(&first[0]);
    // Numbered in order, a path starts with these very numbers.
    let is_path = || rest.iter().zip(1..).all(|(&ends, node)| ends == [node, node + 1]);
    if row.fields.len() == 2 {
        return is_csv && rest.len() >= ENOUGH && has_own_node() && !is_path();
    }
    if rest.iter().any(|&ends| ends == first || ends == [first[1], first[0]]) {
        let options = table.options;
        let is_listed_again = options.directed != Some(true) || rest.contains(&first);
        let is_mirrored =
            below.iter().any(|row| row.fields == ["1", "0", "2"]) && !rest.contains(&first);
        return !is_mirrored
            && (!is_listed_again
                || options.weight.is_wanted()
                || options.combine == Combine::Count);
    }
    let above_fractions = below.iter().all(|row| row.get(2).contains(['.', ',']));
    is_csv || above_fractions || (has_own_node() && !is_path())
}

/// Comments such as `#python,#rust` or `%rate,GDP`, which are rows whose first name starts with a
/// comment mark.
pub(super) fn check_comments(
    table: &Table,
    edges: &Edges,
    header: &Header,
    start: usize,
) -> Parsed<()> {
    if table.options.comments.is_some() {
        return Ok(());
    }
    let nodes = LazyCell::new(|| edges.names.texts().collect::<HashSet<_>>());
    let is_used = ['#', '%'].map(|mark| edges.names.texts().any(|name| name.starts_with(mark)));
    let is_csv = header.names.is_some() && table.delimiter != BLANKS;
    let from = match header.first_edge {
        0 if header.names.is_some() => start,
        0 => table.start,
        row => table.sample[row - 1].end,
    };
    let bytes = table.text.as_bytes();
    let rows = Records::new(table.text, table.delimiter, "");
    for at in memchr::memchr2_iter(b'#', b'%', &bytes[from..]).map(|at| from + at) {
        if at > 0 && !matches!(bytes[at - 1], b'\n' | b'\r') {
            continue;
        }
        let mut row = rows.between(at, line_end(table.text, at), Progress::NONE);
        if !row.advance().unwrap_or(false) || row.fields.len() != table.width.max(2) {
            continue;
        }
        let (mark, source, target) = (char::from(bytes[at]), &*row.fields[0], &*row.fields[1]);
        if SHEET_ERRORS.contains(&source) {
            let message = format!("{source} is a spreadsheet's error, not a node; mend the row");
            return Err(invalid(at, message));
        } else if edges.names.texts().len() == 0 {
            continue;
        }
        let is_percent = mark == '%';
        // A hash often turns an edge off, and a percent sign seldom does.
        let is_edge = source[1..].starts_with(char::is_alphanumeric)
            && (is_used[usize::from(is_percent)]
                || is_csv
                || target.starts_with(mark)
                || (is_percent && nodes.contains(target) && !nodes.contains(&source[1..])));
        if is_edge || (is_used[usize::from(is_percent)] && nodes.contains(source)) {
            return Err(ambiguous(
                at,
                format!(
                    "the line may be a comment, or an edge from {}; pass comments=\"{mark}\" or comments=\"\"",
                    Quoted(source)
                ),
            ));
        }
    }
    Ok(())
}

/// `NA`, `#REF!` or `Total` among nodes that are otherwise numbers.
pub(super) fn check_placeholders(
    table: &Table,
    edges: &Edges,
    ends: [usize; 2],
    start: usize,
) -> Parsed<()> {
    let is_placeholder = |name: &str| {
        let has_other_digits = !name.is_ascii() && name.chars().all(char::is_numeric);
        is_missing(name)
            || has_other_digits
            || SHEET_ERRORS.contains(&name)
            || ["total", "sum", "inf", "infinity"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(name))
    };
    let mut words = edges.names.texts().filter(|name| whole_number(name).is_none()).peekable();
    if words.peek().is_none() || !words.all(is_placeholder) {
        return Ok(());
    }
    let mut records = table.records.starting(start, Progress::NONE);
    while records.advance()? {
        let mut names = ends.iter().filter_map(|&end| records.fields.get(end));
        if let Some(name) = names.find(|name| is_placeholder(name)) {
            return Err(invalid(
                records.at,
                format!(
                    "the nodes are numbers, so {} is none of them; mend or remove the row",
                    Quoted(name)
                ),
            ));
        }
    }
    Ok(())
}
