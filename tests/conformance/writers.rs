//! Writes a run as each format's own software does.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::Timestamp;
use model::SpanKind;
use opentelemetry_proto::tonic::trace::v1::TracesData;
use prost::Message;
use serde_json::{Map, Value, json};
use tracer::wire::{self, SegmentObject};

use crate::run::Recorded;

impl Recorded {
    pub(crate) fn ids(&self) -> (String, String, Option<String>) {
        let hex = |id| format!("{id:016x}");
        (format!("{:032x}", self.trace), hex(self.id), self.parent.map(hex))
    }

    /// The one of a format's words that stands for its kind.
    pub(crate) fn kind<T>(&self, server: T, client: T, internal: T) -> T {
        match self.kind {
            SpanKind::Server => server,
            SpanKind::Client => client,
            _ => internal,
        }
    }

    fn tag_list(&self, value: impl Fn(&str) -> Value) -> Vec<Value> {
        self.tags.iter().map(|(key, text)| json!({ "key": key, "value": value(text) })).collect()
    }

    pub(crate) fn tag_map(&self, key: impl Fn(&str) -> String) -> Map<String, Value> {
        self.tags.iter().map(|(name, text)| (key(name), json!(text))).collect()
    }

    pub(crate) fn start(&self) -> String {
        Timestamp::from_microsecond(self.start_micros).unwrap().to_string()
    }

    fn parent_in<'a>(&self, run: &'a [Self]) -> Option<&'a Self> {
        run.iter().find(|other| (other.trace, Some(other.id)) == (self.trace, self.parent))
    }

    /// A SkyWalking segment is what one service does for one request.
    fn segment(&self, run: &[Self]) -> String {
        let within = self.parent_in(run).filter(|parent| parent.service == self.service);
        within
            .map_or_else(|| format!("{:x}.{:x}", self.trace, self.id), |parent| parent.segment(run))
    }

    fn number_in_segment(&self, run: &[Self]) -> i64 {
        let own = self.segment(run);
        let earlier = run.iter().filter(|other| {
            other.trace == self.trace
                && (other.start_micros, other.id) < (self.start_micros, self.id)
                && other.segment(run) == own
        });
        earlier.count().try_into().unwrap()
    }

    /// Its number in its segment, its parent's, and its reference to another segment.
    fn in_segment(&self, run: &[Self], segment_key: &str) -> (i64, i64, Vec<Value>) {
        let number = self.number_in_segment(run);
        match self.parent_in(run).map(|parent| (parent.segment(run), parent.number_in_segment(run)))
        {
            Some((segment, parent)) if segment == self.segment(run) => (number, parent, vec![]),
            Some((segment, parent)) => {
                (number, -1, vec![json!({ segment_key: segment, "parentSpanId": parent })])
            }
            None => (number, -1, vec![]),
        }
    }
}

pub(crate) fn lines(records: impl Iterator<Item = Value>) -> Vec<u8> {
    records.flat_map(|record| format!("{record}\n").into_bytes()).collect()
}

pub(crate) fn document(value: &Value) -> Vec<u8> {
    format!("{value:#}").into()
}

pub(crate) fn hit(source: &Value) -> Value {
    json!({ "_index": "spans", "_source": source })
}

fn otlp(span: &Recorded) -> Value {
    let (trace, id, parent) = span.ids();
    let service = json!({ "key": "service.name", "value": { "stringValue": span.service } });
    json!({ "resourceSpans": [{ "resource": { "attributes": [service] }, "scopeSpans": [{ "spans": [{
        "traceId": trace, "spanId": id, "parentSpanId": parent.unwrap_or_default(),
        "name": span.name, "kind": span.kind(2, 3, 1),
        "startTimeUnixNano": format!("{}000", span.start_micros),
        "attributes": span.tag_list(|text| json!({ "stringValue": text })),
    }] }] }] })
}

fn otlp_message(span: &Recorded) -> Vec<u8> {
    let resource_spans = wire::otlp_json(&document(&otlp(span))).unwrap();
    TracesData { resource_spans }.encode_to_vec()
}

fn prefixed(message: Vec<u8>) -> Vec<u8> {
    [u32::try_from(message.len()).unwrap().to_be_bytes().into(), message].concat()
}

