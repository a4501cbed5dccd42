//! What is said beside an endpoint, wherever endpoints are listed.

use std::collections::BTreeMap;

use model::{Coverage, EndpointCoverage, Flag, Handler, Reason, Seen, TestIndex, some_of};

use crate::words::grouped;

/// What a reader must know to understand why an endpoint is covered or not, in our own words.
pub(crate) fn remarks(endpoint: &EndpointCoverage) -> Vec<String> {
    let flag = endpoint.flag.map(|flag| {
        let answers = match (flag, &endpoint.turned_away) {
            (Flag::TurnedAway, Some(requests)) => statuses(&requests.statuses),
            _ => statuses(&endpoint.statuses),
        };
        match flag {
            Flag::DeniedOnly => "denied-only (401 or 403): its handler may never have run".into(),
            _ if answers.is_empty() => flag_name(flag).into(),
            _ => format!("{} ({answers})", flag_name(flag)),
        }
    });
    let others = [
        (endpoint.inferred_hits > 0, "inferred from callers"),
        (!endpoint.covered && endpoint.untraceable, "its agent makes no span for it"),
        (is_untagged_only(endpoint), "reached by untagged requests"),
        (!endpoint.covered && endpoint.outside_tests > 0, "reached outside the tests"),
    ];
    let others = others.into_iter().filter(|(applies, _)| *applies);
    flag.into_iter().chain(others.map(|(_, remark)| remark.to_owned())).collect()
}

pub(crate) fn flag_name(flag: Flag) -> &'static str {
    match flag {
        Flag::TurnedAway => "turned away",
        Flag::DeniedOnly => "denied-only",
        Flag::ErrorOnly => "error-only",
    }
}

/// The flag as JSON spells it.
pub(crate) fn flag_slug(flag: Flag) -> String {
    flag_name(flag).replace(' ', "-")
}

/// `302 × 1, 401 × 4`.
pub(crate) fn statuses(counts: &BTreeMap<String, u64>) -> String {
    let each = counts.iter().filter_map(|(status, &count)| {
        Some(format!("{} × {}", status.parse::<u16>().ok()?, grouped(count)))
    });
    each.collect::<Vec<_>>().join(", ")
}

/// Whether it is uncovered, and requests that were left out for lack of a tag reached it.
pub(crate) fn is_untagged_only(endpoint: &EndpointCoverage) -> bool {
    !endpoint.covered && endpoint.set_aside.contains_key(Reason::Untagged.slug())
}

/// The first few of the tests whose requests to `endpoint` were turned away.
pub(crate) fn tried_by(coverage: &Coverage, endpoint: &EndpointCoverage) -> Option<String> {
    let name = |&test: &TestIndex| coverage.tests[test as usize].full_name();
    let names: Vec<_> = endpoint.turned_away.as_ref()?.tests.iter().map(name).collect();
    (!names.is_empty()).then(|| some_of(&names))
}

/// The handlers of a covered endpoint that are not shown to have run, each with its verdict.
pub(crate) fn handler_gaps(
    endpoint: &EndpointCoverage,
) -> impl Iterator<Item = (&Handler, &'static str)> {
    let handlers = endpoint.endpoint.handlers.iter().zip(&endpoint.handlers_ran);
    let gaps = handlers.filter(|(_, ran)| endpoint.covered && **ran != Seen::Yes);
    gaps.map(|(handler, &ran)| (handler, handler_verdict(ran)))
}

pub(crate) fn handler_verdict(ran: Seen) -> &'static str {
    match ran {
        Seen::Yes => "ran",
        Seen::No => "did not run",
        Seen::Unknown => "unknown",
    }
}

/// `Search.byAuthor`, without the package.
pub(crate) fn handler_name(handler: &Handler) -> String {
    let class = handler.class.rsplit('.').next().unwrap_or_default();
    format!("{class}.{}", handler.method)
}

/// The [`remarks`], the tests that tried and the handlers that are gaps, for a format that has one
/// field for them all. It holds users' text.
pub(crate) fn in_one_line(coverage: &Coverage, endpoint: &EndpointCoverage) -> String {
    let tried = tried_by(coverage, endpoint).filter(|_| !endpoint.covered);
    let handlers = handler_gaps(endpoint).map(|(handler, verdict)| {
        let Handler { file, line, conditions, .. } = handler;
        let conditions = conditions.iter().flat_map(|condition| [" ", condition]);
        let conditions: String = conditions.collect();
        format!("handler {} ({file}:{line}{conditions}): {verdict}", handler_name(handler))
    });
    let tried = tried.map(|tests| format!("tried by {tests}"));
    remarks(endpoint).into_iter().chain(tried).chain(handlers).collect::<Vec<_>>().join("; ")
}
