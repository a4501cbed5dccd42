//! The top of the command line.

use std::{env, path::PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    args,
    commands::{
        collect, demo, diff, doctor, explain, faults, impact, init, merge, minimize, render,
        report, run, scan, shell,
    },
    config::Config,
    failure::{Exit, Result},
    terminal,
};

/// Which endpoints of your microservices do your end-to-end tests really reach?
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Read this file instead of the nearest spancov.toml
    #[arg(long, global = true, value_name = "FILE", help_heading = "Config")]
    config: Option<PathBuf>,
}

const AFTER_HELP: &str = "\
Exit status: 0 done, 1 a gate failed, 2 bad usage or input, 3 the command under `run` failed.

Examples:
  spancov demo -o report.html
  spancov run --source . -- mvn verify
  spancov report --source . --traces traces.json --tests target/surefire-reports";

#[derive(Subcommand)]
enum Command {
    Scan(scan::Scan),
    Report(report::Report),
    Run(run::Run),
    Collect(collect::Collect),
    Render(render::Render),
    Merge(merge::Merge),
    Diff(diff::Diff),
    Explain(explain::Explain),
    Impact(impact::Impact),
    Minimize(minimize::Minimize),
    Faults(faults::Faults),
    Init(init::Init),
    Doctor(doctor::Doctor),
    Demo(demo::Demo),
    Completions(shell::Completions),
    Man(shell::ManPages),
}

impl Cli {
    /// Prints and exits on `--help` and on a command line that cannot be parsed.
    pub(crate) fn read() -> Result<Self> {
        let mut command = Self::command();
        let matches = command.try_get_matches_from_mut(env::args_os());
        let matches = matches.unwrap_or_else(|error| terminal::exit_with(&error));
        args::refuse_unused(&command, &matches)?;
        Ok(Self::from_arg_matches(&matches).unwrap_or_else(|error| terminal::exit_with(&error)))
    }

    pub(crate) fn run(self) -> Result<Exit> {
        let config = || Config::load(self.config.as_deref());
        match self.command {
            Command::Scan(scan) => scan.run(config()?),
            Command::Run(run) => run.run(config()?),
            Command::Collect(collect) => collect.run(config()?),
            Command::Report(report) => report.run(config()?),
            Command::Doctor(doctor) => doctor.run(config()?),
            Command::Render(render) => render.run(config()?),
            Command::Merge(merge) => merge.run(config()?),
            Command::Diff(diff) => diff.run(config()?),
            Command::Explain(explain) => explain.run(config()?),
            Command::Impact(impact) => impact.run(config()?),
            Command::Faults(faults) => faults.run(config()?),
            Command::Minimize(minimize) => minimize.run(config()?),
            Command::Init(init) => init.run(),
            Command::Demo(demo) => demo.run(),
            Command::Completions(completions) => completions.run(Self::command()),
            Command::Man(pages) => pages.run(Self::command()),
        }
    }
}
