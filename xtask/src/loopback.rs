//! Ports on the loopback interface, and JSON over HTTP to the servers behind them.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::http::Request;

/// A loopback address that nothing listens on, and that this run has not handed out before.
pub(crate) fn free_address() -> Result<SocketAddr> {
    static HANDED_OUT: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    loop {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        if HANDED_OUT.lock().unwrap_or_else(PoisonError::into_inner).insert(address.port()) {
            return Ok(address);
        }
    }
}

/// A client for one server. Any status but 2xx is an error that quotes the reply.
#[derive(Clone, Copy)]
pub(crate) struct Http(pub(crate) SocketAddr);

impl Http {
    pub(crate) fn url(self) -> String {
        format!("http://{}", self.0)
    }

    pub(crate) fn get(self, path: &str) -> Result<Value> {
        self.send("GET", path, "")
    }

    /// Sends JSON or JSON lines. An empty reply reads as `null`.
    pub(crate) fn send(self, method: &str, path: &str, body: &str) -> Result<Value> {
        static AGENT: LazyLock<ureq::Agent> = LazyLock::new(|| {
            ureq::Agent::config_builder()
                .proxy(None)
                .http_status_as_error(false)
                .timeout_global(Some(Duration::from_secs(120)))
                .build()
                .new_agent()
        });
        let url = format!("{}{path}", self.url());
        let request =
            Request::builder().method(method).uri(&url).header("Content-Type", "application/json");
        let sent = if body.is_empty() {
            AGENT.run(request.body(())?)
        } else {
            AGENT.run(request.body(body)?)
        };
        let mut response = sent.with_context(|| format!("{method} {url}"))?;
        let (status, text) = (response.status(), response.body_mut().read_to_string()?);
        ensure!(status.is_success(), "{method} {url} answered {status}: {text}");
        if text.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_str(&text).with_context(|| format!("{method} {url} answered {text}"))
    }
}
