//! Records in a table, with any usual separator and anything above the header.

use std::time::Duration;

use input::table::{self, HEADER_ROWS, Rows, SEPARATORS};
use model::TimeRange;

use super::record::{self, Field};
use crate::{
    Fault,
    files::File,
    report::{Attempt, Placed, Report},
    time::Clock,
};

/// An empty cell takes one byte here, and some thirty in memory.
const MAX_ROW: u64 = 4 << 20;

/// A row's offset and cells.
type Row = Result<(usize, Vec<String>), Placed>;

pub(super) fn read(file: &File, clock: &mut Clock<'_>) -> Result<Option<Report>, Placed> {
    let Some((mut header, rows)) = table(&file.text) else { return Ok(None) };
    let mut report = Report::default();
    for row in rows {
        let (offset, cells) = row?;
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if filled == 0 || (filled == 1 && cells[0].starts_with(['#', '`'])) {
            continue;
        }
        // Files that were joined with `cat` repeat their header.
        if let Some(next) = as_header(&cells) {
            header = next;
            continue;
        }
        if filled > header.len() {
            return Err((offset, Fault::ExtraCells { found: filled, expected: header.len() }));
        }
        let value = |field: Field| cells.get(field.position(&header)?).cloned();
        let attempt = record::attempt(value, file, clock);
        if !value(Field::Test).is_some_and(|id| is_total(&id, attempt.as_ref().ok(), &report)) {
            report.attempts.push(attempt.map_err(|fault| (offset, fault))?);
        }
    }
    Ok(Some(report))
}

pub(super) fn has_header(text: &str) -> bool {
    table(text).is_some()
}

/// The header, and the rows below it.
fn table(text: &str) -> Option<(Vec<String>, impl Iterator<Item = Row>)> {
    SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = rows(text, separator);
        let mut above = rows.by_ref().take(HEADER_ROWS).map_while(Result::ok);
        let header = above.find_map(|(_, cells)| as_header(&cells))?;
        Some((header, rows))
    })
}

/// A bare `name` is a test's in a table that has both times and nothing of a span's.
fn as_header(cells: &[String]) -> Option<Vec<String>> {
    if record::is_record(cells) {
        return Some(cells.to_vec());
    }
    let name = cells.iter().position(|cell| cell.eq_ignore_ascii_case("name"))?;
    let is_of_span = |cell: &String| {
        ["span", "service", "parent", "kind"].iter().any(|word| cell.to_lowercase().contains(word))
    };
    let mut header = cells.to_vec();
    "test".clone_into(&mut header[name]);
    let is_timed = [Field::Start, Field::End].iter().all(|field| field.position(cells).is_some());
    (is_timed && !cells.iter().any(is_of_span)).then_some(header)
}

/// Whether a row is a spreadsheet's total. A test may have that name too, but a sum of times is
/// no time, or one far from the tests above it.
fn is_total(id: &str, row: Option<&Attempt>, above: &Report) -> bool {
    const NEAR: Duration = Duration::from_secs(24 * 3600);
    let named = || ["total", "grand total", "sum"].iter().any(|name| name.eq_ignore_ascii_case(id));
    let far = |window: TimeRange| {
        let mut others = above.attempts.iter().filter_map(|attempt| attempt.window);
        !others.any(|other| other.widened(NEAR).contains(window.start))
    };
    named() && above.has_windows() && row.is_none_or(|row| row.window.is_some_and(far))
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut rows = Rows::new(text.as_bytes(), separator, true, MAX_ROW);
    std::iter::from_fn(move || {
        let has_row = rows.advance();
        let offset = rows.place().1.try_into().unwrap_or(0);
        let cells = || rows.row().iter().map(|cell| tidy(&String::from_utf8_lossy(cell))).collect();
        match has_row {
            Ok(has_row) => has_row.then(|| Ok((offset, cells()))),
            Err(table::Error::LongRow(_)) => Some(Err((offset, Fault::LongRow(MAX_ROW >> 20)))),
            Err(error) => {
                Some(Err((offset, Fault::Syntax { syntax: "CSV", cause: error.to_string() })))
            }
        }
    })
}

/// Trims a cell, and takes off the quotes that a space before them hid from the parser.
fn tidy(cell: &str) -> String {
    let trimmed = cell.trim();
    match trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) if !cell.starts_with('"') => quoted.trim().replace("\"\"", "\""),
        _ => trimmed.to_owned(),
    }
}
