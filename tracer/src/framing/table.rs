//! Cuts a table of spans into rows, with any usual separator and anything above the header.

use std::{borrow::Cow, io::Read, sync::Arc};

use input::table::{self, ByteRecord, HEADER_ROWS, Rows, SEPARATORS};
use model::{Slug, Warning};

use super::{Batcher, Encoding, Fault, Place, Receiver};
use crate::formats::{Columns, unescape_cell};

/// An empty cell takes one byte here, and eight in memory.
const MAX_ROW: u64 = 16 << 20;

/// How a table's cells are written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    separator: u8,
    /// Whether backslashes protect special characters and quotes mean nothing, as in ClickHouse's
    /// format `TabSeparated`.
    is_escaped: bool,
}

/// The dialect in which `head` is the beginning of a table of spans.
pub(super) fn dialect(head: &[u8]) -> Option<Dialect> {
    SEPARATORS.into_iter().find_map(|separator| {
        let mut rows = Rows::new(head, separator, true, MAX_ROW);
        let mut found = (0..HEADER_ROWS).map_while(|_| {
            // The end of `head` may cut a quoted cell of the first row in two.
            let has_row = rows.advance().unwrap_or(true);
            has_row.then(|| columns(rows.row()).or_else(|| implied_columns(rows.row())))
        });
        let columns = found.find_map(|columns| columns)?;
        // A spreadsheet that saves the same table with tabs puts quotes around its maps.
        let is_escaped = separator == b'\t'
            && columns.is_clickhouse
            && memchr::memmem::find(head, b"\t\"{").is_none();
        Some(Dialect { separator, is_escaped })
    })
}

pub(super) fn frame(
    text: impl Read,
    dialect: Dialect,
    receiver: &mut dyn Receiver,
) -> Result<(), Fault> {
    let mut out = Batcher::new(receiver, Encoding::default());
    let result =
        rows(Rows::new(text, dialect.separator, !dialect.is_escaped, MAX_ROW), dialect, &mut out);
    out.finish(result, &[])
}

fn rows(mut rows: Rows<impl Read>, dialect: Dialect, out: &mut Batcher<'_>) -> Result<(), Fault> {
    let mut record = Vec::new();
    let mut header: Option<Arc<Columns>> = None;
    loop {
        let has_row = rows.advance();
        let (row, (line, byte)) = (rows.row(), rows.place());
        let place = Place { line, byte };
        match has_row {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(table::Error::Io(error)) => return Err(Fault::Io(error)),
            Err(table::Error::LongRow(limit)) => {
                let cause = format!("does not end within {} MiB", limit >> 20);
                return Err(Fault::OverLimit(place, cause));
            }
            Err(error) => return Err(Fault::Syntax(place, error.to_string())),
        }
        // Files that were joined with `cat` repeat their header, perhaps in another order.
        let may_be_header =
            header.as_ref().is_none_or(|columns| columns.may_be_header(row.iter().map(tidy)));
        let titled = may_be_header.then(|| columns(row)).flatten();
        let is_header = titled.is_some();
        let implied = || header.is_none().then(|| implied_columns(row)).flatten();
        if let Some(columns) = titled.or_else(implied) {
            if header.is_none() && !columns.has_kind() {
                out.receiver.notice(kinds_inferred());
            }
            out.flush()?;
            out.batch.encoding = Encoding::Row(Arc::clone(header.insert(columns.into())));
        }
        if header.is_some() && !is_header && !is_filler(row) {
            record.clear();
            for cell in row.iter().map(tidy) {
                let cell = if dialect.is_escaped { unescape_cell(cell) } else { Cow::from(cell) };
                record.extend(cell.iter().filter(|&&byte| byte != 0).chain(&[0]));
            }
            out.push(place, &record)?;
        }
    }
}

fn columns(row: &ByteRecord) -> Option<Columns> {
    Columns::from_header(texts(row))
}

/// The columns that a row shows by its shape, where no header has come.
fn implied_columns(row: &ByteRecord) -> Option<Columns> {
    Columns::of_clickhouse_row(&texts(row).collect::<Vec<_>>())
}

fn texts(row: &ByteRecord) -> impl Iterator<Item = Cow<'_, str>> {
    row.iter().map(|cell| String::from_utf8_lossy(tidy(cell)))
}

/// Trims a cell, and takes off the quotes that a space before them hid from the parser.
fn tidy(cell: &[u8]) -> &[u8] {
    let cell = cell.trim_ascii();
    cell.strip_prefix(b"\"").and_then(|cell| cell.strip_suffix(b"\"")).unwrap_or(cell)
}

/// Whether a row is blank, a comment, a rule, a spreadsheet's total or ClickHouse's row of types.
fn is_filler(row: &ByteRecord) -> bool {
    let bytes = row.as_slice().trim_ascii();
    let is_total = row.get(0).is_some_and(|cell| tidy(cell).eq_ignore_ascii_case(b"total"));
    let is_types = bytes.starts_with(b"DateTime64(");
    is_total
        || is_types
        || bytes.starts_with(b"#")
        || bytes.iter().all(|byte| b" \t-+=:`".contains(byte))
}

fn kinds_inferred() -> Warning {
    Warning::new(
        Slug::SpanKindsInferred,
        "no column gives a span's kind, so each row that has a route or a path is taken as a \
         request that its service served",
        "if clients name their spans after paths too, add a column `kind`",
    )
}
