//! The part `lines`: line coverage is JaCoCo's own, and `faults run` raises it.

mod faults;
mod jacoco;

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::faults::Proxies;
use self::jacoco::Jacoco;
use super::step;
use crate::loopback::{Http, free_address};
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, Shop, Suite, maven};
use crate::spancov::Spancov;

const TESTS: &str = "-Dtest=BrowseTest#showsAvailability,CartTest";
const MEASURED: [&str; 5] = ["catalog", "gateway", "orders", "payments", "stock"];

/// The running shop, with an agent in each instance.
struct Stage<'a> {
    spancov: &'a Spancov,
    scratch: &'a Scratch,
    build: Build,
    jacoco: Jacoco,
    shop: Shop,
    /// In the order of the shop's instances.
    agents: Vec<(&'static str, SocketAddr)>,
}

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let (build, suite, jacoco) = step("Maven builds the shop, and gets JaCoCo", || {
        Ok((Build::cached()?, Suite::prepare(scratch)?, Jacoco::install(scratch)?))
    })?;
    let collector = free_address()?;
    let mut instances = Instance::of_each_service(&build, collector)?;
    let proxies = Proxies::between(&mut instances)?;
    let first =
        instances.iter().find(|instance| instance.service == "catalog").context("no catalog")?;
    let twin = Instance { address: free_address()?, ..first.clone() };
    let twin_http = Http(twin.address);
    instances.push(twin);
    let agents =
        instances.iter_mut().map(|instance| Ok((instance.service, jacoco.attach(instance)?)));
    let agents: Vec<_> = agents.collect::<Result<_>>()?;
    let named: Vec<_> = agents.iter().map(|(service, at)| format!("{service}={at}")).collect();
    let config = format!(
        "sources.paths = {}\ncollector.listen = \"{collector}\"\n\
         run.settle = \"3s\"\nlines.agents = {}\nlines.timeout = \"1m\"\nfaults.upstreams = {}\n",
        json!(build.0),
        json!(named),
        json!(proxies.0),
    );
    scratch.write("spancov.toml", &config)?;
    let shop = step("the services start, the catalog twice", || Shop::start(scratch, instances))?;
    let mut stage = Stage { spancov, scratch, build, jacoco, shop, agents };

    let coverage = step("lines before and after equal JaCoCo's own report", || {
        // No test reaches the second instance, and only that one runs this handler.
        twin_http.send("DELETE", "/products/kettle", "")?;
        let _proxies = proxies.pass_through(spancov, scratch)?;
        stage.measure(suite.command(&stage.shop).arg(TESTS))
    })?;
    step("`faults run` reaches the catalog's fallback", || faults::check(&stage, &suite))?;
    step("an agent that is down is named, and the rest are kept", || stage.degrade(&coverage))
}

