//! What is said beside a service, a test or an endpoint, wherever it is listed.

use std::collections::BTreeMap;

use model::{
    Attribution, Coverage, Endpoint, EndpointCoverage, Flag, Handler, Reason, Seen,
    ServiceCoverage, TestCoverage, TestIndex, TestStatus, Tracing, grouped, some_among,
};

/// What a reader must know to understand a service's figure.
pub(crate) fn of_service(service: &ServiceCoverage) -> Vec<&'static str> {
    let tracing = match service.tracing {
        Tracing::NoTracesSeen => Some("no traces seen"),
        Tracing::NotCalled => Some("no test called it"),
        Tracing::Inferred => Some("inferred from callers"),
        Tracing::NotDeployed => Some("not deployed"),
        Tracing::Traced => None,
    };
    let role = if service.service.gateway {
        Some("gateway")
    } else {
        let is_empty = service.ratio.total == 0 && service.tracing != Tracing::NotDeployed;
        is_empty.then_some("no endpoints")
    };
    role.into_iter().chain(tracing).collect()
}

/// Whether a test's counts are a measurement. Zero is none where nothing could be tied to the test.
pub(crate) fn has_figure(test: &TestCoverage) -> bool {
    test.ratio.covered > 0
        || (test.attribution != Attribution::None && test.status != TestStatus::Skipped)
}

/// What makes it uncertain which requests are a test's own.
pub(crate) fn of_test(test: &TestCoverage) -> Option<&'static str> {
    match test.attribution {
        Attribution::InferredWindow => Some("times estimated"),
        Attribution::None if test.status != TestStatus::Skipped => Some("no times and no id"),
        _ => None,
    }
}

/// The test that covers an endpoint, if no other test does or may.
pub(crate) fn only_test(endpoint: &EndpointCoverage) -> Option<TestIndex> {
    match endpoint.traffic.tests[..] {
        [test] if endpoint.ambiguous_tests.is_empty() => Some(test),
        _ => None,
    }
}

/// What a reader must know to understand why an endpoint is covered or not, in our own words.
pub(crate) fn of_endpoint(endpoint: &EndpointCoverage) -> Vec<String> {
    let flag = endpoint.flag.map(|flag| {
        let responses = match (flag, &endpoint.turned_away) {
            (Flag::TurnedAway, Some(requests)) => statuses(&requests.statuses),
            _ => statuses(&endpoint.statuses),
        };
        match flag {
            Flag::DeniedOnly => "only 401 or 403: its handler may never have run".into(),
            _ if responses.is_empty() => flag_name(flag).into(),
            _ => format!("{} ({responses})", flag_name(flag)),
        }
    });
    let is_gap = !endpoint.covered;
    let others = [
        shadowing(&endpoint.endpoint),
        (endpoint.inferred_hits > 0).then_some("inferred from callers"),
        (is_gap && endpoint.untraceable).then_some("tracing does not record it"),
        is_untagged_only(endpoint).then_some("reached by untagged requests"),
        (is_gap && endpoint.outside_tests > 0).then_some("reached outside the tests"),
    ];
    flag.into_iter().chain(others.into_iter().flatten().map(str::to_owned)).collect()
}

/// The note on a route whose requests all go to an earlier one.
pub(crate) fn shadowing(endpoint: &Endpoint) -> Option<&'static str> {
    endpoint.shadowed_by.as_ref().map(|_| "can never run: an earlier route takes it")
}

pub(crate) fn flag_name(flag: Flag) -> &'static str {
    match flag {
        Flag::TurnedAway => "turned away",
        Flag::DeniedOnly => "only denied",
        Flag::ErrorOnly => "only errors",
    }
}

/// The flag as JSON spells it.
pub(crate) fn flag_slug(flag: Flag) -> &'static str {
    match flag {
        Flag::TurnedAway => "turned-away",
        Flag::DeniedOnly => "denied-only",
        Flag::ErrorOnly => "error-only",
    }
}

/// `302 × 1, 401 × 4`, or `NOT_FOUND × 2` for gRPC. Formats take the result for our own words, so
/// a key of any other form, from an edited file, is left out.
pub(crate) fn statuses(counts: &BTreeMap<String, u64>) -> String {
    let is_status = |status: &str| status.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let known = counts.iter().filter(|(status, _)| is_status(status));
    let each = known.map(|(status, &count)| format!("{status} × {}", grouped(count)));
    each.collect::<Vec<_>>().join(", ")
}

/// Whether it is uncovered, and requests that were left out for lack of a tag reached it.
pub(crate) fn is_untagged_only(endpoint: &EndpointCoverage) -> bool {
    !endpoint.covered && endpoint.set_aside.contains_key(Reason::Untagged.slug())
}

/// The first few of the tests whose requests to `endpoint` were turned away.
pub(crate) fn tried_by(coverage: &Coverage, endpoint: &EndpointCoverage) -> Option<String> {
    let name = |test: TestIndex| coverage.tests[test as usize].full_name();
    let tests = &endpoint.turned_away.as_ref()?.tests;
    (!tests.is_empty()).then(|| some_among(tests.iter().map(name), tests.len()))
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

/// `Search.byAuthor` without the package, or the name of a function that is in no class.
pub(crate) fn handler_name(handler: &Handler) -> String {
    match handler.class.rsplit('.').next().unwrap_or_default() {
        "" => handler.method.clone(),
        class => format!("{class}.{}", handler.method),
    }
}

/// All the notes on an endpoint, the tests that tried and the handlers that are gaps, for a format
/// that has one field for them all. It holds users' text.
pub(crate) fn in_one_line(coverage: &Coverage, endpoint: &EndpointCoverage) -> String {
    let earlier =
        endpoint.endpoint.shadowed_by.as_ref().map(|route| format!("that route is {route}"));
    let tried = tried_by(coverage, endpoint).filter(|_| !endpoint.covered);
    let tried = tried.map(|tests| format!("tried by {tests}"));
    let handlers = handler_gaps(endpoint).map(|(handler, verdict)| {
        let Handler { file, line, conditions, .. } = handler;
        let conditions: String = conditions.iter().flat_map(|condition| [" ", condition]).collect();
        format!("handler {} ({file}:{line}{conditions}): {verdict}", handler_name(handler))
    });
    let notes = of_endpoint(endpoint).into_iter().chain(earlier).chain(tried).chain(handlers);
    notes.collect::<Vec<_>>().join("; ")
}
