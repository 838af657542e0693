//! The nodes at which groups of graphs differ.

use std::cmp::Reverse;

use super::design::Design;
use super::permutations::{Order, check_count, pvalues, score_all};
use super::profiles::{Grouping, Profiles};
use crate::error::{Message, Part};
use crate::portrait::{Sources, shell_sizes};
use crate::{Error, Graph, PortraitOptions, Progress, Result};

/// The settings of a test of each node, for graphs that are all on the same nodes.
///
/// A node's profile in a graph is `sqrt(w) · ln(b)` for each row of the portrait, where `b` counts
/// the nodes in that row or nearer, and `w` is the row's weight in the Cramér distance. Its
/// statistic is the R² of the groups on that profile. Each permutation is scored by the largest R²
/// of any node (Westfall and Young 1993), which controls the family-wise error.
///
/// ```
/// use netportrait::groups::{Design, NodeTest};
/// use netportrait::{Graph, Progress};
///
/// // Nodes 0 and 1 are joined in one group alone. Nodes 2 and 3 are joined in both.
/// let joined = Graph::from_edges(4, &[[0, 1], [2, 3]])?;
/// let apart = Graph::from_edges(4, &[[2, 3]])?;
/// let graphs = [[&joined; 6], [&apart; 6]].concat();
/// let design = Design::new("aaaaaabbbbbb".chars());
/// let result = NodeTest::default().run(&graphs, &design, Progress::NONE)?;
/// assert!(result.pvalue[0] < 0.01 && result.pvalue[2] == 1.0);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeTest {
    /// The number of permutations, from 1 to [`MAX_RESAMPLES`](super::MAX_RESAMPLES); 999 by default.
    pub n_resamples: usize,
    /// Equal seeds give equal results.
    pub seed: u64,
    /// The bins that weighted graphs share. Every node must be a source.
    pub portraits: PortraitOptions,
}

impl Default for NodeTest {
    fn default() -> Self {
        Self { n_resamples: 999, seed: 0, portraits: PortraitOptions::default() }
    }
}

/// The outcome of a [`NodeTest`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeResult {
    /// For each node, the share of its profile's variation that the groups explain. It is 0 if the
    /// profile is the same in all graphs.
    pub r_squared: Vec<f64>,
    /// For each node, a p-value that is already corrected for testing all nodes.
    pub pvalue: Vec<f64>,
    /// The largest R² of any node under each permutation.
    pub null_distribution: Vec<f64>,
}

impl NodeTest {
    /// Tests graphs in which each node has the same number.
    ///
    /// This costs the graphs' portraits. Then each permutation takes one addition, and the test 12
    /// bytes, for each graph, node and row.
    pub fn run(
        &self,
        graphs: &[&Graph],
        design: &Design,
        progress: Progress,
    ) -> Result<NodeResult> {
        self.test(graphs, |_, node| node, design, progress)
    }

    /// Tests graphs that number their nodes differently. Node `i` of the result is the node
    /// `numbers[g][i]` of graph `g`.
    pub fn run_matched(
        &self,
        graphs: &[&Graph],
        numbers: &[&[u32]],
        design: &Design,
        progress: Progress,
    ) -> Result<NodeResult> {
        for (index, graph) in graphs.iter().enumerate() {
            let mut sorted = numbers.get(index).map_or(Vec::new(), |numbers| numbers.to_vec());
            sorted.sort_unstable();
            if !sorted.into_iter().eq(0..graph.num_nodes() as u32) {
                let error = Error::bad_option("numbers", "must list each node once");
                return Err(error.in_collection(index));
            }
        }
        self.test(graphs, |graph, node| numbers[graph][node] as usize, design, progress)
    }

    fn test(
        &self,
        graphs: &[&Graph],
        number: impl Fn(usize, usize) -> usize + Sync,
        design: &Design,
        progress: Progress,
    ) -> Result<NodeResult> {
        self.check(graphs, design)?;
        let num_nodes = graphs[0].num_nodes();
        let sizes = shell_sizes(graphs, &self.portraits, progress.part(0.7))?;
        let profiles = Profiles::new(&sizes, num_nodes, number, progress.part(0.05))?;
        drop(sizes);

        // The sum of the first group is free, so the largest goes first.
        let mut groups = design.groups.members.clone();
        groups.sort_by_key(|members| Reverse(members.len()));
        let permuted = |order: &Order| -> Grouping {
            groups.iter().map(|places| places.iter().map(|&i| order[i]).collect()).collect()
        };
        let tiles = 0..profiles.num_tiles();
        let largest = |orders: &[Order], progress: Progress| {
            let groupings: Vec<_> = orders.iter().map(permuted).collect();
            let mut largest = vec![0.0_f64; orders.len()];
            for tile in tiles.clone() {
                for (top, nodes) in
                    largest.iter_mut().zip(profiles.r_squared(tile, &groupings, progress)?)
                {
                    *top = nodes.as_flattened().iter().fold(*top, |top, &r| top.max(r)).min(1.0);
                }
            }
            progress.advance(1.0).map(|()| largest)
        };
        let mut null_distribution =
            score_all(design, self.n_resamples, self.seed, progress.part(0.25), largest)?;
        null_distribution.remove(0);

        let mut r_squared = Vec::new();
        for tile in tiles {
            let nodes = profiles.r_squared(tile, std::slice::from_ref(&groups), progress)?[0];
            r_squared.extend(nodes.as_flattened().iter().map(|r| r.min(1.0)));
        }
        r_squared.truncate(num_nodes);
        let pvalue = r_squared.iter().copied().map(pvalues(null_distribution.clone())).collect();
        Ok(NodeResult { r_squared, pvalue, null_distribution })
    }

    fn check(&self, graphs: &[&Graph], design: &Design) -> Result<()> {
        check_count(self.n_resamples)?;
        design.check(graphs.len())?;
        if !design.covariates.is_empty() {
            return Err(Error::bad_option("covariates", "cannot be used in a test of nodes"));
        }
        if self.portraits.sources != Sources::All {
            return Err(Error::bad_option("sources", "cannot be used in a test of every node"));
        }
        match graphs.iter().position(|graph| graph.num_nodes() != graphs[0].num_nodes()) {
            None => Ok(()),
            Some(other) => Err(Error::invalid(Message::fill(
                "{} and {} have different numbers of nodes; a test of nodes needs the same in all",
                [0, other].map(Part::Graph),
            ))),
        }
    }
}
