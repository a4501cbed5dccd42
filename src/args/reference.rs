//! Traces of production or of a random driver, as the upper bound of a suite.

use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{anchor_all, list_or, values};

/// Traces of production or of a random driver, as the upper bound of a suite.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Reference", about = None, long_about = None)]
pub(crate) struct Reference {
    /// Traces of production or of a random driver, to judge the suite against
    ///
    /// Each file, folder, glob or store is one run of the reference.
    #[arg(id = "reference", long, value_name = "PATH|URL", num_args = 1..)]
    #[serde(deserialize_with = "values::one_or_many")]
    pub(crate) paths: Vec<PathBuf>,

    /// Count only the reference's traces that begin at this time or later
    #[arg(id = "reference-since", long, value_name = "TIME")]
    #[serde(deserialize_with = "values::parsed")]
    pub(crate) since: Option<String>,

    /// Count only the reference's traces that begin before this time
    #[arg(id = "reference-until", long, value_name = "TIME")]
    #[serde(deserialize_with = "values::parsed")]
    pub(crate) until: Option<String>,

    /// For services that cannot be read, take the endpoints that the reference's traces show
    ///
    /// Their total is then a lower bound, since it lacks every endpoint that nobody called.
    #[arg(id = "reference-inventory", long)]
    pub(crate) inventory: bool,
}

impl Reference {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            paths: list_or(self.paths, file.paths),
            since: self.since.or(file.since),
            until: self.until.or(file.until),
            inventory: self.inventory || file.inventory,
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        anchor_all(&mut self.paths, folder);
    }
}
