//! `cargo xtask shellcheck`: the linter for our shell scripts, in one version for everybody.

use std::process::Command;

use anyhow::Result;

use crate::{in_repository, process, tools};

const SCRIPTS: &[&str] = &[".ci/run", "integrations/github-action/measure.sh"];

pub(crate) fn run() -> Result<()> {
    let shellcheck = tools::install(&["shellcheck=0.11.0"])?.join("bin/shellcheck");
    process::run(Command::new(shellcheck).current_dir(in_repository(".")).args(SCRIPTS)).map(drop)
}
