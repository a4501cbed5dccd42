//! The `spancov` command: arguments, config, wiring, progress and exit status.

mod args;
mod cli;
mod commands;
mod config;
mod failure;
mod file_uses;
mod files;
mod gate_plan;
#[cfg(test)]
mod generated_docs;
mod git;
mod known_gaps;
mod lines;
mod output;
mod phases;
mod pipeline;
mod progress;
mod settings;
mod spill;
mod store_wait;
mod stored;
mod terminal;
mod trace_receiver;

use std::{panic, process::ExitCode, thread};

use crate::{cli::Cli, failure::Exit};

/// The limits on nesting need more than the 1 MiB that Windows gives the main thread.
const STACK: usize = 16 << 20;

/// Decoding and joining spans make many small allocations, on all threads at once.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let work = thread::Builder::new().stack_size(STACK).spawn(run).expect("a thread can start");
    work.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn run() -> ExitCode {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK).build_global();
    pool.expect("threads can start");
    let exit = Cli::read().and_then(Cli::run).unwrap_or_else(|failure| {
        terminal::failure(&failure);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
