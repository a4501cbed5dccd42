//! Works out which tests of the parts are the same, and adds those up.
//!
//! Tests of one id are *namesakes*: they come from different modules or browsers. A run marks a test
//! with its module only where it holds a namesake too, so two shards may each hold one of a pair,
//! unmarked. Which tests are the same therefore shows only once all parts are in. Until then, a
//! part's namesakes are added to earlier ones only if those are exactly alike, which is enough to
//! keep a list that every part repeats from growing.

use std::collections::{BTreeMap, BTreeSet};

use model::{TestCoverage, TestIndex, TestStatus};

/// A suite's label and a test's id.
type Name = (Option<String>, String);

/// The tests of the parts so far.
#[derive(Default)]
pub(super) struct TestList {
    tests: Vec<TestCoverage>,
    by_name: BTreeMap<Name, Namesakes>,
}

#[derive(Default)]
struct Namesakes {
    /// How many parts have a test of this name.
    parts: usize,
    /// Each different group of such tests that a part has, by their positions in the list.
    groups: Vec<Vec<usize>>,
}

impl TestList {
    /// Adds the tests of a part, and gives the position of each in this list.
    pub(super) fn add(&mut self, part: Vec<TestCoverage>) -> Vec<TestIndex> {
        let mut positions = vec![0; part.len()];
        let mut groups = BTreeMap::<Name, Vec<_>>::new();
        for (old, test) in part.into_iter().enumerate() {
            groups.entry((test.suite.clone(), test.id.clone())).or_default().push((old, test));
        }
        for (name, group) in groups {
            let namesakes = self.by_name.entry(name).or_default();
            namesakes.parts += 1;
            let is_alike = |known: &&Vec<usize>| {
                let known = known.iter().map(|&position| place(&self.tests[position]));
                known.eq(group.iter().map(|(_, test)| place(test)))
            };
            let targets = namesakes.groups.iter().find(is_alike).cloned().unwrap_or_else(|| {
                let new: Vec<_> = (self.tests.len()..self.tests.len() + group.len()).collect();
                namesakes.groups.push(new.clone());
                new
            });
            for ((old, test), target) in group.into_iter().zip(targets) {
                positions[old] = put(&mut self.tests, target, test);
            }
        }
        positions
    }

    /// The tests in their final order, and for each position so far, the final one.
    pub(super) fn finish(mut self) -> (Vec<TestCoverage>, Vec<TestIndex>) {
        for Namesakes { groups, .. } in
            self.by_name.values().filter(|namesakes| namesakes.parts > 1)
        {
            mark_modules(&mut self.tests, groups);
        }
        let mut positions = vec![0; self.tests.len()];
        let mut sorted: Vec<_> = self.tests.into_iter().enumerate().collect();
        sorted.sort_by_cached_key(|(_, test)| test.identity());
        let mut tests: Vec<TestCoverage> = Vec::new();
        for (old, test) in sorted {
            let is_repeat = tests.last().is_some_and(|last| last.identity() == test.identity());
            let target = tests.len() - usize::from(is_repeat);
            positions[old] = put(&mut tests, target, test);
        }
        (tests, positions)
    }
}

fn place(test: &TestCoverage) -> [&Option<String>; 2] {
    [&test.origin, &test.module]
}

/// Adds a test to the one at `position`, or appends it if that is the end of the list.
fn put(tests: &mut Vec<TestCoverage>, position: usize, test: TestCoverage) -> TestIndex {
    match tests.get_mut(position) {
        Some(known) => add_test(known, test),
        None => tests.push(test),
    }
    position.try_into().unwrap_or(TestIndex::MAX)
}

fn add_test(test: &mut TestCoverage, more: TestCoverage) {
    // Runs have no order, so a failure in any of them stays one.
    let gravity = |status| match status {
        TestStatus::Skipped => 0,
        TestStatus::Unknown => 1,
        TestStatus::Passed => 2,
        TestStatus::Failed => 3,
    };
    test.status = std::cmp::max_by_key(test.status, more.status, |&status| gravity(status));
    test.duration_ms = test.duration_ms.max(more.duration_ms);
    test.attribution = test.attribution.max(more.attribution);
    test.origin = test.origin.take().max(more.origin);
    test.selector = test.selector.take().max(more.selector);
    test.spans += more.spans;
    if (more.trace_spans, &more.trace) > (test.trace_spans, &test.trace) {
        (test.trace_spans, test.trace) = (more.trace_spans, more.trace);
    }
}

/// Gives the same `module` to what is one test in several groups of namesakes, and to no other.
fn mark_modules(tests: &mut [TestCoverage], groups: &[Vec<usize>]) {
    let marks = groups.iter().flat_map(|group| group.iter().map(|&own| mark(tests, own, group)));
    let marks: Vec<_> = marks.collect();
    // A test that only a tag names has no origin, and is the one that a report lists.
    let known: BTreeSet<_> = marks.iter().flatten().collect();
    if known.len() > 1 || groups.iter().any(|group| group.len() > 1) {
        for (&position, mark) in groups.iter().flatten().zip(marks) {
            tests[position].module = mark;
        }
    }
}

/// A test's origin and, where that does not tell it from the rest of its group, the module by which
/// its own run did.
fn mark(tests: &[TestCoverage], position: usize, group: &[usize]) -> Option<String> {
    let test = &tests[position];
    let is_shared = group.iter().filter(|&&other| tests[other].origin == test.origin).count() > 1;
    match (&test.origin, &test.module) {
        // An earlier merge has marked it.
        (Some(origin), Some(module)) if module.starts_with(origin) => Some(module.clone()),
        (Some(origin), Some(module)) if is_shared => Some(format!("{origin} {module}")),
        (origin, module) => origin.clone().or_else(|| module.clone()),
    }
}
