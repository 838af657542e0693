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
pub use frame::{Column, Frame};
pub use labels::Labels;
pub use options::{ReadOptions, Weight};
pub use tudataset::{is_tudataset, read_tudataset};

use crate::{Error, Graph, Progress, Result};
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
    /// A table of edges in memory.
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
pub struct Reading<T> {
    /// What was read.
    pub value: T,
    /// A few words for the user, such as `comma-separated edge list (from, to)`.
    pub description: String,
}

/// Reads one network.
///
/// ```
/// use netportrait::Progress;
/// use netportrait::read::{Input, ReadOptions, Weight, read_graph};
///
/// let bytes = b"From;To;km\nNew York;Boston;346,5\nBoston;Albany;272";
/// let options = ReadOptions { weight: Weight::Named("km".into()), ..Default::default() };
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
    if options.by.is_some() || options.window.is_some() || options.cumulative {
        return Err(Error::invalid(
            "by=, window= and cumulative= make several graphs; use read_graphs",
        ));
    }
    read(input, options, progress, |content, progress| {
        let network = content.into_network(options, progress)?;
        progress.advance(1.0)?;
        Ok(network)
    })
}

/// Reads one network for each value, or each window of values, of the column
/// [`by`](ReadOptions::by).
///
/// ```
/// use netportrait::Progress;
/// use netportrait::read::{Input, Labels, ReadOptions, read_graphs};
///
/// let bytes = b"time source target\n5 a b\n12 b c\n17 c d";
/// let (by, window) = (Some("time".into()), Some("10".into()));
/// let options = ReadOptions { by, window, ..Default::default() };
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
        return Err(Error::invalid("name the column of layers or times with by="));
    }
    read(input, options, progress, |content, progress| groups::split(content, options, progress))
}

fn read<T>(
    input: Input,
    options: &ReadOptions,
    progress: Progress,
    finish: impl FnOnce(Content, Progress) -> Parsed<T>,
) -> Result<Reading<T>> {
    options.check()?;
    let [loading, parsing, building] = [0.2, 0.5, 0.3].map(|share| progress.part(share));
    let finish = |parsed: Parsed<Reading<Content>>| {
        let Reading { value, description } = parsed?;
        let value = finish(value, building)?;
        Ok(Reading { value, description })
    };
    let text = match input {
        Input::Path(path) => Text::open(path, options, loading)?,
        Input::Bytes { name, bytes } => Text::new(name.into(), bytes.into(), options, loading)?,
        Input::Frame(frame) => return finish(frame.read(options, parsing)).map_err(frame::locate),
    };
    finish(format::parse(&text, options, parsing)).map_err(|fault| text.locate(fault))
}
