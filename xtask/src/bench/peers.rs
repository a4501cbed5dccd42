//! The newest releases of the programs that spancov is timed beside, as their makers publish them
//! for pip.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{process, scratch::Scratch};

/// Installs a package once for a part, prints its version, and gives the path of `program` in it.
pub(super) fn newest(scratch: &Scratch, package: &str, program: &str) -> Result<PathBuf> {
    let folder = scratch.path(package);
    let program = folder.join(program);
    if !program.exists() {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--quiet", package, "--target"]);
        process::run(pip.arg(&folder))?;
        let version = process::run(Command::new(&program).arg("--version"))?;
        println!("  the peer is {package}: {}", version.trim());
    }
    Ok(program)
}
