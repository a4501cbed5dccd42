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
mod reception;
#[cfg(test)]
mod schemas;
mod stored;
mod terminal;
mod verdict;

use std::process::ExitCode;

use crate::{cli::Cli, failure::Exit};

fn main() -> ExitCode {
    let exit = Cli::read().and_then(Cli::run).unwrap_or_else(|failure| {
        terminal::failure(&failure);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
