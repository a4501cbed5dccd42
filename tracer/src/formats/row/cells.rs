//! The values in a table's cells.

use jiff::tz::TimeZone;
use model::{Precision, SpanKind, Time, TimeError};
use serde_json::Value;

use super::clickhouse;
use crate::{
    conventions,
    formats::{
        json::{Flat, Flaw},
        otlp,
    },
};

/// Whether a cell is empty, as databases and data frames write that.
pub(super) fn is_null(cell: &str) -> bool {
    matches!(cell, "" | "-" | "\\N" | "null" | "NULL" | "None" | "nan" | "NaN" | "NA" | "N/A")
}

/// Refuses an id that a spreadsheet took for a number and rounded, since two may now be equal.
pub(super) fn id(cell: &str) -> Result<&str, Flaw> {
    if cell.contains("E+") && cell.replace(',', ".").parse::<f64>().is_ok() {
        return Err(Flaw::new(format!("{cell:?} is an id that a spreadsheet has rounded")));
    }
    Ok(cell)
}

/// The ids in a list, as JSON or ClickHouse's SQL writes it.
pub(super) fn ids(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(',').map(|id| id.trim_matches(['[', ']', '\'', '"', ' ', '\n', '\r', '\t']))
}

/// Reads a kind's name, or its number in OTLP.
pub(super) fn kind(cell: &str) -> Result<SpanKind, Flaw> {
    const INTERNAL: [&str; 6] =
        ["internal", "local", "unspecified", "unset", "unknown", "undefined"];
    if let Ok(number) = cell.strip_suffix(".0").unwrap_or(cell).parse() {
        return Ok(otlp::kind(number));
    }
    match conventions::kind(cell) {
        SpanKind::Internal if !INTERNAL.iter().any(|name| cell.to_lowercase().ends_with(name)) => {
            Err(Flaw::new(format!(
                "the kind {cell:?} is none of server, client, internal, producer and consumer"
            )))
        }
        kind => Ok(kind),
    }
}

/// A pod's name without what Kubernetes adds: a deployment's two random words, or a set's number.
pub(super) fn service_of_pod(pod: &str) -> &str {
    // Random words have no vowels, so that they never spell anything.
    let is_random = |word: &str| !word.contains(['a', 'e', 'i', 'o', 'u']);
    let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
    let Some((rest, last)) = pod.rsplit_once('-') else { return pod };
    match rest.rsplit_once('-') {
        Some((service, hash))
            if last.len() == 5
                && (6..=10).contains(&hash.len())
                && (has_digit(hash) || is_random(hash)) =>
        {
            service
        }
        _ if last.parse::<u32>().is_ok() || (last.len() == 5 && is_random(last)) => rest,
        _ => pod,
    }
}

/// Reads a span's start. One that names no zone is in `zone`.
pub(super) fn time(cell: &str, zone: Option<&TimeZone>) -> Result<Time, Flaw> {
    let cause = match Time::parse_with_precision(cell, zone) {
        Ok((time, Precision::Second)) => return Ok(time),
        Ok(_) => format!("`{cell}` has no seconds, which spreadsheets drop from CSV"),
        Err(TimeError::NoZone(_) | TimeError::ZoneName(_)) => {
            format!("`{cell}` names no certain zone; give it with --traces-zone")
        }
        Err(error) => error.to_string(),
    };
    Err(Flaw::new(format!("the start {cause}")))
}

/// Reads a JSON object of attributes, a map of ClickHouse, or Jaeger's list of keys and values.
pub(super) fn attributes(cell: &str) -> Result<Vec<(String, String)>, Flaw> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let object = |json: &str| Flat::parse(json).ok().map(Flat::into_owned);
    let attributes = if cell.starts_with("{'") {
        clickhouse::literal_to_json(cell).and_then(|json| object(&json))
    } else if cell.starts_with('[') {
        let tags = serde_json::from_str::<Vec<Value>>(cell).ok();
        tags.map(|tags| tags.iter().map(|tag| (text(&tag["key"]), text(&tag["value"]))).collect())
    } else {
        object(cell)
    };
    attributes.ok_or_else(|| {
        Flaw::new("its attributes are not JSON or a map; export them as JSON or one to a column")
    })
}

/// Reads the attributes of all of a span's events: a list of maps, as JSON or as ClickHouse's SQL.
pub(super) fn event_attributes(cell: &str) -> Result<Vec<(String, String)>, Flaw> {
    let from_literal = || Flat::parse_each(&clickhouse::literal_to_json(cell)?).ok();
    let attributes = Flat::parse_each(cell).ok().or_else(from_literal);
    attributes.ok_or_else(|| Flaw::new("the attributes of its events are no list of maps"))
}
