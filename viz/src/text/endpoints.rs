//! The lists of endpoints, and of mappings and requests that are none.

use std::{cmp::Reverse, collections::BTreeSet, io};

use model::{Coverage, Endpoint, EndpointCoverage, Flag, Tracing, Unresolved};

use super::{
    page::{Page, SHORT},
    table::{Cell, DIM, DOUBTFUL, Row},
};
use crate::words::grouped;

/// An endpoint's service, and its row: method, path, remark and source line.
pub(super) fn row(endpoint: &Endpoint, remark: Cell) -> (&str, Row) {
    let place = match (&endpoint.file, endpoint.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (file, _) => file.clone().unwrap_or_default(),
    };
    let (method, path) = (endpoint.method.as_str(), endpoint.path.as_str());
    let cells = vec![Cell::left(method), Cell::left(path), remark, Cell::left(place).styled(DIM)];
    (&endpoint.service, cells)
}

pub(super) fn gaps(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let silent: BTreeSet<_> = (coverage.services.iter())
        .filter(|service| service.tracing == Tracing::NoTracesSeen)
        .map(|service| &service.service.name)
        .collect();
    let (mut uncovered, mut unseen, mut flagged) = (Vec::new(), Vec::new(), Vec::new());
    for result in &coverage.endpoints {
        let list = match result {
            EndpointCoverage { covered: true, flag: None, .. } => continue,
            EndpointCoverage { covered: true, .. } => &mut flagged,
            _ if silent.contains(&result.endpoint.service) => &mut unseen,
            _ => &mut uncovered,
        };
        list.push(row(&result.endpoint, Cell::left(remark(result)).styled(DOUBTFUL)));
    }
    page.by_service("Not covered", uncovered, SHORT)?;
    page.by_service("Not covered, in services with no traces seen", unseen, SHORT / 2)?;
    page.by_service("Covered, but only ever answered with an error", flagged, SHORT)
}

fn remark(result: &EndpointCoverage) -> &'static str {
    match result.flag {
        Some(Flag::DeniedOnly) => "denied-only (401 or 403): its handler may never have run",
        Some(Flag::ErrorOnly) => "error-only",
        None if result.outside_tests > 0 => "reached only outside the tests",
        None => "",
    }
}

pub(super) fn excluded(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let rows = coverage.excluded.iter().map(|e| row(&e.endpoint, Cell::left(&e.reason)));
    page.by_service("Excluded from the total", rows.collect(), SHORT / 2)
}

pub(super) fn unresolved(page: &mut Page<'_>, unresolved: &[Unresolved]) -> io::Result<()> {
    let rows = unresolved.iter().map(|Unresolved { file, line, code, reason }| {
        vec![Cell::left(format!("{file}:{line}")), Cell::left(code).styled(DIM), Cell::left(reason)]
    });
    page.list("Unresolved in the sources, so missing from the total", rows.collect())
}

pub(super) fn unmatched(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let mut unmatched: Vec<_> = coverage.unmatched.iter().collect();
    unmatched.sort_by_key(|request| Reverse(request.hits));
    let rows = unmatched.into_iter().map(|request| {
        vec![
            Cell::right(format!("{}×", grouped(request.hits))),
            Cell::left(&request.service),
            Cell::left(&request.method),
            Cell::left(&request.path),
            Cell::left(&request.reason).styled(DIM),
        ]
    });
    page.list("Requested paths that fit no endpoint", rows.collect())?;
    let truncated = coverage.unmatched_truncated.iter().map(|name| vec![Cell::left(name)]);
    page.list("Services with more such paths than were kept", truncated.collect())
}
