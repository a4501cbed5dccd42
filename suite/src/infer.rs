//! Windows for tests of which a report gives only durations.
//!
//! Each window holds every instant at which its test may have run. Neighbours therefore overlap
//! where an edge is uncertain, and a request there is ambiguous.

use std::time::Duration;

use model::TimeRange;

use crate::report::{Attempt, Report, Timing};

/// How far a written duration may be from the true one.
const ROUNDING: Duration = Duration::from_millis(1);

/// Places attempts that ran one after another, in this order, somewhere within `whole`.
///
/// If they do not fit, they ran in parallel, and [share](share) it.
pub(crate) fn in_sequence(attempts: &mut [Attempt], whole: TimeRange) {
    let least = |attempt: &Attempt| attempt.duration.unwrap_or_default().saturating_sub(ROUNDING);
    let mut after = attempts.iter().map(least).fold(Duration::ZERO, Duration::saturating_add);
    if after > whole.duration() {
        return share(attempts, whole);
    }
    let mut before = Duration::ZERO;
    for attempt in attempts {
        after -= least(attempt);
        let window = TimeRange { start: whole.start.plus(before), end: whole.end.minus(after) };
        attempt.estimate(window, Timing::Inferred);
        before += least(attempt);
    }
}

/// Gives all of `whole` to each attempt, unless one of them is too long to have run within it.
pub(crate) fn share(attempts: &mut [Attempt], whole: TimeRange) {
    let longest = attempts.iter().filter_map(|attempt| attempt.duration).max();
    if longest.unwrap_or_default().saturating_sub(ROUNDING) <= whole.duration() {
        for attempt in attempts {
            attempt.estimate(whole, Timing::Shared);
        }
    }
}

/// Every instant at which a test may have run, if its start and end are cut to whole seconds.
pub(crate) fn from_whole_seconds(stamps: TimeRange, duration: Option<Duration>) -> TimeRange {
    const SECOND: Duration = Duration::from_secs(1);
    let TimeRange { start, end } = stamps;
    let widest = TimeRange { start, end: end.plus(SECOND) };
    let narrowed = duration.map(|duration| TimeRange {
        start: start.max(end.minus(duration)),
        end: widest.end.min(start.plus(SECOND).plus(duration)),
    });
    narrowed.filter(|narrowed| Some(narrowed.duration()) >= duration).unwrap_or(widest)
}

/// Lets the tests begin earlier in the reports that have an end, and a length without the hooks.
///
/// behave writes such a report for each feature. The hooks took the time since the end of the
/// feature before. Those of the first feature are taken to be as slow as the slowest of the others.
pub(crate) fn allow_for_untimed_hooks<'r>(reports: impl Iterator<Item = &'r mut Report>) {
    /// A longer gap lies between two runs.
    const SLOWEST_HOOKS: Duration = Duration::from_secs(300);
    let reports = reports.filter(|report| report.omits_hooks);
    let mut reports: Vec<_> =
        reports.filter_map(|report| Some((report.period()?, report))).collect();
    reports.sort_by_key(|(period, _)| period.end);
    let gaps = reports.windows(2).map(|pair| {
        let gap = TimeRange { start: pair[0].0.end, end: pair[1].0.start };
        Some(gap.duration()).filter(|&length| gap.start <= gap.end && length <= SLOWEST_HOOKS)
    });
    let gaps: Vec<_> = [None].into_iter().chain(gaps).collect();
    let slowest = gaps.iter().flatten().max().copied().unwrap_or_default();
    for ((_, report), gap) in reports.into_iter().zip(gaps) {
        for window in report.attempts.iter_mut().filter_map(|attempt| attempt.window.as_mut()) {
            window.start = window.start.minus(gap.unwrap_or(slowest));
        }
    }
}

#[cfg(test)]
mod tests {
    use model::{TestStatus, Time};
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::name::Name;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_window_holds_its_test_wherever_the_pauses_are(
            steps in vec((0..2_000_000_u64, 0..2_000_000_u64), 1..20),
        ) {
            let (mut now, mut truths, mut attempts) = (Time::from_micros(0), vec![], vec![]);
            for (pause, length) in steps {
                let start = now.plus(Duration::from_micros(pause));
                now = start.plus(Duration::from_micros(length));
                truths.push(TimeRange { start, end: now });
                let duration = Some(Duration::from_millis((length + 500) / 1000));
                let attempt = Attempt::new(Name::whole("a"), TestStatus::Passed, None).unwrap();
                attempts.push(Attempt { duration, ..attempt });
            }
            in_sequence(&mut attempts, TimeRange { start: Time::from_micros(0), end: now });
            for (attempt, truth) in attempts.iter().zip(truths) {
                prop_assert!(attempt.timing == Timing::Inferred);
                prop_assert_eq!(attempt.window.map(|window| window.hull(truth)), attempt.window);
            }
        }
    }
}
