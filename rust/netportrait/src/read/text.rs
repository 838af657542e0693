//! From a file to its text, and from an offset in the text back to a line.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;
use quick_xml::events::Event;
use rayon::prelude::*;

use super::fault::{Fault, Parsed, invalid};
use super::{MAX_BYTES, MAX_UNLISTED_NODES, ReadOptions, check_memory};
use crate::error::Hint;
use crate::memory::check_installed;
use crate::{Error, Portrait, Progress, Result};

/// How much is read between two looks at the [`Progress`].
const STRIDE: usize = 1 << 20;

/// All threads read a file of this size, and each takes this much at a time.
const PARALLEL_BYTES: u64 = 1 << 23;

/// How files start that hold no text, and what to do about each.
const NOT_TEXT: [(&[u8], &str); 14] = [
    (Portrait::MAGIC, "a saved portrait, not a network"),
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "a workbook; save the sheet as CSV"),
    (b"BZh91AY", "packed with bzip2; unpack it first"),
    (b"\xfd7zXZ", "packed with xz; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"),
    (b"PAR1\x15", "in Parquet format; save it as CSV"),
    (b"MATLAB ", "in MATLAB's format; save it as CSV"),
    (b"\x93NUMPY", "in NumPy's format; save it as CSV"),
    (b"RDX2\n", FROM_R),
    (b"RDX3\n", FROM_R),
    (b"RDA3\n", FROM_R),
    (b"X\n\0\0\0\x02", FROM_R),
    (b"X\n\0\0\0\x03", FROM_R),
];

const FROM_R: &str = "an R workspace or object, which is not supported; in R, save a table or matrix \
    with write.csv, or a graph with igraph's write_graph";

pub(super) struct Text {
    pub name: String,
    pub content: String,
}

impl Text {
    pub fn open(path: &Path, options: &ReadOptions, progress: Progress) -> Result<Self> {
        let name = path.display().to_string();
        let failed = |source| Error::Io { path: path.into(), source };
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        let is_large = (PARALLEL_BYTES..=MAX_BYTES).contains(&size);
        let bytes = match is_large {
            true => read_in_parts(path, size as usize, progress)?,
            false => read_all(file, size, &name, failed, progress)?,
        };
        Self::new(name, bytes.into(), options, progress)
    }

    pub fn new(
        name: String,
        mut bytes: Cow<[u8]>,
        options: &ReadOptions,
        progress: Progress,
    ) -> Result<Self> {
        let refuse = |message| Fault::from(Error::invalid(message)).in_file(&name, None);
        if bytes.starts_with(b"\x1f\x8b") {
            let damaged =
                |error| refuse(format!("the gzip data is damaged or cut short ({error})"));
            bytes = read_all(MultiGzDecoder::new(&*bytes), 0, &name, damaged, progress)?.into();
        }
        if let Some((_, what)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
            return Err(refuse(format!("the file is {what}")));
        }
        let encoding = match &options.encoding {
            None => declared_encoding(&bytes).unwrap_or(UTF_8),
            Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
                refuse(format!("unknown encoding {label:?}; try \"windows-1252\""))
            })?,
        };
        // Plain UTF-8 keeps its buffer, which halves the memory that a large file takes.
        let is_plain = encoding == UTF_8 && Encoding::for_bom(&bytes).is_none();
        check_memory(
            if matches!(bytes, Cow::Owned(_)) { 0 } else { bytes.len() as u128 },
            "the text of the file",
        )?;
        let plain = if is_plain {
            String::from_utf8(bytes.into_owned()).map_err(|error| error.into_bytes().into())
        } else {
            Err(bytes)
        };
        let (content, encoding, malformed) = match plain {
            Ok(content) => (content, encoding, false),
            Err(bytes) => {
                check_memory(3 * bytes.len() as u128, "the text of the file")?;
                let (content, encoding, malformed) = encoding.decode(&bytes);
                (content.into_owned(), encoding, malformed)
            }
        };
        let text = Self { name, content };
        let bad = malformed.then(|| text.content.find('\u{fffd}')).flatten();
        if let Some(at) =
            bad.or_else(|| find(text.content.as_bytes(), |part| memchr::memchr(0, part)))
        {
            let cause = format!("the line has a NUL or is not {} text", encoding.name());
            let hint = Hint::text("encoding", "windows-1252");
            return Err(
                text.locate(invalid(at, cause).advise("name any other encoding, as in {}", [hint]))
            );
        }
        progress.advance(1.0)?;
        Ok(text)
    }

    pub fn locate(&self, fault: Fault) -> Error {
        let line = fault.at.map(|at| {
            let bytes = self.content.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[..at.min(bytes.len())]);
            1 + ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).count()
        });
        fault.in_file(&self.name, line)
    }
}

