//! Each query API as its documents describe it, over the same made-up traces.

use jiff::{Timestamp, civil::DateTime, tz};

use super::*;

/// 2026-03-02T10:00:00Z.
pub(super) const EPOCH_MS: i64 = 1_772_445_600_000;

/// Trace `n` is one request to `/n`, at the `n`th of `starts` (milliseconds after [`EPOCH_MS`]).
#[derive(Clone)]
pub(super) struct World {
    pub(super) starts: Vec<i64>,
    /// A limit of the server's own, of which it says nothing.
    pub(super) cap: usize,
}

pub(super) type Backend = fn(&World, &Request) -> Option<String>;

pub(super) const BACKENDS: [(&str, Backend); 7] = [
    ("Jaeger v1", jaeger_v1),
    ("Jaeger v3", jaeger_v3),
    ("Zipkin", zipkin),
    ("Tempo", tempo),
    ("SkyWalking v1", |world, request| skywalking(world, request, Oap::Elasticsearch)),
    ("SkyWalking v1 on BanyanDB", |world, request| skywalking(world, request, Oap::OldBanyanDb)),
    ("SkyWalking v2", |world, request| skywalking(world, request, Oap::BanyanDb)),
];

impl World {
    /// The latest traces from `first` to `last`, both included, in milliseconds.
    fn search(&self, first: i64, last: i64, limit: i64) -> Vec<usize> {
        let found =
            (0..self.starts.len()).rev().filter(|&n| (first..=last).contains(&self.start(n)));
        found.take(self.cap.min(limit.try_into().unwrap())).collect()
    }

    fn start(&self, n: usize) -> i64 {
        EPOCH_MS + self.starts[n]
    }

    fn otlp(&self, n: usize) -> Value {
        let text = |key, value: &str| json!({ "key": key, "value": { "stringValue": value } });
        let span = json!({
            "traceId": format!("{:032x}", n + 1), "spanId": format!("{:016x}", n + 1), "name": "GET",
            "kind": "SPAN_KIND_SERVER", "startTimeUnixNano": format!("{}000000", self.start(n)),
            "attributes": [text("http.method", "GET"), text("url.path", &format!("/{n}"))],
        });
        json!({
            "resource": { "attributes": [text("service.name", "orders")] },
            "scopeSpans": [{ "spans": [span] }],
        })
    }
}

fn number(request: &Request, key: &str) -> i64 {
    request.query[key].parse().unwrap()
}

fn jaeger_v1(world: &World, request: &Request) -> Option<String> {
    let trace = |n: usize| {
        let (id, tag) =
            (format!("{:x}", n + 1), |key, value| json!({ "key": key, "value": value }));
        let span = json!({
            "traceID": id, "spanID": id, "operationName": "GET", "processID": "p1",
            "startTime": world.start(n) * 1000,
            "tags": [tag("span.kind", "server".to_owned()), tag("url.path", format!("/{n}"))],
        });
        json!({ "traceID": id, "spans": [span], "processes": { "p1": { "serviceName": "orders" } } })
    };
    let data = match &*request.path {
        // Every trace passes through both.
        "/api/services" => json!(["gateway", "orders"]),
        "/api/traces" => {
            let [start, end] = ["start", "end"].map(|key| number(request, key) / 1000);
            world.search(start, end, number(request, "limit")).into_iter().map(trace).collect()
        }
        _ => return None,
    };
    Some(respond(200, json!({ "data": data, "errors": null })))
}

fn jaeger_v3(world: &World, request: &Request) -> Option<String> {
    match &*request.path {
        "/api/v3/services" => Some(respond(200, json!({ "services": ["orders"] }))),
        "/api/v3/traces" => {
            let time = |end| request.query[&format!("query.startTime{end}")].parse::<Timestamp>();
            let [min, max] = ["Min", "Max"].map(|end| time(end).unwrap().as_millisecond());
            assert_eq!(request.query["query.start_time_min"], request.query["query.startTimeMin"]);
            let found = world.search(min, max, number(request, "query.searchDepth"));
            let resources: Vec<_> = found.into_iter().map(|n| world.otlp(n)).collect();
            Some(if resources.is_empty() {
                respond(404, json!({ "error": { "httpCode": 404, "message": "No traces found" } }))
            } else {
                respond(200, json!({ "result": { "resourceSpans": resources } }))
            })
        }
        _ => None,
    }
}

