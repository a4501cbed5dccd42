//! Records in JSON: an array, an object that holds the array, or one record on each line.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{
    record::{self, Field},
    values::Values,
};
use crate::{
    report::{Placed, Report},
    time::Clock,
};

/// Raw values borrow from the file's text, so each knows its place in it.
type Object<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn resembles(text: &str) -> bool {
    let pieces: Vec<_> = text.split(['"', '\'']).take(2000).collect();
    let keys = pieces.windows(2).filter(|pair| pair[1].trim_start().starts_with(':'));
    record::is_record(&keys.map(|pair| pair[0]).collect::<Vec<_>>())
}

pub(super) fn read(json: &Values<'_>, clock: &mut Clock<'_>) -> Result<Option<Report>, Placed> {
    let items: Vec<_> = json.all.iter().flat_map(|value| items_of(value)).collect();
    if !items.is_empty() && !items.iter().any(|item| is_record(item)) {
        return Ok(None);
    }
    let mut report = Report::default();
    for item in items {
        let (keys, values): (Vec<_>, Vec<_>) = object(item).into_iter().unzip();
        let value = |field: Field| scalar(values[field.position(&keys)?]);
        let attempt = record::attempt(value, json.file, clock);
        report.attempts.push(attempt.map_err(|fault| (json.offset_of(item), fault))?);
    }
    Ok(Some(report))
}

/// What should be the records in a top-level value.
fn items_of(value: &RawValue) -> Vec<&RawValue> {
    array(value).unwrap_or_else(|| {
        let lists = object(value).into_values().filter_map(array);
        let held: Vec<_> =
            lists.filter(|list| list.iter().any(|item| is_record(item))).flatten().collect();
        if held.is_empty() { vec![value] } else { held }
    })
}

fn is_record(value: &RawValue) -> bool {
    record::is_record(&object(value).into_keys().collect::<Vec<_>>())
}

fn array(value: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(value.get()).ok()
}

fn object(value: &RawValue) -> Object<'_> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

fn scalar(value: &RawValue) -> Option<String> {
    let raw = value.get();
    if let Ok(text) = serde_json::from_str::<Option<String>>(raw) {
        return text.map(|text| text.trim().to_owned());
    }
    // Programs write exact numbers with an exponent; only a spreadsheet's are rounded.
    let expanded = raw.parse::<f64>().ok().filter(|_| raw.contains(['e', 'E']));
    Some(expanded.map_or_else(|| raw.to_owned(), |number| number.to_string()))
}
