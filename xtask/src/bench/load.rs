//! Makes up the inventory, tests and traces of a large system, with the attributes that
//! OpenTelemetry's Java agent writes.
//!
//! A trace passes through three services, and the last of them asks a database. Requests go round
//! the first 30 of each service's 40 endpoints, so the suite covers 15,000 of 20,000.

use std::fmt::Write as _;
use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;
use serde_json::json;

use crate::scratch::Scratch;

pub(super) const SERVERS_IN_A_TRACE: u64 = 3;
pub(super) const SPANS_IN_A_TRACE: u64 = 2 * SERVERS_IN_A_TRACE;
const SERVICES: u64 = 500;
const TESTS: u64 = 5000;
const START_SECONDS: u64 = 1_772_445_600;
/// An agent exports its spans in batches.
const TRACES_IN_A_BATCH: u64 = 50;

#[derive(Clone, Copy)]
pub(super) struct Load {
    pub(super) traces: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Otlp,
    Jaeger,
}

struct Span {
    trace: u128,
    id: u64,
    micros: u64,
    name: String,
    attributes: Vec<(&'static str, String)>,
}

impl Load {
    /// Writes `inventory.json`, `tests.csv` and `traces`, and gives the size of the last.
    pub(super) fn write(self, scratch: &Scratch, format: Format) -> Result<u64> {
        let endpoints = (0..SERVICES * 40).map(|at| json!({ "service": format!("service-{}", at / 40), "method": "GET", "path": route(at % 40) }));
        scratch.write(
            "inventory.json",
            &json!({ "schema": 1, "endpoints": endpoints.collect::<Vec<_>>() }).to_string(),
        )?;
        let mut tests = String::from("test,start,end\n");
        for (test, start) in (0..TESTS).zip(START_SECONDS..) {
            writeln!(tests, "Test{test},{start},{}", start + 1)?;
        }
        scratch.write("tests.csv", &tests)?;

        let mut out = BufWriter::with_capacity(1 << 20, File::create(scratch.path("traces"))?);
        match format {
            Format::Otlp => self.otlp(&mut out)?,
            Format::Jaeger => self.jaeger(&mut out)?,
        }
        let file = out.into_inner()?;
        // Else the kernel would write it to disk during the first timed runs.
        file.sync_all()?;
        Ok(file.metadata()?.len())
    }

    fn otlp(self, out: &mut impl Write) -> Result<()> {
        for first in (0..self.traces).step_by(TRACES_IN_A_BATCH.try_into()?) {
            for hop in 0..SERVERS_IN_A_TRACE {
                write!(
                    out,
                    r#"{{"resourceSpans":[{{"resource":{{"attributes":[{{"key":"service.name","value":{{"stringValue":"service-{}"}}}}]}},"scopeSpans":[{{"scope":{{"name":"io.opentelemetry.tomcat-10.0"}},"spans":["#,
                    service(first, hop)
                )?;
                let traces = first..self.traces.min(first + TRACES_IN_A_BATCH);
                for (at, Span { trace, id, micros, name, attributes }) in
                    traces.flat_map(|number| self.spans(number, hop)).enumerate()
                {
                    let (kind, parent) = (
                        3 - id % 2,
                        if id > 1 { format!("{:016x}", id - 1) } else { String::new() },
                    );
                    write!(
                        out,
                        r#"{}{{"traceId":"{trace:032x}","spanId":"{id:016x}","parentSpanId":"{parent}","name":"{name}","kind":{kind},"startTimeUnixNano":"{micros}000","endTimeUnixNano":"{micros}900","attributes":["#,
                        comma(at)
                    )?;
                    for (at, (key, value)) in attributes.iter().enumerate() {
                        write!(
                            out,
                            r#"{}{{"key":"{key}","value":{{"stringValue":"{value}"}}}}"#,
                            comma(at)
                        )?;
                    }
                    write!(out, r#"],"status":{{}}}}"#)?;
                }
                writeln!(out, "]}}]}}]}}")?;
            }
        }
        Ok(())
    }

    fn jaeger(self, out: &mut impl Write) -> Result<()> {
        write!(out, r#"{{"data":["#)?;
        for (at, number) in (0..self.traces).enumerate() {
            write!(out, r#"{}{{"traceID":"{:032x}","spans":["#, comma(at), trace_id(number))?;
            let spans = (0..SERVERS_IN_A_TRACE).flat_map(|hop| self.spans(number, hop));
            for (at, Span { trace, id, micros, name, attributes }) in spans.enumerate() {
                let parent = if id > 1 {
                    format!(
                        r#"{{"refType":"CHILD_OF","traceID":"{trace:032x}","spanID":"{:016x}"}}"#,
                        id - 1
                    )
                } else {
                    String::new()
                };
                let kind = if id % 2 == 1 { "server" } else { "client" };
                write!(
                    out,
                    r#"{}{{"traceID":"{trace:032x}","spanID":"{id:016x}","operationName":"{name}","references":[{parent}],"startTime":{micros},"duration":1,"processID":"p{}","tags":[{{"key":"span.kind","type":"string","value":"{kind}"}}"#,
                    comma(at),
                    at / 2
                )?;
                for (key, value) in attributes {
                    write!(out, r#",{{"key":"{key}","type":"string","value":"{value}"}}"#)?;
                }
                write!(out, r#"],"logs":[]}}"#)?;
            }
            let processes = (0..SERVERS_IN_A_TRACE).map(|hop| {
                format!(
                    r#""p{hop}":{{"serviceName":"service-{}","tags":[]}}"#,
                    service(number, hop)
                )
            });
            write!(out, r#"],"processes":{{{}}}}}"#, processes.collect::<Vec<_>>().join(","))?;
        }
        Ok(writeln!(out, r#"],"errors":null}}"#)?)
    }

    /// What one service records of a trace: the request that it served, and the call that it made.
    fn spans(self, number: u64, hop: u64) -> [Span; 2] {
        let (trace, micros) = (
            trace_id(number),
            START_SECONDS * 1_000_000 + number * TESTS * 1_000_000 / self.traces + hop,
        );
        let (route, status) = (route(number % 30), ("http.response.status_code", "200".to_owned()));
        let (path, get) = (
            route.replace("{id}", &(number % 97).to_string()),
            ("http.request.method", "GET".to_owned()),
        );
        let called = if hop + 1 == SERVERS_IN_A_TRACE {
            vec![
                ("db.system", "postgresql".into()),
                ("db.operation", "SELECT".into()),
                ("db.sql.table", "items".into()),
            ]
        } else {
            vec![
                get.clone(),
                ("url.full", format!("http://service-{}:8080{path}", service(number, hop + 1))),
                status.clone(),
            ]
        };
        let served = vec![
            get,
            ("http.route", route.clone()),
            ("url.path", path),
            status,
            ("user_agent.original", "Java/17.0.15".into()),
            ("thread.name", "http-nio-8080-exec-1".into()),
        ];
        [
            Span {
                trace,
                id: 2 * hop + 1,
                micros,
                name: format!("GET {route}"),
                attributes: served,
            },
            Span { trace, id: 2 * hop + 2, micros, name: "GET".into(), attributes: called },
        ]
    }
}

fn service(number: u64, hop: u64) -> u64 {
    (number / TRACES_IN_A_BATCH + hop) % SERVICES
}

fn route(endpoint: u64) -> String {
    format!("/api/v1/resource-{endpoint}/{{id}}")
}

fn trace_id(number: u64) -> u128 {
    u128::from(number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
}

fn comma(position: usize) -> &'static str {
    if position == 0 { "" } else { "," }
}
