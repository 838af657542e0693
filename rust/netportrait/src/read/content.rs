//! What every reader produces, and the one way from there to a graph.

use rayon::prelude::*;

use super::fault::{Parsed, Quoted, invalid};
use super::labels::{Labels, Names};
use super::numbers::{Decimal, is_missing};
use super::options::Case;
use super::{Network, ReadOptions, Weight};
use crate::error::Hint;
use crate::graph::{Matrix, MatrixOptions, Negative};
use crate::memory::{try_filled_in_parallel, try_reserve};
use crate::{Error, GraphBuilder, Progress, Result};

/// Lists grow by at least this many edges at a time, which is when memory can be refused.
const GROWTH: usize = 1 << 12;

pub(super) enum Content {
    /// With node indices for ends.
    Edges(Box<Edges>, Nodes),
    Matrix(Entries, Labels),
}

pub(super) struct Nodes {
    pub labels: Labels,
    pub sides: Option<Vec<bool>>,
}

/// Edges in the order of the file. Each list beside `ends` is as long as it, or empty.
#[derive(Default)]
pub(super) struct Edges {
    pub names: Names,
    /// Keys of `names` at first, and node indices in a [`Content`].
    pub ends: Vec<[u32; 2]>,
    pub weights: Vec<f64>,
    /// Whether the file declares its edges directed.
    pub directed: Option<bool>,
    /// The same for single edges, which counts for more.
    pub directions: Vec<Option<bool>>,
    /// In a two-mode table, the sides of the ends. Edges past its end go [across](Self::ACROSS).
    sides: Vec<[bool; 2]>,
    pub group_names: Names,
    /// Keys of `group_names`.
    pub groups: Vec<u32>,
    /// Where each name of `group_names` first stands, unless it is a small integer.
    pub group_places: Vec<usize>,
}

/// The entries of a matrix that are not zero.
#[derive(Default)]
pub(super) struct Entries {
    pub positions: Vec<[u32; 2]>,
    pub values: Vec<f64>,
    /// Whether the file gives no values, so that a repeated position is no weight.
    pub pattern: bool,
    /// Whether the file declares the matrix symmetric.
    pub symmetric: bool,
    /// Whether it declares the edges directed.
    pub directed: bool,
    /// The numbers of rows and columns of a two-mode matrix.
    pub shape: Option<[usize; 2]>,
}

impl Content {
    pub fn into_network(self, options: &ReadOptions, progress: Progress) -> Result<Network> {
        match self {
            Self::Edges(edges, nodes) => {
                let directed = edges.is_directed(options);
                edges.build(nodes, directed, options, progress)
            }
            Self::Matrix(entries, labels) => entries.build(labels, options),
        }
    }
}

impl From<Labels> for Nodes {
    fn from(labels: Labels) -> Self {
        Self { labels, sides: None }
    }
}

impl Nodes {
    pub fn select(&self, indices: &[u32]) -> Self {
        let sides = self.sides.as_ref().map(|sides| pick(sides, indices));
        Self { labels: self.labels.select(indices), sides }
    }
}

fn pick<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map_while(|&index| values.get(index as usize)).copied().collect()
}

impl Edges {
    /// The sides of the ends of most edges of a two-mode table.
    pub const ACROSS: [bool; 2] = [false, true];

    #[inline]
    pub fn push(&mut self, source: &str, target: &str) -> Result<()> {
        let ends = [self.names.key(source), self.names.key(target)];
        self.push_ends(ends)
    }

    #[inline(always)]
    pub fn push_ends(&mut self, ends: [u32; 2]) -> Result<()> {
        self.ends.push(ends);
        if self.ends.len().is_multiple_of(GROWTH) { self.grow() } else { Ok(()) }
    }

