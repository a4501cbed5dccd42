//! Counts of requests, and the sums and samples that give the same in any order.

use std::collections::{BTreeMap, BTreeSet};

use model::{TestIndex, Traffic};

use crate::resolve::Ending;

/// How a request ended, as far as the counts of traffic tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Succeeded,
    Failed,
    Unknown,
}

impl From<Ending> for Outcome {
    fn from(ending: Ending) -> Self {
        match ending {
            _ if ending.failed() => Self::Failed,
            _ if ending == Ending::default() => Self::Unknown,
            _ => Self::Succeeded,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct TrafficCounts {
    pub(crate) hits: u64,
    pub(crate) errors: u64,
    without_status: u64,
    /// In no order, and with repeats.
    tests: Vec<TestIndex>,
}

impl TrafficCounts {
    /// Adds `count` requests that ended alike.
    pub(crate) fn add(&mut self, count: u64, outcome: impl Into<Outcome>, test: Option<TestIndex>) {
        self.hits += count;
        match outcome.into() {
            Outcome::Succeeded => {}
            Outcome::Failed => self.errors += count,
            Outcome::Unknown => self.without_status += count,
        }
        if let Some(test) = test {
            self.add_test(test);
        }
    }

    /// Drops repeats only when the list is full, so memory follows the tests and not the hits.
    fn add_test(&mut self, test: TestIndex) {
        if self.tests.len() == self.tests.capacity() {
            self.drop_repeats();
            self.tests.reserve(self.tests.len());
        }
        self.tests.push(test);
    }

    fn drop_repeats(&mut self) {
        self.tests.sort_unstable();
        self.tests.dedup();
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.hits += other.hits;
        self.errors += other.errors;
        self.without_status += other.without_status;
        self.tests.extend(other.tests);
    }

    pub(crate) fn finish(mut self) -> Traffic {
        self.drop_repeats();
        Traffic {
            hits: self.hits,
            errors: self.errors,
            without_status: self.without_status,
            tests: self.tests,
        }
    }
}

/// Keeping the lowest values gives the same sample in any order.
pub(super) fn keep_lowest<T: Ord>(kept: &mut BTreeSet<T>, value: T, most: usize) {
    if (kept.len() < most || kept.last() > Some(&value)) && kept.insert(value) && kept.len() > most
    {
        kept.pop_last();
    }
}

pub(super) fn add_up<K: Ord>(sums: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        *sums.entry(key).or_default() += count;
    }
}
