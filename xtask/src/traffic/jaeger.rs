//! Traffic as Jaeger's query service exports it.

use serde_json::{Map, Value, json};

use super::{Request, Span, Trace};

pub(crate) fn export(traces: &[Trace]) -> Value {
    json!({"data": traces.iter().map(trace).collect::<Value>()})
}

fn trace(trace: &Trace) -> Value {
    let process = |service: &str| (service.to_owned(), json!({"serviceName": service}));
    json!({
        "traceID": trace.id,
        "spans": trace.spans().iter().map(span).collect::<Value>(),
        "processes": trace.requests.iter().map(|request| process(request.service)).collect::<Map<_, _>>(),
    })
}

fn span(span: &Span<'_>) -> Value {
    let reference = |id| json!({"refType": "CHILD_OF", "traceID": span.trace, "spanID": id});
    let tags = (span.attributes.iter().map(|(key, value)| (*key, value.as_str())))
        .chain([("span.kind", span.kind)])
        .map(|(key, value)| json!({"key": key, "type": "string", "value": value}));
    json!({
        "traceID": span.trace,
        "spanID": span.id,
        "processID": span.service,
        "operationName": span.name,
        "references": span.parent.iter().map(reference).collect::<Value>(),
        "startTime": span.start.as_microsecond(),
        "duration": Request::DURATION.as_micros(),
        "tags": tags.collect::<Value>(),
    })
}
