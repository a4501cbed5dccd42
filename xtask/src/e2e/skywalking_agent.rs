//! Two services under SkyWalking's Java agent report to `spancov collect`, over gRPC.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use anyhow::{Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::step;
use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::spancov::Spancov;

const AGENT: &str = "org.apache.skywalking:apm-agent:9.4.0";
const SECRET: &str = "hunter2";

/// `borrows` posts a loan, for which `loans` asks `members`; `looks` gets a loan twice. The
/// `sw8` header of all three requests names their sender `suite`.
const FIGURES: &str = "\
suite 3/6
service catalog 0/2
service gateway 0/0
service loans 2/2
service members 1/2
test borrows 2/6
test looks 1/6
endpoint catalog GET /books/{isbn} 0 []
endpoint catalog PUT /books/{isbn}/borrower 0 []
endpoint loans POST /loans 1 [0]
endpoint loans GET /loans/{id} 2 [1]
endpoint members POST /members 0 []
endpoint members GET /members/{id} 1 [0]
edge gateway catalog 0
edge gateway loans 0
edge gateway members 0
edge loans catalog 0
edge loans members 1
edge suite loans 3";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    step("fetch the agent, and compile the service", || prepare(scratch))?;
    let recording = scratch.path("traces.jsonl");
    let (collector, address) = spancov.collect(&recording, scratch)?;
    let recorded = |texts: &[&str]| {
        let lines = fs::read_to_string(&recording)?;
        ensure!(texts.iter().all(|text| lines.contains(text)), "not all of {texts:?} is recorded");
        Ok(())
    };

    let (loans, members) = (Http(free_address()?), Http(free_address()?));
    let _services = step("start two services, until their agents report", || {
        let callee = format!("{}/members/3?token={SECRET}", members.url());
        let start = |name: &str, at: Http| {
            let service = start(scratch, name, at.0, address, &callee)?;
            // The agent traces nothing until it has connected.
            let path = format!("/actuator/{name}");
            service.wait_until(|| at.get(&path).and_then(|_| recorded(&[&path])))?;
            anyhow::Ok(service)
        };
        Ok([start("loans", loans)?, start("members", members)?])
    })?;

    step("the recording gives the hits of each test, and holds no secret", || {
        let requests = [
            ("borrows", "POST", "/loans"),
            ("looks", "GET", "/loans/7"),
            ("looks", "GET", "/loans/8"),
        ];
        for (number, (test, method, path)) in requests.into_iter().enumerate() {
            let url = format!("{}{path}?token={SECRET}", loans.url());
            send_tagged(method, &url, &format!("trace.{number}"), test)?;
        }
        let last = ["POST:/loans", "GET:/loans/7", "GET:/loans/8", "GET:/members/3"];
        collector.wait_until(|| recorded(&last))?;
        ensure!(recorded(&[SECRET]).is_err(), "a query's value is in the recording");
        let sources = in_repository("testdata/worked-example/services");
        let arguments =
            ["--source", &sources.to_string_lossy(), "--traces", &recording.to_string_lossy()];
        spancov.report(&arguments)?.has_figures(FIGURES)
    })?;

    step("neither the agents nor the collector complained", || {
        for name in ["loans", "members", "collector"] {
            let log = fs::read_to_string(scratch.log(name))?;
            let complaint =
                log.lines().find(|line| line.starts_with("ERROR") || line.starts_with("warning["));
            ensure!(complaint.is_none(), "{name}: {}", complaint.unwrap_or_default());
        }
        Ok(())
    })
}

/// Fetches the agent into `scratch`, and compiles the service there.
pub(super) fn prepare(scratch: &Scratch) -> Result<()> {
    // Later versions of the plugin also read the agent's parent POM, which is not published.
    let mut maven = Command::new("mvn");
    maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:2.8:copy"]);
    maven.args([&format!("-Dartifact={AGENT}"), "-DoutputDirectory=agent", "-Dmdep.stripVersion"]);
    process::run(maven.current_dir(scratch.path("")))?;
    // The agent insists on this file. A value of the correlation header becomes a tag if listed.
    fs::create_dir(scratch.path("agent/config"))?;
    let config = "correlation.auto_tag_keys=test.id\nlogging.output=CONSOLE\nlogging.level=INFO\n";
    scratch.write("agent/config/agent.config", config)?;
    let mut javac = Command::new("javac");
    javac.args([
        "-Xlint:all,-path,-classfile",
        "-Werror",
        "-proc:none",
        "-cp",
        "agent/apm-agent.jar",
        "-d",
        ".",
    ]);
    javac.arg(in_repository("testdata/skywalking-agent/Service.java"));
    process::run(javac.current_dir(scratch.path(""))).map(drop)
}

/// Starts the service `name` at `own`. It calls `callee` on each POST.
pub(super) fn start(
    scratch: &Scratch,
    name: &str,
    own: SocketAddr,
    collector: SocketAddr,
    callee: &str,
) -> Result<Process> {
    let mut java = Command::new("java");
    java.args(["-Xmx256m", "-XX:TieredStopAtLevel=1", "-javaagent:agent/apm-agent.jar"])
        .arg(format!("-Dskywalking.agent.service_name={name}"))
        .arg(format!("-Dskywalking.collector.backend_service={collector}"))
        .args(["-cp", ".", "Service", &own.port().to_string(), callee]);
    Process::spawn(java.current_dir(scratch.path("")), &scratch.log(name))
}

/// The agent reads the correlation header only beside a valid `sw8`.
fn send_tagged(method: &str, url: &str, trace: &str, test: &str) -> Result<()> {
    let [trace, any, key, test] =
        [trace, "suite", "test.id", test].map(|text| STANDARD.encode(text));
    let request = ureq::http::Request::builder()
        .method(method)
        .uri(url)
        .header("sw8", format!("1-{trace}-{trace}-0-{any}-{any}-{any}-{any}"))
        .header("sw8-correlation", format!("{key}:{test}"));
    ureq::Agent::config_builder().proxy(None).build().new_agent().run(request.body(())?)?;
    Ok(())
}
