//! Zipkin's server, over OpenSearch.

use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use super::node::{Node, java_home};
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;
use crate::tools;

const SPANS_PER_REQUEST: usize = 1000;

pub(crate) struct Zipkin {
    pub(crate) http: Http,
    _process: Process,
}

impl Zipkin {
    /// Starts a server, sends it `spans`, and waits until all of them can be searched.
    pub(crate) fn holding(scratch: &Scratch, store: &Node, spans: &[Value]) -> Result<Self> {
        let http = Http(free_address()?);
        let mut command = Command::new(java_home()?.join("bin/java"));
        command
            .envs([("STORAGE_TYPE", "elasticsearch"), ("ES_HOSTS", &store.http.url())])
            .envs([("ES_INDEX_SHARDS", "2"), ("ES_INDEX_REPLICAS", "0"), ("ES_TIMEOUT", "120000")])
            .args(["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-jar"])
            .arg(tools::maven("io.zipkin:zipkin-server:3.5.1:jar:exec")?)
            .arg(format!("--armeria.ports[0].ip={}", http.0.ip()))
            .arg(format!("--armeria.ports[0].port={}", http.0.port()))
            .args(["--armeria.ports[0].protocols[0]=http", "--zipkin.query.timeout=120s"]);
        let process = Process::spawn(&mut command, &scratch.log("zipkin"))?;
        process.wait_until(|| http.get("/health"))?;
        post_spans(http, spans)?;
        store.wait_for("zipkin-span-*", spans.len())?;
        Ok(Self { http, _process: process })
    }
}

/// Sends spans to Zipkin, or to whatever takes its format.
pub(super) fn post_spans(server: Http, spans: &[Value]) -> Result<()> {
    for batch in spans.chunks(SPANS_PER_REQUEST) {
        server.send("POST", "/api/v2/spans", &serde_json::to_string(batch)?)?;
    }
    Ok(())
}
