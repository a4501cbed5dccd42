//! The table of the OpenTelemetry Collector's `clickhouse` exporter, as `SELECT *` prints it.

use std::{borrow::Cow, sync::LazyLock};

use super::Columns;
use crate::formats::{
    Decoder, Format,
    json::{self, Fields, Flaw},
};

/// A row in the formats `JSONEachRow` and `JSON`.
pub(in crate::formats) const JSON_ROW: Format = Format {
    name: "row of ClickHouse's table of spans",
    // The table of logs has the ids too.
    claims: |keys| keys.has("SpanId") && keys.has("SpanKind"),
    decode: decode_json,
};

/// The columns that spancov reads. Every version of the table begins with the first nine.
const TITLES: [&str; 15] = [
    "Timestamp",
    "TraceId",
    "SpanId",
    "ParentSpanId",
    "TraceState",
    "SpanName",
    "SpanKind",
    "ServiceName",
    "ResourceAttributes",
    "ScopeName",
    "SpanAttributes",
    "StatusCode",
    "Events.Attributes",
    "Links.TraceId",
    "Links.SpanId",
];
const FIXED_COLUMNS: usize = 9;

fn decode_json(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    static COLUMNS: LazyLock<Columns> = LazyLock::new(|| {
        Columns::from_header(TITLES.iter()).expect("these are the titles of a table of spans")
    });
    let fields: Fields<'_> = json::parse(text)?;
    let cell = |title: &str| json::text_of(fields.iter().find(|(key, _)| *key == title)?.1);
    let needed = ["Timestamp", "SpanId", "SpanKind", "SpanAttributes"];
    if let Some(title) = needed.into_iter().find(|title| cell(title).is_none()) {
        return Err(Flaw::new(format!("it has no `{title}`")));
    }
    let cells = TITLES.map(|title| cell(title).unwrap_or_default());
    COLUMNS.decode_cells(&cells.each_ref().map(|cell| &**cell), decoder)
}

impl Columns {
    /// The columns of a row that has no header above it, as in the formats `CSV` and
    /// `TabSeparated`, if the row has the shape of the exporter's table.
    pub(crate) fn of_clickhouse_row(cells: &[Cow<'_, str>]) -> Option<Self> {
        let is_id = |position: usize, digits| {
            let cell = cells.get(position).map_or("", |cell| cell);
            cell.len() == digits && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let is_map = |position: &usize| cells[*position].starts_with('{');
        let mut maps = (FIXED_COLUMNS - 1..cells.len()).filter(is_map);
        if !is_id(1, 32) || !is_id(2, 16) || maps.next()? != FIXED_COLUMNS - 1 {
            return None;
        }
        // Versions differ in the other columns. Newer ones have the scope's name and version before
        // the span's attributes, and some have a list of keys after each map.
        let attributes = maps.next()?;
        let duration = (attributes..cells.len()).find(|&at| cells[at].parse::<u64>().is_ok())?;
        let mut titles = vec![""; cells.len()];
        titles[attributes - 2] = "ScopeName";
        titles[..FIXED_COLUMNS].copy_from_slice(&TITLES[..FIXED_COLUMNS]);
        titles[attributes] = "SpanAttributes";
        *titles.get_mut(duration + 1)? = "StatusCode";
        for (title, known) in titles.iter_mut().skip(duration + 5).zip(&TITLES[TITLES.len() - 3..])
        {
            *title = known;
        }
        Self::from_header(titles.into_iter())
    }
}

/// A cell of the format `TabSeparated` without its escapes. A map or an array is printed as in SQL,
/// and is not escaped a second time.
pub(crate) fn unescape_cell(cell: &[u8]) -> Cow<'_, [u8]> {
    if cell.starts_with(b"{'") || cell.starts_with(b"[") || !cell.contains(&b'\\') {
        return cell.into();
    }
    let (mut plain, mut bytes) = (Vec::new(), cell.iter().copied());
    while let Some(byte) = bytes.next() {
        plain.extend(if byte == b'\\' { bytes.next().map(unescaped) } else { Some(byte) });
    }
    plain.into()
}

/// Turns a map or a list as SQL writes it, such as `{'a':'it\'s'}`, into JSON. Only their strings differ.
pub(super) fn literal_to_json(literal: &str) -> Option<String> {
    let (mut json, mut bytes) = (Vec::new(), literal.bytes());
    while let Some(byte) = bytes.next() {
        if byte != b'\'' {
            json.push(byte);
            continue;
        }
        let mut string = Vec::new();
        loop {
            match bytes.next()? {
                b'\'' => break,
                b'\\' => string.push(unescaped(bytes.next()?)),
                byte => string.push(byte),
            }
        }
        serde_json::to_writer(&mut json, str::from_utf8(&string).ok()?).ok()?;
    }
    String::from_utf8(json).ok()
}

/// The character that `byte` stands for after a backslash.
fn unescaped(byte: u8) -> u8 {
    match byte {
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'b' => 0x08,
        b'f' => 0x0c,
        b'0' => 0,
        other => other,
    }
}
