//! Matrix Market, in its coordinate and array forms.

use super::ReadOptions;
use super::content::{Content, Entries};
use super::fault::{Parsed, invalid};
use super::labels::Labels;
use super::numbers::{Decimal, count, node_index};
use super::records::{BLANKS, Records};
use super::text::{check_declared, lines};
use crate::Progress;

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let banner = lines(text).next().unwrap_or("").to_ascii_lowercase();
    let says = |word: &str| banner.split_whitespace().any(|found| found == word);
    if !banner.contains("matrixmarket") {
        return Err(invalid(
            0,
            "the %%MatrixMarket banner is missing; if this is a list of edges \
            with no line of sizes, pass format=\"edgelist\"",
        ));
    }
    if says("complex") || says("skew-symmetric") || says("vector") {
        return Err(invalid(
            0,
            "a complex or skew-symmetric matrix, or a vector, is not a network",
        ));
    }
    let mut entries = Entries {
        pattern: says("pattern"),
        symmetric: says("symmetric") || says("hermitian"),
        ..Entries::default()
    };
    if entries.pattern && options.weight.is_wanted() {
        return Err(invalid(0, "a pattern matrix has no weights; leave out weight="));
    }
    let dense = says("array");
    let mut records = Records::new(text, BLANKS, "%#").starting(0, progress);
    let (size, declared) = read_sizes(text, &mut records, dense, progress)?;
    let declared = match declared {
        Some(declared) => declared,
        None if entries.symmetric => size * (size + 1) / 2,
        None => size * size,
    };

    // An array runs down the columns, from the diagonal if it is symmetric.
    let (top, side) = (u32::from(entries.symmetric), size as u32);
    let mut cells = (0..side).flat_map(|column| (top * column..side).map(move |row| [row, column]));
    let mut found = 0;
    while records.advance()? {
        let at = records.at;
        let index = |text: &str| node_index(text, size, at);
        let value = |text: &str| Decimal::Point.parse(text, at, || "the entry".into());
        found += 1;
        match &records.fields[..] {
            _ if found > declared => {
                return Err(invalid(at, format!("the file declares only {declared} entries")));
            }
            [entry] if dense => entries.push(cells.next().unwrap_or_default(), value(entry)?),
            [row, column] if entries.pattern => entries.push([index(row)?, index(column)?], 1.0),
            [row, column, entry] if !dense => {
                entries.push([index(row)?, index(column)?], value(entry)?);
            }
            _ if dense => return Err(invalid(at, "expected one value on the line")),
            _ if entries.pattern => return Err(invalid(at, "expected a row and a column")),
            _ => return Err(invalid(at, "expected a row, a column and a value")),
        }
    }
    if found < declared {
        return Err(invalid(
            records.at,
            format!("the file ends after {found} of the {declared} entries that it declares"),
        ));
    }
    Ok(Content::Matrix(entries, Labels::counting_from(1, size)))
}

/// The side of the matrix and, in the coordinate form, its number of entries.
fn read_sizes<'a>(
    text: &str,
    records: &mut Records<'a>,
    dense: bool,
    progress: Progress<'a>,
) -> Parsed<(usize, Option<usize>)> {
    records.advance()?;
    let at = records.at;
    let mut sizes: Vec<String> = records.fields.iter().map(|size| size.to_string()).collect();
    if !dense && sizes.len() == 2 {
        // Some collections comment the sizes out, so that the file also reads as a list of edges.
        let comment = lines(&text[..at]).last().unwrap_or("").trim_start_matches('%');
        sizes = comment.split_whitespace().map(String::from).collect();
        *records = records.starting(at, progress);
    }
    if sizes.len() != if dense { 2 } else { 3 } {
        return Err(invalid(at, "expected the line with the sizes of the matrix"));
    }
    let sizes = sizes.iter().map(|size| count(size, at, "a size"));
    let sizes = sizes.collect::<Parsed<Vec<_>>>()?;
    if let [rows, columns, ..] = sizes[..]
        && rows != columns
    {
        return Err(invalid(
            at,
            format!(
                "an adjacency matrix must be square, and this has {rows} rows and {columns} columns"
            ),
        ));
    }
    check_declared(sizes[0], text, at)?;
    Ok((sizes[0], sizes.get(2).copied()))
}
