//! The size of an ensemble as an expression, before any arithmetic.

use rayon::prelude::*;

use super::chain::FreePart;
use super::colourings::Colourings;
use super::constraints::{Constraints, Group, most_stubs};
use super::factorials::{Factorials, accurate_sum};
use super::fourier;
use crate::{Progress, Result};

/// `Ω = factorials · Π sums`.
#[derive(Debug, Default)]
pub(super) struct Formula {
    pub factorials: Factorials,
    /// The sums `W` that have no closed form.
    pub sums: Vec<Colourings>,
}

impl Formula {
    pub fn new(constraints: &Constraints) -> Self {
        let mut this = Self { factorials: without_colourings(constraints), sums: Vec::new() };
        constraints.groups().iter().for_each(|group| this.add_colourings(constraints, group));
        this
    }

    /// The matchings of the links of an undirected `free` part, whose groups are those of the
    /// `constraints` if they have layers. The stubs of a reduced group may have any colours.
    pub fn of_free_part(free: &FreePart, constraints: &Constraints) -> Self {
        let mut this = Self::default();
        let layered = |index: u32| {
            let group = constraints.groups().get(index as usize)?;
            constraints.layer_of(group).filter(|_| !free.groups[index as usize].is_reduced)?;
            Some(group)
        };
        for index in 0..free.groups.len() as u32 {
            if let Some(group) = layered(index) {
                group.colours.iter().for_each(|&stubs| this.factorials.multiply(stubs, 1));
                this.add_colourings(constraints, group);
            } else {
                this.factorials.multiply(free.blocks_of(index).map(|(_, links)| links).sum(), 1);
            }
            for (other, links) in free.blocks_of(index).filter(|&(other, _)| other >= index) {
                let is_within = other == index;
                divide_by_block(&mut this.factorials, links >> u8::from(is_within), is_within);
            }
        }
        let nodes = free.degrees().into_iter().zip(&free.group_of);
        let nodes = nodes.filter(|&(_, &group)| layered(group).is_none());
        nodes.for_each(|(degree, _)| this.factorials.divide(degree, 1));
        this
    }

    /// Multiplies by the group's `W`, if it has a layer.
    fn add_colourings(&mut self, constraints: &Constraints, group: &Group) {
        let Some(layer) = constraints.layer_of(group) else {
            return;
        };
        let (types, factorials) = (constraints.types_in(group), &mut self.factorials);
        let [red, black, green] = group.colours;
        if layer.layer_in_core == 1 {
            // Every node has c red stubs, and any of the rest may be the green ones:
            // W = C(B + G, G) / Π c! (k - c)!
            factorials.multiply(black + green, 1);
            factorials.divide(black, 1);
            factorials.divide(green, 1);
            for kind in types {
                factorials.divide(layer.core, kind.count);
                factorials.divide(kind.degree - layer.core, kind.count);
            }
        } else {
            let limits = |degree| {
                let [red, _, green] = most_stubs(layer, degree);
                [red, green]
            };
            self.sums.extend(Colourings::new(types, limits, [red, green], factorials));
        }
    }

    /// `ln Ω`.
    pub fn ln(&self, progress: Progress) -> Result<f64> {
        let ln_sums = add_up(&self.sums, progress, |sum| fourier::ln_sum(sum, progress))?;
        // Ω is at least 1, whatever rounding says.
        Ok((self.factorials.ln() + ln_sums).max(0.0))
    }
}

/// Evaluates the terms in parallel and adds them in order.
pub(super) fn add_up<T: Sync>(
    items: &[T],
    progress: Progress,
    term: impl Fn(&T) -> Result<f64> + Sync,
) -> Result<f64> {
    let each = progress.each_of(items.len());
    let terms = items.par_iter().map(|item| each.advance(1.0).and_then(|()| term(item)));
    Ok(accurate_sum(terms.collect::<Result<Vec<_>>>()?))
}

/// Divides by the orders of a block's edges, and by the two ways round of those within a group.
fn divide_by_block(factorials: &mut Factorials, edges: u32, is_within: bool) {
    factorials.divide(edges, 1);
    if is_within {
        factorials.divide(2, edges);
    }
}

/// `Ω / Π W`, which is all of `Ω` in a model without layers.
pub(super) fn without_colourings(constraints: &Constraints) -> Factorials {
    let mut factorials = Factorials::default();
    for group in constraints.groups() {
        for stubs in group.colours {
            factorials.multiply(stubs, 1);
        }
        if constraints.layer_of(group).is_none() {
            for kind in constraints.types_in(group) {
                factorials.divide(kind.degree, kind.count);
            }
        }
    }
    for block in constraints.edge_matrix() {
        divide_by_block(&mut factorials, block.edges, block.groups[0] == block.groups[1]);
    }
    factorials
}
