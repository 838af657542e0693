//! What every reader produces, and the one way from there to a graph.

use super::fault::{Parsed, Quoted, invalid};
use super::labels::{Labels, Names};
use super::numbers::{Decimal, is_missing};
use super::{Network, ReadOptions, Weight};
use crate::graph::{Matrix, MatrixOptions};
use crate::{GraphBuilder, Progress, Result};

pub(super) enum Content {
    /// With node indices for ends.
    Edges(Box<Edges>, Labels),
    Matrix(Entries, Labels),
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
}

impl Content {
    pub fn into_network(self, options: &ReadOptions, progress: Progress) -> Result<Network> {
        match self {
            Self::Edges(edges, labels) => {
                let directed = edges.is_directed(options);
                edges.build(labels, directed, options, progress)
            }
            Self::Matrix(entries, labels) => entries.build(labels, options),
        }
    }
}

impl Edges {
    #[inline]
    pub fn push(&mut self, source: &str, target: &str) {
        let ends = [self.names.key(source), self.names.key(target)];
        self.ends.push(ends);
    }

    /// Gives the last edge its weight.
    #[inline]
    pub fn push_weight(
        &mut self,
        text: &str,
        decimal: Decimal,
        [source, target]: [&str; 2],
        at: usize,
    ) -> Parsed<()> {
        let edge = || format!("edge ({}, {})", Quoted(source), Quoted(target));
        let subject = || format!("the weight of {}", edge());
        self.weights.push(match decimal.value(text) {
            Some(weight) if weight >= 0.0 => weight,
            // A loop is dropped, whatever it carries.
            _ if source == target => 0.0,
            _ if is_missing(text) => return Err(invalid(at, format!("{} has no weight", edge()))),
            _ => {
                let weight = decimal.parse(text, at, subject)?;
                let message = format!("{} is {weight}; weights must be zero or more", subject());
                return Err(invalid(at, message));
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

    /// Adds the edges of a later part of the file.
    pub fn append(&mut self, mut later: Self) {
        self.names.adopt(&later.names, later.ends.as_flattened_mut());
        for (name, &at) in later.group_names.texts().zip(&later.group_places) {
            self.group_names.key(name);
            self.group_places.resize(self.group_names.texts().len(), at);
        }
        self.group_names.adopt(&later.group_names, &mut later.groups);
        self.ends.append(&mut later.ends);
        self.weights.append(&mut later.weights);
        self.directions.append(&mut later.directions);
        self.groups.append(&mut later.groups);
    }

    /// For a file whose nodes are the ends of its edges.
    pub fn number(&mut self, progress: Progress) -> Result<Labels> {
        self.names.number(self.ends.as_flattened_mut(), progress)
    }

    pub fn with_labels(self, labels: Labels) -> Content {
        Content::Edges(Box::new(self), labels)
    }

    pub fn is_directed(&self, options: &ReadOptions) -> bool {
        let mut declared = self.directions.iter().map(|one| one.or(self.directed));
        options.directed.unwrap_or_else(|| match self.directions.len() {
            0 => self.directed == Some(true),
            _ => declared.any(|directed| directed == Some(true)),
        })
    }

    /// The edges at `rows`, still on the nodes of the whole file.
    pub fn select(&self, rows: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map_while(|&row| values.get(row as usize)).copied().collect()
        }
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
        labels: Labels,
        directed: bool,
        options: &ReadOptions,
        progress: Progress,
    ) -> Result<Network> {
        if directed {
            self.add_reverses();
        }
        let graph = GraphBuilder::new(labels.len())
            .directed(directed)
            .weights(options.weight.is_wanted().then_some(&self.weights))
            .weighting(options.weighting)
            .names(&|node| labels.name(node))
            .progress(progress)
            .build(&self.ends)?;
        Ok(Network { graph, labels })
    }

    /// Makes two arcs of each edge that the file declares undirected.
    fn add_reverses(&mut self) {
        for row in 0..self.ends.len() {
            let own = self.directions.get(row).copied().flatten();
            if own.or(self.directed) == Some(false) {
                let [source, target] = self.ends[row];
                self.ends.push([target, source]);
                self.weights.extend(self.weights.get(row).copied());
            }
        }
    }
}

impl Entries {
    #[inline]
    pub fn push(&mut self, position: [u32; 2], value: f64) {
        if value != 0.0 {
            self.positions.push(position);
            self.values.push(value);
        }
    }

    fn build(mut self, labels: Labels, options: &ReadOptions) -> Result<Network> {
        let weighted = options.weight.unnamed("a matrix")?;
        let unstated = options.weight == Weight::Unstated && !self.pattern;
        let directed = options.directed.or(self.symmetric.then_some(false));
        if self.symmetric {
            self.mirror();
        }
        let matrix = Matrix::from_entries(labels.len(), &self.positions, &self.values)?;
        let graph = matrix.to_graph(MatrixOptions {
            weighted: (!unstated).then_some(weighted),
            directed,
            weighting: options.weighting,
            name_of: &|node| labels.name(node),
            ..MatrixOptions::default()
        })?;
        Ok(Network { graph, labels })
    }

    /// Fills in the mirror image of each entry that the file does not list itself.
    fn mirror(&mut self) {
        let above = || self.positions.iter().filter(|[row, column]| row < column);
        let lower_only = above().next().is_none();
        let listed: foldhash::HashSet<_> = match lower_only {
            true => foldhash::HashSet::default(),
            false => self.positions.iter().copied().collect(),
        };
        for entry in 0..self.positions.len() {
            let [row, column] = self.positions[entry];
            if row != column && !listed.contains(&[column, row]) {
                self.push([column, row], self.values[entry]);
            }
        }
    }
}
