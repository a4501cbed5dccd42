//! The tests to run for a change, and why.

use std::io::{self, Write};

use model::{Change, Impact, Signature};

use super::{
    page::Page,
    table::{BOLD, Cell, DIM, DOUBTFUL, Row},
};
use crate::{Options, words::counted};

pub(crate) fn write(impact: &Impact, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page { options, out };
    let why = |reason: &str| Cell::left(reason).styled(DIM);
    let changes = impact.changes.iter().map(|change| {
        vec![Cell::left(&change.file), Cell::left(extent(change)), why(&change.reason)]
    });
    page.list("Changed files", changes.collect())?;
    let affected = impact.endpoints.iter().map(|one| [row(&one.endpoint), vec![why(&one.reason)]]);
    page.list("Affected endpoints", affected.map(|cells| cells.concat()).collect())?;

    // These lists are the answer, so they are never cut short.
    let page = &mut Page { options: &Options { full: true, ..options.clone() }, out: page.out };
    let tests = impact.tests.iter().map(|test| vec![Cell::left(&test.id), why(&test.reason)]);
    page.list("Tests to run", tests.collect())?;
    let files = impact.test_files.iter().map(|file| vec![Cell::left(file)]);
    page.list("Test files to run whole", files.collect())?;
    page.list(
        "Test gap: changed endpoints that no test reaches",
        impact.gap.iter().map(row).collect(),
    )?;
    page.findings(&impact.notices, &impact.warnings)?;
    writeln!(page.out, "{}", summary(impact))
}

/// One line, in ANSI styles, that says how much is to run.
pub fn summary(impact: &Impact) -> String {
    let (chosen, total) = (impact.tests.len(), counted(impact.total_tests, "test"));
    let tests =
        if impact.everything { "every test".into() } else { format!("{chosen} of {total}") };
    let files = match impact.test_files.len() {
        0 => String::new(),
        files => format!(", and all of {}", counted(files, "test file")),
    };
    let gap = match impact.gap.len() {
        0 => String::new(),
        gap => {
            format!("; {DOUBTFUL}no test reaches {}{DOUBTFUL:#}", counted(gap, "changed endpoint"))
        }
    };
    format!(
        "{BOLD}Run {tests}{BOLD:#}{files} for {}{gap}",
        counted(impact.changes.len(), "changed file")
    )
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

pub(super) fn row(endpoint: &Signature) -> Row {
    [&endpoint.service, endpoint.address.method(), endpoint.address.path()].map(Cell::left).into()
}
