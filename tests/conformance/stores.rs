//! Writes a run as Elastic's, OpenSearch's and ClickHouse's writers store it.

use model::SpanKind;
use serde_json::{Map, Value, json};

use crate::{
    run::Recorded,
    writers::{document, hit, lines},
};

impl Recorded {
    pub(crate) fn tag(&self, keys: &[&str]) -> Option<&str> {
        self.tags.iter().find(|(key, _)| keys.contains(&&**key)).map(|(_, value)| &**value)
    }

    fn status_code(&self) -> &'static str {
        if self.tag(&["error"]).is_some() { "Error" } else { "Unset" }
    }

    /// Its attributes, without those that stand for fields of a span.
    fn attributes(&self) -> Map<String, Value> {
        let mut attributes = self.tag_map(str::to_owned);
        attributes.retain(|key, _| key != "error" && key != "otel.scope.name");
        attributes
    }

    fn scope(&self) -> &str {
        self.tag(&["otel.scope.name"]).unwrap_or_default()
    }

    fn kind_name(&self) -> String {
        format!("{:?}", self.kind)
    }
}

fn search_reply(sources: impl ExactSizeIterator<Item = Value>) -> Vec<u8> {
    let total = json!({ "value": sources.len(), "relation": "eq" });
    let hits: Value = sources.map(|source| hit(&source)).collect();
    document(&json!({ "hits": { "total": total, "hits": hits } }))
}

/// As APM Server translates OTLP: the attributes of HTTP go to fields, and the others to labels.
pub(crate) fn elastic_apm(run: &[Recorded]) -> Vec<u8> {
    const METHOD: [&str; 2] = ["http.request.method", "http.method"];
    const STATUS: [&str; 2] = ["http.response.status_code", "http.status_code"];
    const URL: [&str; 2] = ["url.full", "http.url"];
    const OTHERS: [&str; 4] = ["url.path", "url.query", "user_agent.original", "service.version"];
    search_reply(run.iter().map(|span| {
        let (trace, id, parent) = span.ids();
        let has_field = |key: &str| [&METHOD[..], &STATUS, &URL, &OTHERS].concat().contains(&key);
        let labels = span.attributes().into_iter().filter(|(key, _)| !has_field(key));
        let labels: Map<_, _> = labels.map(|(key, value)| (key.replace('.', "_"), value)).collect();
        let status = span.tag(&STATUS).map(|status| status.parse::<u16>().unwrap());
        let mut source = json!({
            "timestamp": { "us": span.start_micros }, "agent": { "name": "opentelemetry/java" },
            "trace": { "id": trace }, "parent": { "id": parent }, "span": { "id": id },
            "service": { "name": span.service, "version": span.tag(&["service.version"]) },
            "event": { "outcome": if span.status_code() == "Error" { "failure" } else { "success" } },
            "http": { "request": { "method": span.tag(&METHOD) }, "response": { "status_code": status } },
            "url": { "original": span.tag(&URL), "path": span.tag(&["url.path"]), "query": span.tag(&["url.query"]) },
            "user_agent": { "original": span.tag(&["user_agent.original"]) }, "labels": labels,
        });
        if span.kind == SpanKind::Server || span.parent.is_none() {
            let kind = if status.is_some() { "request" } else { "unknown" };
            source["transaction"] = json!({ "id": id, "name": span.name, "type": kind });
            source["processor"] = json!({ "event": "transaction" });
        } else {
            let database = span.tag(&["db.system", "db.system.name"]);
            let kind = if database.is_some() { "db" } else { span.kind("", "external", "app") };
            source["span"] = json!({ "id": id, "name": span.name, "type": kind, "subtype": database });
            source["processor"] = json!({ "event": "span" });
        }
        source
    }))
}

pub(crate) fn elastic_otel(run: &[Recorded]) -> Vec<u8> {
    search_reply(run.iter().map(|span| {
        let (trace, id, parent) = span.ids();
        let (millis, micros) = (span.start_micros / 1000, span.start_micros % 1000);
        json!({
            "@timestamp": format!("{millis}.{micros:03}000"), "trace_id": trace, "span_id": id,
            "parent_span_id": parent, "name": span.name, "kind": span.kind_name(),
            "attributes": span.attributes(), "status": { "code": span.status_code() },
            "resource": { "attributes": { "service.name": span.service } },
            "scope": { "name": span.scope() },
        })
    }))
}

pub(crate) fn simple_schema(run: &[Recorded]) -> Vec<u8> {
    search_reply(run.iter().map(|span| {
        let (trace, id, parent) = span.ids();
        json!({
            "@timestamp": "0001-01-01T00:00:00Z", "startTime": span.start(), "traceId": trace,
            "spanId": id, "parentSpanId": parent.unwrap_or_default(), "name": span.name,
            "kind": span.kind_name(), "attributes": span.attributes(),
            "status": { "code": span.status_code() }, "resource": { "service.name": span.service },
            "instrumentationScope": { "name": span.scope() },
        })
    }))
}

/// The titles and values of a row of the `clickhouse` exporter's table.
fn clickhouse_row(span: &Recorded) -> Vec<(&'static str, Value)> {
    let (trace, id, parent) = span.ids();
    let time = jiff::Timestamp::from_microsecond(span.start_micros).unwrap();
    vec![
        ("Timestamp", json!(time.strftime("%F %T%.9f").to_string())),
        ("TraceId", json!(trace)),
        ("SpanId", json!(id)),
        ("ParentSpanId", json!(parent.unwrap_or_default())),
        ("TraceState", json!("")),
        ("SpanName", json!(span.name)),
        ("SpanKind", json!(span.kind_name())),
        ("ServiceName", json!(span.service)),
        ("ResourceAttributes", json!({ "service.name": span.service })),
        ("ScopeName", json!(span.scope())),
        ("ScopeVersion", json!("")),
        ("SpanAttributes", span.attributes().into()),
        ("Duration", json!(900)),
        ("StatusCode", json!(span.status_code())),
        ("StatusMessage", json!("")),
        ("Events.Name", json!([])),
    ]
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n").replace('\t', "\\t")
}

/// A value as the formats `CSV` and `TabSeparated` print it, where `string` prints a bare string.
fn clickhouse_cell(value: &Value, string: fn(&str) -> String) -> String {
    let pair = |(key, value): (&String, &Value)| {
        format!("'{}':'{}'", escaped(key), escaped(value.as_str().unwrap()))
    };
    match value {
        Value::String(text) => string(text),
        Value::Object(map) => format!("{{{}}}", map.iter().map(pair).collect::<Vec<_>>().join(",")),
        other => other.to_string(),
    }
}

pub(crate) fn clickhouse_csv_with_names(run: &[Recorded]) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(clickhouse_row(&run[0]).iter().map(|(title, _)| title)).unwrap();
    for row in run.iter().map(clickhouse_row) {
        let cells = row.iter().map(|(_, value)| clickhouse_cell(value, str::to_owned));
        table.write_record(cells).unwrap();
    }
    table.into_inner().unwrap()
}

pub(crate) fn clickhouse_tab_separated(run: &[Recorded]) -> Vec<u8> {
    let line = |row: Vec<(&str, Value)>| {
        let cells: Vec<_> = row.iter().map(|(_, value)| clickhouse_cell(value, escaped)).collect();
        cells.join("\t") + "\n"
    };
    run.iter().map(clickhouse_row).map(line).collect::<String>().into()
}

pub(crate) fn clickhouse_json_each_row(run: &[Recorded]) -> Vec<u8> {
    lines(run.iter().map(|span| clickhouse_row(span).into_iter().collect()))
}
