//! The recipes for other runners, as the manual shows them.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Stage;
use crate::e2e::step;
use crate::scratch::Scratch;
use crate::shop::{SOURCES, maven, program};
use crate::spancov::{Report, list};
use crate::{in_repository, process, tools};

const PYTHON: &[&str] = &["python=3.12", "pytest=9.1.1", "requests=2.32"];

const HEADERS: &str = r#"
import os, requests, sys
api, run = sys.argv[1] + "/api/catalog", os.environ["SPANCOV_RUN_ID"]
requests.get(api + "/categories", headers={"X-Test-Id": "by header", "X-Test-Run": run})
baggage = f"test.id=by%20baggage,test.run={run}"
requests.get(api + "/products/kettle/availability", headers={"baggage": baggage})
"#;

/// Each runner writes its own report too, so a tag that differs from the report's id would show as
/// a further test.
pub(super) fn check(stage: &mut Stage<'_>, scratch: &Scratch) -> Result<()> {
    let project = |runner: &str, recipe: &str| -> Result<_> {
        let folder = maven::copy(scratch, &format!("{SOURCES}/{runner}"))?;
        fs::copy(in_repository("integrations").join(runner).join(recipe), folder.join(recipe))?;
        Ok(folder)
    };
    let url = stage.shop.url();
    step("the Playwright recipe, with two projects and two workers", || {
        let folder = project("playwright", "spancov.js")?;
        process::run(Command::new("npm").current_dir(&folder).args(["install", "--silent"]))?;
        let mut playwright = Command::new("npx");
        playwright.args(["--no", "playwright", "test"]).current_dir(&folder);
        playwright.env("SHOP_URL", &url).env("CHROMIUM", program("chromium")?);
        let (report, log) = stage.run(&["--tests", "results.xml"], &playwright)?;
        log.check(&report, 6)
    })?;
    step("the pytest recipe", || {
        let mut pytest = Command::new(tools::install(PYTHON)?.join("bin/pytest"));
        pytest.arg("--junitxml=results.xml").current_dir(project("pytest", "conftest.py")?);
        pytest.env("SHOP_URL", &url).env("no_proxy", "*");
        let (report, log) = stage.run(&["--tests", "results.xml"], &pytest)?;
        log.check(&report, 3)
    })?;
    step("a header and baggage carry ids too", || {
        let mut client = Command::new(tools::install(PYTHON)?.join("bin/python"));
        client.args(["-c", HEADERS, &url]).env("no_proxy", "*");
        let (Report(report), _) = stage.run(&[], &client)?;
        let tests = list(&report["tests"]).iter();
        let found: Vec<_> = tests.map(|test| json!([test["id"], test["covered"]])).collect();
        // The catalog asks `stock` for a product's availability.
        ensure!(json!(found) == json!([["by baggage", 2], ["by header", 1]]), "{found:?}");
        Ok(())
    })
}
