//! Traffic as SkyWalking's Java agent reports it: a segment for each request.
//!
//! Field numbers are those of `language-agent/Tracing.proto` in SkyWalking's collect protocol.

use prost::Message;

use super::{Request, Trace};

const ENTRY: i32 = 0;
const EXIT: i32 = 1;
const HTTP_LAYER: i32 = 3;

const REST_TEMPLATE: i32 = 13;
const SPRING_MVC: i32 = 14;
const WEBFLUX: i32 = 67;

#[derive(Message)]
pub(crate) struct Segment {
    #[prost(string, tag = "1")]
    pub(crate) trace_id: String,
    #[prost(string, tag = "2")]
    pub(crate) id: String,
    #[prost(message, repeated, tag = "3")]
    spans: Vec<Span>,
    #[prost(string, tag = "4")]
    service: String,
    #[prost(string, tag = "5")]
    pub(crate) instance: String,
}

#[derive(Message)]
struct Span {
    #[prost(int32, tag = "1")]
    id: i32,
    #[prost(int32, tag = "2")]
    parent: i32,
    #[prost(int64, tag = "3")]
    start_ms: i64,
    #[prost(int64, tag = "4")]
    end_ms: i64,
    #[prost(message, repeated, tag = "5")]
    references: Vec<Reference>,
    #[prost(string, tag = "6")]
    name: String,
    #[prost(string, tag = "7")]
    peer: String,
    #[prost(int32, tag = "8")]
    kind: i32,
    #[prost(int32, tag = "9")]
    layer: i32,
    #[prost(int32, tag = "10")]
    component: i32,
    #[prost(message, repeated, tag = "12")]
    tags: Vec<Tag>,
}

#[derive(Message)]
struct Reference {
    #[prost(string, tag = "2")]
    trace_id: String,
    #[prost(string, tag = "3")]
    segment_id: String,
    #[prost(int32, tag = "4")]
    span_id: i32,
    #[prost(string, tag = "5")]
    service: String,
    #[prost(string, tag = "6")]
    instance: String,
    #[prost(string, tag = "7")]
    endpoint: String,
    #[prost(string, tag = "8")]
    address: String,
}

#[derive(Message)]
struct Tag {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

/// The segment of the trace's request at `position`.
pub(crate) fn segment(trace: &Trace, position: usize) -> Segment {
    let request = &trace.requests[position];
    let id = |position: usize| format!("{}.{position}.1", trace.id);
    let instance = |request: &Request| format!("{}-1@127.0.0.1", request.service);
    let address = |request: &Request| format!("{}:8080", request.service);

    let reference = position.checked_sub(1).map(|before| Reference {
        trace_id: trace_id(trace),
        segment_id: id(before),
        span_id: 1,
        service: trace.requests[before].service.to_owned(),
        instance: instance(&trace.requests[before]),
        endpoint: endpoint_name(&trace.requests[before]),
        address: address(request),
    });
    let entry = Span {
        parent: -1,
        kind: ENTRY,
        name: endpoint_name(request),
        component: component(request),
        references: reference.into_iter().collect(),
        ..http_span(request)
    };
    let exit = trace.requests.get(position + 1).map(|callee| Span {
        id: 1,
        kind: EXIT,
        name: callee.path.clone(),
        component: REST_TEMPLATE,
        peer: address(callee),
        ..http_span(callee)
    });
    Segment {
        trace_id: trace_id(trace),
        id: id(position),
        // Agents list the entry span last.
        spans: exit.into_iter().chain([entry]).collect(),
        service: request.service.to_owned(),
        instance: instance(request),
    }
}

/// A controller's span is named by its method and route, and the gateway's by the bare path.
pub(crate) fn endpoint_name(request: &Request) -> String {
    let named = |route| format!("{}:{route}", request.method);
    request.route.map_or_else(|| request.path.clone(), named)
}

/// The plugin that records the request's entry span.
pub(crate) fn component(request: &Request) -> i32 {
    if request.route.is_some() { SPRING_MVC } else { WEBFLUX }
}

/// SkyWalking's ids are not hexadecimal numbers, but several parts joined by dots.
fn trace_id(trace: &Trace) -> String {
    format!("{}.58.{}", trace.id, trace.requests[0].start.as_millisecond())
}

fn http_span(request: &Request) -> Span {
    let tag = |key: &str, value: &str| Tag { key: key.to_owned(), value: value.to_owned() };
    Span {
        start_ms: request.start.as_millisecond(),
        end_ms: (request.start + Request::DURATION).as_millisecond(),
        layer: HTTP_LAYER,
        tags: vec![
            tag("url", &request.url()),
            tag("http.method", request.method),
            tag("http.status_code", "200"),
        ],
        ..Span::default()
    }
}
