//! Waits until the trace stores show the tests' last spans.
//!
//! A store that is read too early gives a lower figure and no sign of it. So the stores are asked
//! how far they lag, and then searched from time to time for the end of the tests. `watch` decides
//! from those searches when the wait is over.

mod watch;

use std::{
    thread,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};
use model::{Bias, Reason, Slug, Span, SpanSink, Time, TimeRange, TraceId, Warning};
use tracer::{Lag, StoreTiming};

use self::watch::{SearchResult, Watch};
use crate::{
    args::{Tests, Traces},
    failure::{Failure, Result},
    terminal,
};

/// The stores are not even asked for their lag about tests that ended longer ago.
const LONG_AGO: Duration = Duration::from_secs(3600);
/// Tests that begin this far in the future have a wrong zone, which no waiting fixes.
const FAR_AHEAD: Duration = Duration::from_secs(600);
/// How much of the end of the tests is searched at first. Searching all of a long run each time
/// would cost the store as much as the report does.
const TAIL: Duration = Duration::from_secs(30);
/// A span that starts later than this after the tests does not prolong the wait, or a trace that
/// never ends would.
const LATE_CALLS: Duration = Duration::from_secs(30);
const REMINDER_INTERVAL: Duration = Duration::from_secs(20);
/// A search can fail for a moment, as while the day's new index is being made.
const MOST_FAILURES: u32 = 3;

/// Waits for the spans of tests that ran before spancov started. Where `period` has no end, they
/// may have ended just now.
pub(crate) fn before_reading(
    traces: &Traces,
    tests: &Tests,
    period: Option<TimeRange>,
) -> Result<()> {
    let now = Timestamp::now();
    let period = period.unwrap_or(TimeRange { start: Time::MIN, end: Time::MAX });
    let services_now = tests.on_services_clock(now.into());
    let is_recent =
        period.end.plus(LONG_AGO) > services_now && period.start < services_now.plus(FAR_AHEAD);
    if !is_recent || !is_wanted(traces) {
        return Ok(());
    }
    let stores = traces.store_timings()?;
    // Of the clocks that may be the tests', the one that is furthest behind gives the safest wait.
    let store_clocks = stores.iter().filter_map(|store| now.checked_add(store.clock_offset?).ok());
    let slowest_now = store_clocks.map(Time::from).fold(services_now, Time::min);
    let age = TimeRange { start: period.end, end: slowest_now }.duration();
    let wait = Wait {
        traces,
        period: TimeRange { end: period.end.min(services_now), ..period },
        age,
        expects_spans: period.end != Time::MAX,
    };
    let sleep = |pause| {
        thread::sleep(pause);
        true
    };
    wait.run(&stores, sleep).map(drop)
}

/// Waits for the spans of a command that has just ended. `sleep` gives false if the user would
/// rather have the report now, and the result is then a warning.
pub(crate) fn after_command(
    traces: &Traces,
    period: TimeRange,
    sleep: impl FnMut(Duration) -> bool,
) -> Result<Option<Warning>> {
    if !is_wanted(traces) {
        return Ok(None);
    }
    let wait = Wait { traces, period, age: Duration::ZERO, expects_spans: true };
    let is_complete = wait.run(&traces.store_timings()?, sleep)?;
    Ok((!is_complete).then(|| {
        let message = "the wait for the store was cut short, so the last tests may lack spans";
        Warning::new(Slug::NotSettled, message, "let it finish").with_bias(Bias::Low)
    }))
}

/// Searches the stores once, for the present.
pub(crate) fn check_access(traces: &Traces) -> Result<()> {
    let now = Timestamp::now().into();
    count(traces, TimeRange { start: now, end: now }).map(drop)
}

fn is_wanted(traces: &Traces) -> bool {
    !traces.stores().is_empty() && !traces.settling.batching().is_zero()
}

struct Wait<'a> {
    traces: &'a Traces,
    /// The time of the tests, on the services' clock.
    period: TimeRange,
    /// How long ago the tests ended.
    age: Duration,
    /// Whether tests are known to have run in `period`, so that finding nothing means waiting on.
    expects_spans: bool,
}

