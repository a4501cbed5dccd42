//! Maven, run on copies so that no build output lands among the sources.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::scratch::Scratch;
use crate::{in_repository, process};

/// For a short life on few cores, where the optimising compiler costs more than it saves.
pub(crate) const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

pub(crate) const INTEGRATION: &str = "integrations/jvm";

pub(crate) fn command(project: &Path) -> Command {
    let mut maven = Command::new("mvn");
    maven.current_dir(project).args(["--batch-mode", "--quiet"]);
    maven.env("MAVEN_OPTS", QUICK_START.join(" "));
    maven.arg(format!("-DargLine={}", QUICK_START.join(" ")));
    maven
}

/// `wrapper`, with `command` as its further arguments, and in that command's folder and environment.
pub(crate) fn wrapped(mut wrapper: Command, command: &Command) -> Command {
    wrapper.arg(command.get_program()).args(command.get_args());
    wrapper.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    wrapper.current_dir(command.get_current_dir().unwrap_or(Path::new(".")));
    wrapper
}

/// Unpacks a Spring Boot module's jar into `target/extracted`. Under the agent, a service starts
/// much sooner from plain jars than from nested ones.
pub(crate) fn extract(project: &Path, module: &str) -> Result<()> {
    let mut java = Command::new("java");
    java.current_dir(project.join(module).join("target")).args(QUICK_START);
    java.args(["-Djarmode=tools", "-jar", &format!("{module}.jar")]);
    process::run(java.args(["extract", "--force", "--destination", "extracted"])).map(drop)
}

/// Puts the JVM integration in the local Maven repository, as its users do.
pub(crate) fn install_integration(scratch: &Scratch) -> Result<()> {
    let project = copy(scratch, INTEGRATION)?;
    process::run(command(&project).args(["install", "-Dmaven.test.skip"])).map(drop)
}

/// Copies a folder of this checkout into `scratch`, and gives the copy.
pub(crate) fn copy(scratch: &Scratch, folder: &str) -> Result<PathBuf> {
    let (from, to) = (in_repository(folder), scratch.path(folder));
    copy_files(&from, &sources(&from)?, &to)?;
    Ok(to)
}

pub(crate) fn copy_files(from: &Path, files: &[PathBuf], to: &Path) -> Result<()> {
    for file in files {
        let copy = to.join(file);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(from.join(file), copy)?;
    }
    Ok(())
}

/// The files in a folder that no build made, sorted and relative to it.
pub(crate) fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let name = PathBuf::from(entry?.file_name());
        if folder.join(&name).is_file() {
            files.push(name);
        } else if !["target", "node_modules"].iter().any(|output| name.ends_with(output)) {
            files.extend(sources(&folder.join(&name))?.iter().map(|file| name.join(file)));
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
}
