//! A list of edges that can be changed in place, and asked in constant time what it holds.
//!
//! Edge `e` has its two ends at the positions `2e` and `2e + 1`, so a position is a stub, and the
//! stub at `p` is joined to the one at `p ^ 1`. A directed edge leads from the even position.

use std::hint::black_box;

const NONE: u32 = u32::MAX;
/// A bit for each pair of nodes is used while it takes at most this many bits for each edge...
const MATRIX_BITS_PER_EDGE: usize = 1024;
/// ...beyond those that stay in the cache anyway.
const MATRIX_FREE_BITS: usize = 1 << 22;
/// Hash buckets for each edge, at least. Nearly all lookups then find an empty one.
const BUCKETS_PER_EDGE: usize = 6;

#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u32; 2],
    /// The next edge in the same hash bucket.
    next: u32,
}

#[derive(Clone, Debug)]
enum Index {
    /// A bit for each pair of nodes.
    Matrix(Vec<u64>),
    /// The first edge in each bucket.
    Buckets(Vec<u32>),
}

/// A simple graph under change. Whoever changes it keeps it simple.
#[derive(Clone, Debug)]
pub(crate) struct Edges {
    list: Vec<Edge>,
    index: Index,
    num_nodes: usize,
    directed: bool,
}

impl Edges {
    /// Directed `edges` come in the order of their sources.
    pub fn new(edges: &[[u32; 2]], num_nodes: usize, directed: bool) -> Self {
        let len = edges.len();
        let pairs = num_nodes.saturating_mul(num_nodes);
        let index = if pairs <= MATRIX_FREE_BITS + MATRIX_BITS_PER_EDGE.saturating_mul(len) {
            Index::Matrix(vec![0; pairs.div_ceil(64)])
        } else {
            Index::Buckets(vec![NONE; BUCKETS_PER_EDGE * len + 1])
        };
        let list = edges.iter().map(|&ends| Edge { ends, next: NONE }).collect();
        let mut this = Self { list, index, num_nodes, directed };
        (0..len).for_each(|edge| this.link(edge, this.key(this.list[edge].ends)));
        this
    }

    /// The edges, each in the place of the one that it came from.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.list.iter().map(|edge| edge.ends)
    }

    pub fn is_directed(&self) -> bool {
        self.directed
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// The node that owns the stub at `position`, and the one that it is joined to.
    #[inline(always)]
    pub fn ends_at(&self, position: u32) -> [u32; 2] {
        let (ends, side) = (&self.list[position as usize / 2].ends, position as usize % 2);
        [ends[side], ends[1 - side]]
    }

    /// The position of a directed edge, as long as no edge has changed its source.
    pub fn position_of(&self, ends: [u32; 2]) -> Option<u32> {
        let first = self.list.partition_point(|edge| edge.ends[0] < ends[0]);
        let offset = self.list[first..].iter().position(|edge| edge.ends == ends)?;
        Some(2 * (first + offset) as u32)
    }

    /// Whether an edge between `ends` would be neither a loop nor a repeat.
    #[inline(always)]
    pub fn can_add(&self, ends: [u32; 2]) -> bool {
        let key = self.key(ends);
        let is_new = match &self.index {
            Index::Matrix(bits) => bits[key as usize / 64] >> (key % 64) & 1 == 0,
            Index::Buckets(heads) => {
                let mut edge = heads[bucket(key, heads.len())];
                while edge != NONE && self.key(self.list[edge as usize].ends) != key {
                    edge = self.list[edge as usize].next;
                }
                edge == NONE
            }
        };
        is_new & (ends[0] != ends[1])
    }

    /// Takes the edge at `position` from its `old` ends to `new` ones, with the first of each at that
    /// position. The caller has the old ends at hand, and reading them again would stall.
    #[inline(always)]
    pub fn relink(&mut self, position: u32, old: [u32; 2], new: [u32; 2]) {
        let (edge, side) = (position as usize / 2, position as usize % 2);
        self.unlink(edge, self.key(old));
        self.link(edge, self.key(new));
        let ends = &mut self.list[edge].ends;
        (ends[side], ends[1 - side]) = (new[0], new[1]);
    }

    /// Brings into the cache what lookups of these pairs will need. Reads in a tight loop overlap in
    /// time, which those of the lookups cannot, because each decides what happens next.
    pub fn prefetch<const LEN: usize>(&self, pairs: &[[u32; 2]; LEN]) {
        let mut places = [0; LEN];
        let keys = places.iter_mut().zip(pairs.iter().map(|&ends| self.key(ends)));
        match &self.index {
            Index::Matrix(bits) => {
                keys.for_each(|(place, key)| *place = key as usize / 64);
                black_box(places.iter().fold(0, |all, &word| all ^ bits[word]));
            }
            Index::Buckets(heads) => {
                keys.for_each(|(place, key)| *place = bucket(key, heads.len()));
                places.iter_mut().for_each(|place| *place = heads[*place] as usize);
                let last = self.list.len() - 1;
                black_box(places.iter().fold(0, |all, &edge| all ^ self.list[edge.min(last)].next));
            }
        }
    }

    #[inline(always)]
    fn key(&self, [from, to]: [u32; 2]) -> u64 {
        let (row, column) = if self.directed { (from, to) } else { (from.min(to), from.max(to)) };
        u64::from(row) * self.num_nodes as u64 + u64::from(column)
    }

    #[inline(always)]
    fn link(&mut self, edge: usize, key: u64) {
        match &mut self.index {
            Index::Matrix(bits) => bits[key as usize / 64] |= 1 << (key % 64),
            Index::Buckets(heads) => {
                let bucket = bucket(key, heads.len());
                self.list[edge].next = std::mem::replace(&mut heads[bucket], edge as u32);
            }
        }
    }

    #[inline(always)]
    fn unlink(&mut self, edge: usize, key: u64) {
        match &mut self.index {
            Index::Matrix(bits) => bits[key as usize / 64] &= !(1 << (key % 64)),
            Index::Buckets(heads) => {
                let (bucket, next) = (bucket(key, heads.len()), self.list[edge].next);
                let mut link = &mut heads[bucket];
                while *link != edge as u32 {
                    let following = *link as usize;
                    link = &mut self.list[following].next;
                }
                *link = next;
            }
        }
    }
}

/// The hash of `key`, below `len`.
#[inline(always)]
pub(super) fn bucket(key: u64, len: usize) -> usize {
    // Folding the product breaks up the even steps between the keys of lattices and hubs.
    let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd1b5_4a32_d192_ed03);
    ((u128::from(hash) * len as u128) >> 64) as usize
}
