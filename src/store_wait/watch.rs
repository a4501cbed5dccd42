//! Decides, from what a store shows over time, when it has caught up with the tests.
//!
//! Every time here is an age: how long after the end of the tests. The wait is over once all of
//! these have passed:
//!
//! - The lag that the store's kind and settings give.
//! - The lag that it is seen to have. A store cannot be further behind than its newest span is
//!   old, so the least such age that any search found is a bound on its real lag.
//! - A whole refresh with no new span, since the last search that found one.

use std::time::Duration;

use tracer::Lag;

/// A store whose newest span is old may be behind, or the tests may have ended with a pause. It is
/// watched for this long to tell which. A collector's tail sampling holds spans for 30 s.
const PAUSE_OR_LAG: Duration = Duration::from_secs(30);
/// A store is trusted with tests that ended this long ago, unless it is known to be slower.
const TRUSTED_AFTER: Duration = Duration::from_secs(120);

/// What one search for the end of the tests found.
#[derive(Clone, Copy, Default)]
pub(super) struct SearchResult {
    /// The spans of the tests' traces.
    pub(super) spans: u64,
    /// How long before the end of the tests the store's newest span began, if it showed any.
    pub(super) silence: Option<Duration>,
    /// Set if the store's own call counts exceed its spans. At this age that will prove sampling;
    /// until then the spans may still come.
    pub(super) counts_ahead_until: Option<Duration>,
}

pub(super) struct Watch {
    usual_lag: Duration,
    /// How long no new span must come.
    quiet: Duration,
    expects_spans: bool,
    first_search: Option<Duration>,
    latest: SearchResult,
    /// The most that the store can be behind, by the age of its newest span.
    lag_bound: Option<Duration>,
    /// The last search that found more than the one before it.
    last_growth: Option<Duration>,
}

impl Watch {
    /// `batching` is how long agents and collectors may hold a span.
    pub(super) fn new(lag: Lag, batching: Duration, expects_spans: bool) -> Self {
        Self {
            usual_lag: batching.saturating_add(lag.total()),
            quiet: batching.max(lag.refresh),
            expects_spans,
            first_search: None,
            latest: SearchResult::default(),
            lag_bound: None,
            last_growth: None,
        }
    }

    pub(super) fn usual_lag(&self) -> Duration {
        self.usual_lag
    }

    /// Whether the tests ended so long ago that the store need not be searched at all.
    pub(super) fn is_long_past(&self, age: Duration) -> bool {
        age >= self.usual_lag.max(TRUSTED_AFTER)
    }

    pub(super) fn note(&mut self, age: Duration, found: SearchResult) {
        if self.first_search.is_some() && found.spans != self.latest.spans {
            self.last_growth = Some(age);
        }
        self.first_search.get_or_insert(age);
        let bound = found.silence.map(|silence| age + silence);
        self.lag_bound = self.lag_bound.into_iter().chain(bound).min();
        self.latest = found;
    }

    pub(super) fn has_seen_spans(&self) -> bool {
        self.latest.spans > 0
    }

    /// The age at which the wait ends, unless more spans come.
    pub(super) fn due(&self) -> Duration {
        let quiet_until = self.last_growth.map(|age| age.saturating_add(self.quiet));
        let others = quiet_until.into_iter().chain(self.latest.counts_ahead_until);
        others.chain(self.seen_lag()).fold(self.usual_lag, Duration::max)
    }

    /// Until the store is seen to grow, its bound is believed only up to a point.
    fn seen_lag(&self) -> Option<Duration> {
        let bound = self.lag_bound?;
        match self.last_growth {
            Some(_) => Some(bound),
            None => {
                Some(bound.min(self.first_search? + PAUSE_OR_LAG)).filter(|_| self.expects_spans)
            }
        }
    }

    /// Whether the search that began at `age` has shown all that there will be.
    pub(super) fn is_over(&self, age: Duration) -> bool {
        age >= self.due() && (self.has_seen_spans() || !self.expects_spans)
    }

    /// When the wait must end early: whether there is reason to think that spans are missing. A
    /// store that has shown nothing at all is left to the report, whose error says more.
    pub(super) fn is_behind(&self, age: Duration) -> bool {
        let grew_late = self.last_growth.is_some_and(|growth| growth > self.usual_lag);
        let is_seen_behind =
            self.last_growth.is_some() && self.seen_lag().is_some_and(|lag| age < lag);
        age < self.usual_lag || is_seen_behind || (grew_late && age < self.due())
    }

