//! Each filter in its real runner: exactly the chosen tests must run.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::step;
use crate::scratch::Scratch;
use crate::shop::maven;
use crate::spancov::{Spancov, list, same_lines};
use crate::{process, tools};

const COPY_LIBRARIES: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies";
/// No choice has more tests, and each gets an endpoint of its own.
const ENDPOINTS: usize = 10;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let root = maven::copy(scratch, "testdata/selection")?;
    let suite = |name: &str, command: &[&str]| Suite {
        spancov,
        scratch,
        folder: root.join(name),
        command: command.iter().map(ToString::to_string).collect(),
    };
    step("Surefire, Failsafe and Cucumber", || {
        with_maven(&suite("maven", &["mvn", "--batch-mode", "--quiet", "verify", COPY_LIBRARIES]))
    })?;
    step("Gradle, with three projects", || {
        let gradle = tools::install(&["gradle=9.3.1"])?.join("bin/gradle").display().to_string();
        with_gradle(&suite("gradle", &[&gradle, "--no-daemon", "--offline", "--quiet", "test"]))
    })?;
    step("pytest", || {
        let pytest = tools::install(&["python=3.12", "pytest=9.1.1"])?.join("bin/pytest");
        with_pytest(&suite(
            "pytest",
            &[&pytest.display().to_string(), "-q", "--junitxml=junit.xml"],
        ))
    })?;
    process::run(Command::new("npm").current_dir(&root).args(["install", "--silent"]))?;
    step("Playwright", || {
        with_playwright(&suite(
            "playwright",
            &["npx", "--no", "--", "playwright", "test", "--reporter=junit"],
        ))
    })?;
    step("cucumber-js", || {
        let features = "../maven/src/test/resources/features";
        let options = ["--import=steps.mjs", "--format=message:cucumber.ndjson", features];
        let cucumber =
            suite("cucumber", &[&["npx", "--no", "--", "cucumber-js"][..], &options].concat());
        let measured = cucumber.measure(&["cucumber.ndjson"])?;
        let chosen = ["Checkout.Pays $5 (net)", "Checkout.Reads <page>[2]"];
        cucumber.check(&measured, &chosen, &["net", "page café"])
    })
}

fn with_maven(maven: &Suite<'_>) -> Result<()> {
    let reports = ["target/surefire-reports", "target/failsafe-reports", "target/cucumber.ndjson"];
    let measured = maven.measure(&reports)?;
    maven.check(
        &measured,
        &[
            "demo.Booking.BookingTest.books",
            "demo.Booking.BookingTest.seats[1]",
            "demo.Booking.BookingTest$Full.waits",
            "demo.OldTest.adds[0]",
            "demo.RowsTest.opens[1]",
            "demo.AccountE2ETest.reads",
            "Checkout.Pays $5 (net)",
            "Checkout.Reads <page>[2]",
        ],
        &[
            "surefire books",
            "surefire seats a b",
            "surefire seats c",
            "surefire waits",
            "surefire adds 1",
            "surefire adds 2",
            "surefire opens a",
            "surefire opens b",
            "failsafe reads",
            "surefire net",
            "surefire page café",
        ],
    )?;
    // The report shows only this class's display name, so all of it runs.
    maven.check(
        &measured,
        &["Cards.paysByCard", "demo.AccountE2ETest.writes", "demo.RowsTest.closes[2]"],
        &[
            "surefire paysByCard",
            "surefire refuses",
            "surefire closes a",
            "surefire closes b",
            "failsafe writes",
        ],
    )?;
    let skipping = maven.choosing(&measured, &["Checkout.refunds"])?.arg("-DskipTests").output()?;
    ensure!(
        skipping.status.code() == Some(1),
        "a build with no test ended with {}",
        skipping.status
    );
    Ok(())
}

fn with_gradle(gradle: &Suite<'_>) -> Result<()> {
    let measured = gradle.measure(&["."])?;
    gradle.check(
        &measured,
        &[
            "demo.Booking.BookingTest.books",
            "demo.Booking.BookingTest$Full.waits",
            "demo.CardTest.checkout",
            "demo.OldTest.adds[0]",
            "demo.RowsTest.opens",
        ],
        &[
            "gradle books",
            "gradle waits",
            "gradle paysByCard",
            "gradle refuses",
            "gradle adds 1",
            "gradle adds 2",
            "gradle opens a",
            "gradle opens b",
        ],
    )
}

