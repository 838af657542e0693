//! Cells in strips of four adjacent columns, one vector each. Every measure on `P` follows from the
//! strips that two distributions share, taken in order, so its bits do not depend on how those were
//! found.

/// The cells in a strip.
pub const STRIP: usize = 4;

#[derive(Clone, Copy)]
pub struct Strip {
    /// Whole numbers, which add up exactly.
    pub masses: [f64; STRIP],
    /// `−Σ P ln P` over these cells, in fixed point: integer units add it while vector units are busy.
    pub entropy: u64,
}

impl Strip {
    pub const EMPTY: Self = Self { masses: [0.0; STRIP], entropy: 0 };
}

/// Strips, and what they are part of.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub strips: &'a [Strip],
    pub mass: f64,
    /// The mass of the whole distribution.
    pub total: f64,
}

pub struct Overlap<'a> {
    pub sides: [Side<'a>; 2],
    /// The positions of each shared strip on both sides.
    pub shared: &'a [[u32; 2]],
}

/// The column that holds a shell size at this `resolution`.
pub fn column(size: u32, resolution: Option<f64>) -> u32 {
    resolution.map_or(size, |steps| (steps * f64::from(size).log2()) as u32)
}
