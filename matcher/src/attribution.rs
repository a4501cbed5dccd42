//! From a trace to its test: by tag, else by window.

use std::collections::BTreeSet;

use foldhash::HashMap;
use model::{Attribution, Reason, TestCoverage, TestIndex, TestRun, TimeRange, TraceId};

use crate::{Scope, intern::Id, intervals::Intervals};

/// The id of the one test that stands for all, where nothing tells tests apart.
const ALL: &str = "(all)";

/// The tests of a measurement, in the order of the coverage file.
pub(crate) struct Roster {
    pub(crate) tests: Vec<TestRun>,
    windows: Intervals<TestIndex>,
    setups: Intervals<()>,
    /// For each interned tag, the tests of that id.
    by_tag: Vec<Vec<TestIndex>>,
    by_trace: HashMap<TraceId, Vec<TestIndex>>,
    range: Option<TimeRange>,
    fallback: Fallback,
}

/// Who gets a trace that no tag and no window claims.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Nobody,
    Suite,
    All,
}

/// What a trace offers to tell its test by.
pub(crate) struct Marks {
    pub(crate) trace: TraceId,
    /// The instant of its first span, or the bucket of a tally.
    pub(crate) begins: Option<TimeRange>,
    pub(crate) tag: Option<Id>,
}

/// The tests that a trace counts for. With none it counts for the suite alone, and with several it
/// is ambiguous.
#[derive(Default)]
pub(crate) struct Owners {
    pub(crate) tests: Vec<TestIndex>,
    pub(crate) tagged: bool,
}

impl Roster {
    pub(crate) fn new(scope: &Scope<'_>, tags: &[String]) -> Self {
        let mut tests = scope.tests.map(|runs| runs.tests.clone()).unwrap_or_default();
        let reported: BTreeSet<_> = tests.iter().map(|test| test.id.clone()).collect();
        let unreported = tags.iter().filter(|tag| !reported.contains(*tag));
        tests.extend(unreported.map(|tag| TestRun { id: tag.clone(), ..TestRun::default() }));
        let untold = scope.tests.is_none() && tags.is_empty();
        if untold {
            tests.push(TestRun { id: ALL.into(), ..TestRun::default() });
        }
        tests.sort_by(|a, b| (&a.id, &a.module).cmp(&(&b.id, &b.module)));

        let numbered = || tests.iter().zip(0..);
        let windows = Intervals::new(
            numbered().flat_map(|(test, index)| test.windows.iter().map(move |&one| (one, index))),
        );
        let setups = scope.tests.iter().flat_map(|runs| &runs.setups).map(|&range| (range, ()));
        let mut by_id = HashMap::<&str, Vec<_>>::default();
        let mut by_trace = HashMap::<_, Vec<_>>::default();
        for (test, index) in numbered() {
            by_id.entry(&test.id).or_default().push(index);
            for &trace in &test.traces {
                by_trace.entry(trace).or_default().push(index);
            }
        }
        let by_tag = tags.iter().map(|tag| by_id[tag.as_str()].clone()).collect();
        let fallback = match scope.range {
            _ if untold => Fallback::All,
            Some(_) if windows.is_empty() => Fallback::Suite,
            _ => Fallback::Nobody,
        };
        let setups = Intervals::new(setups);
        Self { tests, windows, setups, by_tag, by_trace, range: scope.range, fallback }
    }

    /// Fills in `owners`, or says why the trace does not count.
    pub(crate) fn choose(&self, marks: &Marks, owners: &mut Owners) -> Result<(), Reason> {
        owners.tests.clear();
        if self.range.is_some_and(|range| !marks.begins.is_some_and(|at| range.overlaps(at))) {
            return Err(Reason::OutsideTests);
        }
        let named = marks.tag.map(|tag| &self.by_tag[tag.index()]);
        let named = named.or_else(|| self.by_trace.get(&marks.trace));
        owners.tagged = named.is_some();
        if let Some(begins) = marks.begins
            && named.is_none_or(|named| named.len() > 1)
        {
            self.windows.each_overlapping(begins, |test| owners.tests.push(test));
        }
        if let Some(named) = named {
            // Tests of one id in two modules share a tag, and only their windows can part them.
            owners.tests.retain(|test| named.contains(test));
            if owners.tests.is_empty() {
                owners.tests.extend(named);
            }
        }
        owners.tests.sort_unstable();
        owners.tests.dedup();
        match self.fallback {
            Fallback::All => owners.tests.push(0),
            Fallback::Nobody if owners.tests.is_empty() && !self.in_setup(marks) => {
                return Err(Reason::OutsideTests);
            }
            _ => {}
        }
        Ok(())
    }

    fn in_setup(&self, marks: &Marks) -> bool {
        let mut found = false;
        if let Some(begins) = marks.begins {
            self.setups.each_overlapping(begins, |()| found = true);
        }
        found
    }

    /// A test as the coverage lists it, before anything is counted.
    pub(crate) fn entry(&self, test: &TestRun, tagged: bool, scope: &Scope<'_>) -> TestCoverage {
        let attribution = match (tagged, test.windows.is_empty(), test.inferred) {
            (true, ..) => Attribution::Tag,
            (_, true, _) if self.fallback != Fallback::All => Attribution::None,
            (.., true) => Attribution::InferredWindow,
            _ => Attribution::Window,
        };
        let in_windows = test.windows.iter().map(|window| window.duration()).reduce(|a, b| a + b);
        let duration = test.duration.or(in_windows);
        TestCoverage {
            id: test.id.clone(),
            suite: scope.suite.clone(),
            module: test.module.clone(),
            status: test.status,
            duration_ms: duration.and_then(|duration| duration.as_millis().try_into().ok()),
            attribution,
            ..TestCoverage::default()
        }
    }
}
