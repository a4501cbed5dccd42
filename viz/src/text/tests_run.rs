//! The tests of a coverage.

use std::io;

use model::{TestCoverage, TestStatus};

use super::{
    page::{Page, SHORT},
    table::{BAD, Cell, DIM, DOUBTFUL, Row},
};
use crate::words::{has_figure, test_notes};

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
    Cell::left(test.full_name())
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
    Cell::left(test_notes(test).join(", ")).styled(DOUBTFUL)
}
