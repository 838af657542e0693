//! From the names in a file to node indices.
//!
//! While a file is read, each name is a 32-bit key. A small integer is its own key, so the usual
//! large edge list is read without hashing; other names are interned. Keys become indices at the end.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::numbers::{small_integer, whole_number};
use crate::{Progress, Result};

/// What a file calls its nodes, or its graphs.
#[derive(Clone, Debug, PartialEq)]
pub enum Labels {
    /// Every name is a whole number.
    Integers(Vec<i64>),
    /// Times that are not all whole.
    Numbers(Vec<f64>),
    /// Anything else.
    Text(Vec<String>),
}

impl Default for Labels {
    fn default() -> Self {
        Self::Integers(Vec::new())
    }
}

impl Labels {
    /// How many there are.
    pub fn len(&self) -> usize {
        match self {
            Self::Integers(labels) => labels.len(),
            Self::Numbers(labels) => labels.len(),
            Self::Text(labels) => labels.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The label at `index`, as text.
    ///
    /// # Panics
    /// If there is no such label.
    pub fn name(&self, index: u32) -> String {
        match self {
            Self::Integers(labels) => labels[index as usize].to_string(),
            Self::Numbers(labels) => labels[index as usize].to_string(),
            Self::Text(labels) => labels[index as usize].clone(),
        }
    }

    pub(super) fn counting_from(first: i64, len: usize) -> Self {
        Self::Integers((first..).take(len).collect())
    }

    /// Integers if all of `names` are whole numbers, and distinct as such.
    pub(super) fn from_names(names: Vec<String>) -> Self {
        let numbers: Option<Vec<_>> = names.iter().map(|name| whole_number(name)).collect();
        match numbers {
            Some(numbers) if are_distinct(numbers.iter()) => Self::Integers(numbers),
            _ => Self::Text(names),
        }
    }

    /// `names`, if they tell all of `len` nodes apart.
    pub(super) fn if_complete(names: Vec<String>, len: usize) -> Option<Self> {
        let complete = names.len() == len && names.iter().all(|name| !name.is_empty());
        (complete && are_distinct(names.iter())).then(|| Self::from_names(names))
    }

    pub(super) fn select(&self, indices: &[u32]) -> Self {
        fn pick<T: Clone>(labels: &[T], indices: &[u32]) -> Vec<T> {
            indices.iter().map(|&i| labels[i as usize].clone()).collect()
        }
        match self {
            Self::Integers(labels) => Self::Integers(pick(labels, indices)),
            Self::Numbers(labels) => Self::Numbers(pick(labels, indices)),
            Self::Text(labels) => Self::Text(pick(labels, indices)),
        }
    }
}

pub(super) fn are_distinct<T: Hash + Ord>(mut values: impl Iterator<Item = T> + Clone) -> bool {
    let mut seen = HashSet::default();
    values.clone().is_sorted_by(|a, b| a < b) || values.all(|value| seen.insert(value))
}

/// The first key that stands for an interned name.
const TEXT: u32 = 1 << 30;

/// How many keys are handled between two looks at the [`Progress`].
const BATCH: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Names {
    texts: IndexSet<Box<str>, RandomState>,
    /// The keys of short names, by their bytes. A hit here follows no pointer, which is what
    /// makes a large file of names slow.
    short: HashMap<[u64; 2], u32>,
}

/// Up to 15 bytes and their number.
#[inline]
fn packed(name: &[u8]) -> Option<[u64; 2]> {
    let len = name.len();
    let word =
        |at: usize| name[at..].first_chunk().map_or(0, |&four| u64::from(u32::from_le_bytes(four)));
    // The pieces overlap, so that few lengths need a branch of their own.
    let [low, high] = match len {
        0..4 => [name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0],
        4..=8 => [word(0) | word(len - 4) << 32, 0],
        9..16 => [word(0) | word(4) << 32, (word(len - 8) | word(len - 4) << 32) >> 8],
        _ => return None,
    };
    Some([low, high | (len as u64) << 56])
}

impl Names {
    #[inline]
    pub fn key(&mut self, name: &str) -> u32 {
        small_integer(name).unwrap_or_else(|| {
            let Some(bytes) = packed(name.as_bytes()) else {
                return self.intern(name);
            };
            self.short.get(&bytes).copied().unwrap_or_else(|| {
                let key = self.intern(name);
                self.short.insert(bytes, key);
                key
            })
        })
    }

    fn intern(&mut self, name: &str) -> u32 {
        // Names that look alike are one node, however an accent or a space is stored.
        let name: Cow<str> = if name.is_ascii() {
            name.into()
        } else {
            name.nfc().map(|c| if c == '\u{a0}' { ' ' } else { c }).collect()
        };
        let known = self.texts.get_index_of(&*name);
        TEXT + known.unwrap_or_else(|| self.texts.insert_full(name.into()).0) as u32
    }

    pub fn name(&self, key: u32) -> Cow<'_, str> {
        match key.checked_sub(TEXT) {
            Some(index) => Cow::Borrowed(&self.texts[index as usize]),
            None => key.to_string().into(),
        }
    }

    /// The names that are not small integers.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.texts.iter().map(|name| &**name)
    }

