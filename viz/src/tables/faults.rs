//! The calls whose failure is untested, and what came of making them fail.

use model::{Extent, Faults, Trial, TrialOutcome, UnfailedCall};

use super::sheet::{Field, Sheet};
use crate::wording::{Level, counted};

pub(crate) fn sheet(faults: &Faults) -> Sheet<'_> {
    let mut sheet = Sheet::default();
    let with = |outcome| faults.trials().filter(move |(_, trial)| trial.outcome == outcome);
    let (seen, has_run) = (faults.seen_failing, faults.trials().next().is_some());
    let headline = if has_run {
        let (noticed, unnoticed) =
            (with(TrialOutcome::Noticed).count(), with(TrialOutcome::Unnoticed).count());
        format!("Tests noticed {noticed} of {} that fired.", counted(noticed + unnoticed, "fault"))
    } else if seen.total == 0 {
        "No call between services is known.".into()
    } else {
        format!(
            "Calls between services that a test has seen fail: {} of {}",
            seen.covered, seen.total
        )
    };
    sheet.headline = vec![Field::words(headline)];
    sheet.add_findings(Level::Notice, &faults.notices);
    sheet.add_findings(Level::Warning, &faults.warnings);

    for (title, outcome) in [
        ("Faults that no test noticed", TrialOutcome::Unnoticed),
        ("Faults that a test noticed", TrialOutcome::Noticed),
        (
            "Faults that never fired: no such request passed the proxy, or no reply had the field",
            TrialOutcome::NeverFired,
        ),
        (
            "Faults that were not tried, since the test fails without them",
            TrialOutcome::FailsAnyway,
        ),
    ] {
        let rows = with(outcome)
            .map(|(call, trial)| row(call, trial, call.test.clone().unwrap_or_default()));
        sheet.table(title, &["Call", "Fault", "Test"], rows);
    }
    newly_reached(&mut sheet, faults);

    let untried = faults.calls.iter().filter(|call| call.trials.is_empty());
    let title = if has_run { "Calls that were not tried" } else { "Never seen to fail" };
    sheet.table(
        title,
        &["Call", "Hits", "Quickest test", "Takes"],
        untried.map(|call| {
            let lack =
                if call.hits == 0 { "no test makes this call" } else { "no single test is known" };
            let takes = call
                .duration_ms
                .map(|millis| format!("{}.{} s", millis / 1000, millis % 1000 / 100));
            vec![
                Field::name(call),
                Field::count(call.hits),
                call.test.as_ref().map_or(Field::words(format!("({lack})")), Field::name),
                Field::Figure(takes.unwrap_or_default()),
            ]
        }),
    );
    sheet
}

fn newly_reached(sheet: &mut Sheet<'_>, faults: &Faults) {
    let statuses = faults.trials().flat_map(|(call, trial)| {
        trial.new_statuses.iter().flatten().map(move |answer| {
            row(call, trial, format!("{} from {}", answer.status, answer.endpoint))
        })
    });
    sheet.table("Statuses newly reached", &["Call", "Fault", "Status"], statuses);
    let lines = faults.trials().flat_map(|(call, trial)| {
        trial.new_lines.iter().flat_map(move |(service, lines)| {
            lines
                .ranges()
                .map(move |(file, lines)| row(call, trial, format!("{service} {file}:{lines}")))
        })
    });
    sheet.table("Lines newly reached", &["Call", "Fault", "Lines"], lines);
    sheet.table(
        "Line coverage",
        &["Service", "Before", "After", ""],
        faults.lines.iter().map(|lines| {
            let note = if lines.extent == Extent::Whole { "" } else { "partial" };
            vec![
                Field::name(&lines.service),
                Field::ratio(lines.before),
                Field::ratio(lines.after),
                Field::words(note),
            ]
        }),
    );
}

fn row(call: &UnfailedCall, trial: &Trial, last: String) -> Vec<Field> {
    vec![Field::name(call), Field::name(&trial.fault), Field::name(last)]
}
