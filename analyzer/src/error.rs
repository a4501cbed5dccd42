//! What stops a scan.

use std::{io, path::PathBuf};

use model::Slug;

/// Why the sources could not be scanned.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A root does not exist.
    #[error("the source folder {} does not exist", .0.display())]
    Missing(PathBuf),
    /// A root is a file.
    #[error("{} is a file, not a source folder", .0.display())]
    NotAFolder(PathBuf),
    /// A root cannot be listed.
    #[error("cannot read the source folder {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
}

impl model::Diagnostic for Error {
    fn code(&self) -> Slug {
        match self {
            Self::Missing(_) => Slug::MissingSource,
            Self::NotAFolder(_) => Slug::SourceNotAFolder,
            Self::Unreadable(..) => Slug::UnreadableSource,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Missing(_) => {
                "check the path: it should be a repository, a module or its sources"
            }
            Self::NotAFolder(_) => "name the folder of the module or repository that holds it",
            Self::Unreadable(..) => "check the permissions of the folder",
        };
        Some(help.to_owned())
    }
}
