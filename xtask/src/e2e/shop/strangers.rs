//! Other people's traffic, on endpoints that no test reaches.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::shop::Log;

/// Another pipeline, which runs the same suite.
pub(super) const OTHER_RUN: &str = "test.id/shop.CartTest.addsUpWhatIsLeft test.run/another";

/// A user agent, what it asks the gateway for, and the endpoint that answers.
const VISITS: [(&str, &str, &str); 3] = [
    ("colleague", "/api/stock/items", "stock GET /items"),
    ("probe", "/api/receipts/7", "payments GET /v1/receipts/{order}"),
    (OTHER_RUN, "/api/payments/7", "payments GET /v1/payments/{order}"),
];

/// Sends requests to the shop at `url` for as long as `work` takes.
pub(super) fn during<T>(url: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let (agent, url) = (agent.build().new_agent(), url.to_owned());
    let (stop, stopped) = mpsc::channel::<()>();
    let visitor = thread::spawn(move || -> Result<()> {
        while stopped.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
            for (user_agent, path, _) in VISITS {
                let request = agent.get(format!("{url}{path}")).header("User-Agent", user_agent);
                request.call()?.body_mut().read_to_vec()?;
            }
        }
        Ok(())
    });
    let result = work();
    drop(stop);
    visitor.join().map_err(|_| anyhow!("the visitor panicked"))??;
    result
}

pub(super) fn were_served(log: &Log) -> Result<()> {
    for (_, _, endpoint) in VISITS {
        ensure!(log.has(endpoint), "nobody asked for {endpoint}");
    }
    Ok(())
}
