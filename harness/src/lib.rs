//! Acts on a running system: starts the test command, and finds what it leaves behind.
//!
//! `environment` points the command's agents at a collector, `command` runs it while passing on
//! `signals`, and `reports` tells the test reports that it wrote from those that were there before.
//! [`jvm_agent`] times the tests of a Maven or Gradle build.
//! [`jacoco`] asks the services which lines ran, and [`proxy`] makes their calls fail.

mod command;
mod environment;
mod error;
mod folder;
pub mod jacoco;
pub mod jvm_agent;
pub mod proxy;
mod reports;
mod signals;

pub use command::{Ending, run};
pub use environment::Environment;
pub use error::Error;
pub use folder::private_folder;
pub use reports::{Snapshot, usual_reports};
pub use signals::{Deferral, Signals};
