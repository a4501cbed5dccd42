//! The `spancov` command: arguments, config, wiring, progress and exit status.

mod cli;
mod commands;
mod config;
mod failure;
mod files;
mod known_gaps;
mod lines;
mod measurement;
mod options;
mod output;
mod progress;
#[cfg(test)]
mod schemas;
mod stored;
mod terminal;
mod verdict;

use std::process::ExitCode;

use clap::Parser;

use crate::failure::Exit;

fn main() -> ExitCode {
    let exit = cli::Cli::parse().run().unwrap_or_else(|failure| {
        terminal::failure(&failure);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
