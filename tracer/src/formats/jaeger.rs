//! Jaeger's JSON: traces as its API and UI give them, and spans as Elasticsearch stores them.

use std::collections::BTreeMap;

use model::{Link, Span, SpanId, TraceId};
use serde::Deserialize;

use super::{
    Decoder, Format,
    json::{self, Fields, Flaw, Raw, Text},
    tagged,
};
use crate::conventions::Attributes;

pub(super) const TRACE: Format = Format {
    name: "Jaeger trace",
    claims: |keys| keys.has("spans") && keys.any(&["traceID", "processes"]),
    decode: decode_trace,
};

pub(super) const SPAN: Format = Format {
    name: "Jaeger span",
    claims: |keys| keys.has("spanID") || (keys.has("traceID") && keys.has("operationName")),
    decode: decode_span,
};

#[derive(Deserialize)]
struct Trace<'a> {
    #[serde(borrow)]
    spans: Vec<JaegerSpan<'a>>,
    #[serde(borrow)]
    processes: Option<BTreeMap<Text<'a>, Process<'a>>>,
}

// Go writes an empty list as `null`, hence the options.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JaegerSpan<'a> {
    #[serde(borrow, rename = "traceID")]
    trace_id: Text<'a>,
    #[serde(rename = "spanID")]
    span_id: Text<'a>,
    #[serde(rename = "parentSpanID")]
    parent_span_id: Option<Text<'a>>,
    #[serde(default)]
    operation_name: Text<'a>,
    references: Option<Vec<Reference<'a>>>,
    #[serde(deserialize_with = "json::whole_number")]
    start_time: i64,
    tags: Option<Vec<Tag<'a>>>,
    /// Tags as fields, with `@` for each dot of a key.
    tag: Option<Fields<'a>>,
    logs: Option<Vec<Log<'a>>>,
    process: Option<Process<'a>>,
    #[serde(rename = "processID")]
    process_id: Option<Text<'a>>,
    warnings: Option<Vec<Text<'a>>>,
}

#[derive(Deserialize)]
struct Reference<'a> {
    #[serde(borrow, default, rename = "refType")]
    kind: Text<'a>,
    #[serde(rename = "traceID")]
    trace_id: Option<Text<'a>>,
    #[serde(rename = "spanID")]
    span_id: Text<'a>,
}

#[derive(Deserialize)]
struct Tag<'a> {
    #[serde(borrow)]
    key: Text<'a>,
    value: Option<Raw<'a>>,
}

#[derive(Deserialize)]
struct Log<'a> {
    #[serde(borrow)]
    fields: Option<Vec<Tag<'a>>>,
}

#[derive(Deserialize)]
struct Process<'a> {
    #[serde(borrow, rename = "serviceName")]
    service_name: Text<'a>,
    tags: Option<Vec<Tag<'a>>>,
    tag: Option<Fields<'a>>,
}

fn decode_trace(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let trace: Trace<'_> = json::parse(text)?;
    let mut warnings = trace.spans.iter().flat_map(|span| span.warnings.iter().flatten());
    if let Some(warning) = warnings.find(|warning| is_cut_warning(warning)) {
        return Err(Flaw::new(format!("Jaeger cut it at its max_trace_size: {:?}", &**warning)));
    }
    let processes = trace.processes.unwrap_or_default();
    for span in &trace.spans {
        let listed = || processes.get(span.process_id.as_ref()?);
        span.emit(span.process.as_ref().or_else(listed), decoder)?;
    }
    Ok(())
}

/// Whether a span's warning is the only sign that Jaeger, from 2.16, has left spans out.
pub(crate) fn is_cut_warning(warning: &str) -> bool {
    warning.starts_with("trace has more than")
}

fn decode_span(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let span: JaegerSpan<'_> = json::parse(text)?;
    span.emit(span.process.as_ref(), decoder)
}

impl JaegerSpan<'_> {
    fn emit(&self, process: Option<&Process<'_>>, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
        let process = process.ok_or_else(|| {
            Flaw::new(format!("span {:?} has no process to name its service", &*self.span_id))
        })?;
        let mut attributes = Attributes::new(decoder.options);
        for tag in process.tags.iter().flatten() {
            attributes.add_of_process(&tag.key, || tag.value?.text());
        }
        for (key, value) in process.tag.iter().flat_map(Fields::iter) {
            attributes.add_of_process(&key.replace('@', "."), || json::text_of(value));
        }
        for tag in self.tags.iter().flatten() {
            attributes.add(&tag.key, || tag.value?.text());
        }
        for (key, value) in self.tag.iter().flat_map(Fields::iter) {
            attributes.add(&key.replace('@', "."), || json::text_of(value));
        }
        for field in self.logs.iter().flatten().flat_map(|log| log.fields.iter().flatten()) {
            attributes.add_logged(&field.key, || field.value?.text());
        }
        let trace = TraceId::parse(&self.trace_id);
        attributes.links.extend(self.links(trace));
        decoder.emit(
            &attributes,
            Span {
                trace,
                id: SpanId::parse(&self.span_id),
                parent: self.parent(trace),
                service: &process.service_name,
                name: &self.operation_name,
                start: tagged::time(self.start_time),
                ..Span::default()
            },
        );
        Ok(())
    }

    /// Jaeger stores a link as a reference that is not to a parent in the span's own trace.
    fn links(&self, own_trace: TraceId) -> impl Iterator<Item = Link> {
        self.references.iter().flatten().filter_map(move |reference| {
            let trace = reference.trace_id.as_deref().map_or(own_trace, TraceId::parse);
            let is_parent = trace == own_trace && &*reference.kind == "CHILD_OF";
            Link::new(trace, SpanId::parse(&reference.span_id)).filter(|_| !is_parent)
        })
    }

    /// The span that it is a child of, else one that it follows. A link to another trace is neither.
    fn parent(&self, trace: TraceId) -> Option<SpanId> {
        let references = self.references.iter().flatten();
        let referred = references
            .filter(|to| to.trace_id.as_deref().is_none_or(|id| TraceId::parse(id) == trace))
            .min_by_key(|to| &*to.kind != "CHILD_OF")
            .map(|to| &to.span_id);
        let ids = self.parent_span_id.iter().chain(referred);
        ids.map(|id| SpanId::parse(id)).find(|id| id.0 != 0)
    }
}
