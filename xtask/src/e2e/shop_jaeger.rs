//! The part `shop-jaeger`: a store between the agents and the report changes nothing.

use anyhow::Result;

use super::step;
use crate::in_repository;
use crate::scratch::Scratch;
use crate::servers::{JaegerCollector, Node};
use crate::shop::{SOURCES, recording};
use crate::spancov::Spancov;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let store = step("OpenSearch starts", || Node::opensearch(scratch))?;
    step("Jaeger stores the recording", || {
        JaegerCollector::start(scratch, &store, &[])?.send(&recording::zipkin_spans()?)
    })?;
    step("the store gives the report that the recording gives", || {
        let config = in_repository(SOURCES).join("spancov.toml").display().to_string();
        let from_file = spancov.report(&["--config", &config])?;
        let from_store = spancov.report(&["--config", &config, "--traces", &store.http.url()])?;
        from_store.equals(&from_file, &[])
    })
}
