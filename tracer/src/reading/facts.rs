//! What a store turned out to be, and what that means for the tests.

use std::time::Duration;

use jiff::SignedDuration;
use model::{Bias, Slug, TestRuns, Time, TimeRange, Warning};

use crate::Reading;

/// How long a test may take to make its first request, as when it starts a browser.
const SLOW_START: Duration = Duration::from_secs(120);
/// How long the first tests may run with no request at all, and to no one's surprise.
const QUIET_START: Duration = Duration::from_secs(10);

/// What a store turned out to be.
#[derive(Clone, Debug, Default)]
pub struct StoreFacts {
    /// Its address, without credentials.
    pub name: String,
    /// Such as `OpenSearch 2.19.1`, with the version where it tells one.
    pub product: String,
    /// The indices or the API that were read.
    pub layout: String,
    /// The time that it was asked for.
    pub asked: Option<TimeRange>,
    /// How many documents or traces it gave.
    pub records: u64,
    /// The times that it holds. A query API shows only some of those within a day of `asked`.
    pub held: Option<TimeRange>,
    /// The refresh interval of SkyWalking's segments, where the store shows it.
    pub refresh: Option<Duration>,
    /// How far its clock is ahead of this machine's, where it tells the time.
    pub clock_offset: Option<SignedDuration>,
}

impl Reading {
    /// A warning if the stores' oldest span is so late that earlier ones must have expired.
    pub fn expiry(&self, tests: &TestRuns) -> Option<Warning> {
        let begins = |store: &StoreFacts| store.held.map(|held| held.start);
        let oldest = self
            .stores
            .iter()
            .filter(|store| store.held.is_some())
            .min_by_key(|store| begins(store))?;
        let windows: Vec<_> = tests.tests.iter().flat_map(|test| &test.windows).copied().collect();
        let asked = |window: &TimeRange| oldest.asked.is_none_or(|asked| window.end > asked.start);
        let windows: Vec<_> = windows.into_iter().filter(asked).collect();
        let (first, begins) = (windows.iter().map(|window| window.start).min()?, begins(oldest)?);
        // Files may hold what the stores have lost.
        let only_stores = self.stores.len() == self.sources.len();
        (only_stores && is_late(begins, first, &windows)).then(|| {
            Warning::new(
                Slug::TracesExpired,
                format!(
                    "the oldest span in {} is from {begins}, and the first test began at {first}; \
                     if older ones have expired, coverage is a lower bound",
                    oldest.name
                ),
                "report sooner after the tests, or let the store keep traces for longer",
            )
            .with_bias(Bias::Low)
        })
    }
}

fn is_late(begins: Time, first_test: Time, windows: &[TimeRange]) -> bool {
    let missed_a_test = windows.iter().any(|window| window.end <= begins);
    begins > first_test.plus(if missed_a_test { QUIET_START } else { SLOW_START })
}

#[cfg(test)]
mod tests {
    use model::TestRun;

    use super::*;

    fn warns(store_begins: i64, windows: &[(i64, i64)]) -> bool {
        let range = |&(start, end): &(i64, i64)| TimeRange {
            start: Time::from_millis(start * 1000),
            end: Time::from_millis(end * 1000),
        };
        let test = TestRun { windows: windows.iter().map(range).collect(), ..TestRun::default() };
        let store = StoreFacts { held: Some(range(&(store_begins, 9999))), ..Default::default() };
        let reading =
            Reading { sources: vec![String::new()], stores: vec![store], ..Reading::default() };
        reading.expiry(&TestRuns { tests: vec![test], ..TestRuns::default() }).is_some()
    }

    #[test]
    fn a_fresh_store_gives_no_alarm() {
        assert!(!warns(-500, &[(0, 30)]));
        assert!(!warns(1, &[(0, 30)]));
        assert!(!warns(45, &[(0, 60)]), "the first test starts a browser");
        assert!(!warns(3, &[(0, 1), (1, 30)]), "a quick first test makes no request");
    }

    #[test]
    fn a_store_that_begins_well_into_the_suite_does() {
        assert!(warns(61, &[(0, 30), (60, 90)]));
        assert!(warns(600, &[(0, 3600)]));
    }
}
