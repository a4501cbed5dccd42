//! All the options of a measurement, as the commands that measure take them.

use clap::Args;

use super::{Gates, Jacoco, Operations, Outputs, Reference, Sources, Tests, Traces, Traffic};

/// The flags of a measurement. [`Settings`](crate::settings::Settings) joins them with the config.
#[derive(Args, Default)]
#[command(about = None, long_about = None)]
pub(crate) struct Measuring {
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) traces: Traces,
    #[command(flatten)]
    pub(crate) tests: Tests,
    #[command(flatten)]
    pub(crate) traffic: Traffic,
    #[command(flatten)]
    pub(crate) reference: Reference,
    #[command(flatten)]
    pub(crate) operations: Operations,
    #[command(flatten)]
    pub(crate) lines: Jacoco,
    #[command(flatten)]
    pub(crate) output: Outputs,
    #[command(flatten)]
    pub(crate) gates: Gates,
}
