//! Notices a clock that is off, where only times tie requests to tests.
//!
//! The sign is a run of requests that is no longer than the tests' and lies partly outside it: the
//! first tests have none, and some come after the last. If moving all of them by one offset puts
//! them into the tests' time and gives more tests a request, the clocks differ by that offset.
//! Other people's traffic goes on before and after the tests, so it never fits.

use std::time::Duration;

use model::{Bias, Slug, TestRuns, Time, TimeRange, Warning};

use super::Evidence;

/// How many offsets are tried.
const STEPS: i64 = 32;
/// Reports round their times, so less than this is no offset.
const LEAST_OFFSET: u64 = 1_000_000;

pub(super) fn offset(evidence: &Evidence<'_>) -> Option<Warning> {
    let period = evidence.scope.tests.and_then(TestRuns::period)?;
    let TimeRange { start: first, end: last } = evidence.counts.untagged_period?;
    let smallest = last.micros() - period.end.micros() + 1;
    let largest = first.micros() - period.start.micros();
    if smallest > largest || (smallest..=largest).contains(&0) {
        return None;
    }
    let tests: Vec<_> = evidence.attributor.untagged_windows().collect();
    let (mut starts, mut requests) = (evidence.counts.untagged_starts.clone().into_sums(), 0);
    for (_, count) in &mut starts {
        requests += *count;
        *count = requests;
    }
    let fit = |offset: i64| fit(&tests, &starts, offset);
    let tried = (0..=STEPS).map(|step| smallest + (largest - smallest) / STEPS * step);
    let tried: Vec<_> = tried.map(|offset| (fit(offset), offset)).collect();
    let best = tried.iter().map(|(fit, _)| *fit).max()?;
    let offsets: Vec<_> = tried.iter().filter(|(fit, _)| *fit == best).collect();
    let offset = offsets[offsets.len() / 2].1;

    // One or two requests outside the tests may be anybody's.
    let ((tests_now, requests_now), (tests_then, requests_then)) = (fit(0), best);
    let is_better = tests_then > tests_now && requests > 2
        || tests_then == tests_now && tests.len() > 2 && requests_then > requests_now + 2;
    if !is_better || offset.unsigned_abs() < LEAST_OFFSET {
        return None;
    }
    let seconds = Duration::from_micros(offset.unsigned_abs() + LEAST_OFFSET / 2).as_secs();
    let (direction, sign) = if offset > 0 { ("ahead of", "") } else { ("behind", "-") };
    let message = format!(
        "the services' clock seems to be about {seconds} s {direction} the tests': some requests lie \
         outside the tests' time, and all fit into it when moved by that much. The figure may be too \
         low, and tests may be credited with each other's requests"
    );
    let help = format!(
        "set both clocks right or send test ids with the requests; or add {sign}{seconds}s to \
         --clock-offset, which in spancov.toml is\n[tests]\nclock_offset = \"{sign}{seconds}s\""
    );
    Some(Warning::new(Slug::ClocksDiffer, message, help).with_bias(Bias::Low))
}

/// How many tests have a request, and how many requests they have, if the requests' clock is ahead
/// by `offset` microseconds. `starts` are sorted, each with the number of requests up to it.
fn fit(tests: &[&[TimeRange]], starts: &[(Time, u64)], offset: i64) -> (usize, u64) {
    let before = |time: Time| {
        let end = starts.partition_point(|(start, _)| start.micros() - offset < time.micros());
        starts[..end].last().map_or(0, |&(_, requests)| requests)
    };
    let within = |window: &TimeRange| before(window.end).saturating_sub(before(window.start));
    let requests = tests.iter().map(|windows| windows.iter().map(within).sum::<u64>());
    requests.fold((0, 0), |(tests, all), own| (tests + usize::from(own > 0), all + own))
}
