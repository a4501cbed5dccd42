//! What every format makes of a file.

use std::{path::PathBuf, time::Duration};

use model::{TestStatus, TimeRange, TraceId};

use crate::Fault;

/// A fault, and its byte offset in the file's text.
pub(crate) type Placed = (usize, Fault);

/// What one file says.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) setups: Vec<TimeRange>,
    /// The offset of a last line that its writer did not finish.
    pub(crate) torn_at: Option<usize>,
}

impl Report {
    pub(crate) fn has_windows(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.window.is_some())
    }
}

/// One time that a test ran, or was skipped.
pub(crate) struct Attempt {
    pub(crate) id: String,
    pub(crate) origin: Origin,
    pub(crate) status: TestStatus,
    pub(crate) window: Option<TimeRange>,
    pub(crate) duration: Option<Duration>,
    pub(crate) traces: Vec<TraceId>,
}

/// What tells tests of the same id apart.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// The module's folder or name, if the report has one.
    pub(crate) module: Option<PathBuf>,
    /// How many other tests of this id come earlier in the same file.
    pub(crate) namesakes: usize,
}

impl Attempt {
    /// Checks what no format may break. A skipped test loses its window.
    pub(crate) fn new(
        id: String,
        status: TestStatus,
        window: Option<TimeRange>,
    ) -> Result<Self, Fault> {
        if id.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::Encoding(id));
        }
        let window = window.filter(|_| status != TestStatus::Skipped);
        if let Some(window) = window.filter(|window| window.end < window.start) {
            return Err(Fault::EndsBeforeStart { test: id, window });
        }
        let duration = window.map(TimeRange::duration);
        Ok(Self { id, origin: Origin::default(), status, window, duration, traces: Vec::new() })
    }
}

/// The status behind the words that test runners use.
pub(crate) fn status_of(word: &str) -> TestStatus {
    match word.to_lowercase().replace(|c: char| !c.is_alphabetic(), "").as_str() {
        "passed" | "pass" | "ok" | "success" | "successful" | "succeeded" | "flaky" => {
            TestStatus::Passed
        }
        "failed" | "fail" | "failure" | "error" | "errored" | "broken" | "timedout" | "timeout" => {
            TestStatus::Failed
        }
        "skipped" | "skip" | "ignored" | "disabled" | "pending" | "notrun" => TestStatus::Skipped,
        _ => TestStatus::Unknown,
    }
}
