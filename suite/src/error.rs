//! Why reports could not be read.

use std::{io, path::PathBuf};

use model::{Diagnostic, Slug, TimeError, TimeRange};

/// The formats, for messages.
pub(crate) const KNOWN_FORMATS: &str = "JUnit XML, Open Test Reporting, TestNG, Allure, Cucumber, \
    Playwright, Mochawesome, Newman, CTRF, TRX, NUnit 3, Robot Framework and `go test -json` \
    reports, and CSV or JSON with `test`, `start` and `end`";

/// Why reports could not be read.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    #[error("cannot read the test report {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{file} is not a test report of a known format")]
    UnknownFormat { file: String },
    #[error("{file} is an archive, and not a test report")]
    Archive { file: String },
    #[error("{file}:{line}: {fault}")]
    Broken { file: String, line: usize, fault: Fault },
    #[error(
        "found no test in {}\nempty reports: {reports}; files of no known format: {passed_over}{}",
        paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", "),
        if lost.is_empty() { String::new() } else { format!("\n{}", model::some_of(lost)) }
    )]
    NoTests { paths: Vec<PathBuf>, reports: usize, passed_over: usize, lost: Vec<String> },
}

/// What is wrong at one place of a report.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum Fault {
    #[error("broken {syntax}: {cause}")]
    Syntax { syntax: &'static str, cause: String },
    #[error(transparent)]
    Xml(input::xml::Cause),
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("the row has {found} cells, and the header {expected}")]
    ExtraCells { found: usize, expected: usize },
    #[error("the row does not end within {0} MiB")]
    LongRow(u64),
    #[error("the name `{0}` is not valid UTF-8")]
    Encoding(String),
    #[error("{field}: {cause}")]
    Time { field: &'static str, cause: TimeError },
    #[error("`{0}` is not a clear number of seconds")]
    Duration(String),
    #[error("`{test}` ends before it starts\nstart  {}\nend    {}", window.start, window.end)]
    EndsBeforeStart { test: String, window: TimeRange },
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        match self {
            Self::Unreadable { .. } => Slug::UnreadableTestReport,
            Self::UnknownFormat { .. } | Self::Archive { .. } => Slug::UnknownTestFormat,
            Self::NoTests { .. } => Slug::NoTests,
            Self::Broken { fault: Fault::Time { .. } | Fault::Duration(_), .. } => {
                Slug::BadTestTime
            }
            Self::Broken { fault: Fault::EndsBeforeStart { .. }, .. } => Slug::TestEndsBeforeStart,
            Self::Broken { .. } => Slug::BrokenTestReport,
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Unreadable { .. } => {
                "check the path given to --tests, and that the tests have run".to_owned()
            }
            Self::UnknownFormat { .. } => format!("--tests takes {KNOWN_FORMATS}"),
            Self::Archive { .. } => "unpack it, and give its folder to --tests".to_owned(),
            Self::NoTests { .. } => {
                format!("check that the tests have run; --tests takes {KNOWN_FORMATS}")
            }
            Self::Broken { fault, .. } => fault.help().to_owned(),
        })
    }
}

impl Fault {
    fn help(&self) -> &'static str {
        match self {
            Self::Syntax { .. } | Self::Xml(input::xml::Cause::Syntax(_)) => {
                "fix the file or, if a run that was killed cut it off, run the tests again"
            }
            Self::Xml(_) => "no test runner writes this; give the report as the runner wrote it",
            Self::Missing("test" | "start" | "end") => {
                "each test needs `test`, `start` and `end`; one that did not run needs the \
                 `status` skipped, and anything else must be removed"
            }
            Self::Missing(_) => "give the whole report, as the runner wrote it",
            Self::ExtraCells { .. } => "put double quotes around a value that holds the separator",
            Self::LongRow(_) => "close the double quote that opens in it, or shorten it",
            Self::Encoding(_) => "save the file as UTF-8",
            Self::Time { cause: TimeError::Rounded(_), .. } => {
                "export the file again without a spreadsheet, or with the column formatted as text"
            }
            Self::Time { cause: TimeError::ZoneName(_), .. } => {
                "name the zone, as in --tests-zone Asia/Kolkata"
            }
            Self::Time { .. } => "write times as in 2026-03-02T10:00:00Z, or as a Unix epoch",
            Self::Duration(_) => "write seconds with a decimal point, as in 1234.5",
            Self::EndsBeforeStart { .. } => {
                "check that start and end are not swapped, and that both are in the same zone"
            }
        }
    }
}
