//! Resolves Python's imports.
//!
//! The sources do not say what `sys.path` will hold, so a module is sought in the folders that
//! usually are on it: those above the importing file, nearest first, and then those of the other
//! projects, which may be installed as libraries.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use crate::{
    code::{FileId, Sources},
    eval::{Import, Linker},
    pattern::regex,
    workspace::name_of,
};

/// The specifier of the module that Django's `settings` object stands for.
pub(super) const DJANGO_SETTINGS: &str = "django.conf.settings";

/// Libraries that projects also name files and folders for, as in `app/kafka.py`.
const LIBRARIES: [&str; 17] = [
    "aiohttp",
    "django",
    "enum",
    "fastapi",
    "flask",
    "functools",
    "grpc",
    "http",
    "importlib",
    "kafka",
    "logging",
    "os",
    "pika",
    "pydantic",
    "starlette",
    "strawberry",
    "tornado",
];

/// The folders of a project that hold its top-level packages.
const SOURCE_FOLDERS: [&str; 3] = ["", "src", "apps"];

pub(super) struct PythonLinker<'w> {
    pub(super) sources: Sources<'w>,
    /// The files of each project, by its folder.
    pub(super) projects: BTreeMap<&'w Path, Vec<FileId>>,
    /// The settings module of each Django project, by the project's folder.
    django_settings: BTreeMap<&'w Path, FileId>,
}

impl<'w> PythonLinker<'w> {
    pub(super) fn new(sources: Sources<'w>, projects: BTreeMap<&'w Path, Vec<FileId>>) -> Self {
        let mut linker = Self { sources, projects, django_settings: BTreeMap::new() };
        let settings = linker
            .projects
            .iter()
            .filter_map(|(folder, files)| Some((*folder, linker.find_django_settings(files)?)));
        linker.django_settings = settings.collect();
        linker
    }

    /// The Django settings of the project in a folder. One inside a Django project is not Django.
    pub(super) fn own_django_settings(&self, project: &Path) -> Option<FileId> {
        self.django_settings.get(project).copied()
    }

    /// The Django settings that the code at a path would import.
    fn django_settings(&self, path: &Path) -> Option<FileId> {
        path.ancestors().find_map(|folder| self.django_settings.get(folder)).copied()
    }

    /// The module that the project's entry files name, else the one that sets `ROOT_URLCONF`.
    fn find_django_settings(&self, files: &[FileId]) -> Option<FileId> {
        static NAMED: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"DJANGO_SETTINGS_MODULE["']\s*(?:,|\]\s*=)\s*["']([\w.]+)"#));
        let sets_urls = |&id: &FileId| self.sources.mentions(id, "ROOT_URLCONF");
        let named_by = |entry: &str| {
            let mut entries =
                files.iter().filter(|&&id| name_of(&self.sources.file(id).path) == entry);
            entries.find_map(|&id| {
                match self.import(id, &NAMED.captures(self.sources.text(id))?[1]) {
                    // A package that only holds the settings of several environments sets nothing.
                    Import::Module { files, .. } => files
                        .into_iter()
                        .find(|&id| sets_urls(&id) || self.sources.mentions(id, "import")),
                    _ => None,
                }
            })
        };
        let setter = files.iter().copied().filter(sets_urls).min_by_key(|&id| {
            let name = &self.sources.file(id).name;
            (name.contains("test"), !name.contains("settings"), !name.contains("base"))
        })?;
        ["wsgi.py", "asgi.py", "manage.py"].into_iter().find_map(named_by).or(Some(setter))
    }

    /// The module or package at a path that lacks its `.py`. A package wins, as it does in Python.
    fn module_at(&self, path: PathBuf) -> Option<Import> {
        let below = self.sources.under(&path);
        if !below.is_empty()
            && let Some(init) = self.sources.find(&path.join("__init__.py"))
        {
            return Some(Import::Module { files: vec![init], folder: Some(path) });
        }
        match self.sources.find(&path.with_extension("py")) {
            Some(file) => Some(Import::Module { files: vec![file], folder: None }),
            None if below.is_empty() => None,
            None => Some(Import::Module { files: Vec::new(), folder: Some(path) }),
        }
    }

    fn absolute(&self, from: FileId, name: &str) -> Option<Import> {
        let file = self.sources.file(from);
        let relative: PathBuf = name.split('.').collect();
        // The scanned folder may itself be the top-level package.
        let top = file.root.parent().filter(|_| relative.starts_with(name_of(&file.root)));
        let above = file.folder().ancestors().take_while(|folder| folder.starts_with(&file.root));
        // A package's own folder is on the path only where a script in it is started.
        let (packages, plain): (Vec<_>, Vec<_>) =
            above.partition(|folder| self.sources.find(&folder.join("__init__.py")).is_some());
        let started = packages.iter().rev().enumerate().filter(|(depth, folder)| {
            *depth == 0
                || **folder == file.folder()
                || name_of(folder) == "apps"
                || self.projects.contains_key(*folder)
        });
        let own = plain.into_iter().chain(top).chain(started.map(|(_, folder)| *folder));
        let roots = own.chain(self.projects.keys().copied());
        let paths =
            roots.flat_map(|root| SOURCE_FOLDERS.map(|folder| root.join(folder).join(&relative)));
        // A folder without `__init__.py` is a package only where no other module has its name.
        let mut namespace = None;
        for module in paths.filter_map(|path| self.module_at(path)) {
            match &module {
                Import::Module { files, .. } if files.is_empty() => {
                    namespace = namespace.or(Some(module));
                }
                Import::Module { files, folder: None } if files == &[from] => {}
                _ => return Some(module),
            }
        }
        namespace
    }
}

impl Linker for PythonLinker<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }

    fn import(&self, from: FileId, specifier: &str) -> Import {
        let file = self.sources.file(from);
        let name = specifier.trim_start_matches('.');
        let library = || Import::Library(name.to_owned());
        if specifier == DJANGO_SETTINGS
            && let Some(settings) = self.django_settings(&file.path)
        {
            return Import::Module { files: vec![settings], folder: None };
        }
        if name.len() < specifier.len() {
            let package = file.path.ancestors().nth(specifier.len() - name.len());
            let path = package.map(|package| {
                package
                    .iter()
                    .chain(name.split('.').filter(|part| !part.is_empty()).map(AsRef::as_ref))
                    .collect()
            });
            let is_generated = name.contains("_pb2");
            return path
                .and_then(|path| self.module_at(path))
                .unwrap_or_else(|| if is_generated { library() } else { Import::Missing });
        }
        if LIBRARIES.contains(&name.split('.').next().unwrap_or(name)) {
            return library();
        }
        self.absolute(from, name).unwrap_or_else(library)
    }

    fn submodule(&self, folder: &Path, name: &str) -> Option<Import> {
        let generated = || name.contains("_pb2").then(|| Import::Library(name.to_owned()));
        self.module_at(folder.join(name)).or_else(generated)
    }
}
