//! What the total leaves out of the sources, and what the hits leave out of the traces.

use std::{cmp::Reverse, collections::BTreeSet};

use model::{Coverage, Reason, SpanAccount, Unresolved};

use super::{
    gaps::source,
    sheet::{Field, Sheet, Table},
};
use crate::wording::{grouped, reasons};

pub(super) fn add_sources(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    sheet.add(unresolved(&coverage.unresolved));
    let excluded = coverage.excluded.iter().map(|excluded| {
        vec![
            Field::name(&excluded.endpoint),
            Field::name(&excluded.reason),
            source(&excluded.endpoint),
        ]
    });
    sheet.add(Table::list("Excluded from the total", &["Endpoint", "Reason", "Source"], excluded));
    let accepted = coverage.excluded_unresolved.iter().map(|excluded| {
        let reason = if excluded.reason == excluded.rule { "" } else { &excluded.reason };
        vec![place(&excluded.item), Field::name(&excluded.rule), Field::name(reason)]
    });
    let title = "Unresolved in the sources, and excluded";
    sheet.add(Table::list(title, &["Source", "Rule", "Reason"], accepted));
}

pub(super) fn unresolved(items: &[Unresolved]) -> Table {
    let rows = items
        .iter()
        .map(|item| vec![place(item), Field::name(&item.code), Field::name(&item.reason)]);
    Table::list(
        "Unresolved in the sources, so missing from the total",
        &["Source", "Kind", "Cause"],
        rows,
    )
}

fn place(item: &Unresolved) -> Field {
    // The reader has to open this file, so its path is a name, which is never shortened.
    Field::Name(format!("{}:{}", item.file, item.line))
}

/// The paths that fit no endpoint, the most requested first.
pub(super) fn unmatched(coverage: &Coverage) -> Table {
    let mut unmatched: Vec<_> = coverage.unmatched.iter().collect();
    unmatched.sort_by_key(|request| Reverse(request.hits));
    let rows = unmatched.into_iter().map(|request| {
        vec![
            Field::Figure(format!("{}×", grouped(request.hits))),
            Field::name(&request.service),
            Field::Name(format!("{} {}", request.method, request.path)),
            Field::name(&request.reason),
        ]
    });
    let header = &["Requests", "Service", "Path", "Reason"];
    Table::list("Requested paths that fit no endpoint", header, rows)
}

pub(super) fn add_requests(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    sheet.add(unmatched(coverage));
    let truncated = coverage.unmatched_truncated.iter().map(|name| vec![Field::name(name)]);
    sheet.add(Table::list("Services with more such paths than were kept", &["Service"], truncated));
    let slugs: BTreeSet<_> = coverage.unmatched.iter().map(|request| &request.reason).collect();
    let advice = slugs.into_iter().filter_map(|slug| {
        Some(vec![Field::name(slug), Field::words(reasons::advice(slug)?.next_step)])
    });
    sheet.table("What to do about those paths", &[], advice);
    sheet.add(spans(&coverage.spans));
}

fn spans(spans: &SpanAccount) -> Table {
    let row = |count, name: &str, meaning: &str| {
        vec![Field::count(count), Field::name(name), Field::words(meaning)]
    };
    let mut set_aside: Vec<_> = spans.set_aside.iter().filter(|(_, count)| **count > 0).collect();
    set_aside.sort_by_key(|(_, count)| Reverse(**count));
    let set_aside = set_aside.into_iter().map(|(slug, &count)| {
        let meaning = Reason::meaning(slug).unwrap_or("for a reason that this version lacks");
        row(count, slug, &format!("set aside: {meaning}"))
    });
    let first = [
        row(spans.read, "read", "all the spans of the traces"),
        row(spans.hits, "hits", "requests that reached an endpoint"),
    ];
    Table::new("Spans", &[], first.into_iter().chain(set_aside))
}
