//! Lists the files under the roots.

use std::{
    collections::{BTreeSet, VecDeque},
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use foldhash::HashSet;

use super::{File, Workspace, layout, relative, unreadable};
use crate::Error;

/// A folder that is still to be listed.
struct Folder {
    /// The root under which it was found.
    root: Arc<Path>,
    path: PathBuf,
    /// Its path without links.
    real: PathBuf,
    /// Whether it is among the resources of a JVM module.
    is_resource: bool,
}

/// Visits each folder once, however many roots and links lead to it.
pub(super) fn walk(roots: &[PathBuf]) -> Result<Workspace, Error> {
    let mut queue = roots.iter().map(|root| open(root)).collect::<Result<VecDeque<_>, _>>()?;
    let roots = queue.iter().map(|folder| folder.path.clone()).collect();
    let (mut files, mut resources, mut skipped) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut visited = HashSet::default();
    while let Some(folder) = queue.pop_front() {
        let files = if folder.is_resource { &mut resources } else { &mut files };
        if visited.insert(folder.real.clone())
            && let Err(error) = list(&folder, files, &mut queue)
        {
            skipped.insert(unreadable(&folder.path, &error));
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(Workspace {
        roots,
        files,
        resources,
        skipped: Mutex::new(skipped),
        deployments: OnceLock::new(),
    })
}

fn open(root: &Path) -> Result<Folder, Error> {
    if root.is_file() {
        return Err(Error::NotAFolder(root.to_owned()));
    }
    match fs::read_dir(root).and_then(|_| root.canonicalize()) {
        Ok(path) => {
            Ok(Folder { root: path.as_path().into(), real: path.clone(), path, is_resource: false })
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(Error::Missing(root.to_owned()))
        }
        Err(error) => Err(Error::Unreadable(root.to_owned(), error)),
    }
}

fn list(folder: &Folder, files: &mut Vec<File>, queue: &mut VecDeque<Folder>) -> io::Result<()> {
    let mut children = fs::read_dir(&folder.path)?.collect::<io::Result<Vec<_>>>()?;
    children.sort_by_cached_key(fs::DirEntry::file_name);
    for child in children {
        let (root, path, kind) = (folder.root.clone(), child.path(), child.file_type()?);
        if child.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
        let is_resource = folder.is_resource || (is_folder && layout::holds_resources(&path));
        if is_folder && layout::is_passed_over(&path) {
            continue;
        }
        if !is_folder {
            if kind.is_file() || path.is_file() {
                files.push(File { name: relative(&path, &root).unwrap_or_default(), path, root });
            }
        } else if !kind.is_symlink() {
            queue.push_front(Folder {
                root,
                path,
                real: folder.real.join(child.file_name()),
                is_resource,
            });
        } else if let Ok(real) = path.canonicalize()
            && !root.starts_with(&real)
        {
            // Links wait until the end, so that a folder is known by its real name. One that
            // points above the root would bring in all its neighbours.
            queue.push_back(Folder { root, path, real, is_resource });
        }
    }
    Ok(())
}
