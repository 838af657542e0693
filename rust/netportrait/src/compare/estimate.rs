//! Estimating the Cramér distance of two large graphs from as few sources as a tolerance allows.

use foldhash::HashMap;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use super::cramer;
use super::jackknife::{self, GROUPS, student_t};
use crate::portrait::{Bins, ShellSizes, Sources};
use crate::{Collection, Error, Graph, Portrait, PortraitOptions, Progress, Result, portraits};

/// Sources are added in multiples of this many, which one search serves at the cost of a few.
const BATCH: usize = 512;

/// A round multiplies the sources by at most this, since the width that it goes by is noisy.
const MAX_GROWTH: f64 = 4.0;

/// The shell sizes of this many sources are held at a time.
const LISTED: usize = 8 * BATCH;

/// The bins of weighted graphs come from a sample of their own, of this many sources each.
const PILOT: usize = 64;

/// What [`estimate_divergence`] aims for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct EstimateOptions {
    /// The largest half-width of the interval; 0.05 by default. 0 asks for the exact value.
    pub tolerance: f64,
    /// The chance that the interval holds the exact value; 0.95 by default.
    pub confidence_level: f64,
    /// Decides which sources are drawn.
    pub seed: u64,
    /// The bins of weighted graphs. The sources must be left to the estimate.
    pub portraits: PortraitOptions,
}

impl Default for EstimateOptions {
    fn default() -> Self {
        Self { tolerance: 0.05, confidence_level: 0.95, seed: 0, portraits: Default::default() }
    }
}

impl EstimateOptions {
    /// Sets [`tolerance`](Self::tolerance).
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets [`confidence_level`](Self::confidence_level).
    pub fn with_confidence_level(self, confidence_level: f64) -> Self {
        Self { confidence_level, ..self }
    }

    /// Sets [`seed`](Self::seed).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn check(&self) -> Result<()> {
        let Self { tolerance, confidence_level: level, .. } = *self;
        let (option, rule) = if !(0.0..).contains(&tolerance) {
            ("tolerance", format!("must be 0 or more, not {tolerance}"))
        } else if !(level > 0.0 && level < 1.0) {
            ("confidence_level", format!("must lie between 0 and 1, such as 0.95, not {level}"))
        } else if self.portraits.sources != Sources::All {
            ("sources", "is chosen by the estimate; leave it out".into())
        } else {
            return Ok(());
        };
        Err(Error::bad_option(option, rule))
    }
}

/// A Cramér distance, and how sure it is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The root of an estimate of `D²` that has no bias, or 0 if that is negative.
    pub value: f64,
    /// The lower and the upper end. Both are the value if all nodes were sources.
    pub confidence_interval: [f64; 2],
    /// How many nodes of each graph were searched from; all of a graph that has no more.
    pub sources: usize,
    /// For weighted graphs, the bins that the estimate holds for.
    pub bin_edges: Option<Vec<f64>>,
}

impl Estimate {
    /// The value of two portraits from all sources.
    pub(crate) fn exact(a: &Portrait, b: &Portrait) -> Self {
        let value = cramer::divergence(a, b);
        Self {
            value,
            confidence_interval: [value; 2],
            sources: a.num_sources().max(b.num_sources()),
            bin_edges: a.bin_edges().map(<[f64]>::to_vec),
        }
    }
}

