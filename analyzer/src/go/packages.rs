//! The Go modules and packages of a workspace, and the package that an import path names.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    header::{self, Header},
    outline::DeclarationKind,
};
use crate::{
    code::FileId,
    workspace::{File, Workspace, name_of, read_text, relative, unreadable},
};

/// A position in [`Packages::all`].
pub(super) type PackageId = usize;

pub(super) struct Packages<'w> {
    /// The files that a build holds, in the order of their paths, which is that of their ids.
    pub(super) files: Vec<(&'w File, Header)>,
    pub(super) all: Vec<Package>,
    by_folder: HashMap<PathBuf, PackageId>,
    /// The packages with each import path. Services that began as copies often share a module name.
    by_import_path: HashMap<String, Vec<PackageId>>,
    modules: HashMap<PathBuf, GoModule>,
}

/// The files of one folder.
pub(super) struct Package {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    /// The folder of the nearest `go.mod`, or else the scanned folder.
    pub(super) module_folder: PathBuf,
    pub(super) files: Vec<FileId>,
}

/// What a `go.mod` says.
#[derive(Default)]
struct GoModule {
    path: String,
    /// The modules that `replace` takes from a folder, with those folders.
    replaced: Vec<(String, PathBuf)>,
}

impl<'w> Packages<'w> {
    pub(super) fn of(workspace: &'w Workspace) -> Self {
        let built = workspace.files.par_iter().filter(|file| header::is_built(&file.name));
        // An unreadable file stays, for the sake of its warning.
        let header = |file: &File| match read_text(&file.path) {
            Ok(text) => Header::read(text),
            Err(error) => {
                Some(Header { problem: Some(unreadable(&file.path, &error)), ..Header::default() })
            }
        };
        let files =
            without_alternatives(built.filter_map(|file| Some((file, header(file)?))).collect());
        let manifests = workspace.files.iter().filter(|file| name_of(&file.path) == "go.mod");
        let modules =
            manifests.map(|file| (file.folder().to_owned(), GoModule::read(workspace, file)));

        let mut packages = Self {
            files,
            all: Vec::new(),
            by_folder: HashMap::default(),
            by_import_path: HashMap::default(),
            modules: modules.collect(),
        };
        (0..packages.files.len()).for_each(|id| packages.place(id));
        packages
    }

    /// Puts a file in its folder's package, which its first file makes.
    fn place(&mut self, id: FileId) {
        let (file, header) = &self.files[id];
        let folder = file.folder();
        if let Some(&package) = self.by_folder.get(folder) {
            self.all[package].files.push(id);
            return;
        }
        let module = folder.ancestors().find_map(|folder| self.modules.get_key_value(folder));
        let module_folder = module.map_or(&*file.root, |(folder, _)| folder).to_owned();
        let import_path = match (module, relative(folder, &module_folder).unwrap_or_default()) {
            (Some((_, module)), inside) if inside == "." => module.path.clone(),
            (Some((_, module)), inside) => format!("{}/{inside}", module.path),
            (None, inside) => inside,
        };
        self.by_import_path.entry(import_path).or_default().push(self.all.len());
        self.by_folder.insert(folder.to_owned(), self.all.len());
        let (name, folder) = (header.package.clone(), folder.to_owned());
        self.all.push(Package { name, folder, module_folder, files: vec![id] });
    }

    pub(super) fn containing(&self, file: &File) -> &Package {
        &self.all[self.id_of(file)]
    }

    pub(super) fn id_of(&self, file: &File) -> PackageId {
        self.by_folder[file.folder()]
    }

    /// The package of the workspace that an import in `from` names.
    pub(super) fn resolve(&self, from: &Package, path: &str) -> Option<PackageId> {
        let in_folder =
            |folder: &Path, rest: &str| self.by_folder.get(&joined(folder, rest)).copied();
        if path.starts_with('.') {
            return in_folder(&from.folder, path);
        }
        let Some(module) = self.modules.get(&from.module_folder) else {
            return self.resolve_without_module(from, path);
        };
        let mut replaced = module.replaced.iter();
        replaced.find_map(|(name, folder)| in_folder(folder, inside(path, name)?)).or_else(|| {
            let shared_folders = |id: &PackageId| {
                let folders = self.all[*id].folder.components().zip(from.folder.components());
                folders.take_while(|(a, b)| a == b).count()
            };
            match &self.by_import_path.get(path)?[..] {
                [only] => Some(*only),
                several => several.iter().copied().max_by_key(shared_folders),
            }
        })
    }

