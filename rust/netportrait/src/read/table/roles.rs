//! Which column holds what, and the step from a row to an edge.

use crate::read::ReadOptions;
use crate::read::attributes::direction;
use crate::read::content::Edges;
use crate::read::fault::{Parsed, Quoted, ambiguous, invalid, listed};
use crate::read::numbers::{Decimal, is_missing, is_number};
use crate::{Error, Result};

/// What tells the two ends of an edge apart, alone or around a noun: `from`, `FromNodeId`, `gene1`.
const ENDS: [[&str; 2]; 13] = [
    ["source", "target"],
    ["src", "dst"],
    ["src", "dest"],
    ["src", "tgt"],
    ["from", "to"],
    ["source", "destination"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["sender", "receiver"],
    ["sender", "recipient"],
    ["u", "v"],
    ["i", "j"],
    ["level0", "level1"],
];
const SUFFIXES: [[&str; 2]; 2] = [["1", "2"], ["a", "b"]];
const NOUNS: [&str; 9] =
    ["node", "nodeid", "vertex", "id", "name", "protein", "gene", "interactor", "user"];

/// Names for a column of weights, the surest first.
const WEIGHTS: [&str; 10] = [
    "weight",
    "weights",
    "combinedscore",
    "w",
    "value",
    "score",
    "strength",
    "length",
    "distance",
    "count",
];

/// Names for columns that hold neither ends nor weights.
const OTHERS: [&str; 21] = [
    "",
    "unnamed0",
    "index",
    "id",
    "label",
    "name",
    "nodeid",
    "nodelabel",
    "type",
    "interaction",
    "layer",
    "layerid",
    "layerlabel",
    "t",
    "time",
    "timestamp",
    "date",
    "datetime",
    "year",
    "month",
    "day",
];

/// A name without its case, spaces and punctuation.
pub(super) fn simplified(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns whose simplified names are usual for a source and a target.
pub(super) fn known_ends(names: &[String]) -> Option<[usize; 2]> {
    let find = |parts: [&str; 2]| {
        names.iter().position(|name| name.strip_prefix(parts[0]) == Some(parts[1]))
    };
    let both = |[source, target]: [[&str; 2]; 2]| Some([find(source)?, find(target)?]);
    let bare = || ENDS.iter().find_map(|ends| both(ends.map(|end| [end, ""])));
    let around = |noun: &&str| {
        let before = |ends: &[&str; 2]| both(ends.map(|end| [end, noun]));
        let after = |ends: &[&str; 2]| both(ends.map(|end| [noun, end]));
        ENDS.iter().find_map(before).or_else(|| ENDS.iter().chain(&SUFFIXES).find_map(after))
    };
    bare().or_else(|| NOUNS.iter().find_map(around))
}

#[derive(Clone)]
pub(in crate::read) struct Roles {
    names: Vec<String>,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    group: Option<usize>,
    /// Gephi's column of `Directed` and `Undirected`.
    direction: Option<usize>,
    /// Where the ends are only taken to be the first two of three columns: the third, which must
    /// then have numbers.
    pub(super) third: Option<usize>,
    pub(super) decimal: Decimal,
}

impl Roles {
    pub fn of(names: &[String], options: &ReadOptions) -> Result<Self> {
        let simple: Vec<_> = names.iter().map(|name| simplified(name)).collect();
        let position = |name: &str| simple.iter().position(|known| known == name);
        let find = |name: &str| {
            let exact = names.iter().position(|known| known == name);
            exact.or_else(|| position(&simplified(name))).ok_or_else(|| Error::invalid(format!(
                "there is no column {}; the columns are {}. To name them yourself, pass columns=",
                Quoted(name), listed(names)
            )))
        };
        let group = options.by.as_deref().map(find).transpose()?;
        let named_weight = options.weight.name().map(find).transpose()?;
        let is_free = |column: &usize| {
            ![group, named_weight].contains(&Some(*column)) && !OTHERS.contains(&&*simple[*column])
        };
        let free: Vec<_> = (0..names.len()).filter(is_free).collect();
        let unknown: Vec<_> =
            free.iter().copied().filter(|&c| !WEIGHTS.contains(&&*simple[c])).collect();

        // With `to` but no `from`, a column is missing, and no other may stand in for it.
        let has_lone_end =
            ["source", "target", "from", "to"].into_iter().any(|end| position(end).is_some());
        let (ends, third) = match (
            &options.source,
            &options.target,
            known_ends(&simple),
            &unknown[..],
        ) {
            (Some(source), Some(target), ..) => ([find(source)?, find(target)?], None),
            (.., Some(ends), _) => (ends, None),
            (.., &[source, target]) if !has_lone_end => ([source, target], None),
            (.., &[source, target, third]) if free.len() == 3 && !has_lone_end => {
                ([source, target], Some(third))
            }
            _ => {
                return Err(Error::ambiguous(format!(
                    "it is not clear which of the columns {} hold the ends of the edges; name them \
                 with source= and target=",
                    listed(names)
                )));
            }
        };
        if ends[0] == ends[1] {
            return Err(Error::invalid("source= and target= name the same column"));
        }
        let own_weight = || {
            let usual =
                WEIGHTS.iter().filter_map(|name| position(name)).find(|c| !ends.contains(c));
            let mut rest = free.iter().copied().filter(|column| !ends.contains(column));
            usual.or(rest.next().filter(|_| rest.next().is_none())).ok_or_else(|| {
                Error::invalid(format!(
                    "none of the columns {} is known to hold weights; name one with weight=",
                    listed(names)
                ))
            })
        };
        let weight = options.weight.is_wanted().then(|| named_weight.map_or_else(own_weight, Ok));
        Ok(Self {
            names: names.to_vec(),
            ends,
            weight: weight.transpose()?,
            group,
            direction: position("type"),
            third,
            decimal: Decimal::Point,
        })
    }

    /// The columns that [`push`](Self::push) looks at.
    pub fn needed(&self) -> Vec<usize> {
        let others = [self.weight, self.group, self.direction, self.third];
        self.ends.into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// Whether a row of two fields is a whole edge.
    pub(super) fn needs_only_a_pair(&self) -> bool {
        self.ends == [0, 1] && [self.weight, self.group, self.direction] == [None; 3]
    }

    pub fn describe(&self) -> String {
        let used = self.ends.into_iter().chain(self.weight).chain(self.group);
        let used: Vec<_> =
            used.map(|column| self.names[column].escape_debug().to_string()).collect();
        used.join(", ")
    }

    /// A column called "type" holds directions only if it does so in the first row.
    pub fn settle_direction(&mut self, first: &[impl AsRef<str>]) {
        let holds_one =
            |&column: &usize| first.get(column).and_then(|word| direction(word.as_ref())).is_some();
        self.direction = self.direction.filter(holds_one);
    }

    #[inline(always)]
    pub fn push(&self, fields: &[impl AsRef<str>], edges: &mut Edges, at: usize) -> Parsed<()> {
        let field = |column: usize| fields.get(column).map_or("", AsRef::as_ref);
        let ends = [field(self.ends[0]), field(self.ends[1])];
        if ends[0].is_empty() || ends[1].is_empty() {
            let name = &self.names[self.ends[usize::from(!ends[0].is_empty())]];
            return Err(invalid(
                at,
                format!(
                    "an edge needs two nodes, but the row {} has none under {}",
                    listed(fields),
                    Quoted(name)
                ),
            ));
        }
        edges.push(ends[0], ends[1]);
        if let Some(column) = self.weight {
            edges.push_weight(field(column), self.decimal, ends, at)?;
        } else if let Some(third) = self.third.map(field)
            && !is_missing(third)
            && !is_number(third)
        {
            return Err(ambiguous(
                at,
                format!(
                    "the third field, {}, is no weight, so it is not clear which two are nodes; name \
                 the columns, as in columns=\"source,target,type\", or quote names with spaces",
                    Quoted(third)
                ),
            ));
        }
        if let Some(column) = self.group {
            edges.push_group(field(column), &self.names[column], at)?;
        }
        if let Some(column) = self.direction {
            let directed = direction(field(column));
            if directed.is_none() && !field(column).is_empty() {
                let message = format!(
                    "the type {} is neither Directed nor Undirected",
                    Quoted(field(column))
                );
                return Err(invalid(at, message));
            }
            edges.directions.push(directed);
        }
        Ok(())
    }
}
