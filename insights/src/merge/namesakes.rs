//! Tells apart tests of one id that come from different modules or browsers.
//!
//! A run marks a test with its module only where it holds a namesake too, so two shards may each
//! hold one of a pair, unmarked.

use std::collections::{BTreeMap, BTreeSet};

use model::TestCoverage;

/// Gives the same `module` to what is one test in several parts, and to no other. `tests` are those
/// of each part in turn, and `counts` says how many each part has.
pub(super) fn mark(mut tests: &mut [TestCoverage], counts: impl Iterator<Item = usize>) {
    let mut by_id = BTreeMap::<_, Vec<Vec<&mut TestCoverage>>>::new();
    for count in counts {
        let mut own = BTreeMap::<_, Vec<_>>::new();
        for test in tests.split_off_mut(..count).unwrap_or_default() {
            own.entry((test.suite.clone(), test.id.clone())).or_default().push(test);
        }
        for (id, namesakes) in own {
            by_id.entry(id).or_default().push(namesakes);
        }
    }
    for in_parts in by_id.into_values().filter(|in_parts| in_parts.len() > 1) {
        let marks: Vec<_> = in_parts.iter().flat_map(|namesakes| marks(namesakes)).collect();
        // A test that only a tag names has no origin, and is the one that a report lists.
        let known: BTreeSet<_> = marks.iter().flatten().collect();
        if known.len() > 1 || in_parts.iter().any(|namesakes| namesakes.len() > 1) {
            in_parts.into_iter().flatten().zip(marks).for_each(|(test, mark)| test.module = mark);
        }
    }
}

/// Their origins, and where those do not tell them apart, what their own run did it by.
fn marks(namesakes: &[&mut TestCoverage]) -> Vec<Option<String>> {
    let mark = |test: &TestCoverage| {
        let is_shared = namesakes.iter().filter(|other| other.origin == test.origin).count() > 1;
        match (&test.origin, &test.module) {
            // An earlier merge has marked it.
            (Some(origin), Some(module)) if module.starts_with(origin) => Some(module.clone()),
            (Some(origin), Some(module)) if is_shared => Some(format!("{origin} {module}")),
            (origin, module) => origin.clone().or_else(|| module.clone()),
        }
    };
    namesakes.iter().map(|test| mark(test)).collect()
}
