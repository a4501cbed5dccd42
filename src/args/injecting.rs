//! Where faults are injected, and which.

use std::{
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    str::FromStr,
};

use clap::Args;
use harness::proxy::Fault;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use url::Url;

use super::{lines::Of, list_or, values};

/// Where `faults run` injects faults, and which.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Faults", about = None, long_about = None)]
pub(crate) struct Injecting {
    /// Put a proxy on this port in front of a service's URL; its caller must call the proxy
    #[arg(long = "upstream", value_name = "[CALLER:]SERVICE=[HOST:]PORT=URL")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) upstreams: Vec<Of<Upstream>>,

    /// down, slow[=LENGTH], status[=CODE] or field=PATH[=VALUE] [default: down, status=503, slow=10s]
    #[arg(long = "fault", value_name = "FAULT")]
    #[serde(deserialize_with = "faults")]
    #[schemars(with = "Vec<String>")]
    inject: Vec<Fault>,

    /// Exit with 1 if a test passes although its call fails
    #[arg(long)]
    pub(crate) fail_on_unnoticed: bool,
}

impl Injecting {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            upstreams: list_or(self.upstreams, file.upstreams),
            inject: list_or(self.inject, file.inject),
            fail_on_unnoticed: self.fail_on_unnoticed || file.fail_on_unnoticed,
        }
    }

    pub(crate) fn faults(&self) -> Vec<Fault> {
        list_or(self.inject.clone(), Fault::USUAL.into())
    }
}

fn faults<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Fault>, D::Error> {
    let texts: Vec<String> = values::one_or_many(deserializer)?;
    texts.iter().map(|text| text.parse().map_err(de::Error::custom)).collect()
}

/// `[HOST:]PORT=URL`.
#[derive(Clone)]
pub(crate) struct Upstream {
    pub(crate) listen: SocketAddr,
    pub(crate) url: Url,
}

impl Of<Upstream> {
    /// The one service that calls through the proxy, if it is named, and the service behind it.
    pub(crate) fn ends(&self) -> (Option<&str>, &str) {
        self.service.split_once(':').map_or((None, &self.service), |(from, to)| (Some(from), to))
    }
}

impl FromStr for Upstream {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (listen, url) = text
            .split_once('=')
            .ok_or("it needs a port and a URL, as in stock=9082=http://localhost:8082")?;
        let listen = match listen.parse::<u16>() {
            Ok(port) => Some((Ipv4Addr::LOCALHOST, port).into()),
            Err(_) => listen.to_socket_addrs().ok().and_then(|mut addresses| addresses.next()),
        };
        let listen: SocketAddr =
            listen.ok_or("the proxy's address is neither PORT nor HOST:PORT")?;
        let is_origin = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.as_str() == format!("{}/", url.origin().ascii_serialization())
        };
        let url = Url::parse(url).ok().filter(is_origin);
        let url =
            url.ok_or("the URL must be http://HOST:PORT or https://HOST:PORT, and no more")?;
        let is_loopback = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        if is_loopback && url.port_or_known_default() == Some(listen.port()) {
            return Err("the proxy needs another port than the service's own");
        }
        Ok(Self { listen, url })
    }
}
