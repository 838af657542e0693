//! What a caller can say about a portrait, and the defaults for the rest.

use super::{Bins, Sources};
use crate::error::{Hint, Message};
use crate::{Error, Result};

const DEFAULT_BINS: &Bins = &Bins::Count(100);
const DEFAULT_MEMORY: usize = 1_000_000_000;
const MIN_MEMORY: usize = 1_000_000;
const MAX_RTOL: f64 = 1e-3;

/// How to make a portrait. All but `sources` concern weighted graphs, and are an error for others.
///
/// ```
/// use netportrait::portrait::{Bins, PortraitOptions, Sources};
///
/// let options = PortraitOptions::default()
///     .with_bins(Bins::Count(30))
///     .with_sources(Sources::Sample { count: 512, seed: 1 });
/// assert_eq!(options.rtol, None);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct PortraitOptions {
    /// The rows of a weighted portrait; 100 bins by default.
    pub bins: Option<Bins>,
    /// Lengths within a factor of `1 + rtol` are one length. By default it is found from the gaps
    /// between the lengths, so that neither their unit nor their rounding matters.
    pub rtol: Option<f64>,
    /// The bytes that path lengths may take up; 1 GB by default. Past what fits, graphs are
    /// searched twice, and then the bins come from a sample of the distinct lengths.
    pub memory: Option<usize>,
    /// The nodes to search from.
    pub sources: Sources,
}

impl PortraitOptions {
    /// Sets [`bins`](Self::bins).
    pub fn with_bins(self, bins: Bins) -> Self {
        Self { bins: Some(bins), ..self }
    }

    /// Sets [`rtol`](Self::rtol).
    pub fn with_rtol(self, rtol: f64) -> Self {
        Self { rtol: Some(rtol), ..self }
    }

    /// Sets [`memory`](Self::memory).
    pub fn with_memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Sets [`sources`](Self::sources).
    pub fn with_sources(self, sources: Sources) -> Self {
        Self { sources, ..self }
    }

    pub(crate) fn bin_rule(&self) -> &Bins {
        self.bins.as_ref().unwrap_or(DEFAULT_BINS)
    }

    /// The edges of the bins, if they do not wait on the lengths.
    pub(crate) fn edges(&self) -> Option<&[f64]> {
        if let Some(Bins::Edges(edges)) = &self.bins { Some(edges) } else { None }
    }

    pub(crate) fn budget(&self) -> usize {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }

    /// Refuses values that are out of range, or that graphs which are not `weighted` cannot follow.
    pub(crate) fn check(&self, weighted: bool) -> Result<()> {
        self.bins.as_ref().map_or(Ok(()), Bins::check)?;
        if let Some(rtol) = self.rtol.filter(|rtol| !(0.0..=MAX_RTOL).contains(rtol)) {
            let rule = format!("must be from 0 to {MAX_RTOL}, not {rtol}");
            return Err(Error::bad_option("rtol", rule));
        }
        if let Some(memory) = self.memory.filter(|&memory| memory < MIN_MEMORY) {
            let rule = format!("is in bytes and must be at least {MIN_MEMORY}, not {memory}");
            return Err(Error::bad_option("memory", rule));
        }
        match self {
            _ if weighted => Ok(()),
            Self { bins: Some(_), .. } => Err(needs_weights("bins")),
            Self { rtol: Some(_), .. } => Err(needs_weights("rtol")),
            Self { memory: Some(_), .. } => Err(needs_weights("memory")),
            _ => Ok(()),
        }
    }
}

pub(crate) fn needs_weights(option: &'static str) -> Error {
    let template = "{} is for weighted graphs, and weights count only on request; pass {}";
    Error::invalid(Message::fill(template, [option, "weight"].map(Hint::any)))
}
