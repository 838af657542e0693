//! Networks from files, as people have them.
//!
//! A file is loaded whole, unpacked if it is gzipped, and recognised by its content. Each format
//! has one reader, which makes one pass and hands its edges to [`GraphBuilder`] or its entries to
//! [`Matrix`], so time and memory are linear in the size of the text. Where a file has two
//! readings, the result is an [`Error::Ambiguous`] that names the option to settle it. Errors come
//! wrapped in [`Error::InFile`], with the line where there is one.
//!
//! [`GraphBuilder`]: crate::GraphBuilder
//! [`Matrix`]: crate::graph::Matrix

mod attributes;
mod content;
mod fault;
mod format;
mod frame;
mod gexf;
mod gml;
mod graphml;
mod groups;
mod labels;
mod matrix_market;
mod missing;
mod numbers;
mod options;
mod pajek;
mod records;
mod sif;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tudataset;
mod windows;
mod xml;

use std::path::Path;

pub use format::Format;
#[doc(hidden)]
pub use frame::Deferred;
pub use frame::{Column, Frame};
pub use labels::Labels;
pub use options::{Case, ReadOptions, TimeUnit, Weight};
pub use tudataset::{is_tudataset, read_tudataset};

use crate::error::{Hint, Message};
use crate::{Combine, Error, Graph, Progress, Result};
use content::Content;
use fault::Parsed;
use text::Text;

/// The most text that one file may hold, once unpacked.
pub const MAX_BYTES: u64 = 16 << 30;

/// The most fields that one line may hold.
pub const MAX_FIELDS: usize = 1_000_000;

/// The deepest that XML elements or GML lists may nest.
pub const MAX_DEPTH: usize = 256;

/// A file may declare this many nodes, and one more for each of its bytes.
pub const MAX_UNLISTED_NODES: usize = 1_000_000;

/// The most edges that cumulative graphs may hold together.
pub const MAX_CUMULATIVE_EDGES: usize = 500_000_000;

/// What to read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// A file.
    Path(&'a Path),
    /// What a file would hold.
    Bytes {
        /// What errors call it. An extension hints at the format.
        name: &'a str,
        /// The content, gzipped or not.
        bytes: &'a [u8],
    },
    /// A table in memory.
    Frame(&'a Frame<'a>),
}

/// A graph with what its file called each node.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    /// The graph.
    pub graph: Graph,
    /// One for each node.
    pub labels: Labels,
}

/// The networks of one input.
#[derive(Clone, Debug, PartialEq)]
pub struct Collection {
    /// One for each network: its layer, the start of its window, or its number.
    pub labels: Labels,
    /// Each on its own nodes.
    pub networks: Vec<Network>,
}

/// A result, and how the input was understood.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What was read.
    pub value: T,
    /// A few words for the user, such as `comma-separated edge list (from, to)`.
    pub description: String,
    /// The names of the columns that were used, if the table has names.
    pub columns: Vec<String>,
}

impl<T> Reading<T> {
    fn new(value: T, description: impl Into<String>) -> Self {
        Self { value, description: description.into(), columns: Vec::new() }
    }
}

/// Reads one network.
///
/// ```
/// use netportrait::Progress;
/// use netportrait::read::{Input, ReadOptions, Weight, read_graph};
///
/// let bytes = b"From;To;km\nNew York;Boston;346,5\nBoston;Albany;272";
/// let mut options = ReadOptions::default();
/// options.weight = Weight::Named("km".into());
/// let roads = read_graph(Input::Bytes { name: "roads.csv", bytes }, &options, Progress::NONE)?;
/// assert_eq!(roads.value.labels.name(0), "New York");
/// assert_eq!(roads.value.graph.lengths(1), Some(&[346.5, 272.0][..]));
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn read_graph(
    input: Input,
    options: &ReadOptions,
    progress: Progress,
) -> Result<Reading<Network>> {
    if options.by.is_some() {
        return Err(Error::bad_option("by", "makes several graphs; use read_graphs"));
    }
    let build = |content: Content, options: &ReadOptions, progress: Progress| {
        let network = content.into_network(options, progress)?;
        progress.advance(1.0)?;
        Ok(network)
    };
    read(input, options, progress, build, std::slice::from_ref)
}

/// Reads one network for each value, or each window of values, of the column
/// [`by`](ReadOptions::by).
///
/// ```
/// use netportrait::Progress;
/// use netportrait::read::{Input, Labels, ReadOptions, read_graphs};
///
/// let bytes = b"time source target\n5 a b\n12 b c\n17 c d";
/// let mut options = ReadOptions::default();
/// (options.by, options.window) = (Some("time".into()), Some("10".into()));
/// let read = read_graphs(Input::Bytes { name: "calls", bytes }, &options, Progress::NONE)?;
/// assert_eq!(read.value.labels, Labels::Integers(vec![0, 10]));
/// assert_eq!(read.value.networks[1].graph.num_nodes(), 3);
/// # Ok::<(), netportrait::Error>(())
/// ```
pub fn read_graphs(
    input: Input,
    options: &ReadOptions,
    progress: Progress,
) -> Result<Reading<Collection>> {
    if options.by.is_none() {
        if let Input::Path(path) = input {
            path.metadata().map_err(|source| Error::Io { path: path.into(), source })?;
        }
        let advice = Message::fill("name the column of layers or times with {}", [Hint::any("by")]);
        return Err(Error::invalid(advice));
    }
    read(input, options, progress, groups::split, |collection| &collection.networks)
}

fn read<T>(
    input: Input,
    options: &ReadOptions,
    progress: Progress,
    build: impl Fn(Content, &ReadOptions, Progress) -> Parsed<T>,
    networks: impl Fn(&T) -> &[Network],
) -> Result<Reading<T>> {
    options.check()?;
    let [loading, parsing, building] = [0.2, 0.5, 0.3].map(|share| progress.part(share));
    let finish = |parse: &dyn Fn(&ReadOptions, Progress) -> Parsed<Reading<Content>>| {
        let Reading { value, description, columns } = parse(options, parsing)?;
        let has_edges = matches!(value, Content::Edges(..));
        let value = build(value, options, building)?;
        let is_unasked =
            options.weight == Weight::Unstated && options.weighting.combine != Combine::Count;
        // Complete graphs are rare, so only they pay for a look at weights that nobody asked for.
        if has_edges && is_unasked && networks(&value).iter().all(|read| read.graph.is_complete()) {
            let (probe, idle) =
                (ReadOptions { is_probe: true, ..options.clone() }, progress.part(0.0));
            if let Ok(weighted) = parse(&probe, idle) {
                build(weighted.value, &probe, idle)?;
            }
            idle.check()?;
        }
        Ok(Reading { value, description, columns })
    };
    let text = match input {
        Input::Path(path) => Text::open(path, options, loading)?,
        Input::Bytes { name, bytes } => Text::new(name.into(), bytes.into(), options, loading)?,
        Input::Frame(table) => {
            return finish(&|options, progress| table::read_frame(table, options, progress))
                .map_err(frame::locate);
        }
    };
    finish(&|options, progress| format::parse(&text, options, progress))
        .map_err(|fault| text.locate(fault))
}

/// Fails unless so many `bytes` are to be had, before work that takes them in small pieces.
fn check_memory(bytes: u128, what: &'static str) -> Result<()> {
    const SLIGHT: u128 = 1 << 16;
    if bytes > SLIGHT {
        std::hint::black_box(crate::memory::try_with_capacity::<u8>(bytes, what)?);
    }
    Ok(())
}
