//! Finds an application's configuration files on its classpath.

use std::path::{Path, PathBuf};

use model::Warning;

use super::{comma_separated, condition};
use crate::jvm::build::{
    Module,
    documents::{self, Document},
    unreadable,
};

/// Where resources lie: in the standard layout, and in plain folders.
pub(super) const RESOURCES: [&str; 5] =
    ["src/main/resources", "resources", "src/resources", "src", ""];
/// Weakest first, here and below.
const STEMS: [&str; 2] = ["bootstrap", "application"];
pub(super) const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];
/// The longest chain of files that import each other.
const MAX_IMPORTS: usize = 64;

pub(super) struct Loader<'a> {
    /// The folders of resources on the classpath, in order, each with its module.
    pub(super) folders: Vec<(&'a Module, PathBuf)>,
    pub(super) names: &'a [String],
    pub(super) read: Vec<PathBuf>,
    pub(super) warnings: &'a mut Vec<Warning>,
}

/// Those folders of a module that exist and may hold resources.
pub(super) fn resource_folders(module: &Module) -> impl Iterator<Item = (&Module, PathBuf)> {
    let folders = RESOURCES.iter().map(|folder| module.path.join(folder));
    folders.filter(|folder| folder.is_dir()).map(move |folder| (module, folder))
}

impl Loader<'_> {
    pub(super) fn standard_files(&mut self, suffix: &str) -> Vec<Document> {
        let mut documents = Vec::new();
        for stem in STEMS.into_iter().chain(self.names.iter().map(String::as_str)) {
            for folder in ["", "config/"] {
                for extension in EXTENSIONS {
                    documents.extend(self.location(&format!("{folder}{stem}{suffix}.{extension}")));
                }
            }
        }
        documents
    }

    /// The documents of the first resource of that name on the classpath, each followed by those
    /// that it imports. A location that is no resource, such as a config server, has none.
    pub(super) fn location(&mut self, location: &str) -> Vec<Document> {
        self.imported(location, 0)
    }

    fn imported(&mut self, location: &str, depth: usize) -> Vec<Document> {
        let name = location.trim_start_matches("optional:").trim_start_matches("classpath:");
        let name = Path::new(name.trim_start_matches('/'));
        let mut paths = self.folders.iter().map(|(module, folder)| (*module, folder.join(name)));
        let found = paths.find(|(_, path)| path.is_file());
        let Some((module, path)) = found.filter(|(_, path)| !self.read.contains(path)) else {
            return Vec::new();
        };
        if depth > MAX_IMPORTS {
            let cause = format!("it ends a chain of more than {MAX_IMPORTS} imports");
            self.warnings.push(unreadable(&path, &cause));
            return Vec::new();
        }
        self.read.push(path.clone());
        let own = documents::read(&path, &module.name_of(&path), &module.build.tokens);
        let own = own.unwrap_or_else(|error| {
            self.warnings.push(unreadable(&path, &error));
            Vec::new()
        });
        let mut documents = Vec::new();
        for document in own {
            let is_plain = condition(&document).is_empty();
            let imported = if is_plain { self.imports_of(&document, depth) } else { Vec::new() };
            documents.push(document);
            documents.extend(imported);
        }
        documents
    }

    /// Those of a document under a profile are read only once it is known to apply.
    pub(super) fn imports_of(&mut self, document: &Document, depth: usize) -> Vec<Document> {
        let imports = document.items("spring.config.import").into_iter().flat_map(comma_separated);
        imports.flat_map(|import| self.imported(import, depth + 1)).collect()
    }
}
