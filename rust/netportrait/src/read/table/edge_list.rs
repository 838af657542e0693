//! From rows to edges. A long text is read in parallel parts.

use rayon::prelude::*;

use super::header::Header;
use super::roles::Roles;
use super::{Body, Table, dicts, ends, questions};
use crate::Progress;
use crate::error::Hint;
use crate::read::attributes::{Picker, direction, side};
use crate::read::content::{Content, Edges};
use crate::read::fault::{Fault, Parsed, Quoted, invalid, listed};
use crate::read::missing::Missing;
use crate::read::numbers::{Decimal, small_integer};
use crate::read::records::{Records, Row, Third};
use crate::read::text::line_end;

/// About how much text one task reads.
const PART_BYTES: usize = 1 << 19;

struct Reader<'a> {
    table: &'a Table<'a>,
    header: &'a Header,
    roles: &'a Roles,
    missing: Missing<'a>,
    is_two_mode: bool,
}

pub(super) fn read(
    table: &Table,
    header: &Header,
    roles: &Roles,
    progress: Progress,
) -> Parsed<Content> {
    let (options, konect) = (table.options, table.dialect.konect());
    let is_declared = roles.sides.is_some() || konect.is_some_and(|[kind, _]| kind == "bip");
    let is_two_mode = is_declared || options.bipartite == Some(true);
    let missing = Missing::new(options, roles.value.is_some());
    let reader = Reader { table, header, roles, missing, is_two_mode };

    let mut edges = reader.read_all(progress)?;
    edges.directed = table.dialect.direction();
    questions::before_numbering(table, header, roles, &edges, progress.part(0.0))?;
    let case = options.case;
    let nodes = edges.number(is_two_mode, case, progress).map_err(|fault| reader.locate(fault))?;
    questions::on_first_row(table, header, roles, &edges, &nodes)?;
    ends::check(table, header, roles, &edges, &nodes, progress.part(0.0))?;
    questions::on_zeros(table, header, roles, &edges, &nodes, progress.part(0.0))?;
    Ok(edges.with_nodes(nodes))
}

