//! From the names in a file to node indices.
//!
//! While a file is read, each name is a 32-bit key. A small integer is its own key, so the usual
//! large edge list is read without hashing; other names are interned. Keys become indices at the end.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::check_memory;
use super::fault::{Fault, Parsed, Quoted};
use super::numbers::{small_integer, whole_number};
use super::options::Case;
use crate::error::Hint;
use crate::memory::{try_filled, try_with_capacity};
use crate::{Error, Progress, Result};

/// What a file calls its nodes, or its graphs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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

    /// `names`, if they tell all of `len` nodes apart, or those on each of any `sides`.
    pub(super) fn if_complete(
        names: Vec<String>,
        len: usize,
        sides: Option<&[bool]>,
    ) -> Option<Self> {
        fn tell_apart<T: Hash + Ord>(names: &[T], sides: Option<&[bool]>) -> bool {
            are_distinct(
                names.iter().enumerate().map(|(node, name)| (sides.map(|sides| sides[node]), name)),
            )
        }
        if names.len() != len || names.iter().any(String::is_empty) || !tell_apart(&names, sides) {
            return None;
        }
        let numbers: Option<Vec<_>> = names.iter().map(|name| whole_number(name)).collect();
        Some(
            numbers
                .filter(|numbers| tell_apart(numbers, sides))
                .map_or(Self::Text(names), Self::Integers),
        )
    }

    /// These and then those of the other side, which are all text unless all are integers.
    pub(super) fn then(self, other: Self) -> Self {
        let texts = |labels: Self| match labels {
            Self::Text(texts) => texts,
            numbers => (0..numbers.len() as u32).map(|index| numbers.name(index)).collect(),
        };
        match (self, other) {
            (Self::Integers(first), Self::Integers(second)) => {
                Self::Integers([first, second].concat())
            }
            (first, second) => Self::Text(texts(first).into_iter().chain(texts(second)).collect()),
        }
    }

    /// Settles the names that differ only in letter case, and mends the `indices` that point at them.
    pub(super) fn with_case(self, case: Option<Case>, indices: &mut [u32]) -> Parsed<Self> {
        let Self::Text(names) = &self else { return Ok(self) };
        if case == Some(Case::Keep) || !names.iter().any(|name| name.contains(char::is_uppercase)) {
            return Ok(self);
        }
        check_memory(names.iter().map(|name| 96 + name.len() as u128).sum(), "the names")?;
        let mut firsts = HashMap::with_capacity_and_hasher(names.len(), RandomState::default());
        let (mut kept, mut index_of) = (Vec::new(), Vec::new());
        for (index, name) in (0..).zip(names) {
            let first = *firsts.entry(name.to_lowercase()).or_insert(kept.len());
            if first == kept.len() {
                kept.push(index);
            } else if case.is_none() {
                let [one, other] = [&names[kept[first] as usize], name].map(|name| Quoted(name));
                let cause = format!("the names {one} and {other} differ only in letter case");
                let fault =
                    Fault { name: Some(name.as_str().into()), ..Error::ambiguous(cause).into() };
                let hints = [Case::Keep, Case::Fold].map(|case| Hint::choice("case", case));
                return Err(fault.advise("pass {} if they are two, or {} if they are one", hints));
            }
            index_of.push(first as u32);
        }
        if kept.len() == names.len() {
            return Ok(self);
        }
        indices.iter_mut().for_each(|index| *index = index_of[*index as usize]);
        Ok(self.select(&kept))
    }

    /// About how many bytes each takes, here and in a copy that a caller makes.
    pub(super) fn bytes_each(&self) -> usize {
        match self {
            Self::Text(names) => {
                128 + 2 * names.iter().map(String::len).sum::<usize>() / names.len().max(1)
            }
            _ => 16,
        }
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
    /// Whether names that only look alike stay apart, as the ids of a format must.
    is_exact: bool,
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
    pub fn exact() -> Self {
        Self { is_exact: true, ..Self::default() }
    }

    /// Fails unless `more` names can be added.
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        if self.texts.is_empty() {
            return Ok(());
        }
        let refused =
            Error::OutOfMemory { what: "the names", bytes: 128 * self.texts.len() as u128 };
        if self.texts.try_reserve(more).is_err() || self.short.try_reserve(more).is_err() {
            return Err(refused);
        }
        check_memory(256 * more as u128, "the names").map_err(|_| refused)
    }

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
        let name: Cow<str> = if self.is_exact || name.is_ascii() {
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
    pub fn adopt(&mut self, other: &Self, keys: &mut [u32]) -> Result<()> {
        if other.texts.is_empty() {
            return Ok(());
        }
        self.make_room(other.texts.len())?;
        let own: Vec<_> = other.texts().map(|name| self.intern(name)).collect();
        let texts = keys.par_iter_mut().with_min_len(BATCH).filter(|key| **key >= TEXT);
        texts.for_each(|key| *key = own[(*key - TEXT) as usize]);
        Ok(())
    }

    /// Turns `keys` into indices: in increasing order if all names are whole numbers, and else in
    /// the order in which they first appear.
    pub fn number(&self, keys: &mut [u32], progress: Progress) -> Result<Labels> {
        let ranked = self.rank(keys, progress)?;
        let texts: usize = self.texts().map(|name| name.len() + 48).sum();
        check_memory((16 * ranked.len() + texts) as u128, "the names")?;
        let numbers = ranked.iter().map(|&key| self.number_of(key));
        Ok(match numbers.collect() {
            Some(numbers) => Labels::Integers(numbers),
            None => Labels::Text(ranked.iter().map(|&key| self.name(key).into()).collect()),
        })
    }

    /// As [`number`](Self::number), but returns a key for each index.
    pub fn rank(&self, keys: &mut [u32], progress: Progress) -> Result<Vec<u32>> {
        let span = keys.par_chunks(BATCH).filter_map(|keys| keys.iter().copied().max()).max();
        if let Some(largest) = span.filter(|&key| key < TEXT && key as usize <= 64 * keys.len()) {
            return rank_integers(keys, largest, progress);
        }
        let mut indices = Indices::new(self, keys)?;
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

/// As [`Names::rank`], on all threads, for keys that are their own numbers. A bit for each number
/// stays in the cache where an index for each would not.
fn rank_integers(keys: &mut [u32], largest: u32, progress: Progress) -> Result<Vec<u32>> {
    let words = largest as usize / 64 + 1;
    let mut present = try_with_capacity(words as u128, "the nodes")?;
    present.resize_with(words, AtomicU64::default);
    keys.par_chunks(BATCH).try_for_each(|keys| {
        for &key in keys {
            let (word, bit) = (&present[key as usize / 64], 1 << (key % 64));
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        }
        progress.check()
    })?;
    // Each word, with the number of bits before it.
    let mut counted = try_with_capacity(words as u128, "the nodes")?;
    let mut total = 0;
    for word in present.into_iter().map(AtomicU64::into_inner) {
        counted.push((word, total));
        total += word.count_ones();
    }
    let mut distinct = try_with_capacity(total.into(), "the nodes")?;
    for (&(word, _), first) in counted.iter().zip((0..).step_by(64)) {
        crate::scan::for_each_bit(word, |bit| distinct.push(first + bit as u32));
    }
    let rank = |key: u32| {
        let (word, before) = counted[key as usize / 64];
        before + (word & ((1 << (key % 64)) - 1)).count_ones()
    };
    if total != largest + 1 {
        keys.par_chunks_mut(BATCH).try_for_each(|keys| {
            keys.iter_mut().for_each(|key| *key = rank(*key));
            progress.check()
        })?;
    }
    Ok(distinct)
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

    pub fn new(names: &Names, keys: &[u32]) -> Result<Self> {
        let integers = keys.iter().map(|&key| if key < TEXT { key + 1 } else { 0 });
        let span = (integers.max().unwrap_or(0) as usize).min(4 * keys.len());
        Ok(Self {
            integers: try_filled(Self::NONE, span as u128, "the nodes")?,
            texts: try_filled(Self::NONE, names.texts.len() as u128, "the nodes")?,
            outliers: HashMap::default(),
        })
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
