//! Matrix Market, in its coordinate and array forms.

use super::content::{Content, Entries};
use super::fault::{Parsed, invalid};
use super::labels::Labels;
use super::numbers::{Decimal, count, node_index};
use super::records::{BLANKS, Records};
use super::text::{check_declared, lines};
use super::{Format, ReadOptions};
use crate::Progress;
use crate::error::Hint;

pub(super) fn read(text: &str, options: &ReadOptions, progress: Progress) -> Parsed<Content> {
    let banner = lines(text).next().unwrap_or("").to_ascii_lowercase();
    let says = |word: &str| banner.split_whitespace().any(|found| found == word);
    if !banner.contains("matrixmarket") {
        return Err(invalid(0, "the %%MatrixMarket banner is missing").advise(
            "if this is a list of edges with no line of sizes, pass {}",
            [Hint::choice("format", Format::EdgeList)],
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
        return Err(invalid(0, "a pattern matrix has no weights")
            .advise("leave out {}", [Hint::any("weight")]));
    }
    let dense = says("array");
    let mut records = Records::new(text, BLANKS, "%#").starting(0, progress);
    let is_two_mode = options.bipartite == Some(true);
    let (shape @ [rows, columns], declared) =
        read_sizes(text, &mut records, dense, is_two_mode && !entries.symmetric, progress)?;
    let declared = match declared {
        Some(declared) => declared,
        None if entries.symmetric => rows * (rows + 1) / 2,
        None => rows * columns,
    };

    // An array runs down the columns, from the diagonal if it is symmetric.
    let top = u32::from(entries.symmetric);
    let mut cells = (0..columns as u32)
        .flat_map(|column| (top * column..rows as u32).map(move |row| [row, column]));
    let mut found = 0;
    while records.advance()? {
        let at = records.row.at;
        let position = |row, column| {
            Parsed::Ok([node_index(row, rows, at)?, node_index(column, columns, at)?])
        };
        let value = |text: &str| Decimal::Point.parse(text, at, || "the entry".into());
        found += 1;
        match &records.row.fields[..] {
            _ if found > declared => {
                return Err(invalid(at, format!("the file declares only {declared} entries")));
            }
            [entry] if dense => entries.push(cells.next().unwrap_or_default(), value(entry)?)?,
            [row, column] if entries.pattern => entries.push(position(row, column)?, 1.0)?,
            [row, column, entry] if !dense => {
                entries.push(position(row, column)?, value(entry)?)?;
            }
            _ if dense => return Err(invalid(at, "expected one value on the line")),
            _ if entries.pattern => return Err(invalid(at, "expected a row and a column")),
            _ => return Err(invalid(at, "expected a row, a column and a value")),
        }
    }
    if found < declared {
        return Err(invalid(
            records.row.at,
            format!("the file ends after {found} of the {declared} entries that it declares"),
        ));
    }
    entries.shape = is_two_mode.then_some(shape);
    let second = Labels::counting_from(1, if is_two_mode { columns } else { 0 });
    Ok(Content::Matrix(entries, Labels::counting_from(1, rows).then(second)))
}

/// The shape of the matrix and, in the coordinate form, its number of entries.
fn read_sizes<'a>(
    text: &str,
    records: &mut Records<'a>,
    dense: bool,
    is_two_mode: bool,
    progress: Progress<'a>,
) -> Parsed<([usize; 2], Option<usize>)> {
    records.advance()?;
    let at = records.row.at;
    let mut sizes: Vec<String> = records.row.fields.iter().map(|size| size.to_string()).collect();
    // Some collections comment the sizes out, so that the file also reads as a list of edges.
    let comment = lines(&text[..at]).last().unwrap_or("").trim_start_matches('%');
    let commented: Vec<_> = comment.split_whitespace().map(String::from).collect();
    let are_sizes = |words: &[String]| {
        words.len() == 3
            && (is_two_mode || words[0] == words[1])
            && words.iter().all(|word| count(word, at, "").is_ok())
    };
    if !dense && !are_sizes(&sizes) && are_sizes(&commented) {
        sizes = commented;
        *records = records.starting(at, progress);
    }
    if sizes.len() != if dense { 2 } else { 3 } {
        return Err(invalid(at, "expected the line with the sizes of the matrix"));
    }
    let sizes = sizes.iter().map(|size| count(size, at, "a size"));
    let sizes = sizes.collect::<Parsed<Vec<_>>>()?;
    let shape @ [rows, columns] = [sizes[0], sizes[1]];
    if rows != columns && !is_two_mode {
        let cause = format!(
            "an adjacency matrix must be square, and this has {rows} rows and {columns} columns"
        );
        return Err(invalid(at, cause)
            .advise("for rows against columns, pass {}", [Hint::flag("bipartite", true)]));
    }
    check_declared(rows.max(columns), text, at)?;
    Ok((shape, sizes.get(2).copied()))
}
