//! Writes traffic into OpenSearch as SkyWalking's server (OAP) would: its templates, aliases, daily
//! indices, ids and documents. It follows the server's source; `e2e/skywalking.rs` runs the server.

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use prost::Message;
use serde_json::{Value, json};

use crate::servers::{Document, Node};
use crate::traffic::skywalking::{component, endpoint_name, segment};
use crate::traffic::{Request, Trace};

const NAMESPACE: &str = "sw";
const SEGMENTS: &str = "segment";
const RELATIONS: &str = "endpoint_relation_server_side";

const SECOND: &str = "%Y%m%d%H%M%S";
const MINUTE: &str = "%Y%m%d%H%M";
const HOUR: &str = "%Y%m%d%H";
const DAY: &str = "%Y%m%d";

/// Where metric tables live.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// 8.5 to 9.1: relations have indices of their own.
    Separate,
    /// From 9.2: all share `metrics-all`. As from 10.2, most fields cannot be sorted or aggregated.
    Merged,
}

pub(super) struct Oap<'a> {
    pub(super) store: &'a Node,
    pub(super) layout: Layout,
    /// The zone of time buckets and index names, which the server stores nowhere.
    pub(super) zone: TimeZone,
}

impl Oap<'_> {
    pub(super) fn write_segments(&self, traces: &[Trace]) -> Result<()> {
        let keyword = self.keyword();
        let mappings = json!({
            "_source": {"excludes": ["tags"]},
            "properties": {
                "segment_id": keyword, "trace_id": keyword, "tags": keyword,
                "service_id": keyword, "service_instance_id": keyword, "endpoint_id": keyword,
                "start_time": {"type": "long"}, "time_bucket": {"type": "long"},
                "latency": {"type": "integer"}, "is_error": {"type": "integer"},
                "data_binary": {"type": "binary"},
            },
        });
        self.put_template(SEGMENTS, 3, &mappings)?;

        let mut documents = Vec::new();
        for trace in traces {
            for (position, request) in trace.requests.iter().enumerate() {
                let (segment, endpoint) = (segment(trace, position), Endpoint::of(request));
                let source = json!({
                    "segment_id": segment.id,
                    "trace_id": segment.trace_id,
                    "service_id": endpoint.service,
                    "service_instance_id": format!("{}_{}", endpoint.service, encode(&segment.instance)),
                    "endpoint_id": endpoint.id(),
                    "start_time": request.start.as_millisecond(),
                    "time_bucket": self.bucket(request.start, SECOND)?,
                    "latency": 40,
                    "is_error": 0,
                    "tags": [format!("http.method={}", request.method)],
                    "data_binary": encode(segment.encode_to_vec()),
                });
                let index = self.index(SEGMENTS, request.start)?;
                documents.push(Document { index, id: segment.id, source });
            }
        }
        self.store.load(&documents)
    }

    /// Writes a relation row for each request's minute, hour and day, among rows of other tables
    /// that name the same endpoints and must not count.
    pub(super) fn write_metrics(&self, traces: &[Trace]) -> Result<()> {
        self.put_metric_templates()?;
        let mut documents = Vec::new();
        for trace in traces {
            let mut upstream = Endpoint::user();
            for request in &trace.requests {
                let callee = Endpoint::of(request);
                let relation = json!({
                    "entity_id": upstream.relation_to(&callee),
                    "source_endpoint": upstream.id(),
                    "dest_endpoint": callee.id(),
                    "component_id": component(request),
                });
                for step in [MINUTE, HOUR, DAY] {
                    documents.push(self.metric(RELATIONS, request.start, step, &relation)?);
                }
                if request.route.is_some() {
                    let calls = |entity| json!({"entity_id": entity, "total": 1, "value": 1});
                    for (table, row) in [
                        ("endpoint_cpm", calls(callee.id())),
                        ("endpoint_relation_cpm", calls(upstream.relation_to(&callee))),
                    ] {
                        documents.push(self.metric(table, request.start, MINUTE, &row)?);
                    }
                }
                upstream = callee;
            }
        }
        // The server merges rows of the same id before it writes them.
        documents.sort_by(|left, right| left.id.cmp(&right.id));
        documents.dedup_by(|left, right| left.id == right.id);
        self.store.load(&documents)
    }

    fn put_metric_templates(&self) -> Result<()> {
        let keyword = self.keyword();
        let stored = |kind| json!({"type": kind, "index": false});
        let mappings = json!({"properties": {
            "entity_id": {"type": "keyword"}, "time_bucket": {"type": "long"},
            "source_endpoint": keyword, "dest_endpoint": keyword, "component_id": stored("integer"),
        }});
        let mut shared = mappings.clone();
        shared["properties"]["metric_table"] = json!({"type": "keyword"});
        shared["properties"]["total"] = stored("long");
        shared["properties"]["value"] = json!({"type": "long"});
        if self.layout == Layout::Separate {
            self.put_template(RELATIONS, 1, &mappings)?;
        }
        self.put_template(self.physical_table("endpoint_cpm"), 1, &shared)
    }

    fn metric(&self, table: &str, time: Timestamp, step: &str, row: &Value) -> Result<Document> {
        let (physical, bucket) = (self.physical_table(table), self.bucket(time, step)?);
        let mut id = format!("{bucket}_{}", row["entity_id"].as_str().unwrap_or_default());
        let mut source = row.clone();
        source["time_bucket"] = bucket.into();
        if physical != table {
            id = format!("{table}_{id}");
            source["metric_table"] = table.into();
        }
        Ok(Document { index: self.index(physical, time)?, id, source })
    }

    fn physical_table(&self, table: &str) -> &'static str {
        match self.layout {
            Layout::Merged => "metrics-all",
            Layout::Separate if table == RELATIONS => RELATIONS,
            Layout::Separate => "metrics-cpm",
        }
    }

    fn put_template(&self, table: &str, shards: u32, mappings: &Value) -> Result<()> {
        let name = format!("{NAMESPACE}_{table}");
        let template = json!({
            "index_patterns": [format!("{name}-*")],
            "template": {
                "aliases": {&name: {}},
                "settings": {"number_of_shards": shards, "number_of_replicas": 0},
                "mappings": mappings,
            },
        });
        let path = format!("/_index_template/{name}");
        self.store.http.send("PUT", &path, &template.to_string()).map(drop)
    }

    fn keyword(&self) -> Value {
        json!({"type": "keyword", "doc_values": self.layout == Layout::Separate})
    }

    fn index(&self, table: &str, time: Timestamp) -> Result<String> {
        Ok(format!("{NAMESPACE}_{table}-{}", self.bucket(time, DAY)?))
    }

    fn bucket(&self, time: Timestamp, step: &str) -> Result<u64> {
        Ok(self.zone.to_datetime(time).strftime(step).to_string().parse()?)
    }
}

/// The two encoded halves of an endpoint's id.
struct Endpoint {
    service: String,
    name: String,
}

impl Endpoint {
    fn of(request: &Request) -> Self {
        Self {
            service: format!("{}.1", encode(request.service)),
            name: encode(endpoint_name(request)),
        }
    }

    /// Stands for every caller that has no agent.
    fn user() -> Self {
        Self { service: format!("{}.0", encode("User")), name: encode("User") }
    }

    fn id(&self) -> String {
        format!("{}_{}", self.service, self.name)
    }

    fn relation_to(&self, callee: &Self) -> String {
        format!("{}-{}-{}-{}", self.service, self.name, callee.service, callee.name)
    }
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_STANDARD.encode(bytes)
}
