//! Writes spans as APM Server and the Collector's exporters would. It follows those programs'
//! sources, and does not run them.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use crate::servers::{Document, Node};

/// Stores `spans`, which are in Zipkin's form, in Elastic's data streams of a namespace. Services
/// take turns between APM Server's layout and OpenTelemetry's own, so a trace spreads over both.
pub(super) fn write_elastic(store: &Node, namespace: &str, spans: &[Value]) -> Result<()> {
    let time = json!({"type": "date", "format": "strict_date_optional_time||epoch_millis"});
    let template = json!({
        "index_patterns": [format!("traces-*-{namespace}")],
        "data_stream": {},
        "template": {
            "settings": {"number_of_shards": 2, "number_of_replicas": 0},
            "mappings": {"dynamic": false, "properties": {"@timestamp": time}},
        },
    });
    store.http.send("PUT", &format!("/_index_template/{namespace}"), &template.to_string())?;
    let spans = spans.iter().map(Span::new).collect::<Result<Vec<_>>>()?;
    let (apm, otel): (Vec<_>, Vec<_>) = spans.iter().partition(|span| span.service.len() % 2 == 0);
    append(store, &format!("traces-apm-{namespace}"), apm.into_iter().map(Span::apm))?;
    append(store, &format!("traces-generic.otel-{namespace}"), otel.into_iter().map(Span::otel))
}

/// Fills two generations of a data stream.
fn append(store: &Node, stream: &str, documents: impl Iterator<Item = Value>) -> Result<()> {
    let lines: Vec<_> =
        documents.map(|source| format!("{{\"create\":{{}}}}\n{source}\n")).collect();
    ensure!(lines.len() > 1, "{stream} would go untested");
    for half in lines.chunks(lines.len().div_ceil(2)) {
        let path = format!("/{stream}/_bulk?refresh&filter_path=errors,**.error");
        let reply = store.http.send("POST", &path, &half.concat())?;
        ensure!(reply["errors"] == false, "a document was refused: {}", reply["items"][0]);
        store.http.send("POST", &format!("/{stream}/_rollover"), "")?;
    }
    Ok(())
}

/// Stores `spans` in an index of the Simple Schema. The exporter gives it no mapping.
pub(super) fn write_simple_schema(store: &Node, namespace: &str, spans: &[Value]) -> Result<()> {
    let document = |(number, span): (usize, &Value)| {
        let source = Span::new(span)?.simple_schema();
        Ok(Document {
            index: format!("ss4o_traces-default-{namespace}"),
            id: number.to_string(),
            source,
        })
    };
    store.load(&spans.iter().enumerate().map(document).collect::<Result<Vec<_>>>()?)
}

struct Span<'a> {
    zipkin: &'a Value,
    service: &'a str,
    start: Timestamp,
    kind: &'static str,
    attributes: Map<String, Value>,
    status: &'static str,
}

impl<'a> Span<'a> {
    fn new(zipkin: &'a Value) -> Result<Self> {
        let mut attributes = zipkin["tags"].as_object().cloned().unwrap_or_default();
        Ok(Self {
            zipkin,
            service: zipkin["localEndpoint"]["serviceName"].as_str().context("no service")?,
            start: Timestamp::from_microsecond(zipkin["timestamp"].as_i64().context("no time")?)?,
            kind: match zipkin["kind"].as_str() {
                Some("SERVER") => "Server",
                Some("CLIENT") => "Client",
                _ => "Internal",
            },
            status: if attributes.remove("error").is_some() { "Error" } else { "Unset" },
            attributes,
        })
    }

    fn otel(&self) -> Value {
        let nanos = self.start.subsec_nanosecond() % 1_000_000;
        json!({
            "@timestamp": format!("{}.{nanos:06}", self.start.as_millisecond()),
            "trace_id": self.zipkin["traceId"],
            "span_id": self.zipkin["id"],
            "parent_span_id": self.zipkin["parentId"],
            "name": self.zipkin["name"],
            "kind": self.kind,
            "attributes": self.attributes,
            "status": {"code": self.status},
            "resource": {"attributes": {"service.name": self.service}},
        })
    }

    fn simple_schema(&self) -> Value {
        json!({
            "@timestamp": "0001-01-01T00:00:00Z",
            "startTime": self.start.to_string(),
            "traceId": self.zipkin["traceId"],
            "spanId": self.zipkin["id"],
            "parentSpanId": self.zipkin["parentId"].as_str().unwrap_or_default(),
            "name": self.zipkin["name"],
            "kind": self.kind,
            "attributes": self.attributes,
            "status": {"code": self.status},
            "resource": {"service.name": self.service},
        })
    }

    fn apm(&self) -> Value {
        let mut labels = self.attributes.clone();
        let mut take = |keys: &[&str]| keys.iter().find_map(|key| labels.remove(*key));
        let method = take(&["http.request.method", "http.method"]);
        let database = take(&["db.system"]);
        let is_transaction = self.kind == "Server" || self.zipkin["parentId"].is_null();
        let (event, event_type) = match (is_transaction, &method, &database) {
            (true, Some(_), _) => ("transaction", "request"),
            (true, None, _) => ("transaction", "unknown"),
            (false, _, Some(_)) => ("span", "db"),
            (false, Some(_), _) => ("span", "external"),
            (false, None, None) => ("span", "app"),
        };
        let mut source = json!({
            "@timestamp": format!("{:.3}", self.start),
            "timestamp": {"us": self.start.as_microsecond()},
            "processor": {"event": event},
            "agent": {"name": "opentelemetry/java"},
            "service": {"name": self.service},
            "trace": {"id": self.zipkin["traceId"]},
            "parent": {"id": self.zipkin["parentId"]},
            event: {
                "id": self.zipkin["id"],
                "name": self.zipkin["name"],
                "type": event_type,
                "subtype": database,
            },
            "event": {"outcome": if self.status == "Error" { "failure" } else { "success" }},
            "http": {
                "request": {"method": method},
                "response": {"status_code": take(&["http.response.status_code", "http.status_code"])},
            },
            "url": {"original": take(&["url.full"]), "path": take(&["url.path"])},
            "user_agent": {"original": take(&["user_agent.original"])},
        });
        source["labels"] =
            labels.into_iter().map(|(key, value)| (key.replace('.', "_"), value)).collect();
        source
    }
}
