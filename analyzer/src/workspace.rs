//! The files under the scanned folders, listed once for all ecosystems.

mod deployments;
mod layout;
pub(crate) mod secrets;
pub(crate) mod unread;
mod walk;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use model::{Bias, Slug, Warning};

pub(crate) use self::deployments::{Container, Deployments, Environment};
pub(crate) use self::layout::{BUILD_OUTPUT, JVM_LANGUAGES, gradle_script, has_jvm_build_file};
use crate::Error;

/// The size of the largest file that is read. A syntax tree takes many times the memory of its text.
const MAX_FILE: u64 = 32 << 20;

/// Everything under the scanned folders, but for hidden files, `node_modules`, and the tests
/// and build output of JVM modules.
pub(crate) struct Workspace {
    /// The scanned folders, without links.
    pub(crate) roots: Vec<PathBuf>,
    /// The files, sorted by path.
    pub(crate) files: Vec<File>,
    /// The resources of JVM modules, among which are the pages and scripts that they serve.
    pub(crate) resources: Vec<File>,
    /// The warnings for the folders that could not be listed, and for the files that were needed and
    /// could not be read.
    skipped: Mutex<BTreeSet<Warning>>,
    deployments: OnceLock<Arc<Deployments>>,
}

/// A file of the workspace. Its text is read only if something asks for it.
#[derive(Clone)]
pub(crate) struct File {
    /// Its path relative to the scanned folder, with forward slashes.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// The scanned folder under which it was found.
    pub(crate) root: Arc<Path>,
}

impl Workspace {
    pub(crate) fn open(roots: &[PathBuf]) -> Result<Self, Error> {
        walk::walk(roots)
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.files.binary_search_by(|file| file.path.as_path().cmp(path)).is_ok()
    }

    /// The text of a file, if there is one. A file that cannot be read gives a warning.
    pub(crate) fn read(&self, path: &Path) -> Option<String> {
        path.is_file().then(|| read_text(path))?.map_err(|error| self.skip(path, &error)).ok()
    }

    /// Notes that a file is left out, in whole or in part.
    pub(crate) fn skip(&self, path: &Path, cause: &dyn std::fmt::Display) {
        self.skipped.lock().unwrap_or_else(PoisonError::into_inner).insert(unreadable(path, cause));
    }

    /// A warning for each file and folder that has been left out so far.
    pub(crate) fn skipped(&self) -> Vec<Warning> {
        self.skipped.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// The containers that its Dockerfiles, Compose files and manifests describe.
    pub(crate) fn deployments(&self) -> &Arc<Deployments> {
        self.deployments.get_or_init(|| Arc::new(Deployments::read(self)))
    }
}

impl File {
    pub(crate) fn extension(&self) -> &str {
        self.path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
    }

    /// The folder that holds the file.
    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.root)
    }
}

/// The last part of a path.
pub(crate) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A path under `root`, with forward slashes.
pub(crate) fn relative(path: &Path, root: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

/// A file's text. Bytes of other encodings become U+FFFD, which is harmless in comments.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    Ok(input::text::from_bytes(&input::text::read_bytes(path, MAX_FILE)?))
}

/// The warning for a file or folder that cannot be read.
pub(crate) fn unreadable(path: &Path, cause: &dyn std::fmt::Display) -> Warning {
    Warning::new(
        Slug::UnreadableFile,
        format!("cannot read {}: {cause}", path.display()),
        "fix it, or its permissions: the inventory lacks whatever it declares",
    )
    .with_bias(Bias::Either)
}
