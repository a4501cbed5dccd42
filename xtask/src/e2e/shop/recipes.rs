//! The recipes for other runners, as the manual shows them.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::Stage;
use crate::e2e::step;
use crate::scratch::Scratch;
use crate::shop::{SOURCES, maven, program};
use crate::{in_repository, process, tools};

const PYTHON: &[&str] = &["python=3.12", "pytest=9.1.1", "requests=2.32"];

/// Each runner writes its own report too, so a tag that differs from the report's id would show as
/// a further test.
pub(super) fn check(stage: &mut Stage<'_>, scratch: &Scratch) -> Result<()> {
    let project = |runner: &str, recipe: &str| -> Result<_> {
        let folder = maven::copy(scratch, &format!("{SOURCES}/{runner}"))?;
        fs::copy(in_repository("integrations").join(runner).join(recipe), folder.join(recipe))?;
        Ok(folder)
    };
    let url = stage.shop.url();
    step("the Playwright recipe, with two workers", || {
        let folder = project("playwright", "spancov.js")?;
        process::run(Command::new("npm").current_dir(&folder).args(["install", "--silent"]))?;
        let mut playwright = Command::new("npx");
        playwright.args(["--no", "playwright", "test"]).current_dir(&folder);
        playwright.env("SHOP_URL", &url).env("CHROMIUM", program("chromium")?);
        let (report, log) = stage.run(&["--tagged-only", "--tests", "results.xml"], &playwright)?;
        log.check(&report, 2)
    })?;
    step("the pytest recipe", || {
        let mut pytest = Command::new(tools::install(PYTHON)?.join("bin/pytest"));
        pytest.arg("--junitxml=results.xml").current_dir(project("pytest", "conftest.py")?);
        pytest.env("SHOP_URL", &url).env("no_proxy", "*");
        let (report, log) = stage.run(&["--tagged-only", "--tests", "results.xml"], &pytest)?;
        log.check(&report, 3)
    })
}
