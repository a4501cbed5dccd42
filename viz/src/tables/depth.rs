//! The measures that go further than "reached once".

use std::{cmp::Reverse, collections::BTreeMap};

use model::{Coverage, EndpointCoverage, Kind, Metric, OperationCoverage, Ratio, Seen};

use super::sheet::{Field, Sheet, Table};
use crate::wording::notes::flag_name;

/// The figures of the whole system, but for the suite's own, those of each kind and those that are `shown` elsewhere.
pub(super) fn measures(coverage: &Coverage, shown: &[&str]) -> Table {
    let is_new = |metric: &&Metric| match metric.name {
        "endpoints" => false,
        // Where no two handlers share an endpoint, it is the suite's figure again.
        "handlers" => coverage.depth.handlers != coverage.suite,
        "tagged" if coverage.tagged_only => false,
        name => !shown.contains(&name) && Kind::parse(name).is_none(),
    };
    let rows = Metric::ALL.iter().filter(is_new).filter_map(|metric| {
        let unknown = (metric.unknown)(coverage);
        let figure = match (metric.of)(coverage).filter(|ratio| ratio.total > 0) {
            Some(ratio) => Field::ratio(ratio),
            None if unknown > 0 => Field::Figure("unknown".into()),
            None => return None,
        };
        let note = (unknown > 0).then(|| format!("{unknown} left out: the traces do not show it"));
        let ignored = ignored_statuses(coverage).filter(|_| metric.name == "statuses");
        let notes: Vec<_> = note.into_iter().chain(ignored).collect();
        Some(vec![
            Field::words(metric.name),
            figure,
            Field::words(metric.counts),
            Field::words(notes.join("; ")),
        ])
    });
    Table::new("Other measures", &["Metric", "Covered", "Of", ""], rows)
}

fn ignored_statuses(coverage: &Coverage) -> Option<String> {
    let codes: Vec<_> = coverage.ignored_statuses.iter().map(u16::to_string).collect();
    (!codes.is_empty()).then(|| format!("ignored: {}", codes.join(", ")))
}

/// Adds what those measures find missing.
pub(super) fn add_gaps(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let unseen = |items: &BTreeMap<String, Seen>| {
        let names =
            items.iter().filter(|(_, seen)| **seen == Seen::No).map(|(name, _)| name.as_str());
        names.collect::<Vec<_>>().join(", ")
    };
    let row = |result: &EndpointCoverage| {
        let (statuses, parameters) =
            (unseen(&result.declared_statuses), unseen(&result.query_parameters));
        (result.covered && !(statuses.is_empty() && parameters.is_empty())).then(|| {
            vec![
                Field::name(&result.endpoint),
                Field::name(responses(result)),
                Field::name(statuses),
                Field::name(parameters),
            ]
        })
    };
    sheet.table(
        "Covered, but not in every declared way",
        &["Endpoint", "Responses", "Status never seen", "Parameter never used"],
        coverage.endpoints.iter().filter_map(row),
    );
    upgrade(sheet, coverage);
    operations(sheet, &coverage.operations);
    let Some(reference) = &coverage.reference else { return };
    sheet.table(
        "Busiest in the reference, and not covered",
        &["Endpoint", "Requests"],
        reference.gaps.iter().map(|gap| {
            let name = gap.endpoint.to_string();
            vec![Field::name(name), Field::count(gap.hits)]
        }),
    );
    sheet.table(
        "Endpoints that the reference reached, after each of its runs",
        &["Run", "Reached", "So far"],
        reference.runs.iter().map(|run| {
            vec![
                Field::name(&run.name),
                Field::count(run.reached),
                Field::ratio(Ratio { covered: run.so_far, ..reference.bound }),
            ]
        }),
    );
}

/// The classes of an endpoint's statuses, and its flag.
fn responses(endpoint: &EndpointCoverage) -> String {
    let classes = endpoint.status_classes.iter().map(String::as_str);
    classes.chain(endpoint.flag.map(flag_name)).collect::<Vec<_>>().join(" ")
}

fn operations(sheet: &mut Sheet<'_>, all: &[OperationCoverage]) {
    let place = |result: &OperationCoverage| {
        let model::Operation { service, system, resource, .. } = &result.operation;
        [service, system, resource].map(String::clone)
    };
    let resources = all.chunk_by(|a, b| place(a) == place(b)).filter_map(|verbs| {
        let performed = verbs.iter().filter(|result| result.traffic.hits > 0);
        let counts: Vec<_> = performed
            .map(|result| format!("{} {}", result.operation.verb, result.traffic.hits))
            .collect();
        let fields = place(&verbs[0]).into_iter().chain([counts.join(", ")]).map(Field::name);
        (!counts.is_empty()).then(|| fields.collect())
    });
    sheet.table("Operations", &["Service", "System", "Resource", "Verbs"], resources);

    let mut missed: Vec<_> =
        all.iter().filter(|result| result.is_wanted() && !result.covered).collect();
    missed.sort_by_key(|result| Reverse(result.reference_hits));
    sheet.table(
        "Operations that no test reaches",
        &["Operation", "In the reference", ""],
        missed.iter().map(|result| {
            let hits = if result.reference_hits > 0 {
                Field::count(result.reference_hits)
            } else {
                Field::Figure("-".into())
            };
            let note = Field::words(if result.expected { "expected" } else { "" });
            vec![Field::name(&result.operation), hits, note]
        }),
    );
}

fn upgrade(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let mixed = coverage.services.iter().filter(|service| service.versions.len() > 1);
    sheet.table(
        "Versions",
        &["Service", "Version", "Covered"],
        mixed.flat_map(|service| {
            service.versions.iter().map(|version| {
                vec![
                    Field::name(&service.service.name),
                    Field::name(&version.version),
                    Field::ratio(version.ratio),
                ]
            })
        }),
    );
    let mixed = coverage.edges.iter().filter(|edge| edge.versions.len() > 1);
    let end = |service: &str, version: &str| Field::name(format!("{service} {version}").trim_end());
    sheet.table(
        "Pairs of versions",
        &["Caller", "Callee", "Requests", ""],
        mixed.flat_map(|edge| {
            edge.versions.iter().map(move |pair| {
                let note = Field::words(if pair.hits == 0 { "never met" } else { "" });
                vec![
                    end(&edge.from, &pair.from),
                    end(&edge.to, &pair.to),
                    Field::count(pair.hits),
                    note,
                ]
            })
        }),
    );
    let unchecked = coverage.depth.unchecked_after_upgrade.iter();
    sheet.table(
        "Covered before the upgrade and not after it",
        &["Service", "Endpoint"],
        unchecked
            .map(|endpoint| vec![Field::name(&endpoint.service), Field::name(&endpoint.address)]),
    );
}
