//! Zipkin's API, version 2.

use std::time::Duration;

use model::TimeRange;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Answer, Api, Content, Find, Part, period_of};
use crate::{
    ReadOptions,
    stores::{Result, StoreFacts, http::Http},
};

/// Zipkin fetches the spans of all found traces from Elasticsearch in one page of this size.
const MOST_SPANS: usize = 10_000;

struct Zipkin<'a> {
    http: &'a Http,
    version: String,
}

#[derive(Deserialize, Hash)]
#[serde(rename_all = "camelCase")]
struct Span {
    trace_id: String,
    id: String,
    kind: Option<String>,
    timestamp: Option<i64>,
}

pub(super) fn probe<'a>(http: &'a Http, _: &ReadOptions) -> Result<Option<Box<dyn Api + 'a>>> {
    if !http.get("api/v2/services", &[])?.value().is_array() {
        return Ok(None);
    }
    let info = http.get("info", &[])?.value();
    let version = info["zipkin"]["version"].as_str().unwrap_or_default().escape_debug().to_string();
    Ok(Some(Box::new(Zipkin { http, version })))
}

impl Api for Zipkin<'_> {
    fn facts(&self) -> StoreFacts {
        let product = format!("Zipkin {}", self.version).trim_end().to_owned();
        StoreFacts { product, layout: "API v2".to_owned(), ..StoreFacts::default() }
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(1)
    }

    fn search(&self, _service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        let http = self.http;
        let (end, lookback) =
            (range.end.millis().to_string(), range.duration().as_millis().to_string());
        let query = [("endTs", &*end), ("lookback", &lookback), ("limit", &limit.to_string())];
        let traces: Vec<Box<RawValue>> =
            http.parse(&http.accept(http.get("api/v2/traces", &query)?)?)?;
        let mut finds = Vec::new();
        for json in traces {
            let spans: Vec<Span> = http.parse(json.get().as_bytes())?;
            finds.push(Find {
                parts: spans.iter().map(Part::of).collect(),
                period: period_of(spans.iter().filter_map(|span| span.timestamp)),
                content: Content::Json(json.get().to_owned()),
            });
        }
        let spans: usize = finds.iter().map(|find| find.parts.len()).sum();
        Ok(Answer { full: finds.len() >= limit || spans == MOST_SPANS, finds, ..Answer::default() })
    }
}
