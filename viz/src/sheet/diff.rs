//! What changed between two scans or measurements.

use model::{Diff, ListedEndpoint};

use super::{Field, Sheet};
use crate::Level;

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
    sheet.find(Level::Warning, &diff.warnings);
    for (title, list) in lists {
        let says_more =
            matches!(title, "Added" | "Removed") && list.iter().any(|one| one.covered.is_some());
        let header: &[_] = if says_more {
            &["Service", "Endpoint", "Source", "State"]
        } else {
            &["Service", "Endpoint", "Source"]
        };
        sheet.table(title, header, list.iter().map(|one| row(one, says_more)));
    }
    sheet.table(
        "Services that changed",
        &["Service", "Before", "After"],
        diff.services
            .iter()
            .map(|one| vec![Field::name(&one.name), Field::ratio(one.old), Field::ratio(one.new)]),
    );
    sheet
}

fn row(one: &ListedEndpoint, with_state: bool) -> Vec<Field> {
    let state = with_state
        .then(|| Field::words(if one.covered == Some(true) { "covered" } else { "not covered" }));
    let named = [
        Field::name(&one.service),
        Field::name(format!("{} {}", one.method, one.path)),
        Field::place(one.file.as_deref(), one.line),
    ];
    named.into_iter().chain(state).collect()
}
