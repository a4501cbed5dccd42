//! The ecosystem of .NET: C# projects, and ASP.NET Core in them.
//!
//! `project` reads the build files, `syntax` one source file, and `solution` ties names across
//! files. Each program is then evaluated from its entry point. `runtime` supplies what the
//! evaluator lacks for C#, such as extension methods and reflection. Minimal APIs and message
//! clients are model files; `aspnet` reads what the framework finds by convention.

mod application;
mod aspire;
mod aspnet;
mod dead_code;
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

/// The packages of web projects that only forward requests, or serve files or a library's pages.
const WITHOUT_ENDPOINTS: [&str; 6] = [
    "yarp",
    "ocelot",
    "aspnetcore.healthchecks.ui",
    "duende.identityserver",
    "microsoft.aspnetcore.spa",
    "microsoft.aspnetcore.components.webassembly.server",
];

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
        declarations.inventory.warnings.extend(warnings.into_iter().chain(solution.warnings()));
        // A web project in which nothing was found may use a framework that has no reader.
        let is_explained = |id: &ProjectId| {
            let project = &solution.projects[*id];
            !project.is_web()
                || !programs.contains(id)
                || WITHOUT_ENDPOINTS.iter().any(|package| project.uses(package))
        };
        let explained = (0..solution.projects.len()).filter(is_explained);
        let folders = explained.map(|id| (solution.projects[id].folder.clone(), Language::CSharp));
        declarations.read_folders.extend(folders);
        declarations
    }
}

/// The projects that start a program, and the libraries with routes that none of those uses.
fn programs(solution: &Solution<'_>) -> Vec<ProjectId> {
    let candidates =
        (0..solution.projects.len()).filter(|id| !solution.projects[*id].is_no_service());
    let (mut programs, libraries): (Vec<_>, Vec<_>) =
        candidates.partition(|id| solution.has_entry_point(*id));
    let used: HashSet<_> =
        programs.iter().flat_map(|id| &solution.projects[*id].visible).copied().collect();
    let is_orphan = |id: &ProjectId| {
        let library = Program { solution, project: *id };
        !used.contains(id)
            && (aspnet::has_controllers(library)
                || solution.files(*id).iter().any(|file| library.maps_routes(*file)))
    };
    programs.extend(libraries.into_iter().filter(is_orphan));
    programs
}

fn describe(solution: &Solution<'_>, id: ProjectId, names: &aspire::Names) -> models::Project {
    let project = &solution.projects[id];
    // A folder that is called `src`, or the same as another project's, names no service.
    let is_telling = |folder: &&str| {
        *folder != "src"
            && solution.projects.iter().filter(|other| name_of(&other.folder) == *folder).count()
                == 1
    };
    let folder = Some(name_of(&project.folder)).filter(is_telling);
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
