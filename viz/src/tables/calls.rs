//! The calls in the code: which are broken, have no known target, or never ran in a test.

use std::collections::BTreeMap;

use model::{Coverage, Method, OpenCall, Signature};

use super::{
    gaps::call_site,
    sheet::{Field, Table},
};

/// The calls, of services and of the front end, that no endpoint serves.
pub(super) fn broken(calls: &[OpenCall]) -> Table {
    open_calls("Broken calls, which no endpoint serves", calls)
}

pub(super) fn open_calls(title: &'static str, calls: &[OpenCall]) -> Table {
    let rows = calls.iter().map(|OpenCall { from, site, reason, .. }| {
        vec![
            Field::name(from),
            Field::Name(format!("{} {}", site.sends.map_or("?", Method::as_str), site.url)),
            Field::place(Some(&site.file), Some(site.line)),
            Field::name(reason),
        ]
    });
    Table::list(title, &["Caller", "Request", "Source", "Cause"], rows)
}

pub(super) fn not_covered(coverage: &Coverage) -> Table {
    // In reverse, so that the first call to each target is the one that stays.
    let calls = coverage.calls.iter().rev().filter(|call| !call.site.file.is_empty());
    let first_calls: BTreeMap<_, _> =
        calls.map(|call| ((&call.from, &call.to, call.address.to_string()), call)).collect();
    let rows = coverage.dependencies.pairs.iter().filter(|pair| !pair.covered).map(|pair| {
        let call = first_calls.get(&(&pair.from, &pair.to, pair.address.to_string()));
        vec![
            Field::name(&pair.from),
            Field::Name(format!("→ {}", pair.to)),
            Field::name(&pair.address),
            call.map_or_else(|| Field::place(None, None), |call| call_site(call)),
        ]
    });
    Table::list(
        "Calls in the code that no test ran",
        &["Caller", "Service", "Endpoint", "Source"],
        rows,
    )
}

pub(super) fn removal_candidates(coverage: &Coverage) -> Table {
    let title = "Candidates for removal: no known call, route or request reaches them";
    endpoints(title, &coverage.removal_candidates)
}

/// A list of endpoints by name.
pub(super) fn endpoints(title: &'static str, endpoints: &[Signature]) -> Table {
    let row =
        |endpoint: &Signature| vec![Field::name(&endpoint.service), Field::name(&endpoint.address)];
    Table::list(title, &["Service", "Endpoint"], endpoints.iter().map(row))
}
