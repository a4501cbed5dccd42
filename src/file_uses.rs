//! Remembers which files this process reads and which it will replace, so that none is both.
//!
//! Inputs come from a dozen options, from globs and from folders, and some are known only once
//! they are read. So each is noted where it is opened or listed, and the conflict is an error
//! whether the input or the output is noted first.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use model::{Language, Slug};

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Input,
    Output,
}

static USES: Mutex<BTreeMap<PathBuf, Use>> = Mutex::new(BTreeMap::new());

/// Notes a file or folder that is read, or a file that spans are recorded in.
pub(crate) fn note_input(path: &Path) -> Result<()> {
    if path.is_dir() {
        return refuse_sources_as_outputs(path);
    }
    // Standard input may be redirected from a file.
    note(if path == "-" { Path::new("/dev/stdin") } else { path }, Use::Input)
}

/// Notes each of the files that a reader has found in a folder.
pub(crate) fn note_inputs(paths: &[impl AsRef<Path>]) -> Result<()> {
    paths.iter().try_for_each(|path| note_input(path.as_ref()))
}

/// Notes a file that will be replaced.
pub(crate) fn note_output(path: &Path) -> Result<()> {
    note(path, Use::Output)
}

fn note(path: &Path, new: Use) -> Result<()> {
    // A folder, a device or a pipe is never replaced.
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Ok(());
    }
    if *uses().entry(resolved(path)).or_insert(new) == new { Ok(()) } else { Err(conflict(path)) }
}

/// A scan does not list the files that it read, so sources are told by their names. Any other file
/// in a scanned folder may well be an earlier report.
fn refuse_sources_as_outputs(folder: &Path) -> Result<()> {
    const OTHER_ENDINGS: [&str; 12] = [
        ".gradle",
        "pom.xml",
        ".properties",
        ".yml",
        ".yaml",
        ".toml",
        "go.mod",
        "package.json",
        ".csproj",
        ".proto",
        ".graphql",
        ".graphqls",
    ];
    let (folder, uses) = (resolved(folder), uses());
    let is_source = |file: &&PathBuf| {
        let name = file.to_string_lossy();
        let is_named_as_source = Language::of_file(&name).is_some()
            || OTHER_ENDINGS.iter().any(|ending| name.ends_with(ending));
        is_named_as_source && file.starts_with(&folder) && file.exists()
    };
    let outputs = uses.iter().filter(|(_, own)| **own == Use::Output);
    outputs.map(|(file, _)| file).find(is_source).map_or(Ok(()), |file| Err(conflict(file)))
}

fn uses() -> MutexGuard<'static, BTreeMap<PathBuf, Use>> {
    USES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn conflict(file: &Path) -> Failure {
    let message = format!(
        "an output would replace {}, which this command reads or records to",
        file.display()
    );
    Failure::new(Slug::OutputIsInput, message, "give the output another name")
}

/// The one name of a file, however it is spelled and whether or not it exists yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
