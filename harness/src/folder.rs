//! Temporary folders.

use std::io;

use tempfile::TempDir;

/// A new temporary folder that is closed to other users, and goes when it is dropped.
pub fn private_folder() -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("spancov-run").tempdir()
}
