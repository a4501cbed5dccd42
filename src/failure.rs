//! How a run ends.

use model::{Diagnostic, Slug};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

/// The exit status, which is part of the contract with users' scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
    CommandFailed = 3,
}

/// An error, as it is shown.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) code: Slug,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl Failure {
    pub(crate) fn new(code: Slug, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { code, message: message.into(), help: Some(help.into()) }
    }
}

impl<D: Diagnostic> From<D> for Failure {
    fn from(error: D) -> Self {
        Self { code: error.code(), message: error.to_string(), help: error.help() }
    }
}
