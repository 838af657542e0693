//! The portrait file, version 1. All numbers are little-endian.
//!
//! ```text
//! "NETPORTR"
//! u32  version, nodes, sources, rows, weighted (0 or 1)
//! f64  if weighted: rtol, the longest path, then rows + 1 bin edges
//! u32  for each row: its number of cells, then k and B[l, k] for each, from k = 1 up
//! u32  the CRC-32 of all that comes before
//! ```

use std::{fs::File, io::Read, io::Write, path::Path};

use atomic_write_file::AtomicWriteFile;

use super::lengths::check_edges;
use super::matrix::{Cell, Portrait, Scale};
use crate::graph::{MAX_NODES, Rows};
use crate::{Error, Result};

const VERSION: u32 = 1;
const CUT: &str = "it is cut short";

impl Portrait {
    /// The bytes that every portrait file starts with.
    pub const MAGIC: &[u8; 8] = b"NETPORTR";

    /// Writes the portrait file. Whatever happens, `path` holds the old file or the whole new one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let write = || {
            let mut file = AtomicWriteFile::open(&path)?;
            file.write_all(&self.to_bytes())?;
            file.commit()
        };
        write().map_err(|source| Error::Io { path: path.as_ref().into(), source })
    }

    /// Reads a file that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            // Another kind of file may be huge, so its start is looked at first.
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            Read::take(&mut file, Self::MAGIC.len() as u64).read_to_end(&mut bytes)?;
            if bytes == Self::MAGIC {
                file.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes = read().map_err(|source| Error::Io { path: path.into(), source })?;
        Self::from_bytes(&bytes)
            .map_err(|error| Error::invalid(format!("{}: {error}", path.display())))
    }

    /// The content of the portrait file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Self::MAGIC.to_vec();
        let weighted = usize::from(self.bin_edges().is_some());
        for number in
            [VERSION as usize, self.num_nodes(), self.num_sources(), self.num_rows(), weighted]
        {
            bytes.extend((number as u32).to_le_bytes());
        }
        if let Some((edges, rtol)) = self.bin_edges().zip(self.rtol()) {
            bytes.extend(
                [rtol, self.diameter()].iter().chain(edges).flat_map(|length| length.to_le_bytes()),
            );
        }
        for cells in (0..self.num_rows()).map(|row| self.shells(row)) {
            bytes.extend((cells.len() as u32).to_le_bytes());
            bytes.extend(
                cells.iter().flat_map(|cell| [cell.size, cell.count]).flat_map(u32::to_le_bytes),
            );
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |reason| Error::invalid(format!("the portrait file is damaged: {reason}"));
        let Some(mut reader) = bytes.strip_prefix(Self::MAGIC).map(Reader) else {
            return Err(Error::invalid("this is not a portrait file"));
        };
        match reader.count().map_err(damaged)? {
            VERSION => reader.portrait(bytes).map_err(damaged),
            0 => Err(damaged("its version is 0")),
            version => Err(Error::invalid(format!(
                "the portrait file has format version {version}, and this netportrait reads up to \
                 {VERSION}; upgrade netportrait"
            ))),
        }
    }
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], &'static str> {
        let (first, rest) = self.0.split_first_chunk().ok_or(CUT)?;
        self.0 = rest;
        Ok(*first)
    }

    fn count(&mut self) -> Result<u32, &'static str> {
        self.take().map(u32::from_le_bytes)
    }

    fn length(&mut self) -> Result<f64, &'static str> {
        self.take().map(f64::from_le_bytes)
    }

    /// Nothing is allocated by a declared size, so a false one only runs into the end.
    fn portrait(&mut self, file: &[u8]) -> Result<Portrait, &'static str> {
        let (nodes, sources, rows) = (self.count()?, self.count()?, self.count()?);
        let scale = match self.count()? {
            0 => None,
            _ => Some(Scale {
                rtol: self.length()?,
                longest: self.length()?,
                edges: (0..=rows).map(|_| self.length()).collect::<Result<_, _>>()?,
            }),
        };
        let mut cells = Rows::with_capacity(0, 0);
        for _ in 0..rows {
            let row =
                (0..self.count()?).map(|_| Ok(Cell { size: self.count()?, count: self.count()? }));
            cells.push_row(row.collect::<Result<Vec<_>, &str>>()?);
        }
        let checksum = crc32fast::hash(&file[..file.len() - self.0.len()]);
        if self.count()? != checksum || !self.0.is_empty() {
            return Err("its checksum does not match");
        }
        check_consistent(nodes, sources, &cells, scale.as_ref())?;
        Ok(Portrait::new(nodes as usize, sources as usize, cells, scale))
    }
}

fn check_consistent(
    nodes: u32,
    sources: u32,
    cells: &Rows<Cell>,
    scale: Option<&Scale>,
) -> Result<(), &'static str> {
    let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    require(
        nodes as usize <= MAX_NODES && (1..=nodes).contains(&sources),
        "its numbers of nodes and sources do not fit",
    )?;
    let is_cell = |cell: &Cell| (1..=nodes).contains(&cell.size) && cell.count > 0;
    let in_order = |row: &[Cell]| row.is_sorted_by(|a, b| a.size < b.size);
    require(
        cells.values().iter().all(is_cell) && cells.iter().all(in_order),
        "a cell is out of place",
    )?;

    let filled = cells.iter().map(|row| row.iter().map(|cell| u64::from(cell.count)).sum::<u64>());
    require(
        filled.clone().all(|count| count <= sources.into()),
        "a row counts more sources than there are",
    )?;
    let pairs: u128 = cells.values().iter().map(|cell| u128::from(cell.pairs())).sum();
    let possible = u128::from(sources)..=u128::from(sources) * u128::from(nodes);
    require(possible.contains(&pairs), "it counts an impossible number of pairs")?;

    match scale {
        Some(scale) => require(
            check_edges(&scale.edges).is_ok()
                && [scale.rtol, scale.longest].iter().all(|x| (0.0..f64::INFINITY).contains(x)),
            "its bins are not in order",
        ),
        None => require(
            cells[0] == [Cell { size: 1, count: sources }]
                && filled.is_sorted_by(|near, far| near >= far && *far > 0),
            "its rows do not follow from one another",
        ),
    }
}