pub(crate) fn otlp_json_lines(run: &[Recorded]) -> Vec<u8> {
    lines(run.iter().map(otlp))
}

pub(crate) fn otlp_in_a_log(run: &[Recorded]) -> Vec<u8> {
    let line = |span| format!("[main] served\n[otel] INFO - {}\n", otlp(span)["resourceSpans"][0]);
    run.iter().map(line).collect::<String>().into()
}

pub(crate) fn otlp_protobuf(run: &[Recorded]) -> Vec<u8> {
    run.iter().flat_map(otlp_message).collect()
}

pub(crate) fn otlp_exported_protobuf(run: &[Recorded]) -> Vec<u8> {
    run.iter().map(otlp_message).flat_map(prefixed).collect()
}

pub(crate) fn otlp_exported_zstd_json(run: &[Recorded]) -> Vec<u8> {
    let packed = |span| zstd::encode_all(otlp(span).to_string().as_bytes(), 1).unwrap();
    run.iter().map(packed).flat_map(prefixed).collect()
}

fn jaeger(span: &Recorded) -> Value {
    let (trace, id, parent) = span.ids();
    let child_of = |id| json!({ "refType": "CHILD_OF", "traceID": trace, "spanID": id });
    json!({
        "traceID": trace, "spanID": id, "references": Vec::from_iter(parent.map(child_of)),
        "operationName": span.name, "startTime": span.start_micros,
    })
}

pub(crate) fn jaeger_export(run: &[Recorded]) -> Vec<u8> {
    let listed = |span: &Recorded| {
        let (mut record, mut tags) = (jaeger(span), span.tag_list(|text| json!(text)));
        tags.push(
            json!({ "key": "span.kind", "value": span.kind("server", "client", "internal") }),
        );
        (record["tags"], record["processID"]) = (tags.into(), span.service.clone().into());
        record
    };
    let process = |span: &Recorded| (span.service.clone(), json!({ "serviceName": span.service }));
    let traces = run.chunk_by(|a, b| a.trace == b.trace).map(|spans| {
        let processes: Map<_, _> = spans.iter().map(process).collect();
        json!({ "spans": spans.iter().map(listed).collect::<Value>(), "processes": processes })
    });
    document(&json!({ "data": traces.collect::<Value>(), "errors": null }))
}

pub(crate) fn jaeger_search_reply(run: &[Recorded]) -> Vec<u8> {
    let hits = run.iter().map(|span| {
        let mut record = jaeger(span);
        record["tag"] = span.tag_map(|key| key.replace('.', "@")).into();
        record["tag"]["span@kind"] = span.kind("server", "client", "internal").into();
        record["process"] = json!({ "serviceName": span.service });
        hit(&record)
    });
    document(&json!({ "hits": { "total": run.len(), "hits": hits.collect::<Value>() } }))
}

fn zipkin(span: &Recorded) -> Value {
    let (trace, id, parent) = span.ids();
    json!({
        "traceId": trace, "id": id, "parentId": parent, "name": span.name,
        "kind": span.kind(Some("SERVER"), Some("CLIENT"), None), "timestamp": span.start_micros,
        "localEndpoint": { "serviceName": span.service }, "tags": span.tag_map(str::to_owned),
    })
}

pub(crate) fn zipkin_v2(run: &[Recorded]) -> Vec<u8> {
    let traces = run.chunk_by(|a, b| a.trace == b.trace);
    document(&traces.map(|spans| spans.iter().map(zipkin).collect::<Value>()).collect())
}

pub(crate) fn zipkin_hit_lines(run: &[Recorded]) -> Vec<u8> {
    lines(run.iter().map(|span| hit(&zipkin(span))))
}

pub(crate) fn zipkin_v1(run: &[Recorded]) -> Vec<u8> {
    let record = |span: &Recorded| {
        let (trace, id, parent) = span.ids();
        json!({
            "traceId": trace, "id": id, "parentId": parent, "name": span.name,
            "annotations": [{
                "value": span.kind("sr", "cs", "began"), "timestamp": span.start_micros,
                "endpoint": { "serviceName": span.service },
            }],
            "binaryAnnotations": span.tag_list(|text| json!(text)),
        })
    };
    document(&run.iter().map(record).collect())
}