    /// Makes room in all that is in use, so that pushing needs no checks of its own.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        fn grow<T>(list: &mut Vec<T>) -> Result<()> {
            try_reserve(list, if list.is_empty() { 0 } else { GROWTH + 1 }, "the list of edges")
        }
        grow(&mut self.ends)?;
        grow(&mut self.weights)?;
        grow(&mut self.directions)?;
        grow(&mut self.sides)?;
        grow(&mut self.groups)?;
        grow(&mut self.group_places)?;
        self.names.make_room(2 * GROWTH)?;
        self.group_names.make_room(GROWTH)
    }

    pub fn make_room(&mut self, edges: usize, has_weights: bool) -> Result<()> {
        let edges = if edges < GROWTH { edges } else { edges + GROWTH };
        try_reserve(&mut self.ends, edges, "the list of edges")?;
        try_reserve(&mut self.weights, edges * usize::from(has_weights), "the weights")
    }

    /// Gives the ends of the last edge their sides.
    pub fn set_sides(&mut self, sides: [bool; 2]) {
        if sides != Self::ACROSS {
            self.sides.resize(self.ends.len() - 1, Self::ACROSS);
            self.sides.push(sides);
        }
    }

    /// Gives the last edge its weight.
    #[inline]
    pub fn push_weight(
        &mut self,
        text: &str,
        decimal: Decimal,
        [source, target]: [&str; 2],
        options: &ReadOptions,
        at: usize,
    ) -> Parsed<()> {
        let edge = || format!("edge ({}, {})", Quoted(source), Quoted(target));
        let subject = || format!("the weight of {}", edge());
        self.weights.push(match decimal.value(text) {
            Some(weight) if options.takes_weight(weight) => weight,
            // A loop is dropped, whatever it carries.
            _ if options.is_probe || (source == target && options.bipartite != Some(true)) => {
                f64::NAN
            }
            _ if is_missing(text) => return Err(invalid(at, format!("{} has no weight", edge()))),
            _ => {
                let weight = decimal.parse(text, at, subject)?;
                let cause = format!("{} is {weight}; weights must be zero or more", subject());
                return Err(invalid(at, cause).advise(
                    "pass {} to drop negative ones, or {} to take their size",
                    [Negative::Zero, Negative::Abs].map(|way| Hint::choice("negative", way)),
                ));
            }
        });
        Ok(())
    }

    /// Gives the last edge its layer or time.
    pub fn push_group(&mut self, text: &str, by: &str, at: usize) -> Parsed<()> {
        if text.is_empty() {
            return Err(invalid(at, format!("the edge has no value for {}", Quoted(by))));
        }
        self.groups.push(self.group_names.key(text));
        self.group_places.resize(self.group_names.texts().len(), at);
        Ok(())
    }

    /// The edges of the parts of a file, in their order.
    pub fn join(mut parts: Vec<Self>, progress: Progress) -> Result<Self> {
        let [first, later @ ..] = &mut parts[..] else { return Ok(Self::default()) };
        if later.is_empty() {
            return Ok(std::mem::take(first));
        }
        let mut len = first.ends.len();
        for part in later {
            progress.check()?;
            first.names.adopt(&part.names, part.ends.as_flattened_mut())?;
            for (name, &at) in part.group_names.texts().zip(&part.group_places) {
                first.group_names.key(name);
                first.group_places.resize(first.group_names.texts().len(), at);
            }
            first.group_names.adopt(&part.group_names, &mut part.groups)?;
            if !part.sides.is_empty() {
                first.sides.resize(len, Self::ACROSS);
                first.sides.append(&mut part.sides);
            }
            len += part.ends.len();
        }
        let ends = concatenated(&mut parts, |part| &mut part.ends, progress)?;
        let weights = concatenated(&mut parts, |part| &mut part.weights, progress)?;
        let directions = concatenated(&mut parts, |part| &mut part.directions, progress)?;
        let groups = concatenated(&mut parts, |part| &mut part.groups, progress)?;
        Ok(Self { ends, weights, directions, groups, ..parts.swap_remove(0) })
    }

    /// For a file whose nodes are the ends of its edges. Each side has names of its own.
    pub fn number(
        &mut self,
        is_two_mode: bool,
        case: Option<Case>,
        progress: Progress,
    ) -> Parsed<Nodes> {
        let ends = self.ends.as_flattened_mut();
        if !is_two_mode {
            return Ok(self.names.number(ends, progress)?.with_case(case, ends)?.into());
        }
        let side_of = |end: usize| self.sides.get(end / 2).unwrap_or(&Self::ACROSS)[end % 2];
        let (mut labels, mut sides) = (Labels::default(), Vec::new());
        for side in [false, true] {
            let places = (0..ends.len()).filter(|&end| side_of(end) == side);
            let mut keys = Vec::new();
            try_reserve(&mut keys, ends.len(), "the list of edges")?;
            keys.extend(places.clone().map(|end| ends[end]));
            labels =
                labels.then(self.names.number(&mut keys, progress)?.with_case(case, &mut keys)?);
            places.zip(keys).for_each(|(end, node)| ends[end] = sides.len() as u32 + node);
            sides.resize(labels.len(), side);
        }
        Ok(Nodes { labels, sides: Some(sides) })
    }

    pub fn with_nodes(self, nodes: impl Into<Nodes>) -> Content {
        Content::Edges(Box::new(self), nodes.into())
    }

    pub fn is_directed(&self, options: &ReadOptions) -> bool {
        let mut declared = self.directions.iter().map(|one| one.or(self.directed));
        options.directed.unwrap_or_else(|| match self.directions.len() {
            0 => self.directed == Some(true),
            _ => declared.any(|directed| directed == Some(true)),
        })
    }

    /// Whether each two of three or more `nodes` have an edge, one way or the other.
    pub fn join_every_pair(&self, nodes: &Nodes) -> bool {
        let (len, sides) = (nodes.labels.len(), nodes.sides.as_deref());
        let second = sides.map(|sides| sides.iter().filter(|&&side| side).count());
        let pairs =
            second.map_or(len * len.saturating_sub(1) / 2, |second| second * (len - second));
        let graph = || GraphBuilder::new(len).sides(sides).build(&self.ends);
        self.ends.len() >= pairs && graph().is_ok_and(|graph| graph.is_complete())
    }

    /// The edges at `rows`, still on the nodes of the whole file.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self {
            ends: pick(&self.ends, rows),
            weights: pick(&self.weights, rows),
            directed: self.directed,
            directions: pick(&self.directions, rows),
            ..Self::default()
        }
    }

    pub fn build(
        mut self,
        Nodes { labels, sides }: Nodes,
        directed: bool,
        options: &ReadOptions,
        progress: Progress,
    ) -> Result<Network> {
        if options.bipartite == Some(true) && sides.is_none() {
            return Err(Error::invalid("the file does not say which side each node is on")
                .advise("leave out {}", [Hint::any("bipartite")]));
        }
        if directed {
            self.add_reverses()?;
        }
        let graph = GraphBuilder::new(labels.len())
            .directed(directed)
            .weights(options.weight.is_wanted().then_some(&self.weights))
            .weighting(options.weighting)
            .sides(sides.as_deref().filter(|_| options.bipartite != Some(false)))
            .names(&|node| labels.name(node))
            .progress(progress)
            .build(&self.ends)?;
        if options.is_probe {
            let weighted = self.ends.iter().zip(&self.weights).filter(|([a, b], _)| a != b);
            graph.check_ignoring(&weighted.map(|(_, &weight)| weight).collect::<Vec<_>>())?;
        }
        Ok(Network { graph, labels })
    }

    /// Makes two arcs of each edge that the file declares undirected.
    fn add_reverses(&mut self) -> Result<()> {
        for row in 0..self.ends.len() {
            let own = self.directions.get(row).copied().flatten();
            if own.or(self.directed) == Some(false) {
                let [source, target] = self.ends[row];
                self.push_ends([target, source])?;
                self.weights.extend(self.weights.get(row).copied());
            }
        }
        Ok(())
    }
}

