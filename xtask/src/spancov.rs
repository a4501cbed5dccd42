//! The product, run as a user runs it, and checks on what it answers.

use std::collections::BTreeSet;
use std::env;
use std::net::SocketAddr;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::process::{self, Process};
use crate::scratch::Scratch;

pub(crate) struct Spancov(PathBuf);

impl Spancov {
    /// Makes a debug build of this checkout, unless `SPANCOV_BIN` names a binary to test instead.
    pub(crate) fn build() -> Result<Self> {
        match env::var_os("SPANCOV_BIN") {
            Some(path) => Self::at(Path::new(&path)),
            None => Self::with_profile("dev"),
        }
    }

    pub(crate) fn release() -> Result<Self> {
        Self::with_profile("release")
    }

    fn with_profile(profile: &str) -> Result<Self> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        // `cargo xtask` describes this package in variables that some build scripts watch. Passed
        // on, they would have those crates compiled again on every run.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(&name);
            }
        }
        let messages = process::run(cargo.current_dir(in_repository(".")).args([
            "build",
            "--bin=spancov",
            "--profile",
            profile,
            "--message-format=json-render-diagnostics",
        ]))?;
        let executable = messages.lines().rev().find_map(|line| {
            let message: Value = serde_json::from_str(line).ok()?;
            message["executable"].as_str().map(PathBuf::from)
        });
        executable.map(Self).context("cargo built no executable")
    }

    pub(crate) fn at(path: &Path) -> Result<Self> {
        path.canonicalize().map(Self).with_context(|| format!("no binary at {}", path.display()))
    }

    /// Starts `spancov collect` on one free port, and gives its address once it listens.
    pub(crate) fn collect(&self, out: &Path, scratch: &Scratch) -> Result<(Process, SocketAddr)> {
        let address = free_address()?;
        let mut command = Command::new(&self.0);
        command.args(["collect", "--listen", &address.to_string(), "--out"]).arg(out);
        let collector =
            Process::spawn(command.current_dir(scratch.path("")), &scratch.log("collector"))?;
        collector.wait_until(|| Http(address).send("POST", "/v1/traces", "{}"))?;
        Ok((collector, address))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Runs `spancov report`, which must succeed.
    pub(crate) fn report(&self, arguments: &[&str]) -> Result<Report> {
        let output = self.run(&[&["report", "-o", "json"], arguments].concat(), 0)?;
        Ok(Report(serde_json::from_slice(&output.stdout).context("the report is not JSON")?))
    }

    /// What a command that must succeed prints.
    pub(crate) fn output(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8(self.run(arguments, 0)?.stdout)?)
    }

    /// Runs `spancov run` around `command`, and both must succeed.
    pub(crate) fn run_around(&self, arguments: &[&str], command: &Command) -> Result<Report> {
        let folder = tempfile::tempdir()?;
        let mut run = Command::new(&self.0);
        run.args(["run", "-o", "json"]).args(arguments).arg("--");
        run.arg(command.get_program()).args(command.get_args());
        run.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        run.current_dir(command.get_current_dir().unwrap_or(folder.path()));
        let output = Self::expect(&mut run, 0)?;
        Ok(Report(serde_json::from_slice(&output.stdout).context("the report is not JSON")?))
    }

    /// Checks that `spancov report` gives no figure, but the error `code` with a way out and a
    /// message that holds each of `facts`.
    pub(crate) fn refuses(&self, arguments: &[&str], code: &str, facts: &[&str]) -> Result<()> {
        let output = self.run(&[&["report"], arguments].concat(), 2)?;
        ensure!(output.stdout.is_empty(), "it failed, but wrote a report all the same");
        let message = String::from_utf8_lossy(&output.stderr);
        for text in [&format!("error[{code}]"), "help:"].iter().chain(facts) {
            ensure!(message.contains(text), "`{text}` is missing from this message:\n{message}");
        }
        Ok(())
    }

    /// What `spancov doctor` says of a sound set-up.
    pub(crate) fn doctor(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8(self.run(&[&["doctor"], arguments].concat(), 0)?.stdout)?)
    }

    /// Starts `spancov report -o json`, and calls `meddle` with its process id once `is_due` says
    /// so. The report must not have ended by then.
    pub(crate) fn disturb(
        &self,
        arguments: &[&str],
        mut is_due: impl FnMut() -> Result<bool>,
        meddle: impl FnOnce(u32) -> Result<()>,
    ) -> Result<Output> {
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(&self.0);
        command.args(["report", "-o", "json"]).args(arguments).current_dir(&folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        while !is_due()? {
            ensure!(child.try_wait()?.is_none(), "the report ended before it could be disturbed");
        }
        meddle(child.id())?;
        Ok(child.wait_with_output()?)
    }

    /// Sends `spancov report` the signal of Ctrl-C once `is_due` says so. It must end by that.
    pub(crate) fn interrupt(
        &self,
        arguments: &[&str],
        is_due: impl FnMut() -> Result<bool>,
    ) -> Result<()> {
        let send = |id| {
            process::run(Command::new("sh").args(["-c", &format!("kill -INT {id}")])).map(drop)
        };
        let status = self.disturb(arguments, is_due, send)?.status;
        ensure!(status.signal() == Some(signal_hook::consts::SIGINT), "it ended with {status}");
        Ok(())
    }

    /// Runs any command, which must end with `status`.
    pub(crate) fn run(&self, arguments: &[&str], status: i32) -> Result<Output> {
        let mut command = Command::new(&self.0);
        // An empty working folder keeps a developer's own spancov.toml out of the check.
        let folder = tempfile::tempdir()?;
        Self::expect(command.args(arguments).current_dir(&folder), status)
    }

    fn expect(command: &mut Command, status: i32) -> Result<Output> {
        command.env("NO_COLOR", "1");
        let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
        ensure!(
            output.status.code() == Some(status),
            "{command:?} ended with {}, not {status}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output)
    }
}

/// A coverage file.
pub(crate) struct Report(pub(crate) Value);

impl Report {
    /// Checks the ratios, hits, edges and warnings against `expected`, one a line in any order.
    pub(crate) fn has_figures(&self, expected: &str) -> Result<()> {
        same_lines(&expected.lines().map(str::to_owned).collect(), &self.figures())
    }

    /// Checks that two reports agree in every field but the top-level ones in `except`.
    pub(crate) fn equals(&self, expected: &Self, except: &[&str]) -> Result<()> {
        let lines = |report: &Self| {
            let mut lines = BTreeSet::new();
            for (field, value) in report.0.as_object().into_iter().flatten() {
                if !except.contains(&field.as_str()) {
                    flatten(field, value, &mut lines);
                }
            }
            lines
        };
        same_lines(&lines(expected), &lines(self))
    }

    pub(crate) fn figures(&self) -> BTreeSet<String> {
        let list = |name: &str| self.0[name].as_array().into_iter().flatten();
        let ratio = |item: &Value| format!("{}/{}", item["covered"], item["total"]);
        let mut lines = BTreeSet::from([format!("suite {}", ratio(&self.0["suite"]))]);
        for service in list("services") {
            lines.insert(format!("service {} {}", words(service, &["name"]), ratio(service)));
        }
        for test in list("tests") {
            lines.insert(format!("test {} {}", words(test, &["id"]), ratio(test)));
        }
        for (label, name, fields) in [
            ("endpoint", "endpoints", &["service", "method", "path", "hits", "tests"][..]),
            ("edge", "edges", &["from", "to", "hits"]),
            ("unmatched", "unmatched", &["service", "method", "path", "reason", "hits"]),
            ("warning", "warnings", &["code", "message"]),
        ] {
            lines.extend(list(name).map(|item| format!("{label} {}", words(item, fields))));
        }
        lines
    }
}

fn words(item: &Value, fields: &[&str]) -> String {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    fields.iter().map(|field| word(&item[field])).collect::<Vec<_>>().join(" ")
}

fn flatten(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                flatten(&format!("{path}.{name}"), field, lines);
            }
        }
        Value::Array(items) => {
            for (position, item) in items.iter().enumerate() {
                flatten(&format!("{path}[{position}]"), item, lines);
            }
        }
        _ => drop(lines.insert(format!("{path} = {value}"))),
    }
}

pub(crate) fn same_lines(expected: &BTreeSet<String>, actual: &BTreeSet<String>) -> Result<()> {
    const SHOWN: usize = 30;
    let missing = expected.difference(actual).take(SHOWN).map(|line| format!("expected: {line}"));
    let extra = actual.difference(expected).take(SHOWN).map(|line| format!("reported: {line}"));
    let differences: Vec<_> = missing.chain(extra).collect();
    ensure!(differences.is_empty(), "the report differs\n{}", differences.join("\n"));
    Ok(())
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn endpoint_name(endpoint: &Value) -> String {
    ["service", "method", "path"].map(|field| text(&endpoint[field])).join(" ")
}
