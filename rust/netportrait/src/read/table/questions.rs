//! Rows that parse, but may not be what they seem. Each question names the option that settles it.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::header::{Header, are_default, has_number};
use super::roles::{Basis, Roles};
use super::{Body, Table};
use crate::error::Hint;
use crate::read::Weight;
use crate::read::content::{Edges, Nodes};
use crate::read::fault::{Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::labels::{Labels, are_distinct};
use crate::read::numbers::{is_number, whole_number};
use crate::read::records::{BLANKS, Records, Row};
use crate::read::text::{find, line_end};
use crate::{Combine, Progress};

/// What a spreadsheet writes where a formula failed.
const SHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

/// More words than this among numbered nodes are not stray.
const MAX_STRAYS: usize = 5;

pub(super) fn before_numbering(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    progress: Progress,
) -> Parsed<()> {
    if let (Body::Text(records), None) = (&table.body, &table.options.comments) {
        on_comments(table, header, roles, edges, records)?;
    }
    if table.dialect.konect().is_some_and(|[_, weights]| weights == "dynamic") {
        table.scan(0, &[2], progress, |row| match row.get(2).starts_with('-') {
            true => Err(invalid(row.at, "this row removes an edge, which is not supported; keep the rows of the edges that stay")),
            false => Ok(true),
        })?;
    }
    match table.options.header {
        Some(false) => Ok(()),
        Some(true) if roles.basis == Basis::Stated => Ok(()),
        _ if table.dialect.has_dicts => Ok(()),
        _ => on_strays(table, header, roles, edges, progress),
    }
}

/// A comment with the shape of a row, such as `#python,rust`.
fn on_comments(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    records: &Records,
) -> Parsed<()> {
    let (text, start) = (records.text(), table.dialect.start);
    let rows = Records::new(text, table.dialect.delimiter, "");
    let first_row = table.head[0].at.max(table.head[header.first_edge.saturating_sub(1)].at);
    let names = LazyCell::new(|| edges.names.texts().collect::<HashSet<_>>());
    let mut uncommented =
        table.dialect.records(text, table.options).starting(first_row, Progress::NONE);
    let marks = memchr::memchr2_iter(b'#', b'%', &text.as_bytes()[start..]).map(|at| start + at);
    let has_later =
        find(&text.as_bytes()[first_row..], |part| memchr::memchr2(b'#', b'%', part)).is_some();
    let above = memchr::memchr2_iter(b'#', b'%', &text.as_bytes()[start..first_row]).count();
    for at in marks.take(if has_later { usize::MAX } else { above }) {
        if at > start && !text[..at].ends_with(['\n', '\r']) {
            continue;
        }
        let mut line = rows.between(at, line_end(text, at), Progress::NONE);
        let is_row = line.advance().unwrap_or(false) && table.fits(&line.row) && table.width > 1;
        let (name, rest) = (line.row.get(0), line.row.get(0).get(1..).unwrap_or(""));
        let is_name = !rest.starts_with(' ') && (!rest.is_empty() || names.contains(name));
        let is_header = header.names.first().is_some_and(|first| first == rest.trim());
        // Above the rows stand remarks, and edges that were turned off.
        let is_linked =
            || names.contains(name) || (names.contains(line.row.get(1)) && !names.contains(rest));
        if !is_row || !is_name || is_header || (at < first_row && !is_linked()) {
            continue;
        }
        // The line may be part of a quoted field.
        while uncommented.end() <= at && uncommented.advance()? {}
        if (uncommented.row.at..uncommented.row.end).contains(&at) {
            continue;
        } else if SHEET_ERRORS.contains(&name) && roles.ends.contains(&0) {
            return Err(invalid(
                at,
                format!("{name} is a spreadsheet's error, not a node; mend the row"),
            ));
        }
        let cause =
            format!("the line may be a comment, or a row that starts with {}", Quoted(name));
        let marks = [&name[..1], ""].map(|marks| Hint::text("comments", marks));
        return Err(ambiguous(at, cause).advise("pass {} or {}", marks));
    }
    Ok(())
}

/// Rows that are no edges: words among numbers, totals and notes, errors, and Python's tuples.
fn on_strays(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    progress: Progress,
) -> Parsed<()> {
    let is_note = |name: &str| {
        let is_caption = |word: &str| {
            ["source", "sources", "note", "notes"]
                .iter()
                .any(|known| known.eq_ignore_ascii_case(word))
        };
        name.eq_ignore_ascii_case("total")
            || name.split_once(": ").is_some_and(|(word, _)| is_caption(word))
    };
    let is_cut = |name: &str| {
        (name.starts_with('(') && !name.contains(')'))
            || (name.starts_with('[') && !name.contains(']'))
    };
    let is_suspect = |name: &str| SHEET_ERRORS.contains(&name) || is_note(name) || is_cut(name);
    let words = edges.names.texts().filter(|name| !is_number(name)).take(MAX_STRAYS + 1).count();
    let are_few = (1..=MAX_STRAYS).contains(&words);
    if !are_few && !edges.names.texts().any(is_suspect) {
        return Ok(());
    }
    let ask = |row: &Row, cause: String| {
        let is_first = header.names.is_empty() && row.at == table.head[0].at;
        let fault = ambiguous(row.at, cause);
        match header.names.is_empty() {
            _ if is_first => fault.advise(
                "mend the row, pass {} if it is a title, or {} if it is an edge",
                [Hint::number("skip_rows", 1.0), Hint::flag("header", false)],
            ),
            true => fault.advise(
                "mend or remove the row, or pass {} to take it as it stands",
                [Hint::flag("header", false)],
            ),
            false => fault.advise(
                "mend or remove the row, or pass {} with {} and {} to take it as it stands",
                [Hint::flag("header", true), Hint::any("source"), Hint::any("target")],
            ),
        }
    };
    let (mut worded, mut numbered, mut stray) = (0, 0, None);
    let missing = table.options.missing.as_deref().unwrap_or_default();
    table.scan(header.first_edge, &roles.ends, progress, |row| {
        let [source, target] = roles.ends_of(row);
        let last = row.fields.last().map_or("", |last| last);
        if header.repeat.as_ref().is_some_and(|names| row.fields == *names) {
            return Ok(true);
        } else if let Some(error) = [source, target]
            .into_iter()
            .find(|name| SHEET_ERRORS.contains(name) && !missing.iter().any(|m| m == name))
        {
            return Err(ask(
                row,
                format!("{} is a spreadsheet's error, not a node", Quoted(error)),
            ));
        } else if is_cut(source) && last.ends_with([')', ']']) {
            return Err(ask(row, "the row stands in brackets, as Python prints it".into()));
        } else if is_note(source) && (source.contains(':') || is_number(target)) {
            return Err(ask(
                row,
                format!("the row {} looks like a note or a total", listed(&[source, target])),
            ));
        }
        let is_word = |name: &&str| {
            !name.is_empty() && !is_number(name) && !missing.iter().any(|m| m == name)
        };
        match [source, target].into_iter().find(is_word) {
            None => numbered += 1,
            Some(word) => {
                worded += 1;
                stray.get_or_insert_with(|| {
                    ask(row, format!("the nodes are numbers, but for {}", Quoted(word)))
                });
            }
        }
        Ok(true)
    })?;
    stray.filter(|_| are_few && 3 * worded <= numbered).map_or(Ok(()), Err)
}

/// A first row that may be a header, or give the size of the graph.
pub(super) fn on_first_row(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    nodes: &Nodes,
) -> Parsed<()> {
    let (options, row) = (table.options, &table.head[0]);
    on_joined_files(table, header, roles, edges, &nodes.labels)?;
    let is_open =
        table.has_header().is_none() && header.names.is_empty() && !table.dialect.declares_edges();
    let Some((&first, rest)) =
        edges.ends.split_first().filter(|(_, rest)| is_open && !rest.is_empty())
    else {
        return Ok(());
    };
    let ask =
        |what: &str| ambiguous(row.at, format!("the row {} may be {what}", listed(&row.fields)));
    let either = [true, false].map(|flag| Hint::flag("header", flag));
    if row.get(0) == "0" && are_default(&row.fields) && table.dialect.delimiter != BLANKS {
        let is_directed = edges.is_directed(options);
        let is_copy = |&index: &usize| {
            let [a, b] = edges.ends[index];
            ([a, b] == first || (!is_directed && [b, a] == first))
                && edges.weights.get(index) == edges.weights.first()
                && edges.groups.get(index) == edges.groups.first()
        };
        if !(1..edges.ends.len()).any(|index| is_copy(&index))
            || options.weighting.combine != Combine::Shortest
        {
            let fault = ask("the numbers that pandas gives to columns");
            return Err(fault.advise("pass {} if it is, or {} if it is an edge", either));
        }
    } else if options.skip_rows == 0 && gives_counts(row, rest, &nodes.labels) {
        let hints = [Hint::number("skip_rows", 1.0), Hint::flag("header", false)];
        return Err(ask("the numbers of nodes and edges")
            .advise("pass {} if it is, or {} if it is an edge", hints));
    } else if rest.len() > 1
        && !has_number(row)
        && first[0] != first[1]
        && !rest.as_flattened().iter().any(|end| first.contains(end))
        && roles.ends_of(row).iter().all(|name| !name.is_empty())
    {
        let fault = ask("a title or a header, since its names never come again");
        return Err(fault.advise("pass {} if it is, or {} if it is an edge", either));
    }
    Ok(())
}

/// Files that pandas wrote with the header `0,1`, one after another. That row is then all that
/// repeats, or all that has those nodes.
fn on_joined_files(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    labels: &Labels,
) -> Parsed<()> {
    let row = &table.head[0];
    let is_open = matches!(table.body, Body::Text(_))
        && table.dialect.delimiter != BLANKS
        && table.options.header != Some(false)
        && roles.basis != Basis::Stated;
    if !(is_open && row.get(0) == "0" && are_default(&row.fields))
        || !matches!(labels, Labels::Integers(numbers) if numbers.starts_with(&[0, 1]))
    {
        return Ok(());
    }
    let rest = &edges.ends[usize::from(header.names.is_empty())..];
    let others = || rest.iter().filter(|&&ends| ends != [0, 1]);
    let is_joined = match rest.len() - others().count() {
        0 => false,
        _ if rest.len() < 20 => false,
        copies => others().flatten().all(|&end| end > 1) || (copies > 1 && are_distinct(others())),
    };
    if !is_joined {
        return Ok(());
    }
    let cause = format!(
        "the row {} comes again below, and may be the header of files that pandas joined",
        listed(&row.fields)
    );
    Err(ambiguous(row.at, cause)
        .advise("remove those rows, or pass {} if they are edges", [Hint::flag("header", false)]))
}

/// Whether a row is `nodes edges` or `nodes nodes edges`, for the edges below it.
fn gives_counts(row: &Row, rest: &[[u32; 2]], labels: &Labels) -> bool {
    let numbers: Option<Vec<_>> = row.fields.iter().map(|field| whole_number(field)).collect();
    let (Labels::Integers(labels), Some(numbers)) = (labels, numbers) else { return false };
    let ([nodes, edges] | [nodes, _, edges]) = numbers[..] else { return false };
    let largest = || rest.as_flattened().iter().map(|&end| labels[end as usize]).max().unwrap_or(0);
    (numbers.len() == 2 || numbers[1] == nodes)
        && rest.len() > 2
        && edges == rest.len() as i64
        && nodes >= largest()
}

/// A matrix with a row for each cell, as from `stack` or `melt`, which would be a complete graph.
pub(super) fn on_zeros(
    table: &Table,
    header: &Header,
    roles: &Roles,
    edges: &Edges,
    nodes: &Nodes,
    progress: Progress,
) -> Parsed<()> {
    let options = table.options;
    // A strength of 0 is no edge anyway.
    let is_settled = options.weight == Weight::Ignored
        || options.missing.is_some()
        || (options.weight.is_wanted() && options.weighting.is_reciprocal());
    let Some(column) = roles.value.filter(|_| !is_settled && edges.join_every_pair(nodes)) else {
        return Ok(());
    };
    table.scan(header.first_edge, &[roles.ends[0], roles.ends[1], column], progress, |row| {
        let [source, target] = roles.ends_of(row);
        if roles.decimal.value(row.get(column)) != Some(0.0) || (source == target && nodes.sides.is_none()) {
            return Ok(true);
        }
        Err(ambiguous(row.at, "every pair of nodes has a row, and this one has the value 0").advise(
            "pass {} if 0 means no edge, {} if it is a length, or {} to keep every edge and ignore the values",
            [Hint::number("missing", 0.0), Hint::text("missing", ""), Hint::flag("weight", false)],
        ))
    })
}
