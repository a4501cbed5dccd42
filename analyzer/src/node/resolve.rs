//! Resolves imports as Node, TypeScript and the usual bundlers do.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    sync::{LazyLock, Mutex, OnceLock, PoisonError},
};

use foldhash::HashMap;
use rayon::prelude::*;
use regex::Regex;

use super::{
    aliases::{Aliases, conditional_paths, fill},
    layout::{self, SCRIPTS},
    lower,
    packages::{Package, Packages, entries, normalize},
};
use crate::{
    code::{FileId, Sources},
    eval::{Import, Linker},
    pattern::regex,
    workspace::{File, Workspace},
};

/// The folders that a compiler writes to, whose files stand for those of `src`.
const OUTPUT: [&str; 4] = ["dist", "build", "lib", "out"];

pub(super) struct Resolver<'w> {
    /// The scripts, pages and JSON files, lowered as a server runs them.
    pub(super) sources: Sources<'w>,
    pub(super) packages: &'w Packages,
    aliases: Aliases,
    /// The source that each path names, with or without its extension.
    by_path: HashMap<&'w Path, FileId>,
    /// For each source, what it has imported so far, and the workspace's file of that name.
    resolved: Vec<Mutex<HashMap<String, Option<FileId>>>>,
    /// For each source, the scripts that it imports.
    imports: Vec<OnceLock<Vec<FileId>>>,
    by_name: HashMap<&'w str, &'w Package>,
}

impl<'w> Resolver<'w> {
    pub(super) fn new(workspace: &'w Workspace, packages: &'w Packages) -> Self {
        // Only a package that another depends on is imported by its name: an application may well be
        // named after its framework.
        let used = packages.iter().filter(|package| package.is_used || package.is_library);
        let files = workspace.files.iter().chain(&workspace.resources);
        let sources = Sources::new(files.filter(|file| layout::is_source(file)), lower::for_server);
        Self {
            by_path: by_path(&sources),
            resolved: sources.ids().map(|_| Mutex::default()).collect(),
            imports: sources.ids().map(|_| OnceLock::new()).collect(),
            sources,
            packages,
            aliases: Aliases::read(workspace),
            by_name: used.filter_map(|package| Some((package.name()?, package))).collect(),
        }
    }

    /// The file that a path names, with or without its extension, or as a folder with an index.
    pub(super) fn file(&self, path: &Path) -> Option<FileId> {
        let find = |path: &Path| self.by_path.get(path).copied();
        // TypeScript imports a file by the name that it will have once it is compiled.
        let is_compiled = |end: &OsStr| ["js", "jsx", "mjs", "cjs"].iter().any(|own| end == *own);
        find(path)
            .or_else(|| {
                find(path.extension().filter(|end| is_compiled(end)).and(without_extension(path))?)
            })
            .or_else(|| find(&path.join("index")))
    }

    /// Like [`Self::file`], but a path in a package's build output gives its source.
    pub(super) fn source_of(&self, package: &Package, path: &Path) -> Option<FileId> {
        let inside = path.strip_prefix(&package.folder).unwrap_or(path);
        let compiled = OUTPUT.iter().find_map(|output| inside.strip_prefix(output).ok());
        let places = compiled
            .into_iter()
            .flat_map(|rest| ["src", ""].map(|folder| package.folder.join(folder).join(rest)));
        places.chain([path.to_owned()]).find_map(|place| self.file(&place))
    }

    /// The file of the workspace that an import names.
    pub(super) fn own_file(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let mut resolved = self.resolved[from].lock().unwrap_or_else(PoisonError::into_inner);
        resolved.get(specifier).copied().unwrap_or_else(|| {
            let file = self.resolve(self.sources.file(from), specifier);
            resolved.insert(specifier.to_owned(), file);
            file
        })
    }

    fn resolve(&self, from: &File, specifier: &str) -> Option<FileId> {
        let specifier = specifier.strip_prefix("file://").unwrap_or(specifier);
        let package = || self.packages.around(&from.path).next();
        let find = |path: PathBuf| self.file(&path).or_else(|| self.source_of(package()?, &path));
        if is_path(specifier) {
            return find(normalize(&from.folder().join(specifier)));
        }
        (self.aliases.targets(&from.path, specifier).into_iter().find_map(find))
            .or_else(|| self.in_package(specifier))
            .or_else(|| self.by_convention(package()?, specifier))
    }

