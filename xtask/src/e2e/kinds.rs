//! The part `kinds`: for gRPC, Dubbo, Kafka, RabbitMQ and GraphQL, what `spancov run` reports is
//! what the handlers logged.

mod system;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use self::system::{HandlerRun, System};
use super::step;
use crate::in_repository;
use crate::loopback::free_address;
use crate::scratch::Scratch;
use crate::servers::{Kafka, RabbitMq};
use crate::shop::{Suite, figures, maven};
use crate::spancov::{Report, Spancov, endpoint_name, list, same_lines};

const SOURCES: &str = "testdata/shop-kinds";

/// The endpoints that the services have and that no test reaches.
const UNCOVERED: [&str; 5] = [
    "storefront GRAPHQL Query.bestseller",
    "warehouse DUBBO shop.contracts.Shipping/daysToDeliver",
    "warehouse GRPC shop.v1.Stock/Release",
    "warehouse KAFKA returns",
    "warehouse RABBITMQ reminders",
];

/// No HTTP call joins these two services, so their edge comes from the other kinds.
const EDGE: (&str, &str) = ("storefront", "warehouse");

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let project = step("Maven builds the services", || {
        maven::install_integration(scratch)?;
        System::build(scratch)
    })?;
    let (kafka, rabbit) =
        step("the brokers start", || Ok((Kafka::start(scratch)?, RabbitMq::start(scratch)?)))?;
    let collector = free_address()?;
    let mut system = step("the services start", || {
        System::start(scratch, &project, collector, kafka.address, rabbit.address)
    })?;

    let (sources, listen) = (in_repository(SOURCES).display().to_string(), collector.to_string());
    let mut check = |maven_arguments: &[&str]| {
        let mut suite = maven::command(&project.join("suite"));
        suite.arg("test").args(system.url_properties()).args(maven_arguments);
        let report = spancov.run_around(&["--source", &sources, "--listen", &listen], &suite)?;
        same_lines(&expected_figures(&system.take_log()?), &figures(&report.0))?;
        has_uncovered_endpoints_and_edge(&report)
    };
    step("one test at a time", || check(&[]))?;
    step("all tests at once", || check(&[Suite::IN_PARALLEL]))
}

/// The lines of [`figures`] that the handlers' log calls for.
fn expected_figures(log: &[HandlerRun]) -> BTreeSet<String> {
    let mut hits = BTreeMap::<_, usize>::new();
    let mut lines = BTreeSet::new();
    for HandlerRun { endpoint, test } in log {
        *hits.entry(endpoint).or_default() += 1;
        lines.insert(format!("{endpoint} by {test}"));
    }
    lines.insert(format!("{} covered", hits.len()));
    lines.extend(hits.iter().map(|(endpoint, hits)| format!("{endpoint} {hits} times")));
    lines
}

fn has_uncovered_endpoints_and_edge(Report(report): &Report) -> Result<()> {
    let uncovered = list(&report["endpoints"]).iter().filter(|endpoint| endpoint["hits"] == 0);
    same_lines(&UNCOVERED.map(str::to_owned).into(), &uncovered.map(endpoint_name).collect())?;
    let edges = list(&report["edges"]);
    let has_edge = edges.iter().any(|edge| edge["from"] == EDGE.0 && edge["to"] == EDGE.1);
    ensure!(has_edge, "no edge leads from the storefront to the warehouse: {edges:?}");
    Ok(())
}
