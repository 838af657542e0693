//! The ways to colour the stubs of one group.
//!
//! A node's colouring is a point `(r, g)`, with `b = k - r - g`. The rule that keeps the node in its
//! layer bounds `r` and `g` separately, so its colourings fill a rectangle. Give each the weight
//! `x^r y^g / (r! b! g!)` and add them up: `W` is the coefficient of `x^R y^G` in the product of
//! these polynomials over the nodes. Pairs in this module and its users are `[red, green]`.

use super::constraints::NodeType;
use super::factorials::Factorials;

pub(super) const RED: usize = 0;
pub(super) const GREEN: usize = 1;

/// The colourings open to `count` nodes of one degree: all from `least` to `most`, inclusive.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choices {
    pub degree: u32,
    pub count: u32,
    pub least: [u32; 2],
    pub most: [u32; 2],
}

impl Choices {
    pub fn black(&self, [red, green]: [u32; 2]) -> u32 {
        self.degree - red - green
    }

    /// The number of values along one side of the rectangle.
    pub fn side(&self, axis: usize) -> usize {
        (self.most[axis] - self.least[axis]) as usize + 1
    }
}

/// One sum `W`. Along each axis, either no node has a choice, or the total lies strictly between
/// the least and the most that the nodes allow.
#[derive(Clone, Debug)]
pub(super) struct Colourings {
    pub nodes: Vec<Choices>,
    pub totals: [u32; 2],
}

impl Colourings {
    /// Narrows each rectangle to the colourings from which the other nodes can reach the `totals`.
    /// Nodes that are left with one colouring go into `factorials`; `None` means that all were.
    pub fn new(
        types: &[NodeType],
        limits: impl Fn(u32) -> [u32; 2],
        totals: [u32; 2],
        factorials: &mut Factorials,
    ) -> Option<Self> {
        let spare = [RED, GREEN].map(|axis| {
            let room = types.iter().map(|kind| kind.count * limits(kind.degree)[axis]);
            room.sum::<u32>() - totals[axis]
        });
        let mut this = Self { nodes: Vec::new(), totals };
        for &NodeType { degree, count, .. } in types {
            let limits = limits(degree);
            let choices = Choices {
                degree,
                count,
                least: [RED, GREEN].map(|axis| limits[axis].saturating_sub(spare[axis])),
                most: [RED, GREEN].map(|axis| limits[axis].min(totals[axis])),
            };
            if choices.least == choices.most {
                factorials.divide(choices.black(choices.least), count);
                for (total, stubs) in this.totals.iter_mut().zip(choices.least) {
                    factorials.divide(stubs, count);
                    *total -= count * stubs;
                }
            } else {
                this.nodes.push(choices);
            }
        }
        (!this.nodes.is_empty()).then_some(this)
    }

    /// The sum of `value` over all nodes.
    pub fn sum(&self, value: impl Fn(&Choices) -> u32) -> u32 {
        self.nodes.iter().map(|node| node.count * value(node)).sum()
    }
}
