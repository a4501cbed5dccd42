//! What every format makes of a file.

use std::{path::PathBuf, time::Duration};

use model::{Selector, TestStatus, TimeRange, TraceId};

use crate::{Fault, name::Name};

/// A fault, and its byte offset in the file's text.
pub(crate) type Placed = (usize, Fault);

/// A skipped test that took longer than this had begun, and may have sent requests.
const SKIPPING: Duration = Duration::from_millis(1);

/// What one file says.
#[derive(Default)]
pub(crate) struct Report {
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) setups: Vec<TimeRange>,
    /// The offset of a last line that its writer did not finish.
    pub(crate) torn_at: Option<usize>,
    /// From the local time at which Surefire was launched, for as long as this file's tests took.
    pub(crate) launch: Option<TimeRange>,
    /// Whether its windows were worked back from an end by a length that leaves out the hooks.
    pub(crate) omits_hooks: bool,
}

impl Report {
    pub(crate) fn has_windows(&self) -> bool {
        self.attempts.iter().any(|attempt| attempt.window.is_some())
    }

    /// From the start of its first window to the end of its last.
    pub(crate) fn period(&self) -> Option<TimeRange> {
        self.windows().chain(self.setups.iter().copied()).reduce(TimeRange::hull)
    }

    fn windows(&self) -> impl Iterator<Item = TimeRange> {
        self.attempts.iter().filter_map(|attempt| attempt.window)
    }

    /// Adds as set-up the parts of these suites' times in which none of its tests ran.
    pub(crate) fn add_setups_around_tests(&mut self, suites: impl IntoIterator<Item = TimeRange>) {
        let busy = joined(self.windows().collect());
        for suite in joined(suites.into_iter().collect()) {
            let within = busy[busy.partition_point(|window| window.end <= suite.start)..].iter();
            let mut start = suite.start;
            for window in within.take_while(|window| window.start < suite.end) {
                self.setups.push(TimeRange { start, end: window.start });
                start = window.end;
            }
            self.setups.push(TimeRange { start, end: suite.end });
        }
        self.setups.retain(|gap| gap.start < gap.end);
    }
}

/// The same instants as sorted ranges that do not touch.
fn joined(mut ranges: Vec<TimeRange>) -> Vec<TimeRange> {
    ranges.sort();
    ranges.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            *earlier = earlier.hull(*later);
        }
        touches
    });
    ranges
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
    pub(crate) selector: Option<Selector>,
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
    /// Checks what no format may break. A skipped test keeps its window only if it had begun.
    pub(crate) fn new(
        name: Name,
        status: TestStatus,
        window: Option<TimeRange>,
    ) -> Result<Self, Fault> {
        if name.id.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::Encoding(name.id));
        }
        let window = window.filter(|window| {
            status != TestStatus::Skipped || window.start.plus(SKIPPING) < window.end
        });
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
            selector: None,
        })
    }

    /// The `times` of a test. Those of a skipped one may be placeholders, and are then no fault.
    pub(crate) fn excusing<T>(
        status: TestStatus,
        times: Result<Option<T>, Fault>,
    ) -> Result<Option<T>, Fault> {
        times.or_else(|fault| if status == TestStatus::Skipped { Ok(None) } else { Err(fault) })
    }

    /// The same with the duration that the report states, if it states one.
    pub(crate) fn lasting(self, duration: Option<Duration>) -> Self {
        let attempt = Self { duration: duration.or(self.duration), ..self };
        Self { window: attempt.window.filter(|_| attempt.has_run()), ..attempt }
    }

    /// Whether any of it ran. A test can skip itself half-way, after it has sent requests.
    pub(crate) fn has_run(&self) -> bool {
        self.status != TestStatus::Skipped || self.duration > Some(SKIPPING)
    }

    /// Gives it a window that the report does not state, if it has run.
    pub(crate) fn estimate(&mut self, window: TimeRange, timing: Timing) {
        if self.has_run() {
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
