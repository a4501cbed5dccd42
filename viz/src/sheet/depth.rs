//! The measures below "called once", as tables.

use std::collections::BTreeMap;

use model::{Coverage, EndpointCoverage, Metric, Ratio, Seen};

use super::{Field, Sheet};

/// Every figure of the whole system but the suite's own.
pub(crate) fn measures(sheet: &mut Sheet<'_>, coverage: &Coverage) {
    let rows = Metric::ALL.iter().skip(1).filter_map(|metric| {
        let unknown = (metric.unknown)(coverage);
        let figure = match (metric.of)(coverage).filter(|ratio| ratio.total > 0) {
            Some(ratio) => Field::ratio(ratio),
            None if unknown > 0 => Field::Figure("unknown".into()),
            None => return None,
        };
        let note = (unknown > 0).then(|| format!("the traces cannot tell of {unknown}"));
        Some(vec![
            Field::words(metric.name),
            figure,
            Field::words(metric.counts),
            Field::words(note.unwrap_or_default()),
        ])
    });
    sheet.table("Other measures", &["Metric", "Covered", "Of", ""], rows);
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
                Field::name(one.status_classes.join(" ")),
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
    let Some(reference) = &coverage.reference else { return };
    sheet.table(
        "Busiest in the reference, and not covered",
        &["Endpoint", "Requests"],
        reference.gaps.iter().map(|gap| {
            let name =
                format!("{} {} {}", gap.endpoint.service, gap.endpoint.method, gap.endpoint.path);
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
        unchecked.map(|one| {
            vec![Field::name(&one.service), Field::name(format!("{} {}", one.method, one.path))]
        }),
    );
}
