//! What a program's start-up turns on: controllers, pages, conventions and a base path.

use super::{
    controller_classes::has_controllers,
    conventions::{ConventionalRoute, Conventions},
};
use crate::{dotnet::runtime::Program, eval::Invocation, models::Reader};

/// The calls after which the routes of attributes are served. A conventional route does that too.
const MAP_CONTROLLERS: [&str; 3] = ["MapControllers", "UseMvc", "MapRazorPages"];
const MAP_PAGES: [&str; 4] =
    ["MapRazorPages", "UseMvc", "UseMvcWithDefaultRoute", "UseConfiguredEndpoints"];
/// The calls that map a path whose handler is a library's.
const MAP_BUILTIN: [&str; 4] =
    ["MapHealthChecks", "UseHealthChecks", "MapPrometheusScrapingEndpoint", "MapMetrics"];
/// The texts by which a project shows that it serves controllers.
const CONTROLLER_SIGNS: [&str; 3] =
    ["MapControllers(", "UseConfiguredEndpoints(", "AddControllers"];

#[derive(Default)]
pub(super) struct Setup {
    pub(super) maps_controllers: bool,
    pub(super) maps_pages: bool,
    pub(super) maps_components: bool,
    pub(super) conventions: Conventions,
    /// The path of the group on which the controllers are mapped.
    pub(super) group_prefix: String,
    /// Further routes to pages, each after the name of its page.
    pub(super) page_routes: Vec<(String, String)>,
    pub(super) builtin_paths: Vec<String>,
    pub(super) base_path: String,
}

impl Setup {
    /// What one call turns on, whatever it is made on.
    pub(super) fn of_call(
        program: Program<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Self {
        let mut setup = Self::default();
        // Shared code that no entry point reaches may be another program's.
        if reader.host.is_sweeping && program.shares(call.site.file) {
            return setup;
        }
        let mut text = |position, name| reader.known_text(call.arguments.get(position, name)?);
        let with_slash = |path: String| format!("/{}", path.trim_matches('/'));
        match call.name {
            name if MAP_BUILTIN.contains(&name) => {
                setup.builtin_paths.extend(text(0, "pattern").map(with_slash));
            }
            "UsePathBase" => setup
                .base_path
                .extend(text(0, "pathBase").map(with_slash).filter(|path| path != "/")),
            "AddPageRoute" => setup.page_routes.extend(text(0, "pageName").zip(text(1, "route"))),
            "Add" | "Insert" => setup.conventions = Conventions::added(program, reader, call),
            name => {
                setup.conventions.routes.extend(ConventionalRoute::of(reader, call));
                setup.maps_controllers =
                    MAP_CONTROLLERS.contains(&name) || !setup.conventions.routes.is_empty();
                setup.maps_pages = MAP_PAGES.contains(&name);
                setup.maps_components = name == "MapRazorComponents";
            }
        }
        setup
    }

    /// What a program's text shows. A start-up is often run by a library, or in ways that evaluation
    /// does not follow, so a web project is taken to serve the controllers that it has.
    pub(super) fn of_text(program: Program<'_>) -> Self {
        let files = program.solution.files(program.project);
        let maps_controllers = !program.solution.has_entry_point(program.project)
            || files
                .iter()
                .any(|file| CONTROLLER_SIGNS.iter().any(|sign| program.has(*file, sign)))
            || (program.build().is_web() && has_controllers(program));
        Self { maps_controllers, ..Self::default() }
    }

    pub(super) fn merge(&mut self, other: Self) {
        let Self {
            maps_controllers,
            maps_pages,
            maps_components,
            conventions,
            group_prefix,
            page_routes,
            builtin_paths,
            base_path,
        } = other;
        self.maps_controllers |= maps_controllers;
        self.maps_pages |= maps_pages;
        self.maps_components |= maps_components;
        self.conventions.merge(conventions);
        self.group_prefix.push_str(&group_prefix);
        self.page_routes.extend(page_routes);
        self.builtin_paths.extend(builtin_paths);
        if self.base_path.is_empty() {
            self.base_path = base_path;
        }
    }
}
