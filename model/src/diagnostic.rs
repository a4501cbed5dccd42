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
    /// Which way it may bend the figure. A notice has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bias: Option<Bias>,
    /// What was found.
    pub message: String,
    /// The way out, with the config line where one mends it.
    #[serde(default)]
    pub help: String,
}

impl Warning {
    /// A finding with its slug, its message and the way out.
    pub fn new(code: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code: code.to_owned(), bias: None, message: message.into(), help: help.into() }
    }

    /// The same finding, with the way in which it may bend the figure.
    #[must_use]
    pub fn with_bias(self, bias: Bias) -> Self {
        Self { bias: Some(bias), ..self }
    }

    /// Which way it may bend the figure. A warning that does not say may bend it either way.
    pub fn direction(&self) -> Bias {
        self.bias.unwrap_or(Bias::Either)
    }
}

/// Which way a warning's cause may bend the figure.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Bias {
    /// The figure may be too high: the total is short, or requests count that should not.
    High,
    /// The figure may be too low: hits are missing.
    Low,
    /// The figure may be off in either direction.
    #[serde(other)]
    Either,
}

impl Bias {
    /// The direction of two causes together.
    #[must_use]
    pub fn combine(self, other: Self) -> Self {
        if self == other { self } else { Self::Either }
    }

    /// Whether the true figure may be lower than the one shown, so that no gate can pass on it.
    pub fn may_be_too_high(self) -> bool {
        self != Self::Low
    }
}
