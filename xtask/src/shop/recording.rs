//! The committed recording of one run of the suite.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::{Build, Instance, Log, SOURCES, Shop, Suite};
use crate::in_repository;
use crate::loopback::free_address;
use crate::scratch::Scratch;
use crate::spancov::Spancov;

/// The other attributes of a resource describe the machine that made the recording.
const RESOURCE_KEYS: [&str; 3] = ["service.name", "service.version", "telemetry."];

pub(super) fn refresh(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let suite = Suite::prepare(scratch)?;
    let collector = free_address()?;
    let mut shop = Shop::start(scratch, Instance::of_each_service(&Build::cached()?, collector)?)?;
    let sources = in_repository(SOURCES).display().to_string();
    let (listen, traces) = (collector.to_string(), scratch.write("traces.jsonl", "")?);
    shop.take_log()?;
    let report = spancov.run_around(
        &["--source", &sources, "--listen", &listen, "--out", &traces],
        &suite.keeping_windows(&shop, &[]),
    )?;
    let log = shop.take_log()?;
    // A report that differs is best looked into with the recording at hand.
    save(scratch, &traces, &suite, &log)?;
    spancov.run(&["scan", &sources, "-o", &file("inventory.json").display().to_string()], 0)?;
    log.check(&report, Suite::TESTS)
}

fn save(scratch: &Scratch, traces: &str, suite: &Suite, log: &Log) -> Result<()> {
    let mut portable = String::new();
    for line in fs::read_to_string(traces)?.lines() {
        writeln!(portable, "{}", without_machine(serde_json::from_str(line)?))?;
    }
    for local in [scratch.path(""), crate::tools::cache()?] {
        let local = local.display().to_string();
        ensure!(!portable.contains(&local), "the recording names {local}");
    }
    fs::create_dir_all(file(""))?;
    fs::write(file("traces.jsonl"), portable)?;
    fs::copy(suite.windows(), file("tests.jsonl"))?;
    Ok(fs::write(file("handlers.tsv"), log.to_string())?)
}

/// The recorded spans as Zipkin v2.
pub(crate) fn zipkin_spans() -> Result<Vec<Value>> {
    let mut spans = Vec::new();
    for line in fs::read_to_string(file("traces.jsonl"))?.lines() {
        let batch: Value = serde_json::from_str(line)?;
        for resource in items(&batch["resourceSpans"]) {
            let process = tags(&resource["resource"]);
            for scope in items(&resource["scopeSpans"]) {
                for span in items(&scope["spans"]) {
                    let mut zipkin =
                        zipkin_span(&process, span).with_context(|| format!("in {span}"))?;
                    // Exporters add this tag, by which a scheduled job is known.
                    zipkin["tags"]["otel.scope.name"] = scope["scope"]["name"].clone();
                    spans.push(zipkin);
                }
            }
        }
    }
    Ok(spans)
}

fn file(name: &str) -> PathBuf {
    in_repository(SOURCES).join("recording").join(name)
}

fn without_machine(mut batch: Value) -> Value {
    for resource in batch["resourceSpans"].as_array_mut().into_iter().flatten() {
        if let Some(attributes) = resource["resource"]["attributes"].as_array_mut() {
            attributes.retain(|attribute| {
                RESOURCE_KEYS.iter().any(|key| text(&attribute["key"]).starts_with(key))
            });
        }
    }
    batch
}

fn zipkin_span(process: &Map<String, Value>, span: &Value) -> Result<Value> {
    let micros = |field: &str| text(&span[field]).parse::<u64>().map(|nanos| nanos / 1000);
    let (start, end) = (micros("startTimeUnixNano")?, micros("endTimeUnixNano")?);
    let mut zipkin = json!({
        "traceId": span["traceId"],
        "id": span["spanId"],
        "name": span["name"],
        "timestamp": start,
        "duration": end - start,
        "localEndpoint": {"serviceName": process["service.name"]},
        "tags": tags(span),
    });
    // Zipkin has no resource, so its exporters put the version on each span.
    if let Some(version) = process.get("service.version") {
        zipkin["tags"]["service.version"] = version.clone();
    }
    if span["parentSpanId"].as_str().is_some_and(|parent| !parent.is_empty()) {
        zipkin["parentId"] = span["parentSpanId"].clone();
    }
    match span["kind"].as_u64() {
        Some(2) => zipkin["kind"] = "SERVER".into(),
        Some(3) => zipkin["kind"] = "CLIENT".into(),
        _ => {}
    }
    if span["status"]["code"] == 2 {
        zipkin["tags"]["error"] = "true".into();
    }
    Ok(zipkin)
}

/// Zipkin's tags are all text.
fn tags(owner: &Value) -> Map<String, Value> {
    let tag = |attribute: &Value| {
        let value = attribute["value"].as_object()?.values().next()?;
        Some((text(&attribute["key"]), text(value).into()))
    };
    items(&owner["attributes"]).filter_map(tag).collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
