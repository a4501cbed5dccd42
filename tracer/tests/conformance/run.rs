//! The run that every format is given, and what must come of it.

/// A span, in no format. Each service takes part in a trace once, beginning with a server span.
pub(crate) struct Recorded {
    pub(crate) trace: u128,
    pub(crate) id: u64,
    pub(crate) parent: Option<u64>,
    pub(crate) service: &'static str,
    pub(crate) is_server: bool,
    pub(crate) name: &'static str,
    pub(crate) start_millis: i64,
    pub(crate) tags: &'static [(&'static str, &'static str)],
}

/// 2026-03-02T10:00:00Z.
const START: i64 = 1_772_445_600_000;

/// A tagged test orders something, which fails in the stock; then someone else lists the orders.
pub(crate) const RUN: [Recorded; 4] = [
    Recorded {
        trace: 0xabc,
        id: 0xa1,
        parent: None,
        service: "orders",
        is_server: true,
        name: "POST /orders",
        start_millis: START + 1,
        tags: &[
            ("url.path", "/orders"),
            ("http.response.status_code", "201"),
            ("test.id", "Pay.by[\"card\", é]"),
            ("env", "qa"),
        ],
    },
    Recorded {
        trace: 0xabc,
        id: 0xa2,
        parent: Some(0xa1),
        service: "orders",
        is_server: false,
        name: "GET",
        start_millis: START + 2,
        tags: &[("http.url", "http://stock/items/7"), ("http.status_code", "500")],
    },
    Recorded {
        trace: 0xabc,
        id: 0xa3,
        parent: Some(0xa2),
        service: "stock",
        is_server: true,
        name: "item",
        start_millis: START + 3,
        tags: &[
            ("http.method", "GET"),
            ("http.route", "/items/{sku}"),
            ("url.path", "/items/7"),
            ("http.status_code", "500"),
            ("error", "true"),
        ],
    },
    Recorded {
        trace: 0xf << 124,
        id: 0xb1,
        parent: None,
        service: "orders",
        is_server: true,
        name: "GET /orders",
        start_millis: START + 4,
        tags: &[("url.path", "/orders"), ("http.status_code", "200"), ("env", "prod")],
    },
];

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
