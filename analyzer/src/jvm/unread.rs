//! Points at the ways into a system that no framework here reads, so that the total is never short
//! in silence. Each item says how the user can end it.

mod gateways;
mod jvm;
mod modules;
mod signs;

use std::sync::LazyLock;

use model::{Inventory, Slug, Unresolved};
use regex::Regex;
use walkdir::WalkDir;

pub(super) use self::gateways::routes_to_nowhere;
use super::{Homes, protocols::Explained};
use crate::workspace::unread::{exclusion, line_at, way_out_for_service};
use crate::{
    jvm::{
        build::{Module, ModuleId, Project, read_text},
        index::Index,
    },
    pattern::regex,
};

/// The code of routes that code, or a framework without a reader, declares.
const ROUTES: Slug = Slug::UnsupportedRoutes;

/// Adds the ways in that the sources show and `inventory` lacks. `modelled` are the services
/// in which a model file has found routes.
pub(super) fn add(
    index: &Index<'_>,
    homes: &Homes,
    explained: &[Explained],
    modelled: &[String],
    inventory: &mut Inventory,
) {
    inventory.unresolved.extend(jvm::find(index, homes, &inventory.endpoints, explained, modelled));
    let services = modules::missing(index.project);
    // A route to one of these services says nothing more than the service's own item.
    let is_listed = |host: &str| {
        let name = host.split([':', '.']).next().unwrap_or(host);
        services.iter().flat_map(|item| &item.service).any(|own| own.eq_ignore_ascii_case(name))
    };
    inventory.unresolved.retain(|item| {
        item.code != Slug::RouteToNowhere || !item.service.as_deref().is_some_and(is_listed)
    });
    inventory.unresolved.extend(services);
}

/// What Spring's sources in Groovy and Scala show without being parsed.
#[derive(Default)]
pub(super) struct OtherLanguages {
    /// The modules whose main class is among them.
    pub(super) applications: Vec<ModuleId>,
    pub(super) controllers: Vec<Unresolved>,
}

impl OtherLanguages {
    pub(super) fn find(project: &Project) -> Self {
        static CONTROLLER: LazyLock<Regex> =
            LazyLock::new(|| regex(r"(?m)^[ \t]*@(?:Rest)?Controller\b"));
        let mut found = Self::default();
        for (id, module) in project.modules.iter().enumerate() {
            for language in ["Groovy", "Scala"] {
                for (file, text) in sources_in(module, &language.to_lowercase()) {
                    if text.contains("SpringBootApplication") || text.contains("SpringApplication")
                    {
                        found.applications.push(id);
                    }
                    found.controllers.extend(CONTROLLER.find(&text).map(|annotation| {
                        let reason = format!(
                            "controllers in {language} are not read; give Actuator's mappings with --inventory, or write {}",
                            exclusion(&file)
                        );
                        Unresolved::new(file, line_at(&text, annotation.start()), ROUTES, reason)
                    }));
                }
            }
        }
        found
    }
}

/// The name and the text of each of a module's sources in a language.
fn sources_in(module: &Module, language: &str) -> Vec<(String, String)> {
    let entries = WalkDir::new(module.path.join("src/main").join(language)).into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|own| own == language));
    let read = files
        .filter_map(|entry| Some((module.name_of(entry.path()), read_text(entry.path()).ok()?)));
    read.collect()
}
