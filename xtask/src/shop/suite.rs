//! The shop's Selenium suite.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{SOURCES, Shop, maven};
use crate::scratch::Scratch;

const DEPENDENCY: &str = "<dependency>
      <groupId>spancov</groupId>
      <artifactId>spancov-jvm</artifactId>
      <version>0.1.0</version>
      <scope>test</scope>
    </dependency>";

/// A copy of the suite, which Maven can run.
pub(crate) struct Suite {
    folder: PathBuf,
    chromedriver: PathBuf,
}

impl Suite {
    pub(crate) const TESTS: usize = 9;
    pub(crate) const IN_PARALLEL: &str = "-Djunit.jupiter.execution.parallel.enabled=true";

    pub(crate) fn prepare(scratch: &Scratch) -> Result<Self> {
        let chromedriver = program("chromedriver")?;
        maven::install_integration(scratch)?;
        Ok(Self { folder: maven::copy(scratch, &format!("{SOURCES}/suite"))?, chromedriver })
    }

    /// A copy as a team has it before it hears of spancov: without our dependency, with a plain
    /// driver, and on a Surefire that gives its tests no times.
    pub(crate) fn without_spancov(&self, scratch: &Scratch) -> Result<Self> {
        const PAGE: &str = "src/test/java/shop/ShopPage.java";
        const EDITS: [(&str, &str, &str); 5] = [
            ("pom.xml", DEPENDENCY, ""),
            ("pom.xml", "<version>3.5.6</version>", "<version>2.22.2</version>"),
            // That Surefire's launcher cannot start JUnit from 5.12 on.
            ("pom.xml", "<version>5.12.2</version>", "<version>5.8.2</version>"),
            (PAGE, "import spancov.TaggedDriver;", ""),
            (PAGE, "TaggedDriver.of(new ChromeDriver(options))", "new ChromeDriver(options)"),
        ];
        let folder = scratch.path("unchanged-suite");
        maven::copy_files(&self.folder, &maven::sources(&self.folder)?, &folder)?;
        for (file, old, new) in EDITS {
            let text = fs::read_to_string(folder.join(file))?;
            ensure!(text.contains(old), "the suite's {file} no longer holds `{old}`");
            fs::write(folder.join(file), text.replace(old, new))?;
        }
        Ok(Self { folder, chromedriver: self.chromedriver.clone() })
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
        let mut shell = Command::new("sh");
        shell.args(["-c", r#""$@" && cat "$SPANCOV_TESTS_DIR"/* >"$0""#]).arg(self.windows());
        maven::wrapped(shell, self.command(shop).args(arguments))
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
