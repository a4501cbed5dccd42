//! Line coverage: of services, behind endpoints, and of tests.

use std::{
    cmp::Reverse,
    io::{self, Write},
};

use model::{Coverage, EndpointLines, Extent, Lines, ServiceLines};

use super::{
    page::{LONG, Page, SHORT},
    table::{Cell, DOUBTFUL, Row},
};
use crate::words::{grouped, percent};

pub(super) fn write(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let Some(lines) = &coverage.lines else { return Ok(()) };
    let figures = ["Before", "Gained", "After", "Coverage"].map(Cell::right);
    let header = [Cell::left("Lines")].into_iter().chain(figures).collect();
    page.table(header, lines.services.iter().map(service).collect(), LONG)?;
    endpoints(page, coverage, lines)?;
    tests(page, lines)
}

fn service(service: &ServiceLines) -> Row {
    let count = |count: Option<u64>| Cell::right(count.map_or("-".into(), grouped));
    let note = match service.extent {
        Extent::Whole => "",
        Extent::Partial => "partial: more may have run",
        Extent::Unknown => "unknown",
    };
    let first = [Cell::left(&service.name), count(service.before), count(service.gained)];
    let note = Cell::left(note).styled(DOUBTFUL);
    first.into_iter().chain(Cell::figures(service.ratio)).chain([note]).collect()
}

/// The covered endpoints that have lines left to run, those with the most first.
fn endpoints(page: &mut Page<'_>, coverage: &Coverage, lines: &Lines) -> io::Result<()> {
    let missed = |one: &EndpointLines| -> u64 {
        let stretches = [&one.handler].into_iter().chain(&one.callees);
        stretches.map(|stretch| stretch.ratio.total - stretch.ratio.covered).sum()
    };
    let is_covered = |service: &str, one: &EndpointLines| {
        let key = (service, &one.address);
        let found = coverage.endpoints.binary_search_by_key(&key, |one| one.endpoint.sort_key());
        found.is_ok_and(|at| coverage.endpoints[at].covered)
    };
    let all = lines
        .services
        .iter()
        .flat_map(|service| service.endpoints.iter().map(|one| (&*service.name, one)));
    let mut gaps: Vec<_> =
        all.filter(|(service, one)| missed(one) > 0 && is_covered(service, one)).collect();
    gaps.sort_by_key(|(_, one)| Reverse(missed(one)));
    let rows = gaps.into_iter().map(|(service, one)| {
        let callees = one.callees.as_ref().map(|callees| callees.ratio);
        let callees = callees.map_or("unknown".into(), |ratio| {
            if ratio.total == 0 { "-".into() } else { ratio.to_string() }
        });
        let name = Cell::left(format!("{service} {}", one.address));
        vec![name, Cell::right(one.handler.ratio.to_string()), Cell::right(callees)]
    });
    let header = vec![
        Cell::left("Covered, with lines that never ran"),
        Cell::right("Handler"),
        Cell::right("What it calls"),
    ];
    page.table(header, rows.collect(), SHORT)
}

fn tests(page: &mut Page<'_>, lines: &Lines) -> io::Result<()> {
    let title = if lines.reset { "Lines run" } else { "Lines run first" };
    let rows = lines
        .tests
        .iter()
        .map(|test| vec![Cell::left(&test.id), Cell::right(grouped(test.lines.values().sum()))]);
    page.table(vec![Cell::left("Test"), Cell::right(title)], rows.collect(), SHORT)
}

pub(super) fn total(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let Some(lines) = &coverage.lines else { return Ok(()) };
    let known = lines.services.iter().filter(|one| one.extent != Extent::Unknown).count();
    if known == 0 {
        return writeln!(out, "Line coverage: unknown");
    }
    let is_partial = lines.services.iter().any(|one| one.extent == Extent::Partial);
    let (bound, all) = (if is_partial { "at least " } else { "" }, coverage.services.len());
    let ratio = lines.ratio;
    writeln!(
        out,
        "Line coverage: {bound}{} ({ratio} lines, in {known} of {all} services)",
        percent(ratio)
    )
}