impl Wait<'_> {
    /// Gives true once the stores have caught up, and false if `sleep` does.
    fn run(&self, stores: &[StoreTiming], mut sleep: impl FnMut(Duration) -> bool) -> Result<bool> {
        let Some(lag) = stores.iter().map(|store| store.lag).reduce(Lag::max) else {
            return Ok(true);
        };
        let names = stores.iter().map(|store| &*store.name).collect::<Vec<_>>().join(" and ");
        if lag.refresh == Duration::MAX {
            return Err(never_refreshes(&names));
        }
        let batching = self.traces.settling.batching();
        let mut watch = Watch::new(lag, batching, self.expects_spans);
        if watch.is_long_past(self.age) {
            return Ok(true);
        }
        let limit = self.traces.settling.limit(watch.usual_lag().saturating_mul(3));

        let began = Instant::now();
        let age = || self.age + began.elapsed();
        let (mut searched_from, mut failures, mut last_told) = (None, 0, None);
        loop {
            let asked_at = age();
            match self.search(&mut searched_from) {
                Ok(found) => {
                    failures = 0;
                    watch.note(asked_at, found);
                    if watch.is_over(asked_at) {
                        return Ok(true);
                    }
                }
                Err(failure) if failures + 1 == MOST_FAILURES => return Err(failure),
                Err(_) => failures += 1,
            }
            if began.elapsed() >= limit {
                return if watch.is_behind(age()) {
                    Err(too_late(&names, limit))
                } else {
                    Ok(true)
                };
            }

            let left = watch.due().saturating_sub(age());
            match last_told {
                None => announce(&names, left, batching, lag),
                Some(told) if age() >= told + REMINDER_INTERVAL => remind(&watch, left, limit),
                Some(_) => {}
            }
            last_told = last_told.filter(|told| age() < *told + REMINDER_INTERVAL).or(Some(age()));

            // The store gets at least as long a rest as the search took.
            let pause = watch.pause(age()).max(age().saturating_sub(asked_at));
            if !sleep(pause.min(limit.saturating_sub(began.elapsed()))) {
                return Ok(false);
            }
        }
    }

    /// Searches the end of the tests, further and further back until that shows a span. From then
    /// on `searched_from` stays, so that the counts of two searches can be compared.
    fn search(&self, searched_from: &mut Option<Time>) -> Result<SearchResult> {
        let mut tail = TAIL;
        loop {
            let start = searched_from.unwrap_or(self.period.end.minus(tail).max(self.period.start));
            let found = count(self.traces, TimeRange { start, ..self.period })?;
            if found.spans > 0 {
                *searched_from = Some(start);
            }
            let is_widest = start == self.period.start || tail >= LONG_AGO || !self.expects_spans;
            if searched_from.is_some() || is_widest {
                return Ok(found);
            }
            tail *= 8;
        }
    }
}

/// What the stores show of the traces that began in `range`.
fn count(traces: &Traces, range: TimeRange) -> Result<SearchResult> {
    let last_start = range.end.plus(LATE_CALLS);
    let mut sinks = [SpanCounter { last_start, traces: HashMap::default(), newest: None }];
    let reading = match traces.peek(range, &mut sinks) {
        // A new store has no index until its first span.
        Err(failure) if failure.code == Slug::NoKnownIndex => return Ok(SearchResult::default()),
        reading => reading?,
    };
    let [SpanCounter { traces, newest, .. }] = sinks;
    let ours = traces.into_values().filter(|(start, _)| range.contains(*start));
    let after_tests = |time| TimeRange { start: range.end, end: time }.duration();
    let doubt = reading.counts_ahead.filter(|doubt| doubt.start < range.end);
    Ok(SearchResult {
        spans: ours.map(|(_, spans)| spans).sum(),
        silence: newest.map(|start| TimeRange { start, end: range.end }.duration()),
        counts_ahead_until: doubt.map(|doubt| after_tests(doubt.end)),
    })
}

fn announce(names: &str, left: Duration, batching: Duration, lag: Lag) {
    terminal::say(&format!(
        "Waiting about {} for {names} to show the tests' last spans (agents' batches {}, the \
         server's flush {}, its refresh {})",
        shown(left),
        shown(batching),
        shown(lag.flush),
        shown(lag.refresh),
    ));
}

fn remind(watch: &Watch, left: Duration, limit: Duration) {
    terminal::say(&if left.is_zero() && !watch.has_seen_spans() {
        format!("Still waiting: no span of the tests shows yet; the limit is {}", shown(limit))
    } else {
        format!("Still waiting, for about {}", shown(left))
    });
}

fn too_late(names: &str, limit: Duration) -> Failure {
    Failure::new(
        Slug::StoreNotSettled,
        format!(
            "{names} had not caught up with the tests after {}, so a figure would be too low",
            shown(limit)
        ),
        "run `spancov report` on the same tests a little later; to wait longer, raise \
         --settle-limit, or `settle_limit` under [run] in spancov.toml",
    )
}

fn never_refreshes(names: &str) -> Failure {
    Failure::new(
        Slug::StoreNotSettled,
        format!("the trace index of {names} has `refresh_interval: -1`, so new spans never show"),
        "give the index a refresh interval, or refresh it yourself and add --settle 0",
    )
}

/// In whole seconds, rounded up, as `1m 5s`.
fn shown(length: Duration) -> String {
    let seconds = i64::try_from(length.as_millis().div_ceil(1000)).unwrap_or(i64::MAX);
    format!("{:#}", SignedDuration::from_secs(seconds))
}

struct SpanCounter {
    /// Spans that start later are not counted.
    last_start: Time,
    /// The start of each, and its number of spans.
    traces: HashMap<TraceId, (Time, u64)>,
    /// The latest start of any span, whether or not it is the tests'.
    newest: Option<Time>,
}

impl SpanSink for SpanCounter {
    fn span(&mut self, span: &Span<'_>) {
        self.newest = self.newest.max(span.start);
        let Some(span_start) = span.start.filter(|start| *start < self.last_start) else { return };
        let (start, spans) = self.traces.entry(span.trace).or_insert((span_start, 0));
        *start = span_start.min(*start);
        *spans += 1;
    }

    /// A row of a minute counts for the tests if any part of that minute is theirs.
    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        let tests_end = self.last_start.minus(LATE_CALLS);
        let start = request.start.filter(|start| *start < tests_end);
        let last_instant =
            |start: Time| start.plus(period).min(tests_end).minus(Duration::from_micros(1));
        self.span(&Span { start: start.map(last_instant), ..*request });
    }

    fn set_aside(&mut self, _: Reason) {}
}
