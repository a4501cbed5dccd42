//! The report of a scan.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use model::Inventory;

use super::{
    dependencies, endpoints,
    page::{LONG, Page},
    table::{BOLD, Cell, DIM},
};
use crate::{
    Options,
    words::{counted, grouped},
};

pub(crate) fn write(
    inventory: &Inventory,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let page = &mut Page { options, out };
    let rows = inventory
        .endpoints
        .iter()
        .map(|endpoint| (endpoint, Cell::left(endpoint.labels.join(", ")).styled(DIM)));
    endpoints::list(page, "Endpoints", rows.collect(), LONG)?;
    services(page, inventory)?;
    dependencies::declared(page, inventory)?;
    endpoints::unresolved(page, &inventory.unresolved)?;
    page.findings(&inventory.notices, &inventory.warnings)?;

    let endpoints = counted(inventory.endpoints.len(), "endpoint");
    let services = counted(inventory.services.len(), "service");
    write!(page.out, "{BOLD}{endpoints} in {services}{BOLD:#}")?;
    for (count, noun) in [
        (inventory.calls.len(), "declared call"),
        (inventory.broken_calls.len(), "broken call"),
        (inventory.unresolved.len(), "unresolved item"),
        (inventory.warnings.len(), "warning"),
    ] {
        if count > 0 {
            write!(page.out, ", {}", counted(count, noun))?;
        }
    }
    writeln!(page.out)
}

fn services(page: &mut Page<'_>, inventory: &Inventory) -> io::Result<()> {
    let mut counts = BTreeMap::<_, u64>::new();
    for endpoint in &inventory.endpoints {
        *counts.entry(&endpoint.service).or_default() += 1;
    }
    let rows = inventory.services.iter().map(|service| {
        let gateway = service.gateway.then(|| "gateway".to_owned());
        let base = (!service.base_path.is_empty()).then(|| format!("under {}", service.base_path));
        let notes: Vec<_> = gateway.into_iter().chain(base).collect();
        vec![
            Cell::left(&service.name),
            Cell::right(grouped(counts.get(&service.name).copied().unwrap_or(0))),
            Cell::left(notes.join(", ")).styled(DIM),
        ]
    });
    page.table(vec![Cell::left("Service"), Cell::right("Endpoints")], rows.collect(), LONG)
}