fn data_prepper(span: &Recorded, attributes: Map<String, Value>) -> Value {
    let (trace, id, parent) = span.ids();
    let mut record = json!({
        "traceId": trace, "spanId": id, "parentSpanId": parent.unwrap_or_default(),
        "name": span.name, "kind": span.kind("SPAN_KIND_SERVER", "SPAN_KIND_CLIENT", "SPAN_KIND_INTERNAL"),
        "startTime": span.start(), "serviceName": span.service,
    });
    record.as_object_mut().unwrap().extend(attributes);
    record
}

pub(crate) fn data_prepper_bulk(run: &[Recorded]) -> Vec<u8> {
    let flat = |key: &str| format!("span.attributes.{}", key.replace('.', "@"));
    lines(
        run.iter()
            .flat_map(|span| [json!({ "index": {} }), data_prepper(span, span.tag_map(flat))]),
    )
}

pub(crate) fn data_prepper_otel(run: &[Recorded]) -> Vec<u8> {
    lines(run.iter().map(|span| {
        let attributes = ("attributes".to_owned(), span.tag_map(str::to_owned).into());
        data_prepper(span, Map::from_iter([attributes]))
    }))
}

fn segments(run: &[Recorded]) -> impl Iterator<Item = Value> {
    let span = |span: &Recorded| {
        let (id, parent, refs) = span.in_segment(run, "parentTraceSegmentId");
        json!({
            "spanId": id, "parentSpanId": parent, "refs": refs, "operationName": span.name,
            "spanType": span.kind("Entry", "Exit", "Local"), "spanLayer": "Http",
            "startTime": span.start_micros / 1000, "tags": span.tag_list(|text| json!(text)),
        })
    };
    let mut segments = BTreeMap::<_, Vec<_>>::new();
    for span in run {
        segments.entry(span.segment(run)).or_default().push(span);
    }
    segments.into_iter().map(move |(segment, spans)| {
        json!({
            "traceId": spans[0].ids().0, "traceSegmentId": segment,
            "service": spans[0].service, "spans": spans.iter().copied().map(span).collect::<Value>(),
        })
    })
}

pub(crate) fn skywalking_segments(run: &[Recorded]) -> Vec<u8> {
    lines(segments(run))
}

pub(crate) fn skywalking_stored(run: &[Recorded]) -> Vec<u8> {
    lines(segments(run).map(|segment| {
        let segment: SegmentObject = serde_json::from_str(&segment.to_string()).unwrap();
        hit(&json!({
            "segment_id": segment.trace_segment_id, "trace_id": segment.trace_id,
            "data_binary": STANDARD.encode(segment.encode_to_vec()),
        }))
    }))
}

pub(crate) fn skywalking_graphql(run: &[Recorded]) -> Vec<u8> {
    let spans = run.iter().map(|span| {
        let (id, parent, refs) = span.in_segment(run, "parentSegmentId");
        json!({
            "traceId": span.ids().0, "segmentId": span.segment(run), "spanId": id,
            "parentSpanId": parent, "refs": refs, "serviceCode": span.service,
            "endpointName": span.name, "type": span.kind("Entry", "Exit", "Local"), "layer": "Http",
            "startTime": span.start_micros / 1000, "tags": span.tag_list(|text| json!(text)),
        })
    });
    document(&json!({ "data": { "trace": { "spans": spans.collect::<Value>() } } }))
}

pub(crate) fn csv(run: &[Recorded]) -> Vec<u8> {
    let mut table = ::csv::Writer::from_writer(Vec::new());
    let header = ["trace_id", "span_id", "parent_id", "service", "name", "kind", "start", "tags"];
    table.write_record(header).unwrap();
    for span in run {
        let (trace, id, parent) = span.ids();
        let (parent, tags) = (parent.unwrap_or_default(), json!(span.tag_map(str::to_owned)));
        let (kind, start, tags) =
            (span.kind("Server", "Client", "Internal"), span.start(), tags.to_string());
        let row = [&trace, &id, &parent, &span.service, &span.name, kind, &start, &tags];
        table.write_record(row).unwrap();
    }
    table.into_inner().unwrap()
}
