//! The services' jars, and the agent.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use anyhow::Result;

use super::{SERVICES, SOURCES, maven};
use crate::{in_repository, process, tools};

/// A copy of the shop's sources that Maven has built. Each module has its `target/classes`.
pub(crate) struct Build(pub(crate) PathBuf);

impl Build {
    /// The shop of this checkout. It is built again only when a source file has changed.
    pub(crate) fn cached() -> Result<Self> {
        let sources = in_repository(SOURCES);
        let mut files = maven::sources(&sources)?;
        files.retain(|file| {
            SERVICES.iter().chain(&["common", "pom.xml"]).any(|module| file.starts_with(module))
        });
        let mut hasher = DefaultHasher::new();
        for file in &files {
            (file, fs::read(sources.join(file))?).hash(&mut hasher);
        }
        let folder = tools::cache()?.join(format!("shop-{:016x}", hasher.finish()));
        // Written last, so that an interrupted build is made again.
        let complete = folder.join(".complete");

        let lock = File::create(folder.with_extension("lock"))?;
        lock.lock()?;
        if complete.exists() {
            return Ok(Self(folder));
        }
        eprintln!("Building the shop in {}", folder.display());
        maven::remove(&folder)?;
        maven::copy_files(&sources, &files, &folder)?;
        let build = Self::in_place(folder)?;
        File::create(complete)?;
        Ok(build)
    }

    /// Builds a copy of the sources, which a check may have changed.
    pub(crate) fn in_place(folder: PathBuf) -> Result<Self> {
        process::run(maven::command(&folder).arg("package"))?;
        for service in SERVICES {
            maven::extract(&folder, service)?;
        }
        Ok(Self(folder))
    }

    pub(super) fn jar(&self, service: &str) -> PathBuf {
        self.0.join(format!("{service}/target/extracted/{service}.jar"))
    }

    pub(super) fn agent(&self) -> PathBuf {
        self.0.join("target/opentelemetry-javaagent.jar")
    }
}
