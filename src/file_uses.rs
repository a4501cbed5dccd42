//! Remembers which files this process reads and which it will replace, so that none is both.
//!
//! Inputs come from a dozen options, from globs and from folders, and some are known only once
//! they are read. So each is noted where it is opened or listed, and the conflict is an error
//! whether the input or the output is noted first.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::failure::{Failure, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Input,
    Output,
}

static USES: Mutex<BTreeMap<PathBuf, Use>> = Mutex::new(BTreeMap::new());

/// Notes a file that is read, or that spans are recorded in.
pub(crate) fn note_input(path: &Path) -> Result<()> {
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
    let mut uses = USES.lock().unwrap_or_else(PoisonError::into_inner);
    if *uses.entry(resolved(path)).or_insert(new) == new {
        return Ok(());
    }
    let message = format!(
        "an output would replace {}, which this command reads or records to",
        path.display()
    );
    Err(Failure::new("output-is-input", message, "give the output another name"))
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
