//! `cargo xtask e2e`: the product against real servers, in named parts.

mod audit;
mod bikes;
mod browser;
mod depth;
mod exports;
mod frameworks;
mod impact;
mod kinds;
mod lines;
mod listeners;
mod recipes;
mod routing;
mod selection;
mod shop;
mod shop_jaeger;
mod skywalking;
mod skywalking_agent;
mod stores;

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::parts::{Binary, Choice, Part};
use crate::scratch::Scratch;
use crate::spancov::Spancov;

type Run = fn(&Spancov, &Scratch) -> Result<()>;

const PARTS: &[Part<Run>] = &[
    Part {
        name: "stores",
        about: "Jaeger's and SkyWalking's indices in a real OpenSearch",
        run: stores::run,
    },
    Part {
        name: "stores-opensearch-3",
        about: "The part `stores` on OpenSearch 3",
        run: stores::on_opensearch_3,
    },
    Part {
        name: "skywalking",
        about: "SkyWalking's agent and server over OpenSearch, read as soon as the tests end",
        run: skywalking::run,
    },
    Part {
        name: "skywalking-every-way",
        about: "The same, with each run measured by both commands through both interfaces",
        run: skywalking::in_every_way,
    },
    Part {
        name: "skywalking-elasticsearch",
        about: "The part `skywalking` over Elasticsearch 7",
        run: skywalking::over_elasticsearch,
    },
    Part {
        name: "skywalking-agent",
        about: "SkyWalking's Java agent, reporting to the collector",
        run: skywalking_agent::run,
    },
    Part {
        name: "browser",
        about: "The HTML report and the pictures in a real Chromium",
        run: browser::run,
    },
    Part {
        name: "listeners",
        about: "The JVM integration under real JUnit, TestNG, Surefire, Chromium and Firefox",
        run: listeners::run,
    },
    Part {
        name: "recipes",
        about: "Unchanged Maven and Gradle suites, Cucumber, REST Assured and Spring Boot's tracing",
        run: recipes::run,
    },
    Part {
        name: "shop",
        about: "Selenium, Playwright and pytest against the shop, under `spancov run`",
        run: shop::run,
    },
    Part {
        name: "bikes",
        about: "A system in Go, Python and Node.js under `spancov run`, with no config",
        run: bikes::run,
    },
    Part {
        name: "kinds",
        about: "gRPC, Dubbo, Kafka, RabbitMQ and GraphQL on real brokers, under `spancov run`",
        run: kinds::run,
    },
    Part {
        name: "shop-jaeger",
        about: "The shop's recording through a real Jaeger into OpenSearch",
        run: shop_jaeger::run,
    },
    Part {
        name: "lines",
        about: "JaCoCo's agents in the shop, and `spancov faults run` raising its line coverage",
        run: lines::run,
    },
    Part {
        name: "impact",
        about: "Seeded faults in the shop: `spancov impact` chooses every test that fails",
        run: impact::run,
    },
    Part {
        name: "selection",
        about: "Each filter in the real Maven, Gradle, Cucumber, pytest and Playwright",
        run: selection::run,
    },
    Part {
        name: "exports",
        about: "Each export in a real consumer, and the GitHub Action",
        run: exports::run,
    },
    Part {
        name: "routing",
        about: "The scan of every kind of route against running Spring applications",
        run: routing::samples,
    },
    Part {
        name: "frameworks",
        about: "The scan of awkward samples against their running frameworks' own routes",
        run: frameworks::run,
    },
    Part {
        name: "shop-mappings",
        about: "The scan of the shop against its own Actuators",
        run: routing::shop,
    },
    Part {
        name: "audit",
        about: "Operations from the audit log of a real Kubernetes API server",
        run: audit::run,
    },
    Part {
        name: "conformance",
        about: "One run through Jaeger's and Zipkin's APIs and each layout of spans",
        run: stores::conformance::run,
    },
    Part {
        name: "elasticsearch",
        about: "Elasticsearch 7, 8 and 9 with read-only users, behind TLS",
        run: stores::elasticsearch::run,
    },
    Part {
        name: "upgrade",
        about: "One of the shop's services is upgraded between and during tests",
        run: depth::upgrade,
    },
    Part {
        name: "reference",
        about: "Schemathesis drives the shop, as the suite's upper bound",
        run: depth::reference,
    },
];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    binary: Binary,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let parts = options.choice.among(PARTS)?;
    if parts.is_empty() {
        return Ok(());
    }
    let spancov = options.binary.or(Spancov::build)?;

    let (mut passed, mut failed) = (0, Vec::new());
    for part in parts {
        println!("{}: {}", part.name, part.about);
        match Scratch::with(part.name, |scratch| (part.run)(&spancov, scratch)) {
            Ok(()) => passed += 1,
            Err(error) => {
                eprintln!("{} FAILED: {error:#}", part.name);
                failed.push(part.name);
            }
        }
    }
    println!("e2e: {passed} passed, {} failed", failed.len());
    ensure!(failed.is_empty(), "these parts failed: {}", failed.join(", "));
    Ok(())
}

/// Runs one step of a part, and names it in the output and in its error.
pub(crate) fn step<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let value = work().with_context(|| name.to_owned())?;
    println!("  ok {:5.1} s  {name}", start.elapsed().as_secs_f64());
    Ok(value)
}
