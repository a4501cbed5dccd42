//! What every format makes of a file.

use std::{path::PathBuf, time::Duration};

use model::{TestStatus, TimeRange, TraceId};

use crate::{Fault, name::Name};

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
#[derive(Clone)]
pub(crate) struct Attempt {
    pub(crate) name: Name,
    pub(crate) origin: Origin,
    pub(crate) status: TestStatus,
    pub(crate) window: Option<TimeRange>,
    /// How the window came about, if there is one.
    pub(crate) timing: Timing,
    pub(crate) duration: Option<Duration>,
    pub(crate) traces: Vec<TraceId>,
}

/// How well a window is known, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Timing {
    Recorded,
    /// It holds every instant at which the test may have run.
    Inferred,
    /// It is that of the whole class or run.
    Shared,
}

/// What tells tests of the same id apart.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    /// The module's folder or name, if the report has one.
    pub(crate) module: Option<PathBuf>,
    /// The browser, project or other setting in which it ran.
    pub(crate) variant: Option<String>,
    /// How many other tests of this id come earlier in the same file.
    pub(crate) namesakes: usize,
    /// The writer's own key, which the attempts of one test share.
    pub(crate) key: Option<String>,
}

impl Attempt {
    /// Checks what no format may break. A skipped test loses its window.
    pub(crate) fn new(
        name: Name,
        status: TestStatus,
        window: Option<TimeRange>,
    ) -> Result<Self, Fault> {
        if name.id.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::Encoding(name.id));
        }
        let window = window.filter(|_| status != TestStatus::Skipped);
        if let Some(window) = window.filter(|window| window.end < window.start) {
            return Err(Fault::EndsBeforeStart { test: name.id, window });
        }
        Ok(Self {
            name,
            origin: Origin::default(),
            status,
            window,
            timing: Timing::Recorded,
            duration: window.map(TimeRange::duration),
            traces: Vec::new(),
        })
    }

    /// Gives it a window that the report does not state, unless it was skipped.
    pub(crate) fn estimate(&mut self, window: TimeRange, timing: Timing) {
        if self.status != TestStatus::Skipped {
            (self.window, self.timing) = (Some(window), timing);
        }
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