impl Stage<'_> {
    fn measure(&self, suite: &Command) -> Result<Value> {
        let before = self.own_report("orders", "before", usize::MAX)?;
        let flags = [
            "run",
            "--jacoco-per-test",
            "--out",
            "traces.jsonl",
            "-o",
            "coverage.json",
            "-o",
            "report.html",
        ];
        let (coverage, said) = self.spancov(&flags, Some(suite))?;
        said.lines()
            .filter(|line| line.starts_with("Dumped"))
            .for_each(|line| eprintln!("    {line}"));
        ensure!(coverage["warnings"] == json!([]), "{}", coverage["warnings"]);
        for name in ["catalog", "orders", "stock"] {
            let (ours, theirs) =
                (service(&coverage, name)?, self.own_report(name, "after", usize::MAX)?);
            let figure = json!([ours["covered"], ours["total"], ours["extent"]]);
            ensure!(
                figure == json!([theirs.0, theirs.1, "whole"]),
                "{name}: {figure} is not {theirs:?}"
            );
        }
        let (orders, catalog) = (service(&coverage, "orders")?, service(&coverage, "catalog")?);
        ensure!(orders["before"] == before.0, "{} is not {before:?}", orders["before"]);
        let alone = self.own_report("catalog", "alone", 1)?;
        ensure!(catalog["covered"].as_u64() > Some(alone.0), "the second instance added nothing");

        // The handler has two lines. `describe` has six, of which the `catch` has three.
        let mut endpoints = catalog["endpoints"].as_array().into_iter().flatten();
        let behind = endpoints.find(|endpoint| endpoint["path"] == "/products/{sku}/availability");
        let behind = behind.context("no lines are behind the availability")?;
        let figures = [&behind["handler"], &behind["callees"]]
            .map(|ratio| [&ratio["covered"], &ratio["total"]]);
        ensure!(json!(figures) == json!([[2, 2], [3, 6]]), "{behind}");

        // Only the cart's test calls `orders`, so all that this gained is that test's.
        let mut tests = coverage["lines"]["tests"].as_array().into_iter().flatten();
        let cart = tests.find(|test| test["id"] == "shop.CartTest.addsUpWhatIsLeft");
        ensure!(cart.is_some_and(|cart| cart["lines"]["orders"] == orders["gained"]), "{cart:?}");
        Ok(coverage)
    }

    fn degrade(&mut self, earlier: &Value) -> Result<()> {
        let twin = self.shop.running.pop().map(|_| self.agents[self.agents.len() - 1].1);
        self.shop.running.retain(|running| running.instance.service != "payments");
        // A changed constant gives the class another id.
        let classes = self.scratch.path("other-build");
        let original = self.classes("orders");
        maven::copy_files(&original, &maven::sources(&original)?, &classes)?;
        let class = classes.join("shop/orders/OrderService.class");
        let mut bytes = fs::read(&class)?;
        let at = bytes.windows(9).position(|text| text == b"Try later").context("no constant")?;
        bytes[at] = b'C';
        fs::write(class, bytes)?;

        let flags = [
            "report",
            "--traces",
            "traces.jsonl",
            "--jacoco-classes",
            "orders=other-build",
            "--jacoco-xml",
            "stock=stock-after.xml",
        ];
        let (coverage, _) = self.spancov(&flags, None)?;
        let extents =
            MEASURED.map(|name| service(&coverage, name).map(|lines| &lines["extent"]).ok());
        ensure!(
            json!(extents) == json!(["partial", "whole", "partial", "unknown", "whole"]),
            "{extents:?}"
        );
        ensure!(service(&coverage, "stock")?["ran"] == service(earlier, "stock")?["ran"]);
        let warnings = coverage["warnings"].to_string();
        let twin = format!("`catalog` at {}", twin.context("no second catalog")?);
        for text in [&twin, "`payments` at", "shop/orders/OrderService"] {
            ensure!(warnings.contains(text), "`{text}` is missing from {warnings}");
        }
        Ok(())
    }

    /// The JSON and the standard error of a run beside the config file, which must succeed.
    fn spancov(&self, flags: &[&str], tests: Option<&Command>) -> Result<(Value, String)> {
        let mut command = Command::new(self.spancov.path());
        command.current_dir(self.scratch.path("")).args(flags).args(["-o", "json"]);
        if let Some(tests) = tests {
            command.arg("--").arg(tests.get_program()).args(tests.get_args());
            command.arg("--file").args(tests.get_current_dir());
            command.envs(tests.get_envs().filter_map(|(name, value)| Some((name, value?))));
        }
        let output = command.output()?;
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(output.status.success(), "{command:?} ended with {}\n{said}", output.status);
        Ok((serde_json::from_slice(&output.stdout)?, said))
    }

    /// The lines that ran and all lines, by JaCoCo alone, over the service's first `instances`.
    fn own_report(&self, name: &str, label: &str, instances: usize) -> Result<(u64, u64)> {
        let own = self.agents.iter().filter(|agent| agent.0 == name).map(|agent| agent.1);
        let xml = self.scratch.path(format!("{name}-{label}.xml"));
        self.jacoco.report(own.take(instances), &self.classes(name), &xml)
    }

    fn classes(&self, service: &str) -> PathBuf {
        self.build.0.join(service).join("target/classes")
    }
}

fn service<'a>(coverage: &'a Value, name: &str) -> Result<&'a Value> {
    let mut services = coverage["lines"]["services"].as_array().into_iter().flatten();
    services.find(|service| service["name"] == name).with_context(|| format!("{name} has no lines"))
}
