//! The parts `upgrade` and `reference`, on the running shop.

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::step;
use crate::loopback::{Http, free_address};
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, SOURCES, Shop, Suite};
use crate::spancov::{Spancov, endpoint_name as name, list, same_lines, text};
use crate::{in_repository, process};

const SCHEMATHESIS: &str = "schemathesis==4.32.5";

/// `stock` goes from version 1 to 2. Only the gateway is moved over to the new one, so its other
/// callers never meet it.
pub(super) fn upgrade(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let (build, suite) =
        step("Maven builds the shop", || Ok((Build::cached()?, Suite::prepare(scratch)?)))?;
    let collector = free_address()?;
    let instances: Vec<_> = Instance::of_each_service(&build, collector)?
        .into_iter()
        .map(|one| versioned(one, "1"))
        .collect();
    let of = |service| {
        instances.iter().find(|one| one.service == service).cloned().context("no such service")
    };
    let mut shop = step("the services start", || Shop::start(scratch, instances.clone()))?;
    let sources = in_repository(SOURCES).display().to_string();
    let phase = |shop: &Shop, label: &str, tests: &str| {
        step(&format!("tests {label} the upgrade"), || {
            let arguments = [
                "--source",
                &sources,
                "--listen",
                &collector.to_string(),
                "--tagged-only",
                "--suite",
                label,
            ];
            // The two versions share no state, which a test may notice.
            let mut maven = suite.command(shop);
            maven.args([&format!("-Dtest={tests}"), "-Dmaven.test.failure.ignore=true"]);
            scratch.write(
                &format!("{label}.json"),
                &spancov.run_around(&arguments, &maven)?.0.to_string(),
            )
        })
    };
    let before = phase(&shop, "before", "BrowseTest,CheckoutTest#paysByCard")?;

    let (new, mut gateway) =
        (Instance { address: free_address()?, ..versioned(of("stock")?, "2") }, of("gateway")?);
    gateway.environment.insert("SHOP_STOCK_URL".into(), Http(new.address).url());
    shop.running.retain(|one| one.instance.service != "gateway");
    step("version 2 starts beside version 1", || shop.add(scratch, vec![new, gateway]))?;
    let during = phase(&shop, "during", "BrowseTest,CheckoutTest#paysByCard")?;

    let old = of("stock")?.address;
    shop.running.retain(|one| one.instance.address != old);
    let after = phase(&shop, "after", "BrowseTest")?;

    let merged = spancov.run(
        &["merge", &before, &during, &after, "-o", "json", "--fail-under", "upgrade=100"],
        1,
    )?;
    let merged: Value = serde_json::from_slice(&merged.stdout)?;
    let pairs =
        list(&merged["edges"]).iter().filter(|edge| edge["to"] == "stock").flat_map(|edge| {
            list(&edge["versions"]).iter().map(|pair| {
                let met = if pair["hits"] == 0 { "never met" } else { "met" };
                format!(
                    "{} {} {met} stock {}",
                    text(&edge["from"]),
                    text(&pair["from"]),
                    text(&pair["to"])
                )
            })
        });
    let expected = [
        "catalog 1 met stock 1",
        "catalog 1 never met stock 2",
        "gateway 1 met stock 1",
        "gateway 1 met stock 2",
        "orders 1 met stock 1",
        "orders 1 never met stock 2",
    ];
    same_lines(&expected.map(str::to_owned).into(), &pairs.collect())?;
    let unchecked: BTreeSet<_> =
        list(&merged["depth"]["unchecked_after_upgrade"]).iter().map(name).collect();
    ensure!(
        unchecked.contains("stock POST /reservations"),
        "the checkout counts as checked again: {unchecked:?}"
    );
    ensure!(
        !unchecked.contains("catalog GET /products"),
        "browsing does not count as checked again"
    );
    println!("  {}", expected.join("; "));
    Ok(())
}

fn versioned(mut instance: Instance, version: &str) -> Instance {
    instance
        .environment
        .insert("OTEL_RESOURCE_ATTRIBUTES".into(), format!("service.version={version}"));
    instance
}

/// Schemathesis drives each service from `scan -o openapi`, several times, as the reference of the
/// recorded suite. The services' own logs say what it reached.
pub(super) fn reference(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let python = scratch.path("python");
    step("pip installs Schemathesis", || {
        process::run(Command::new("python3").args(["-m", "venv"]).arg(&python))?;
        process::run(Command::new(python.join("bin/pip")).args([
            "install",
            "--quiet",
            SCHEMATHESIS,
        ]))
    })?;
    let collector = free_address()?;
    let instances = Instance::of_each_service(&Build::cached()?, collector)?;
    let mut shop = step("the services start", || Shop::start(scratch, instances.clone()))?;
    let (sources, documents) =
        (in_repository(SOURCES).display().to_string(), scratch.path("openapi"));
    spancov.run(&["scan", &sources, "-o", &format!("openapi={}", documents.display())], 0)?;

    let config = format!("{sources}/spancov.toml");
    let mut arguments = vec!["--config".to_owned(), config];
    let mut served = BTreeSet::new();
    for seed in 1..=3 {
        let recording = scratch.path(format!("run-{seed}.jsonl")).display().to_string();
        // What Schemathesis thinks of the answers is not the question, so its status is ignored.
        let mut driver = Command::new("sh");
        driver.args(["-c", DRIVE, &seed.to_string()]).arg(python.join("bin/schemathesis"));
        for one in instances.iter().filter(|one| one.service != "gateway") {
            driver
                .arg(documents.join(format!("{}.json", one.service)))
                .arg(Http(one.address).url());
        }
        step(&format!("Schemathesis, run {seed}"), || {
            spancov.run_around(
                &["--source", &sources, "--listen", &collector.to_string(), "--out", &recording],
                &driver,
            )
        })?;
        served.extend(shop.take_log()?.endpoints());
        arguments.extend(["--reference".to_owned(), recording]);
    }
    let report = spancov.report(&arguments.iter().map(String::as_str).collect::<Vec<_>>())?.0;
    let reached = list(&report["endpoints"]).iter().filter(|one| !one["reference_hits"].is_null());
    let declared: BTreeSet<_> = list(&report["endpoints"]).iter().map(name).collect();
    // The logs also name the routes of requests that were refused for a wrong type.
    let reached: BTreeSet<_> = reached.map(name).collect();
    ensure!(reached.is_subset(&served), "not in the logs: {:?}", reached.difference(&served));
    ensure!(
        10 * reached.len() >= 9 * declared.len(),
        "not reached: {:?}",
        declared.difference(&reached)
    );
    let reference = &report["reference"];
    let bounds: Vec<_> =
        list(&reference["runs"]).iter().map(|run| run["so_far"].to_string()).collect();
    ensure!(bounds.last() == Some(&reached.len().to_string()), "the bound went {bounds:?}");
    println!(
        "  the bound went {} of {}; the suite covers {}",
        bounds.join(", "),
        declared.len(),
        reference["reached"]
    );
    Ok(())
}

const DRIVE: &str = r#"tool=$1; shift
while [ $# -gt 0 ]; do
    "$tool" run "$1" --url "$2" --seed "$0" --phases fuzzing --max-examples 3 --no-shrink \
        --checks not_a_server_error --header "User-Agent: test.id/schemathesis" >/dev/null
    shift 2
done
true"#;
