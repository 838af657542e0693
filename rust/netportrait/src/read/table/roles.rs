//! Which column holds what.

use super::Table;
use super::header::{Header, are_default};
use crate::error::Hint;
use crate::read::attributes::direction;
use crate::read::fault::{Fault, Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::numbers::{Decimal, is_fraction, is_number};
use crate::read::records::Row;
use crate::read::{ReadOptions, Weight};

/// What tells the two ends of an edge apart, alone or around a noun: `from`, `FromNodeId`, `gene1`.
/// A pair that stands here in both orders keeps that of its columns.
const ENDS: &str = "source/target src/dst src/dest src/tgt from/to source/destination \
    origin/destination origin/dest sender/receiver sender/recipient u/v i/j level0/level1 ego/alter \
    tail/head parent/child importer/exporter exporter/importer follower/followee pre/post";
const SUFFIXES: [(&str, &str); 2] = [("1", "2"), ("a", "b")];
const NOUNS: &str = "node nodeid vertex id name protein gene interactor user";
const WEIGHTS: &str =
    "weight weights combinedscore w value score strength length distance minutes count";

/// What the columns of a table without a header are called.
const POSITIONS: [&str; 4] = ["source", "target", "weight", "time"];

/// A name without its case, spaces and punctuation.
pub(super) fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_weight(name: &str) -> bool {
    let name = simplified(name);
    WEIGHTS.split(' ').any(|known| known == name)
}

/// The pairs of columns whose names are usual for a source and a target.
pub(super) fn known_pairs(names: &[impl AsRef<str>]) -> Vec<[usize; 2]> {
    let names: Vec<_> = names.iter().map(|name| simplified(name.as_ref())).collect();
    let is_noun = |word: &&str| NOUNS.split(' ').any(|noun| noun == *word);
    let ends = ENDS.split_whitespace().filter_map(|pair| pair.split_once('/'));
    let mut pairs = Vec::new();
    for (source, target) in ends.chain(SUFFIXES) {
        let is_word = !SUFFIXES.contains(&(source, target));
        for (column, name) in names.iter().enumerate() {
            let after =
                name.strip_prefix(source).filter(|n| is_word && (n.is_empty() || is_noun(n)));
            let before = name.strip_suffix(source).filter(is_noun);
            let partner = after.map(|noun| format!("{target}{noun}"));
            let partner = partner.or_else(|| before.map(|noun| format!("{noun}{target}")));
            let other = partner.and_then(|partner| names.iter().position(|name| *name == partner));
            pairs.extend(other.map(|other| [column, other]));
        }
    }
    pairs.sort_unstable_by_key(|&[a, b]| (a.min(b), a.max(b), a));
    pairs.dedup_by(|a, b| a == b || *a == [b[1], b[0]]);
    pairs
}

/// Why two columns are the ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basis {
    /// The caller or the dialect says so.
    Stated,
    KnownPair,
    /// They come first, in a table without names.
    Position,
    /// They come first, under names that say nothing.
    UnknownNames,
    /// The same, and nothing shows that the third is a weight.
    SharedValues,
}

pub(super) struct Roles {
    pub names: Vec<String>,
    /// Whether the names are the file's or the caller's.
    pub are_named: bool,
    pub ends: [usize; 2],
    pub basis: Basis,
    /// The weights, if they are wanted.
    pub weight: Option<usize>,
    /// The weights or, even if those are not wanted, what could be.
    pub value: Option<usize>,
    pub group: Option<usize>,
    /// Gephi's column of `Directed` and `Undirected`.
    pub direction: Option<usize>,
    /// The side of each end, in a two-mode table that has columns for that.
    pub sides: Option<[usize; 2]>,
    /// The columns that could hold nodes, the ends among them.
    pub candidates: Vec<usize>,
    pub decimal: Decimal,
    /// The fewest and the most fields that a row may have.
    pub widths: [usize; 2],
}

