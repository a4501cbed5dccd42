//! Made-up traffic whose coverage is known by arithmetic, and its spelling in each trace format.
//!
//! It is the worked example drawn out: each of its two tests runs for [`ROUNDS`] minutes, and
//! repeats its requests once in each. So per-minute counts give the same hits as spans do, and
//! every format needs more documents than the 10,000 that one search returns.

pub(crate) mod jaeger;
pub(crate) mod skywalking;
pub(crate) mod zipkin;

use jiff::{SignedDuration, Timestamp};

/// The sources of the system that the traffic runs through.
pub(crate) const SOURCES: &str = "testdata/worked-example/services";

const ROUNDS: i64 = 1200;

/// 2026-05-11T00:00:00Z.
const FIRST_TEST_STARTS: Timestamp = Timestamp::constant(1_778_457_600, 0);

/// Minutes from the start of the first test to the start of the second.
const SECOND_TEST: i64 = ROUNDS + 30;

/// One request, as its caller and its service saw it.
pub(crate) struct Request {
    pub(crate) service: &'static str,
    pub(crate) method: &'static str,
    /// The gateway has no route.
    pub(crate) route: Option<&'static str>,
    pub(crate) path: String,
    pub(crate) start: Timestamp,
}

/// A chain of requests: the first comes from a browser, and each other from the service before it.
pub(crate) struct Trace {
    pub(crate) id: String,
    pub(crate) requests: Vec<Request>,
}

/// The traces from the start of the first test to the end of the last.
pub(crate) fn during_suite() -> Vec<Trace> {
    let mut traces = Vec::new();
    for round in 0..ROUNDS {
        traces.push(trace(round, 0, &[("members", "GET", "/members/{id}")]));
        traces.push(trace(round, 5, &[("loans", "GET", "/loans/{id}")]));

        let lend = [("loans", "POST", "/loans"), ("catalog", "PUT", "/books/{isbn}/borrower")];
        traces.push(trace(SECOND_TEST + round, 5, &[("loans", "GET", "/loans/{id}")]));
        // In the last round, the call to the catalog starts after its test has ended.
        traces.push(trace(SECOND_TEST + round, 28, &lend));
    }
    traces.push(stray(ROUNDS + 15));
    traces
}

/// A trace from days after the suite, which a store holds but must not be asked for.
pub(crate) fn days_later() -> Trace {
    stray(6 * 24 * 60)
}

/// A `--tests` file, with every time moved by `shift`.
pub(crate) fn tests_csv(shift: SignedDuration) -> String {
    let window = |first| format!("{},{}", at(first, 0) + shift, at(first + ROUNDS - 1, 30) + shift);
    format!("test,start,end\nAccountTest,{}\nBorrowTest,{}\n", window(0), window(SECOND_TEST))
}

/// What [`during_suite`] covers, in the form that `Report::has_figures` takes.
pub(crate) fn figures() -> String {
    let (twice, thrice) = (2 * ROUNDS, 3 * ROUNDS);
    format!(
        "suite 4/6\n\
         service catalog 1/2\n\
         service gateway 0/0\n\
         service loans 2/2\n\
         service members 1/2\n\
         test AccountTest 2/6\n\
         test BorrowTest 3/6\n\
         endpoint catalog GET /books/{{isbn}} 0 []\n\
         endpoint catalog PUT /books/{{isbn}}/borrower {ROUNDS} [1]\n\
         endpoint loans GET /loans/{{id}} {twice} [0,1]\n\
         endpoint loans POST /loans {ROUNDS} [1]\n\
         endpoint members GET /members/{{id}} {ROUNDS} [0]\n\
         endpoint members POST /members 0 []\n\
         edge gateway catalog 0\n\
         edge gateway loans {thrice}\n\
         edge gateway members {ROUNDS}\n\
         edge loans catalog {ROUNDS}"
    )
}

/// Someone else's request, to an endpoint that no test reaches.
fn stray(minute: i64) -> Trace {
    trace(minute, 0, &[("catalog", "GET", "/books/{isbn}")])
}

/// A request through the gateway to each (service, method, route) in turn, at 1, 3, 5… seconds.
fn trace(minute: i64, second: i64, hops: &[(&'static str, &'static str, &'static str)]) -> Trace {
    let number = minute.to_string();
    let request = |service, method, route: &'static str, hop: i64| Request {
        service,
        method,
        route: (hop > 0).then_some(route),
        path: route.replace("{id}", &number).replace("{isbn}", &number),
        start: at(minute, second + hop),
    };
    let mut requests = vec![request("gateway", hops[0].1, hops[0].2, 0)];
    for (&(service, method, route), hop) in hops.iter().zip((1..).step_by(2)) {
        requests.push(request(service, method, route, hop));
    }
    Trace { id: format!("5ca1ab1e{minute:016x}{second:08x}"), requests }
}

fn at(minute: i64, second: i64) -> Timestamp {
    FIRST_TEST_STARTS + SignedDuration::from_secs(minute * 60 + second)
}

impl Request {
    const DURATION: SignedDuration = SignedDuration::from_millis(40);

    fn url(&self) -> String {
        format!("http://{}:8080{}", self.service, self.path)
    }
}

/// A span as an OpenTelemetry agent records it.
pub(crate) struct Span<'a> {
    trace: &'a str,
    id: String,
    parent: Option<String>,
    service: &'static str,
    kind: &'static str,
    name: String,
    start: Timestamp,
    attributes: Vec<(&'static str, String)>,
}

impl Trace {
    /// A server span for each request, below a client span of its caller.
    pub(crate) fn spans(&self) -> Vec<Span<'_>> {
        let mut spans: Vec<Span<'_>> = Vec::new();
        for request in &self.requests {
            let Request { service, method, route, path, start } = request;
            let caller = spans.last().map(|span| span.service);
            let mut add = |service, kind, name, mut attributes: Vec<_>| {
                attributes.push(("http.request.method", (*method).to_owned()));
                attributes.push(("http.response.status_code", "200".to_owned()));
                let id = format!("5ca1ab1e{:08x}", spans.len());
                let parent = spans.last().map(|span| span.id.clone());
                let (trace, start) = (self.id.as_str(), *start);
                spans.push(Span { trace, id, parent, service, kind, name, start, attributes });
            };
            if let Some(caller) = caller {
                add(caller, "client", (*method).to_owned(), vec![("url.full", request.url())]);
            }
            let mut attributes = vec![("url.path", path.clone())];
            attributes.extend(route.map(|route| ("http.route", route.to_owned())));
            let name =
                route.map_or_else(|| (*method).to_owned(), |route| format!("{method} {route}"));
            add(service, "server", name, attributes);
        }
        spans
    }
}
