//! SkyWalking's server (OAP), put together from Maven Central, over Elasticsearch or OpenSearch.

use std::fs;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::Node;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::tools;

const ARTIFACT: &str = "org.apache.skywalking:server-starter:9.6.0";

/// Modules that traces do not need. Some open fixed ports, and some look for Kubernetes.
const UNUSED_MODULES: [&str; 13] = [
    "SW_PROMQL",
    "SW_LOGQL",
    "SW_RECEIVER_AWS_FIREHOSE",
    "SW_OTEL_RECEIVER",
    "SW_ENVOY_METRIC",
    "SW_SERVICE_MESH",
    "SW_RECEIVER_TELEGRAF",
    "SW_RECEIVER_EBPF",
    "SW_RECEIVER_BROWSER",
    "SW_RECEIVER_CLR",
    "SW_RECEIVER_LOG",
    "SW_LOG_ANALYZER",
    "SW_RECEIVER_METER",
];

/// The server's own configuration logs at the level of debugging.
const LOGGING: &str = r#"<Configuration status="WARN">
  <Appenders><Console name="out"><PatternLayout pattern="%d %p %c{1} %m%n"/></Console></Appenders>
  <Loggers><Root level="INFO"><AppenderRef ref="out"/></Root></Loggers>
</Configuration>"#;

pub(crate) struct Oap {
    /// Its GraphQL API.
    pub(crate) http: Http,
    /// Where agents report.
    pub(crate) grpc: SocketAddr,
    _process: Process,
}

impl Oap {
    /// The folder of its jars, which are fetched on first use.
    pub(crate) fn libraries() -> Result<PathBuf> {
        let cache = tools::cache()?;
        let libraries = cache.join(ARTIFACT.replace(':', "_"));
        if !libraries.exists() {
            // As a project of its own, its POM gets the versions that its parent manages.
            let project = tempfile::tempdir_in(&cache)?;
            fs::copy(tools::maven(&format!("{ARTIFACT}:pom"))?, project.path().join("pom.xml"))?;
            let mut maven = Command::new("mvn");
            maven
                .args([
                    "--quiet",
                    "--batch-mode",
                    "-DincludeScope=runtime",
                    "-DoutputDirectory=libs",
                ])
                .arg("org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies");
            process::run(maven.current_dir(&project))?;
            let fetched = project.path().join("libs");
            fs::copy(
                tools::maven(&format!("{ARTIFACT}:jar"))?,
                fetched.join("server-starter.jar"),
            )?;
            fs::rename(fetched, &libraries)?;
        }
        Ok(libraries)
    }

    /// Starts it with its default periods of flush and refresh, in a zone that is not UTC. It
    /// keeps every segment, but only three in ten of `sampled_service`.
    pub(crate) fn start(scratch: &Scratch, store: &Node, sampled_service: &str) -> Result<Self> {
        // Its configuration is published only among its sources.
        let config = scratch.path("oap");
        fs::create_dir(&config)?;
        let sources = tools::maven(&format!("{ARTIFACT}:jar:sources"))?;
        process::run(Command::new("jar").arg("xf").arg(sources).current_dir(&config))?;
        let settings = fs::read_to_string(config.join("application.yml"))?;
        scratch.write("oap/application.yml", &settings.replace("0.0.0.0", "127.0.0.1"))?;
        scratch.write("oap/log4j2.xml", LOGGING)?;
        let sampling = format!(
            "default: {{rate: 10000, duration: -1}}\nservices: [{{name: {sampled_service}, rate: 3000}}]"
        );
        scratch.write("oap/trace-sampling-policy-settings.yml", &sampling)?;

        let (http, grpc) = (Http(free_address()?), free_address()?);
        let mut java = Command::new("java");
        java.envs(UNUSED_MODULES.map(|module| (module, "-")))
            .envs([("SW_STORAGE", "elasticsearch"), ("SW_STORAGE_ES_INDEX_REPLICAS_NUMBER", "0")])
            .env("SW_STORAGE_ES_CLUSTER_NODES", store.http.0.to_string())
            .env("SW_CORE_REST_PORT", http.0.port().to_string())
            .env("SW_CORE_GRPC_PORT", grpc.port().to_string())
            .env("SW_METER_ANALYZER_ACTIVE_FILES", "threadpool")
            // A busy machine takes longer than the defaults allow to make the indices.
            .envs(
                ["CONNECT", "RESPONSE", "SOCKET"]
                    .map(|phase| (format!("SW_STORAGE_ES_{phase}_TIMEOUT"), "120000")),
            )
            .args(["-Xmx600m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"])
            .args(["-Duser.timezone=Asia/Kolkata", "-cp"])
            .arg(format!(".:{}/*", Self::libraries()?.display()))
            .arg("org.apache.skywalking.oap.server.starter.OAPServerStartUp");
        let log = scratch.log("oap");
        let process = Process::spawn(java.current_dir(&config), &log)?;
        process.wait_until(|| {
            ensure!(
                fs::read_to_string(&log)?.contains("persistence timer start"),
                "it is starting"
            );
            http.send("POST", "/graphql", r#"{"query": "{ version }"}"#)
        })?;
        Ok(Self { http, grpc, _process: process })
    }
}
