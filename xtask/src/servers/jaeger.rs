//! Jaeger's collector, writing to OpenSearch.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::OpenSearch;
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;
use crate::tools;

const PACKAGES: &[&str] = &["jaeger=1.31.0"];

const SPANS_PER_REQUEST: usize = 1000;

pub(crate) struct JaegerCollector<'a> {
    store: &'a OpenSearch,
    zipkin: Http,
    process: Process,
}

impl<'a> JaegerCollector<'a> {
    /// Starts a collector with further `flags`, such as those that choose the storage layout.
    pub(crate) fn start(scratch: &Scratch, store: &'a OpenSearch, flags: &[&str]) -> Result<Self> {
        let (admin, zipkin) = (Http(free_address()?), Http(free_address()?));
        let mut command = Command::new(tools::install(PACKAGES)?.join("bin/jaeger-collector"));
        command
            .env("SPAN_STORAGE_TYPE", "elasticsearch")
            .arg(format!("--es.server-urls={}", store.http.url()))
            // Left to itself, Jaeger takes OpenSearch 2 for Elasticsearch 2.
            .arg("--es.version=7")
            .args(["--es.num-shards=2", "--es.num-replicas=0"])
            // A full queue drops spans without telling the sender.
            .arg("--collector.queue-size=1000000")
            // Any listener that is not named here would be open on every interface.
            .arg(format!("--admin.http.host-port={}", admin.0))
            .arg(format!("--collector.zipkin.host-port={}", zipkin.0))
            .arg(format!("--collector.grpc-server.host-port={}", free_address()?))
            .arg(format!("--collector.http-server.host-port={}", free_address()?))
            .args(flags);
        let process = Process::spawn(&mut command, &scratch.log("jaeger-collector"))?;
        process.wait_until(|| admin.get("/"))?;
        process.wait_until(|| zipkin.send("POST", "/api/v2/spans", "[]"))?;
        Ok(Self { store, zipkin, process })
    }

    /// Sends Zipkin v2 spans, as this version has no OTLP receiver, and waits until all of them
    /// can be searched.
    pub(crate) fn send(&self, spans: &[Value]) -> Result<()> {
        let stored = || self.store.count("*jaeger-span-*");
        let expected = stored()? + spans.len();
        for batch in spans.chunks(SPANS_PER_REQUEST) {
            self.zipkin.send("POST", "/api/v2/spans", &serde_json::to_string(batch)?)?;
        }
        self.process.wait_until(|| {
            let stored = stored()?;
            ensure!(stored == expected, "the store holds {stored} spans, not {expected}");
            Ok(())
        })
    }
}
