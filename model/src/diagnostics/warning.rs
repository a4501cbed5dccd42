//! One occurrence of a message: an error that stops a command, or a finding that does not.

use super::{Bias, Slug};

/// An error that leaves no honest number to give.
///
/// Its `Display` is the whole account: a first line with the file, the place and the cause, and
/// any details on further lines.
pub trait Diagnostic: std::error::Error + Send + Sync + 'static {
    /// Its name in the catalogue of messages.
    fn code(&self) -> Slug;

    /// The way out.
    fn help(&self) -> Option<String>;
}

/// A finding that does not stop the run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// Its name in the catalogue of messages, which a later version may have added to.
    pub code: String,
    /// Which way it may bend the figure. A notice has none.
    pub bias: Option<Bias>,
    /// What was found.
    pub message: String,
    /// The way out, with the config line where one fixes it.
    pub help: String,
}

impl Warning {
    /// A finding with its slug, its message and the way out.
    pub fn new(code: Slug, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code: code.to_string(), bias: None, message: message.into(), help: help.into() }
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
