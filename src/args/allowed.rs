//! The warnings that the user accepts by name.

use std::collections::BTreeSet;

use clap::Args;
use model::{Slug, Warning};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{list_or, values};

/// The slugs of the warnings that withhold no gate, and that `strict` accepts.
#[derive(Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
#[command(about = None, long_about = None)]
pub(crate) struct Allowed {
    /// Accept the warning of this name, which is still shown but no longer stops a gate
    #[arg(long = "allow", value_name = "SLUG", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    slugs: Vec<String>,
}

impl Allowed {
    pub(crate) fn or(self, file: Self) -> Self {
        Self { slugs: list_or(self.slugs, file.slugs) }
    }

    fn holds(&self, slug: &str) -> bool {
        self.slugs.iter().any(|allowed| allowed == slug)
    }

    /// Those of `warnings` that are not accepted.
    pub(crate) fn others<'w>(&self, warnings: &'w [Warning]) -> impl Iterator<Item = &'w Warning> {
        warnings.iter().filter(|warning| !self.holds(&warning.code))
    }

    /// A notice for each slug that names none of `warnings`: it is misspelt, or no longer needed.
    pub(crate) fn unused(&self, warnings: &[Warning]) -> Vec<Warning> {
        let given: BTreeSet<_> = warnings.iter().map(|warning| warning.code.as_str()).collect();
        let help = if given.is_empty() {
            "there is no warning at all: take it out if its cause is fixed".to_owned()
        } else {
            let given = given.iter().copied().collect::<Vec<_>>().join(", ");
            format!("check its spelling, or take it out; the warnings here are: {given}")
        };
        let unused = self.slugs.iter().filter(|slug| !given.contains(slug.as_str()));
        let notice = |slug| {
            let message = format!("`{slug}` is allowed, but no warning here has that name");
            Warning::new(Slug::UnusedAllow, message, &help)
        };
        unused.map(notice).collect()
    }
}
