//! Makes up the inventory, tests and traces of a system, and works out what they cover.
//!
//! A trace passes through three services, and the last of them asks a database. Each test runs for
//! a second of its own. Half of the server spans have no route, so their paths must be matched.

use std::fmt::Write as _;
use std::io::{self, Write};

const SERVERS_IN_A_TRACE: usize = 3;
const SPANS_IN_A_TRACE: usize = 2 * SERVERS_IN_A_TRACE;
const ENDPOINTS_IN_A_SERVICE: usize = 40;
const START_SECONDS: usize = 1_772_445_600;
/// An agent exports its spans in batches.
const REQUESTS_IN_A_BATCH: usize = 50;

#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) services: usize,
    pub(super) tests: usize,
    pub(super) spans: usize,
    pub(super) calls: Calls,
}

/// Where the requests go.
#[derive(Clone, Copy)]
pub(super) enum Calls {
    /// Each service calls the next one, and requests go round 30 of a service's 40 endpoints.
    InARing,
    /// Any service calls any endpoint. A test repeats itself after 256 traces, so it reaches about
    /// 750 endpoints.
    AtRandom,
}

/// What a report on a load must say.
pub(super) struct Answer {
    pub(super) spans: usize,
    pub(super) hits: usize,
    pub(super) endpoints: usize,
    pub(super) covered: usize,
    pub(super) covered_by_test: Vec<usize>,
    pub(super) edges: usize,
}

