//! A set of tests that stays small when it holds thousands.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::test::TestIndex;

/// A run of fewer tests than this is stored test by test.
const SHORTEST_STORED_RUN: TestIndex = 32;

/// Tests by their positions. A long run of them is stored as the pair of its first and its last.
///
/// Some runners give a whole file of tests one window, and then all of those share every request.
/// Listing them for each endpoint would take space in the product of the two numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<StoredTests>", into = "Vec<StoredTests>")]
pub struct TestSet {
    /// The first and the last test of each run, in order and with a gap between each two runs.
    runs: Vec<(TestIndex, TestIndex)>,
}

/// One test, or the first and the last of a run.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum StoredTests {
    One(TestIndex),
    Run(TestIndex, TestIndex),
}

impl TestSet {
    /// Whether it holds no test.
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Whether it holds this test.
    pub fn contains(&self, test: TestIndex) -> bool {
        let run = self.runs.partition_point(|&(_, last)| last < test);
        self.runs.get(run).is_some_and(|&(first, _)| first <= test)
    }

    /// The highest position in it.
    pub fn last(&self) -> Option<TestIndex> {
        self.runs.last().map(|&(_, last)| last)
    }

    /// Its tests, in order.
    pub fn iter(&self) -> impl Iterator<Item = TestIndex> {
        self.runs.iter().flat_map(|&(first, last)| first..=last)
    }

    /// Adds the tests of another set.
    pub fn unite(&mut self, other: &Self) {
        if self != other {
            *self = Self::of_runs(self.runs.iter().chain(&other.runs).copied().collect());
        }
    }

    fn of_runs(mut runs: Vec<(TestIndex, TestIndex)>) -> Self {
        runs.retain(|(first, last)| first <= last);
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        runs.shrink_to_fit();
        Self { runs }
    }
}

impl FromIterator<TestIndex> for TestSet {
    fn from_iter<I: IntoIterator<Item = TestIndex>>(tests: I) -> Self {
        let mut runs: Vec<(TestIndex, TestIndex)> = Vec::new();
        for test in tests {
            match runs.last_mut() {
                Some((_, last)) if last.checked_add(1) == Some(test) => *last = test,
                _ => runs.push((test, test)),
            }
        }
        Self::of_runs(runs)
    }
}

impl From<Vec<StoredTests>> for TestSet {
    fn from(stored: Vec<StoredTests>) -> Self {
        let run = |tests| match tests {
            StoredTests::One(test) => (test, test),
            StoredTests::Run(first, last) => (first, last),
        };
        Self::of_runs(stored.into_iter().map(run).collect())
    }
}

impl From<TestSet> for Vec<StoredTests> {
    fn from(set: TestSet) -> Self {
        let mut stored = Self::new();
        for (first, last) in set.runs {
            if last - first < SHORTEST_STORED_RUN - 1 {
                stored.extend((first..=last).map(StoredTests::One));
            } else {
                stored.push(StoredTests::Run(first, last));
            }
        }
        stored
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_run_is_stored_as_a_pair() {
        let mut set: TestSet = [7, 3, 2, 3].into_iter().chain(100..1000).collect();
        set.unite(&(990..=1000).collect());
        let stored = serde_json::to_string(&set).unwrap();
        assert_eq!(stored, "[2,3,7,[100,1000]]");
        assert_eq!(serde_json::from_str::<TestSet>(&stored).unwrap(), set);
        assert_eq!(set.iter().count(), 904);
        assert_eq!(
            [3, 4, 99, 1000, 1001].map(|test| set.contains(test)),
            [true, false, false, true, false]
        );
    }
}
