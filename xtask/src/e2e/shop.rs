//! The part `shop`: what `spancov run` reports is what the services logged.

mod recipes;
mod strangers;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::Value;

use super::step;
use crate::in_repository;
use crate::loopback::free_address;
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, Log, SOURCES, Shop, Suite};
use crate::spancov::{Report, Spancov};

/// `stock` asks for it every two seconds, and no test does.
const SCHEDULED: &str = "catalog GET /products/discontinued";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let (build, suite) =
        step("Maven builds the shop", || Ok((Build::cached()?, Suite::prepare(scratch)?)))?;
    let collector = free_address()?;
    let shop = step("the services start, before any collector", || {
        Shop::start(scratch, Instance::of_each_service(&build, collector)?)
    })?;
    let mut stage = Stage { spancov, shop, listen: collector.to_string() };

    let tagged = step("tagged tests, one at a time", || {
        let (report, log) = stage.run(&["--tagged-only"], &suite.command(&stage.shop))?;
        ensure!(log.has(SCHEDULED), "the scheduled call was not made");
        log.check(&report, Suite::TESTS)?;
        Ok(log)
    })?;
    step("the same by windows alone, less the baseline", || {
        let mut untagged = suite.command(&stage.shop);
        let (report, log) = stage.run(&["--baseline", "10s"], untagged.arg(Suite::UNTAGGED))?;
        ensure!(!log.to_string().contains("test.id/"), "a request was tagged");
        let background = report.0["spans"]["set_aside"]["background"].as_u64();
        ensure!(background > Some(0), "no scheduled call was set aside as background");
        tagged.check(&report, Suite::TESTS)
    })?;
    step("the same with four tests at a time, among other people's traffic", || {
        let parallel = suite.keeping_windows(&stage.shop, &[Suite::IN_PARALLEL]);
        let (report, log) =
            strangers::during(&stage.shop.url(), || stage.run(&["--tagged-only"], &parallel))?;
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
