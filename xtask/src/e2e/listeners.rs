//! The part `listeners`: the tests of `integrations/jvm`, and its files under a real build.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::step;
use crate::scratch::Scratch;
use crate::shop::{maven, program};
use crate::spancov::Spancov;
use crate::{process, tools};

pub(super) fn run(_: &Spancov, scratch: &Scratch) -> Result<()> {
    let project = maven::copy(scratch, maven::INTEGRATION)?;
    let test = |arguments: &[&str]| {
        let mut maven = maven::command(&project);
        maven.env("SE_CHROMEDRIVER", program("chromedriver")?).env("SE_OFFLINE", "true");
        let firefox = tools::install(&["firefox=157.0", "geckodriver=0.37.1"])?.join("bin");
        maven.env("SE_GECKODRIVER", firefox.join("geckodriver"));
        maven.env("FIREFOX", firefox.join("FirefoxApp/firefox"));
        process::run(maven.arg("test").args(arguments))
    };
    step("the listeners' tests pass, and each of Surefire's forks leaves a file", || {
        test(&["-DreuseForks=false"])?;
        has_files(&project, 2)
    })?;
    step(
        "the driver tags Chromium and Firefox, and that run replaces the files of the first",
        || {
            test(&["-Dtest=TaggedDriverIT$*"])?;
            has_files(&project, 1)
        },
    )
}

/// The integration listens to its own tests too.
fn has_files(project: &Path, expected: usize) -> Result<()> {
    let found = fs::read_dir(project.join("target/spancov-tests"))?.count();
    ensure!(found == expected, "there are {found} files of test windows, not {expected}");
    Ok(())
}
