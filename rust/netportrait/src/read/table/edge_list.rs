//! A table with an edge on each line. A list of numbered nodes is read in parallel parts.

use rayon::prelude::*;

use super::header::Header;
use super::{Roles, Row, Table, columns, dialect, dicts, doubts, first_row, numbered_columns};
use crate::Progress;
use crate::read::content::{Content, Edges};
use crate::read::fault::{Fault, Parsed, ambiguous, invalid, listed};
use crate::read::labels::Names;
use crate::read::numbers::{Decimal, small_integer};
use crate::read::records::{BLANKS, Records};
use crate::read::text::line_end;

/// About how much text one task reads.
const PART_BYTES: usize = 1 << 19;

struct Layout<'a> {
    roles: Roles,
    /// The least and the most fields that a row may have.
    widths: [usize; 2],
    /// The header, which comes again where files were joined, unless such a row would be an edge.
    header: Option<&'a [String]>,
}

/// The edges, and the names of the columns that they came from.
pub(super) fn read(table: &Table, header: Header, progress: Progress) -> Parsed<(Content, String)> {
    let rows = &table.sample[header.first_edge..];
    let start = rows.first().map_or(table.text.len(), |row| row.at);
    doubts::check_brackets(rows)?;
    let is_named = header.names.is_some() || table.options.columns.is_some();
    let has_dict = |row: &Row| row.fields.len() == 3 && dicts::is_dict(row.get(2));
    let (mut edges, ends, columns) = if !is_named && rows.iter().any(has_dict) {
        let edges = dicts::read(table.records.starting(start, progress), table.options)?;
        (edges, [0, 1], "source, target, attributes".into())
    } else {
        let layout = Layout::new(table, header.names.as_deref(), rows)?;
        let edges = layout.read_parts(table, start, rows, progress)?;
        if let Some(third) = layout.roles.third {
            let records = table.records.starting(start, progress.part(0.0));
            columns::check_layers(records, &edges, [layout.roles.ends[1], third])?;
        }
        (edges, layout.roles.ends, layout.roles.describe())
    };
    edges.directed = dialect::declared_direction(table.preamble);
    doubts::check_comments(table, &edges, &header, start)?;
    doubts::check_placeholders(table, &edges, ends, start)?;
    doubts::check_last_row(table, &edges, start)?;
    let is_declared = dialect::declares_edges(table.preamble);
    if !is_declared && table.options.header != Some(false) {
        numbered_columns::check(table, &header, &edges.ends)?;
    }
    if dialect::konect_kind(table.preamble) == Some("bip") {
        separate_sides(&mut edges, progress)?;
    }
    let labels = edges.number(progress)?;
    if !is_declared && header.names.is_none() && table.options.header.is_none() {
        first_row::check(table, header.first_edge, &edges.ends, &labels)?;
    }
    doubts::check_melted(table, rows, ends, edges.ends.len(), labels.len())?;
    Ok((edges.with_labels(labels), columns))
}

impl<'a> Layout<'a> {
    fn new(table: &Table, header: Option<&'a [String]>, rows: &[Row]) -> Parsed<Self> {
        let options = table.options;
        let at = rows.first().unwrap_or(&table.sample[0]).at;
        let is_konect = dialect::konect_kind(table.preamble).is_some();
        let given = options.columns.as_deref().or(header);
        let names = match given {
            Some(names) => names.to_vec(),
            None if table.width > 3 && !is_konect => return Err(unnamed_columns(table.width, at)),
            None if table.width < 2 => {
                return Err(invalid(
                    at,
                    format!(
                        "expected two nodes, but found only {}; if something else than spaces, tabs, \
                     commas or semicolons separates them, pass delimiter=",
                        listed(&rows[0].fields)
                    ),
                ));
            }
            None => {
                let names = ["source", "target", "weight", "time"];
                names[..if is_konect { 4 } else { 3 }].iter().map(|&name| name.into()).collect()
            }
        };
        let mut roles = Roles::of(&names, options)?;
        if given.is_none() && !is_konect {
            roles.third = Some(2);
        }
        if let Some(third) = roles.third {
            columns::check_sample(rows, [roles.ends[0], roles.ends[1], third])?;
        }
        if let Some(first) = rows.first() {
            roles.settle_direction(&first.fields);
        }
        if let Some(column) = roles.weight {
            roles.decimal = Decimal::of(options, rows.iter().map(|row| row.get(column)));
        }
        let most = match options.columns {
            Some(_) if names.len() > table.width && table.delimiter == BLANKS => {
                return Err(invalid(
                    at,
                    format!(
                        "columns= has {} names, but the rows have {} fields",
                        names.len(),
                        table.width
                    ),
                ));
            }
            Some(_) => names.len().max(table.width).max(header.map_or(0, <[_]>::len)),
            None => names.len(),
        };
        // Between blanks, an absent value shifts those after it.
        let shifts = table.delimiter == BLANKS && given.is_some() && most > 3;
        let header = header.filter(|names| !could_be_edge(names, rows));
        Ok(Self { roles, widths: [if shifts { most } else { 0 }, most], header })
    }

