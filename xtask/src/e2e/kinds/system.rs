//! The two services of `testdata/shop-kinds`, under the real OpenTelemetry agent.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::SOURCES;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::shop::maven;

const SERVICES: [&str; 2] = ["warehouse", "storefront"];

/// Dropping it stops both services.
pub(super) struct System(Vec<Service>);

struct Service {
    name: &'static str,
    http: Http,
    process: Process,
    log: PathBuf,
    runs_taken: usize,
}

/// One line of `HandlerLog`.
pub(super) struct HandlerRun {
    /// The endpoint, as `SERVICE METHOD PATH`.
    pub(super) endpoint: String,
    pub(super) test: String,
}

impl System {
    /// Builds a copy of the sources, and gives its folder.
    pub(super) fn build(scratch: &Scratch) -> Result<PathBuf> {
        let project = maven::copy(scratch, SOURCES)?;
        process::run(maven::command(&project).arg("package"))?;
        for service in SERVICES {
            maven::extract(&project, service)?;
        }
        Ok(project)
    }

    pub(super) fn start(
        scratch: &Scratch,
        project: &Path,
        collector: SocketAddr,
        kafka: SocketAddr,
        rabbit: SocketAddr,
    ) -> Result<Self> {
        let settings = [
            format!("--spring.kafka.bootstrap-servers={kafka}"),
            format!("--spring.rabbitmq.addresses={rabbit}"),
            format!("--shop.grpc.port={}", free_address()?.port()),
            format!("--shop.dubbo.port={}", free_address()?.port()),
        ];
        let mut services = Vec::new();
        for name in SERVICES {
            let address = free_address()?;
            let mut java = Command::new("java");
            java.current_dir(project).args(maven::QUICK_START).args([
                "-Xmx384m",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-javaagent:target/opentelemetry-javaagent.jar",
                // Dubbo keeps caches in the home folder.
                "-Duser.home=.",
                "-jar",
                &format!("{name}/target/extracted/{name}.jar"),
                &format!("--server.address={}", address.ip()),
                &format!("--server.port={}", address.port()),
            ]);
            java.args(&settings).envs([
                ("OTEL_EXPORTER_OTLP_ENDPOINT", Http(collector).url().as_str()),
                ("OTEL_METRICS_EXPORTER", "none"),
                ("OTEL_LOGS_EXPORTER", "none"),
                ("OTEL_BSP_SCHEDULE_DELAY", "500"),
                ("OTEL_INSTRUMENTATION_GRAPHQL_DATA_FETCHER_ENABLED", "true"),
                // Dubbo listens on every interface if loopback is spelled in the usual way.
                ("DUBBO_IP_TO_BIND", "::ffff:127.0.0.1"),
            ]);
            let log = scratch.log(name);
            let process = Process::spawn(&mut java, &log)?;
            services.push(Service { name, http: Http(address), process, log, runs_taken: 0 });
        }
        for Service { name, http, process, .. } in &services {
            let health = process.wait_until(|| http.get("/actuator/health"));
            health.with_context(|| format!("{name} did not start"))?;
        }
        Ok(Self(services))
    }

    /// The system properties that tell the suite where each service is.
    pub(super) fn url_properties(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|service| format!("-D{}.url={}", service.name, service.http.url()))
    }

    /// The runs of handlers since the last call.
    pub(super) fn take_log(&mut self) -> Result<Vec<HandlerRun>> {
        let mut runs = Vec::new();
        for service in &mut self.0 {
            let output = fs::read_to_string(&service.log)?;
            let logged = output
                .lines()
                .filter_map(|line| line.split_once(": handler\t")?.1.split_once('\t'));
            for (test, address) in logged.skip(service.runs_taken) {
                let test = test.to_owned();
                runs.push(HandlerRun { endpoint: format!("{} {address}", service.name), test });
                service.runs_taken += 1;
            }
        }
        Ok(runs)
    }
}
