//! What changed between two scans or measurements.

use model::{Diff, FormerTest, ListedEndpoint, TestStatus, some_of};

use super::sheet::{Field, Sheet};
use crate::wording::{Level, caveats, notes::flag_name};

pub(crate) fn sheet(diff: &Diff) -> Sheet<'_> {
    let lists = [
        ("Newly uncovered", &diff.newly_uncovered),
        ("Added", &diff.added),
        ("Newly covered", &diff.newly_covered),
        ("Removed", &diff.removed),
        ("Newly excluded", &diff.newly_excluded),
    ];
    let changes = lists.iter().filter(|(_, list)| !list.is_empty());
    let changes: Vec<_> =
        changes.map(|(title, list)| format!("{} {}", list.len(), title.to_lowercase())).collect();
    let changes = if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") };
    let changes = format!("Endpoints: {changes}");

    let mut sheet = Sheet::default();
    if let Some((old, new)) = diff.old.zip(diff.new) {
        sheet.headline = vec![
            Field::words("Endpoint coverage:"),
            Field::ratio(old),
            Field::words("→"),
            Field::ratio(new),
        ];
        sheet.remarks.push(changes + ".");
    } else {
        sheet.headline = vec![Field::words(changes)];
    }
    let doubt = caveats::doubt(diff.new_summary.doubt);
    sheet.headline.extend(doubt.map(|doubt| Field::words(format!("(the new side {doubt})"))));
    for (name, side) in [("new", &diff.new_summary), ("old", &diff.old_summary)] {
        let failures = caveats::failures(side.failed_tests, side.tests);
        sheet.remarks.extend(failures.map(|failures| format!("On the {name} side, {failures}.")));
    }
    sheet.remarks.extend(diff.new_summary.count.and_then(caveats::mode).map(str::to_owned));
    sheet.add_findings(Level::Warning, &diff.warnings);

    let rows = diff.newly_uncovered.iter().map(|listed| {
        let former: Vec<_> = listed.former_tests.iter().map(former_test).collect();
        let former = Field::name(if former.is_empty() { String::new() } else { some_of(&former) });
        row(listed).into_iter().chain([former]).collect()
    });
    let header = &["Service", "Endpoint", "Source", "State", "Used to be reached by"];
    sheet.table("Newly uncovered", header, rows);
    for (title, list) in &lists[1..] {
        let has_states = list.iter().any(|listed| listed.covered.is_some());
        let header = &header[..if has_states { 4 } else { 3 }];
        sheet.table(title, header, list.iter().map(row));
    }
    sheet.table(
        "Services that changed",
        &["Service", "Before", "After"],
        diff.services.iter().map(|service| {
            vec![Field::name(&service.name), Field::ratio(service.old), Field::ratio(service.new)]
        }),
    );
    sheet
}

/// An endpoint, with its state where that is known.
fn row(listed: &ListedEndpoint) -> Vec<Field> {
    let state = listed.covered.map(|covered| {
        let state = if covered { "covered" } else { "not covered" };
        let flag = listed.flag.map(|flag| format!(", {}", flag_name(flag))).unwrap_or_default();
        Field::words(format!("{state}{flag}"))
    });
    let named = [
        Field::name(&listed.service),
        Field::name(&listed.address),
        Field::place(listed.file.as_deref(), listed.line),
    ];
    named.into_iter().chain(state).collect()
}

/// A test's name, and what has become of it if that explains the loss.
fn former_test(test: &FormerTest) -> String {
    let fate = match test.status_now {
        None => " (gone)",
        Some(TestStatus::Failed) => " (failed)",
        Some(TestStatus::Skipped) => " (skipped)",
        Some(TestStatus::Passed | TestStatus::Unknown) => "",
    };
    format!("{}{fate}", test.name)
}
