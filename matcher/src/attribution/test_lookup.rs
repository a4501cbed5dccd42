//! Finds tests by a tag, by a trace's id, or by a time.

use std::borrow::Cow;

use foldhash::HashMap;
use model::{TestIndex, TestRun, TestSet, TimeRange, TraceId};

use super::{intervals::Intervals, scope::Scope};
use crate::record::{Id, RecordedSpans};

pub(super) struct TestLookup {
    /// In the order of the coverage file.
    pub(super) tests: Vec<TestRun>,
    windows: Windows,
    setups: Intervals<()>,
    /// For each interned tag, the tests that it names. That of a class's set-up names none.
    by_tag: Vec<Vec<TestIndex>>,
    by_trace: HashMap<TraceId, Vec<TestIndex>>,
}

impl TestLookup {
    pub(super) fn new(
        mut tests: Vec<TestRun>,
        scope: &Scope<'_>,
        recorded: &RecordedSpans,
    ) -> Self {
        tests.sort_by(|a, b| (&a.id, &a.module).cmp(&(&b.id, &b.module)));
        let numbered = || tests.iter().zip(0..);
        let setups = scope.tests.iter().flat_map(|runs| &runs.setups).map(|&range| (range, ()));
        let mut by_trace = HashMap::<_, Vec<_>>::default();
        for (test, index) in numbered() {
            for &trace in &test.traces {
                by_trace.entry(trace).or_default().push(index);
            }
        }
        Self {
            windows: Windows::new(numbered()),
            setups: Intervals::new(setups),
            by_tag: join_tags(&recorded.tags, &tests),
            by_trace,
            tests,
        }
    }

    pub(super) fn tagged(&self, tag: Id) -> &[TestIndex] {
        &self.by_tag[tag.index()]
    }

    /// The tests that recorded this trace's id, which a service may have cut to 64 bits.
    pub(super) fn with_trace(&self, trace: TraceId) -> &[TestIndex] {
        let short = || self.by_trace.get(&u128::from(trace.low()).into());
        self.by_trace.get(&trace).or_else(short).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_traces(&self) -> bool {
        !self.by_trace.is_empty()
    }

    pub(super) fn has_windows(&self) -> bool {
        !self.windows.0.is_empty()
    }

    pub(super) fn running_at(&self, begins: Option<TimeRange>) -> TestSet {
        self.windows.running_at(begins)
    }

    pub(super) fn is_in_setup(&self, begins: Option<TimeRange>) -> bool {
        let mut found = false;
        if let Some(begins) = begins {
            self.setups.each_overlapping(begins, |()| found = true);
        }
        found
    }

    /// The windows of the tests that a tag names.
    pub(super) fn windows_of(&self, tag: Id) -> impl Iterator<Item = TimeRange> {
        self.tagged(tag).iter().flat_map(|&test| &self.tests[test as usize].windows).copied()
    }
}

/// When tests ran. Consecutive tests that share a window are one entry, as their first and their
/// last, so that a request takes no longer where a runner gives thousands of tests the same window.
pub(super) struct Windows(Intervals<(TestIndex, TestIndex)>);

impl Windows {
    pub(super) fn new<'t>(tests: impl Iterator<Item = (&'t TestRun, TestIndex)>) -> Self {
        let mut entries: Vec<_> = tests
            .flat_map(|(test, index)| {
                test.windows.iter().map(move |&window| (window, (index, index)))
            })
            .collect();
        entries.sort_unstable_by_key(|&(window, run)| (window.start, window.end, run));
        entries.dedup_by(|(window, (next, _)), (kept, (_, last))| {
            let continues = window == kept && *next <= *last + 1;
            if continues {
                *last = *next;
            }
            continues
        });
        Self(Intervals::new(entries))
    }

    /// The tests whose windows hold that instant.
    pub(super) fn running_at(&self, begins: Option<TimeRange>) -> TestSet {
        let mut runs = Vec::with_capacity(1);
        if let Some(begins) = begins {
            self.0.each_overlapping(begins, |run| runs.push(run));
        }
        TestSet::of_runs(runs)
    }
}

/// The tests that each tag names: those with that id, else those whose id ends with the tag, as
/// `shop.CartTest.pays` does with `CartTest#pays` or `pays`.
fn join_tags(tags: &[String], tests: &[TestRun]) -> Vec<Vec<TestIndex>> {
    let mut by_id = HashMap::<Cow<'_, str>, Vec<_>>::default();
    for (test, index) in tests.iter().zip(0..) {
        by_id.entry(test.id.as_str().into()).or_default().push(index);
        // Playwright tells the runs of a test in its projects apart in this way.
        if let Some(project) = &test.origin.variant {
            by_id.entry(format!("[{project}] › {}", test.id).into()).or_default().push(index);
        }
    }
    let dotted = |id: &str| id.replace("::", ".").replace('#', ".");
    let unknown = tags.iter().filter(|tag| !by_id.contains_key(tag.as_str()));
    let mut by_ending: HashMap<_, _> = unknown.map(|tag| (dotted(tag), Vec::new())).collect();
    for (test, index) in tests.iter().zip(0..).filter(|_| !tags.is_empty()) {
        let id = dotted(&test.id);
        for start in id.match_indices(['.', '/']).map(|(at, _)| at + 1).chain([0]) {
            by_ending.get_mut(&id[start..]).into_iter().for_each(|named| named.push(index));
        }
    }
    let named = |tag: &String| by_id.get(tag.as_str()).or_else(|| by_ending.get(&dotted(tag)));
    tags.iter().map(|tag| named(tag).cloned().unwrap_or_default()).collect()
}
