//! Lists the source files and build folders under the roots.

use std::{
    collections::VecDeque,
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::HashSet;
use model::Warning;

use super::{layout, unreadable};
use crate::{Error, lang::Language};

/// A file or folder, and the root under which it was found.
pub(super) struct Entry {
    pub(super) root: Arc<Path>,
    pub(super) path: PathBuf,
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) files: Vec<(Entry, Language)>,
    pub(super) other_files: Vec<Entry>,
    /// The folders that hold a build file.
    pub(super) builds: Vec<Entry>,
    pub(super) warnings: Vec<Warning>,
}

/// The folders still to be listed, each after its real path.
type Queue = VecDeque<(PathBuf, Entry)>;

/// Visits each folder once, however many roots and links lead to it.
pub(super) fn walk(roots: &[PathBuf]) -> Result<Tree, Error> {
    let roots = roots.iter().map(|root| open(root).map(|root| (root.path.clone(), root)));
    let mut queue = roots.collect::<Result<Queue, _>>()?;
    let mut tree = Tree::default();
    let mut visited = HashSet::default();
    while let Some((real, folder)) = queue.pop_front() {
        if visited.insert(real.clone())
            && let Err(error) = tree.list(&folder, &real, &mut queue)
        {
            tree.warnings.push(unreadable(&folder.path, &error));
        }
    }
    tree.files.sort_by(|(a, _), (b, _)| a.path.cmp(&b.path));
    tree.other_files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(tree)
}

fn open(root: &Path) -> Result<Entry, Error> {
    if root.is_file() {
        return Err(Error::NotAFolder(root.to_owned()));
    }
    match fs::read_dir(root).and_then(|_| root.canonicalize()) {
        Ok(path) => Ok(Entry { root: path.as_path().into(), path }),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(Error::Missing(root.to_owned()))
        }
        Err(error) => Err(Error::Unreadable(root.to_owned(), error)),
    }
}

impl Tree {
    fn list(&mut self, folder: &Entry, real: &Path, queue: &mut Queue) -> io::Result<()> {
        let entry = |path| Entry { root: folder.root.clone(), path };
        let mut children = fs::read_dir(&folder.path)?.collect::<io::Result<Vec<_>>>()?;
        children.sort_by_cached_key(fs::DirEntry::file_name);
        let mut has_script = false;
        for child in children {
            let (path, kind) = (child.path(), child.file_type()?);
            if child.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
            if is_folder && layout::is_passed_over(&path) {
                continue;
            }
            if !is_folder {
                has_script |= path
                    .extension()
                    .is_some_and(|end| end == "xml" || end == "gradle" || end == "kts");
                match Language::of(&path) {
                    _ if !kind.is_file() && !path.is_file() => {}
                    Some(language) => self.files.push((entry(path), language)),
                    None => self.other_files.push(entry(path)),
                }
            } else if !kind.is_symlink() {
                queue.push_front((real.join(child.file_name()), entry(path)));
            } else if let Ok(real) = path.canonicalize()
                && !folder.root.starts_with(&real)
            {
                // Links wait until the end, so that a folder is known by its real name. One that
                // points above the root would bring in all its neighbours.
                queue.push_back((real, entry(path)));
            }
        }
        if has_script && layout::has_build_file(&folder.path) {
            self.builds.push(entry(folder.path.clone()));
        }
        Ok(())
    }
}
