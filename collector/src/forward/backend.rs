//! The address and the headers of the team's own backend.

use std::{env, net::SocketAddr};

use percent_encoding::percent_decode_str;
use reqwest::{
    Url,
    header::{HeaderMap, HeaderName, HeaderValue},
};

use crate::Error;

/// Where an OpenTelemetry exporter finds its headers, the weaker first.
const HEADERS: [&str; 2] = ["OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"];

/// A receiver of OTLP over HTTP.
pub struct Backend {
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
}

impl Backend {
    /// `/v1/traces` is added to an address that does not end in `traces`. The headers come from the
    /// environment.
    pub fn new(address: &str) -> Result<Self, Error> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or(Error::BadBackend("the address is not an HTTP URL".into()))?;
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&if path.ends_with("traces") { path } else { format!("{path}/v1/traces") });
        let mut headers = HeaderMap::new();
        for variable in HEADERS {
            let list = env::var(variable).unwrap_or_default();
            for (position, pair) in list.split_terminator(',').enumerate() {
                let flaw = || format!("header {} of {variable} is not NAME=VALUE", position + 1);
                let (name, value) = header(pair).ok_or_else(|| Error::BadBackend(flaw()))?;
                headers.insert(name, value);
            }
        }
        Ok(Self { url, headers })
    }

    /// Without credentials, path or query, any of which may be a secret.
    pub(super) fn name(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub(crate) fn refuse_loop(
        &self,
        mut own: impl Iterator<Item = SocketAddr>,
    ) -> Result<(), Error> {
        let host = self.url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = matches!(host, "localhost" | "127.0.0.1" | "::1");
        let is_own = |own: SocketAddr| {
            let takes_local = own.ip().is_loopback() || own.ip().is_unspecified();
            Some(own.port()) == self.url.port_or_known_default()
                && (is_local && takes_local || host.parse() == Ok(own.ip()))
        };
        if own.any(is_own) {
            return Err(Error::BadBackend(format!("{} is this collector itself", self.name())));
        }
        Ok(())
    }
}

fn header(pair: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = pair.split_once('=')?;
    let value: Vec<u8> = percent_decode_str(value.trim()).collect();
    let mut value = HeaderValue::from_bytes(&value).ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}
