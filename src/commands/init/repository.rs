//! Lists a repository's own small files.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Folders of other people's files, of what a build makes, and of tests' data.
const SKIPPED_FOLDERS: [&str; 8] =
    ["node_modules", "target", "build", "vendor", "venv", "site-packages", "test", "tests"];
const DEEPEST_FOLDER: usize = 8;
const LARGEST_FILE: u64 = 8 << 20;

/// The files whose name, in lower case, is wanted. They are sorted, and relative to the repository.
pub(super) fn files(repository: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(repository.join(&folder)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let Ok(metadata) = entry.metadata() else { continue };
            let path = folder.join(entry.file_name());
            if metadata.is_dir() {
                let is_own = !name.starts_with('.') && !SKIPPED_FOLDERS.contains(&&*name);
                folders.extend((is_own && path.iter().count() <= DEEPEST_FOLDER).then_some(path));
            } else if metadata.is_file() && metadata.len() <= LARGEST_FILE && is_wanted(&name) {
                files.push(path);
            }
        }
    }
    files.sort();
    files
}
