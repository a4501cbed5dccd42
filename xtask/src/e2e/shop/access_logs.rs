//! The shop's access logs cover what its traces cover, in the same run of the suite.
//!
//! `catalog` and `orders` have Tomcat's log. `stock` and `payments` get an nginx in front, and the
//! gateway has Reactor Netty's log among its other output.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::scratch::Scratch;
use crate::servers::Nginx;
use crate::shop::{Instance, SOURCES};
use crate::spancov::{Report, Spancov, endpoint_name, list, same_lines};

/// Longer than the period of the scheduled call.
const IDLE: Duration = Duration::from_secs(3);

pub(super) struct AccessLogs {
    /// `SERVICE=PATH` for each service behind the gateway.
    of_services: Vec<String>,
    of_gateway: String,
    _proxies: Vec<Nginx>,
}

impl AccessLogs {
    /// Changes how the instances start, so that each has a log in its server's default format.
    pub(super) fn turn_on(scratch: &Scratch, instances: &mut [Instance]) -> Result<Self> {
        let (mut of_services, mut of_gateway) = (Vec::new(), String::new());
        let (mut proxies, mut addresses) = (Vec::new(), Vec::new());
        for Instance { service, address, jvm_arguments, .. } in &mut *instances {
            let path = scratch.path(format!("access-{service}"));
            match *service {
                "gateway" => {
                    jvm_arguments.push("-Dreactor.netty.http.server.accessLogEnabled=true".into());
                    let output = scratch.log(&format!("{service}-{}", address.port()));
                    of_gateway = format!("{service}={}", output.display());
                    continue;
                }
                "catalog" | "orders" => jvm_arguments.extend([
                    "-Dserver.tomcat.accesslog.enabled=true".into(),
                    format!("-Dserver.tomcat.accesslog.directory={}", path.display()),
                ]),
                _ => {
                    let (front, service_url) = (free_address()?, Http(*address).url());
                    let rules = format!(
                        "listen {front}; access_log {}; location / {{ proxy_pass {service_url}; }}",
                        path.display()
                    );
                    proxies.push(Nginx::start(scratch, Http(*address), &rules)?);
                    addresses
                        .push((format!("SHOP_{}_URL", service.to_uppercase()), Http(front).url()));
                }
            }
            of_services.push(format!("{service}={}", path.display()));
        }
        for instance in instances {
            instance.environment.extend(addresses.iter().cloned());
        }
        Ok(Self { of_services, of_gateway, _proxies: proxies })
    }

    /// Calls `run_suite` after a moment of rest, and compares the logs with the report that it gives.
    pub(super) fn check_during<T>(
        &self,
        spancov: &Spancov,
        run_suite: impl FnOnce() -> Result<(Report, T)>,
    ) -> Result<(Report, T)> {
        let idle_since = Timestamp::now();
        thread::sleep(IDLE);
        let since = Timestamp::now().to_string();
        let (traced, rest) = run_suite()?;
        let until = Timestamp::now().to_string();

        let sources = in_repository(SOURCES).display().to_string();
        let period = ["--source", &sources, "--since", &since, "--until", &until];
        // In a log, neither a scheduled call nor one that a test caused has a test's id.
        let idle = format!("{idle_since}..{since}");
        let mut arguments =
            [&period[..], &["--count-untagged", "--baseline", &idle, "--traces"]].concat();
        arguments.extend(self.of_services.iter().map(String::as_str));
        same_lines(&covered(&traced), &covered(&spancov.report(&arguments)?))?;

        let at_gateway =
            covered(&spancov.report(&[&period[..], &["--traces", &self.of_gateway]].concat())?);
        ensure!(
            !at_gateway.is_empty() && at_gateway.is_subset(&covered(&traced)),
            "the gateway's log covers {at_gateway:?}"
        );
        Ok((traced, rest))
    }
}

fn covered(Report(report): &Report) -> BTreeSet<String> {
    let endpoints = list(&report["endpoints"]).iter();
    endpoints.filter(|endpoint| endpoint["hits"] != 0).map(endpoint_name).collect()
}