#[derive(Clone)]
struct Span {
    trace: u128,
    id: u64,
    parent: Option<u64>,
    is_server: bool,
    micros: usize,
    name: String,
    texts: Vec<(&'static str, String)>,
    status: Option<u16>,
}

const STATUS: &str = "http.response.status_code";

impl Load {
    pub(super) fn inventory(self) -> String {
        let endpoints = (0..self.endpoints()).map(|endpoint| {
            let (service, path) = (service_of(endpoint), route(endpoint));
            format!(r#"{{"service":"service-{service}","method":"GET","path":"{path}"}}"#)
        });
        format!(r#"{{"schema":1,"endpoints":[{}]}}"#, endpoints.collect::<Vec<_>>().join(","))
    }

    pub(super) fn tests_csv(self) -> String {
        let mut table = String::from("test,start,end\n");
        for (test, start) in (0..self.tests).zip(START_SECONDS..) {
            _ = writeln!(table, "Test{test:05},{start},{}", start + 1);
        }
        table
    }

    pub(super) fn answer(self) -> Answer {
        let mut last_test = vec![None; self.endpoints()];
        let mut covered_by_test = vec![0; self.tests];
        let mut is_edge = vec![false; self.services * self.services];
        for number in 0..self.traces() {
            let (test, mut caller) = (self.test_of(number), None);
            for hop in 0..SERVERS_IN_A_TRACE {
                let endpoint = self.endpoint(number, hop);
                covered_by_test[test] +=
                    usize::from(last_test[endpoint].replace(test) != Some(test));
                let service = service_of(endpoint);
                if let Some(caller) = caller.replace(service).filter(|&caller| caller != service) {
                    is_edge[caller * self.services + service] = true;
                }
            }
        }
        Answer {
            spans: self.traces() * SPANS_IN_A_TRACE,
            hits: self.traces() * SERVERS_IN_A_TRACE,
            endpoints: self.endpoints(),
            covered: last_test.iter().flatten().count(),
            covered_by_test,
            edges: is_edge.iter().filter(|&&is_edge| is_edge).count(),
        }
    }

    /// Writes a line for each batch of one service's spans.
    pub(super) fn write_otlp(self, out: &mut dyn Write) -> io::Result<()> {
        let mut batches = vec![Vec::new(); self.services];
        for number in 0..self.traces() {
            for hop in 0..SERVERS_IN_A_TRACE {
                let service = service_of(self.endpoint(number, hop));
                batches[service].extend(self.spans(number, hop));
                if batches[service].len() == 2 * REQUESTS_IN_A_BATCH {
                    write_batch(service, &std::mem::take(&mut batches[service]), out)?;
                }
            }
        }
        let mut rest = batches.iter().enumerate().filter(|(_, spans)| !spans.is_empty());
        rest.try_for_each(|(service, spans)| write_batch(service, spans, out))
    }

    /// Writes one document, as Jaeger's query API does.
    pub(super) fn write_jaeger(self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{{"data":["#)?;
        for number in 0..self.traces() {
            write!(out, r#"{}{{"traceID":"{:032x}","spans":["#, comma(number), trace_id(number))?;
            let spans = (0..SERVERS_IN_A_TRACE).flat_map(|hop| self.spans(number, hop));
            for (position, span) in spans.enumerate() {
                let Span { trace, id, micros, name, .. } = span;
                let parent = span.parent.map_or_else(String::new, |parent| {
                    format!(
                        r#"{{"refType":"CHILD_OF","traceID":"{trace:032x}","spanID":"{parent:016x}"}}"#
                    )
                });
                let kind = if span.is_server { "server" } else { "client" };
                write!(
                    out,
                    r#"{}{{"traceID":"{trace:032x}","spanID":"{id:016x}","operationName":"{name}","references":[{parent}],"startTime":{micros},"duration":1,"processID":"p{}","tags":[{{"key":"span.kind","type":"string","value":"{kind}"}}"#,
                    comma(position),
                    position / 2
                )?;
                for (key, value) in span.texts {
                    write!(out, r#",{{"key":"{key}","type":"string","value":"{value}"}}"#)?;
                }
                if let Some(status) = span.status {
                    write!(out, r#",{{"key":"{STATUS}","type":"int64","value":{status}}}"#)?;
                }
                write!(out, r#"],"logs":[]}}"#)?;
            }
            let processes = (0..SERVERS_IN_A_TRACE).map(|hop| {
                let service = service_of(self.endpoint(number, hop));
                format!(r#""p{hop}":{{"serviceName":"service-{service}","tags":[]}}"#)
            });
            write!(out, r#"],"processes":{{{}}}}}"#, processes.collect::<Vec<_>>().join(","))?;
        }
        writeln!(out, r#"],"errors":null}}"#)
    }

    fn traces(self) -> usize {
        self.spans / SPANS_IN_A_TRACE
    }

    fn endpoints(self) -> usize {
        self.services * ENDPOINTS_IN_A_SERVICE
    }

    fn test_of(self, number: usize) -> usize {
        number * self.tests / self.traces()
    }

    /// The endpoint that the trace of this number reaches at its `hop`th service.
    fn endpoint(self, number: usize, hop: usize) -> usize {
        match self.calls {
            Calls::InARing => {
                let service = (number / REQUESTS_IN_A_BATCH + hop) % self.services;
                service * ENDPOINTS_IN_A_SERVICE + number % 30
            }
            Calls::AtRandom => {
                let request =
                    (self.test_of(number) * 256 + number % 256) * SERVERS_IN_A_TRACE + hop;
                (scrambled(request) >> 32) as usize % self.endpoints()
            }
        }
    }

    /// What one service records of a trace: the request that it served, and the call that it made.
    fn spans(self, number: usize, hop: usize) -> [Span; 2] {
        let trace = trace_id(number);
        let micros = START_SECONDS * 1_000_000 + number * self.tests * 1_000_000 / self.traces();
        let id = |position: usize| scrambled(number * SPANS_IN_A_TRACE + position);
        let path = |endpoint| route(endpoint).replace("{id}", &number.to_string());
        let get = || ("http.request.method", "GET".to_owned());
        let endpoint = self.endpoint(number, hop);

        let mut served = Span {
            trace,
            id: id(2 * hop),
            parent: (hop > 0).then(|| id(2 * hop - 1)),
            is_server: true,
            micros: micros + hop,
            name: "GET".into(),
            texts: vec![
                get(),
                ("url.path", path(endpoint)),
                ("user_agent.original", "Java/17.0.15".into()),
                ("thread.name", "http-nio-8080-exec-1".into()),
            ],
            status: Some(200),
        };
        if id(2 * hop) % 2 == 0 {
            served.name = format!("GET {}", route(endpoint));
            served.texts.push(("http.route", route(endpoint)));
        }
        let (name, texts, status) = if hop + 1 == SERVERS_IN_A_TRACE {
            let query = [
                ("db.system", "postgresql"),
                ("db.operation", "SELECT"),
                ("db.sql.table", "items"),
            ];
            ("SELECT items", query.map(|(key, value)| (key, value.into())).into(), None)
        } else {
            let next = self.endpoint(number, hop + 1);
            let url = format!("http://service-{}:8080{}", service_of(next), path(next));
            ("GET", vec![get(), ("url.full", url)], Some(200))
        };
        let (id, parent) = (id(2 * hop + 1), Some(served.id));
        let call =
            Span { id, parent, is_server: false, name: name.into(), texts, status, ..served };
        [served, call]
    }
}

fn write_batch(service: usize, spans: &[Span], out: &mut dyn Write) -> io::Result<()> {
    write!(
        out,
        r#"{{"resourceSpans":[{{"resource":{{"attributes":[{{"key":"service.name","value":{{"stringValue":"service-{service}"}}}}]}},"scopeSpans":[{{"scope":{{"name":"io.opentelemetry.tomcat-10.0"}},"spans":["#
    )?;
    for (position, span @ Span { trace, id, micros, name, .. }) in spans.iter().enumerate() {
        let parent = span.parent.map_or_else(String::new, |parent| format!("{parent:016x}"));
        let kind = if span.is_server { 2 } else { 3 };
        write!(
            out,
            r#"{}{{"traceId":"{trace:032x}","spanId":"{id:016x}","parentSpanId":"{parent}","name":"{name}","kind":{kind},"startTimeUnixNano":"{micros}000","endTimeUnixNano":"{micros}900","attributes":["#,
            comma(position)
        )?;
        for (position, (key, value)) in span.texts.iter().enumerate() {
            write!(
                out,
                r#"{}{{"key":"{key}","value":{{"stringValue":"{value}"}}}}"#,
                comma(position)
            )?;
        }
        if let Some(status) = span.status {
            write!(out, r#",{{"key":"{STATUS}","value":{{"intValue":"{status}"}}}}"#)?;
        }
        write!(out, r#"],"status":{{}}}}"#)?;
    }
    writeln!(out, "]}}]}}]}}")
}

fn service_of(endpoint: usize) -> usize {
    endpoint / ENDPOINTS_IN_A_SERVICE
}

fn route(endpoint: usize) -> String {
    format!("/api/v1/resource-{}/{{id}}", endpoint % ENDPOINTS_IN_A_SERVICE)
}

/// An odd factor gives each trace an id of its own, even in its lowest 32 bits.
fn trace_id(number: usize) -> u128 {
    (number as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
}

/// A number that looks random, and is another for each `number`.
fn scrambled(number: usize) -> u64 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = mix(mix(mix(number as u64 + 1)));
    bits ^ bits >> 31
}

fn comma(position: usize) -> &'static str {
    if position == 0 { "" } else { "," }
}
