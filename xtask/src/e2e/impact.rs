//! The part `impact`: for each seeded fault, `spancov impact` chooses every test that fails.
//!
//! A fault costs one `javac`, the restart of one service and a run of the whole suite.
//! `SPANCOV_FAULTS=N` tries only the first N.

mod faults;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::faults::{FAULTS, Fault};
use super::step;
use crate::loopback::free_address;
use crate::process;
use crate::scratch::Scratch;
use crate::shop::{Build, Instance, SOURCES, Shop, Suite, maven};
use crate::spancov::Spancov;

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let count = env::var("SPANCOV_FAULTS").map_or(Ok(FAULTS.len()), |count| count.parse())?;
    let (build, suite) =
        step("Maven builds the shop", || Ok((Build::cached()?, Suite::prepare(scratch)?)))?;
    let repository = maven::copy(scratch, SOURCES)?;
    // Else the suite's build output would count as a change, and select every test.
    fs::write(repository.join(".gitignore"), "target/\n")?;
    for arguments in ["init --quiet", "add .", "commit --quiet --message base"] {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=xtask", "-c", "user.email=xtask@example.com"]);
        process::run(git.args(arguments.split(' ')).current_dir(&repository))?;
    }
    let collector = free_address()?;
    let instances = Instance::of_each_service(&build, collector)?;
    let mut shop = step("the services start", || Shop::start(scratch, instances.clone()))?;
    let sources = repository.display().to_string();
    let coverage = step("the suite is measured", || {
        let arguments = ["--source", &sources, "--listen", &collector.to_string()];
        let report = spancov.run_around(&arguments, &suite.command(&shop))?;
        scratch.write("coverage.json", &report.0.to_string())
    })?;
    let impact = |format| {
        spancov.output(&["impact", &coverage, "--base", "HEAD", "--source", &sources, "-o", format])
    };

    ensure!(chosen(&impact("json")?)?.is_empty(), "tests were chosen before any change");

    let (mut chosen_in_all, mut failed_in_all, mut last) = (0, 0, "");
    for (number, fault) in FAULTS.iter().take(count).enumerate() {
        let Fault(module, class, old, new) = *fault;
        let file = repository.join(format!("{module}/src/main/java/shop/{module}/{class}.java"));
        let original = fs::read_to_string(&file)?;
        ensure!(original.matches(old).count() == 1, "{class} does not hold `{old}` once");
        fs::write(&file, original.replace(old, new))?;
        step(&format!("{class}: {old} becomes {new}"), || {
            // The shared code that is changed here runs in `orders`, whose own jar comes first.
            let service = if module == "common" { "orders" } else { module };
            let mut fresh = instances.clone();
            fresh.retain(|instance| instance.service == service || instance.service == last);
            shop.running
                .retain(|running| fresh.iter().all(|new| new.service != running.instance.service));
            for instance in &mut fresh {
                instance.jvm_arguments.retain(|argument| !argument.starts_with("-javaagent"));
                if instance.service == service {
                    instance.jar =
                        patch(&instance.jar, &file, &scratch.path(format!("fault-{number}")))?;
                }
            }
            shop.add(scratch, fresh)?;
            last = service;

            let chosen = chosen(&impact("json")?)?;
            let failed = failures(&run_suite(&mut suite.command(&shop))?);
            ensure!(!failed.is_empty(), "no test failed");
            let names: BTreeSet<_> = chosen.iter().map(|id| method(id)).collect();
            ensure!(failed.is_subset(&names), "{failed:?} failed, and only {names:?} were chosen");
            if number == 0 {
                let ran =
                    run_suite(suite.command(&shop).args(impact("maven")?.split_whitespace()))?;
                let ran: BTreeSet<_> = ran.into_iter().map(|(name, _)| name).collect();
                ensure!(ran == names, "Maven's filter ran {ran:?}, not {names:?}");
            }
            println!("     {} of {} tests chosen; failed: {failed:?}", chosen.len(), Suite::TESTS);
            (chosen_in_all, failed_in_all) =
                (chosen_in_all + chosen.len(), failed_in_all + failed.len());
            Ok(())
        })?;
        fs::write(&file, original)?;
    }
    let runs = Suite::TESTS * count.min(FAULTS.len());
    println!(
        "  {chosen_in_all} of {runs} test runs chosen, with all {failed_in_all} failing methods"
    );
    Ok(())
}

/// A copy of a service's jar with one file compiled anew.
fn patch(jar: &Path, source: &Path, folder: &Path) -> Result<PathBuf> {
    let libraries = jar.with_file_name("lib");
    let (patched, classes) = (folder.join("service.jar"), folder.join("classes"));
    fs::create_dir_all(&classes)?;
    fs::copy(jar, &patched)?;
    std::os::unix::fs::symlink(&libraries, folder.join("lib"))?;
    let classpath = env::join_paths([jar, &libraries.join("*")])?;
    let mut javac = Command::new("javac");
    javac.args(["-parameters", "-proc:none", "-cp"]).arg(classpath);
    process::run(javac.arg("-d").arg(&classes).arg(source))?;
    process::run(Command::new("jar").arg("uf").arg(&patched).arg("-C").arg(&classes).arg("."))?;
    Ok(patched)
}

/// Each test that ran, as `Class.method`, and whether it failed.
fn run_suite(maven: &mut Command) -> Result<Vec<(String, bool)>> {
    let reports =
        maven.get_current_dir().context("Maven has a folder")?.join("target/surefire-reports");
    if reports.exists() {
        fs::remove_dir_all(&reports)?;
    }
    process::run(maven.arg("-Dmaven.test.failure.ignore=true").stdin(Stdio::null()))?;
    let mut results = Vec::new();
    for entry in fs::read_dir(&reports)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "xml") {
            let text = fs::read_to_string(&path)?;
            let report = roxmltree::Document::parse(&text)?;
            for case in report.descendants().filter(|node| node.has_tag_name("testcase")) {
                let id = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default());
                let failed =
                    case.children().any(|c| c.has_tag_name("failure") || c.has_tag_name("error"));
                results.push((method(&id.join(".")), failed));
            }
        }
    }
    Ok(results)
}

fn failures(results: &[(String, bool)]) -> BTreeSet<String> {
    results.iter().filter(|(_, failed)| *failed).map(|(name, _)| name.clone()).collect()
}

fn chosen(impact: &str) -> Result<Vec<String>> {
    let impact: Value = serde_json::from_str(impact)?;
    let tests = impact["tests"].as_array().context("the impact lists no tests")?;
    Ok(tests.iter().filter_map(|test| test["id"].as_str()).map(str::to_owned).collect())
}

/// A test's id without its parameters.
fn method(id: &str) -> String {
    id.split(['(', '[']).next().unwrap_or(id).to_owned()
}
