//! The tests of a coverage.

use std::io;

use model::{Attribution, Ratio, TestCoverage, TestStatus};

use super::{
    page::{Page, SHORT},
    table::{BAD, Cell, DIM, DOUBTFUL, Row},
};
use crate::words::percent;

pub(super) fn write(page: &mut Page<'_>, tests: &[TestCoverage]) -> io::Result<()> {
    let (mut silent, mut others): (Vec<_>, Vec<_>) = tests.iter().partition(|test| {
        test.spans == 0 && has_figure(test) && test.ratio.covered + test.ambiguous == 0
    });
    // A list that is cut keeps the rows that say most.
    others.sort_by_key(|test| !has_figure(test));
    silent.sort_by_key(|test| test.status != TestStatus::Failed);
    let header = vec![Cell::left("Test"), Cell::right("Covered"), Cell::right("Coverage")];
    page.table(header, others.into_iter().map(row).collect(), SHORT)?;
    let rows = silent.into_iter().map(|test| vec![name(test), status(test), notes(test)]);
    page.list("Tests with no span", rows.collect())
}

/// Whether its counts are a measurement. Zero is none where nothing could be tied to the test.
fn has_figure(test: &TestCoverage) -> bool {
    test.ratio.covered > 0
        || (test.attribution != Attribution::None && test.status != TestStatus::Skipped)
}

fn row(test: &TestCoverage) -> Row {
    let mut row = vec![name(test)];
    if has_figure(test) {
        row.extend(Cell::figures(test.ratio));
    } else {
        let word = if test.status == TestStatus::Skipped { "-" } else { "unknown" };
        row.extend([Cell::right("-"), Cell::right(word), Cell::default()]);
    }
    row.extend([status(test), notes(test)]);
    row
}

fn name(test: &TestCoverage) -> Cell {
    let origin: Vec<_> = test.suite.iter().chain(&test.module).map(String::as_str).collect();
    if origin.is_empty() {
        Cell::left(&test.id)
    } else {
        Cell::left(format!("{} ({})", test.id, origin.join(", ")))
    }
}

fn status(test: &TestCoverage) -> Cell {
    match test.status {
        TestStatus::Passed => Cell::left("passed"),
        TestStatus::Failed => Cell::left("failed").styled(BAD),
        TestStatus::Skipped => Cell::left("skipped").styled(DIM),
        TestStatus::Unknown => Cell::default(),
    }
}

fn notes(test: &TestCoverage) -> Cell {
    let mut notes = Vec::new();
    if test.ambiguous > 0 {
        let bound = Ratio { covered: test.ratio.covered + test.ambiguous, ..test.ratio };
        notes.push(format!("up to {bound} ({}) with ambiguous hits", percent(bound)));
    }
    match test.attribution {
        Attribution::InferredWindow => notes.push("inferred window".to_owned()),
        Attribution::None if test.status != TestStatus::Skipped => {
            notes.push("no time and no tag".to_owned());
        }
        _ => {}
    }
    Cell::left(notes.join(", ")).styled(DOUBTFUL)
}
