//! Jaeger's query service: the API of its UI, and version 3 where that one has no search.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use jiff::Timestamp;
use model::{Slug, Time, TimeRange, Warning};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{Answer, Api, Content, Find, Part, period_of};
use crate::{
    ReadOptions,
    formats::is_cut_warning,
    stores::{Result, StoreFacts, error::Problem, http::Http},
};

/// How far back Jaeger looks for services in Elasticsearch, unless it is set otherwise.
const SERVICES_LOOKBACK: Duration = Duration::from_secs(72 * 3600);

struct Jaeger<'a> {
    http: &'a Http,
    services: Vec<String>,
    is_v3: bool,
}

pub(super) fn probe<'a>(http: &'a Http, _: &ReadOptions) -> Result<Option<Box<dyn Api + 'a>>> {
    for (path, key, is_v3) in
        [("api/services", "data", false), ("api/v3/services", "services", true)]
    {
        let reply = http.get(path, &[])?;
        // This is Jaeger, and its storage fails.
        if reply.status == 500 && reply.mentions("\"msg\"") {
            return http.accept(reply).map(|_| None);
        }
        let reply = reply.value();
        // Version 3 leaves out an empty list.
        let is_empty = is_v3 && reply.as_object().is_some_and(serde_json::Map::is_empty);
        let listed = reply.get(key).or(is_empty.then_some(&Value::Null));
        if let Some(Ok(services)) = listed.map(Option::<Vec<String>>::deserialize) {
            refuse_errors(http, &reply["errors"][0])?;
            return Ok(Some(Box::new(Jaeger {
                http,
                services: services.unwrap_or_default(),
                is_v3,
            })));
        }
    }
    Ok(None)
}

impl Api for Jaeger<'_> {
    fn facts(&self) -> StoreFacts {
        let layout = if self.is_v3 { "query API v3" } else { "query API v1" }.to_owned();
        StoreFacts { product: "Jaeger".to_owned(), layout, ..StoreFacts::default() }
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(1)
    }

    fn services(&self) -> Vec<String> {
        self.services.clone()
    }

    fn prepare(&self, range: TimeRange, notices: &mut Vec<Warning>) {
        if range.end < Time::from(Timestamp::now()).minus(SERVICES_LOOKBACK) {
            notices.push(Warning::new(
                Slug::JaegerServicesLookback,
                format!("{} may not list services that have been silent for 72 hours", self.http.name),
                "if one lacks spans, raise Jaeger's max-span-age or read its Elasticsearch directly",
            ));
        }
    }

    fn search(&self, service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        if self.is_v3 {
            self.search_v3(service, range, limit)
        } else {
            self.search_v1(service, range, limit)
        }
    }
}

