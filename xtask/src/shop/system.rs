//! The running services.

use std::collections::BTreeMap;
use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{Build, Log, SERVICES, maven};
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;

/// How to start one JVM. For a second one of a service, clone it and give it another address.
#[derive(Clone)]
pub(crate) struct Instance {
    pub(crate) service: &'static str,
    pub(crate) address: SocketAddr,
    pub(crate) jar: PathBuf,
    pub(crate) jvm_arguments: Vec<String>,
    /// `SHOP_STOCK_URL` and its like send this instance's calls somewhere else, such as to a proxy.
    pub(crate) environment: BTreeMap<String, String>,
}

impl Instance {
    /// The whole shop on free loopback ports, sending OTLP over HTTP to `collector`.
    pub(crate) fn of_each_service(build: &Build, collector: SocketAddr) -> Result<Vec<Self>> {
        let mut environment = BTreeMap::from(
            [
                ("OTEL_EXPORTER_OTLP_ENDPOINT", Http(collector).url().as_str()),
                ("OTEL_METRIC_EXPORT_INTERVAL", "5000"),
                ("OTEL_LOGS_EXPORTER", "none"),
                ("OTEL_INSTRUMENTATION_COMMON_EXPERIMENTAL_CONTROLLER_TELEMETRY_ENABLED", "true"),
                (
                    "OTEL_INSTRUMENTATION_HTTP_SERVER_CAPTURE_REQUEST_HEADERS",
                    "x-test-id,x-test-run",
                ),
                (
                    "OTEL_JAVA_EXPERIMENTAL_SPAN_ATTRIBUTES_COPY_FROM_BAGGAGE_INCLUDE",
                    "test.id,test.run",
                ),
                ("OTEL_BSP_SCHEDULE_DELAY", "500"),
            ]
            .map(|(name, value)| (name.to_owned(), value.to_owned())),
        );
        let mut addresses = Vec::new();
        for service in SERVICES {
            let address = free_address()?;
            environment.insert(format!("SHOP_{}_URL", service.to_uppercase()), Http(address).url());
            addresses.push((service, address));
        }
        let mut jvm_arguments = maven::QUICK_START.map(str::to_owned).to_vec();
        jvm_arguments
            .extend(["-Xmx384m".into(), format!("-javaagent:{}", build.agent().display())]);
        // Checking the classes of Spring and the agent is a large part of the start.
        jvm_arguments.push("-XX:+UnlockDiagnosticVMOptions".into());
        jvm_arguments.push("-XX:-BytecodeVerificationRemote".into());
        let instance = |(service, address)| Self {
            service,
            address,
            jar: build.jar(service),
            jvm_arguments: jvm_arguments.clone(),
            environment: environment.clone(),
        };
        Ok(addresses.into_iter().map(instance).collect())
    }

    fn spawn(self, scratch: &Scratch) -> Result<Running> {
        let mut java = Command::new("java");
        java.args(&self.jvm_arguments).arg("-jar").arg(&self.jar).envs(&self.environment);
        java.arg(format!("--server.address={}", self.address.ip()));
        java.arg(format!("--server.port={}", self.address.port()));
        let log = scratch.log(&format!("{}-{}", self.service, self.address.port()));
        let process = Process::spawn(&mut java, &log)?;
        Ok(Running { instance: self, process, log, lines_taken: 0 })
    }
}

/// Dropping it stops every service.
pub(crate) struct Shop {
    pub(crate) gateway: Http,
    pub(crate) running: Vec<Running>,
}

/// Dropping it stops the instance.
pub(crate) struct Running {
    pub(crate) instance: Instance,
    process: Process,
    log: PathBuf,
    lines_taken: usize,
}

impl Shop {
    pub(crate) fn start(scratch: &Scratch, instances: Vec<Instance>) -> Result<Self> {
        let gateway = instances.iter().find(|instance| instance.service == "gateway");
        let gateway = Http(gateway.context("the shop needs its gateway")?.address);
        let mut shop = Self { gateway, running: Vec::new() };
        shop.add(scratch, instances)?;
        Ok(shop)
    }

    /// Starts further instances, and waits until all are healthy.
    pub(crate) fn add(&mut self, scratch: &Scratch, instances: Vec<Instance>) -> Result<()> {
        for instance in instances {
            self.running.push(instance.spawn(scratch)?);
        }
        for Running { instance, process, .. } in &self.running {
            let health = process.wait_until(|| Http(instance.address).get("/actuator/health"));
            health.with_context(|| format!("{} did not start", instance.service))?;
        }
        Ok(())
    }

    pub(crate) fn url(&self) -> String {
        self.gateway.url()
    }

    /// What the services have logged since the last call.
    pub(crate) fn take_log(&mut self) -> Result<Log> {
        let mut log = Log::default();
        for running in &mut self.running {
            let text = fs::read_to_string(&running.log)?;
            let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            for line in whole_lines.skip(running.lines_taken) {
                log.add(running.instance.service, line);
                running.lines_taken += 1;
            }
        }
        Ok(log)
    }
}
