//! JaCoCo: its agents, its command-line tool, and its XML report.
//!
//! [`Agents`] dump [`Executions`] over TCP. Only JaCoCo knows which lines their probes stand for, so
//! its [`Tool`] turns them into a report, which [`Analysis`] reads like any that a user brings.

mod agents;
mod executions;
mod test_ends;
mod tool;
mod wire;
mod xml;

use std::{io, path::PathBuf};

use model::{Diagnostic, Slug};

pub use self::{
    agents::{Agents, Dump},
    executions::Executions,
    test_ends::{EndedTest, TestEnds},
    tool::{Tool, usual_classes},
    xml::Analysis,
};

/// Why there are no lines to be had.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// JaCoCo's jar is in none of the usual places.
    #[error("JaCoCo's command-line tool is not in the local Maven repository")]
    NoTool,
    /// The jar that the user named is not there.
    #[error("there is no JaCoCo jar at {}", .0.display())]
    NoToolAt(PathBuf),
    /// Java did not start, or a temporary file could not be written.
    #[error("cannot run JaCoCo's command-line tool with `java`: {0}")]
    Start(#[from] io::Error),
    /// What the tool said.
    #[error("JaCoCo's command-line tool failed: {0}")]
    Failed(String),
    /// A report's name, and what is wrong with it.
    #[error("{0}: {1}")]
    Report(String, String),
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        match self {
            Self::NoTool | Self::NoToolAt(_) | Self::Start(_) => Slug::NoJacocoCli,
            Self::Failed(_) => Slug::JacocoFailed,
            Self::Report(..) => Slug::BadJacocoReport,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::NoTool | Self::NoToolAt(_) => {
                "get it with `mvn dependency:get -Dartifact=org.jacoco:org.jacoco.cli:0.8.16:jar:nodeps`, \
                 or name jacococli.jar with --jacoco-cli or SPANCOV_JACOCO_CLI"
            }
            Self::Start(_) => "set JAVA_HOME, or put `java` on the PATH",
            Self::Failed(_) => {
                "give --jacoco-classes each class once, and use a JaCoCo that knows their Java version"
            }
            Self::Report(..) => "give JaCoCo's XML report of classes with line numbers (javac -g)",
        };
        Some(help.into())
    }
}
