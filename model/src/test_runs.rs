//! Which tests ran, and when.

mod selector;

use std::{path::PathBuf, time::Duration};

pub use self::selector::*;
use crate::{TimeRange, TraceId, Warning};

/// The id that a test class's set-up has, in a test tag or as a row of test windows.
pub const SETUP_ID: &str = "(setup)";
/// The id of the one test that stands for all, where nothing tells tests apart.
pub const ALL_TESTS_ID: &str = "(all)";

/// All that the test reports say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestRuns {
    /// Each test once, with its retries folded in.
    pub tests: Vec<TestRun>,
    /// When test classes were set up or torn down. A request in one of these and in no test's
    /// window counts for the suite and for no test.
    pub setups: Vec<TimeRange>,
    /// The names of the reports, for messages.
    pub sources: Vec<String>,
    /// What makes the result doubtful.
    pub warnings: Vec<Warning>,
    /// What was assumed or skipped.
    pub notices: Vec<Warning>,
}

impl TestRuns {
    /// From the first window's start to the last one's end, if the reports hold any time.
    pub fn period(&self) -> Option<TimeRange> {
        let windows = self.tests.iter().flat_map(|test| &test.windows);
        windows.chain(&self.setups).copied().reduce(TimeRange::hull)
    }
}

/// One test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestRun {
    /// The report's own id, such as `package.Class.method[2]`.
    pub id: String,
    /// What tells it from a test of the same id in another module; set only where one exists.
    pub module: Option<String>,
    /// Where it is from, whether or not another test has its id.
    pub origin: TestOrigin,
    /// How its last attempt ended.
    pub status: TestStatus,
    /// One for each attempt whose time is known. A skipped test has one only if it had begun.
    pub windows: Vec<TimeRange>,
    /// Whether the windows were worked out from durations.
    pub inferred: bool,
    /// How long it took, over all attempts.
    pub duration: Option<Duration>,
    /// Traces that the test itself named.
    pub traces: Vec<TraceId>,
    /// How its runner can be told to run it, if its report shows that.
    pub selector: Option<Selector>,
}

/// Where a test is from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestOrigin {
    /// Its module's folder or name.
    pub module: Option<PathBuf>,
    /// The browser, project or other setting in which it ran.
    pub variant: Option<String>,
}

/// How a test ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TestStatus {
    /// It passed.
    Passed,
    /// It failed or broke. Its requests count all the same.
    Failed,
    /// It did not run, or gave up half-way.
    Skipped,
    /// The report does not say.
    #[default]
    Unknown,
}
