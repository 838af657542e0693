//! Histograms of small numbers.

/// Counts the values of many short lists, each in time that follows its own length.
pub(super) struct Tally {
    counts: Vec<u32>,
    seen: Vec<u32>,
}

impl Tally {
    /// For values below `limit`.
    pub fn new(limit: usize) -> Self {
        Self { counts: vec![0; limit], seen: vec![0; limit + 1] }
    }

    /// Each distinct value with its count, in increasing order. Read all of them before the next call.
    pub fn count(&mut self, values: impl Iterator<Item = u32>) -> impl Iterator<Item = (u32, u32)> {
        let mut distinct = 0;
        for value in values {
            self.seen[distinct] = value;
            distinct += usize::from(self.counts[value as usize] == 0);
            self.counts[value as usize] += 1;
        }
        self.seen[..distinct].sort_unstable();
        let take = |&value: &u32| (value, std::mem::take(&mut self.counts[value as usize]));
        self.seen[..distinct].iter().map(take)
    }
}
