//! The report of a scan.

use std::collections::BTreeMap;

use model::{Endpoint, Inventory, Kind};

use super::{
    calls,
    gaps::source,
    left_out,
    sheet::{Field, Sheet, Table},
};
use crate::{
    graph::declared_edges,
    wording::{Level, counted, kind_title, notes},
};

pub(crate) fn sheet(inventory: &Inventory) -> Sheet<'_> {
    let mut sheet = Sheet { headline: vec![Field::Words(total(inventory))], ..Sheet::default() };
    let header = &["Service", "Endpoint", "Source", "Labels", "Notes"];
    sheet.add(Table::list("Endpoints", header, inventory.endpoints.iter().map(endpoint)));
    sheet.add(services(inventory));
    sheet.add(kinds(inventory));
    let edges = declared_edges(inventory).into_iter().map(|((from, to), edge)| {
        vec![Field::Name(from), Field::Name(format!("→ {to}")), Field::Words(edge.label())]
    });
    let tables = [
        Table::list("Declared dependencies", &["From", "To", "By"], edges),
        calls::open_calls("Calls whose target is unknown or outside", &inventory.unknown_calls),
        calls::broken(&inventory.broken_calls),
        left_out::unresolved(&inventory.unresolved),
    ];
    for table in tables {
        sheet.add(table.limited_to(20));
    }
    sheet.add_findings(Level::Notice, &inventory.notices);
    sheet.add_findings(Level::Warning, &inventory.warnings);
    sheet
}

fn endpoint(endpoint: &Endpoint) -> Vec<Field> {
    vec![
        Field::name(&endpoint.service),
        Field::name(&endpoint.address),
        source(endpoint),
        Field::Name(endpoint.labels.join(", ")),
        Field::Doubt(notes::shadowing(endpoint).unwrap_or_default().into()),
    ]
}

fn services(inventory: &Inventory) -> Table {
    let mut counts = BTreeMap::<_, u64>::new();
    for endpoint in &inventory.endpoints {
        *counts.entry(&endpoint.service).or_default() += 1;
    }
    let rows = inventory.services.iter().map(|service| {
        let gateway = service.gateway.then(|| "gateway".to_owned());
        let base = (!service.base_path.is_empty()).then(|| format!("under {}", service.base_path));
        let notes: Vec<_> = gateway.into_iter().chain(base).collect();
        let count = Field::count(counts.get(&service.name).copied().unwrap_or(0));
        vec![Field::name(&service.name), count, Field::Name(notes.join(", "))]
    });
    Table::grid("Services", &["Service", "Endpoints", ""], rows)
}

/// The kinds of endpoint, if there are several.
fn kinds(inventory: &Inventory) -> Table {
    let mut counts = BTreeMap::<Kind, u64>::new();
    for endpoint in &inventory.endpoints {
        *counts.entry(endpoint.address.kind()).or_default() += 1;
    }
    let rows = (counts.iter().filter(|_| counts.len() > 1))
        .map(|(&kind, &count)| vec![Field::words(kind_title(kind)), Field::count(count)]);
    Table::grid("Kinds of endpoint", &["Kind", "Endpoints"], rows)
}

fn total(inventory: &Inventory) -> String {
    let endpoints = counted(inventory.endpoints.len(), "endpoint");
    let mut parts =
        vec![format!("{endpoints} in {}", counted(inventory.services.len(), "service"))];
    let from_ui = inventory.endpoints.iter().filter(|endpoint| endpoint.from_ui).count();
    parts.extend((from_ui > 0).then(|| format!("{from_ui} that the front end can reach")));
    let others = [
        (inventory.calls.len(), "declared call"),
        (inventory.broken_calls.len(), "broken call"),
        (inventory.unresolved.len(), "unresolved item"),
        (inventory.warnings.len(), "warning"),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    parts.extend(others.map(|(count, noun)| counted(count, noun)));
    parts.join(", ")
}