impl Roles {
    pub fn of(table: &Table, header: &Header) -> Parsed<Self> {
        let (options, rows) = (table.options, &table.head[header.first_edge..]);
        let at = table.head[header.first_edge.saturating_sub(1)].at;
        let is_index = |name: &String| ["", "unnamed0"].contains(&&*simplified(name));
        let index = usize::from(header.names.first().is_some_and(is_index));
        let own = &header.names[index..];
        let is_stated = options.columns.is_some() || table.dialect.declares_edges();
        let are_named = options.columns.is_some()
            || !(own.is_empty() || (are_default(own) && !names_any(options, own)));

        let width = if header.names.is_empty() { table.width } else { header.names.len() };
        let given = |names: &[String]| {
            // The caller may leave an index out, or name it.
            let skipped = if names.len() < width { index } else { 0 };
            [&header.names[..skipped], names].concat()
        };
        let positions =
            |count: usize| POSITIONS.iter().take(count).map(|&n| n.into()).collect::<Vec<_>>();
        let (names, widths) = match &options.columns {
            Some(names)
                if names.len() > width
                    && !table.head.iter().any(|row| row.width >= names.len()) =>
            {
                let cause =
                    format!("the rows have {width} fields, but {} columns are named", names.len());
                return Err(invalid(at, cause).advise("mend {}", [Hint::any("columns")]));
            }
            Some(names) if header.names.is_empty() => (names.clone(), [names.len(), usize::MAX]),
            Some(names) => (given(names), [names.len(), width.max(names.len())]),
            None if are_named => (header.names.clone(), [width; 2]),
            None if table.dialect.has_dicts => (positions(2), [2, 3]),
            None if is_stated => (positions(4), [2, 4]),
            None => {
                check_unnamed(table, width - index, rows, at)?;
                ([&header.names[..index], &positions(width - index)].concat(), [width; 2])
            }
        };

        let find = |name: &str| find_column(&names, name, at);
        // The names in a dict are no columns.
        let column =
            |name: Option<&str>| name.filter(|_| !table.dialect.has_dicts).map(find).transpose();
        let (group, named) = (column(options.by.as_deref())?, column(options.weight.name())?);
        let is_free = |&column: &usize| ![group, named].contains(&Some(column));
        let skipped = usize::from(index == 1 && is_index(&names[0]));
        let free: Vec<_> = (skipped..names.len()).filter(is_free).collect();
        let is_two_mode = || {
            options.bipartite == Some(true) && rows.iter().all(|row| is_number(row.get(free[2])))
        };
        let pairs = known_pairs(&names);
        let (ends, basis) = match (&options.source, &options.target, &pairs[..], &free[..]) {
            (Some(source), Some(target), ..) => ([find(source)?, find(target)?], Basis::Stated),
            (.., &[ends], _) if are_named || is_stated => (ends, Basis::KnownPair),
            (.., &[ends], _) => (ends, Basis::Position),
            (.., [], _) if lacks_ends(&names[skipped..]) => return Err(which_ends(&names, at)),
            (.., [], &[a, b]) => ([a, b], Basis::UnknownNames),
            (.., [], &[a, b, third]) if named.is_none() => {
                let is_sure = is_weight(&names[third]) || is_two_mode();
                ([a, b], if is_sure { Basis::UnknownNames } else { Basis::SharedValues })
            }
            _ => return Err(which_ends(&names, at)),
        };
        let basis = if is_stated && basis != Basis::SharedValues { Basis::Stated } else { basis };
        if ends[0] == ends[1] {
            let hints = ["source", "target"].map(Hint::any);
            return Err(
                invalid(at, "both ends are one column").advise("give {} and {} one each", hints)
            );
        }

        let exact = |name: &str| names.iter().position(|own| simplified(own) == name);
        let sides = exact("sourceside").zip(exact("targetside")).map(<[usize; 2]>::from);
        let holds_direction =
            |&column: &usize| rows.first().and_then(|row| direction(row.get(column))).is_some();
        let direction =
            exact("type").filter(|column| !ends.contains(column)).filter(holds_direction);
        let is_spare = |column: &usize| {
            !ends.contains(column)
                && direction != Some(*column)
                && !sides.iter().flatten().any(|side| side == column)
        };
        let (weights, spare): (Vec<_>, Vec<_>) =
            free.iter().copied().filter(is_spare).partition(|&column| is_weight(&names[column]));
        let value = match (named, &weights[..], &spare[..]) {
            (Some(column), ..) | (_, &[column], _) => Some(column),
            _ if options.weight == Weight::Own && !table.dialect.has_dicts => {
                let cause = format!(
                    "it is not clear which of the columns {} holds the weights",
                    listed(&names)
                );
                return Err(ambiguous(at, cause).advise("name one with {}", [Hint::any("weight")]));
            }
            (_, [], &[column]) if column > ends[0].max(ends[1]) => Some(column),
            _ => None,
        };
        let unnamed_third = weights.iter().filter(|_| !are_named);
        let mut candidates: Vec<_> =
            ends.iter().chain(&spare).chain(unnamed_third).copied().collect();
        candidates.sort_unstable();
        // Whole numbers under another name are more likely times or layers.
        let is_weighty = |&column: &usize| {
            let is_sure =
                || is_weight(&names[column]) || rows.iter().any(|row| is_fraction(row.get(column)));
            options.weight.is_wanted() || (options.is_probe && is_sure())
        };
        let values = rows.iter().flat_map(|row| value.map(|column| row.get(column)));
        Ok(Self {
            weight: value.filter(is_weighty),
            decimal: Decimal::of(options, values),
            names,
            are_named,
            ends,
            basis,
            value,
            group,
            direction,
            sides,
            candidates,
            widths,
        })
    }

