//! SkyWalking's GraphQL API. Version 1 lists segments, whose traces are then fetched by id.
//! Version 2, the only way into `BanyanDB` from 10.3, gives whole traces.

use std::{collections::BTreeSet, sync::Mutex, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};
use model::{Slug, Time, TimeRange, Warning};
use serde_json::{Value, json};

use super::{Answer, Api, Content, Find, Part, period_of};
use crate::{
    ReadOptions,
    formats::CALLS_METRIC,
    stores::{
        Lag, Result, StoreFacts, StoreOptions, call_counts,
        error::{Problem, ZIPKIN_API},
        fan_out::Drain,
        http::Http,
    },
    workers::lock,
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
    /// The services of the spans that it has given.
    traced: Mutex<BTreeSet<String>>,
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
    let now = time["currentTimestamp"]
        .as_i64()
        .and_then(|millis| Timestamp::from_millisecond(millis).ok());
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
    Ok(Some(Box::new(SkyWalking { http, zone, is_v2, facts, traced: Mutex::default() })))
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

    fn search(&self, _service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        // Both ends are included. But over BanyanDB, version 1 ends a search at the start of its
        // last second, so it is asked for one more.
        let last = if self.is_v2 { range.end.minus(self.tick()) } else { range.end };
        let [start, end] = [range.start, last].map(|time| self.local(time, "%F %H%M%S"));
        let condition = json!({ "condition": {
            "queryDuration": { "start": start, "end": end, "step": "SECOND" },
            "traceState": "ALL",
            "queryOrder": "BY_START_TIME",
            "paging": { "pageNum": 1, "pageSize": limit },
        } });
        let (field, wanted) = if self.is_v2 {
            ("queryTraces", SPANS)
        } else {
            ("queryBasicTraces", "segmentId start traceIds")
        };
        let query = format!(
            "query ($condition: TraceQueryCondition) {{ {field}(condition: $condition) {{ traces {{ {wanted} }} }} }}"
        );
        let rows = self.list(field, "/traces", &query, &condition)?;
        let finds = if self.is_v2 {
            self.note_services(rows.iter().filter_map(|row| row["spans"].as_array()).flatten());
            rows.iter().map(whole_trace).collect()
        } else {
            rows.iter().flat_map(listed_segment).collect()
        };
        Ok(Answer { finds, full: rows.len() >= limit, ..Answer::default() })
    }

    fn trace(&self, id: &str, listed: &BTreeSet<Part>, _: TimeRange) -> Result<Vec<u8>> {
        let query =
            format!("query ($traceId: ID!) {{ queryTrace(traceId: $traceId) {{ {SPANS} }} }}");
        let spans = self.list("queryTrace", "/spans", &query, &json!({ "traceId": id }))?;
        let sent: BTreeSet<_> =
            spans.iter().map(|span| Part::of(span["segmentId"].as_str())).collect();
        // Over BanyanDB a search lists the ids of its own rows, and only their number compares.
        let missing = if listed.is_disjoint(&sent) {
            listed.len().saturating_sub(sent.len())
        } else {
            listed.difference(&sent).count()
        };
        // The server stops at 200 segments by default, and does not say so.
        if missing > 0 {
            let problem = if sent.is_empty() { Problem::Partial } else { Problem::PastApiLimit };
            let cause =
                format!("trace {id:?} lacks {missing} of its segments (see segmentQueryMaxSize)");
            return Err(self.http.error(problem, cause));
        }
        self.note_services(spans.iter());
        Ok(document(&spans.into()).into())
    }

    fn finish(
        &self,
        range: TimeRange,
        options: &StoreOptions,
        drain: &mut Drain<'_, '_>,
        notices: &mut Vec<Warning>,
    ) -> Result<()> {
        let services = lock(&self.traced).clone();
        if services.is_empty() {
            let message = "SkyWalking's GraphQL showed no segment; it keeps spans from Zipkin's \
                           and OpenTelemetry's agents apart";
            notices.push(Warning::new(
                Slug::NoSegments,
                message,
                format!("for those, {ZIPKIN_API}"),
            ));
        }
        let Some(minutes) = call_counts::minutes_to_compare(options, range, self.http.now()) else {
            return Ok(());
        };
        let mut rows = Vec::new();
        for service in &services {
            let id = format!("{}.1", STANDARD.encode(service));
            let starts = (0..).map(|minute| minutes.start.plus(Duration::from_secs(60 * minute)));
            for (start, calls) in starts.zip(self.calls_each_minute(service, minutes)?) {
                let bucket = self.local(start, "%Y%m%d%H%M").parse().unwrap_or_default();
                rows.push(call_counts::row(&id, bucket, calls));
            }
        }
        call_counts::send(&rows, self.zone.clone(), drain)
    }
}

impl SkyWalking<'_> {
    fn local(&self, time: Time, format: &str) -> String {
        self.zone.to_datetime(time.into()).strftime(format).to_string()
    }

    fn note_services<'s>(&self, spans: impl Iterator<Item = &'s Value>) {
        let services: BTreeSet<_> = spans.filter_map(|span| span["serviceCode"].as_str()).collect();
        lock(&self.traced).extend(services.into_iter().map(str::to_owned));
    }

    /// The calls that the server counted for `service` in each of `minutes`. There are none if
    /// it knows neither the query of 9.5 and later nor the earlier one.
    fn calls_each_minute(&self, service: &str, minutes: TimeRange) -> Result<Vec<u64>> {
        let last = minutes.end.minus(Duration::from_secs(60));
        let [start, end] = [minutes.start, last].map(|time| self.local(time, "%F %H%M"));
        let variables = json!({
            "entity": { "scope": "Service", "serviceName": service, "normal": true },
            "duration": { "start": start, "end": end, "step": "MINUTE" },
        });
        let newer = format!("expression: {CALLS_METRIC:?}, entity: $entity");
        let older = format!("condition: {{ name: {CALLS_METRIC:?}, entity: $entity }}");
        for (field, arguments, outer, list) in [
            ("execExpression", newer, "results", "/results/0/values"),
            ("readMetricsValues", older, "values", "/values/values"),
        ] {
            let query = format!(
                "query ($entity: Entity!, $duration: Duration!) {{ \
                 {field}({arguments}, duration: $duration) {{ {outer} {{ values {{ value }} }} }} }}"
            );
            let number = |point: &Value| {
                let value = &point["value"];
                value.as_u64().or_else(|| value.as_str()?.parse().ok()).unwrap_or(0)
            };
            match self.list(field, list, &query, &variables) {
                Ok(points) => return Ok(points.iter().map(number).collect()),
                Err(error) if matches!(error.problem, Problem::Partial | Problem::Refused) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Vec::new())
    }

    /// The list at `pointer` in the answer to a query of `field`.
    fn list(
        &self,
        field: &str,
        pointer: &str,
        query: &str,
        variables: &Value,
    ) -> Result<Vec<Value>> {
        let http = self.http;
        let reply =
            http.post(path(http), &[], &json!({ "query": query, "variables": variables }))?;
        let mut reply: Value = http.parse(&http.accept(reply)?)?;
        let list = reply.pointer_mut(&format!("/data/{field}{pointer}")).map(Value::take);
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
            .map(|span| Part::of((span["segmentId"].as_str(), span["spanId"].as_i64())))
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
