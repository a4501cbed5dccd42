//! The versions of the stored inventory and coverage, and how an earlier one is brought up to date.
//!
//! | Schema | What changed |
//! | --- | --- |
//! | 1 | It holds only HTTP endpoints. Its warnings may have no `bias`. |
//! | 2 | An endpoint may be of any kind and language. |
//!
//! A field is only ever added, with a default that says what an earlier file meant, so one set of
//! types reads every schema. The JSON Schemas in `docs/schemas` and the files in `testdata/formats`
//! fail a test when a rename in these types would change the stored form.

use crate::{Bias, Severity, Slug, Warning};

/// The version of the stored inventory and coverage formats that this spancov writes.
pub const SCHEMA: u32 = 2;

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
