//! How a language ties its files together.

use std::path::{Path, PathBuf};

use crate::code::{FileId, Sources};

/// What an import names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Import {
    /// Code of the project: one file, or all the files of a Go package. A file is run only when a
    /// name that it mentions is sought. `folder` is where [`Linker::submodule`] looks.
    Module { files: Vec<FileId>, folder: Option<PathBuf> },
    /// A package whose code is not read, by the name that model files use for it.
    Library(String),
    /// Something of the project that cannot be found or read.
    Missing,
}

/// Resolves the names that cross a file's border.
pub(crate) trait Linker: Sync {
    fn sources(&self) -> &Sources<'_>;

    /// What the text of a `Code::Import` in the file `from` names.
    fn import(&self, from: FileId, specifier: &str) -> Import;

    /// The module that is a member of another, as `routes` is in Python's `from app import routes`.
    fn submodule(&self, _folder: &Path, _name: &str) -> Option<Import> {
        None
    }

    /// The other files that `from` sees without an import and that may declare `name`, at their
    /// top level or among `Module::methods`, best first. They are parsed in that order until one
    /// does, so a cheap look at their text pays. A name that no file declares is a library's global.
    fn declaring(&self, _from: FileId, _name: &str) -> Vec<FileId> {
        Vec::new()
    }
}
