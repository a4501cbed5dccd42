//! The parts `upgrade` and `reference`, on the running shop.

mod upgrade;

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};

pub(super) use self::upgrade::run as upgrade;
use super::step;
use crate::loopback::{Http, free_address};
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, SOURCES, Shop};
use crate::spancov::{Spancov, endpoint_name as name, list};
use crate::{in_repository, process};

const SCHEMATHESIS: &str = "schemathesis==4.32.5";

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
        for instance in instances.iter().filter(|instance| instance.service != "gateway") {
            driver
                .arg(documents.join(format!("{}.json", instance.service)))
                .arg(Http(instance.address).url());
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
    let reached =
        list(&report["endpoints"]).iter().filter(|endpoint| !endpoint["reference_hits"].is_null());
    let mut declared: BTreeSet<_> = list(&report["endpoints"]).iter().map(name).collect();
    // Schemathesis does not log in.
    declared.retain(|endpoint| !endpoint.ends_with("/cancel") && !endpoint.ends_with("/invoice"));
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
        report["suite"]["total"],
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
