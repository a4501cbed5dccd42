//! Transactions and spans as Elastic's APM Server stores them, from its own agents or from OTLP.
//!
//! A transaction is work that entered a service, and a span is a step of it. Neither has a kind.
//! The server moves the attributes that it knows to fields of the Elastic Common Schema, and the
//! others to `labels`. This module moves both back.

use std::borrow::Cow;

use model::{Span, SpanId, SpanKind, Time, TraceId};

use super::{
    Decoder, Format,
    json::{self, Flat, Flaw},
    otel_document,
    otlp::UNNAMED_SERVICE,
};
use crate::conventions::Attributes;

pub(super) const EVENT: Format = Format {
    name: "Elastic APM transaction or span",
    // Errors and an application's log lines have the ids too.
    claims: |keys| {
        keys.any(&["trace", "trace.id"])
            && keys.any(&["transaction", "transaction.id", "span", "span.id"])
            && keys.any(&["processor", "processor.event", "timestamp", "timestamp.us"])
            && !keys.any(&["error", "error.id", "message"])
    },
    decode,
};

/// Fields of any document, and the attributes that they stand for.
const ATTRIBUTES: [(&str, &str); 11] = [
    ("http.request.method", "http.request.method"),
    ("http.response.status_code", "http.response.status_code"),
    ("url.query", "url.query"),
    ("user_agent.original", "user_agent.original"),
    ("destination.address", "server.address"),
    ("destination.port", "server.port"),
    ("transaction.message.queue.name", "messaging.destination.name"),
    ("span.message.queue.name", "messaging.destination.name"),
    // How many transactions this one stands for: the inverse of the share that is sampled.
    ("transaction.representative_count", "SampleRate"),
    ("service.environment", "deployment.environment.name"),
    ("kubernetes.namespace", "k8s.namespace.name"),
];

/// The last words of known keys that have an underscore of their own.
const UNDERSCORED: [&str; 3] = ["status_code", "message_count", "routing_key"];

const HEADER: &str = "http.request.header.";

fn decode(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let fields = Flat::parse(text)?;
    let trace = fields.require("trace.id")?;
    // A span has the id of its transaction too, but not its type.
    let event = fields.get("processor.event").or_else(|| {
        let is_other = fields.first(&["error.id", "message"]).is_some();
        let event = if fields.get("span.type").is_some() { "span" } else { "transaction" };
        (!is_other).then_some(event)
    });
    let (id, name, kind) = match event {
        Some("transaction") => ("transaction.id", "transaction.name", transaction_kind(&fields)),
        Some("span") => ("span.id", "span.name", span_kind(&fields)),
        _ => return Err(Flaw::new("its `processor.event` is neither `transaction` nor `span`")),
    };
    let id = fields.require(id)?;
    let micros = fields.get("timestamp.us").and_then(json::integer).map(Time::from_micros);
    let start = micros.or_else(|| otel_document::date(fields.get("timestamp")?));
    let start = start.ok_or_else(|| Flaw::new("it has no time in `timestamp.us`"))?;

    let mut attributes = Attributes::new(decoder.options);
    add_attributes(&fields, kind, &mut attributes);
    attributes.links = fields.links("span.links", "trace.id", "span.id");
    let outline = Span {
        trace: TraceId::parse(trace),
        id: SpanId::parse(id),
        parent: fields.get("parent.id").map(SpanId::parse).filter(|id| id.0 != 0),
        service: fields.get("service.name").unwrap_or(UNNAMED_SERVICE),
        kind,
        name: fields.get(name).unwrap_or_default(),
        start: Some(start),
        error: fields.get("event.outcome") == Some("failure"),
        ..Span::default()
    };
    decoder.emit(&attributes, outline);
    Ok(())
}

fn transaction_kind(fields: &Flat<'_>) -> SpanKind {
    match fields.get("transaction.type") {
        Some("request") if is_call_without_parent(fields) => SpanKind::Client,
        Some("request") => SpanKind::Server,
        Some("messaging") => SpanKind::Consumer,
        // An application may name the type itself. A browser's `page-load` has no method.
        _ if fields.get("http.request.method").is_some() => SpanKind::Server,
        _ => SpanKind::Internal,
    }
}

/// From OTLP, every root span becomes a transaction, even the client span of a traced test runner
/// or of a background task. Such a call has a whole URL, and nothing that only a server records.
fn is_call_without_parent(fields: &Flat<'_>) -> bool {
    const OF_A_SERVER: &[&str] =
        &["parent.id", "labels.http_route", "labels.client_address", "client.ip"];
    let is_otlp = |agent: &str| agent.starts_with("opentelemetry") || agent.starts_with("otlp");
    fields.get("agent.name").is_some_and(is_otlp)
        && fields.get("url.original").is_some_and(|url| url.starts_with("http"))
        && fields.first(OF_A_SERVER).is_none()
}

fn span_kind(fields: &Flat<'_>) -> SpanKind {
    match (fields.get("span.type"), fields.get("span.action")) {
        (Some("messaging"), Some("receive" | "poll" | "process")) => SpanKind::Consumer,
        (Some("messaging"), _) => SpanKind::Producer,
        (Some("external" | "db" | "cache" | "storage"), _) => SpanKind::Client,
        _ => SpanKind::Internal,
    }
}

/// Of two values for one attribute the first holds, so labels come before the server's own fields.
fn add_attributes<'a>(fields: &'a Flat<'_>, kind: SpanKind, attributes: &mut Attributes<'a>) {
    for (path, value) in fields.iter() {
        let value = || Some(Cow::Borrowed(value));
        // `--where` takes a field by the name that Kibana shows.
        attributes.add_of_process(path, value);
        if let Some(label) = path.strip_prefix("labels.").or(path.strip_prefix("numeric_labels.")) {
            attributes.add(label, value);
            attributes.add(&key_of_label(label), value);
        } else if let Some(name) = path.strip_prefix("http.request.headers.") {
            attributes.add(&[HEADER, &name.to_ascii_lowercase()].concat(), value);
        }
    }
    let mut add = |path, key| attributes.add(key, || fields.get(path).map(Cow::Borrowed));
    for (path, key) in ATTRIBUTES {
        add(path, key);
    }
    match kind {
        SpanKind::Server => add("url.path", "url.path"),
        _ => add("url.original", "url.full"),
    }
    match fields.get("span.type") {
        Some("db" | "cache") => add("span.subtype", "db.system"),
        Some("messaging") => {
            add("span.subtype", "messaging.system");
            add("span.action", "messaging.operation.type");
        }
        // A transaction that a message began names its broker only by the framework.
        None if kind == SpanKind::Consumer => {
            attributes.add("messaging.system", || Some(broker_of(fields).into()));
        }
        _ => {}
    }
}

/// Elastic's agents write `Kafka`, `RabbitMQ`, `Spring AMQP` or `JMS`.
fn broker_of<'a>(fields: &'a Flat<'_>) -> &'a str {
    match fields.get("service.framework.name") {
        Some("Spring AMQP") => "rabbitmq",
        framework => framework.unwrap_or("messaging"),
    }
}

/// The attribute that a label was made of. The server turns each dot into an underscore, so the
/// underscores of a key cannot be told from its dots. Those of a header's name are left alone.
fn key_of_label(label: &str) -> String {
    if let Some(name) = label.strip_prefix("http_request_header_") {
        return [HEADER, name].concat();
    }
    let ending = UNDERSCORED.into_iter().find(|ending| label.ends_with(ending)).unwrap_or_default();
    label[..label.len() - ending.len()].replace('_', ".") + ending
}
