//! The measures below "called once", as tables.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{Coverage, EndpointCoverage, Metric, OperationCoverage, Ratio, Seen};

use super::{Field, Sheet};
use crate::remarks::flag_name;

/// The figures of the whole system, but for the suite's own and those that are `shown` elsewhere.
pub(crate) fn measures(sheet: &mut Sheet<'_>, coverage: &Coverage, shown: &[&str]) {
    let is_new = |metric: &&Metric| match metric.name {
        "endpoints" => false,
        // Where no two handlers share an endpoint, it is the suite's figure again.
        "handlers" => coverage.depth.handlers != coverage.suite,
        "tagged" if coverage.tagged_only => false,
        name => !shown.contains(&name),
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
    sheet.table("Other measures", &["Metric", "Covered", "Of", ""], rows);
}

fn ignored_statuses(coverage: &Coverage) -> Option<String> {
    let codes: Vec<_> = coverage.ignored_statuses.iter().map(u16::to_string).collect();
    (!codes.is_empty()).then(|| format!("ignored: {}", codes.join(", ")))
}

/// What is missing from them.
pub(crate) fn gaps(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let unseen = |items: &BTreeMap<String, Seen>| {
        let names =
            items.iter().filter(|(_, seen)| **seen == Seen::No).map(|(name, _)| name.as_str());
        names.collect::<Vec<_>>().join(", ")
    };
    let row = |one: &EndpointCoverage| {
        let (statuses, parameters) =
            (unseen(&one.declared_statuses), unseen(&one.query_parameters));
        (one.covered && !(statuses.is_empty() && parameters.is_empty())).then(|| {
            vec![
                Field::name(one.endpoint.to_string()),
                Field::name(answers(one)),
                Field::name(statuses),
                Field::name(parameters),
            ]
        })
    };
    sheet.table(
        "Covered, but not in every declared way",
        &["Endpoint", "Answered", "Status never seen", "Parameter never used"],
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
        "The upper bound, after each run of the reference",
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
fn answers(endpoint: &EndpointCoverage) -> String {
    let classes = endpoint.status_classes.iter().map(String::as_str);
    classes.chain(endpoint.flag.map(flag_name)).collect::<Vec<_>>().join(" ")
}

fn operations(sheet: &mut Sheet<'_>, all: &[OperationCoverage]) {
    let place = |one: &OperationCoverage| {
        let model::Operation { service, system, resource, .. } = &one.operation;
        [service, system, resource].map(String::clone)
    };
    let resources = all.chunk_by(|a, b| place(a) == place(b)).filter_map(|verbs| {
        let performed = verbs.iter().filter(|one| one.traffic.hits > 0);
        let counts: Vec<_> =
            performed.map(|one| format!("{} {}", one.operation.verb, one.traffic.hits)).collect();
        let fields = place(&verbs[0]).into_iter().chain([counts.join(", ")]).map(Field::name);
        (!counts.is_empty()).then(|| fields.collect())
    });
    sheet.table("Operations", &["Service", "System", "Resource", "Verbs"], resources);

    let mut missed: Vec<_> = all.iter().filter(|one| one.is_wanted() && !one.covered).collect();
    missed.sort_by_key(|one| Reverse(one.reference_hits));
    sheet.table(
        "Operations that no test reaches",
        &["Operation", "In the reference", ""],
        missed.iter().map(|one| {
            let hits = if one.reference_hits > 0 {
                Field::count(one.reference_hits)
            } else {
                Field::Figure("-".into())
            };
            let note = Field::words(if one.expected { "expected" } else { "" });
            vec![Field::name(one.operation.to_string()), hits, note]
        }),
    );
}

fn upgrade(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let mixed = coverage.services.iter().filter(|one| one.versions.len() > 1);
    sheet.table(
        "Versions",
        &["Service", "Version", "Covered"],
        mixed.flat_map(|service| {
            service.versions.iter().map(|one| {
                vec![
                    Field::name(&service.service.name),
                    Field::name(&one.version),
                    Field::ratio(one.ratio),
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
                let note = Field::words(if pair.hits == 0 { "never crossed" } else { "" });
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
        unchecked.map(|one| vec![Field::name(&one.service), Field::name(one.address.to_string())]),
    );
}