    /// Some files and all the scripts that they import, in order. The files are not parsed.
    pub(super) fn with_imports(
        &self,
        mut pending: Vec<FileId>,
        is_followed: impl Fn(FileId) -> bool + Sync,
    ) -> Vec<FileId> {
        let mut files = BTreeSet::new();
        while !pending.is_empty() {
            pending.retain(|file| files.insert(*file));
            let imported = pending.par_iter().flat_map_iter(|file| self.imports_of(*file));
            pending = imported
                .copied()
                .filter(|file| !files.contains(file) && is_followed(*file))
                .collect();
        }
        files.into_iter().collect()
    }

    fn imports_of(&self, file: FileId) -> &[FileId] {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r#"(?:import[ \t]+type[ \t][^'"]*|(?:from|import|require)(?-u:\s*\(?\s*))['"][^'"\n]+['"]"#,
            )
        });
        self.imports[file].get_or_init(|| {
            // Groups would make the search several times as slow.
            let imports = IMPORT.find_iter(self.sources.text(file)).map(|import| import.as_str());
            let specifiers = imports
                .filter(|import| import.split_whitespace().nth(1) != Some("type"))
                .filter_map(|import| import.split(['"', '\'']).nth(1));
            let imported = specifiers.filter_map(|specifier| self.own_file(file, specifier));
            imported.filter(|other| self.sources.file(*other).extension() != "json").collect()
        })
    }

    /// A file of another package of the workspace.
    fn in_package(&self, specifier: &str) -> Option<FileId> {
        let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
        let end =
            specifier.match_indices('/').nth(name_parts - 1).map_or(specifier.len(), |(at, _)| at);
        let (name, rest) = specifier.split_at(end);
        let package = self.by_name.get(name)?;
        let (subpath, exports) = (format!(".{rest}"), &package.manifest["exports"]);
        let mut paths = Vec::new();
        for (name, target) in entries(exports) {
            if let Some(filled) = fill(name, &subpath) {
                paths
                    .extend(conditional_paths(target).iter().map(|path| path.replace('*', filled)));
            }
        }
        if rest.is_empty() {
            let fields = [exports, &package.manifest["main"], &package.manifest["module"]];
            paths.extend(fields.into_iter().flat_map(conditional_paths).map(str::to_owned));
        }
        paths.extend([format!("src{rest}"), subpath]);
        paths
            .iter()
            .find_map(|path| self.source_of(package, &normalize(&package.folder.join(path))))
    }

    /// A file by an alias that a bundler's or Babel's configuration usually sets, or by `NODE_PATH`.
    fn by_convention(&self, package: &Package, specifier: &str) -> Option<FileId> {
        let (first, rest) = specifier.split_once('/')?;
        let inside = match first {
            "@" | "~" | "@@" | "~~" | "#" | "@src" => rest.to_owned(),
            "$lib" => format!("lib/{rest}"),
            _ if package
                .dependencies()
                .any(|name| name == first || specifier.starts_with(name)) =>
            {
                return None;
            }
            _ => specifier.trim_start_matches(['@', '~', '#']).to_owned(),
        };
        ["src", "", "app"]
            .iter()
            .find_map(|root| self.file(&package.folder.join(root).join(&inside)))
    }
}

impl Linker for Resolver<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }

    fn import(&self, from: FileId, specifier: &str) -> Import {
        match self.own_file(from, specifier).filter(|file| *file != from) {
            Some(file) => Import::Module { files: vec![file], folder: None },
            None if is_path(specifier) || specifier.starts_with("@/") => Import::Missing,
            None => Import::Library(specifier.trim_start_matches("node:").to_owned()),
        }
    }
}

/// Each source under its path, and under that path without the extension. Where several have the
/// same stem, the one that an import tries first has it.
fn by_path<'w>(sources: &Sources<'w>) -> HashMap<&'w Path, FileId> {
    let mut by_path: HashMap<_, _> =
        sources.ids().map(|id| (sources.file(id).path.as_path(), id)).collect();
    let rank = |id: &FileId| {
        let mut extensions = SCRIPTS.iter().chain(&["json", "vue"]);
        Some((extensions.position(|end| *end == sources.file(*id).extension())?, *id))
    };
    let mut ranked: Vec<_> = sources.ids().filter_map(|id| rank(&id)).collect();
    ranked.sort_unstable();
    for (_, id) in ranked {
        if let Some(stem) = without_extension(&sources.file(id).path) {
            by_path.entry(stem).or_insert(id);
        }
    }
    by_path
}

fn without_extension(path: &Path) -> Option<&Path> {
    Some(Path::new(path.to_str()?.rsplit_once('.')?.0))
}

fn is_path(specifier: &str) -> bool {
    specifier.starts_with('.') || Path::new(specifier).is_absolute()
}
