//! The ecosystem of .NET: C# projects, and ASP.NET Core in them.
//!
//! `project` reads the build files, `syntax` one source file, and `solution` ties names across
//! files. Each program is then evaluated from its entry point. `runtime` supplies what the
//! evaluator lacks for C#, such as extension methods and reflection. Minimal APIs and message
//! clients are model files; `aspnet` reads what the framework finds by convention.

mod application;
mod aspire;
mod aspnet;
mod project;
mod protocols;
mod runtime;
mod solution;
mod syntax;
#[cfg(test)]
mod tests;
mod unread;

use foldhash::HashSet;
use model::Language;

use self::{application::Application, project::ProjectId, runtime::Program, solution::Solution};
use crate::{
    ecosystem::{Declarations, Ecosystem},
    models::{self, Models},
    workspace::{Workspace, name_of},
};

pub(crate) struct DotNet;

impl Ecosystem for DotNet {
    fn read(&self, workspace: &Workspace) -> Declarations {
        let mut warnings = Vec::new();
        let solution = Solution::new(project::discover(workspace, &mut warnings));
        let programs = programs(&solution);
        let names = aspire::Names::read(&solution);
        let projects: Vec<_> = programs.iter().map(|id| describe(&solution, *id, &names)).collect();
        let hook_for = |project: &models::Project| {
            let position = projects.iter().position(|other| std::ptr::eq(other, project));
            let program =
                Program { solution: &solution, project: programs[position.unwrap_or_default()] };
            Application::new(program)
        };
        let mut declarations =
            models::read(workspace, &solution, Models::of("dotnet"), &projects, hook_for);
        declarations.inventory.warnings.extend(warnings);
        // A project in which nothing was found has been read all the same.
        let folders =
            solution.projects.iter().map(|project| (project.folder.clone(), Language::CSharp));
        declarations.read_folders.extend(folders);
        declarations
    }
}

/// The projects that start a program, and the libraries with controllers that none of those uses.
fn programs(solution: &Solution<'_>) -> Vec<ProjectId> {
    let candidates =
        (0..solution.projects.len()).filter(|id| !solution.projects[*id].is_no_service());
    let (mut programs, libraries): (Vec<_>, Vec<_>) =
        candidates.partition(|id| solution.has_entry_point(*id));
    let used: HashSet<_> =
        programs.iter().flat_map(|id| &solution.projects[*id].visible).copied().collect();
    let is_orphan = |id: &ProjectId| {
        !used.contains(id) && aspnet::has_controllers(Program { solution, project: *id })
    };
    programs.extend(libraries.into_iter().filter(is_orphan));
    programs
}

fn describe(solution: &Solution<'_>, id: ProjectId, names: &aspire::Names) -> models::Project {
    let project = &solution.projects[id];
    let folder = Some(name_of(&project.folder)).filter(|folder| *folder != "src");
    let name = names.of(project).or(folder).unwrap_or(&project.name);
    let mut files: Vec<_> = solution
        .visible_files(id)
        .filter(|file| solution.sources.file(*file).extension() == "cs")
        .collect();
    files.sort_unstable();
    files.dedup();
    models::Project {
        folder: project.folder.clone(),
        name: name.to_owned(),
        other_names: [&project.name].into_iter().chain(&project.assembly_name).cloned().collect(),
        language: Language::CSharp,
        // `Main` is a method of a class, so the hook starts the program.
        entries: Vec::new(),
        files,
    }
}
