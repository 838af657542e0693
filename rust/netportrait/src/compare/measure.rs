//! The measures.

use strum::{Display, EnumString, VariantNames};

/// How far apart two portraits are. `P(l, k)` is the chance that a random connected pair of nodes
/// lies at distance `l`, with `k` nodes at that distance from the first (Eq. 13).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// The Portrait Divergence: the Jensen-Shannon divergence of `P` and `Q` in bits, from 0 to 1.
    #[default]
    Js,
    /// Its square root, a metric.
    JsDistance,
    /// The divergence that the authors' code computed until July 2019, and that the paper prints.
    #[strum(serialize = "js-2018")]
    Js2018,
    /// The weighted mean of the rows' Kolmogorov-Smirnov statistics (Eqs. 3 to 5).
    Ks,
    /// `sqrt(½ Σ (√P − √Q)²)`.
    Hellinger,
    /// `−ln Σ √(PQ)`, infinite where no cell is shared.
    Bhattacharyya,
    /// `½ Σ |P − Q|`.
    TotalVariation,
    /// Cramér's distance between the distributions of `ln(1 + k)`, row by row. It knows that close
    /// shell sizes are alike, has no upper bound, and is a Euclidean metric.
    Cramer,
}
