//! `spancov faults run`, with proxies on two of the shop's edges.

use std::net::{SocketAddr, TcpStream};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Stage;
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;
use crate::shop::{Instance, Suite};
use crate::spancov::Spancov;

/// Each as `--upstream` takes it, and where the last one listens.
pub(super) struct Proxies(pub(super) Vec<String>, SocketAddr);

impl Proxies {
    /// Points the callers at them.
    pub(super) fn between(instances: &mut [Instance]) -> Result<Self> {
        let mut proxies = Self(Vec::new(), free_address()?);
        for (from, to, listen) in
            [("catalog", "stock", free_address()?), ("orders", "catalog", proxies.1)]
        {
            let caller =
                instances.iter_mut().find(|instance| instance.service == from).context(from)?;
            let variable = format!("SHOP_{}_URL", to.to_uppercase());
            let url = caller.environment.insert(variable, Http(listen).url()).context(to)?;
            proxies.0.push(format!("{from}:{to}={}={url}", listen.port()));
        }
        Ok(proxies)
    }

    pub(super) fn pass_through(&self, spancov: &Spancov, scratch: &Scratch) -> Result<Process> {
        let mut command = Command::new(spancov.path());
        command.args(["faults", "proxy"]).current_dir(scratch.path(""));
        let process = Process::spawn(&mut command, &scratch.log("proxies"))?;
        process.wait_until(|| Ok(TcpStream::connect(self.1)?))?;
        Ok(process)
    }
}

pub(super) fn check(stage: &Stage<'_>, suite: &Suite) -> Result<()> {
    let before = stage.own_report("catalog", "unfailed", usize::MAX)?;
    let flags = ["faults", "run", "coverage.json", "--fault", "down", "-o", "faults.txt"];
    let (faults, _) = stage.spancov(&flags, Some(suite.command(&stage.shop).arg("{maven}")))?;
    let after = stage.own_report("catalog", "failed", usize::MAX)?;
    ensure!(faults["warnings"] == json!([]), "{}", faults["warnings"]);

    let list = |name: &str| faults[name].as_array().into_iter().flatten();
    let trials =
        list("calls").filter_map(|call| Some((&call["from"], call.get("trials")?.get(0)?)));
    let [(from_catalog, fallback), (from_orders, cart)] = trials.collect::<Vec<_>>()[..] else {
        anyhow::bail!("not exactly the two calls were tried: {}", faults["calls"]);
    };
    ensure!(from_catalog == "catalog" && from_orders == "orders");
    // The catalog answers 200 with its fallback text, from the `catch` of `describe`.
    let caught = json!({ "catalog": { "shop/catalog/AvailabilityService.java": "29-31" } });
    let seen = |trial: &Value| json!([trial["outcome"], trial["new_statuses"]]);
    ensure!(
        seen(fallback) == json!(["noticed", []]) && fallback["new_lines"] == caught,
        "{fallback}"
    );
    let broken = json!({ "service": "orders", "kind": "http", "method": "POST", "path": "/carts/{customer}/lines", "status": "500" });
    ensure!(seen(cart) == json!(["noticed", [broken]]), "{cart}");

    let gain = list("lines").find(|gain| gain["service"] == "catalog").context("no lines")?;
    let ours = [&gain["before"], &gain["after"]].map(|ratio| [&ratio["covered"], &ratio["total"]]);
    ensure!(
        json!(ours) == json!([before, after]) && after.0 == before.0 + 3,
        "{gain} is not {before:?} and {after:?}"
    );
    eprintln!("    The catalog's lines rose from {} to {} of {}", before.0, after.0, after.1);
    Ok(())
}
