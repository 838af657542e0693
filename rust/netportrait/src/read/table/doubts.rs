//! Signs that a list of edges, though it parses, is not what it seems. Each is an error that names
//! the option to settle it.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::header::Header;
use super::{Row, Table};
use crate::Progress;
use crate::read::Weight;
use crate::read::content::Edges;
use crate::read::fault::{Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::labels::are_distinct;
use crate::read::numbers::{any_number, is_missing, is_number, whole_number};
use crate::read::records::{BLANKS, Records};
use crate::read::text::line_end;

/// With fewer rows or values than this, a coincidence is likelier than a pattern.
pub(super) const ENOUGH: usize = 5;

/// A habit that this many rows keep is no accident.
pub(super) const MANY: usize = 20;

/// What a spreadsheet writes where a formula failed. At the start of a line it looks like a comment.
const SHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// What a note below a table starts with, before a colon.
const CAPTIONS: [&str; 6] = ["source", "sources", "note", "notes", "data", "total"];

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
    let mut hashtags = HashSet::default();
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
        let is_new_name = || nodes.contains(target) && !nodes.contains(&source[1..]);
        if at > start && source[1..].starts_with(char::is_alphabetic) && is_new_name() {
            hashtags.insert(source.to_owned());
        }
        // A hash often turns a node or two off, and a percent sign seldom does.
        let is_edge = source[1..].starts_with(char::is_alphanumeric)
            && (is_used[usize::from(is_percent)]
                || is_csv
                || target.starts_with(mark)
                || (is_percent && is_new_name())
                || hashtags.len() >= ENOUGH);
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

/// A last row such as `Total,78` or `Source: survey, 2020`, whose names are unlike those above.
pub(super) fn check_last_row(table: &Table, edges: &Edges, start: usize) -> Parsed<()> {
    let Some((last, above)) = edges.ends.split_last().filter(|(_, above)| above.len() >= ENOUGH)
    else {
        return Ok(());
    };
    let name = |key: u32| edges.names.name(key);
    let is_new = |end: usize| !above.as_flattened().contains(&last[end]);
    let is_caption = |name: &str| {
        name.split_once(':').is_some_and(|(word, rest)| {
            rest.is_empty() || CAPTIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
        })
    };
    let is_note = is_caption(&name(last[0]))
        && !above.iter().any(|ends| ends.iter().any(|&end| is_caption(&name(end))));
    let kinds = |ends: &[u32; 2]| ends.map(|end| is_number(&name(end)));
    let usual = kinds(&above[0]);
    let is_odd =
        || kinds(last) != usual && is_new(1) && above.iter().all(|ends| kinds(ends) == usual);
    if !((is_note || is_odd()) && is_new(0)) {
        return Ok(());
    }
    let (mut records, mut at) = (table.records.starting(start, Progress::NONE), start);
    while records.advance()? {
        at = records.at;
    }
    let message = format!(
        "the last row, {}, looks like a note or a total; remove it, or move it up if it is an edge",
        listed(&last.map(name))
    );
    Err(ambiguous(at, message))
}

/// Rows such as `(0, 1)`, whose brackets would become part of the names.
pub(super) fn check_brackets(rows: &[Row]) -> Parsed<()> {
    let is_bracketed = |row: &Row| {
        let (first, last) = (row.get(0), row.get(row.fields.len() - 1));
        [('(', ')'), ('[', ']')].iter().any(|&(open, close)| {
            first.starts_with(open) && !first.contains(close) && last.ends_with(close)
        })
    };
    match rows.first() {
        Some(row) if rows.iter().all(is_bracketed) => {
            Err(invalid(row.at, "each row stands in brackets, as Python prints it; remove them"))
        }
        _ => Ok(()),
    }
}

/// A matrix with a row for each cell, as from `stack` or `melt`, which would be a complete graph.
pub(super) fn check_melted(
    table: &Table,
    rows: &[Row],
    [source, target]: [usize; 2],
    edges: usize,
    nodes: usize,
) -> Parsed<()> {
    let value = table.width.saturating_sub(1);
    if table.options.weight != Weight::Unstated
        || table.options.by.is_some()
        || nodes.checked_mul(nodes) != Some(edges)
        || value <= source.max(target)
        || !are_distinct(rows.iter().map(|row| [row.get(source), row.get(target)]))
    {
        return Ok(());
    }
    let is_zero =
        |row: &&Row| row.get(source) != row.get(target) && any_number(row.get(value)) == Some(0.0);
    let message = "every pair of nodes has a row, and this one has the value 0; remove such rows \
                   if they are no edges, or pass weight=False if they are";
    rows.iter().find(is_zero).map_or(Ok(()), |row| Err(ambiguous(row.at, message)))
}
