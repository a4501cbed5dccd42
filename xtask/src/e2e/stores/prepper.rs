//! Writes spans as Data Prepper would. It follows that program's source, and does not run it.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::servers::{Document, Node};

const INDEX: &str = "otel-v1-apm-span-000001";

/// Stores `spans`, which are in Zipkin's form.
pub(super) fn write(store: &Node, spans: &[Value]) -> Result<()> {
    let index = json!({
        "settings": {"number_of_shards": 3, "number_of_replicas": 0},
        "aliases": {"otel-v1-apm-span": {}},
        "mappings": {"dynamic": false, "properties": {"startTime": {"type": "date_nanos"}}},
    });
    store.http.send("PUT", &format!("/{INDEX}"), &index.to_string())?;
    store.load(&spans.iter().map(document).collect::<Result<Vec<_>>>()?)
}

fn document(span: &Value) -> Result<Document> {
    let text = |key: &str| span[key].as_str().unwrap_or_default();
    let start = Timestamp::from_microsecond(span["timestamp"].as_i64().context("no time")?)?;
    let mut source = json!({
        "traceId": text("traceId"),
        "spanId": text("id"),
        "parentSpanId": text("parentId"),
        "serviceName": span["localEndpoint"]["serviceName"],
        "name": text("name"),
        "kind": format!("SPAN_KIND_{}", span["kind"].as_str().unwrap_or("INTERNAL")),
        "startTime": start.to_string(),
        "durationInNanos": span["duration"].as_i64().unwrap_or_default() * 1000,
        "status.code": if span["tags"]["error"].is_null() { 0 } else { 2 },
    });
    for (key, value) in span["tags"].as_object().into_iter().flatten() {
        source[format!("span.attributes.{}", key.replace('.', "@"))] = value.clone();
    }
    let id = format!("{}/{}", text("traceId"), text("id"));
    Ok(Document { index: INDEX.to_owned(), id, source })
}
