//! The runs that every format is given, and what must come of the small one.

use std::{fs, path::PathBuf};

use model::SpanKind;
use serde_json::Value;

/// A span, in no format.
pub(crate) struct Recorded {
    pub(crate) trace: u128,
    pub(crate) id: u64,
    pub(crate) parent: Option<u64>,
    pub(crate) service: String,
    pub(crate) kind: SpanKind,
    pub(crate) name: String,
    pub(crate) start_micros: i64,
    pub(crate) tags: Vec<(String, String)>,
}

/// A file of the shop, whose recording is of real agents.
pub(crate) fn in_shop(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "testdata/shop", name].iter().collect()
}

/// The shop's recording, with what OTLP has fields for as the tags that exporters make of it.
pub(crate) fn shop() -> Vec<Recorded> {
    let mut run = Vec::new();
    for line in fs::read_to_string(in_shop("recording/traces.jsonl")).unwrap().lines() {
        for resource in items(&serde_json::from_str::<Value>(line).unwrap()["resourceSpans"]) {
            let process = attributes(&resource["resource"]);
            for scope in items(&resource["scopeSpans"]) {
                let library = [("otel.scope.name".to_owned(), text(&scope["scope"]["name"]))];
                let shared = [&process[..], &library].concat();
                run.extend(items(&scope["spans"]).map(|span| recorded(span, &shared)));
            }
        }
    }
    run.sort_by_key(|span| span.trace);
    run
}

fn recorded(span: &Value, shared: &[(String, String)]) -> Recorded {
    let id = |key: &str| u64::from_str_radix(span[key].as_str()?, 16).ok();
    let failure = (span["status"]["code"] == 2).then(|| ("error".to_owned(), "true".to_owned()));
    Recorded {
        trace: u128::from_str_radix(&text(&span["traceId"]), 16).unwrap(),
        id: id("spanId").unwrap(),
        parent: id("parentSpanId"),
        service: shared.iter().find(|(key, _)| key == "service.name").unwrap().1.clone(),
        kind: match span["kind"].as_u64() {
            Some(1) => SpanKind::Internal,
            Some(2) => SpanKind::Server,
            Some(3) => SpanKind::Client,
            other => panic!("the writers know no spans of kind {other:?}"),
        },
        name: text(&span["name"]),
        start_micros: text(&span["startTimeUnixNano"]).parse::<i64>().unwrap() / 1000,
        tags: attributes(span).into_iter().chain(shared.iter().cloned()).chain(failure).collect(),
    }
}

fn attributes(owner: &Value) -> Vec<(String, String)> {
    let value = |of: &Value| text(of["value"].as_object().unwrap().values().next().unwrap());
    items(&owner["attributes"])
        .map(|attribute| (text(&attribute["key"]), value(attribute)))
        .collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A tagged test orders something, which fails in the stock; then someone else lists the orders.
pub(crate) fn small() -> [Recorded; 4] {
    /// 2026-03-02T10:00:00Z.
    const START: i64 = 1_772_445_600_000_000;
    let span = |id: u8, service: &str, kind, name: &str, tags: &[(&str, &str)]| Recorded {
        trace: 0xabc,
        id: id.into(),
        parent: (id > 1).then(|| u64::from(id) - 1),
        service: service.to_owned(),
        kind,
        name: name.to_owned(),
        start_micros: START + i64::from(id) * 1000,
        tags: tags.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect(),
    };
    let order = [
        ("url.path", "/orders"),
        ("http.response.status_code", "201"),
        ("test.id", "Pay.by[\"card\", é]"),
        ("env", "qa"),
    ];
    let call = [("http.url", "http://stock/items/7"), ("http.status_code", "500")];
    let failure = [
        ("http.method", "GET"),
        ("http.route", "/items/{sku}"),
        ("url.path", "/items/7"),
        ("http.status_code", "500"),
        ("error", "true"),
    ];
    let list = [("url.path", "/orders"), ("http.status_code", "200"), ("env", "prod")];
    let list = span(4, "orders", SpanKind::Server, "GET /orders", &list);
    [
        span(1, "orders", SpanKind::Server, "POST /orders", &order),
        span(2, "orders", SpanKind::Client, "GET", &call),
        span(3, "stock", SpanKind::Server, "item", &failure),
        Recorded { trace: 0xf << 124, parent: None, ..list },
    ]
}

/// Start, trace, service, kind, method, route, target, test, status, failed, selected and parent.
pub(crate) const EXPECTED: [&str; 4] = [
    "2026-03-02T10:00:00.001Z 0000000000000abc orders Server POST /orders /orders \
     Pay.by[\"card\", é] 201 false true under None",
    "2026-03-02T10:00:00.002Z 0000000000000abc orders Client GET - http://stock/items/7 \
     - 500 false false under Some(0)",
    "2026-03-02T10:00:00.003Z 0000000000000abc stock Server GET /items/{sku} /items/7 \
     - 500 true false under Some(1)",
    "2026-03-02T10:00:00.004Z f0000000000000000000000000000000 orders Server GET /orders /orders \
     - 200 false false under None",
];
