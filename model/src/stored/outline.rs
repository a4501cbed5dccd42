//! The parts of a stored file that can be read without the rest.

use serde::{Deserialize, de::IgnoredAny};

use crate::{Endpoint, Run};

/// What says how to read a stored file. It can be read from a file of any schema.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
pub struct FileHeader {
    /// The version of its format.
    #[serde(rename = "schema")]
    pub schema: u32,
    suite: Option<IgnoredAny>,
}

impl FileHeader {
    /// Whether the file is a coverage. Otherwise it is an inventory.
    pub fn is_coverage(&self) -> bool {
        self.suite.is_some()
    }
}

/// A stored coverage without its results.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CoverageOutline {
    /// The runs that went into it.
    #[serde(rename = "runs")]
    pub runs: Vec<Run>,
    /// An item for each endpoint that counts.
    #[serde(rename = "endpoints")]
    pub endpoints: Vec<IgnoredAny>,
    /// The endpoints that do not count.
    #[serde(rename = "excluded")]
    pub excluded: Vec<Endpoint>,
}