impl Reader<'_> {
    fn read_all(&self, progress: Progress) -> Parsed<Edges> {
        let (table, roles) = (self.table, self.roles);
        let rows = &table.head[self.header.first_edge..];
        let records = match (&table.body, rows.first()) {
            (_, None) => return Ok(Edges::default()),
            (Body::Text(records), _) => records,
            (Body::Frame(frame), _) => {
                let numbered = self
                    .is_plain()
                    .then(|| frame.numbered_edges(roles.ends, roles.weight, table.options));
                if let Some(edges) = numbered.transpose()?.flatten() {
                    return Ok(edges);
                }
                let (mut edges, mut picker) = (Edges::default(), Picker::new(table.options));
                let value =
                    roles.value.filter(|_| roles.weight.is_some() || self.missing.is_stated());
                let others = [value, roles.group, roles.direction].into_iter().flatten();
                let columns: Vec<_> =
                    others.chain(roles.ends).chain(roles.sides.into_iter().flatten()).collect();
                table.scan(1, &columns, progress, |row| {
                    self.push(row, &mut edges, &mut picker).map(|()| true)
                })?;
                return Ok(edges);
            }
        };
        let (text, start) = (records.text(), rows[0].at);
        let is_numbered =
            |row: &Row| roles.ends_of(row).iter().all(|end| small_integer(end).is_some());
        // Each part's names are hashed again when it joins the others, so few parts are best.
        let part_bytes = match rows.iter().all(is_numbered) {
            true => PART_BYTES,
            false => PART_BYTES.max(text.len() / rayon::current_num_threads() + 1),
        };
        let mut bounds = vec![start];
        while let Some(&last) = bounds.last().filter(|&&last| last < text.len()) {
            bounds.push(line_end(text, text.ceil_char_boundary(last + part_bytes)));
        }
        let read = |span: &[usize]| self.read_part(records.between(span[0], span[1], progress));
        let parts: Vec<_> = bounds.par_windows(2).map(read).collect();
        // A part fails also if it ends inside a quoted field, so one pass goes on from the first
        // that fails.
        let mut parts: Vec<_> = parts.into_iter().map_while(Result::ok).collect();
        if parts.len() + 1 < bounds.len() {
            parts.push(read(&[bounds[parts.len()], text.len()])?);
        }
        Ok(Edges::join(parts, progress)?)
    }

    /// Whether the ends and the weight are all that a row can say.
    fn is_plain(&self) -> bool {
        let Roles { group, direction, sides, .. } = *self.roles;
        group.or(direction).is_none() && sides.is_none() && !self.missing.is_stated()
    }

    fn read_part(&self, mut records: Records) -> Parsed<Edges> {
        let (table, roles) = (self.table, self.roles);
        let (mut edges, mut picker) = (Edges::default(), Picker::new(table.options));
        let third = match roles.weight {
            None if table.width == 2 => Some(Third::Absent),
            None if table.width == 3 => Some(Third::Ignored),
            Some(2) if table.width == 3 && roles.decimal == Decimal::Point => Some(Third::Weight),
            _ => None,
        };
        let third = third.filter(|_| {
            let is_repeatable =
                self.header.repeat.iter().any(|names| small_integer(&names[0]).is_some());
            self.is_plain()
                && roles.ends == [0, 1]
                && !b".+-".contains(&table.dialect.delimiter)
                && !table.dialect.has_dicts
                && !is_repeatable
                && (roles.widths[0]..=roles.widths[1]).contains(&table.width)
        });
        edges.make_room(records.lines_left().min(PART_BYTES), roles.weight.is_some())?;
        while records.advance()? {
            self.push(&records.row, &mut edges, &mut picker)?;
            if let Some(third) = third {
                records.take_numbered(third, &mut edges)?;
            }
        }
        Ok(edges)
    }

    #[inline(always)]
    fn push(&self, row: &Row, edges: &mut Edges, picker: &mut Picker) -> Parsed<()> {
        let (roles, options, at) = (self.roles, self.table.options, row.at);
        if self.header.repeat.as_ref().is_some_and(|names| row.fields == *names) {
            return Ok(());
        }
        let ends = roles.ends_of(row);
        let is_absent =
            |end: usize| self.missing.is_name(ends[end], row.is_quoted(roles.ends[end]), at);
        let absent = [is_absent(0)?, is_absent(1)?];
        if absent != [false; 2]
            || roles
                .value
                .is_some_and(|column| self.missing.is_value(row.get(column), roles.decimal))
        {
            self.check_width(row)?;
            for end in (0..2).filter(|&end| !absent[end]) {
                edges.push(ends[end], ends[end])?;
                edges.set_sides([self.sides(row)?[end]; 2]);
                let has_weights = roles.weight.is_some()
                    || (self.table.dialect.has_dicts && options.reads_weights());
                edges.weights.extend(has_weights.then_some(f64::NAN));
                self.push_details(row, edges)?;
            }
            return Ok(());
        }
        if ends[0].is_empty() || ends[1].is_empty() {
            return Err(self.lone_node(row));
        }
        edges.push(ends[0], ends[1])?;
        if self.is_two_mode {
            edges.set_sides(self.sides(row)?);
        }
        if self.table.dialect.has_dicts {
            dicts::assign(picker, row, edges)?;
        } else if let Some(column) = roles.weight {
            edges.push_weight(row.get(column), roles.decimal, ends, options, at)?;
        }
        self.check_width(row)?;
        self.push_details(row, edges)
    }

    #[inline(always)]
    fn push_details(&self, row: &Row, edges: &mut Edges) -> Parsed<()> {
        let roles = self.roles;
        if let Some(column) = roles.group {
            edges.push_group(row.get(column), &roles.names[column], row.at)?;
        }
        if let Some(word) = roles.direction.map(|column| row.get(column)) {
            if direction(word).is_none() && !word.is_empty() {
                let message =
                    format!("the type {} is neither Directed nor Undirected", Quoted(word));
                return Err(invalid(row.at, message));
            }
            edges.directions.push(direction(word));
        }
        Ok(())
    }

    fn sides(&self, row: &Row) -> Parsed<[bool; 2]> {
        let Some([source, target]) = self.roles.sides else { return Ok(Edges::ACROSS) };
        Ok([side(row.get(source), row.at)?, side(row.get(target), row.at)?])
    }

    #[inline(always)]
    fn check_width(&self, row: &Row) -> Parsed<()> {
        let [least, most] = self.roles.widths;
        if row.width >= least && row.fields.len() <= most {
            return Ok(());
        }
        let (count, columns) =
            if row.width < least { (row.width, least) } else { (row.fields.len(), most) };
        Err(invalid(
            row.at,
            format!(
                "the row {} has {count} fields, but the table has {columns} columns; quote any value that \
             holds the delimiter, and give comments a line of their own",
                listed(&row.fields)
            ),
        ))
    }

    #[cold]
    fn lone_node(&self, row: &Row) -> Fault {
        let empty = self.roles.ends[usize::from(!row.get(self.roles.ends[0]).is_empty())];
        let (row_text, name) = (listed(&row.fields), Quoted(&self.roles.names[empty]));
        let cause =
            format!("an edge needs two nodes, but the row {row_text} has none under {name}");
        match row.width > empty {
            true => invalid(row.at, cause).advise(
                "to keep a lone node, write a loop or pass {}",
                [Hint::text("missing", "")],
            ),
            false => invalid(row.at, cause)
                .advise("to keep a lone node, write a loop, which names it twice", []),
        }
    }

    /// Finds the row of a name that a fault is about.
    #[cold]
    fn locate(&self, mut fault: Fault) -> Fault {
        if let Some(name) = fault.name.take() {
            _ = self.table.scan(self.header.first_edge, &self.roles.ends, Progress::NONE, |row| {
                fault.at = self.roles.ends_of(row).contains(&&*name).then_some(row.at);
                Ok(fault.at.is_none())
            });
        }
        fault
    }
}
