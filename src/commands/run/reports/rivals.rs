//! Notices other runs of spancov that look for test reports in the same places at the same time.
//!
//! Nothing in a runner's report says which run it is of. So each run keeps a temporary folder whose
//! name stands for its places, and holds a lock in it to show that it is alive. A run that starts
//! and finds another alive leaves a mark in both folders.

use std::{
    env,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

const LOCK: &str = "alive";
const MARK: &str = "overlapped";

pub(super) struct Rivals {
    _lock: File,
    folder: TempDir,
}

impl Rivals {
    /// Starts to watch for the runs that are in the same working folder, and were given `paths`.
    pub(super) fn watch(paths: &[PathBuf]) -> io::Result<Self> {
        let mut places = DefaultHasher::new();
        (env::current_dir()?, paths).hash(&mut places);
        let prefix = format!("spancov-reports-{:016x}-", places.finish());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(&prefix).tempdir()?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        for entry in fs::read_dir(env::temp_dir())?.flatten() {
            let is_rival = entry.file_name().to_string_lossy().starts_with(&prefix)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && Some(&*entry.file_name()) != folder.path().file_name()
                && is_alive(&entry.path());
            if is_rival {
                // A third run may have left the marks already, or the rival may just have ended.
                _ = File::create_new(entry.path().join(MARK));
                _ = File::create_new(folder.path().join(MARK));
            }
        }
        Ok(Self { _lock: lock, folder })
    }

    /// Whether another run was alive at any moment since the watch began.
    pub(super) fn have_run(&self) -> bool {
        self.folder.path().join(MARK).exists()
    }
}

fn is_alive(folder: &Path) -> bool {
    File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock_shared().is_err())
}
