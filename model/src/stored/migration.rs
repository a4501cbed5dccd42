//! Brings what schema 1 stored up to date.

use crate::{Bias, Severity, Slug, Warning};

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
