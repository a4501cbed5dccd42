//! Reads Go programs.
//!
//! `packages` finds the modules and packages, and `programs` makes a project of each
//! `package main`. `lower` turns a file into the tree that the evaluator runs, from `main` on. The
//! frameworks are model files in `analyzer/models/go`, and `hook` knows what those cannot say.

mod header;
mod hook;
mod live_code;
mod lower;
mod outline;
mod packages;
mod programs;
#[cfg(test)]
mod tests;
mod tokens;

use self::{hook::GoHook, packages::Packages};
use crate::{
    code::{Code, FileId, Module, Sources},
    ecosystem::{Declarations, Ecosystem},
    eval::{Import, Linker},
    models::{self, Models},
    workspace::{File, Workspace},
};

pub(crate) struct Go;

impl Ecosystem for Go {
    fn read(&self, workspace: &Workspace) -> Declarations {
        let packages = Packages::of(workspace);
        let files = packages.files.iter().map(|(file, _)| *file);
        let sources = Sources::new(files, |file, text| lower_file(&packages, file, text));
        let linker = GoLinker { packages: &packages, sources };
        let projects = programs::find(&packages);
        models::read(workspace, &linker, Models::of("go"), &projects, |_| {
            GoHook::new(workspace, &packages)
        })
    }
}

fn lower_file(packages: &Packages<'_>, file: &File, text: &str) -> Module {
    if header::is_stub(&file.name) {
        return Module::default();
    }
    let imports = packages.imports(file).filter_map(|(name, path)| match name.as_str() {
        "_" => None,
        "." => Some(Code::Include { into: None, from: Code::import(path).into() }),
        _ => Some(Code::declare(name, Code::import(path))),
    });
    lower::lower(text, imports.collect())
}

struct GoLinker<'w> {
    packages: &'w Packages<'w>,
    sources: Sources<'w>,
}

impl Linker for GoLinker<'_> {
    fn sources(&self) -> &Sources<'_> {
        &self.sources
    }

    /// A package of nothing but generated stubs passes for a library, as does one that is missing
    /// because it is generated at build time. Its name then tells which service a call registers.
    fn import(&self, from: FileId, path: &str) -> Import {
        let importer = self.packages.containing(self.sources.file(from));
        let package = self.packages.resolve(importer, path).map(|id| &self.packages.all[id]);
        let mut files = package.map(|package| package.files.clone()).unwrap_or_default();
        files.retain(|file| !header::is_stub(&self.sources.file(*file).name));
        if files.is_empty() {
            Import::Library(path.to_owned())
        } else {
            Import::Module { files, folder: None }
        }
    }

    fn declaring(&self, from: FileId, name: &str) -> Vec<FileId> {
        let others = self.packages.containing(self.sources.file(from)).files.iter().copied();
        let declares = |file: FileId| self.packages.files[file].1.declares(name);
        others.filter(|file| *file != from && declares(*file)).collect()
    }
}
