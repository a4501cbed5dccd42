//! A saved coverage whose values were changed, through everything that reads one.

#![no_main]

use std::sync::LazyLock;

use insights::{Part, Side};
use model::{Cost, Coverage};
use serde_json::Value;
use spancov_fuzz::draw;
use viz::Subject;

static SOUND: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../testdata/formats/1/coverage.json")).unwrap()
});

// Changed bytes would seldom get past the JSON parser. So each edit picks a value, and changes it.
libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u64, &str)>| {
    let mut json = SOUND.clone();
    for (position, number, text) in edits.into_iter().take(8) {
        match nth(&mut json, &mut position.into()) {
            Some(Value::Number(old)) => *old = (number >> (number % 64)).into(),
            Some(Value::String(old)) => text.clone_into(old),
            Some(Value::Bool(old)) => *old = !*old,
            Some(Value::Array(old)) if number % 2 == 0 => old.extend(old.first().cloned()),
            Some(Value::Array(old)) => drop(old.pop()),
            Some(Value::Object(old)) => drop(old.remove(text)),
            _ => {}
        }
    }
    let (Some(sound), Some(changed)) = (part(SOUND.clone()), part(json)) else { return };
    let coverage = &changed.coverage;
    draw(Subject::Coverage(coverage));
    draw(Subject::Diff(&insights::diff(Side::Coverage(&sound.coverage), Side::Coverage(coverage))));
    draw(Subject::Faults(&insights::unfailed_calls(coverage, true)));
    if let Ok(selection) = insights::prioritize(coverage, Cost::Time) {
        draw(Subject::Selection(&selection));
    }
    let services = coverage.services.iter().map(|result| &result.service.name);
    let services = services.map(|name| insights::explain(coverage, &[name]));
    let tests = coverage.tests.iter().map(|test| insights::explain_test(coverage, &test.id));
    services.chain(tests).flatten().for_each(|all| draw(Subject::Explanations(&all)));
    let parts = vec![sound, changed];
    draw(Subject::Trend(&insights::trend(&parts)));
    let _ = insights::merge(parts, true);
});

fn part(json: Value) -> Option<Part> {
    let mut coverage: Coverage = serde_json::from_value(json).ok()?;
    matcher::restore(&mut coverage).ok()?;
    Some(Part { name: "coverage.json".into(), coverage })
}

/// The value that follows `left` others, depth first.
fn nth<'v>(json: &'v mut Value, left: &mut usize) -> Option<&'v mut Value> {
    let Some(fewer) = left.checked_sub(1) else { return Some(json) };
    *left = fewer;
    match json {
        Value::Array(items) => items.iter_mut().find_map(|item| nth(item, left)),
        Value::Object(fields) => fields.values_mut().find_map(|field| nth(field, left)),
        _ => None,
    }
}
