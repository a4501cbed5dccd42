//! OpenTelemetry's spans as Data Prepper stores them in OpenSearch.
//!
//! By default a document is flat, with keys such as `span.attributes.http@method`. With
//! `output_format: otel` it has objects. The store takes both for the same fields, and so do we.

use std::borrow::Cow;

use jiff::Timestamp;
use model::{Span, SpanId, Time, TraceId};

use super::{
    Decoder, Format,
    json::{self, Fields, Flaw},
    otlp::UNNAMED_SERVICE,
};
use crate::conventions::{self, Attributes};

pub(super) const SPAN: Format = Format {
    name: "Data Prepper span",
    // Its log documents have the two ids too.
    claims: |keys| keys.has("spanId") && keys.has("kind") && keys.has("startTime"),
    decode,
};

/// `resource`, `attributes`, and the parts of a key such as `http.request.header.x-test-id`.
const MAX_DEPTH: usize = 8;

fn decode(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let mut fields = Vec::new();
    flatten("", &json::parse(text)?, MAX_DEPTH, &mut fields);
    let get = |wanted: &str| fields.iter().find(|(key, _)| key == wanted).map(|(_, it)| &**it);
    let need = |key| get(key).ok_or_else(|| Flaw::new(format!("it has no `{key}`")));
    let (id, kind, start) = (need("spanId")?, need("kind")?, need("startTime")?);
    let start: Timestamp = start
        .parse()
        .map_err(|_| Flaw::new(format!("`startTime` {start:?} is not an RFC 3339 time")))?;

    let mut attributes = Attributes::new(decoder.options);
    for (key, value) in &fields {
        let value = || Some(Cow::Borrowed(&**value));
        if let Some(key) = key.strip_prefix("span.").unwrap_or(key).strip_prefix("attributes.") {
            attributes.add(key, value);
        } else if let Some(key) = key.strip_prefix("resource.") {
            attributes.add_of_process(key.strip_prefix("attributes.").unwrap_or(key), value);
        }
    }
    let scope = get("instrumentationScope.name").or(get("instrumentationLibrary.name"));
    attributes.add(conventions::SCOPE, || scope.map(Cow::Borrowed));
    attributes.add(conventions::TRACE_STATE, || get("traceState").map(Cow::Borrowed));
    let service = ["serviceName", "resource.attributes.service.name", "resource.service.name"];
    let outline = Span {
        trace: TraceId::parse(get("traceId").unwrap_or_default()),
        id: SpanId::parse(id),
        parent: get("parentSpanId").map(SpanId::parse).filter(|id| id.0 != 0),
        service: service.into_iter().find_map(get).unwrap_or(UNNAMED_SERVICE),
        kind: conventions::kind(kind),
        name: get("name").unwrap_or_default(),
        start: Some(Time::from(start)).filter(|start| start.micros() > 0),
        error: matches!(get("status.code"), Some("2" | "Error" | "STATUS_CODE_ERROR")),
        ..Span::default()
    };
    decoder.emit(&attributes, outline);
    Ok(())
}

/// Gives each value that is not an object under its whole path, joined by dots.
fn flatten<'a>(
    path: &str,
    object: &Fields<'a>,
    depth: usize,
    out: &mut Vec<(String, Cow<'a, str>)>,
) {
    for (key, value) in object.iter() {
        let path = [path, &key.replace('@', ".")].concat();
        if !value.get().starts_with('{') {
            out.extend(json::text_of(value).map(|text| (path, text)));
        } else if let (Some(depth), Ok(inner)) = (depth.checked_sub(1), json::parse(value.get())) {
            flatten(&(path + "."), &inner, depth, out);
        }
    }
}