/// Estimates [`Measure::Cramer`](super::Measure::Cramer) with a confidence interval. It searches from
/// 512 random nodes of each graph, and from more until the interval is within the tolerance. With `s`
/// sources that takes O(s·E) time at worst, and memory for the shell sizes of each source.
///
/// ```
/// use netportrait::compare::{EstimateOptions, estimate_divergence};
/// use netportrait::{Graph, Progress};
///
/// let tree = |children: u32| {
///     let edges: Vec<_> = (1..20_000).map(|node| [node, (node - 1) / children]).collect();
///     Graph::from_edges(20_000, &edges)
/// };
/// let options = EstimateOptions::default().with_seed(1);
/// let estimate = estimate_divergence(&tree(2)?, &tree(5)?, &options, Progress::NONE)?;
/// let [low, high] = estimate.confidence_interval;
/// assert!(low < estimate.value && estimate.value < high && high - low <= 0.1);
/// assert!(estimate.sources < 20_000);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn estimate_divergence(
    a: &Graph,
    b: &Graph,
    options: &EstimateOptions,
    progress: Progress,
) -> Result<Estimate> {
    let graphs = [a, b];
    let mut estimator = Estimator::new(graphs, options, progress.part(0.0))?;
    // The number of rounds is unknown, so each takes most of what is left.
    let mut left = progress;
    while let Some(sources) = estimator.next_sources(left.part(0.0))? {
        for (side, sources) in sources.iter().enumerate() {
            let groups = search_groups(graphs[side], sources, estimator.options(), left.part(0.4));
            estimator.add(side, groups.map_err(|error| error.in_collection(side))?);
        }
        left = left.part(0.2);
    }
    match estimator.estimate() {
        Some(estimate) => left.advance(1.0).map(|()| estimate.clone()),
        None => portraits(&graphs, &options.portraits, left).map(|p| Estimate::exact(&p[0], &p[1])),
    }
}

/// The portraits of `sources`, dealt in turn into the groups of the jackknife.
pub fn search_groups(
    graph: &Graph,
    sources: &[u32],
    options: &PortraitOptions,
    progress: Progress,
) -> Result<Vec<Portrait>> {
    let mut groups = Vec::new();
    for some in sources.chunks(LISTED) {
        let options = options.clone().with_sources(Sources::Nodes(some.to_vec()));
        let share = progress.part(some.len() as f64 / sources.len() as f64);
        let sizes = ShellSizes::of_graph(graph, &options, share)?;
        for group in 0..GROUPS.min(some.len()) {
            progress.check()?;
            let index = |node: &u32| sizes.sources().partition_point(|source| source < node);
            let members = some[group..].iter().step_by(GROUPS);
            let shells: Vec<_> = members.map(|node| sizes.of(index(node))).collect();
            groups.push(sizes.portrait().of_shells(&shells));
        }
    }
    Ok(groups)
}

/// At most `parts` lists of a round's `sources`, whose groups can be searched apart and then added in
/// order.
pub fn split_round(sources: &[u32], parts: usize) -> Vec<Vec<u32>> {
    let len = sources.len().div_ceil(parts.max(1)).max(1).next_multiple_of(GROUPS);
    sources.chunks(len).map(<[u32]>::to_vec).collect()
}

/// An estimate in the making. It names the sources of each round, and takes in their portraits.
#[derive(Debug)]
pub struct Estimator {
    /// With the bins fixed, once there is a round.
    options: EstimateOptions,
    urns: [Urn; 2],
    groups: [Vec<Portrait>; 2],
    /// The sources of a graph after the rounds so far.
    sources: usize,
    estimate: Option<Estimate>,
}