/// Moves one list out of each of the `parts`, into one for all.
fn concatenated<T: Copy + Default + Send + Sync>(
    parts: &mut [Edges],
    list: impl Fn(&mut Edges) -> &mut Vec<T>,
    progress: Progress,
) -> Result<Vec<T>> {
    let lists: Vec<_> = parts.iter_mut().map(|part| std::mem::take(list(part))).collect();
    let len: usize = lists.iter().map(Vec::len).sum();
    let mut all = try_filled_in_parallel(T::default(), len as u128, "the list of edges")?;
    let mut rest = &mut all[..];
    let places: Vec<_> = lists.iter().filter_map(|list| rest.split_off_mut(..list.len())).collect();
    places.into_par_iter().zip(lists).try_for_each(|(place, list)| {
        place.copy_from_slice(&list);
        progress.check()
    })?;
    Ok(all)
}

impl Entries {
    #[inline]
    pub fn push(&mut self, position: [u32; 2], value: f64) -> Result<()> {
        if value != 0.0 {
            if self.values.len() == self.values.capacity() {
                try_reserve(&mut self.positions, 1, "the matrix")?;
                try_reserve(&mut self.values, 1, "the matrix")?;
            }
            self.positions.push(position);
            self.values.push(value);
        }
        Ok(())
    }

    fn build(mut self, labels: Labels, options: &ReadOptions) -> Result<Network> {
        let weighted = options.weight.unnamed("a matrix")?;
        let unstated = options.weight == Weight::Unstated && !self.pattern;
        let declared = (self.symmetric || self.directed).then_some(self.directed);
        if self.symmetric {
            self.mirror()?;
        }
        // Making the rows of a matrix takes twice the memory of its entries.
        super::check_memory(32 * self.values.len() as u128, "the matrix")?;
        let matrix = match self.shape {
            Some(shape) => Matrix::from_incidence(shape, &self.positions, &self.values)?,
            None => Matrix::from_entries(labels.len(), &self.positions, &self.values)?,
        };
        let graph = matrix.to_graph(MatrixOptions {
            weighted: (!unstated).then_some(weighted),
            directed: options.directed.or(declared),
            weighting: options.weighting,
            name_of: &|node| labels.name(node),
            ..MatrixOptions::default()
        })?;
        Ok(Network { graph, labels })
    }

    /// Fills in the mirror image of each entry that the file does not list itself.
    fn mirror(&mut self) -> Result<()> {
        let above = || self.positions.iter().filter(|[row, column]| row < column);
        let lower_only = above().next().is_none();
        let listed: foldhash::HashSet<_> = match lower_only {
            true => foldhash::HashSet::default(),
            false => self.positions.iter().copied().collect(),
        };
        for entry in 0..self.positions.len() {
            let [row, column] = self.positions[entry];
            if row != column && !listed.contains(&[column, row]) {
                self.push([column, row], self.values[entry])?;
            }
        }
        Ok(())
    }
}
