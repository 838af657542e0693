//! Signs that a list of edges, though it parses, is not what it seems. Each is an error that names
//! the option to settle it.

use foldhash::HashSet;

use super::header::{Header, is_set_apart};
use super::{Row, Table};
use crate::Progress;
use crate::read::content::Edges;
use crate::read::fault::{Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::labels::Labels;
use crate::read::numbers::{is_missing, is_number, whole_number};
use crate::read::records::{BLANKS, Records};
use crate::read::text::line_end;

/// With fewer rows or values than this, a coincidence is likelier than a pattern.
const ENOUGH: usize = 5;

/// Three columns such as `time u v`, where the third holds nodes and one of the others does not.
pub(super) fn check_three_columns(rows: &[Row], columns: [usize; 3]) -> Parsed<()> {
    let [first, second, third] =
        columns.map(|column| rows.iter().map(|row| row.get(column)).collect::<HashSet<_>>());
    fn shared(a: &HashSet<&str>, b: &HashSet<&str>) -> usize {
        a.iter().filter(|value| b.contains(*value)).count()
    }
    let is_nodes =
        |other: &HashSet<&str>| 3 * shared(&third, other) >= third.len().max(other.len());
    let is_apart = |odd: &HashSet<&str>, other: &HashSet<&str>| {
        10 * (shared(odd, other) + shared(odd, &third)) <= odd.len()
    };
    let example = if third.len() < ENOUGH {
        return Ok(());
    } else if is_nodes(&second) && is_apart(&first, &second) {
        "time,source,target"
    } else if is_nodes(&first) && is_apart(&second, &first) {
        "source,type,target"
    } else {
        return Ok(());
    };
    Err(ambiguous(
        rows[0].at,
        format!(
            "the third column seems to hold nodes rather than weights; name the columns, as in \
         columns=\"{example}\" or columns=\"source,target,weight\""
        ),
    ))
}

/// A first row that is a header in words of its own, or that counts the nodes and edges.
pub(super) fn check_first_row(
    table: &Table,
    row: usize,
    edges: &Edges,
    labels: &Labels,
) -> Parsed<()> {
    let stands_out = is_set_apart(table, row) && !is_set_apart(table, row + 1);
    let least = if stands_out { 2 } else { ENOUGH - 1 };
    let Some((&first, rest)) = edges.ends.split_first().filter(|(_, rest)| rest.len() >= least)
    else {
        return Ok(());
    };
    let row = &table.sample[row];
    let what = match labels {
        Labels::Integers(numbers) => {
            let [nodes, count] = first.map(|end| numbers[end as usize]);
            let largest =
                || rest.as_flattened().iter().max().map_or(0, |&end| numbers[end as usize]);
            let counts = count == rest.len() as i64 && row.fields.len() == 2;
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
            if !is_alone(&first)
                || 10 * rest.iter().filter(|ends| is_alone(ends)).count() > rest.len()
            {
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

/// Comments such as `#python,#rust`, which are rows whose first name starts with a hash.
pub(super) fn check_comments(
    table: &Table,
    edges: &Edges,
    header: &Header,
    start: usize,
) -> Parsed<()> {
    if table.options.comments.is_some() || edges.names.texts().len() == 0 {
        return Ok(());
    }
    let has_hashtags = edges.names.texts().any(|name| name.starts_with('#'));
    let is_csv = header.names.is_some() && table.delimiter != BLANKS;
    let from = match header.first_edge {
        0 if header.names.is_some() => start,
        0 => table.start,
        row => table.sample[row - 1].end,
    };
    let bytes = table.text.as_bytes();
    let rows = Records::new(table.text, table.delimiter, "");
    for at in memchr::memchr_iter(b'#', &bytes[from..]).map(|at| from + at) {
        let starts_line = at == 0 || matches!(bytes[at - 1], b'\n' | b'\r');
        if !starts_line || !table.text[at + 1..].starts_with(char::is_alphanumeric) {
            continue;
        }
        let mut row = rows.between(at, line_end(table.text, at), Progress::NONE);
        let fits = row.advance().unwrap_or(false) && row.fields.len() == table.width;
        if fits
            && (has_hashtags
                || is_csv
                || row.fields.get(1).is_some_and(|name| name.starts_with('#')))
        {
            return Err(ambiguous(
                at,
                format!(
                    "the line may be a comment, or an edge from {}; pass comments=\"#\" or comments=\"\"",
                    Quoted(&row.fields[0])
                ),
            ));
        }
    }
    Ok(())
}

/// `NA` or `Total` among nodes that are otherwise numbers.
pub(super) fn check_placeholders(
    table: &Table,
    edges: &Edges,
    ends: [usize; 2],
    start: usize,
) -> Parsed<()> {
    let is_placeholder = |name: &str| {
        is_missing(name) || ["total", "sum"].iter().any(|word| word.eq_ignore_ascii_case(name))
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
                    "the nodes are numbers, so {} is none of them; remove the row",
                    Quoted(name)
                ),
            ));
        }
    }
    Ok(())
}
