//! The scan against Spring itself: its Actuator's mappings, and its answers to real requests.

mod actuator;
mod requests;

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::step;
use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::shop::{self, Build, Instance, Shop, maven};
use crate::spancov::{Spancov, same_lines};

const SAMPLES: &str = "testdata/routing";
const PROFILE: &str = "on";

/// What the MVC sample has in its sources and does not serve.
const HIDDEN: [&str; 9] = [
    "/off",
    "/retired",
    "/data/secrets",
    "/data/secrets/1",
    "/data/persons",
    "/data/books/1/secret",
    "/data/books/1/buyer",
    "/data/books/search/findByOrderById",
    "/rest/files/dropped",
];

pub(super) fn samples(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let scan = Scan::of(spancov, SAMPLES, &["--profile", PROFILE])?;
    let project = maven::copy(scratch, SAMPLES)?;
    step("Maven builds the samples", || {
        process::run(maven::command(&project).args(["package", "-Dmaven.test.skip"]))
    })?;
    for (service, hidden) in [("mvc", &HIDDEN[..]), ("webflux", &[])] {
        let (base, endpoints) = (scan.base_path(service)?, scan.endpoints(service));
        let (process, http) = start(scratch, &project, service)?;
        step(&format!("{service}: the scan equals Actuator's mappings"), || {
            let mappings = process.wait_until(|| http.get(&format!("{base}/actuator/mappings")))?;
            ensure!(!endpoints.is_empty(), "the scan found no endpoint");
            actuator::compare(&mappings, &endpoints)
        })?;
        step(&format!("{service}: as an inventory, Actuator agrees with the scan"), || {
            let url = format!("{}{base}/actuator/mappings", http.url());
            as_inventory(spancov, &scan, service, &url)
        })?;
        step(&format!("{service}: what is listed is served, and what is hidden is not"), || {
            requests::compare(&format!("{}{base}", http.url()), &endpoints, hidden)
        })?;
    }
    Ok(())
}

pub(super) fn shop(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let scan = Scan::of(spancov, shop::SOURCES, &[])?;
    let mut instances = Instance::of_each_service(&Build::cached()?, free_address()?)?;
    for instance in &mut instances {
        instance.jvm_arguments.retain(|argument| !argument.starts_with("-javaagent"));
    }
    let shop = step("the shop starts", || Shop::start(scratch, instances))?;
    for Instance { service, address, .. } in shop.running.iter().map(|running| &running.instance) {
        step(&format!("{service}: the scan equals Actuator's mappings"), || {
            let path = format!("{}/actuator/mappings", scan.base_path(service)?);
            actuator::compare(&Http(*address).get(&path)?, &scan.endpoints(service))
        })?;
    }
    Ok(())
}

/// Alone, Actuator gives the base path and the annotated endpoints. Beside the sources it adds none.
fn as_inventory(spancov: &Spancov, scan: &Scan, service: &str, url: &str) -> Result<()> {
    let named = format!("{service}={url}");
    let mut alone = Scan::run(spancov, &["--inventory", &named])?;
    // Actuator names no handler for a functional route.
    alone.0["endpoints"] = items(&alone.0["endpoints"])
        .filter(|endpoint| endpoint["handler"].is_string())
        .cloned()
        .collect();
    ensure!(alone.base_path(service)? == scan.base_path(service)?, "the base paths differ");
    let annotated = |scan: &Scan| lines(&scan.endpoints(service), "annotated");
    same_lines(&annotated(scan), &annotated(&alone))?;

    let both = Scan::of(spancov, SAMPLES, &["--profile", PROFILE, "--inventory", url])?;
    let all = |scan: &Scan| {
        let endpoints = items(&scan.0["endpoints"]);
        endpoints
            .map(|endpoint| {
                format!("{} {} {}", endpoint["service"], endpoint["method"], endpoint["path"])
            })
            .collect()
    };
    same_lines(&all(scan), &all(&both))
}

fn start(scratch: &Scratch, project: &Path, service: &str) -> Result<(Process, Http)> {
    let address = free_address()?;
    let mut java = Command::new("java");
    java.args(maven::QUICK_START)
        .arg("-jar")
        .arg(project.join(format!("{service}/target/{service}.jar")));
    java.arg(format!("--server.port={}", address.port()));
    java.arg(format!("--spring.profiles.active={PROFILE}"));
    Ok((Process::spawn(&mut java, &scratch.log(service))?, Http(address)))
}

struct Scan(Value);

/// An endpoint of the scan.
struct Listed {
    method: String,
    path: String,
    /// `annotated`, `functional`, `jax-rs` or `data-rest`.
    kind: String,
}

impl Scan {
    /// A scan that leaves nothing unresolved.
    fn of(spancov: &Spancov, folder: &str, options: &[&str]) -> Result<Self> {
        let folder = in_repository(folder).display().to_string();
        Self::run(spancov, &[&["--strict", &folder], options].concat())
    }

    fn run(spancov: &Spancov, options: &[&str]) -> Result<Self> {
        let output = spancov.run(&[&["scan", "-o", "json"], options].concat(), 0)?;
        Ok(Self(serde_json::from_slice(&output.stdout).context("the scan is not JSON")?))
    }

    fn base_path(&self, service: &str) -> Result<&str> {
        let found = items(&self.0["services"]).find(|listed| listed["name"] == service);
        found
            .and_then(|listed| listed["base_path"].as_str())
            .with_context(|| format!("the scan has no service {service}"))
    }

    fn endpoints(&self, service: &str) -> Vec<Listed> {
        let own = items(&self.0["endpoints"]).filter(|endpoint| endpoint["service"] == service);
        let text = |value: &Value| value.as_str().unwrap_or("annotated").to_owned();
        own.map(|endpoint| Listed {
            method: text(&endpoint["method"]),
            path: text(&endpoint["path"]),
            kind: text(&endpoint["routing"]["kind"]),
        })
        .collect()
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// `METHOD PATH` for each endpoint of one kind.
fn lines(endpoints: &[Listed], kind: &str) -> BTreeSet<String> {
    let own = endpoints.iter().filter(|endpoint| endpoint.kind == kind);
    own.map(|endpoint| format!("{} {}", endpoint.method, endpoint.path)).collect()
}
