//! Answers to SkyWalking's `queryTrace` and `queryTraces`, with whichever fields were selected.

use model::SpanId;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    messages::{
        self, ENTRY, GRAPHQL_COMPONENT, KeyStringValuePair, SegmentObject, SegmentReference,
        SpanObject,
    },
    segment::span_id,
};
use crate::formats::{
    Decoder, Format,
    json::{self, Fields, Flaw},
};

pub(in crate::formats) const ANSWER: Format = Format {
    name: "SkyWalking GraphQL answer",
    claims: |keys| {
        let has_span = keys.mention("serviceCode") || keys.mention("endpointName");
        let is_answer = keys.any(&["data", "queryTrace"]) && keys.mention("queryTrace");
        // SkyWalking's UI gives the query the alias `trace`.
        let is_aliased = keys.has("data") && keys.mention("trace");
        keys.mention("spans") && (has_span || is_answer || is_aliased)
    },
    decode: decode_answer,
};

pub(in crate::formats) const SPAN: Format = Format {
    name: "SkyWalking GraphQL span",
    claims: |keys| keys.has("serviceCode"),
    decode: |text, decoder| json::parse(text).map(|span: Selected| span.emit(decoder)),
};

/// `data`, the query's name or alias, `traces`, a trace, `spans`, and one for a tool's own wrapper.
const MAX_DEPTH: usize = 6;

/// Without `serviceCode`, `type` and `endpointName` no request can be told.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Selected {
    trace_id: Option<String>,
    segment_id: Option<String>,
    span_id: Option<i32>,
    parent_span_id: Option<i32>,
    refs: Option<Vec<SegmentReference>>,
    service_code: String,
    service_instance_name: Option<String>,
    #[serde(default, deserialize_with = "json::whole_number")]
    start_time: i64,
    #[serde(default, deserialize_with = "json::whole_number")]
    end_time: i64,
    #[serde(deserialize_with = "json::or_default")]
    endpoint_name: String,
    #[serde(rename = "type", deserialize_with = "messages::span_type")]
    span_type: i32,
    peer: Option<String>,
    component: Option<String>,
    is_error: Option<bool>,
    #[serde(default, deserialize_with = "messages::span_layer")]
    layer: i32,
    tags: Option<Vec<KeyStringValuePair>>,
}

fn decode_answer(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let mut lists = Vec::new();
    find_spans(text, MAX_DEPTH, &mut lists)?;
    if lists.is_empty() {
        return Err(Flaw::new("it has no list of spans"));
    }
    let lists = lists.iter().map(|list| json::parse_part::<Vec<Selected>>(text, list));
    let lists = lists.collect::<Result<Vec<_>, _>>()?;
    lists.into_iter().flatten().for_each(|span| span.emit(decoder));
    Ok(())
}

/// A query may give its answer any name, so every object is searched.
fn find_spans<'a>(text: &'a str, depth: usize, lists: &mut Vec<&'a str>) -> Result<(), Flaw> {
    let Some(depth) = depth.checked_sub(1) else { return Ok(()) };
    if text.starts_with('[') {
        let elements: Vec<&RawValue> = json::parse(text)?;
        return elements.iter().try_for_each(|element| find_spans(element.get(), depth, lists));
    }
    if text.starts_with('{') {
        for (key, value) in json::parse::<Fields<'_>>(text)?.iter() {
            match key {
                "spans" => lists.push(value.get()),
                "errors" if value.get().contains('{') => {
                    return Err(Flaw::new(format!("it is incomplete, with the errors {value}")));
                }
                _ => find_spans(value.get(), depth, lists)?,
            }
        }
    }
    Ok(())
}

/// GraphQL names a component where a segment numbers it. These are the ones that serve HTTP and
/// GraphQL in Java, from SkyWalking's `component-libraries.yml`.
fn component_id(name: &str) -> i32 {
    match name {
        "Tomcat" => 1,
        "SpringMVC" => 14,
        "JettyServer" => 19,
        "spring-cloud-gateway" => 61,
        "spring-webflux" => 67,
        "Undertow" => 84,
        "GraphQL" => GRAPHQL_COMPONENT,
        _ => 0,
    }
}

impl Selected {
    fn emit(self, decoder: &mut Decoder<'_>) {
        decoder.held_back.saw_segments = true;
        let segment = SegmentObject {
            trace_id: self.trace_id.unwrap_or_default(),
            trace_segment_id: self.segment_id.unwrap_or_default(),
            service: self.service_code,
            service_instance: self.service_instance_name.unwrap_or_default(),
            spans: Vec::new(),
        };
        // A segment begins with its entry span, which is the ancestor of all others.
        let is_entry = self.span_type == ENTRY;
        let span = SpanObject {
            span_id: self.span_id.unwrap_or(i32::from(!is_entry)),
            parent_span_id: self.parent_span_id.unwrap_or(if is_entry { -1 } else { 0 }),
            start_time: self.start_time,
            end_time: self.end_time,
            refs: self.refs.unwrap_or_default(),
            operation_name: self.endpoint_name,
            peer: self.peer.unwrap_or_default(),
            span_type: self.span_type,
            span_layer: self.layer,
            component_id: self.component.as_deref().map_or(0, component_id),
            is_error: self.is_error.unwrap_or_default(),
            tags: self.tags.unwrap_or_default(),
        };
        decoder.held_back.calls.add(&segment.service, &span);
        let mut tagged = segment.tagged(&span);
        if segment.trace_segment_id.is_empty() {
            (tagged.outline.id, tagged.outline.parent) = (SpanId(0), None);
        } else if self.span_id.is_none() && !is_entry {
            // What a span says must stand in for its number, so that a copy is still a duplicate.
            tagged.outline.id = span_id(&format!("{} {span:?}", segment.trace_segment_id), 0);
        }
        tagged.emit(decoder);
    }
}
