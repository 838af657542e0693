//! Do groups of graphs differ, and at which nodes?
//!
//! A [`Design`] says what is known of each graph: its group, and any covariates and strata.
//! [`GroupTest`] is PERMANOVA on the distances between the graphs' portraits, and [`NodeTest`] finds
//! the nodes whose surroundings differ between the groups. Both take their p-values from random
//! permutations, so they assume only that, if the groups do not matter, the graphs of a stratum are
//! exchangeable.

mod design;
mod distances;
mod group_test;
mod node_test;
mod permutations;
mod profiles;
mod regression;
#[cfg(test)]
mod tests;

pub use design::Design;
pub use group_test::{GroupResult, GroupTest};
pub use node_test::{NodeResult, NodeTest};
pub use permutations::MAX_RESAMPLES;