    /// A project from before modules, or a part of a module that is scanned alone, does not say what
    /// its import path is. The longest end of `path` that names a folder above `from` is taken.
    fn resolve_without_module(&self, from: &Package, path: &str) -> Option<PackageId> {
        if let Some([only]) = self.by_import_path.get(path).map(Vec::as_slice)
            && path.contains('.')
        {
            return Some(*only);
        }
        // The standard library's paths have no host, and end like many folders: `net/http`.
        let has_host = path.split('/').next().is_some_and(|first| first.contains('.'));
        let folders =
            || from.folder.ancestors().take_while(|folder| folder.starts_with(&from.module_folder));
        path.match_indices('/').find_map(|(slash, _)| {
            let (start, end) = (&path[..slash], &path[slash + 1..]);
            let is_project_root = |folder: &&Path| {
                start.rsplit('/').next() == Some(name_of(folder))
                    || (has_host && start.matches('/').count() >= 2 && !is_framework(start))
            };
            let mut roots = folders().filter(is_project_root);
            roots.find_map(|folder| self.by_folder.get(&folder.join(end)).copied())
        })
    }

    /// The name and the path of each import of a file.
    pub(super) fn imports(&self, id: FileId) -> impl Iterator<Item = (String, &str)> {
        let (file, header) = &self.files[id];
        let from = self.containing(file);
        header.imports.iter().map(move |spec| {
            let default = || match self.resolve(from, &spec.path) {
                Some(id) => self.all[id].name.clone(),
                None => spec.library_name.clone(),
            };
            (spec.alias.clone().unwrap_or_else(default), spec.path.as_str())
        })
    }

    /// `roots` and all that they import, each after its own imports, as Go initialises them.
    pub(super) fn with_imports(&self, roots: &[PackageId]) -> Vec<PackageId> {
        let (mut ordered, mut seen) = (Vec::new(), vec![false; self.all.len()]);
        let mut pending: Vec<_> = roots.iter().map(|id| (*id, false)).collect();
        while let Some((id, imports_are_done)) = pending.pop() {
            if imports_are_done {
                ordered.push(id);
            } else if !std::mem::replace(&mut seen[id], true) {
                pending.push((id, true));
                let package = &self.all[id];
                let specs = package.files.iter().flat_map(|file| &self.files[*file].1.imports);
                let imported = specs.filter_map(|spec| self.resolve(package, &spec.path));
                pending.extend(imported.rev().map(|id| (id, false)));
            }
        }
        ordered
    }
}

impl GoModule {
    fn read(workspace: &Workspace, file: &File) -> Self {
        let mut module = Self::default();
        for line in workspace.read(&file.path).unwrap_or_default().lines() {
            let line = line.split("//").next().unwrap_or(line);
            let words: Vec<_> =
                line.split_whitespace().map(|word| word.trim_matches('"')).collect();
            match words.strip_prefix(&["replace"]).unwrap_or(&words) {
                ["module", path] => (*path).clone_into(&mut module.path),
                [name, .., "=>", folder] if folder.starts_with('.') => {
                    module.replaced.push(((*name).to_owned(), joined(file.folder(), folder)));
                }
                _ => {}
            }
        }
        module
    }
}

/// Leaves out each file that needs a build tag and declares a function of a plain build again.
fn without_alternatives(mut files: Vec<(&File, Header)>) -> Vec<(&File, Header)> {
    let functions = |(file, header): &(&File, Header)| -> Vec<_> {
        let functions = header
            .declarations
            .iter()
            .filter(|declared| declared.kind == DeclarationKind::Function);
        let names = functions.flat_map(|function| &function.names).filter(|name| *name != "init");
        names.map(|name| file.folder().join(name)).collect()
    };
    let folders: BTreeSet<_> = files
        .iter()
        .filter(|(_, header)| header.needs_tag)
        .map(|(file, _)| file.folder())
        .collect();
    let plain =
        files.iter().filter(|(file, header)| !header.needs_tag && folders.contains(file.folder()));
    let plain: BTreeSet<_> = plain.flat_map(functions).collect();
    files.retain(|entry| {
        !entry.1.needs_tag || !functions(entry).iter().any(|name| plain.contains(name))
    });
    files
}

/// Whether a repository is that of a library with packages as plainly named as a project's own.
fn is_framework(repository: &str) -> bool {
    ["/go-kit/", "/labstack/", "/go-chi/", "/gofiber/", "golang.org/", "opentelemetry.io/"]
        .iter()
        .any(|owner| repository.contains(owner))
}

/// What is left of an import path after the path of a module that holds it.
fn inside<'p>(path: &'p str, module: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(module)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A folder with a relative path added, and `..` resolved.
pub(super) fn joined(folder: &Path, relative: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}
