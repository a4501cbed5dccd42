//! Finds the time ranges that overlap another, among thousands.

use model::{Time, TimeRange};

/// A sorted list read as a balanced tree, whose root is its middle.
pub(super) struct Intervals<T> {
    entries: Vec<(TimeRange, T)>,
    /// For each entry, the latest end in the subtree under it.
    reach: Vec<Time>,
}

impl<T: Copy> Intervals<T> {
    pub(super) fn new(entries: impl IntoIterator<Item = (TimeRange, T)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(range, _)| range.start);
        let mut intervals = Self { reach: vec![Time::MIN; entries.len()], entries };
        intervals.measure_reach(0, intervals.entries.len());
        intervals
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn each_overlapping(&self, query: TimeRange, mut found: impl FnMut(T)) {
        self.search(0, self.entries.len(), query, &mut found);
    }

    fn measure_reach(&mut self, from: usize, to: usize) -> Time {
        if from == to {
            return Time::MIN;
        }
        let middle = from.midpoint(to);
        let below = self.measure_reach(from, middle).max(self.measure_reach(middle + 1, to));
        self.reach[middle] = below.max(self.entries[middle].0.end);
        self.reach[middle]
    }

    fn search(&self, from: usize, to: usize, query: TimeRange, found: &mut impl FnMut(T)) {
        let middle = from.midpoint(to);
        if from == to || self.reach[middle] <= query.start {
            return;
        }
        self.search(from, middle, query, found);
        let (range, value) = self.entries[middle];
        if range.start < query.end {
            if range.overlaps(query) {
                found(value);
            }
            self.search(middle + 1, to, query, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    fn range((start, length): (i64, i64)) -> TimeRange {
        TimeRange { start: Time::from_micros(start), end: Time::from_micros(start + length) }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_trying_every_range(
            ranges in vec((0..50_i64, 0..20_i64), 0..30),
            query in (0..60_i64, 1..10_i64),
        ) {
            let intervals = Intervals::new(ranges.iter().map(|&pair| range(pair)).zip(0..));
            let mut found = Vec::new();
            intervals.each_overlapping(range(query), |number: usize| found.push(number));
            found.sort_unstable();
            let overlaps = |&number: &usize| range(ranges[number]).overlaps(range(query));
            prop_assert_eq!(found, (0..ranges.len()).filter(overlaps).collect::<Vec<_>>());
        }
    }
}
