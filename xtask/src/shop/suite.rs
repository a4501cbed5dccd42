//! The shop's Selenium suite.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{SOURCES, Shop, maven};
use crate::scratch::Scratch;

/// A copy of the suite, which Maven can run.
pub(crate) struct Suite {
    folder: PathBuf,
    chromedriver: PathBuf,
}

impl Suite {
    pub(crate) const TESTS: usize = 8;
    pub(crate) const IN_PARALLEL: &str = "-Djunit.jupiter.execution.parallel.enabled=true";
    pub(crate) const UNTAGGED: &str = "-Dshop.untagged=true";

    pub(crate) fn prepare(scratch: &Scratch) -> Result<Self> {
        let chromedriver = program("chromedriver")?;
        maven::install_integration(scratch)?;
        Ok(Self { folder: maven::copy(scratch, &format!("{SOURCES}/suite"))?, chromedriver })
    }

    /// `mvn test` against `shop`. It takes further arguments, such as `-Dtest=CartTest`.
    pub(crate) fn command(&self, shop: &Shop) -> Command {
        let mut maven = maven::command(&self.folder);
        // Told where the driver is, Selenium downloads none.
        maven.env("SE_CHROMEDRIVER", &self.chromedriver).env("SE_OFFLINE", "true");
        maven.arg("test").arg(format!("-Dshop.url={}", shop.url()));
        maven
    }

    /// The same for `spancov run`, whose folder of test windows is then copied to [`Self::windows`].
    pub(crate) fn keeping_windows(&self, shop: &Shop, arguments: &[&str]) -> Command {
        let maven = self.command(shop);
        let mut shell = Command::new("sh");
        shell.args(["-c", r#""$@" && cat "$SPANCOV_TESTS_DIR"/* >"$0""#]).arg(self.windows());
        shell.arg(maven.get_program()).args(maven.get_args()).args(arguments);
        shell.envs(maven.get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell.current_dir(&self.folder);
        shell
    }

    pub(crate) fn windows(&self) -> PathBuf {
        self.folder.join("windows.jsonl")
    }
}

/// Where a program is on the `PATH`.
pub(crate) fn program(name: &str) -> Result<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
        .with_context(|| format!("{name} is not on the PATH; .ci/run names Debian's packages"))
}
