//! How far a figure can be trusted, and the directions of warnings that were stored without one.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Bias, Severity, Slug, Warning};
use crate::{Coverage, Inventory, Unresolved};

/// How a figure may be wrong. Every headline states this beside the figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Doubt {
    /// How many unresolved items are missing from the total.
    pub unresolved: u64,
    /// Which way the warnings and the unresolved items, taken together, may bend the figure.
    #[serde(skip_serializing_if = "Option::is_none")]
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

/// Gives a bias to each of `warnings` that has none, as in a file that spancov 0.1 stored.
pub fn fill_in_biases(warnings: &mut [Warning]) {
    for warning in warnings.iter_mut().filter(|warning| warning.bias.is_none()) {
        // What takes hits from the reference lowers the bound, and so flatters the suite.
        let is_of_reference = warning.message.starts_with("in the reference: ");
        warning.bias = Some(if is_of_reference { Bias::Either } else { bias_of(&warning.code) });
    }
}

/// The direction that the catalogue gives a warning. One that it lacks may bend the figure either way.
fn bias_of(code: &str) -> Bias {
    match Slug::parse(code).map(|slug| slug.entry().severity) {
        Some(Severity::Warning(bias)) => bias,
        _ => Bias::Either,
    }
}
