//! SkyWalking's GraphQL API. Version 1 lists segments, whose traces are then fetched by id.
//! Version 2, the only way into `BanyanDB`, gives whole traces.

use std::{collections::BTreeSet, time::Duration};

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};
use model::{Time, TimeRange};
use serde_json::{Value, json};

use super::{Answer, Api, Content, Find, LIMIT, Part, period_of};
use crate::{
    ReadOptions,
    stores::{Lag, Result, StoreFacts, error::Problem, http::Http},
};

const SPANS: &str = "spans { traceId segmentId spanId parentSpanId \
    refs { traceId parentSegmentId parentSpanId type } serviceCode serviceInstanceName \
    startTime endTime endpointName type peer component isError layer tags { key value } }";

struct SkyWalking<'a> {
    http: &'a Http,
    /// Searches name times in the server's zone.
    zone: TimeZone,
    is_v2: bool,
    facts: StoreFacts,
}

pub(super) fn probe<'a>(
    http: &'a Http,
    options: &ReadOptions,
) -> Result<Option<Box<dyn Api + 'a>>> {
    // Each is asked by itself, since a server rejects a whole query for a field that it lacks.
    let ask = |field: &str| {
        let reply = http.post(path(http), &[], &json!({ "query": format!("query {{ {field} }}") }));
        reply.map(|reply| reply.value()["data"].clone())
    };
    let time = &ask("getTimeInfo { timezone currentTimestamp }")?["getTimeInfo"];
    let Some(offset) = time["timezone"].as_str().and_then(offset_of) else { return Ok(None) };
    let now = time["currentTimestamp"].as_i64().and_then(|it| Timestamp::from_millisecond(it).ok());
    let clock_offset = now.map(|now| now.duration_since(Timestamp::now()));
    let is_v2 = ask("hasQueryTracesV2Support")?["hasQueryTracesV2Support"] == true;
    let version =
        ask("version")?["version"].as_str().unwrap_or_default().escape_debug().to_string();
    let facts = StoreFacts {
        product: format!("SkyWalking {version}").trim_end().to_owned(),
        layout: format!("GraphQL, trace queries v{}", if is_v2 { 2 } else { 1 }),
        clock_offset,
        ..StoreFacts::default()
    };
    // The server tells only today's offset, and a named zone knows summer time.
    let named = options.zone.clone().filter(|zone| zone.to_offset(Timestamp::now()) == offset);
    let zone = named.unwrap_or_else(|| TimeZone::fixed(offset));
    Ok(Some(Box::new(SkyWalking { http, zone, is_v2, facts })))
}

fn path(http: &Http) -> &'static str {
    if http.base.path().trim_end_matches('/').ends_with("/graphql") {
        "../graphql"
    } else {
        "graphql"
    }
}

/// Reads `+0530`, and the `530` of old servers.
fn offset_of(text: &str) -> Option<Offset> {
    let digits: i32 = text.parse().ok()?;
    Offset::from_seconds((digits / 100).checked_mul(3600)?.checked_add(digits % 100 * 60)?).ok()
}

impl Api for SkyWalking<'_> {
    fn facts(&self) -> StoreFacts {
        self.facts.clone()
    }

    fn tick(&self) -> Duration {
        Duration::from_secs(1)
    }

    /// Only BanyanDB has version 2 of the queries. It is written every 15 s, and needs no refresh.
    fn lag(&self) -> Lag {
        let refresh = if self.is_v2 { Duration::from_secs(15) } else { Lag::SKYWALKING.refresh };
        Lag { refresh, ..Lag::SKYWALKING }
    }

    fn search(&self, _service: &str, range: TimeRange) -> Result<Answer> {
        let local =
            |time: Time| self.zone.to_datetime(time.into()).strftime("%F %H%M%S").to_string();
        let (start, end) = (local(range.start), local(range.end.minus(self.tick())));
        let condition = json!({ "condition": {
            "queryDuration": { "start": start, "end": end, "step": "SECOND" },
            "traceState": "ALL",
            "queryOrder": "BY_START_TIME",
            "paging": { "pageNum": 1, "pageSize": LIMIT },
        } });
        let (field, wanted) = if self.is_v2 {
            ("queryTraces", SPANS)
        } else {
            ("queryBasicTraces", "segmentId start traceIds")
        };
        let query = format!(
            "query ($condition: TraceQueryCondition) {{ {field}(condition: $condition) {{ traces {{ {wanted} }} }} }}"
        );
        let rows = self.list(field, "traces", &query, &condition)?;
        let finds = if self.is_v2 {
            rows.iter().map(whole_trace).collect()
        } else {
            rows.iter().flat_map(listed_segment).collect()
        };
        Ok(Answer { finds, full: rows.len() >= LIMIT, ..Answer::default() })
    }

    fn trace(&self, id: &str, listed: &BTreeSet<Part>) -> Result<Vec<u8>> {
        let query =
            format!("query ($traceId: ID!) {{ queryTrace(traceId: $traceId) {{ {SPANS} }} }}");
        let spans = self.list("queryTrace", "spans", &query, &json!({ "traceId": id }))?;
        let sent: BTreeSet<_> = spans.iter().map(|it| Part::of(it["segmentId"].as_str())).collect();
        // The server stops at 200 segments by default, and does not say so.
        match listed.difference(&sent).count() {
            0 => Ok(document(&spans.into()).into()),
            missing => Err(self.http.error(
                Problem::Partial,
                format!("trace {id:?} lacks {missing} of its segments (see segmentQueryMaxSize)"),
            )),
        }
    }
}

impl SkyWalking<'_> {
    /// The list at `key` in the answer to a query of `field`.
    fn list(&self, field: &str, key: &str, query: &str, variables: &Value) -> Result<Vec<Value>> {
        let http = self.http;
        let reply =
            http.post(path(http), &[], &json!({ "query": query, "variables": variables }))?;
        let mut reply: Value = http.parse(&http.accept(reply)?)?;
        let list = reply.pointer_mut(&format!("/data/{field}/{key}")).map(Value::take);
        match (&reply["errors"][0], list) {
            (Value::Null, Some(Value::Array(list))) => Ok(list),
            (error, _) => {
                let words = http.quote(error["message"].as_str().unwrap_or_default());
                Err(http.error(Problem::Partial, format!("its {field} failed{words}")))
            }
        }
    }
}

fn whole_trace(trace: &Value) -> Find {
    let spans = || trace["spans"].as_array().into_iter().flatten();
    Find {
        parts: spans()
            .map(|it| Part::of((it["segmentId"].as_str(), it["spanId"].as_i64())))
            .collect(),
        period: period_of(spans().filter_map(|span| span["startTime"].as_i64()?.checked_mul(1000))),
        content: Content::Json(document(&trace["spans"])),
    }
}

fn listed_segment(row: &Value) -> impl Iterator<Item = Find> {
    let start =
        row["start"].as_str().and_then(|start| start.parse::<i64>().ok()?.checked_mul(1000));
    row["traceIds"].as_array().into_iter().flatten().filter_map(Value::as_str).map(move |id| Find {
        parts: vec![Part::of(row["segmentId"].as_str())],
        period: period_of(start),
        content: Content::Listed(id.to_owned()),
    })
}

/// A trace as `queryTrace` gives it.
fn document(spans: &Value) -> String {
    json!({ "data": { "queryTrace": { "spans": spans } } }).to_string()
}