impl Jaeger<'_> {
    fn search_v1(&self, service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        #[derive(Deserialize)]
        struct Traces {
            data: Option<Vec<Box<RawValue>>>,
            #[serde(default)]
            errors: Value,
        }
        #[derive(Deserialize)]
        struct Trace {
            spans: Vec<Span>,
            #[serde(default)]
            processes: BTreeMap<String, Value>,
        }
        #[derive(Deserialize)]
        struct Span {
            #[serde(rename = "traceID")]
            trace: String,
            #[serde(rename = "spanID")]
            id: String,
            #[serde(rename = "startTime", default)]
            start: i64,
            warnings: Option<Vec<String>>,
        }

        let http = self.http;
        let [start, end] = [range.start, range.end].map(|time| time.micros().to_string());
        let most = limit.to_string();
        let query = [("service", service), ("start", &start), ("end", &end), ("limit", &most)];
        let traces: Traces = http.parse(&http.accept(http.get("api/traces", &query)?)?)?;
        refuse_errors(http, &traces.errors[0])?;
        let mut answer = Answer::default();
        for json in traces.data.unwrap_or_default() {
            let Trace { spans, processes } = http.parse(json.get().as_bytes())?;
            let warnings = spans.iter().flat_map(|span| span.warnings.iter().flatten());
            refuse_cut_trace(http, warnings.map(String::as_str))?;
            let services = processes.values().filter_map(|process| process["serviceName"].as_str());
            answer.services.extend(services.filter(|name| !name.is_empty()).map(str::to_owned));
            answer.finds.push(Find {
                parts: spans
                    .iter()
                    .map(|span| Part::of((&span.trace, &span.id, span.start)))
                    .collect(),
                period: period_of(spans.iter().map(|span| span.start)),
                content: Content::Json(json.get().to_owned()),
            });
        }
        answer.full = answer.finds.len() >= limit;
        Ok(answer)
    }

    fn search_v3(&self, service: &str, range: TimeRange, limit: usize) -> Result<Answer> {
        let http = self.http;
        let [start, end, most] =
            [range.start.to_string(), range.end.to_string(), limit.to_string()];
        // The parameters were renamed, and each version skips the names that it does not know.
        let query = [
            ("query.serviceName", service),
            ("query.startTimeMin", &start),
            ("query.startTimeMax", &end),
            ("query.searchDepth", &most),
            ("query.service_name", service),
            ("query.start_time_min", &start),
            ("query.start_time_max", &end),
            ("query.search_depth", &most),
            ("query.num_traces", &most),
        ];
        let reply = http.get("api/v3/traces", &query)?;
        if reply.status == 404 && reply.mentions("No traces found") {
            return Ok(Answer::default());
        }
        // A piece of the answer is a resource's spans. They are gathered by trace, as the limit is.
        let mut traces = BTreeMap::<String, Vec<Value>>::new();
        // Older servers stream a document for each trace, and an error may be the last.
        for document in serde_json::Deserializer::from_slice(&http.accept(reply)?).into_iter() {
            let mut document: Value = document.map_err(|error| http.unexpected(&error))?;
            refuse_errors(http, &document["error"])?;
            let Some(Value::Array(resources)) =
                document.pointer_mut("/result/resourceSpans").map(Value::take)
            else {
                continue;
            };
            for resource in resources {
                refuse_cut_trace(http, spans_of(&resource).flat_map(warnings_of))?;
                let trace = spans_of(&resource).next().map(|span| span["traceId"].to_string());
                traces.entry(trace.unwrap_or_default()).or_default().push(resource);
            }
        }
        let ids: HashSet<_> = traces
            .values()
            .flatten()
            .flat_map(spans_of)
            .map(|span| span["traceId"].as_str())
            .collect();
        let full = ids.len() >= limit;
        let services =
            traces.values().flatten().filter_map(service_of).map(str::to_owned).collect();
        Ok(Answer { finds: traces.values().map(|trace| find_of(trace)).collect(), full, services })
    }
}

fn find_of(resources: &[Value]) -> Find {
    let spans = || resources.iter().flat_map(spans_of);
    let start = |span: &Value| {
        let nanos = &span["startTimeUnixNano"];
        nanos.as_i64().or_else(|| nanos.as_str()?.parse().ok()).unwrap_or_default() / 1000
    };
    let part =
        |span: &Value| Part::of((span["traceId"].as_str(), span["spanId"].as_str(), start(span)));
    Find {
        parts: spans().map(part).collect(),
        period: period_of(spans().map(start)),
        content: Content::Json(serde_json::json!({ "resourceSpans": resources }).to_string()),
    }
}

fn spans_of(resource: &Value) -> impl Iterator<Item = &Value> {
    let scopes = ["scopeSpans", "instrumentationLibrarySpans"].map(|key| resource[key].as_array());
    scopes.into_iter().flatten().flatten().filter_map(|scope| scope["spans"].as_array()).flatten()
}

fn service_of(resource: &Value) -> Option<&str> {
    let attributes = resource["resource"]["attributes"].as_array()?;
    let name = attributes.iter().find(|attribute| attribute["key"] == "service.name")?;
    name["value"]["stringValue"].as_str().filter(|name| !name.is_empty())
}

/// Version 3 has no field for a span's warnings, and puts them in an attribute.
fn warnings_of(span: &Value) -> impl Iterator<Item = &str> {
    let attributes = span["attributes"].as_array().into_iter().flatten();
    let lists = attributes.filter(|attribute| attribute["key"] == "@jaeger@warnings");
    let values = lists.filter_map(|list| list["value"]["arrayValue"]["values"].as_array());
    values.flatten().filter_map(|value| value["stringValue"].as_str())
}

fn refuse_cut_trace<'w>(http: &Http, mut warnings: impl Iterator<Item = &'w str>) -> Result<()> {
    let Some(warning) = warnings.find(|warning| is_cut_warning(warning)) else { return Ok(()) };
    let cause = format!("Jaeger cut a trace at its max_trace_size{}", http.quote(warning));
    Err(http.error(Problem::PastApiLimit, cause))
}

fn refuse_errors(http: &Http, error: &Value) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    let words = error["msg"].as_str().or(error["message"].as_str()).unwrap_or_default();
    Err(http.error(Problem::Partial, format!("Jaeger reported an error{}", http.quote(words))))
}
