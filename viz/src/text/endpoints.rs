//! The lists of endpoints, and of mappings and requests that are none.

use std::{cmp::Reverse, collections::BTreeSet, io};

use model::{Coverage, Endpoint, EndpointCoverage, ExcludedUnresolved, Flag, Tracing, Unresolved};

use super::{
    page::{Page, SHORT},
    sheet,
    table::{self, Cell, DIM, DOUBTFUL, Row},
};
use crate::{
    remarks::remarks,
    sheet::{Sheet, gaps},
    words::grouped,
};

/// Endpoints under the names of their services, each with a remark and its source line.
pub(super) fn list(
    page: &mut Page<'_>,
    title: &str,
    mut entries: Vec<(&Endpoint, Cell)>,
    limit: usize,
) -> io::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    page.title(title, entries.len() as u64)?;
    let hidden = page.cut(&mut entries, limit);
    for group in entries.chunk_by(|a, b| a.0.service == b.0.service) {
        let folder = if page.options.full { "" } else { folder_to_hoist(group) };
        let heading = vec![Cell::left(&group[0].0.service), Cell::left(folder).styled(DIM)];
        table::write(&[heading], 2, page.out)?;
        let rows: Vec<_> = group.iter().map(|(e, remark)| row(e, remark, folder)).collect();
        table::write(&rows, 4, page.out)?;
    }
    page.end_section(hidden)
}

/// The folder that all their files share, if repeating it would make rows wrap.
fn folder_to_hoist<'a>(group: &[(&'a Endpoint, Cell)]) -> &'a str {
    const ROOM: usize = 90;
    let files = || group.iter().filter_map(|(endpoint, _)| endpoint.file.as_deref());
    let longest_path = group.iter().map(|(endpoint, _)| endpoint.address.path().len()).max();
    let needed = longest_path.unwrap_or(0) + files().map(str::len).max().unwrap_or(0);
    let Some(first) = files().next().filter(|_| needed > ROOM) else { return "" };
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| files().all(|file| file.starts_with(folder))).unwrap_or("")
}

fn row(endpoint: &Endpoint, remark: &Cell, folder: &str) -> Row {
    let file = endpoint.file.as_deref().and_then(|file| file.strip_prefix(folder));
    let place = match (file, endpoint.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (file, _) => file.unwrap_or_default().to_owned(),
    };
    let (method, path) = (endpoint.address.method(), endpoint.address.path());
    vec![Cell::left(method), Cell::left(path), remark.clone(), Cell::left(place).styled(DIM)]
}

pub(super) fn gaps(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let silent: BTreeSet<_> = (coverage.services.iter())
        .filter(|service| service.tracing == Tracing::NoTracesSeen)
        .map(|service| &service.service.name)
        .collect();
    let [mut uncovered, mut unseen, mut flagged, mut inferred] = [const { Vec::new() }; 4];
    for result in &coverage.endpoints {
        let entries = match result {
            EndpointCoverage { flag: Some(Flag::TurnedAway), .. }
            | EndpointCoverage { covered: true, flag: None, inferred_hits: 0, .. } => continue,
            EndpointCoverage { covered: true, flag: None, .. } => &mut inferred,
            EndpointCoverage { covered: true, .. } => &mut flagged,
            _ if silent.contains(&result.endpoint.service) => &mut unseen,
            _ => &mut uncovered,
        };
        entries.push((&result.endpoint, Cell::left(remarks(result).join(", ")).styled(DOUBTFUL)));
    }
    list(page, "Not covered", uncovered, SHORT)?;
    list(page, "Not covered, in services with no traces seen", unseen, SHORT / 2)?;
    let mut shared = Sheet::default();
    gaps::turned_away(&mut shared, coverage);
    gaps::handlers(&mut shared, &coverage.endpoints);
    sheet::tables(page, &shared, SHORT)?;
    list(page, "Covered, but only ever answered with an error", flagged, SHORT)?;
    list(page, "Covered, by the spans of their callers", inferred, SHORT / 2)
}

pub(super) fn excluded(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let rows = coverage.excluded.iter().map(|e| (&e.endpoint, Cell::left(&e.reason)));
    list(page, "Excluded from the total", rows.collect(), SHORT / 2)?;
    let rows =
        coverage.excluded_unresolved.iter().map(|ExcludedUnresolved { item, reason, rule }| {
            let place = Cell::left(format!("{}:{}", item.file, item.line));
            let reason = Cell::left(if reason == rule { "" } else { reason });
            vec![place, Cell::left(&item.code).styled(DIM), Cell::left(rule), reason]
        });
    page.list("Unresolved in the sources, and excluded", rows.collect())
}

pub(super) fn unresolved(page: &mut Page<'_>, unresolved: &[Unresolved]) -> io::Result<()> {
    let rows = unresolved.iter().map(|Unresolved { file, line, code, reason, .. }| {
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
