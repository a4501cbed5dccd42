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

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, Ordering},
};

use self::{hook::GoHook, live_code::DeadCode, packages::Packages};
use crate::{
    code::{Code, FileId, Module, Sources},
    ecosystem::{Declarations, Ecosystem},
    eval::{Import, Linker},
    models::{self, Models, Project},
    workspace::Workspace,
};

pub(crate) struct Go;

impl Ecosystem for Go {
    fn read(&self, workspace: &Workspace) -> Declarations {
        let packages = Packages::of(workspace);
        let texts = packages.files.iter().map(|(file, header)| (*file, header.text.as_str()));
        let sources = Sources::with_texts(texts, |file| lower_file(&packages, file));
        let linker = GoLinker { packages: &packages, sources };
        let projects = programs::find(&packages);
        let dead_code: Vec<_> = projects.iter().map(|_| OnceLock::new()).collect();
        let hook_for = |project: &Project| {
            let position = projects.iter().position(|own| std::ptr::eq(own, project));
            GoHook::new(workspace, &packages, &dead_code[position.unwrap_or_default()])
        };

        // One program is evaluated on one core. Another core that is idle works ahead of it.
        let is_done = AtomicBool::new(false);
        let evaluate = || {
            let read = models::read(workspace, &linker, Models::of("go"), &projects, hook_for);
            is_done.store(true, Ordering::Relaxed);
            read
        };
        let work_ahead = || {
            let is_needed = || !is_done.load(Ordering::Relaxed);
            let programs = projects.iter().zip(&dead_code);
            let largest = programs.max_by_key(|(project, _)| project.files.len());
            if let Some((project, dead_code)) = largest.filter(|_| is_needed()) {
                let files = project.files.iter().rev().take_while(|_| is_needed());
                files.for_each(|file| parse_set_up(&linker.sources, &packages, *file));
                dead_code.get_or_init(|| DeadCode::of(project, &packages, &linker.sources));
            }
        };
        let (mut declarations, ()) = rayon::join(evaluate, work_ahead);
        let problems = packages.files.iter().filter_map(|(_, header)| header.problem.clone());
        declarations.inventory.warnings.extend(problems);
        declarations
    }
}

/// Parses the functions of a file that a start-up is likely to run, as their names tell.
fn parse_set_up(sources: &Sources<'_>, packages: &Packages<'_>, file: FileId) {
    let is_set_up =
        |name: &str| ["New", "new", "Init", "init"].iter().any(|start| name.starts_with(start));
    let mut names = packages.files[file].1.declarations.iter().flat_map(|declared| &declared.names);
    if !names.any(|name| is_set_up(name)) {
        return;
    }
    for step in &sources.module(file).body {
        if let Code::Define(name, value) = step
            && let Code::Function(function) = &**value
            && let Some(body) = function.body.as_ref().filter(|_| is_set_up(name))
        {
            body.code();
        }
    }
}

fn lower_file(packages: &Packages<'_>, id: FileId) -> Module {
    let (file, header) = &packages.files[id];
    if header::is_stub(&file.name) {
        return Module::default();
    }
    let imports = packages.imports(id).filter_map(|(name, path)| match name.as_str() {
        "_" => None,
        "." => Some(Code::Include { into: None, from: Code::import(path).into() }),
        _ => Some(Code::declare(name, Code::import(path))),
    });
    lower::lower(header, imports.collect())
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
