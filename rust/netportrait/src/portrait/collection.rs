//! Graphs and ready portraits together, checked to be comparable.

use std::borrow::Cow;

use super::{Bins, Portrait, PortraitOptions, Sources, portraits};
use crate::error::{Hint, Message, Part};
use crate::{Error, Graph, Progress, Result};

/// A member of a [`Collection`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Item<'a> {
    /// A graph that is still to be searched.
    Graph(&'a Graph),
    /// A ready portrait.
    Portrait(&'a Portrait),
}

impl<'a> From<&'a Graph> for Item<'a> {
    fn from(graph: &'a Graph) -> Self {
        Self::Graph(graph)
    }
}

impl<'a> From<&'a Portrait> for Item<'a> {
    fn from(portrait: &'a Portrait) -> Self {
        Self::Portrait(portrait)
    }
}

impl<'a> Item<'a> {
    /// The graph, if this is one.
    pub fn graph(self) -> Option<&'a Graph> {
        if let Self::Graph(graph) = self { Some(graph) } else { None }
    }

    /// The portrait, if this is one.
    pub fn portrait(self) -> Option<&'a Portrait> {
        if let Self::Portrait(portrait) = self { Some(portrait) } else { None }
    }

    fn is_weighted(self) -> bool {
        match self {
            Self::Graph(graph) => graph.is_weighted(),
            Self::Portrait(portrait) => portrait.bin_edges().is_some(),
        }
    }
}

/// Graphs, ready portraits or both, with the options for the portraits that are still to be made.
///
/// ```
/// use netportrait::portrait::Item;
/// use netportrait::{Collection, Comparison, Graph, PortraitOptions, Progress, portrait};
///
/// let options = PortraitOptions::default();
/// let path = Graph::from_edges(3, &[[0, 1], [1, 2]])?;
/// let stored = portrait(&path, &options, Progress::NONE)?;
/// let both = Collection::new([Item::from(&stored), Item::from(&path)], &options)?;
/// assert_eq!(both.matrix(Comparison::default(), Progress::NONE)?[(0, 1)], 0.0);
/// # Ok::<(), netportrait::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection<'a> {
    pub(crate) items: Vec<Item<'a>>,
    pub(crate) options: &'a PortraitOptions,
    pub(crate) weighted: bool,
}

impl<'a> Collection<'a> {
    /// Refuses items that cannot be compared, and options that they cannot follow.
    pub fn new(
        items: impl IntoIterator<Item = impl Into<Item<'a>>>,
        options: &'a PortraitOptions,
    ) -> Result<Self> {
        let items: Vec<Item> = items.into_iter().map(Into::into).collect();
        let weighted = check_alike(items.iter().copied())?;
        options.check(weighted || items.is_empty())?;
        let collection = Self { items, options, weighted };
        collection.check_ready()?;
        Ok(collection)
    }

    /// The portrait of each item. Weighted graphs get the bins of any ready portrait, or else share
    /// new ones, so all can be compared.
    pub fn portraits(&self, progress: Progress) -> Result<Vec<Cow<'a, Portrait>>> {
        let (positions, graphs) = self.graphs();
        let made = portraits(&graphs, &self.search_options(), progress);
        let mut made =
            made.map_err(|error| error.renumbered(|index| positions[index]))?.into_iter();
        let portrait = |item: &Item<'a>| match item.portrait() {
            Some(ready) => Some(Cow::Borrowed(ready)),
            None => made.next().map(Cow::Owned),
        };
        Ok(self.items.iter().filter_map(portrait).collect())
    }

    /// The items that are graphs: their positions, and themselves.
    pub(crate) fn graphs(&self) -> (Vec<usize>, Vec<&'a Graph>) {
        let graph = |(position, item): (usize, &Item<'a>)| Some((position, item.graph()?));
        self.items.iter().enumerate().filter_map(graph).unzip()
    }

    /// The options under which a graph gets the rows of the ready portraits.
    pub(crate) fn search_options(&self) -> Cow<'a, PortraitOptions> {
        match self.ready().next().and_then(|(_, ready)| ready.bin_edges().zip(ready.rtol())) {
            None => Cow::Borrowed(self.options),
            Some((edges, rtol)) => Cow::Owned(
                self.options.clone().with_bins(Bins::Edges(edges.into())).with_rtol(rtol),
            ),
        }
    }

    fn ready(&self) -> impl Iterator<Item = (usize, &'a Portrait)> + Clone {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.portrait()?)))
    }

    /// Options that a finished portrait cannot follow must not pass in silence.
    fn check_ready(&self) -> Result<()> {
        let Some((index, first)) = self.ready().next() else { return Ok(()) };
        let PortraitOptions { bins, rtol, memory, sources } = self.options;
        let has_graphs = self.items.iter().any(|item| item.graph().is_some());
        let has_its_rows = |bins: &Bins| match bins {
            Bins::Count(count) => *count == first.num_rows(),
            Bins::Edges(edges) => Some(&edges[..]) == first.bin_edges(),
            _ => false,
        };
        // A long stream of graphs is turned into portraits as it comes.
        let is_drawn_so = |(_, ready): (usize, &Portrait)| matches!(*sources, Sources::Sample { count, .. } if count.min(ready.num_nodes()) == ready.num_sources());
        let option = if !bins.as_ref().is_none_or(has_its_rows) {
            "bins"
        } else if rtol.is_some_and(|rtol| Some(rtol) != first.rtol()) {
            "rtol"
        } else if memory.is_some() && !has_graphs {
            "memory"
        } else if *sources != Sources::All && !has_graphs && !self.ready().any(is_drawn_so) {
            "sources"
        } else {
            return Ok(());
        };
        let template = "{} is a portrait that was made otherwise; pass its graph, or leave out {}";
        Err(Error::invalid(Message::fill(template, [Part::Graph(index), Hint::any(option).into()])))
    }
}

/// Whether `items` are weighted. A mix is an error, and so are portraits on different bins.
pub(crate) fn check_alike<'a>(items: impl Iterator<Item = Item<'a>> + Clone) -> Result<bool> {
    let find = |weighted| items.clone().position(|item| item.is_weighted() == weighted);
    let weighted = match (find(true), find(false)) {
        (Some(with), Some(without)) => {
            let template = "{} is weighted and {} is not; give weights to all or to none";
            return Err(Error::invalid(Message::fill(template, [with, without].map(Part::Graph))));
        }
        (with, _) => with.is_some(),
    };
    let mut ready = items.enumerate().filter_map(|(index, item)| Some((index, item.portrait()?)));
    if let Some((first, portrait)) = ready.next()
        && let Some((second, _)) = ready.find(|(_, other)| !other.has_rows_of(portrait))
    {
        let cause = "{} and {} have different bin edges or rtol";
        return Err(Error::invalid(Message::fill(cause, [first, second].map(Part::Graph))).advise(
            "compare the graphs themselves, make the portraits together, or give them the same {}",
            [Hint::any("bins")],
        ));
    }
    Ok(weighted)
}
