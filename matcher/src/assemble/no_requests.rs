//! Why no request counts.

use std::fmt::Write;

use model::{Reason, Slug, Time, TimeRange};

use crate::{attribution::Scope, count::Counts, error::Error};

impl Error {
    /// No request could be tied to a test, so any figure would describe the set-up.
    pub(crate) fn no_request_counts(counts: &Counts, scope: &Scope<'_>, tagged: bool) -> Self {
        let (read, traces) = (counts.read, list(scope.trace_sources));
        let tests_period = scope.tests.and_then(model::TestRuns::period);
        let wanted = match (tests_period, scope.range) {
            (Some(tests), Some(range)) if !tests.overlaps(range) => {
                let message = format!(
                    "no test ran between --since and --until\n  tests ran  {tests}\n  asked for  {range}"
                );
                return Self::new(
                    Slug::NoSpansInTests,
                    message,
                    "widen the range, or leave it out",
                );
            }
            (tests, range) => tests.or(range),
        };
        if read > 0 && counts.requests == 0 {
            let message = format!(
                "none of the {read} spans in {traces} shows a request, a call or a message that a service handled"
            );
            let help = "give the traces of the services themselves, not only those of their \
                        clients, and check that their agents instrument the web server";
            return Self::new(Slug::NoRequests, message, help);
        }
        if let Some(error) = Self::all_set_aside(counts, scope) {
            return error;
        }
        let seen = counts.spans_period.or(scope.available);
        match (wanted, seen) {
            (Some(wanted), Some(seen)) => Self::apart(wanted, seen, read, scope),
            _ if read == 0 => {
                let when = wanted.map(|range| format!(" for {range}")).unwrap_or_default();
                let help = "check that the services send their traces there, and wait for the \
                            last ones to arrive before you report";
                Self::new(Slug::NoSpans, format!("{traces} holds no spans{when}"), help)
            }
            (Some(_), None) => {
                let message = format!("none of the {read} spans in {traces} has a start time");
                let help = "export the spans with their times, or leave out --tests, --since and \
                            --until";
                Self::new(Slug::NoSpansInTests, message, help)
            }
            (None, _) => {
                let cause =
                    if tagged { "no tagged trace holds a request" } else { "no span names a test" };
                let message = format!("no test has a start time, and {cause}");
                let help = "--since and --until give the figures of the suite and the services; \
                            for those of each test, record times (Surefire 3.5.6 has \
                            -DreportTestTimestamp=true) or send test ids with the requests";
                Self::new(Slug::UntimedTests, message, help)
            }
        }
    }

    /// Every request that might have counted was somebody else's.
    fn all_set_aside(counts: &Counts, scope: &Scope<'_>) -> Option<Self> {
        let untagged = if scope.tagged_only {
            "send test ids with the requests, or leave out --tagged-only"
        } else {
            "send test ids with the requests, or count those without by --count-untagged"
        };
        let ways_out = [
            (Reason::Untagged, untagged),
            (Reason::Background, "take the baseline while no test runs"),
            (Reason::OtherRun, "check --run-id, and that the tests send it as test.run"),
            (
                Reason::Filtered,
                "check the key and the value of --where against a span of the tests",
            ),
            (
                Reason::ScheduledJob,
                "if the tests themselves run inside a service, count them by --count-untagged",
            ),
        ];
        // Without --run-id, it is by their times that requests are of another run.
        let (reason, help, requests) = ways_out
            .iter()
            .filter(|(reason, _)| *reason != Reason::OtherRun || scope.run.is_some())
            .find_map(|&(reason, help)| Some((reason, help, *counts.reasons.get(&reason)?)))?;
        let message = format!(
            "no request counts: {requests} of {} are set aside as {}",
            counts.requests,
            reason.slug()
        );
        // Where others were let through and missed the tests' times, those are the story.
        let decisive = matches!(reason, Reason::Untagged | Reason::Background)
            || !counts.reasons.contains_key(&Reason::OutsideTests);
        decisive.then(|| Self::new(Slug::AllSetAside, message, help))
    }

    fn apart(wanted: TimeRange, seen: TimeRange, read: u64, scope: &Scope<'_>) -> Self {
        let mut message = match read {
            0 => "no span falls inside a test".to_owned(),
            _ => format!("no request among the {read} spans falls inside a test"),
        };
        let reports = scope.tests.filter(|runs| runs.period().is_some());
        let reports = reports.map_or_else(|| "--since, --until".into(), |runs| list(&runs.sources));
        let seen = TimeRange { end: seen.end.minus(std::time::Duration::from_micros(1)), ..seen };
        let _ = write!(message, "\n  tests ran    {wanted}  ({reports})");
        let _ = write!(message, "\n  spans cover  {seen}  ({})", list(scope.trace_sources));
        Self::new(Slug::NoSpansInTests, message, likely_cause(wanted, seen))
    }
}

fn likely_cause(tests: TimeRange, spans: TimeRange) -> String {
    if let Some(minutes) = whole_zone_apart(tests, spans) {
        let gap = match (minutes / 60, minutes % 60) {
            (0, minutes) => format!("{minutes} min"),
            (hours, 0) => format!("{hours} h"),
            (hours, minutes) => format!("{hours} h {minutes} min"),
        };
        return format!(
            "the ranges are {gap} apart, as a time zone would put them; --tests-zone sets the zone \
             of test times that name none, and --traces-zone that of SkyWalking's time buckets"
        );
    }
    let cause = if spans.end < tests.start {
        "the spans end before the tests begin: they are from an earlier run, the store has not \
         taken in the new ones yet, or the clocks differ"
    } else if spans.start >= tests.end {
        "the spans begin after the tests end: they are from a later run, the older traces have \
         expired, or the clocks differ"
    } else {
        "the spans fall between the tests: check the time zone and the clocks of both sides, and \
         that the tests ran against the traced system"
    };
    cause.to_owned()
}

/// The offset of a time zone, in minutes, that would lay the ranges on each other.
fn whole_zone_apart(tests: TimeRange, spans: TimeRange) -> Option<u64> {
    const MINUTE: u64 = 60_000_000;
    if tests.overlaps(spans) {
        return None;
    }
    let gap = |a: Time, b: Time| a.micros().abs_diff(b.micros());
    [gap(tests.start, spans.start), gap(tests.end, spans.end)].into_iter().find_map(|gap| {
        let quarters = gap.saturating_add(15 * MINUTE / 2) / (15 * MINUTE);
        let near = gap.abs_diff(quarters.saturating_mul(15 * MINUTE)) <= 3 * MINUTE;
        // Zones lie on quarter hours, at most 14 hours from UTC.
        (near && (2..=14 * 4).contains(&quarters)).then_some(quarters * 15)
    })
}

fn list(names: &[String]) -> String {
    match names {
        [] => "the input".to_owned(),
        [only] => only.clone(),
        [first, others @ ..] => format!("{first} and {} more", others.len()),
    }
}