    /// Turns `keys` of `other` into keys of this.
    pub fn adopt(&mut self, other: &Self, keys: &mut [u32]) {
        let own: Vec<_> = other.texts().map(|name| self.intern(name)).collect();
        if !own.is_empty() {
            for key in keys.iter_mut().filter(|key| **key >= TEXT) {
                *key = own[(*key - TEXT) as usize];
            }
        }
    }

    /// Turns `keys` into indices: in increasing order if all names are whole numbers, and else in
    /// the order in which they first appear.
    pub fn number(&self, keys: &mut [u32], progress: Progress) -> Result<Labels> {
        let ranked = self.rank(keys, progress)?;
        let numbers = ranked.iter().map(|&key| self.number_of(key));
        Ok(match numbers.collect() {
            Some(numbers) => Labels::Integers(numbers),
            None => Labels::Text(ranked.iter().map(|&key| self.name(key).into()).collect()),
        })
    }

    /// As [`number`](Self::number), but returns a key for each index.
    pub fn rank(&self, keys: &mut [u32], progress: Progress) -> Result<Vec<u32>> {
        let mut indices = Indices::new(self, keys);
        let mut distinct = Vec::new();
        for batch in keys.chunks(BATCH) {
            progress.check()?;
            for &key in batch {
                let index = indices.of(key);
                if *index == Indices::NONE {
                    *index = distinct.len() as u32;
                    distinct.push(key);
                }
            }
        }
        let numbers = distinct.iter().map(|&key| Some((self.number_of(key)?, key)));
        if let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() {
            numbers.sort_unstable_by_key(|&(number, _)| number);
            distinct.clear();
            for spellings in numbers.chunk_by(|a, b| a.0 == b.0) {
                for &(_, key) in spellings {
                    *indices.of(key) = distinct.len() as u32;
                }
                distinct.push(spellings[0].1);
            }
        }
        for batch in keys.chunks_mut(BATCH) {
            progress.check()?;
            batch.iter_mut().for_each(|key| *key = *indices.of(*key));
        }
        Ok(distinct)
    }

    #[inline]
    fn number_of(&self, key: u32) -> Option<i64> {
        if key < TEXT { Some(key.into()) } else { whole_number(&self.name(key)) }
    }
}

/// A map from keys to node indices, which is an array wherever the keys are dense enough.
pub(super) struct Indices {
    integers: Vec<u32>,
    texts: Vec<u32>,
    outliers: HashMap<u32, u32>,
}

impl Indices {
    /// What a key has until it is given an index.
    pub const NONE: u32 = u32::MAX;

    pub fn new(names: &Names, keys: &[u32]) -> Self {
        let integers = keys.iter().map(|&key| if key < TEXT { key + 1 } else { 0 });
        let span = integers.max().unwrap_or(0) as usize;
        Self {
            integers: vec![Self::NONE; span.min(4 * keys.len())],
            texts: vec![Self::NONE; names.texts.len()],
            outliers: HashMap::default(),
        }
    }

    #[inline(always)]
    pub fn of(&mut self, key: u32) -> &mut u32 {
        if (key as usize) < self.integers.len() {
            &mut self.integers[key as usize]
        } else if key >= TEXT {
            &mut self.texts[(key - TEXT) as usize]
        } else {
            self.outliers.entry(key).or_insert(Self::NONE)
        }
    }
}
