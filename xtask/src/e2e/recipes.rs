//! The part `recipes`: the manual's recipes for JVM suites, on the projects in `testdata/recipes`.

use std::collections::BTreeSet;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::step;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;
use crate::shop::maven;
use crate::spancov::{Report, Spancov, list, same_lines, text};
use crate::tools;

/// Each test of the project `tagged`, and the path that it asks for.
const TAGGED: &str = "Drinks.Greets the café's guest: /greet
Drinks.On the menu.Serves <drink>[1]: /tea
Drinks.On the menu.Serves <drink>[2]: /coffee
tagged.MenuIT.isShown: /menu";

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let projects = maven::copy(scratch, "testdata/recipes")?;
    let (kiosk, address, collector) = (projects.join("kiosk"), free_address()?, free_address()?);
    let _kiosk = step("the kiosk starts, with Spring Boot's own tracing", || {
        start_kiosk(scratch, &kiosk, address, collector)
    })?;
    let (sources, listen) = (kiosk.display().to_string(), collector.to_string());
    let measure = |flags: &[&str], command: &mut Command| {
        let arguments = [&["--source", &sources, "--listen", &listen, "--settle", "2s"], flags];
        spancov.run_around(&arguments.concat(), command.env("KIOSK_URL", Http(address).url()))
    };

    let unchanged = projects.join("unchanged");
    step("unchanged JUnit 4 and TestNG 6 suites, on Surefire 2.12 and 2.19", || {
        let report = measure(&[], maven::command(&unchanged).arg("test"))?;
        has_drinks(&report, &[("junit4", 0), ("testng", 1)])
    })?;
    step("unchanged JUnit 4, JUnit 5 and TestNG 7 suites, under Gradle", || {
        let mut gradle = Command::new(tools::install(&["gradle=9.3.1"])?.join("bin/gradle"));
        gradle.args(["--no-daemon", "--quiet", "test"]).current_dir(&unchanged);
        gradle.env("JAVA_TOOL_OPTIONS", maven::QUICK_START.join(" "));
        has_drinks(&measure(&[], &mut gradle)?, &[("junit4", 0), ("junit5", 1), ("testng", 1)])
    })?;
    step("Cucumber and REST Assured tag requests, and Failsafe keeps Surefire's windows", || {
        maven::install_integration(scratch)?;
        // Without these variables the listener is on its own, as it is outside `spancov run`.
        let verify = maven::command(&projects.join("tagged"));
        let mut alone = Command::new("env");
        alone.args(["-u", "SPANCOV_RUN_ID", "-u", "SPANCOV_TESTS_DIR"]);
        let mut alone = maven::wrapped(alone, &verify);
        let report =
            measure(&["--tagged-only", "--tests", "target/spancov-tests"], alone.arg("verify"))?;
        same_lines(&TAGGED.lines().map(str::to_owned).collect(), &paths_by_test(&report))?;
        has_selectors(&report)
    })
}

fn start_kiosk(
    scratch: &Scratch,
    project: &Path,
    address: SocketAddr,
    collector: SocketAddr,
) -> Result<Process> {
    process::run(maven::command(project).arg("package"))?;
    let mut java = Command::new("java");
    java.args(maven::QUICK_START).arg("-jar").arg(project.join("target/kiosk.jar"));
    java.arg(format!("--server.port={}", address.port()));
    java.arg(format!("--management.otlp.tracing.endpoint={}/v1/traces", Http(collector).url()));
    java.arg("--management.tracing.opentelemetry.export.schedule-delay=200ms");
    let kiosk = Process::spawn(&mut java, &scratch.log("kiosk"))?;
    kiosk.wait_until(|| Ok(TcpStream::connect(address)?))?;
    Ok(kiosk)
}

/// Each package has two rows, which its framework counts from the given number. Its class's set-up
/// and tear-down cover two further endpoints, for no test.
fn has_drinks(report: &Report, packages: &[(&str, usize)]) -> Result<()> {
    let rows = packages.iter().flat_map(|(package, first)| {
        let row = |number, paths| format!("{package}.DrinkTest.orders[{number}]: {paths}");
        [row(*first, "/greet /tea"), row(first + 1, "/coffee /greet")]
    });
    same_lines(&rows.collect(), &paths_by_test(report))?;
    let covered = &report.0["suite"]["covered"];
    ensure!(covered == 5, "{covered} endpoints are covered, not all but the menu");
    Ok(())
}

fn has_selectors(report: &Report) -> Result<()> {
    let scenario = |name: &str| {
        serde_json::json!({
            "kind": "cucumber",
            "feature": "classpath:tagged/drinks.feature",
            "name": name,
            "class": "tagged.FeaturesTest",
            "plugin": "surefire",
        })
    };
    let menu = serde_json::json!({
        "kind": "jvm", "class": "tagged.MenuIT", "method": "isShown", "plugin": "failsafe",
    });
    let outline = scenario("Serves <drink>");
    let expected = [&scenario("Greets the café's guest"), &outline, &outline, &menu];
    let found: Vec<_> = list(&report.0["tests"]).iter().map(|test| &test["selector"]).collect();
    ensure!(found == expected, "the selectors are {found:?}");
    Ok(())
}

/// A line for each test, with the paths that it covers, and one for each warning.
fn paths_by_test(Report(report): &Report) -> BTreeSet<String> {
    let tests = list(&report["tests"]).iter().enumerate().map(|(position, test)| {
        let endpoints = list(&report["endpoints"]).iter();
        let covered =
            endpoints.filter(|endpoint| list(&endpoint["tests"]).contains(&position.into()));
        let paths: Vec<_> = covered.map(|endpoint| text(&endpoint["path"])).collect();
        format!("{}: {}", text(&test["id"]), paths.join(" "))
    });
    tests.chain(list(&report["warnings"]).iter().map(ToString::to_string)).collect()
}
