//! The access logs of web servers and proxies. A line is one request.
//!
//! A log has no ids, so each request becomes a trace of one span. `text` and `json` read a line,
//! and this module turns what they found into the attributes that a tracer would have recorded.

mod json;
mod text;

use std::{borrow::Cow, time::Duration};

use jiff::{Timestamp, tz::TimeZone};
use model::{Logged, Reason, Span, SpanId, SpanKind, Time, TimeError, TimeRange, TraceId};

use super::{
    Decoder, Outcome,
    json::{Flat, Flaw, Text},
    otlp::otlp_start,
};
use crate::conventions::Attributes;

/// A file that is read as an access log.
#[derive(Clone)]
pub(crate) struct LogFile {
    pub(crate) name: String,
    /// The service that the user says it is of. Without one it is the log of a gateway.
    pub(crate) service: Option<String>,
}

enum Line<'a> {
    Request(Request<'a>),
    /// The server logged a connection that brought no HTTP request, such as a TLS handshake on a
    /// plain port.
    NoRequest,
    /// Other output in the same stream, such as the server's error log.
    Other,
}

struct Request<'a> {
    start: Start,
    method: &'a str,
    /// The path or the URL, as the client sent it.
    target: &'a str,
    /// The query, which is empty if there was none. `None` if the format does not log it.
    query: Option<&'a str>,
    status: &'a str,
    /// `None` if the format does not log it.
    user_agent: Option<&'a str>,
    role: Role<'a>,
}

/// When a request began, as closely as its line tells.
#[derive(Clone, Copy)]
struct Start {
    earliest: Time,
    within: Duration,
}

/// What the program that wrote a line did with the request.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role<'a> {
    /// It is the application's own server.
    Served,
    /// It is a proxy, and passed the request on, for all that the line shows.
    Forwarded,
    /// It is a proxy, and answered without asking the application.
    Answered,
    /// It is a proxy of a mesh, and sent the request out to this host.
    SentTo(&'a str),
}

/// Whether `line` is an entry of an access log.
pub(crate) fn is_entry(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    // Any zone will do to tell whether there is a time.
    read(&line, Some(&TimeZone::UTC), |line, _| !matches!(line, Line::Other)).unwrap_or(false)
}

impl LogFile {
    /// Decodes a line. An empty line stands for a log that holds nothing.
    pub(super) fn decode(&self, line: &str, decoder: &mut Decoder<'_>) -> Result<Outcome, Flaw> {
        let service = self.service.as_deref().unwrap_or(model::UNNAMED_GATEWAY);
        if line.is_empty() {
            decoder.sink.heard_from(service);
            return Ok(Outcome::Known);
        }
        // A program's output may begin with its access log, and hold its spans further down.
        if let Some(start) = otlp_start(line.as_bytes()).filter(|_| self.service.is_none()) {
            return decoder.json(&line[start..]).map_err(|flaw| flaw.within(line, &line[start..]));
        }
        read(line, decoder.options.zone.as_ref(), |parsed, fields| {
            match parsed {
                Line::Other => {
                    decoder.remarks.pass_over_line(&self.name);
                    return Outcome::Filler;
                }
                Line::NoRequest => decoder.sink.set_aside(Reason::NotARequest),
                Line::Request(Request { role: Role::Answered, .. }) => {
                    decoder.sink.set_aside(Reason::TurnedAway);
                }
                Line::Request(request) => {
                    let place = decoder.place;
                    let label = format!("{}:{}", self.name, place.line);
                    // Equal lines are different requests, and a file that is given twice is not.
                    let trace = TraceId::parse(&format!("{label} {} {line}", place.byte));
                    // The matcher keeps every label, and a log may go back for months.
                    let range = decoder.options.range;
                    let is_wanted = range.is_none_or(|range| range.overlaps(request.start.range()));
                    let trace_label = is_wanted.then_some(&*label);
                    let outline = Span { trace, trace_label, service, ..Span::default() };
                    request.emit(&self.name, &outline, fields, decoder);
                }
            }
            Outcome::Known
        })
    }
}

/// Parses a line of any format, and lends it to `take` with its fields, if it is JSON.
fn read<T>(
    line: &str,
    zone: Option<&TimeZone>,
    take: impl FnOnce(Line<'_>, &Flat<'_>) -> T,
) -> Result<T, Flaw> {
    let unwrapped = docker_message(line);
    // Where files were joined, a byte order mark can begin any line.
    let line = unwrapped.as_deref().unwrap_or(line).trim().trim_start_matches('\u{feff}');
    let line = with_percent_escapes(line);
    let is_json = line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    let fields = if is_json {
        // The parser's message could quote a secret.
        Flat::parse(&line).map_err(|flaw| Flaw { cause: "not valid JSON".to_owned(), ..flaw })?
    } else {
        let parsed = text::parse(&line, zone)?;
        // `docker compose logs` and its like put a name or a time before each line.
        let object = line.find("{\"").filter(|_| matches!(parsed, Line::Other));
        match object.and_then(|start| Flat::parse(&line[start..]).ok()) {
            Some(fields) => fields,
            None => return Ok(take(parsed, &Flat::default())),
        }
    };
    Ok(take(json::parse(&fields, zone)?, &fields))
}

