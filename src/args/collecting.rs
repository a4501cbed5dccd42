//! How the embedded collector listens, and what it keeps.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::Path,
    str::FromStr,
};

use clap::Args;
use collector::{Backend, Collector, Declared, Keep, Listen, Port};
use schemars::JsonSchema;
use serde::Deserialize;
use viz::Level;

use super::{Traces, Traffic, list_or, values};
use crate::{failure::Result, terminal};

/// How `collect` and `run` listen for traces, and what they keep.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Collector", about = None, long_about = None)]
pub(crate) struct Collecting {
    /// Listen on this address instead of loopback; containers need 0.0.0.0
    ///
    /// With a port, that one port takes every protocol instead of the standard ports, and 0 picks a
    /// free one. Whoever can reach the address can add spans.
    #[arg(long, value_name = "IP[:PORT]")]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    listen: Option<Address>,

    /// Move a port or switch it off, as in otlp-http=14318 or zipkin=off
    ///
    /// The ports are otlp-http (4318), otlp-grpc (4317), zipkin (9411), skywalking-grpc (11800) and
    /// skywalking-http (12800).
    #[arg(long = "port", value_name = "NAME=PORT|off", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    ports: Vec<Move>,

    /// Record this attribute too, with its value; a final * stands for any rest
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    #[serde(deserialize_with = "values::one_or_many")]
    keep: Vec<String>,

    /// Record spans as they come, with any secrets in them
    #[arg(long)]
    keep_all: bool,

    /// Pass the spans on, unfiltered, to this OTLP/HTTP address
    ///
    /// Headers, such as a token, are taken from `OTEL_EXPORTER_OTLP_HEADERS`.
    #[arg(long, value_name = "URL")]
    forward: Option<String>,
}

impl Collecting {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            listen: self.listen.or(file.listen),
            ports: list_or(self.ports, file.ports),
            keep: list_or(self.keep, file.keep),
            keep_all: self.keep_all || file.keep_all,
            forward: self.forward.or(file.forward),
        }
    }

    /// The flag of an option that was given, if any was.
    pub(crate) fn any_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--listen", self.listen.is_some()),
            ("--port", !self.ports.is_empty()),
            ("--keep", !self.keep.is_empty()),
            ("--keep-all", self.keep_all),
            ("--forward", self.forward.is_some()),
        ];
        flags.into_iter().find(|(_, is_given)| *is_given).map(|(flag, _)| flag)
    }

    /// Starts to record what a report with these options needs, and says where it listens.
    pub(crate) fn start(
        &self,
        file: &Path,
        traces: &Traces,
        traffic: &Traffic,
        declared: Option<Declared>,
    ) -> Result<Collector> {
        let filtered = traffic.filters().into_iter().map(|(key, _)| key);
        let collector = Collector::start(collector::Options {
            listen: Listen {
                host: self.listen.and_then(|address| address.host),
                only: self.listen.and_then(|address| address.port),
                moved: self.ports.iter().map(|&Move(port, number)| (port, number)).collect(),
            },
            file: file.to_owned(),
            keep: Keep {
                all: self.keep_all,
                keys: self.keep.iter().cloned().chain(filtered).collect(),
                test_tags: traces.test_tags.clone(),
                declared,
            },
            forward: self.forward.as_deref().map(Backend::new).transpose()?,
            on_loss: |loss| terminal::findings(Level::Warning, std::slice::from_ref(loss)),
        })?;
        terminal::findings(Level::Notice, collector.notices());
        for (port, address) in collector.addresses() {
            let protocol = port.map_or("every protocol", Port::name);
            terminal::say(&format!("Listening on {address} for {protocol}"));
        }
        Ok(collector)
    }
}

#[derive(Clone, Copy)]
struct Address {
    /// None for `localhost`, which is two addresses.
    host: Option<IpAddr>,
    port: Option<u16>,
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numeric = text.replacen("localhost", &Ipv4Addr::LOCALHOST.to_string(), 1);
        let host = |ip| (numeric == text).then_some(ip);
        if let Ok(socket) = numeric.parse::<SocketAddr>() {
            return Ok(Self { host: host(socket.ip()), port: Some(socket.port()) });
        }
        let ip = numeric.trim_matches(['[', ']']).parse();
        ip.map(|ip| Self { host: host(ip), port: None })
            .map_err(|_| format!("`{text}` is not an address such as 0.0.0.0 or 127.0.0.1:4318"))
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Move(Port, Option<u16>);

impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, number) = text.split_once('=').unwrap_or((text, ""));
        let port = Port::ALL.into_iter().find(|port| port.name().eq_ignore_ascii_case(name.trim()));
        let port = port.ok_or_else(|| {
            format!("write NAME=PORT, with one of {}", Port::ALL.map(Port::name).join(", "))
        })?;
        match number.trim() {
            off if off.eq_ignore_ascii_case("off") => Ok(Self(port, None)),
            number => (number.parse().map(|number| Self(port, Some(number))))
                .map_err(|_| format!("write {port}=off, or {port}=PORT with a number up to 65535")),
        }
    }
}

impl TryFrom<String> for Move {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
