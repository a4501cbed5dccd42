//! A temporary folder for the data and logs of one piece of work.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const LOG_LINES_SHOWN: usize = 25;

pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// Runs `work` in a new folder. If it fails, shows the end of each log and keeps the folder.
    pub(crate) fn with<T>(name: &str, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let folder = tempfile::TempDir::with_prefix(format!("spancov-{name}-"))?;
        // A server that refuses to run as root must still reach its own subfolder.
        fs::set_permissions(&folder, Permissions::from_mode(0o755))?;
        let scratch = Self(folder.path().to_owned());
        fs::create_dir(scratch.path("logs"))?;
        work(&scratch).inspect_err(|_| {
            if let Err(error) = scratch.show_logs() {
                eprintln!("cannot read the logs: {error}");
            }
            eprintln!("Data and logs are kept in {}", folder.keep().display());
        })
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// Where a process of this name should write its output.
    pub(crate) fn log(&self, name: &str) -> PathBuf {
        self.path(format!("logs/{name}.log"))
    }

    /// Writes a file, and gives its path as a command-line argument.
    pub(crate) fn write(&self, name: &str, text: &str) -> Result<String> {
        let path = self.path(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path.display().to_string())
    }

    fn show_logs(&self) -> Result<()> {
        for entry in fs::read_dir(self.path("logs"))? {
            let path = entry?.path();
            let bytes = fs::read(&path)?;
            let text = String::from_utf8_lossy(&bytes);
            eprintln!("---- end of {}", path.display());
            for line in text.lines().skip(text.lines().count().saturating_sub(LOG_LINES_SHOWN)) {
                eprintln!("{line}");
            }
        }
        Ok(())
    }
}

/// The id of the user that we run as, which is the owner of any file that we make.
pub(crate) fn current_user() -> Result<u32> {
    Ok(tempfile::tempfile()?.metadata()?.uid())
}
