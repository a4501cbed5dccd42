//! The part `shop`: what `spancov run` reports is what the handlers logged.

mod access_logs;
mod recipes;
mod strangers;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use self::access_logs::AccessLogs;
use super::step;
use crate::in_repository;
use crate::loopback::free_address;
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, Log, SOURCES, Shop, Suite};
use crate::spancov::{Report, Spancov, endpoint_name, list};

/// `stock` asks for it every two seconds, and no test does.
const SCHEDULED: &str = "catalog GET /products/discontinued";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let (build, suite) =
        step("Maven builds the shop", || Ok((Build::cached()?, Suite::prepare(scratch)?)))?;
    let collector = free_address()?;
    let mut instances = Instance::of_each_service(&build, collector)?;
    let access_logs = AccessLogs::turn_on(scratch, &mut instances)?;
    let shop =
        step("the services start, before any collector", || Shop::start(scratch, instances))?;
    let mut stage = Stage { spancov, shop, listen: collector.to_string() };

    let tagged = step("tagged tests, one at a time; the access logs cover the same", || {
        let command = suite.command(&stage.shop);
        let (report, log) = access_logs.check_during(spancov, || stage.run(&[], &command))?;
        ensure!(log.has(SCHEDULED), "the scheduled call was not made");
        log.check(&report, Suite::TESTS)?;
        has_turned_away(&report)?;
        Ok(log)
    })?;
    step("the same without our dependency, with a plain driver and Surefire 2.22", || {
        let unchanged = suite.without_spancov(scratch)?;
        let (report, log) = stage.run(&[], &unchanged.command(&stage.shop))?;
        ensure!(!log.has_tags(), "a request was tagged");
        ensure!(log.has(SCHEDULED), "the scheduled call was not made");
        tagged.check(&report, Suite::TESTS)?;
        has_turned_away(&report)
    })?;
    step("the same with four tests at a time, among other people's traffic", || {
        let parallel = suite.keeping_windows(&stage.shop, &[Suite::IN_PARALLEL]);
        let (report, log) = strangers::during(&stage.shop.url(), || stage.run(&[], &parallel))?;
        strangers::were_served(&log)?;
        let overlap = most_at_once(&fs::read_to_string(suite.windows())?)?;
        ensure!(overlap > 1, "the tests did not overlap");
        log.without(strangers::OTHER_RUN).check(&report, Suite::TESTS)?;
        tagged.check(&report, Suite::TESTS)
    })?;
    recipes::check(&mut stage, scratch)
}

/// The running shop, and the address that its agents send to.
struct Stage<'a> {
    spancov: &'a Spancov,
    shop: Shop,
    listen: String,
}

impl Stage<'_> {
    /// What `spancov run` reports of a command, and what the services logged meanwhile.
    fn run(&mut self, flags: &[&str], command: &Command) -> Result<(Report, Log)> {
        let sources = in_repository(SOURCES).display().to_string();
        let arguments = [&["--source", &sources, "--listen", &self.listen], flags].concat();
        self.shop.take_log()?;
        let report = self.spancov.run_around(&arguments, command)?;
        Ok((report, self.shop.take_log()?))
    }
}

/// One test asks to cancel before it logs in, and for an invoice before and after.
fn has_turned_away(Report(report): &Report) -> Result<()> {
    let is_refused = |test: &Value| test["id"] == "shop.CheckoutTest.turnsAwayThoseWithoutTheRight";
    let tests = [list(&report["tests"]).iter().position(is_refused)];
    let expected = json!({
        "orders GET /orders/{id}/invoice":
            { "requests": 2, "statuses": { "302": 1, "403": 1 }, "tests": tests },
        "orders POST /orders/{id}/cancel":
            { "requests": 1, "statuses": { "401": 1 }, "tests": tests },
    });
    let found: Value = list(&report["endpoints"])
        .iter()
        .filter_map(|endpoint| {
            Some((endpoint_name(endpoint), endpoint.get("turned_away")?.clone()))
        })
        .collect();
    ensure!(found == expected, "turned away were {found}, not {expected}");
    Ok(())
}

fn most_at_once(rows: &str) -> Result<usize> {
    let mut windows = Vec::new();
    for row in rows.lines().filter(|row| !row.contains("(setup)")) {
        let row: Value = serde_json::from_str(row)?;
        let time = |field: &str| serde_json::from_value::<String>(row[field].clone());
        windows.push(time("start")?.parse::<Timestamp>()?..time("end")?.parse()?);
    }
    let at = |time| windows.iter().filter(|window| window.contains(time)).count();
    windows.iter().map(|window| at(&window.start)).max().context("no test has a window")
}
