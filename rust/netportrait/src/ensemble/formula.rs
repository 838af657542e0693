//! The size of an ensemble as an expression, before any arithmetic.

use super::Constraints;
use super::colourings::Colourings;
use super::constraints::most_stubs;
use super::factorials::Factorials;

/// `Ω = factorials · Π sums`.
#[derive(Debug)]
pub(super) struct Formula {
    pub factorials: Factorials,
    /// The sums `W` that have no closed form.
    pub sums: Vec<Colourings>,
}

impl Formula {
    pub fn new(constraints: &Constraints) -> Self {
        let mut factorials = without_colourings(constraints);
        let mut sums = Vec::new();
        for group in constraints.groups() {
            let Some(layer) = constraints.layer_of(group) else {
                continue;
            };
            let types = constraints.types_in(group);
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
                sums.extend(Colourings::new(types, limits, [red, green], &mut factorials));
            }
        }
        Self { factorials, sums }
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
        factorials.divide(block.edges, 1);
        if block.groups[0] == block.groups[1] {
            factorials.divide(2, block.edges);
        }
    }
    factorials
}
