//! `cargo xtask lint`: formatters and linters for the code that is not Rust.

use std::process::Command;

use anyhow::Result;

use crate::shop::maven;
use crate::{in_repository, process, tools};

const FOLDERS: [&str; 2] = ["integrations", "testdata/shop"];

const TOOLS: &[&str] = &["biome=2.4.10", "ruff=0.16.9", "mypy=2.3.0", "pytest=9.1.1"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Format the files instead of checking their format.
    #[arg(long)]
    fix: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    lint_java(options.fix)?;
    let bin = tools::install(TOOLS)?.join("bin");
    let run = |tool: &str, arguments: &[&str], paths: &[&str]| {
        let mut command = Command::new(bin.join(tool));
        process::run(command.current_dir(in_repository(".")).args(arguments).args(paths)).map(drop)
    };
    let mut biome =
        vec!["check", "--error-on-warnings", "--indent-style=space", "--line-width=100"];
    let mut ruff = vec!["format", "--no-cache"];
    if options.fix {
        biome.push("--write");
    } else {
        ruff.push("--check");
    }
    run("biome", &biome, &FOLDERS)?;
    run("ruff", &ruff, &FOLDERS)?;
    run("ruff", &["check", "--no-cache"], &FOLDERS)?;
    run("mypy", &["--strict", "--cache-dir=target/mypy"], &["integrations/pytest"])
}

fn lint_java(fix: bool) -> Result<()> {
    let goals = ["checkstyle:check", "dependency:copy"];
    process::run(maven::command(&in_repository(".ci/java")).args(goals))?;

    let mut format = Command::new("java");
    format.arg("-jar").arg(in_repository("target/java-lint/google-java-format.jar"));
    format.args(if fix { &["--replace"][..] } else { &["--dry-run", "--set-exit-if-changed"] });
    for folder in FOLDERS.map(in_repository) {
        let mut files = maven::sources(&folder)?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
        format.args(files.iter().map(|file| folder.join(file)));
    }
    process::run(&mut format).map(drop)
}
