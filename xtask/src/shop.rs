//! The sample system in `testdata/shop`, under the real OpenTelemetry agent.
//!
//! A [`Build`] gives an [`Instance`] of each service, which a check may change or add to before
//! [`Shop::start`] runs them. The [`Suite`] drives them, and their own [`Log`] says what a report
//! must show.

mod build;
mod log;
pub(crate) mod maven;
pub(crate) mod recording;
mod suite;
mod system;

use std::net::SocketAddr;
use std::thread;

use anyhow::Result;

pub(crate) use self::build::Build;
pub(crate) use self::log::{Log, figures};
pub(crate) use self::suite::{Suite, program};
pub(crate) use self::system::{Instance, Shop};
use crate::parts::Binary;
use crate::scratch::Scratch;
use crate::spancov::Spancov;

pub(crate) const SOURCES: &str = "testdata/shop";

const SERVICES: [&str; 5] = ["gateway", "catalog", "stock", "orders", "payments"];

#[derive(clap::Subcommand)]
pub(crate) enum Task {
    /// Run the shop until Ctrl-C.
    Up {
        /// Where the front end listens.
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
        gateway: SocketAddr,
        /// Where the agents send OTLP over HTTP.
        #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:4318")]
        collector: SocketAddr,
    },
    /// Run the suite, and replace the recording in testdata/shop/recording.
    Record(Binary),
}

pub(crate) fn run(task: &Task) -> Result<()> {
    Scratch::with("shop", |scratch| match task {
        Task::Up { gateway, collector } => up(scratch, *gateway, *collector),
        Task::Record(binary) => recording::refresh(&binary.or(Spancov::build)?, scratch),
    })
}

fn up(scratch: &Scratch, gateway: SocketAddr, collector: SocketAddr) -> Result<()> {
    let mut instances = Instance::of_each_service(&Build::cached()?, collector)?;
    for instance in instances.iter_mut().filter(|instance| instance.service == "gateway") {
        instance.address = gateway;
    }
    let shop = Shop::start(scratch, instances)?;
    println!("The shop is at {}, and logs to {}", shop.url(), scratch.path("logs").display());
    loop {
        thread::park();
    }
}
