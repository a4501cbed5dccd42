//! JaCoCo's agent, and its own dump and report.

use std::env;
use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::loopback::free_address;
use crate::process;
use crate::scratch::Scratch;
use crate::shop::{Instance, maven};

const VERSION: &str = "0.8.16";

pub(super) struct Jacoco {
    agent: PathBuf,
    cli: PathBuf,
}

impl Jacoco {
    /// Into the local Maven repository, where spancov must find it unaided.
    pub(super) fn install(scratch: &Scratch) -> Result<Self> {
        let repository = env::home_dir().context("there is no home")?.join(".m2/repository");
        let get = |name: &str, kind: &str| -> Result<_> {
            let jar =
                repository.join(format!("org/jacoco/{name}/{VERSION}/{name}-{VERSION}-{kind}.jar"));
            if !jar.exists() {
                let artifact = format!("-Dartifact=org.jacoco:{name}:{VERSION}:jar:{kind}");
                process::run(maven::command(&scratch.path("")).args([
                    "dependency:get",
                    "-Dtransitive=false",
                    &artifact,
                ]))?;
            }
            Ok(jar)
        };
        Ok(Self {
            agent: get("org.jacoco.agent", "runtime")?,
            cli: get("org.jacoco.cli", "nodeps")?,
        })
    }

    /// Gives the agent's address. It comes first, to see classes before another agent changes them.
    pub(super) fn attach(&self, instance: &mut Instance) -> Result<SocketAddr> {
        let address = free_address()?;
        // A real dump also holds classes that are not the service's own.
        let includes = "shop.*:org.springframework.web.*";
        let (agent, host, port) = (self.agent.display(), address.ip(), address.port());
        let argument = format!(
            "-javaagent:{agent}=output=tcpserver,address={host},port={port},includes={includes}"
        );
        instance.jvm_arguments.insert(0, argument);
        Ok(address)
    }

    /// Writes `xml`, and gives the lines that ran and all lines, as its last counter has them.
    pub(super) fn report(
        &self,
        agents: impl Iterator<Item = SocketAddr>,
        classes: &Path,
        xml: &Path,
    ) -> Result<(u64, u64)> {
        let exec = xml.with_extension("exec");
        for agent in agents {
            let (host, port) = (agent.ip().to_string(), agent.port().to_string());
            process::run(
                self.cli()
                    .args(["dump", "--address", &host, "--port", &port, "--destfile"])
                    .arg(&exec),
            )?;
        }
        process::run(
            self.cli()
                .arg("report")
                .arg(&exec)
                .arg("--classfiles")
                .arg(classes)
                .arg("--xml")
                .arg(xml),
        )?;
        let text = fs::read_to_string(xml)?;
        let (_, counter) =
            text.rsplit_once(r#"<counter type="LINE" "#).context("no line counter")?;
        let values: Vec<_> = counter.split('"').take(4).collect();
        let (missed, covered): (u64, u64) = (values[1].parse()?, values[3].parse()?);
        Ok((covered, covered + missed))
    }

    fn cli(&self) -> Command {
        let mut java = Command::new("java");
        java.args(maven::QUICK_START).arg("-jar").arg(&self.cli);
        java
    }
}
