//! A run of the chain, from a graph to a sample of its ensemble.

use indexmap::IndexSet;
use rand::Rng;

use super::moves::{Stub, stubs_of};
use super::trades::{Trader, Trades};
use super::{BATCH, Edges, FreePart, Moves, Swaps, bands};
use crate::graph::Rows;
use crate::onion::peel;
use crate::{Graph, Model, Progress, Result};

/// The default length of a chain, for each link that can move.
const STEPS_PER_EDGE: f64 = 20.0;
/// The same with layers, which refuse more moves.
const LAYERED_STEPS_PER_EDGE: f64 = 60.0;
/// In a crowded group, a round of trades takes the place of this many steps for each link.
const STEPS_PER_ROUND: f64 = 4.0;
/// How often trades and swaps alternate.
const STAGES: u64 = 4;
/// Steps between two reports of progress.
const STEPS_PER_REPORT: u64 = 1 << 14;

/// The chain of one configuration model. Its moves and its length depend on the constraints alone, so
/// a graph and its samples get the same. The `mixing_of_*` benchmarks hold the evidence for the
/// constants.
#[derive(Debug)]
pub(crate) struct Walk {
    free: FreePart,
    start: Edges,
    moves: Moves,
    trades: Trades,
    /// The stubs of each node that trades, at the start.
    traded: Rows<Stub>,
    /// The swaps of a stage, and the trades both before and after them. A stage reads the same
    /// backwards, which keeps the walk reversible.
    stage: [u64; 2],
}

impl Walk {
    /// `None` if the ensemble has no free link. Only [`Model::Cm`] takes a directed graph.
    pub fn new(
        graph: &Graph,
        model: Model,
        steps_per_edge: Option<f64>,
        progress: Progress,
    ) -> Result<Option<Self>> {
        let onion = model.is_layered().then(|| peel(graph, progress)).transpose()?;
        let mut group_of = bands(graph);
        if model != Model::Cm {
            let mut groups = IndexSet::<_, foldhash::fast::FixedState>::default();
            for (node, group) in (0..).zip(&mut group_of) {
                let layer = onion.as_ref().map_or(1, |onion| onion.node_layers()[node as usize]);
                let degree = if model.is_correlated() { graph.neighbors(node).len() } else { 0 };
                *group = groups.insert_full([*group, layer, degree as u32]).0 as u32;
            }
        }
        let free = FreePart::new(graph, group_of, progress)?;
        if free.links.is_empty() {
            return Ok(None);
        }
        let (trades, is_crowded) = Trades::new(&free);
        // Trades cannot reverse a directed triangle, so directed groups keep their swaps.
        let swaps = |group: u32| free.is_directed || !is_crowded[group as usize];
        let moves = Moves::new(graph, &free, onion.as_ref(), swaps);
        let traded = if is_crowded.contains(&true) {
            let stubs = stubs_of(&free, onion.as_ref());
            let stubs = stubs.filter(|(_, stub)| is_crowded[stub.group() as usize]);
            let stubs = stubs.filter(|(_, stub)| !free.is_directed || stub.position % 2 == 0);
            Rows::group(graph.num_nodes(), stubs)
        } else {
            Rows::with_capacity(0, 0)
        };
        progress.check()?;

        let usual = if model.is_layered() { LAYERED_STEPS_PER_EDGE } else { STEPS_PER_EDGE };
        let per_stage = steps_per_edge.unwrap_or(usual) / STAGES as f64;
        let per_step = [moves.movable_links() as f64, trades.per_round() / STEPS_PER_ROUND / 2.0];
        let stage = per_step.map(|count| (per_stage * count).ceil() as u64);
        let start = Edges::new(&free.links, graph.num_nodes(), free.is_directed);
        Ok(Some(Self { free, start, moves, trades, traded, stage }))
    }

    /// The number of swaps attempted and of trades in a run.
    pub fn steps(&self) -> u64 {
        (self.stage[0] + 2 * self.stage[1]).saturating_mul(STAGES)
    }

    /// The edges of a sample.
    pub fn run(&self, rng: &mut impl Rng, progress: Progress) -> Result<Vec<[u32; 2]>> {
        let mut swaps = Swaps::new(self.start.clone(), &self.moves, &self.free.group_of);
        let mut trader = Trader::new(&self.trades, &self.traded);
        let ([num_swaps, num_trades], total) = (self.stage, self.steps() as f64);
        let stage = [(true, num_trades), (false, num_swaps), (true, num_trades)];
        for (is_trading, steps) in (0..STAGES).flat_map(|_| stage) {
            for done in (0..steps).step_by(STEPS_PER_REPORT as usize) {
                let count = (steps - done).min(STEPS_PER_REPORT) as usize;
                if is_trading {
                    for _ in 0..count {
                        progress.check()?;
                        trader.trade(&mut swaps, rng);
                    }
                } else {
                    for done in (0..count).step_by(BATCH) {
                        swaps.step((count - done).min(BATCH), rng);
                    }
                }
                progress.advance(count as f64 / total)?;
            }
        }
        Ok(self.free.edges_with(&swaps.links))
    }
}
