//! Every command and config that the manual and `--help` show, put to the binary as it is written.

use std::{collections::BTreeSet, process::Stdio};

use crate::{manual::pages, sandbox::Sandbox};

/// A command with any of these needs a server, a test runner or other data, and is only parsed.
const NEEDS_MORE: &[&str] = &[
    "://",
    " -- ",
    "spancov collect",
    "--audit-log",
    "--jacoco-",
    "upgrade=",
    ".proto",
    "path/to/",
];

/// Gives a copy of the shop the files that the examples name, and makes it a user's repository.
const SET_UP: &str = "
    set -e
    mkdir -p nightly target/surefire-reports ~/.local/share/bash-completion/completions
    for name in traces.json traces.jsonl production.jsonl; do cp recording/traces.jsonl $name; done
    for name in results.csv target/surefire-reports/tests.jsonl; do cp recording/tests.jsonl $name; done
    echo 'mail KAFKA orders.paid' > listeners.txt
    git init --quiet && git add . && git -c user.name=a -c user.email=a@a commit --quiet -m shop
    git update-ref refs/remotes/origin/main HEAD
    spancov report -o coverage.json
    for name in main branch api shard-1 nightly/1 nightly/2; do cp coverage.json $name.json; done
    ln -s orders services && ln -s common libraries && ln -s \"$PWD\" ~/shop && ln -s shop ~/my-system
    git add . && git -c user.name=a -c user.email=a@a commit --quiet -m files";

#[test]
fn every_command_runs_on_the_shop_or_at_least_parses() {
    let (sandbox, home) = (Sandbox::of("shop"), Sandbox::empty());
    let shell = |script: &str| shell(script, &sandbox, &home);
    let (status, said) = shell(SET_UP);
    assert_eq!(status, 0, "{said}");
    let manual = pages().into_iter().flat_map(|(_, text)| blocks(&text));
    // A block of plain text shows output, or the form of a command.
    let manual = manual.filter(|(language, _)| language != "text").map(|(_, code)| code);
    let helps = sandbox.helps().into_iter();
    let helps = helps.map(|(_, help)| help.split_once("\nExample").unwrap().1.to_owned());
    let lines: BTreeSet<_> = manual.chain(helps).flat_map(|code| commands(&code)).collect();
    let (parsed, run): (Vec<_>, Vec<_>) =
        lines.iter().partition(|line| NEEDS_MORE.iter().any(|word| line.contains(word)));
    assert!(parsed.len() > 10 && run.len() > 30, "{lines:#?}");

    let mut failed = Vec::new();
    for line in parsed {
        // A missing config stops a command once its arguments are accepted, before it does anything.
        let (_, said) = shell(&line.replace("spancov ", "spancov --config missing.toml "));
        failed.extend(
            (!said.contains("cannot read missing.toml")).then(|| format!("{line}\n{said}")),
        );
    }
    for line in run {
        let before = if line.starts_with("spancov init") { "rm spancov.toml;" } else { "" };
        let (status, said) = shell(&format!("git clean -dfq; git checkout -q .; {before} {line}"));
        // The shop misses some of the examples' goals.
        if status != 0 && !(status == 1 && said.contains("error[fail-under]")) {
            failed.push(format!("{line}\n{said}"));
        }
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn every_flag_that_the_manual_gives_a_command_in_passing_exists() {
    let sandbox = Sandbox::empty();
    let mut mentions = BTreeSet::new();
    for (_, text) in pages() {
        let prose = text.split("```").step_by(2);
        let spans = prose.flat_map(|prose| prose.split('`').skip(1).step_by(2));
        mentions.extend(spans.filter_map(|span| span.strip_prefix("spancov ")).map(str::to_owned));
    }
    assert!(mentions.len() > 5);
    for words in mentions.iter().filter(|words| !words.starts_with("COMMAND")) {
        let ran = sandbox.run(&format!("{words} --help"));
        assert_eq!(ran.status, 0, "spancov {words}\n{}", ran.stderr);
    }
}

#[test]
fn every_toml_block_is_a_valid_config() {
    let sandbox = Sandbox::empty();
    sandbox.write("none.json", r#"{"schema": 1, "endpoints": []}"#);
    // The TOML on the page for contributors is a framework's model.
    let for_users = pages().into_iter().filter(|(page, _)| !page.ends_with("extending.md"));
    let blocks = for_users.flat_map(|(_, text)| blocks(&text));
    let configs: Vec<_> = blocks.filter(|(language, _)| language == "toml").collect();
    assert!(configs.len() > 3);
    for (_, config) in configs {
        let ran = sandbox.write("spancov.toml", &config).run("render none.json");
        assert_eq!(ran.status, 0, "{config}\n{}", ran.stderr);
    }
}

/// The language and the code of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(language, code)| (language.to_owned(), code.to_owned())).collect()
}

/// Each line from the word `spancov` on, without the quote or `$(…)` that it may stand in.
fn commands(code: &str) -> Vec<String> {
    let command = |line: &str| {
        let (before, rest) = line.split(" #").next()?.split_once("spancov ")?;
        let rest = match before.trim_end().chars().last() {
            None | Some('-' | '$' | '&') => rest,
            Some('(') => rest.split(')').next()?,
            Some('\'') => rest.split('\'').next()?,
            Some(_) => return None,
        };
        Some(format!("spancov {}", rest.trim()))
    };
    code.replace("\\\n", "").lines().filter_map(command).collect()
}

/// The exit status and standard error of a script.
fn shell(script: &str, sandbox: &Sandbox, home: &Sandbox) -> (i32, String) {
    let mut sh = sandbox.shell(&format!("spancov() {{ \"$SPANCOV\" \"$@\"; }}\n{script}"));
    let output = sh.env("HOME", home.path("")).stdin(Stdio::null()).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into_owned())
}
