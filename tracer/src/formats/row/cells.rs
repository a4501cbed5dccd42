//! The values in a table's cells.

use std::ops::Range;

use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use model::{SpanKind, Time};
use serde_json::Value;

use crate::{
    conventions,
    formats::{json::Flaw, otlp},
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

/// Reads a kind's name, or its number in OTLP.
pub(super) fn kind(cell: &str) -> SpanKind {
    let number = cell.strip_suffix(".0").unwrap_or(cell).parse();
    number.map_or_else(|_| conventions::kind(cell), otlp::kind)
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

/// Reads an epoch or an ISO 8601 time. One that names no zone is in `zone`.
pub(super) fn time(cell: &str, zone: Option<&TimeZone>) -> Result<Time, Flaw> {
    let refuse = |why| Flaw::new(format!("the start {cell:?} {why}"));
    if let Some(time) = epoch(cell).or_else(|| epoch(&ungrouped(cell)?)) {
        return Ok(time);
    }
    let iso = cell.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-").replace('/', "-");
    if let Ok(time) = iso.parse::<Timestamp>() {
        return Ok(time.into());
    }
    let local = iso.parse::<DateTime>().ok().filter(|_| iso.contains(':')).ok_or_else(|| {
        refuse("is neither a whole Unix epoch nor a time such as 2026-03-02T10:00:00Z")
    })?;
    let zone = zone.ok_or_else(|| refuse("names no zone; give it with --traces-zone"))?;
    let time = zone.to_ambiguous_timestamp(local).unambiguous();
    time.map(Time::from).map_err(|_| refuse("is skipped or repeated where the clocks change"))
}

/// The digits of `1,772,445,600`, with any usual mark between the groups.
fn ungrouped(cell: &str) -> Option<String> {
    let mark = cell.chars().find(|c| matches!(c, ',' | '.' | ' ' | '\'' | '\u{202f}'))?;
    cell.split(mark).skip(1).all(|group| group.len() == 3).then(|| cell.replace(mark, ""))
}

/// An epoch's size tells its unit: each is read for the years 2001 to 2286.
fn epoch(cell: &str) -> Option<Time> {
    const MICROS: Range<i64> = 10_i64.pow(15)..10_i64.pow(16);
    /// A float has at least these, and a spreadsheet's rounding leaves six.
    const DIGITS_TO_THE_MILLISECOND: usize = 13;
    let (digits, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let length = whole.len().checked_add(exponent.parse().ok()?)?;
    let is_rounded =
        length > whole.len() && whole.len() + fraction.len() < DIGITS_TO_THE_MILLISECOND;
    let micros = format!("{:0<16.16}", [whole, fraction].concat()).parse().ok()?;
    let is_epoch = matches!(length, 10 | 13 | 16 | 19) && MICROS.contains(&micros) && !is_rounded;
    is_epoch.then_some(Time::from_micros(micros))
}

/// Reads a JSON object of attributes, or Jaeger's list of keys and values.
pub(super) fn attributes(cell: &str) -> Result<Vec<(String, String)>, Flaw> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match serde_json::from_str(cell) {
        Ok(Value::Object(map)) => Ok(map.iter().map(|(key, it)| (key.clone(), text(it))).collect()),
        Ok(Value::Array(list)) => {
            Ok(list.iter().map(|tag| (text(&tag["key"]), text(&tag["value"]))).collect())
        }
        _ => Err(Flaw::new("its attributes are not JSON; export them as JSON or one to a column")),
    }
}
