//! Reads services that are written in Python.
//!
//! `layout` finds the projects, `lower` and `linker` prepare their files for the evaluator, and
//! `frameworks` holds what the model files in `models/python` cannot say.

mod frameworks;
mod layout;
mod linker;
mod lower;
mod outline;
mod project;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::{frameworks::Frameworks, linker::PythonLinker};
use crate::{
    code::Sources,
    ecosystem::{Declarations, Ecosystem},
    models::{self, Models, Project},
    workspace::Workspace,
};

pub(crate) struct Python;

impl Ecosystem for Python {
    fn read(&self, workspace: &Workspace) -> Declarations {
        let sources = Sources::new(layout::sources(workspace), lower::lower);
        if sources.ids().is_empty() {
            return Declarations::default();
        }
        // Every text is searched below, so all are read now, on all cores.
        sources.ids().into_par_iter().for_each(|file| _ = sources.text(file));
        let files_by_folder = layout::projects(workspace, &sources);
        let linker = PythonLinker::new(sources, files_by_folder);
        let applications = project::applications(&linker).into_iter();
        let (projects, borrowed): (Vec<_>, Vec<_>) = applications
            .map(|application| (application.project, application.borrowed_files))
            .unzip();
        let hook_for =
            |project: &Project| Frameworks::new(linker.own_django_settings(&project.folder));
        let mut declarations =
            models::read(workspace, &linker, Models::of("python"), &projects, hook_for);
        for (project, files) in projects.iter().zip(borrowed) {
            if let Some(own) = declarations.project_files.get_mut(&project.folder) {
                own.extend(files.into_iter().map(|file| linker.sources.file(file).path.clone()));
            }
        }
        declarations
    }
}
