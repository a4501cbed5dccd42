//! The named parts of a task, and the choice among them.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::spancov::Spancov;

/// A part depends on no other.
pub(crate) struct Part<Run> {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) run: Run,
}

#[derive(clap::Args)]
pub(crate) struct Choice {
    /// The parts to run [default: all].
    #[arg(value_name = "PART")]
    names: Vec<String>,
    /// List the parts, and run none.
    #[arg(long)]
    list: bool,
}

impl Choice {
    /// The parts to run, which are none after `--list` has printed them.
    pub(crate) fn among<'p, Run>(&self, parts: &'p [Part<Run>]) -> Result<Vec<&'p Part<Run>>> {
        if self.list {
            for part in parts {
                println!("{:26}{}", part.name, part.about);
            }
            return Ok(Vec::new());
        }
        for name in &self.names {
            ensure!(parts.iter().any(|part| part.name == name), "no part `{name}`; see --list");
        }
        let is_chosen =
            |name| self.names.is_empty() || self.names.iter().any(|chosen| chosen == name);
        Ok(parts.iter().filter(|part| is_chosen(part.name)).collect())
    }
}

#[derive(clap::Args)]
pub(crate) struct Binary {
    /// Run this binary instead of a fresh build.
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
}

impl Binary {
    pub(crate) fn or(&self, build: fn() -> Result<Spancov>) -> Result<Spancov> {
        self.bin.as_deref().map_or_else(build, Spancov::at)
    }
}