fn read_in_parts(path: &Path, size: usize, progress: Progress) -> Result<Vec<u8>> {
    let (what, part) = ("the text of the file", PARALLEL_BYTES as usize);
    check_installed(size as u128, what)?;
    // Zeroed memory is not touched until a thread reads into it.
    let mut bytes = bytemuck::try_zeroed_vec(size)
        .map_err(|()| Error::OutOfMemory { what, bytes: size as u128 })?;
    bytes.par_chunks_mut(part).enumerate().try_for_each(|(index, bytes)| {
        let mut read = || {
            let mut file = File::open(path)?;
            file.seek(SeekFrom::Start((index * part) as u64))?;
            file.read_exact(bytes)
        };
        read().map_err(|source| Error::Io { path: path.into(), source })?;
        progress.check()
    })?;
    Ok(bytes)
}

/// The encoding that an XML declaration names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut reader = quick_xml::Reader::from_reader(bytes.starts_with(b"<?xml").then_some(bytes)?);
    let Ok(Event::Decl(declaration)) = reader.read_event() else { return None };
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding())
}

fn read_all(
    mut reader: impl Read,
    expected: u64,
    name: &str,
    failed: impl Fn(io::Error) -> Error,
    progress: Progress,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let needed = expected.max(bytes.len() as u64);
        if needed > MAX_BYTES {
            let message = format!("the text is past the limit of {} GiB", MAX_BYTES >> 30);
            return Err(Fault::from(Error::too_large(message)).in_file(name, None));
        }
        let room = usize::try_from(needed).map_or(usize::MAX, |n| n - bytes.len() + STRIDE);
        bytes.try_reserve(room).map_err(|_| Error::OutOfMemory {
            what: "the text of the file",
            bytes: needed.into(),
        })?;
        let mut stride = reader.by_ref().take(STRIDE as u64);
        if stride.read_to_end(&mut bytes).map_err(&failed)? < STRIDE {
            return Ok(bytes);
        }
        progress.check()?;
    }
}

/// Reports a reader's way through its text.
#[derive(Clone)]
pub(super) struct Pace<'a> {
    progress: Progress<'a>,
    reported: usize,
    len: usize,
}

impl<'a> Pace<'a> {
    pub fn new(progress: Progress<'a>, start: usize, len: usize) -> Self {
        Self { progress, reported: start, len }
    }

    #[inline]
    pub fn reach(&mut self, at: usize) -> Result<()> {
        if at < self.reported + STRIDE / 4 {
            return Ok(());
        }
        let step = at - std::mem::replace(&mut self.reported, at);
        self.progress.advance(step as f64 / self.len as f64)
    }
}

/// Refuses a declared number of nodes that the size of the file cannot account for.
pub(super) fn check_declared(nodes: usize, text: &str, at: usize) -> Parsed<()> {
    let limit = (MAX_UNLISTED_NODES + text.len()).min(crate::graph::MAX_NODES);
    if nodes <= limit {
        return Ok(());
    }
    let message =
        format!("{nodes} nodes are declared; the limit for a file of this size is {limit}");
    Err(Fault::new(at, Error::too_large(message)))
}

/// The first place that `search` finds in any part of `bytes`, on all threads.
pub(super) fn find(bytes: &[u8], search: impl Fn(&[u8]) -> Option<usize> + Sync) -> Option<usize> {
    let parts = bytes.par_chunks(STRIDE).enumerate();
    parts.find_map_first(|(index, part)| Some(index * STRIDE + search(part)?))
}

/// Where the line that holds `at` ends.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end)
}

/// The lines that are not blank, trimmed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty())
}
