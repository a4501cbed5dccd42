//! What every format says beside the suite's figure: how it may be wrong, and how it was counted.

use std::collections::BTreeSet;

use model::{
    Counting, Coverage, Doubt, EndpointCoverage, Flag, TestStatus, counted, grouped, inert, some_of,
};

use super::{
    notes::is_untagged_only,
    terms::{direction, percent},
};

/// How a figure may be wrong, in words that follow it: `may be too high: the total lacks 2
/// unresolved items`. A sound figure has none.
pub(crate) fn doubt(doubt: impl Into<Doubt>) -> Option<String> {
    let Doubt { unresolved, bias } = doubt.into();
    let direction = direction(bias?);
    Some(match unresolved {
        0 => direction.to_owned(),
        _ => format!("{direction}: the total lacks {}", counted(unresolved, "unresolved item")),
    })
}

/// `headline`, and after a comma how the figure in it may be wrong.
pub(crate) fn with_doubt(headline: String, figure: impl Into<Doubt>) -> String {
    match doubt(figure) {
        Some(doubt) => format!("{headline}, {doubt}"),
        None => headline,
    }
}

/// The title of a picture.
pub(crate) fn title(coverage: &Coverage) -> String {
    let suite = coverage.suite;
    with_doubt(format!("Endpoint coverage: {} ({suite})", percent(suite)), coverage)
}

/// The lines under a picture's title: its warnings in brief, and how it was counted.
pub(crate) fn subtitles(coverage: &Coverage) -> Vec<String> {
    let warnings = coverage.warnings.iter().map(|warning| {
        let (code, direction) = (inert(&warning.code), direction(warning.direction()));
        format!("warning[{code}]: the figure {direction}; see the text report")
    });
    let counting = counting(coverage).into_iter().map(str::to_owned);
    let warnings: BTreeSet<_> = warnings.collect();
    let lines = warnings.into_iter().chain(counting);
    lines.chain(turned_away(coverage)).chain(untagged(coverage)).collect()
}

fn turned_away(coverage: &Coverage) -> Option<String> {
    let flags = coverage.endpoints.iter().map(|endpoint| endpoint.flag);
    let count = flags.filter(|&flag| flag == Some(Flag::TurnedAway)).count();
    (count > 0).then(|| {
        format!("Not covered, since every request was turned away: {}", counted(count, "endpoint"))
    })
}

/// A sentence for each way in which the counting differs from the default.
pub(crate) fn counting(coverage: &Coverage) -> Vec<&'static str> {
    let others = [
        (coverage.tagged_only, "Only tagged requests count (--tagged-only)."),
        (coverage.count_untagged, "Untagged requests count in every test (--count-untagged)."),
        (coverage.coarse, "Coarse: in per-minute counts, a hit stands for one request or more."),
    ];
    let others = others.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence));
    mode(coverage.count).into_iter().chain(others).collect()
}

/// What a counting mode other than the default means.
pub(crate) fn mode(count: Counting) -> Option<&'static str> {
    match count {
        Counting::Handled => None,
        Counting::Any => Some("Requests that were turned away count too (--count any)."),
        Counting::Success => Some("Only requests that succeeded count (--count success)."),
    }
}

/// How many of the covered endpoints only their callers' spans show, if any.
pub(crate) fn inferred(coverage: &Coverage) -> Option<String> {
    let is_inferred = |endpoint: &&EndpointCoverage| {
        endpoint.covered && endpoint.inferred_hits == endpoint.traffic.hits
    };
    let count = coverage.endpoints.iter().filter(is_inferred).count();
    (count > 0).then(|| {
        format!(
            "The hits of {} are inferred from the traces of callers.",
            counted(count, "endpoint")
        )
    })
}

/// How many endpoints the requests that were left out for lack of a tag would add, if any.
pub(crate) fn untagged(coverage: &Coverage) -> Option<String> {
    let count = coverage.endpoints.iter().filter(|endpoint| is_untagged_only(endpoint)).count();
    let in_place = if coverage.tagged_only { " in place of --tagged-only" } else { "" };
    (count > 0).then(|| {
        format!(
            "Only untagged requests reached {}; --count-untagged{in_place} counts them",
            counted(count, "more endpoint")
        )
    })
}

/// The same with the first few of their names, which are users' text.
pub(crate) fn untagged_by_name(coverage: &Coverage) -> Option<String> {
    let endpoints = coverage.endpoints.iter().filter(|endpoint| is_untagged_only(endpoint));
    let names: Vec<_> = endpoints.map(|endpoint| endpoint.endpoint.to_string()).collect();
    Some(format!("{}: {}", untagged(coverage)?, some_of(&names)))
}

/// Why some tests have an upper bound beside their figure, and how to get exact ones.
pub(crate) fn overlap(coverage: &Coverage) -> Option<String> {
    let count = coverage.tests.iter().filter(|test| test.ambiguous > 0).count();
    (count > 0).then(|| {
        let tests = counted(count, "test");
        format!("{tests} overlapped others in time. For exact figures, have each test send its id.")
    })
}

pub(crate) fn failed_tests(coverage: &Coverage) -> u64 {
    coverage.tests.iter().filter(|test| test.status == TestStatus::Failed).count() as u64
}

/// `2 of 11 tests failed`, if any did.
pub(crate) fn failures(failed: u64, tests: u64) -> Option<String> {
    (failed > 0).then(|| format!("{} of {} failed", grouped(failed), counted(tests, "test")))
}
