//! The collector under OTLP protobuf over HTTP: first at a steady rate, then as fast as it goes.
//!
//! Four senders share the machine with it. A report on the recording must find every span.

use std::fs;
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use prost::encoding::{bytes, fixed64, int64};

use super::Options;
use crate::in_repository;
use crate::process::Process;
use crate::scratch::Scratch;
use crate::spancov::Spancov;

const SENDERS: u32 = 4;
/// The batch of OpenTelemetry's SDKs: here half server spans, and a database call under each.
const BATCH: u32 = 512;
const GOAL: u32 = 100_000;
const BURST: Duration = Duration::from_secs(5);
/// Stands in a request where each copy of it gets a number of its own.
const STAMP: [u8; 8] = *b"stamp me";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch, options: &Options) -> Result<()> {
    let recording = scratch.path("traces.jsonl");
    let (collector, address) = spancov.collect(&recording, scratch)?;
    let duration = Duration::from_secs(options.seconds);
    let interval = Duration::from_secs(1) * BATCH * SENDERS / GOAL;
    let mut sent = 0;
    for (phase, duration, interval) in
        [("steady", duration, interval), ("flat out", BURST.min(duration), Duration::ZERO)]
    {
        let began = Instant::now();
        let (spans, memory) = thread::scope(|scope| {
            let first = |sender| (sent << 8) + u64::from(sender);
            let spawn =
                |sender| scope.spawn(move || send(address, first(sender), duration, interval));
            let senders: Vec<_> = (0..SENDERS).map(spawn).collect();
            let memory = [duration / 10, duration * 9 / 10].map(|wait| {
                thread::sleep(wait);
                peak_mebibytes(&collector)
            });
            let spans = senders.into_iter().map(|sender| sender.join().expect("a sender panicked"));
            (spans.sum::<Result<u64>>(), memory)
        });
        let (spans, [early, late]) = (spans?, memory);
        let (seconds, early, late) = (began.elapsed().as_secs_f64(), early?, late?);
        println!(
            "  {phase:9}{:9.0} spans/s for {seconds:.0} s; peak memory {early} MiB after a tenth, {late} MiB at the end",
            spans as f64 / seconds
        );
        sent += spans;
    }
    // It is killed, so that only what was written before each answer can be found.
    drop(collector);

    let sources = in_repository("testdata/worked-example/services");
    let report = spancov.report(&[
        "--source",
        &sources.to_string_lossy(),
        "--traces",
        &recording.to_string_lossy(),
    ])?;
    let spans = &report.0["spans"];
    ensure!(
        spans["read"] == sent && spans["hits"] == sent / 2,
        "sent {sent} spans, and found {spans}"
    );
    println!(
        "  all {sent} spans are in the recording, at {} bytes each",
        fs::metadata(recording)?.len() / sent
    );
    Ok(())
}

/// Sends a batch every `interval`, and gives the number of spans that were acknowledged.
fn send(to: SocketAddr, first: u64, duration: Duration, interval: Duration) -> Result<u64> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let mut request = request();
    let places: Vec<_> =
        (0..request.len()).filter(|&at| request[at..].starts_with(&STAMP)).collect();
    let (began, mut batches) = (Instant::now(), 0_u32);
    while began.elapsed() < duration {
        let stamp = first + u64::from(batches * SENDERS);
        for &at in &places {
            request[at..at + STAMP.len()].copy_from_slice(&stamp.to_be_bytes());
        }
        let post = agent.post(format!("http://{to}/v1/traces"));
        post.content_type("application/x-protobuf").send(&request[..])?.body_mut().read_to_vec()?;
        batches += 1;
        thread::sleep((interval * batches).saturating_sub(began.elapsed()));
    }
    Ok(u64::from(batches) * u64::from(BATCH))
}

/// An export request, with the attributes that the OpenTelemetry Java agent writes.
fn request() -> Vec<u8> {
    let mut scope = field(1, &field(1, b"io.opentelemetry.tomcat-10.0"));
    for number in 1..=u64::from(BATCH / 2) {
        let path = format!("/loans/{number}");
        let server = [
            ("http.request.method", "GET"),
            ("http.route", "/loans/{id}"),
            ("http.response.status_code", "200"),
            ("url.scheme", "http"),
            ("url.path", &path),
            ("url.query", "expand=member&token=2f6c1e0b9a7d"),
            (
                "user_agent.original",
                "Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/140.0.0.0 test.id/LoansTest.looks",
            ),
            ("server.address", "loans"),
            ("client.address", "10.0.3.17"),
            ("network.peer.address", "10.0.3.17"),
            ("network.protocol.version", "1.1"),
            ("thread.name", "http-nio-8080-exec-4"),
        ];
        let query = [
            ("db.system", "postgresql"),
            ("db.name", "library"),
            ("db.operation", "SELECT"),
            ("db.sql.table", "loans"),
            ("db.statement", "select l.id, l.isbn, l.member, l.due from loans l where l.id = ?"),
            ("server.address", "postgres"),
            ("thread.name", "http-nio-8080-exec-4"),
        ];
        scope.extend(field(2, &span(number, None, "GET /loans/{id}", &server)));
        scope.extend(field(2, &span(number, Some(1), "SELECT library.loans", &query)));
    }
    field(1, &[field(1, &attribute(1, ("service.name", "loans"))), field(2, &scope)].concat())
}

/// A server span, or a client span below `parent`.
fn span(trace: u64, parent: Option<u64>, name: &str, attributes: &[(&str, &str)]) -> Vec<u8> {
    const START: u64 = 1_772_445_600_000_000_000;
    let mut span = field(1, &[STAMP, trace.to_be_bytes()].concat());
    span.extend(field(2, &(parent.unwrap_or(0) + 1).to_be_bytes()));
    span.extend(parent.iter().flat_map(|parent| field(4, &parent.to_be_bytes())));
    span.extend(field(5, name.as_bytes()));
    int64::encode(6, &if parent.is_some() { 3 } else { 2 }, &mut span);
    fixed64::encode(7, &START, &mut span);
    fixed64::encode(8, &(START + 4_000_000), &mut span);
    span.extend(attributes.iter().flat_map(|&pair| attribute(9, pair)));
    span
}

fn attribute(number: u32, (key, value): (&str, &str)) -> Vec<u8> {
    field(number, &[field(1, key.as_bytes()), field(2, &field(1, value.as_bytes()))].concat())
}

fn field(number: u32, content: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::new();
    bytes::encode(number, &content.to_vec(), &mut encoded);
    encoded
}

fn peak_mebibytes(process: &Process) -> Result<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id()))?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    Ok(line.trim_end_matches("kB").trim().parse::<u64>()? / 1024)
}
