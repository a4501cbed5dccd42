//! The calls that the sources declare: which are broken, unknown or never exercised.

use std::{collections::BTreeMap, io};

use model::{Coverage, Inventory, Method, OpenCall};

use super::{
    impact::row,
    page::Page,
    table::{BAD, Cell, DIM, Row},
};
use crate::words::{counted, declared_edges, percent};

pub(super) fn declared(page: &mut Page<'_>, inventory: &Inventory) -> io::Result<()> {
    let rows = declared_edges(inventory).into_iter().map(|((from, to), label)| {
        vec![Cell::left(from), Cell::left(format!("→ {to}")), Cell::left(label).styled(DIM)]
    });
    page.list("Declared dependencies", rows.collect())?;
    page.list("Calls whose target is unknown or outside", open(&inventory.unknown_calls))?;
    page.list("Broken calls", open(&inventory.broken_calls))
}

pub(super) fn measured(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let mut places = BTreeMap::new();
    for call in coverage.calls.iter().rev().filter(|call| !call.site.file.is_empty()) {
        let place = format!("{}:{}", call.site.file, call.site.line);
        places.insert((&call.from, &call.to, &call.address), place);
    }
    let rows = coverage.dependencies.pairs.iter().filter(|pair| !pair.covered).map(|pair| {
        let place = places.get(&(&pair.from, &pair.to, &pair.address));
        vec![
            Cell::left(&pair.from),
            Cell::left(format!("→ {}", pair.to)),
            Cell::left(pair.address.method()),
            Cell::left(pair.address.path()),
            Cell::left(place.map_or("", String::as_str)).styled(DIM),
        ]
    });
    page.list("Declared calls that no test exercised", rows.collect())?;
    page.list("Broken calls", open(&coverage.broken_calls))?;
    let candidates = coverage.removal_candidates.iter().map(row).collect();
    page.list("Candidates for removal: no known call, route or request reaches them", candidates)
}

/// The line above the suite's total.
pub(super) fn total(page: &mut Page<'_>, coverage: &Coverage) -> io::Result<()> {
    let ratio = coverage.dependencies.ratio;
    if ratio.total == 0 {
        return Ok(());
    }
    let unknown =
        coverage.unknown_calls.iter().filter(|call| call.code == "unknown-target").count();
    let left_out = format!("; {} of unknown target left out", counted(unknown, "call"));
    let left_out = if unknown > 0 { &left_out } else { "" };
    writeln!(page.out, "Dependency coverage: {} ({ratio} declared calls{left_out})", percent(ratio))
}

fn open(calls: &[OpenCall]) -> Vec<Row> {
    let rows = calls.iter().map(|OpenCall { from, site, code, reason, .. }| {
        let style = if code == "broken-call" { BAD } else { DIM };
        vec![
            Cell::left(from),
            Cell::left(site.sends.map_or("?", Method::as_str)),
            Cell::left(&site.url),
            Cell::left(reason).styled(style),
            Cell::left(format!("{}:{}", site.file, site.line)).styled(DIM),
        ]
    });
    rows.collect()
}
