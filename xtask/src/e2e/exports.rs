//! Each export of the worked example, read by a real consumer. Its coverage is 4 of 6.

use std::env;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::scratch::Scratch;
use crate::spancov::Spancov;
use crate::{in_repository, process, tools};

const TOOLS: &[&str] = &["actionlint=1.7.12", "jq"];
const PYTHON_TOOLS: &[&str] = &["check-jsonschema=0.35.0", "diff-cover=9.2.4", "junitparser=4.0.2"];

pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    let bins = [
        spancov.path().with_file_name(""),
        tools::install(TOOLS)?.join("bin"),
        tools::install(PYTHON_TOOLS)?.join("bin"),
    ];
    let path = env::join_paths(
        bins.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())),
    )?;
    let work = scratch.path("repository");
    fs::create_dir(&work)?;
    let command = |line: &str| {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(&work).env("PATH", &path);
        command
    };
    let run = |line: &str| process::run(&mut command(line));

    // The example is a change on top of an empty commit, so that all its lines are in the diff.
    run("git init --quiet --initial-branch=main")?;
    run(
        "git -c user.name=test -c user.email=test@example.com commit --quiet --allow-empty -m base",
    )?;
    process::run(command("cp -R").arg(in_repository("testdata/worked-example/.")).arg("."))?;
    run("git add --all")?;
    run("spancov scan -o inventory.json")?;
    run(
        "spancov report --source-root services -o coverage.json -o m.prom -o junit=junit.xml -o cobertura=cobertura.xml",
    )?;

    // Only Debian's build has promtool. Unpacked, the package starts no server.
    run("apt-get download prometheus")?;
    process::run(command("sh -c").arg("dpkg-deb --extract prometheus_*.deb ../prometheus"))?;
    let promtool = scratch.path("prometheus/usr/bin/promtool");
    process::run(
        Command::new(promtool).args(["check", "metrics"]).stdin(File::open(work.join("m.prom"))?),
    )?;
    println!("  promtool accepts the metrics");

    run("diff-cover cobertura.xml --compare-branch main --json-report diff-cover.json")?;
    let seen: serde_json::Value = serde_json::from_slice(&fs::read(work.join("diff-cover.json"))?)?;
    ensure!(
        seen["total_num_lines"] == 6 && seen["total_num_violations"] == 2,
        "diff-cover saw {seen}"
    );
    println!("  diff-cover finds 2 of 6 mappings uncovered in the diff");

    // Merging makes junitparser count the cases itself.
    run("junitparser merge junit.xml recounted.xml")?;
    let recounted = fs::read_to_string(work.join("recounted.xml"))?;
    ensure!(recounted.contains(r#"tests="6" failures="2""#), "junitparser wrote {recounted}");
    println!("  junitparser counts 2 failures in 6 cases");

    schemas(&work, &command)?;
    action(&work, &command)?;
    installation(spancov, &scratch.path("runner"))
}

/// The action's installer, against a release that lies in a folder.
fn installation(spancov: &Spancov, runner: &Path) -> Result<()> {
    const PUBLISH: &str = r#"
        name=spancov-x86_64-unknown-linux-musl release=acme/spancov/releases/download/v1
        mkdir -p $name $release && cp "$BINARY" $name/spancov
        tar -cf - $name | gzip -1 >$release/$name.tar.gz && cd $release && sha256sum -- * >SHA256SUMS"#;
    fs::create_dir(runner)?;
    let bash = |script: &str| {
        let mut bash = Command::new("bash");
        bash.args(["-ec", script]).current_dir(runner).env("PATH", "/usr/bin:/bin");
        bash.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("ACTION_REF", "v1")]);
        bash.env("ACTION_REPOSITORY", "acme/spancov").env("BINARY", spancov.path());
        bash.env("GITHUB_SERVER_URL", format!("file://{}", runner.display()));
        bash.env("RUNNER_TEMP", runner).env("GITHUB_PATH", runner.join("path"));
        bash.env("INSTALL", in_repository("integrations/github-action/install.sh"));
        bash
    };
    process::run(&mut bash(PUBLISH))?;
    let version = process::run(&mut bash(r#"bash "$INSTALL" && "$(cat path)/spancov" --version"#))?;
    ensure!(version.contains("\nspancov "), "the installed binary says {version}");
    let spoilt = bash(r#"echo >>"$(echo acme/*/*/*/*/*.tar.gz)" && bash "$INSTALL""#).output()?;
    let said = String::from_utf8_lossy(&spoilt.stdout);
    ensure!(
        !spoilt.status.success() && said.contains("checksum"),
        "a changed archive gives {said}"
    );
    println!("  the action installs a release's binary, and refuses one with another checksum");
    Ok(())
}

fn schemas(work: &Path, command: &dyn Fn(&str) -> Command) -> Result<()> {
    let check = |schema: &str, file: &Path| {
        let schema = in_repository(&format!("docs/schemas/{schema}.schema.json"));
        process::run(command("check-jsonschema --schemafile").arg(schema).arg(file))
    };
    check("inventory", &work.join("inventory.json"))?;
    check("coverage", &work.join("coverage.json"))?;
    check("config", &work.join("spancov.toml"))?;
    fs::write(work.join("manual.toml"), block("docs/config.md", "toml")?)?;
    check("config", &work.join("manual.toml"))?;
    ensure!(
        check("coverage", &work.join("inventory.json")).is_err(),
        "an inventory passes for a coverage"
    );
    println!("  the files pass their JSON Schemas");
    Ok(())
}

fn action(work: &Path, command: &dyn Fn(&str) -> Command) -> Result<()> {
    fs::create_dir_all(work.join(".github/workflows"))?;
    fs::create_dir_all(work.join("integrations"))?;
    fs::write(work.join(".github/workflows/e2e.yml"), block("docs/ci.md", "yaml")?)?;
    process::run(
        command("cp -R").arg(in_repository("integrations/github-action")).arg("integrations"),
    )?;
    fs::copy(
        in_repository(".github/workflows/release.yml"),
        work.join(".github/workflows/release.yml"),
    )?;
    process::run(&mut command("actionlint"))?;
    process::run(&mut command(
        "check-jsonschema --builtin-schema github-actions integrations/github-action/action.yml",
    ))?;

    let ran = command("bash integrations/github-action/measure.sh")
        .envs([
            ("INPUT_ARGS", "--suite 'a $(false) b' --fail-under 70"),
            ("INPUT_BASE", "coverage.json"),
        ])
        .envs([("GITHUB_STEP_SUMMARY", "summary.md"), ("GITHUB_OUTPUT", "outputs.txt")])
        .output()?;
    ensure!(
        ran.status.code() == Some(1),
        "the gate should fail: {}",
        String::from_utf8_lossy(&ran.stderr)
    );
    ensure!(
        fs::read_to_string(work.join("outputs.txt"))? == "covered=4\ntotal=6\n",
        "wrong outputs"
    );
    let summary = fs::read_to_string(work.join("summary.md"))?;
    let wanted = ["66.7% (4/6)", "error[fail-under]", "a $(false) b", "no change"];
    ensure!(wanted.iter().all(|text| summary.contains(text)), "the summary is {summary}");

    fs::write(work.join("torn.json"), "{")?;
    process::run(
        command("bash integrations/github-action/measure.sh")
            .env("INPUT_BASE", "torn.json")
            .envs([("GITHUB_STEP_SUMMARY", "second.md"), ("GITHUB_OUTPUT", "second.txt")]),
    )?;
    let summary = fs::read_to_string(work.join("second.md"))?;
    let wanted = ["66.7% (4/6)", "could not be compared"];
    ensure!(wanted.iter().all(|text| summary.contains(text)), "with a torn base: {summary}");
    println!("  actionlint accepts the workflow, and the action reports a failed gate");
    Ok(())
}

/// The first block of code in that language on a page of the manual.
fn block(page: &str, language: &str) -> Result<String> {
    let text = fs::read_to_string(in_repository(page))?;
    let rest = text.split_once(&format!("```{language}\n")).map(|(_, rest)| rest);
    Ok(rest.and_then(|rest| rest.split("```").next()).context("no such block")?.to_owned())
}
