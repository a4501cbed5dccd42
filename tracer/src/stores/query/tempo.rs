//! Grafana Tempo. A search lists traces, and each is then fetched by its id.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use model::{Time, TimeRange, TraceId};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{Answer, Api, Content, Find, Part, period_of};
use crate::{
    ReadOptions,
    stores::{Lag, Result, StoreFacts, error::Problem, http::Http},
};

/// From version 3, a search leaves out the latest data (`query_end_cutoff`).
const CUTOFF: Duration = Duration::from_secs(30);

/// How far outside the searched range the spans of a found trace are looked for.
const TRACE_REACH: Duration = Duration::from_secs(3600);

struct Tempo<'a> {
    http: &'a Http,
    version: String,
    /// Lowered while the server refuses it (`max_result_limit`).
    limit: AtomicUsize,
    /// Set once the server has shown that it lacks `/api/v2/traces`.
    is_old: AtomicBool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listing {
    traces: Vec<Summary>,
    metrics: Metrics,
}

#[derive(Deserialize)]
struct Summary {
    #[serde(rename = "traceID")]
    id: String,
    #[serde(rename = "startTimeUnixNano", default)]
    start: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metrics {
    completed_jobs: u64,
    total_jobs: u64,
}

pub(super) fn probe<'a>(http: &'a Http, _: &ReadOptions) -> Result<Option<Box<dyn Api + 'a>>> {
    let echo = http.get("api/echo", &[])?;
    if echo.status != 200 || echo.body.trim_ascii() != b"echo" {
        return Ok(None);
    }
    let build = http.get("api/status/buildinfo", &[])?.value();
    let version = build["version"].as_str().unwrap_or_default().trim_start_matches('v');
    let version = version.escape_debug().to_string();
    Ok(Some(Box::new(Tempo { http, version, limit: usize::MAX.into(), is_old: false.into() })))
}

fn seconds(time: Time) -> String {
    (time.millis() / 1000).to_string()
}

impl Tempo<'_> {
    /// A version that cannot be told, as in a hosted Tempo, is taken for a new one.
    fn cutoff(&self) -> Duration {
        if self.version.starts_with("2.") { Duration::ZERO } else { CUTOFF }
    }
}

impl Api for Tempo<'_> {
    fn facts(&self) -> StoreFacts {
        let product = format!("Tempo {}", self.version).trim_end().to_owned();
        StoreFacts { product, layout: "TraceQL search".to_owned(), ..StoreFacts::default() }
    }

    fn tick(&self) -> Duration {
        Duration::from_secs(1)
    }

    /// Version 2 shows a trace once it has been idle for up to 10 s, at its next flush.
    fn lag(&self) -> Lag {
        Lag::seconds(10, 10).max(Lag { flush: self.cutoff(), refresh: Duration::ZERO })
    }

    /// From 2.10, Tempo moves the end of a search back to its own present, less the cutoff. It
    /// then refuses a search of under a second, and takes one that starts later for a search of
    /// the last 15 minutes.
    fn horizon(&self) -> Time {
        let last = self.http.now().minus(self.cutoff());
        Time::from_millis(last.millis() / 1000 * 1000)
    }

    fn search(&self, _service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        let (http, limit) = (self.http, self.limit.load(Relaxed).min(limit));
        let (start, end) = (seconds(range.start), seconds(range.end));
        let query = [("q", "{}"), ("start", &start), ("end", &end), ("limit", &limit.to_string())];
        let reply = http.get("api/search", &query)?;
        if reply.status == 400 && reply.mentions("exceeds max limit") && limit > 1 {
            self.limit.fetch_min(limit / 2, Relaxed);
            return self.search("", range, limit);
        }
        if reply.status == 400 && reply.mentions("range specified by start and end exceeds") {
            return Ok(Answer { full: true, ..Answer::default() });
        }
        let Listing { traces, metrics } = http.parse(&http.accept(reply)?)?;
        let find = |Summary { id, start }| Find {
            parts: vec![Part::of(TraceId::parse(&id))],
            period: period_of(start.parse::<i64>().map(|nanos| nanos / 1000)),
            content: Content::Listed(TraceId::parse(&id).to_string()),
        };
        Ok(Answer {
            full: traces.len() >= limit || metrics.completed_jobs < metrics.total_jobs,
            finds: traces.into_iter().map(find).collect(),
            ..Answer::default()
        })
    }

    fn trace(&self, id: &str, _listed: &BTreeSet<Part>, range: TimeRange) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Fetched {
            trace: Option<Box<RawValue>>,
            #[serde(default)]
            status: Value,
            #[serde(default)]
            message: String,
        }

        let http = self.http;
        let partial = |what: &str| http.error(Problem::Partial, format!("trace {id} {what}"));
        let is_old = self.is_old.load(Relaxed);
        let version = if is_old { "" } else { "v2/" };
        // Without these times, Tempo looks for the id in every block that it keeps.
        let blocks = range.widened(TRACE_REACH);
        let (start, end) =
            (seconds(blocks.start.max(Time::from_millis(1000))), seconds(blocks.end));
        let path = format!("api/{version}traces/{id}");
        let reply = http.get(&path, &[("start", &start), ("end", &end)])?;
        if reply.status == 404 && !is_old {
            self.is_old.store(true, Relaxed);
            return self.trace(id, &BTreeSet::new(), range);
        }
        if matches!(reply.status, 200 | 404) && !reply.mentions("\"spans\"") {
            return Err(partial("was listed and then not found"));
        }
        let body = http.accept(reply)?;
        let Fetched { trace, status, message } = http.parse(&body)?;
        if status == "PARTIAL" || status == 1 {
            return Err(partial(&format!("is incomplete{}", http.quote(&message))));
        }
        Ok(trace.map_or(body, |trace| trace.get().into()))
    }
}
