//! How far a figure can be trusted.

use crate::{Bias, Coverage, Inventory, Unresolved, Warning};

/// How a figure may be wrong. Every headline states this beside the figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Doubt {
    /// How many unresolved items are missing from the total.
    pub unresolved: u64,
    /// Which way the warnings and the unresolved items, taken together, may bend the figure.
    pub bias: Option<Bias>,
}

impl Doubt {
    fn new(warnings: &[Warning], unresolved: &[Unresolved]) -> Self {
        let short_total = (!unresolved.is_empty()).then_some(Bias::High);
        let biases = warnings.iter().map(Warning::direction).chain(short_total);
        Self { unresolved: unresolved.len() as u64, bias: biases.reduce(Bias::combine) }
    }
}

impl From<&Coverage> for Doubt {
    fn from(coverage: &Coverage) -> Self {
        Self::new(&coverage.warnings, &coverage.unresolved)
    }
}

impl From<&Inventory> for Doubt {
    fn from(inventory: &Inventory) -> Self {
        Self::new(&inventory.warnings, &inventory.unresolved)
    }
}
