//! Developer chores, run as `cargo xtask TASK`.
//!
//! A task is a module with a variant in [`Task`]. Tasks share the rest: [`tools`] installs
//! programs, a [`scratch`] folder holds their data and logs, [`process`] and [`servers`] run them,
//! [`traffic`] makes up traces with known coverage, and [`spancov`] runs the product as a user
//! would. Nothing here links the product's crates, so a check cannot share a fault with them.

#![expect(clippy::print_stdout, clippy::print_stderr, reason = "only developers read this output")]

mod bench;
mod corpus;
mod e2e;
mod large_coverage;
mod licences;
mod lint;
mod loopback;
mod parts;
mod process;
mod scratch;
mod servers;
mod shop;
mod spancov;
mod tools;
mod traffic;
mod web;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Developer chores for spancov.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check the spancov binary against real servers.
    E2e(e2e::Options),
    /// Measure speed and memory.
    Bench(bench::Options),
    /// Scan pinned public projects, and compare with the stored counts.
    Corpus(corpus::Options),
    /// Lint, type-check and check the format of all code that is not Rust.
    Lint(lint::Options),
    /// Check the licences of the dependencies.
    Licences,
    /// Run the sample system, or record it.
    #[command(subcommand)]
    Shop(shop::Task),
}

fn main() -> ExitCode {
    if let Err(error) = run(Task::parse()) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(task: Task) -> Result<()> {
    process::stop_all_on_signal()?;
    match task {
        Task::E2e(options) => e2e::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Corpus(options) => corpus::run(&options),
        Task::Lint(options) => lint::run(&options),
        Task::Licences => licences::run(),
        Task::Shop(task) => shop::run(&task),
    }
}

/// A path in this checkout, whatever the working folder is.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
