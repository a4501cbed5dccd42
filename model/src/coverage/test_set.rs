//! A set of tests that stays small when it holds thousands.

use super::test::TestIndex;

/// Tests by their positions. Consecutive ones are kept as the pair of the first and the last.
///
/// Some runners give a whole file of tests one window, and then all of those share every request.
/// Listing them for each endpoint would take space in the product of the two numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TestSet {
    /// The first and the last test of each run, in order and with a gap between each two runs.
    runs: Vec<(TestIndex, TestIndex)>,
}

impl TestSet {
    /// Whether it holds no test.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// How many tests it holds.
    pub fn len(&self) -> usize {
        self.runs.iter().map(|(first, last)| (last - first) as usize + 1).sum()
    }

    /// Whether it holds this test.
    pub fn contains(&self, test: TestIndex) -> bool {
        self.contains_run((test, test))
    }

    fn contains_run(&self, (first, last): (TestIndex, TestIndex)) -> bool {
        let position = self.runs.partition_point(|own| own.1 < last);
        self.runs.get(position).is_some_and(|own| own.0 <= first)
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
        if !other.runs.iter().all(|&run| self.contains_run(run)) {
            *self = Self::of_runs(self.runs.iter().chain(&other.runs).copied().collect());
        }
    }

    /// The first and the last test of each run of consecutive tests, in order.
    #[inline]
    pub fn runs(&self) -> &[(TestIndex, TestIndex)] {
        &self.runs
    }

    /// The set of these runs, which may overlap and come in any order.
    pub fn of_runs(mut runs: Vec<(TestIndex, TestIndex)>) -> Self {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_touch_become_one() {
        let mut set: TestSet = [7, 3, 2, 3].into_iter().chain(100..1000).collect();
        set.unite(&(990..=1000).collect());
        set.unite(&(500..600).collect());
        assert_eq!(set.runs(), [(2, 3), (7, 7), (100, 1000)]);
        assert_eq!((set.len(), set.iter().count()), (904, 904));
        assert_eq!(
            [3, 4, 99, 1000, 1001].map(|test| set.contains(test)),
            [true, false, false, true, false]
        );
    }
}
