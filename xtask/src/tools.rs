//! Programs from conda-forge, installed on first use into a cache that all checkouts share.

use std::env;
use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;
use crate::scratch::current_user;

const CACHE_VARIABLE: &str = "SPANCOV_TOOLS";

/// Installs `packages` (each `name=version`) together, and gives the folder that holds their `bin`.
pub(crate) fn install(packages: &[&str]) -> Result<PathBuf> {
    let cache = cache()?;
    let prefix = cache.join(packages.join("_").replace('=', "-"));
    // Written last, so that an interrupted installation is made again.
    let complete = prefix.join(".complete");

    let lock = File::create(cache.join(".lock"))?;
    lock.lock().context("cannot lock the tool cache")?;
    if complete.exists() {
        return Ok(prefix);
    }
    process::run(Command::new("micromamba").arg("--version")).context(
        "micromamba is needed to install servers and linters: put it on the PATH \
         (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)",
    )?;
    eprintln!("Installing {} into {}", packages.join(" "), prefix.display());
    if prefix.exists() {
        fs::remove_dir_all(&prefix)?;
    }
    process::run(
        Command::new("micromamba")
            .args(["create", "--quiet", "--yes", "--override-channels", "--channel=conda-forge"])
            .arg("--prefix")
            .arg(&prefix)
            .args(packages),
    )?;
    File::create(complete)?;
    Ok(prefix)
}

/// Fetches `group:name:version:type[:classifier]` from Maven Central, and gives the file.
pub(crate) fn maven(artifact: &str) -> Result<PathBuf> {
    let (cache, name) = (cache()?, artifact.replace(':', "_"));
    let file = cache.join(&name);
    if !file.exists() {
        let folder = tempfile::tempdir_in(&cache)?;
        let mut copy = Command::new("mvn");
        copy.args([
            "--quiet",
            "--batch-mode",
            "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy",
        ])
        .arg(format!("-Dartifact={artifact}"))
        .arg(format!("-DoutputDirectory={}", folder.path().display()));
        process::run(copy.current_dir(&folder)).context("Maven is needed to fetch this server")?;
        let fetched = fs::read_dir(&folder)?.next().context("Maven fetched nothing")??;
        fs::rename(fetched.path(), &file)?;
    }
    Ok(file)
}

/// Not under the home folder by default, since root's is closed to the user that servers run as.
pub(crate) fn cache() -> Result<PathBuf> {
    let user = current_user()?;
    let default = || env::temp_dir().join(format!("spancov-tools-{user}"));
    let cache = path::absolute(env::var_os(CACHE_VARIABLE).map_or_else(default, PathBuf::from))?;
    let advice = || format!("cannot keep tools in {}: set {CACHE_VARIABLE}", cache.display());
    DirBuilder::new().recursive(true).mode(0o755).create(&cache).with_context(advice)?;
    // We run what we find there, and anyone can make a folder in the temporary one.
    ensure!(cache.symlink_metadata()?.uid() == user, "{}, as another user owns it", advice());
    Ok(cache)
}