fn with_pytest(pytest: &Suite<'_>) -> Result<()> {
    let measured = pytest.measure(&["junit.xml"])?;
    pytest.check(
        &measured,
        &[
            "e2e.API.test_cart.test_adds",
            "e2e.API.test_cart.TestFull.test_refuses[c.d]",
            "e2e.v1.2-beta.test_orders.test_lists",
        ],
        &["test_adds", "test_refuses[a b]", "test_refuses[c.d]", "test_lists"],
    )?;
    pytest.check(
        &measured,
        &["e2e.smoke tests.test_home.test_opens", "e2e.v1.2-beta.test_orders.test_cancels"],
        &["test_opens", "test_cancels"],
    )
}

fn with_playwright(playwright: &Suite<'_>) -> Result<()> {
    playwright.check(
        &playwright.measure(&["junit.xml"])?,
        &["my ui/cart.spec.mjs › pays $5 (net)", "my ui/cart.spec.mjs › full › waits 🕐 à deux"],
        &["net", "waits"],
    )
}

struct Suite<'a> {
    spancov: &'a Spancov,
    scratch: &'a Scratch,
    folder: PathBuf,
    command: Vec<String>,
}

impl Suite<'_> {
    /// Runs every test, and gives a coverage with the ids and selectors from these reports.
    fn measure(&self, reports: &[&str]) -> Result<Value> {
        let micros = SystemTime::UNIX_EPOCH.elapsed()?.as_micros();
        process::run(self.prepare(&mut Command::new(&self.command[0])).args(&self.command[1..]))?;
        let endpoint =
            |number| json!({"service": "s", "method": "GET", "path": format!("/{number}")});
        let endpoints: Vec<_> = (0..ENDPOINTS).map(endpoint).collect();
        let inventory = json!({"schema": 1, "endpoints": endpoints}).to_string();
        let spans = json!([{"traceId": "1", "id": "1", "kind": "SERVER", "timestamp": micros,
            "localEndpoint": {"serviceName": "s"},
            "tags": {"http.method": "GET", "http.path": "/0", "test.id": "(setup)"}}]);
        let mut report = Command::new(self.spancov.path());
        report.args(["report", "-o", "json", "--margin", "1h"]);
        report.arg("--inventory").arg(self.scratch.write("inventory.json", &inventory)?);
        report.arg("--traces").arg(self.scratch.write("spans.json", &spans.to_string())?);
        let json = process::run(self.prepare(&mut report).arg("--tests").args(reports))?;
        Ok(serde_json::from_str(&json)?)
    }

    /// Has spancov run the `chosen` tests, which must make exactly the `expected` notes.
    fn check(&self, measured: &Value, chosen: &[&str], expected: &[&str]) -> Result<()> {
        let notes = self.scratch.write("ran", "")?;
        process::run(&mut self.choosing(measured, chosen)?)?;
        let ran: BTreeSet<_> = fs::read_to_string(notes)?.lines().map(str::to_owned).collect();
        same_lines(&expected.iter().map(ToString::to_string).collect(), &ran)
    }

    /// `spancov minimize` around the suite, on a coverage in which only the `chosen` tests cover
    /// anything.
    fn choosing(&self, measured: &Value, chosen: &[&str]) -> Result<Command> {
        let mut coverage = measured.clone();
        for test in coverage["tests"].as_array_mut().into_iter().flatten() {
            test["attribution"] = json!("tag");
        }
        for (endpoint, id) in chosen.iter().enumerate() {
            let test = list(&measured["tests"]).iter().position(|test| test["id"] == *id);
            let test = test.with_context(|| format!("the reports have no test {id}"))?;
            coverage["tests"][test]["covered"] = json!(1);
            coverage["endpoints"][endpoint]["tests"] = json!([test]);
        }
        let file = self.scratch.write("coverage.json", &coverage.to_string())?;
        let mut minimize = Command::new(self.spancov.path());
        self.prepare(&mut minimize).args(["minimize", &file, "--"]).args(&self.command);
        Ok(minimize)
    }

    fn prepare<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
            .env("RAN", self.scratch.path("ran"))
            .env("PLAYWRIGHT_JUNIT_OUTPUT_NAME", "junit.xml");
        command.env("JAVA_TOOL_OPTIONS", maven::QUICK_START.join(" "))
    }
}