/// The line that Docker's `json-file` driver has wrapped.
fn docker_message(line: &str) -> Option<Text<'_>> {
    #[derive(serde::Deserialize)]
    struct Wrapped<'a> {
        #[serde(borrow)]
        log: Text<'a>,
    }
    let wrapped = line.starts_with("{\"log\":\"").then(|| super::json::parse::<Wrapped<'_>>(line));
    Some(wrapped?.ok()?.log)
}

/// nginx writes a quote or a byte outside ASCII as `\x22`, even in JSON unless it is told not to.
/// As `%22` it means the same to the readers of paths and of test ids, and is valid JSON.
fn with_percent_escapes(line: &str) -> Cow<'_, str> {
    if !line.contains("\\x") {
        return line.into();
    }
    let parts: Vec<_> = line.split("\\\\").map(|part| part.replace("\\x", "%")).collect();
    parts.join("\\\\").into()
}

impl Start {
    /// Reads `02/Mar/2026:10:00:00 +0100`, RFC 3339 or an epoch.
    fn parse(text: &str, zone: Option<&TimeZone>) -> Result<Self, TimeError> {
        let earliest = match Timestamp::strptime("%d/%b/%Y:%H:%M:%S%.f %z", text) {
            Ok(time) => time.into(),
            Err(_) => Time::parse(text, zone)?,
        };
        let is_whole_second = earliest.micros() % 1_000_000 == 0 && !text.contains('.');
        let within =
            if is_whole_second { Duration::from_secs(1) } else { Duration::from_micros(1) };
        Ok(Self { earliest, within })
    }

    fn range(self) -> TimeRange {
        TimeRange { start: self.earliest, end: self.earliest.plus(self.within) }
    }
}

/// A line's time cannot be read. The message does not quote it, since it may be no time at all.
fn bad_time(error: &TimeError) -> Flaw {
    Flaw::new(match error {
        TimeError::NoZone(_) | TimeError::ZoneName(_) => {
            "the request's time names no certain zone; give it with --traces-zone"
        }
        _ => "the request has no time such as 02/Mar/2026:10:00:00 +0000 or 2026-03-02T10:00:00Z",
    })
}

/// The method and the target in `GET /a?b=c HTTP/1.1`.
fn request_line(line: &str) -> Option<(&str, &str)> {
    let (method, rest) = line.split_once(' ')?;
    let target = rest.rsplit_once(" HTTP/").map_or(rest, |(target, _)| target);
    is_request(method, target).then_some((method, target))
}

/// Servers log `-`, `null` or raw bytes for what they could not parse.
fn is_request(method: &str, target: &str) -> bool {
    method.starts_with(|c: char| c.is_ascii_uppercase())
        && ["/", "http://", "https://"].iter().any(|start| target.starts_with(start))
}

/// The query of a target that was logged whole.
fn query_of(target: &str) -> &str {
    target.split_once('?').map_or("", |(_, query)| query)
}

impl<'a> Role<'a> {
    /// The role of a proxy that logs the address to which it forwarded, and perhaps Envoy's cluster.
    fn of_proxy(upstream: &'a str, cluster: &'a str) -> Self {
        // Istio's clusters are `outbound|PORT|SUBSET|HOST`, and in newer versions end with a `;`.
        let cluster = cluster.trim_end_matches(';');
        match cluster.strip_prefix("outbound|").and_then(|rest| rest.rsplit('|').next()) {
            _ if matches!(upstream, "" | "-") => Self::Answered,
            Some(host) => Self::SentTo(host),
            None if cluster == "PassthroughCluster" => Self::SentTo(upstream),
            None => Self::Forwarded,
        }
    }
}

impl Request<'_> {
    /// Gives the sink the request's span, of which `outline` has the trace and the service.
    fn emit(&self, file: &str, outline: &Span<'_>, fields: &Flat<'_>, decoder: &mut Decoder<'_>) {
        let (kind, callee) = match self.role {
            Role::SentTo(host) => (SpanKind::Client, Some(host)),
            _ => (SpanKind::Server, None),
        };
        let mut attributes = Attributes::new(decoder.options);
        for (key, value) in [
            ("http.request.method", Some(self.method)),
            // Under the first key a missing query means none, and under the second an unknown one.
            (if self.query.is_some() { "url.path" } else { "http.path" }, Some(self.target)),
            ("url.query", self.query),
            ("http.response.status_code", Some(self.status)),
            ("user_agent.original", self.user_agent.filter(|agent| *agent != "-")),
            ("server.address", callee),
            ("component", (self.role != Role::Served).then_some("proxy")),
        ] {
            attributes.add(key, || value.map(Cow::Borrowed));
        }
        let has_tag_field = json::add_fields(fields, &decoder.options.test_tags, &mut attributes);
        let logged = Logged {
            start_within: self.start.within,
            shows_tags: self.user_agent.is_some() || has_tag_field,
        };
        decoder.remarks.read_request(file, outline.service, logged);
        let (start, logged) = (Some(self.start.earliest), Some(logged));
        decoder.emit(&attributes, Span { id: SpanId(1), kind, start, logged, ..*outline });
    }
}
