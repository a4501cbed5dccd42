//! Why there is no honest answer.

use model::{Diagnostic, Slug};

/// The input does not allow an honest answer.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: Slug,
    message: String,
    help: String,
}

impl Error {
    /// An error with its slug, its cause and the way out.
    pub fn new(code: Slug, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: help.into() }
    }
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        self.code
    }

    fn help(&self) -> Option<String> {
        Some(self.help.clone())
    }
}
