//! Why a command could not be run or watched.

use std::io;

use model::{Diagnostic, Slug};

/// Why the command could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program, and why it did not start.
    #[error("cannot start `{0}`: {1}")]
    Start(String, io::Error),
    /// The system refused to tell of a process or a signal.
    #[error("cannot watch for signals and processes: {0}")]
    Watch(io::Error),
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        Slug::CannotRun
    }

    fn help(&self) -> Option<String> {
        let help = "give a program and its arguments; for a line of shell, write -- sh -c 'LINE'";
        matches!(self, Self::Start(..)).then(|| help.into())
    }
}
