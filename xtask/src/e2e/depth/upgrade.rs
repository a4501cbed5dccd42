//! The part `upgrade`: one `spancov run` takes the shop's `stock` from version 1 to 2, in phases.
//!
//! This process owns the JVMs, so that none can outlive it. A phase that deploys something asks for
//! that through a file and waits, as it would ask a cluster.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Value, json};

use crate::e2e::step;
use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, SOURCES, Shop, Suite};
use crate::spancov::{Spancov, endpoint_name, list, same_lines, text};

/// Shell functions for the phases. `ask` sends a request that carries a test's and the run's id.
const HELPERS: &str = r#"
deploy() { echo "$1" >draft; mv draft wanted; while [ -e wanted ]; do sleep 1; done; }
ask() { curl --silent --fail --noproxy '*' -A "test.id/data test.run/$SPANCOV_RUN_ID" "$@"; }
"#;

pub(crate) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let (build, suite) =
        step("Maven builds the shop", || Ok((Build::cached()?, Suite::prepare(scratch)?)))?;
    step("an upgrade that keeps the data", || {
        let cluster = Cluster::new(&build, scratch, true)?;
        let mut maven = suite.command(&cluster.shop);
        // The two versions share no state while both run, which a test may notice.
        maven.arg("-Dmaven.test.failure.ignore=true");
        let both = r#""$@" '-Dtest=BrowseTest,CheckoutTest#paysByCard'"#;
        let output = cluster.test(spancov, &maven, [both, both, r#""$@" -Dtest=BrowseTest"#])?;
        check_upgrade_view(&report(&output, 1, "error[fail-under]")?)
    })?;
    step("an upgrade that loses the data", || {
        let mut cluster = Cluster::new(&build, scratch, false)?;
        cluster.version_1.retain(|instance| instance.service == "stock");
        let mut nothing = Command::new("true");
        nothing.current_dir(scratch.path(""));
        let output =
            cluster.test(spancov, &nothing, ["ask $OLD/items", "ask $NEW/items", "true"])?;
        report(&output, 3, "the phase `after` failed").map(drop)
    })
}

/// The report of a run that must have ended with `status` and `message`.
fn report(output: &Output, status: i32, message: &str) -> Result<Value> {
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.code() == Some(status) && said.contains(message),
        "expected status {status} and `{message}`, and got {}:\n{said}",
        output.status
    );
    serde_json::from_slice(&output.stdout).context("the report is not JSON")
}