    /// How long to sleep before the next search. Growth before the last quiet period of the usual
    /// lag cannot prolong the wait, so no search is made for it.
    pub(super) fn pause(&self, age: Duration) -> Duration {
        let idle = self.usual_lag.saturating_sub(self.quiet).saturating_sub(age);
        let usual = (self.quiet / 4).max(idle);
        self.due().checked_sub(age).map_or(usual, |left| left.min(usual))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Lag = Lag { flush: seconds(1), refresh: seconds(1) };
    const SKYWALKING: Lag = Lag { flush: seconds(25), refresh: seconds(30) };

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// A store that writes a span `delay` seconds after it began, and shows what it has written
    /// at every time that is `phase` past a multiple of `refresh`. The tests end at time 0.
    struct Store {
        requests: Vec<i64>,
        delay: i64,
        refresh: i64,
        phase: i64,
    }

    impl Store {
        fn search(&self, time: i64) -> SearchResult {
            let refreshed = time - (time - self.phase).rem_euclid(self.refresh);
            let shown: Vec<_> =
                self.requests.iter().filter(|&start| start + self.delay <= refreshed).collect();
            let silence = shown.iter().max().map(|newest| seconds(newest.unsigned_abs()));
            SearchResult { spans: shown.len() as u64, silence, counts_ahead_until: None }
        }

        /// Searches every second from `start` on. Gives the time at which the wait ended, having
        /// checked that every request showed by then.
        #[track_caller]
        fn wait(&self, lag: Lag, start: u64) -> u64 {
            let mut watch = Watch::new(lag, seconds(10), true);
            let end = (start..1000).find(|&age| {
                watch.note(seconds(age), self.search(age.cast_signed()));
                watch.is_over(seconds(age))
            });
            let end = end.expect("the wait never ends");
            assert_eq!(self.search(end.cast_signed()).spans, self.requests.len() as u64);
            end
        }
    }

    #[test]
    fn skywalking_is_complete_in_every_phase_of_its_refresh() {
        for (phase, start) in (0..30).flat_map(|phase| [0, 20, 50].map(|start| (phase, start))) {
            let store = Store { requests: (-20..0).collect(), delay: 5, refresh: 30, phase };
            assert_eq!(store.wait(SKYWALKING, start), 65);
        }
    }

    #[test]
    fn a_prompt_store_costs_its_usual_lag_and_little_more() {
        let store = Store { requests: (-20..0).collect(), delay: 5, refresh: 1, phase: 0 };
        // The last span shows at 4, and then 10 s pass with no other.
        assert_eq!(store.wait(QUICK, 0), 14);
        // Its newest span is a second older than the end of the tests.
        assert_eq!(store.wait(QUICK, 60), 61);
    }

    #[test]
    fn a_store_that_is_slower_than_its_kind_is_waited_for() {
        let steady: Vec<_> = (-100..0).collect();
        let with_pauses = vec![-76, -51, -26, -1];
        for requests in [steady, with_pauses, vec![-1]] {
            for (delay, start) in [(30, 0), (30, 20), (70, 0), (70, 40)] {
                Store { requests: requests.clone(), delay, refresh: 1, phase: 0 }
                    .wait(QUICK, start);
            }
        }
    }

    #[test]
    fn a_long_pause_at_the_end_of_the_tests_is_not_taken_for_lag() {
        let store = Store { requests: vec![-600], delay: 5, refresh: 1, phase: 0 };
        assert_eq!(store.wait(QUICK, 0), 30);
    }

    #[test]
    fn at_the_limit_only_a_store_that_may_lack_spans_is_behind() {
        let is_behind_at = |limit: u64, lag, store: &Store| {
            let mut watch = Watch::new(lag, seconds(10), true);
            (0..=limit).for_each(|age| watch.note(seconds(age), store.search(age.cast_signed())));
            watch.is_behind(seconds(limit))
        };
        let store = |delay| Store { requests: (-99..0).collect(), delay, refresh: 1, phase: 0 };
        assert!(is_behind_at(60, QUICK, &store(90)));
        assert!(is_behind_at(60, SKYWALKING, &store(5)));
        assert!(!is_behind_at(12, QUICK, &store(5)));
        assert!(!is_behind_at(60, QUICK, &Store { requests: Vec::new(), ..store(5) }));
    }

    #[test]
    fn counts_that_are_ahead_of_the_spans_prolong_the_wait_until_they_agree() {
        let mut watch = Watch::new(SKYWALKING, seconds(10), true);
        let agreed = SearchResult { spans: 9, silence: Some(seconds(0)), counts_ahead_until: None };
        watch.note(seconds(65), SearchResult { counts_ahead_until: Some(seconds(90)), ..agreed });
        assert!(!watch.is_over(seconds(65)) && watch.is_over(seconds(90)));
        watch.note(seconds(70), agreed);
        assert!(watch.is_over(seconds(70)));
    }
}
