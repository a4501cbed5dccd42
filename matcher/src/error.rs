//! Why there is no honest answer.

use model::Diagnostic;

/// The input does not allow an honest answer.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: &'static str,
    message: String,
    help: String,
}

impl Error {
    pub(crate) fn new(
        code: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { code, message: message.into(), help: help.into() }
    }
}

impl Diagnostic for Error {
    fn code(&self) -> &'static str {
        self.code
    }

    fn help(&self) -> Option<String> {
        Some(self.help.clone())
    }
}

/// The further lines of a message.
pub(crate) fn details(mut lines: Vec<String>) -> String {
    const MOST: usize = 50;
    if lines.len() > MOST + 1 {
        let hidden = lines.drain(MOST..).count();
        lines.push(format!("… and {hidden} more"));
    }
    lines.iter().flat_map(|line| ["\n  ".to_owned(), model::inert(line)]).collect()
}
