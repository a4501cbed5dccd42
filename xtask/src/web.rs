//! The npm scripts that check the HTML report's front end.

use std::{ffi::OsStr, fs, process::Command};

use anyhow::{Context, Result};

use crate::{in_repository, process};

/// Runs a script of `viz/web/package.json` with these variables, and gives its output.
pub(crate) fn run(script: &str, variables: &[(&str, &OsStr)]) -> Result<String> {
    let folder = in_repository("viz/web");
    let npm = || {
        let mut command = Command::new("npm");
        command.current_dir(&folder);
        command
    };
    let written = |file| fs::metadata(folder.join(file)).and_then(|file| file.modified()).ok();
    if written("node_modules/.package-lock.json") < written("package-lock.json") {
        process::run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))
            .context("the front end's checks need Node.js 20 or later, with npm")?;
    }
    process::run(npm().args(["run", "--silent", script]).envs(variables.iter().copied()))
}
