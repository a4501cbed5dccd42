//! What spancov tells a user when something is wrong.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An error that leaves no honest number to give.
///
/// Its `Display` is the whole account: a first line with the file, the place and the cause, and
/// any details on further lines.
pub trait Diagnostic: std::error::Error + Send + Sync + 'static {
    /// A stable slug, which has an entry in the manual.
    fn code(&self) -> &'static str;

    /// The way out.
    fn help(&self) -> Option<String>;
}

/// A finding that does not stop the run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Warning {
    /// A stable slug, which has an entry in the manual.
    pub code: String,
    /// What was found.
    pub message: String,
    /// The way out, with the config line where one mends it.
    #[serde(default)]
    pub help: String,
}

impl Warning {
    /// A finding with its slug, its message and the way out.
    pub fn new(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), help: help.into() }
    }
}
