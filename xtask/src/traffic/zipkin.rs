//! Traffic as Zipkin v2 spans.

use serde_json::{Value, json};

use super::{Request, Span, Trace};

pub(crate) fn spans(traces: &[Trace]) -> Vec<Value> {
    traces.iter().flat_map(Trace::spans).map(span).collect()
}

fn span(span: Span<'_>) -> Value {
    let mut value = json!({
        "traceId": span.trace,
        "id": span.id,
        "kind": span.kind.to_uppercase(),
        "name": span.name,
        "timestamp": span.start.as_microsecond(),
        "duration": Request::DURATION.as_micros(),
        "localEndpoint": {"serviceName": span.service},
        "tags": span.attributes.into_iter().collect::<Value>(),
    });
    if let Some(parent) = span.parent {
        value["parentId"] = parent.into();
    }
    value
}