impl Estimator {
    /// Checks the options, and places the bins of weighted graphs.
    pub fn new(graphs: [&Graph; 2], options: &EstimateOptions, progress: Progress) -> Result<Self> {
        options.check()?;
        let weighted = Collection::new(graphs, &options.portraits)?.weighted;
        if let Some(side) = graphs.iter().position(|graph| graph.num_nodes() == 0) {
            return Err(Error::EmptyGraph.in_collection(side));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
        let urns = graphs.map(|graph| Urn::new(graph.num_nodes(), rng.random()));
        let (options, groups) = (options.clone(), Default::default());
        let mut estimator = Self { options, urns, groups, sources: 0, estimate: None };
        let search = &estimator.options.portraits;
        if weighted && search.edges().is_none() && estimator.is_sample(BATCH) {
            let sample = Sources::Sample { count: PILOT, seed: rng.random() };
            let pilot = portraits(&graphs, &search.clone().with_sources(sample), progress)?;
            // Other sources may have longer paths.
            let lower = pilot[0].bin_edges().into_iter().flatten().take(pilot[0].num_rows());
            let edges = lower.copied().chain([f64::INFINITY]).collect();
            estimator.options.portraits.bins = Some(Bins::Edges(edges));
        }
        Ok(estimator)
    }

    /// The options for [`search_groups`].
    pub fn options(&self) -> &PortraitOptions {
        &self.options.portraits
    }

    /// The further sources of each graph, unless there is an [`estimate`](Self::estimate) or it
    /// takes all nodes.
    pub fn next_sources(&mut self, progress: Progress) -> Result<Option<[Vec<u32>; 2]>> {
        let mut wanted = BATCH;
        if self.sources > 0 {
            let estimate = self.judge(progress)?;
            let [low, high] = estimate.confidence_interval;
            let excess = (high - low) / 2.0 / self.options.tolerance;
            if excess <= 1.0 {
                self.estimate = Some(estimate);
                return Ok(None);
            }
            // The width falls with the root of the sources. A little more saves a further round.
            let growth = (1.2 * excess * excess).min(MAX_GROWTH);
            wanted = ((self.sources as f64 * growth) as usize).next_multiple_of(BATCH);
        }
        let more = wanted - self.sources;
        self.sources = wanted;
        Ok(self.is_sample(wanted).then(|| self.urns.each_mut().map(|urn| urn.draw(more))))
    }

    /// Takes in what [`search_groups`] found for the first or the second graph.
    pub fn add(&mut self, side: usize, groups: Vec<Portrait>) {
        self.groups[side].extend(groups);
    }

    /// The result, if a sample was enough.
    pub fn estimate(&self) -> Option<&Estimate> {
        self.estimate.as_ref()
    }

    fn is_sample(&self, sources: usize) -> bool {
        self.options.tolerance > 0.0 && self.urns.iter().any(|urn| sources < urn.len)
    }

    fn judge(&self, progress: Progress) -> Result<Estimate> {
        let level = self.options.confidence_level;
        let squared = jackknife::estimate([&self.groups[0], &self.groups[1]], progress)?;
        let margin = student_t(level) * squared.variance.sqrt();
        // The variance grows with the distance, so samples that happen to be alike understate it.
        // The upper end is therefore set where the margin is even: on the scale of the plain root.
        let growth =
            if squared.plain > 0.0 { margin * margin / (4.0 * squared.plain) } else { 0.0 };
        let root = |by: f64| (squared.value + by).max(0.0).sqrt();
        let [low, value, high] = [-margin, 0.0, margin + growth].map(root);

        // The jackknife knows nothing of a kind of node that no source is of, such as a star's hub.
        // The interval leaves room for the share that a sample misses with the chance 1 − level.
        let blind = |(urn, norm): (&Urn, f64)| {
            let unseen = 1.0 - urn.drawn as f64 / urn.len as f64;
            -libm::log1p(-level) / urn.drawn as f64 * unseen * norm.sqrt().max(1.0)
        };
        let blind = self.urns.iter().zip(squared.norms).map(blind).fold(0.0, f64::max);
        Ok(Estimate {
            value,
            confidence_interval: [low.min(value - blind).max(0.0), high.max(value + blind)],
            sources: self.sources,
            bin_edges: self.options().edges().map(<[f64]>::to_vec),
        })
    }
}

/// Draws nodes without replacement: a Fisher-Yates shuffle that stores only what it has moved.
#[derive(Debug)]
struct Urn {
    len: usize,
    drawn: usize,
    moved: HashMap<u32, u32>,
    rng: ChaCha8Rng,
}

impl Urn {
    fn new(len: usize, seed: u64) -> Self {
        Self { len, drawn: 0, moved: HashMap::default(), rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// So many further nodes, or all that are left.
    fn draw(&mut self, count: usize) -> Vec<u32> {
        let places = self.drawn as u32..self.len.min(self.drawn + count) as u32;
        self.drawn = places.end as usize;
        let draw = |place: u32| {
            let pick = self.rng.random_range(place..self.len as u32);
            let displaced = self.moved.get(&place).copied().unwrap_or(place);
            self.moved.insert(pick, displaced).unwrap_or(pick)
        };
        places.map(draw).collect()
    }
}
