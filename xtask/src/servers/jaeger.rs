//! Jaeger's collector and query service, over OpenSearch.

use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::Node;
use super::zipkin::post_spans;
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;
use crate::tools;

const PACKAGES: &[&str] = &["jaeger=1.31.0"];

const SPANS: &str = "*jaeger-span-*";

pub(crate) struct JaegerCollector<'a> {
    store: &'a Node,
    zipkin: Http,
    _process: Process,
}

impl<'a> JaegerCollector<'a> {
    /// Starts a collector with further `flags`, such as those that choose the storage layout.
    pub(crate) fn start(scratch: &Scratch, store: &'a Node, flags: &[&str]) -> Result<Self> {
        let zipkin = Http(free_address()?);
        let mut command = program("jaeger-collector", store)?;
        command
            .args(["--es.num-shards=2", "--es.num-replicas=0"])
            // A full queue drops spans without telling the sender.
            .arg("--collector.queue-size=1000000")
            .arg(format!("--collector.zipkin.host-port={}", zipkin.0))
            .arg(format!("--collector.grpc-server.host-port={}", free_address()?))
            .arg(format!("--collector.http-server.host-port={}", free_address()?))
            .args(flags);
        let process = Process::spawn(&mut command, &scratch.log("jaeger-collector"))?;
        process.wait_until(|| zipkin.send("POST", "/api/v2/spans", "[]"))?;
        Ok(Self { store, zipkin, _process: process })
    }

    /// Sends Zipkin v2 spans, as this version has no OTLP receiver, and waits until all of them
    /// can be searched.
    pub(crate) fn send(&self, spans: &[Value]) -> Result<()> {
        let expected = self.store.count(SPANS)? + spans.len();
        post_spans(self.zipkin, spans)?;
        self.store.wait_for(SPANS, expected)
    }
}

pub(crate) struct JaegerQuery {
    pub(crate) http: Http,
    _process: Process,
}

impl JaegerQuery {
    pub(crate) fn start(scratch: &Scratch, store: &Node, flags: &[&str]) -> Result<Self> {
        let http = Http(free_address()?);
        let mut command = program("jaeger-query", store)?;
        command
            // It would trace itself, to an agent's default port.
            .env("JAEGER_DISABLED", "true")
            .arg(format!("--query.http-server.host-port={}", http.0))
            .arg(format!("--query.grpc-server.host-port={}", free_address()?))
            .args(flags);
        let process = Process::spawn(&mut command, &scratch.log("jaeger-query"))?;
        process.wait_until(|| http.get("/api/v3/services"))?;
        Ok(Self { http, _process: process })
    }
}

/// Any listener that is not given an address would be open on every interface.
fn program(name: &str, store: &Node) -> Result<Command> {
    let mut command = Command::new(tools::install(PACKAGES)?.join("bin").join(name));
    command
        .env("SPAN_STORAGE_TYPE", "elasticsearch")
        .arg(format!("--es.server-urls={}", store.http.url()))
        // Left to itself, Jaeger takes OpenSearch 2 for Elasticsearch 2.
        .arg("--es.version=7")
        .arg(format!("--admin.http.host-port={}", free_address()?));
    Ok(command)
}