    fn read_parts(
        &self,
        table: &Table,
        start: usize,
        rows: &[Row],
        progress: Progress,
    ) -> Parsed<Edges> {
        let text = table.text;
        let is_numbered =
            |row: &Row| self.roles.ends.iter().all(|&end| small_integer(row.get(end)).is_some());
        // Each part's names are hashed again when it joins the others, which only two halves repay.
        let part_bytes = match rayon::current_num_threads() {
            _ if rows.iter().all(is_numbered) => PART_BYTES,
            1 => text.len(),
            _ => PART_BYTES.max(text.len() / 2 + 1),
        };
        // A quoted field may span lines.
        let splits = memchr::memchr(b'"', &text.as_bytes()[start..]).is_none();
        let mut bounds = vec![start];
        while let Some(&last) = bounds.last()
            && splits
            && last + part_bytes < text.len()
        {
            let boundary = (last + part_bytes..).find(|&at| text.is_char_boundary(at));
            bounds.push(line_end(text, boundary.unwrap_or(text.len())));
        }
        bounds.push(text.len());

        let read =
            |span: &[usize]| self.read_rows(table.records.between(span[0], span[1], progress));
        let parts: Vec<_> = bounds.par_windows(2).map(read).collect();
        // In order, so that the error is that of the first bad line.
        let mut parts = parts.into_iter().collect::<Parsed<Vec<_>>>()?.into_iter();
        let mut edges = parts.next().unwrap_or_default();
        edges.ends.reserve_exact(parts.as_slice().iter().map(|part| part.ends.len()).sum());
        for part in parts {
            progress.check()?;
            edges.append(part);
        }
        Ok(edges)
    }

    fn read_rows(&self, mut records: Records) -> Parsed<Edges> {
        let mut edges = Edges::default();
        let [least, most] = self.widths;
        let header_is_pair = self.header.is_some_and(|names| small_integer(&names[0]).is_some());
        let may_be_pairs = least <= 2 && self.roles.needs_only_a_pair() && !header_is_pair;
        while records.advance()? {
            let fields = &records.fields;
            if self.header.is_some_and(|names| *fields == names) {
                continue;
            }
            if !(least..=most).contains(&fields.len()) {
                return Err(invalid(
                    records.at,
                    format!(
                        "the row {} has {} fields, but the table has {most} columns; quote any value \
                     that holds the delimiter, and give comments a line of their own",
                        listed(fields),
                        fields.len()
                    ),
                ));
            }
            self.roles.push(fields, &mut edges, records.at)?;
            if may_be_pairs {
                records.take_pairs(&mut edges.ends)?;
            }
        }
        Ok(edges)
    }
}

/// Whether a header is made of what the other rows hold, as `0,1` is above numbered nodes.
fn could_be_edge(names: &[String], rows: &[Row]) -> bool {
    let others = || rows.iter().filter(|row| row.fields != names);
    let is_integer = |text: &str| small_integer(text).is_some();
    let is_node = |name: &String| others().any(|row| [row.get(0), row.get(1)].contains(&&**name));
    names.iter().all(is_node)
        || (names.iter().all(|name| is_integer(name))
            && others().all(|row| is_integer(row.get(0)) && is_integer(row.get(1))))
}

fn unnamed_columns(width: usize, at: usize) -> Fault {
    ambiguous(
        at,
        format!(
            "the table has {width} columns and no header, so it is not clear which are nodes; name \
         them, as in columns=\"layer,source,target,weight\" or columns=\"time,source,target\", or pass header=True. \
         An adjacency matrix must be square and hold only numbers, and may need format=\"matrix\""
        ),
    )
}

/// In a bipartite KONECT file each side counts from 1, so the labels become `L1` and `R1`.
fn separate_sides(edges: &mut Edges, progress: Progress) -> Parsed<()> {
    let mut names = Names::default();
    for ends in &mut edges.ends {
        progress.check()?;
        for (end, side) in ends.iter_mut().zip(['L', 'R']) {
            *end = names.key(&format!("{side}{}", edges.names.name(*end)));
        }
    }
    edges.names = names;
    Ok(())
}
