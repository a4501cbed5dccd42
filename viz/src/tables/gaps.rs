//! The endpoints that are not covered, or not beyond doubt, and the tests that would fix that.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use model::{Call, Coverage, Endpoint, EndpointCoverage, Flag, Handler, Tracing};

use super::sheet::{Field, Table};
use crate::{
    graph::CallGraph,
    wording::{counted, notes},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    ByService,
    MostUsefulFirst,
}

/// The endpoints that are not covered, in two parts: those that a browser test can reach, and the
/// others. Where no front end was scanned, the first part is empty.
pub(super) fn not_covered(coverage: &Coverage, order: Order) -> [Table; 2] {
    let endpoints = &coverage.endpoints;
    let gains: BTreeMap<_, _> =
        coverage.test_next.iter().map(|next| (next.endpoint, next.reaches.len())).collect();
    let silent: BTreeSet<_> = (coverage.services.iter())
        .filter(|service| service.tracing == Tracing::NoTracesSeen)
        .map(|service| &service.service.name)
        .collect();
    let mut gaps: Vec<_> = endpoints.iter().enumerate().filter(|(_, gap)| !gap.covered).collect();
    if order == Order::MostUsefulFirst {
        // Real traffic shows best what matters. Next comes what a test already tries to reach, and
        // then what leads to most other gaps.
        gaps.sort_by_key(|&(position, gap)| {
            let is_tried = gap.flag == Some(Flag::TurnedAway);
            let is_traced = !silent.contains(&gap.endpoint.service);
            Reverse((gap.reference_hits, is_tried, gains.get(&position), is_traced))
        });
    }
    let ways_in = CallGraph::new(coverage).ways_in();
    let row = |&(position, gap): &(usize, &EndpointCoverage)| {
        let mut notes = notes::of_endpoint(gap);
        if silent.contains(&gap.endpoint.service) {
            notes.push("no traces seen".into());
        }
        let further =
            gains.get(&position).filter(|&&further| further > 0 && order == Order::MostUsefulFirst);
        let page = ways_in[position].map(|way| way.call);
        let tried_by = notes::tried_by(coverage, gap).filter(|_| order == Order::ByService);
        let source = match (page, order) {
            (Some(_), Order::MostUsefulFirst) => Field::place(None, None),
            _ => source(&gap.endpoint),
        };
        vec![
            Field::Figure(further.map(|further| format!("+{}", further + 1)).unwrap_or_default()),
            Field::name(&gap.endpoint.service),
            Field::name(&gap.endpoint.address),
            page.map_or_else(|| Field::place(None, None), call_site),
            source,
            Field::Doubt(notes.join(", ")),
            Field::Name(tried_by.map(|tests| format!("tried by {tests}")).unwrap_or_default()),
        ]
    };
    let (in_browser, others): (Vec<_>, Vec<_>) =
        gaps.into_iter().partition(|(_, gap)| gap.endpoint.from_ui);
    let others_title = match coverage.of_ui() {
        Some(_) => "Not covered: these need an API test, or can be removed",
        None => "Not covered",
    };
    let header = &["Could add", "Service", "Endpoint", "Page or script", "Source", "Notes", ""];
    [("Not covered: a browser test can reach these", in_browser), (others_title, others)]
        .map(|(title, gaps)| Table::list(title, header, gaps.iter().map(row)))
}

/// The gaps directly behind a covered handler, each with the test to repeat on other data.
pub(super) fn cheap_gains(coverage: &Coverage) -> Table {
    let endpoint = |position: usize| &coverage.endpoints[position].endpoint;
    let rows = coverage.cheap_gains.iter().map(|gain| {
        let test = gain.test.map(|test| coverage.tests[test as usize].full_name());
        vec![
            test.map_or_else(|| Field::words("a test"), Field::Test),
            Field::Name(format!("for {}", endpoint(gain.endpoint))),
            Field::Name(format!("behind {}", endpoint(gain.behind))),
        ]
    });
    Table::list("Cheapest gains: repeat a test on other data", &["Test", "Gap", "Caller"], rows)
}

/// The new tests that could add most. A last row says how many were not ranked high enough to keep.
pub(super) fn test_next(coverage: &Coverage) -> Table {
    let rows = coverage.test_next.iter().map(|next| {
        let endpoint = &coverage.endpoints[next.endpoint].endpoint;
        vec![
            Field::name(endpoint),
            Field::Figure(format!("+{}", next.reaches.len() + 1)),
            Field::words(if endpoint.from_ui { "a browser can reach it" } else { "" }),
        ]
    });
    let cut = (coverage.test_next_left_out > 0).then(|| {
        let left_out = counted(coverage.test_next_left_out, "more endpoint");
        vec![
            Field::words(format!("… and {left_out} of lower rank")),
            Field::words(""),
            Field::words(""),
        ]
    });
    Table::new("What to test next", &["Endpoint", "Could add", ""], rows.chain(cut))
}

/// The covered endpoints whose every response was an error.
pub(super) fn only_errors(coverage: &Coverage) -> Table {
    let endpoints =
        coverage.endpoints.iter().filter(|result| result.covered && result.flag.is_some());
    with_notes("Covered, but every response was an error", endpoints)
}

/// The covered endpoints of which only their callers' traces tell.
pub(super) fn inferred(coverage: &Coverage) -> Table {
    let is_inferred = |result: &&EndpointCoverage| {
        result.covered && result.flag.is_none() && result.inferred_hits > 0
    };
    with_notes(
        "Covered, as the traces of their callers show",
        coverage.endpoints.iter().filter(is_inferred),
    )
}

fn with_notes<'c>(
    title: &'static str,
    endpoints: impl Iterator<Item = &'c EndpointCoverage>,
) -> Table {
    let rows = endpoints.map(|result| {
        let notes = Field::Doubt(notes::of_endpoint(result).join(", "));
        let Endpoint { service, address, .. } = &result.endpoint;
        vec![Field::name(service), Field::name(address), source(&result.endpoint), notes]
    });
    Table::list(title, &["Service", "Endpoint", "Source", "Notes"], rows)
}

/// The handlers that share a covered one of `endpoints`, and are not shown to have run.
pub(super) fn handlers<'c>(endpoints: impl IntoIterator<Item = &'c EndpointCoverage>) -> Table {
    let rows = endpoints.into_iter().flat_map(|result| {
        notes::handler_gaps(result).map(|(handler, verdict)| {
            [Field::name(&result.endpoint)]
                .into_iter()
                .chain(handler_row(handler, verdict))
                .collect()
        })
    });
    Table::list(
        "Handlers of covered endpoints that are not shown to have run",
        &["Endpoint", "Handler", "Conditions", "Result", "Source"],
        rows,
    )
}

/// A handler's name, conditions, verdict and source line.
pub(super) fn handler_row(handler: &Handler, verdict: &str) -> Vec<Field> {
    vec![
        Field::Name(notes::handler_name(handler)),
        Field::Name(handler.conditions.join(" ")),
        Field::words(verdict),
        Field::place(Some(&handler.file), Some(handler.line)),
    ]
}

/// The line that declares an endpoint.
pub(super) fn source(endpoint: &Endpoint) -> Field {
    Field::place(endpoint.file.as_deref(), endpoint.line)
}

/// The line that makes a call.
pub(super) fn call_site(call: &Call) -> Field {
    Field::place(Some(&call.site.file), Some(call.site.line))
}
