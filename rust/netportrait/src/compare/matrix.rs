//! The divergences of all pairs of a collection, as a matrix.

use std::ops::Index;

/// A symmetric matrix with a zero diagonal, indexed by a pair of positions in the collection.
#[derive(Clone, Debug, PartialEq)]
pub struct DivergenceMatrix {
    pub(super) len: usize,
    pub(super) values: Vec<f64>,
}

impl DivergenceMatrix {
    /// The number of items, and so of rows and of columns.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the collection was empty.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The divergence of items `i` and `j`, if there are such.
    pub fn get(&self, i: usize, j: usize) -> Option<f64> {
        self.rows().nth(i)?.get(j).copied()
    }

    /// The divergences of each item from all.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.len.max(1))
    }

    /// The values above the diagonal, row by row, as hierarchical clustering takes them.
    pub fn condensed(&self) -> Vec<f64> {
        self.rows().enumerate().flat_map(|(i, row)| &row[i + 1..]).copied().collect()
    }

    /// All values, row by row.
    pub fn into_vec(self) -> Vec<f64> {
        self.values
    }
}

impl Index<(usize, usize)> for DivergenceMatrix {
    type Output = f64;

    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.values[i * self.len..][..self.len][j]
    }
}
