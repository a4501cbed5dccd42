//! `cargo xtask lint`: formatters, linters and type checkers for the code that is not Rust.

use std::process::Command;

use anyhow::{Context, Result};

use crate::parts::{Choice, Part};
use crate::shop::maven;
use crate::{in_repository, process, tools, web};

/// Its argument says whether to format the files.
type Run = fn(bool) -> Result<()>;

const PARTS: &[Part<Run>] = &[
    Part { name: "shell", about: "ShellCheck on the shell scripts", run: shell },
    Part { name: "java", about: "Checkstyle and google-java-format", run: java },
    Part { name: "kotlin", about: "ktlint", run: kotlin },
    Part {
        name: "scripts",
        about: "Biome, Ruff and mypy on the recipes and samples",
        run: scripts,
    },
    Part { name: "web", about: "Prettier, ESLint and tsc on the HTML report", run: front_end },
];

const FOLDERS: [&str; 2] = ["integrations", "testdata/shop"];
const JAVA_FOLDERS: [&str; 4] =
    ["integrations", "testdata/routing", "testdata/shop", "testdata/shop-kinds"];
const SHELL_SCRIPTS: [&str; 5] = [
    ".ci/other-systems",
    ".ci/run",
    "fuzz/run",
    "integrations/github-action/install.sh",
    "integrations/github-action/measure.sh",
];

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    choice: Choice,
    /// Format the files instead of checking their format.
    #[arg(long)]
    fix: bool,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    for part in options.choice.among(PARTS)? {
        println!("{}: {}", part.name, part.about);
        (part.run)(options.fix).context(part.name)?;
    }
    Ok(())
}

fn shell(_: bool) -> Result<()> {
    run_tool(&["shellcheck=0.11.0"], "shellcheck", &[], &SHELL_SCRIPTS)
}

fn java(fix: bool) -> Result<()> {
    let goals = ["checkstyle:check", "dependency:copy"];
    process::run(maven::command(&in_repository(".ci/java")).args(goals))?;

    let mut format = Command::new("java");
    format.arg("-jar").arg(in_repository("target/java-lint/google-java-format.jar"));
    format.args(if fix { &["--replace"][..] } else { &["--dry-run", "--set-exit-if-changed"] });
    for folder in JAVA_FOLDERS.map(in_repository) {
        let mut files = maven::sources(&folder)?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
        format.args(files.iter().map(|file| folder.join(file)));
    }
    process::run(&mut format).map(drop)
}

fn kotlin(fix: bool) -> Result<()> {
    let goal = if fix { "ktlint:format" } else { "ktlint:check" };
    process::run(maven::command(&in_repository(".ci/java")).arg(goal)).map(drop)
}

fn scripts(fix: bool) -> Result<()> {
    const TOOLS: &[&str] = &["biome=2.4.10", "ruff=0.16.9", "mypy=2.3.0", "pytest=9.1.1"];
    let mut biome =
        vec!["check", "--error-on-warnings", "--indent-style=space", "--line-width=100"];
    let mut ruff = vec!["format", "--no-cache"];
    if fix {
        biome.push("--write");
    } else {
        ruff.push("--check");
    }
    run_tool(TOOLS, "biome", &biome, &FOLDERS)?;
    run_tool(TOOLS, "ruff", &ruff, &FOLDERS)?;
    run_tool(TOOLS, "ruff", &["check", "--no-cache"], &FOLDERS)?;
    run_tool(TOOLS, "mypy", &["--strict", "--cache-dir=target/mypy"], &["integrations/pytest"])
}

fn front_end(fix: bool) -> Result<()> {
    if fix {
        web::run("format", &[])?;
    }
    web::run("lint", &[]).map(drop)
}

fn run_tool(packages: &[&str], tool: &str, arguments: &[&str], paths: &[&str]) -> Result<()> {
    let mut command = Command::new(tools::install(packages)?.join("bin").join(tool));
    process::run(command.current_dir(in_repository(".")).args(arguments).args(paths)).map(drop)
}