/// Only the gateway is moved over to the new version, so `stock`'s other callers never meet it.
fn check_upgrade_view(report: &Value) -> Result<()> {
    let edges = list(&report["edges"]).iter().filter(|edge| edge["to"] == "stock");
    let pairs = edges.flat_map(|edge| {
        list(&edge["versions"]).iter().map(|pair| {
            let met = if pair["hits"] == 0 { "never met" } else { "met" };
            let (caller, from, to) = (text(&edge["from"]), text(&pair["from"]), text(&pair["to"]));
            format!("{caller} {from} {met} stock {to}")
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
        list(&report["depth"]["unchecked_after_upgrade"]).iter().map(endpoint_name).collect();
    ensure!(
        unchecked.contains("stock POST /reservations")
            && !unchecked.contains("catalog GET /products"),
        "only browsing was checked again, but these count as unchecked: {unchecked:?}"
    );
    let mut endpoints = list(&report["endpoints"]).iter();
    let loader = endpoints.find(|endpoint| endpoint_name(endpoint) == "stock PUT /items/{sku}");
    // The suite's own set-up restocks too, but only through the gateway.
    let is_left_out =
        loader.is_some_and(|endpoint| endpoint["hits"] == endpoint["callers"]["gateway"]["hits"]);
    ensure!(is_left_out, "putting data in counts: {loader:?}");
    Ok(())
}

/// The shop, and the steps of its upgrade.
struct Cluster<'a> {
    shop: Shop,
    scratch: &'a Scratch,
    collector: String,
    version_1: Vec<Instance>,
    old_stock: Http,
    new_stock: Instance,
    keeps_data: bool,
}

impl<'a> Cluster<'a> {
    fn new(build: &Build, scratch: &'a Scratch, keeps_data: bool) -> Result<Self> {
        let collector = free_address()?;
        let instances = Instance::of_each_service(build, collector)?;
        let of = |service| {
            instances.iter().find(|instance| instance.service == service).context("no such service")
        };
        Ok(Self {
            shop: Shop { gateway: Http(of("gateway")?.address), running: Vec::new() },
            scratch,
            collector: collector.to_string(),
            version_1: instances.iter().map(|instance| versioned(instance, "1")).collect(),
            old_stock: Http(of("stock")?.address),
            new_stock: Instance { address: free_address()?, ..versioned(of("stock")?, "2") },
            keeps_data,
        })
    }

    /// Runs all phases in the folder of `runner`, which is `"$@"` in the lines of shell that test
    /// before, during and after the upgrade.
    fn test(mut self, spancov: &Spancov, runner: &Command, tests: [&str; 3]) -> Result<Output> {
        let [before, during, after] = tests;
        let phases = [
            ("up", false, "deploy version-1".to_owned()),
            ("data", false, "ask -X PUT $OLD/items/lamp?count=7".to_owned()),
            ("before", true, before.to_owned()),
            ("during", true, format!("deploy both && {during}")),
            (
                "after",
                true,
                format!("deploy version-2 && ask $NEW/items/lamp | grep :7 && {after}"),
            ),
            ("down", false, "deploy nothing".to_owned()),
        ];
        let config = phases.map(|(name, tests, line)| {
            let words = [runner.get_program()].into_iter().chain(runner.get_args());
            let shell = ["sh".to_owned(), "-c".into(), format!("{HELPERS}{line}"), "sh".into()];
            let command: Vec<_> =
                shell.into_iter().chain(words.map(|word| word.display().to_string())).collect();
            format!(
                "[[run.phases]]\nname = '{name}'\ntests = {tests}\ncommand = {}\n",
                json!(command)
            )
        });
        let folder = runner.get_current_dir().context("the runner has no folder")?;
        fs::write(folder.join("spancov.toml"), config.concat())?;

        let mut run = Command::new(spancov.path());
        run.args(["run", "-o", "json", "--fail-under", "upgrade=100", "--listen", &self.collector]);
        run.arg("--source").arg(in_repository(SOURCES)).current_dir(folder);
        run.envs(runner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        run.env("OLD", self.old_stock.url()).env("NEW", Http(self.new_stock.address).url());
        let running = thread::spawn(move || run.output());
        let mut deployed = Ok(());
        while !running.is_finished() {
            // Even after a failure each request is answered, so that the run comes to its end.
            deployed = deployed.and(self.answer(&folder.join("wanted")));
            thread::sleep(Duration::from_millis(200));
        }
        deployed?;
        ensure!(self.shop.running.is_empty(), "the last phase did not take the shop down");
        Ok(running.join().map_err(|_| anyhow!("cannot wait for spancov"))??)
    }

    fn answer(&mut self, request: &Path) -> Result<()> {
        let Ok(wanted) = fs::read_to_string(request) else { return Ok(()) };
        let deployed = self.deploy(wanted.trim());
        fs::remove_file(request)?;
        deployed
    }

    fn deploy(&mut self, wanted: &str) -> Result<()> {
        let new_stock = Http(self.new_stock.address);
        match wanted {
            "version-1" => self.shop.add(self.scratch, self.version_1.clone())?,
            "both" => {
                let gateways =
                    self.version_1.iter().filter(|instance| instance.service == "gateway");
                let mut started: Vec<_> = gateways.cloned().collect();
                for gateway in &mut started {
                    gateway.environment.insert("SHOP_STOCK_URL".into(), new_stock.url());
                }
                started.push(self.new_stock.clone());
                self.shop.running.retain(|running| running.instance.service != "gateway");
                self.shop.add(self.scratch, started)?;
            }
            "version-2" => {
                for level in list(&self.old_stock.get("/items")?).iter().filter(|_| self.keeps_data)
                {
                    let path = format!("/items/{}?count={}", text(&level["sku"]), level["count"]);
                    new_stock.send("PUT", &path, "")?;
                }
                self.shop.running.retain(|running| running.instance.address != self.old_stock.0);
            }
            "nothing" => self.shop.running.clear(),
            other => bail!("a phase asks to deploy `{other}`"),
        }
        Ok(())
    }
}

fn versioned(instance: &Instance, version: &str) -> Instance {
    let mut instance = instance.clone();
    let attributes = format!("service.version={version}");
    instance.environment.insert("OTEL_RESOURCE_ATTRIBUTES".into(), attributes);
    instance
}
