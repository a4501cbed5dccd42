//! The tests to run for a change, and why.

use model::{Change, Impact};

use super::{
    calls,
    sheet::{Field, Sheet, Table},
};
use crate::wording::{Level, counted};

pub(crate) fn sheet(impact: &Impact) -> Sheet<'_> {
    let mut sheet = Sheet { headline: headline(impact), ..Sheet::default() };
    let changes = impact.changes.iter().map(|change| {
        vec![Field::name(&change.file), Field::Name(extent(change)), Field::name(&change.reason)]
    });
    sheet.add(Table::list("Changed files", &["File", "Affects", "Reason"], changes).limited_to(20));
    let affected = impact.endpoints.iter().map(|affected| {
        let endpoint = &affected.endpoint;
        vec![
            Field::name(&endpoint.service),
            Field::name(&endpoint.address),
            Field::name(&affected.reason),
        ]
    });
    let header = &["Service", "Endpoint", "Reason"];
    sheet.add(Table::list("Affected endpoints", header, affected).limited_to(20));

    // These lists are the answer, so they are never cut short.
    let tests =
        impact.tests.iter().map(|test| vec![Field::name(&test.id), Field::name(&test.reason)]);
    let files = impact.test_files.iter().map(|file| vec![Field::name(file)]);
    for table in [
        Table::list("Tests to run", &["Test", "Reason"], tests),
        Table::list("Test files to run whole", &["File"], files),
        calls::endpoints("Test gap: changed endpoints that no test reaches", &impact.gap),
    ] {
        sheet.add(table.whole());
    }
    sheet.add_findings(Level::Notice, &impact.notices);
    sheet.add_findings(Level::Warning, &impact.warnings);
    sheet
}

/// One line that says how much is to run.
pub(crate) fn headline(impact: &Impact) -> Vec<Field> {
    let (chosen, total) = (impact.tests.len(), counted(impact.total_tests, "test"));
    let tests =
        if impact.everything { "every test".into() } else { format!("{chosen} of {total}") };
    let files = match impact.test_files.len() {
        0 => String::new(),
        files => format!(", and all of {}", counted(files, "test file")),
    };
    let answer =
        format!("Run {tests}{files} for {}", counted(impact.changes.len(), "changed file"));
    match impact.gap.len() {
        0 => vec![Field::Words(answer)],
        gap => vec![
            Field::Words(answer + ";"),
            Field::Doubt(format!("no test reaches {}", counted(gap, "changed endpoint"))),
        ],
    }
}

fn extent(change: &Change) -> String {
    match (&change.services[..], change.endpoints.len()) {
        _ if change.everything => "everything".into(),
        ([], 0) => "-".into(),
        ([], endpoints) => counted(endpoints, "endpoint"),
        ([_, _, _, _, ..], _) => format!("all of {}", counted(change.services.len(), "service")),
        (services, _) => format!("all of {}", services.join(", ")),
    }
}