    /// The names of the columns that make the graph.
    pub fn used_names(&self) -> Vec<String> {
        let used = self.ends.into_iter().chain(self.weight).chain(self.group);
        used.map(|column| self.names[column].clone()).collect()
    }

    pub fn ends_of<'r>(&self, row: &'r Row) -> [&'r str; 2] {
        self.ends.map(|end| row.get(end))
    }
}

/// Whether names show that an end is missing: a lone `to`, or the `id` and `label` of a list of nodes.
fn lacks_ends(names: &[String]) -> bool {
    let names: Vec<_> = names.iter().map(|name| simplified(name)).collect();
    let describes = |thing: &str| {
        matches!(names.get(1).and_then(|name| name.strip_prefix(thing)), Some("label" | "name"))
    };
    names.iter().any(|name| name == "from" || name == "to")
        || names.first().and_then(|name| name.strip_suffix("id")).is_some_and(describes)
}

/// Whether the caller speaks of one of these columns.
fn names_any(options: &ReadOptions, names: &[String]) -> bool {
    options.source.as_ref().is_some_and(|source| names.contains(source))
        || [options.weight.name(), options.by.as_deref()]
            .iter()
            .flatten()
            .any(|given| names.iter().any(|n| n == given))
}

/// The column with exactly this name, or else the only one that has it but for case and punctuation.
fn find_column(names: &[String], name: &str, at: usize) -> Parsed<usize> {
    let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..names.len()).filter(|&column| is_match(&names[column])).collect()
    };
    let mut found = matching(&|own| own == name);
    if found.is_empty() && !simplified(name).is_empty() {
        found = matching(&|own| simplified(own) == simplified(name));
    }
    let problem = match found[..] {
        [column] => return Ok(column),
        [] => "there is no column",
        _ => "more than one column is called",
    };
    Err(invalid(at, format!("{problem} {}; the columns are {}", Quoted(name), listed(names)))
        .advise("to name them yourself, pass {}", [Hint::any("columns")]))
}

pub(super) fn which_ends(names: &[String], at: usize) -> Fault {
    let cause = format!(
        "it is not clear which of the columns {} hold the ends of the edges",
        listed(names)
    );
    ambiguous(at, cause).advise("name them with {} and {}", ["source", "target"].map(Hint::any))
}

/// A table without names must have two or three columns, and no title.
fn check_unnamed(table: &Table, width: usize, rows: &[Row], at: usize) -> Parsed<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    let is_lone = first.fields.len() < 2 && table.options.missing.is_none();
    if width < 2 {
        let cause = format!("expected two nodes, but found only {}", listed(&first.fields));
        Err(invalid(at, cause).advise(
            "if something else than spaces, tabs, commas or semicolons separates them, pass {}",
            [Hint::any("delimiter")],
        ))
    } else if table.has_header().is_none() && (is_lone || !table.fits(first)) {
        let cause =
            format!("the row {} does not fit the {width} columns below it", listed(&first.fields));
        let titles = rows.iter().take_while(|row| row.fields.len() != table.width).count();
        let hint = if titles == 1 && at == 0 {
            Hint::number("skip_rows", 1.0)
        } else {
            Hint::any("skip_rows")
        };
        Err(ambiguous(first.at, cause)
            .advise("if it is a title, pass {}; write a lone node as a loop", [hint]))
    } else if width > 3 {
        let cause = format!(
            "the table has {width} columns and no header, so it is not clear which are nodes"
        );
        Err(ambiguous(at, cause).advise(
            "name them, as in {}, or pass {} if the first row does. A matrix that is not square needs {}",
            [Hint::text("columns", "layer,source,target,weight"), Hint::flag("header", true), Hint::flag("bipartite", true)],
        ))
    } else {
        Ok(())
    }
}