fn zipkin(world: &World, request: &Request) -> Option<String> {
    let trace = |n: usize| {
        let id = format!("{:016x}", n + 1);
        json!([{
            "traceId": id, "id": id, "kind": "SERVER", "timestamp": world.start(n) * 1000,
            "localEndpoint": { "serviceName": "orders" },
            "tags": { "http.method": "GET", "http.path": format!("/{n}") },
        }])
    };
    match &*request.path {
        "/api/v2/services" => Some(respond(200, json!(["orders"]))),
        "/api/v2/traces" => {
            let [end, lookback, limit] =
                ["endTs", "lookback", "limit"].map(|key| number(request, key));
            let found = world.search(end - lookback, end, limit);
            Some(respond(200, found.into_iter().map(trace).collect::<Value>()))
        }
        _ => None,
    }
}

pub(super) fn tempo(world: &World, request: &Request) -> Option<String> {
    let summary = |n: usize| {
        let start = format!("{}000000", world.start(n));
        json!({ "traceID": format!("{:x}", n + 1), "startTimeUnixNano": start })
    };
    match &*request.path {
        "/api/echo" => Some(respond(200, "echo\n")),
        "/api/search" => {
            let [start, end, limit] = ["start", "end", "limit"].map(|key| number(request, key));
            let found = world.search(start * 1000, end * 1000, limit);
            Some(respond(
                200,
                json!({ "traces": found.into_iter().map(summary).collect::<Value>() }),
            ))
        }
        path => {
            let n = usize::from_str_radix(path.strip_prefix("/api/v2/traces/")?, 16).unwrap() - 1;
            Some(respond(200, json!({ "trace": { "resourceSpans": [world.otlp(n)] } })))
        }
    }
}

/// The storage of SkyWalking's server.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Oap {
    Elasticsearch,
    /// Up to 10.2: it lists the ids of its own rows, and ends a search as its last second begins.
    OldBanyanDb,
    /// From 10.3, with version 2 of the queries.
    BanyanDb,
}

/// Its clock is at +05:30.
pub(super) fn skywalking(world: &World, request: &Request, oap: Oap) -> Option<String> {
    let is_v2 = oap == Oap::BanyanDb;
    let (row_prefix, last_second) = if oap == Oap::OldBanyanDb { ("row", 0) } else { ("s", 999) };
    let spans = |n: usize| {
        json!({ "spans": [{
            "traceId": format!("t.{n}"), "segmentId": format!("s.{n}"), "spanId": 0,
            "parentSpanId": -1, "refs": [], "serviceCode": "orders", "startTime": world.start(n),
            "endpointName": "GET", "type": "Entry", "layer": "Http", "component": "Tomcat",
            "tags": [{ "key": "http.method", "value": "GET" }, { "key": "url", "value": format!("/{n}") }],
        }] })
    };
    let row = |n: usize| {
        let start = world.start(n).to_string();
        json!({ "segmentId": format!("{row_prefix}.{n}"), "start": start, "traceIds": [format!("t.{n}")] })
    };
    let (query, variables) = (request.body["query"].as_str()?, &request.body["variables"]);
    let search = |render: &dyn Fn(usize) -> Value| {
        let condition = &variables["condition"];
        let [start, end] = ["start", "end"].map(|key| {
            let local =
                DateTime::strptime("%F %H%M%S", condition["queryDuration"][key].as_str().unwrap());
            let offset = tz::Offset::from_seconds(19_800).unwrap();
            offset.to_timestamp(local.unwrap()).unwrap().as_millisecond()
        });
        let found = world.search(
            start,
            end + last_second,
            condition["paging"]["pageSize"].as_i64().unwrap(),
        );
        json!({ "traces": found.into_iter().map(render).collect::<Value>() })
    };
    let field = query.split_once("{ ")?.1.split([' ', '(']).next()?;
    let value = match field {
        "getTimeInfo" => {
            json!({ "timezone": "+0530", "currentTimestamp": Timestamp::now().as_millisecond() })
        }
        "hasQueryTracesV2Support" if is_v2 => json!(true),
        "queryTraces" if is_v2 => search(&spans),
        "queryBasicTraces" if !is_v2 => search(&row),
        "queryTrace" if !is_v2 => spans(variables["traceId"].as_str()?[2..].parse().unwrap()),
        _ => return Some(respond(200, json!({ "errors": [{ "message": "no such field" }] }))),
    };
    Some(respond(200, json!({ "data": { field: value } })))
}
