//! Where line coverage comes from.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    list_or,
    values::{self, Length},
};
use crate::files;

/// The port of JaCoCo's agent, unless it is told another.
const AGENT_PORT: u16 = 6300;
const TIMEOUT: Duration = Duration::from_secs(10);

/// Where line coverage comes from.
#[derive(Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Lines", about = None, long_about = None)]
pub(crate) struct Jacoco {
    /// A JaCoCo agent that runs with output=tcpserver; name each instance of a service
    #[arg(long = "jacoco-agent", value_name = "SERVICE=HOST:PORT")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) agents: Vec<Of<Address>>,

    /// The class files that a service runs [default: its target/classes or build/classes]
    #[arg(long = "jacoco-classes", value_name = "SERVICE=PATH")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) classes: Vec<Of<PathBuf>>,

    /// A service's JaCoCo XML report
    #[arg(long = "jacoco-xml", value_name = "SERVICE=PATH")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) reports: Vec<Of<PathBuf>>,

    /// JaCoCo's command-line tool [default: SPANCOV_JACOCO_CLI, else the newest in ~/.m2]
    #[arg(long = "jacoco-cli", value_name = "JAR")]
    #[expect(clippy::doc_markdown, reason = "it is the text of --help")]
    pub(crate) cli: Option<PathBuf>,

    /// How long an agent may take over a dump [default: 10s]
    #[arg(id = "jacoco-timeout", long, value_name = "LENGTH")]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    pub(crate) timeout: Option<Length>,

    /// Clear the agents' counters before the command, so that only this run counts
    #[arg(long = "jacoco-reset")]
    pub(crate) reset: bool,

    /// Also dump after each test, if tests run one at a time
    #[arg(long = "jacoco-per-test")]
    pub(crate) per_test: bool,
}

impl Jacoco {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            agents: list_or(self.agents, file.agents),
            classes: list_or(self.classes, file.classes),
            reports: list_or(self.reports, file.reports),
            cli: self.cli.or(file.cli),
            timeout: self.timeout.or(file.timeout),
            reset: self.reset || file.reset,
            per_test: self.per_test || file.per_test,
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        let paths = self.classes.iter_mut().chain(&mut self.reports).map(|of| &mut of.value);
        for path in paths.chain(&mut self.cli) {
            *path = files::anchored(folder, path);
        }
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.map_or(TIMEOUT, |timeout| timeout.0)
    }
}

/// `SERVICE=VALUE`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String", bound = "T: FromStr<Err: ToString>")]
pub(crate) struct Of<T> {
    pub(crate) service: String,
    pub(crate) value: T,
}

impl<T: FromStr<Err: ToString>> FromStr for Of<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').map(|(service, value)| (service.trim(), value.trim()));
        let (service, value) = parts
            .filter(|(service, value)| !service.is_empty() && !value.is_empty())
            .ok_or("it needs a service's name and a value, as in SERVICE=VALUE")?;
        let value = value.parse().map_err(|error: T::Err| error.to_string())?;
        Ok(Self { service: service.to_owned(), value })
    }
}

impl<T: FromStr<Err: ToString>> TryFrom<String> for Of<T> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// `HOST:PORT`, of which either may be left out.
#[derive(Clone)]
pub(crate) struct Address(pub(crate) String);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.strip_prefix("tcp://").unwrap_or(text);
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, port.parse()),
            None if text.bytes().all(|byte| byte.is_ascii_digit()) => ("", text.parse()),
            None => (text, Ok(AGENT_PORT)),
        };
        let port = port.ok().filter(|_| !host.contains('/'));
        let port =
            port.ok_or_else(|| format!("`{text}` is not an address such as localhost:6300"))?;
        Ok(Self(format!("{}:{port}", if host.is_empty() { "127.0.0.1" } else { host })))
    }
}
