//! The result of one test.

use crate::{Ratio, Selector, TestOrigin, TestRun, TestStatus};

/// A test's position in [`Coverage::tests`](crate::Coverage::tests).
pub type TestIndex = u32;

/// One test's result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestCoverage {
    /// Its id in its report, or `(all)` where nothing tells tests apart.
    pub id: String,
    /// The label of its suite.
    pub suite: Option<String>,
    /// What tells it from another test of the same id.
    pub module: Option<String>,
    /// Its module and its browser or project, where its report has them. It tells the test from
    /// one of the same id in another run.
    pub origin: Option<String>,
    /// How its runner can be told to run it, if its listener or its report shows that.
    pub selector: Option<Selector>,
    /// The endpoints that it certainly covered, out of all endpoints of the system.
    pub ratio: Ratio,
    /// How many more it may have covered, by requests that another test may have made.
    pub ambiguous: u64,
    /// How it ended.
    pub status: TestStatus,
    /// How long it took.
    pub duration_ms: Option<u64>,
    /// How many spans are, or may be, its own.
    pub spans: u64,
    /// How requests were tied to it.
    pub attribution: Attribution,
    /// The id of its largest trace.
    pub trace: Option<String>,
    /// How many spans that trace has.
    pub trace_spans: u64,
}

impl From<&TestRun> for TestCoverage {
    /// A test as its report describes it, before any request is counted.
    fn from(test: &TestRun) -> Self {
        let in_windows = test.windows.iter().map(|window| window.duration()).reduce(|a, b| a + b);
        let duration = test.duration.or(in_windows);
        let TestOrigin { module, variant } = &test.origin;
        let module = module.iter().map(|folder| folder.to_string_lossy().replace('\\', "/"));
        Self {
            id: test.id.clone(),
            module: test.module.clone(),
            origin: module.chain(variant.clone()).reduce(|first, next| format!("{first} {next}")),
            selector: test.selector.clone(),
            status: test.status,
            duration_ms: duration.and_then(|duration| duration.as_millis().try_into().ok()),
            ..Self::default()
        }
    }
}

impl TestCoverage {
    /// What makes two tests the same, and their order in every file.
    pub fn identity(&self) -> (Option<String>, String, Option<String>) {
        (self.suite.clone(), self.id.clone(), self.module.clone())
    }

    /// Its id, with its suite and its module where it has them.
    pub fn full_name(&self) -> String {
        let places: Vec<_> = self.suite.iter().chain(&self.module).map(String::as_str).collect();
        if places.is_empty() {
            self.id.clone()
        } else {
            format!("{} ({})", self.id, places.join(", "))
        }
    }
}

/// How requests were tied to a test, from the least exact to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribution {
    /// Not at all: it has no time and no tag, so its own coverage is unknown.
    None,
    /// By a window that was worked out from durations.
    InferredWindow,
    /// By its start and end.
    #[default]
    Window,
    /// By an id that travelled with its requests.
    Tag,
}
