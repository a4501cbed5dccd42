//! From a trace to its test: by tag, else by window.

use std::collections::BTreeSet;

use foldhash::HashMap;
use model::{
    ALL_TESTS_ID, Attribution, Reason, SETUP_ID, TestCoverage, TestIndex, TestRun, TraceId,
};

use crate::{
    Scope,
    books::Books,
    intervals::Intervals,
    traces::{Marks, Traces},
};

/// The tests of a measurement, in the order of the coverage file.
pub(crate) struct Roster {
    pub(crate) tests: Vec<TestRun>,
    windows: Intervals<TestIndex>,
    setups: Intervals<()>,
    /// For each interned tag, the tests of that id. That of a class's set-up has none.
    by_tag: Vec<Vec<TestIndex>>,
    by_trace: HashMap<TraceId, Vec<TestIndex>>,
    /// The ids of the runs that the admitted traces carry.
    pub(crate) runs: BTreeSet<String>,
    fallback: Fallback,
}

/// Who gets a trace that no tag and no window claims.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Nobody,
    Suite,
    All,
}

/// The tests that a trace counts for. With none it counts for the suite alone, and with several it
/// is ambiguous.
#[derive(Default)]
pub(crate) struct Owners {
    pub(crate) tests: Vec<TestIndex>,
    /// Whether the trace named its test.
    pub(crate) named: bool,
    /// Whether it named its test or its run, and so is nobody else's.
    pub(crate) tagged: bool,
}

impl Roster {
    pub(crate) fn new(scope: &Scope<'_>, books: &Books, traces: &Traces) -> Self {
        let (tags, runs) = carried_ids(scope, books, traces);
        let mut tests = scope.tests.map(|runs| runs.tests.clone()).unwrap_or_default();
        let reported: BTreeSet<_> = tests.iter().map(|test| test.id.clone()).collect();
        let unreported = tags.iter().filter(|&&tag| tag != SETUP_ID && !reported.contains(tag));
        tests.extend(unreported.map(|&tag| TestRun { id: tag.into(), ..TestRun::default() }));
        let untold = scope.tests.is_none() && tags.is_empty();
        if untold {
            tests.push(TestRun { id: ALL_TESTS_ID.into(), ..TestRun::default() });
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
        let by_tag = books
            .tags
            .iter()
            .map(|tag| by_id.get(tag.as_str()).cloned().unwrap_or_default())
            .collect();
        let fallback = match scope.range {
            _ if untold => Fallback::All,
            Some(_) if windows.is_empty() => Fallback::Suite,
            _ => Fallback::Nobody,
        };
        let setups = Intervals::new(setups);
        Self { tests, windows, setups, by_tag, by_trace, runs, fallback }
    }

    /// Fills in `owners`, or says why the trace does not count.
    pub(crate) fn choose(&self, marks: &Marks<'_>, owners: &mut Owners) -> Result<(), Reason> {
        owners.tests.clear();
        let named = marks.tag.map(|tag| &self.by_tag[tag.index()]);
        let named = named.or_else(|| self.by_trace.get(&marks.trace));
        owners.named = named.is_some();
        owners.tagged = owners.named || marks.run.is_some();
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
            Fallback::Nobody
                if owners.tests.is_empty() && !owners.tagged && !self.in_setup(marks) =>
            {
                return Err(Reason::OutsideTests);
            }
            _ => {}
        }
        Ok(())
    }

    fn in_setup(&self, marks: &Marks<'_>) -> bool {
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
        TestCoverage { suite: scope.suite.clone(), attribution, ..test.into() }
    }
}

/// The test ids and the run ids on the traces that the scope admits. Those of other people's traces
/// must not become tests of ours.
fn carried_ids<'b>(
    scope: &Scope<'_>,
    books: &'b Books,
    traces: &Traces,
) -> (BTreeSet<&'b str>, BTreeSet<String>) {
    if scope.anonymous
        || books.tags.is_empty() && books.outcomes.iter().all(|one| one.run.is_none())
    {
        return Default::default();
    }
    let shares = traces.share_out(|traces| {
        let mut pairs = BTreeSet::new();
        traces.for_each(|trace| {
            let marks = Marks::of(trace, books);
            pairs.extend(scope.admits(&marks).is_ok().then_some((marks.tag, marks.run)));
        });
        pairs
    });
    let pairs = || shares.iter().flatten();
    let tags = pairs().filter_map(|(tag, _)| Some(books.tags[tag.as_ref()?.index()].as_str()));
    (tags.collect(), pairs().filter_map(|(_, run)| run.map(str::to_owned)).collect())
}
