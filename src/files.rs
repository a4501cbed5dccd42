//! Reading and writing the user's files.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use model::Slug;
use tempfile::NamedTempFile;

use crate::{
    failure::{Failure, Result},
    file_uses,
};

/// The most that is read whole.
const MAX_FILE: u64 = 1 << 30;

pub(crate) fn read_text(path: &Path) -> Result<String> {
    file_uses::note_input(path)?;
    let read = || {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        input::text::read_rest(&file, input::text::decoded(&file), MAX_FILE, &mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    };
    if is_archive(path) {
        let message = format!("{} is an archive, and not a text file", path.display());
        return Err(Failure::new(
            Slug::UnreadableFile,
            message,
            "unpack it, and give what it holds",
        ));
    }
    read().map_err(|error: io::Error| {
        let message = format!("cannot read {}: {error}", path.display());
        let help = "check the path, and that it is a text file in UTF-8";
        Failure::new(Slug::UnreadableFile, message, help)
    })
}

fn is_archive(path: &Path) -> bool {
    let mut head = Vec::new();
    // A pipe cannot be read twice.
    path.is_file()
        && File::open(path).and_then(|file| file.take(512).read_to_end(&mut head)).is_ok()
        && input::is_archive(&head)
}

/// Fails if [`write_atomically`] would, for want of a folder or of the right to write in it.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let attempt = || match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => {
            let target = file_uses::resolved(path);
            let folder = target.ancestors().skip(1).find(|folder| folder.exists());
            tempfile::tempfile_in(folder.unwrap_or(&target)).map(drop)
        }
    };
    attempt().map_err(|error| unwritable(path, &error))
}

/// A reader sees the old file or the whole new one, whatever happens meanwhile. The new one has the
/// permissions of the old.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>,
) -> Result<()> {
    let buffered = |file: File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    let attempt = || {
        // A device or a pipe cannot be replaced.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return buffered(File::options().write(true).open(path)?);
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let draft = draft_for(&target, folder)?;
        buffered(draft.as_file().try_clone()?)?;
        draft.as_file().sync_data()?;
        draft.persist(&target)?;
        Ok(())
    };
    attempt().map_err(|error| unwritable(path, &error))
}

/// An empty file that is open to those who may read `target`, or a new file if there is none yet.
fn draft_for(target: &Path, folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".spancov");
    let Ok(existing) = fs::metadata(target) else {
        // Made by hand, since a temporary file would be readable by its owner alone.
        return builder.make_in(folder, |path| File::create_new(path));
    };
    let draft = builder.tempfile_in(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and only a member may give it to a group.
        let _ = fchown(&draft, Some(existing.uid()), Some(existing.gid()))
            .or_else(|_| fchown(&draft, None, Some(existing.gid())));
    }
    // Some file systems have no permissions to set.
    let _ = draft.as_file().set_permissions(existing.permissions());
    Ok(draft)
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    let help = "give a file in a folder that you may write to, on a disk with room";
    Failure::new(Slug::UnwritableFile, format!("cannot write {}: {error}", path.display()), help)
}

/// A temporary folder that is closed to other users, and goes when it is dropped.
pub(crate) fn scratch() -> Result<tempfile::TempDir> {
    harness::private_folder().map_err(|error| {
        let message = format!("cannot make a temporary folder: {error}");
        Failure::new(Slug::UnwritableFile, message, "set TMPDIR to a folder that you may write to")
    })
}

pub(crate) fn is_url(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains("://"))
}

fn is_glob(path: &Path) -> bool {
    path.to_str().is_some_and(|text| text.contains(['*', '?', '[']))
}

/// A path, glob or URL of the config file, as seen from the working folder.
pub(crate) fn anchored(folder: &Path, path: &Path) -> PathBuf {
    let joined = folder.join(path);
    if is_url(path) || path == "-" {
        path.to_owned()
    } else if is_glob(path) && !joined.exists() {
        Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(path)
    } else {
        joined
    }
}

/// Replaces each glob among some inputs by what it matches. `flag` is the option that they were given to.
pub(crate) fn expand(paths: &[PathBuf], flag: &str) -> Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for path in paths {
        if is_url(path) || !is_glob(path) || path.exists() {
            expanded.push(path.clone());
            continue;
        }
        let pattern = path.to_string_lossy();
        let failure = |cause: &dyn std::fmt::Display| {
            let help = "`*` matches within a name and `**/` any folders; check the pattern, and \
                        that the files have been written";
            Failure::new(Slug::BadGlob, format!("{flag} {pattern}: {cause}"), help)
        };
        let matches = glob::glob(&pattern).map_err(|error| failure(&error))?;
        let matches = matches.collect::<Result<Vec<_>, _>>().map_err(|error| failure(&error))?;
        if matches.is_empty() {
            return Err(failure(&"no file matches"));
        }
        expanded.extend(matches);
    }
    file_uses::note_inputs(&expanded)?;
    Ok(expanded)
}
