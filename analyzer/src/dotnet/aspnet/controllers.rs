//! Finds the controllers of a program, and puts the routes of their actions together.

use model::Method;
use rayon::prelude::*;

use super::{
    actions::{self, Action, Selector},
    attributes::{self, Attribute, Template},
    conventions::{Conventions, Names, separated},
    endpoints::Target,
    host::Setup,
    versions,
};
use crate::{
    code::Site,
    dotnet::{
        runtime::{Program, Runtime},
        solution::TypeId,
    },
    models::Reader,
};

/// Whether a project's own sources have a controller, as far as can be told without parsing them.
pub(in crate::dotnet) fn has_controllers(program: Program<'_>) -> bool {
    program.solution.types(program.project).any(|id| {
        may_be_controller(program, id, false)
            && (has_controller_base(program, id)
                || program.lineage_has(id, "[Http")
                || program.lineage_has(id, "[Route"))
    })
}

pub(super) fn declare(setup: &Setup, runtime: &Runtime<'_>, reader: &mut Reader<'_>) {
    let (program, conventions) = (runtime.program, &setup.conventions);
    if !setup.maps_controllers {
        return;
    }
    // Modular systems replace the framework's rule, so that their controllers may be internal.
    let takes_internal = program.derived_classes().any(|id| {
        program
            .solution
            .get(id)
            .bases
            .iter()
            .any(|base| base.simple_name() == "ControllerFeatureProvider")
    });
    let candidates: Vec<_> =
        program.types().filter(|id| may_be_controller(program, *id, takes_internal)).collect();
    candidates.par_iter().for_each(|id| _ = program.solution.sources.module(id.file));
    for id in candidates {
        if let Some(controller) = Controller::read(runtime, reader, id, conventions) {
            for action in actions::of(runtime, reader, &controller.lineage) {
                controller.declare(reader, &action);
            }
        }
    }
    for route in conventions.routes.iter().filter(|route| route.pattern.is_none()) {
        reader.unresolved(route.site, "the pattern of this route is worked out at run time; list its endpoints in an inventory file");
    }
    for site in &conventions.unknown {
        let reason = "this convention changes the routes of controllers, so the listed paths may be wrong; \
                      give the service's OpenAPI document with --inventory";
        reader.unresolved(*site, reason);
    }
}

fn may_be_controller(program: Program<'_>, id: TypeId, takes_internal: bool) -> bool {
    let solution = program.solution;
    let (declared, parts) =
        (solution.get(id), || solution.parts(id).map(|part| solution.get(part)));
    let is_eligible = declared.outer.is_none()
        && declared.type_parameters.is_empty()
        && parts().all(|part| !part.is_abstract)
        && (takes_internal || parts().any(|part| part.is_public));
    is_eligible
        && (declared.name.ends_with("Controller")
            || has_controller_base(program, id)
            || program.lineage_has(id, "[ApiController")
            || program.lineage_has(id, "[Controller]"))
}

/// Whether a class derives from `ControllerBase`, going by the name of its library's base class.
fn has_controller_base(program: Program<'_>, id: TypeId) -> bool {
    program.solution.library_bases(id).iter().any(|(_, base)| {
        let is_interface = base
            .simple_name()
            .strip_prefix('I')
            .is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let is_endpoint = ["EndpointBase", "BaseAsyncEndpoint", "BaseEndpoint"]
            .iter()
            .any(|start| base.name.starts_with(start));
        !is_interface
            && (is_endpoint
                || base.name.ends_with("Controller")
                || base.name.ends_with("ControllerBase"))
    })
}

struct Controller<'c> {
    conventions: &'c Conventions,
    /// The class and its base classes.
    lineage: Vec<TypeId>,
    qualified_name: &'c str,
    /// What `[controller]` stands for.
    name: String,
    area: Option<String>,
    /// Its routes, from the nearest class that has any.
    templates: Vec<Template>,
    attributes: Vec<Attribute>,
    /// Whether conventional routes reach it.
    follows_conventions: bool,
}

impl<'c> Controller<'c> {
    fn read(
        runtime: &Runtime<'c>,
        reader: &mut Reader<'_>,
        id: TypeId,
        conventions: &'c Conventions,
    ) -> Option<Self> {
        let (program, solution) = (runtime.program, runtime.program.solution);
        let mut lineage = solution.lineage(id).to_vec();
        lineage.retain(|ancestor| !solution.get(*ancestor).is_interface);
        let mut attributes = Vec::new();
        let mut routed: Option<&str> = None;
        for &ancestor in &lineage {
            let class = program.class(reader, ancestor);
            let Some(code) = reader.class(&class).map(|class| class.code) else {
                let reason = "this controller cannot be parsed; mend it, or list its endpoints in an inventory file";
                reader.unresolved(Site { file: ancestor.file, line: 1 }, reason);
                continue;
            };
            for damaged in solution
                .sources
                .module(ancestor.file)
                .damage
                .iter()
                .filter(|lines| *lines.start() <= code.end_line && *lines.end() >= code.line)
            {
                if reader.sources.lines(ancestor.file, damaged.clone()).contains(['[', '{']) {
                    let reason = "this part of a controller cannot be parsed, so it may have more actions; list them in an inventory file";
                    reader.unresolved(Site { file: ancestor.file, line: *damaged.start() }, reason);
                }
            }
            let name = solution.get(ancestor).qualified_name.as_str();
            for attribute in attributes::read(runtime, reader, ancestor, &code.decorators) {
                if attribute.mapping.is_none() || *routed.get_or_insert(name) == name {
                    attributes.push(attribute);
                }
            }
        }
        let declared = solution.get(id);
        let find = |name: &str| attributes.iter().find(|attribute| attribute.name == name);
        let is_marked = has_controller_base(program, id)
            || find("ApiController").or(find("Controller")).is_some();
        if find("NonController").is_some() || !(is_marked || declared.name.ends_with("Controller"))
        {
            return None;
        }
        let name = declared.name.strip_suffix("Controller").unwrap_or(&declared.name);
        Some(Self {
            conventions,
            qualified_name: &declared.qualified_name,
            name: find("ControllerName")
                .and_then(|name| name.text(reader))
                .unwrap_or_else(|| name.to_owned()),
            area: find("Area").and_then(|area| area.text(reader)),
            templates: attributes
                .iter()
                .filter_map(|attribute| Some(attribute.mapping.as_ref()?.template.clone()))
                .collect(),
            // A plain class counts only in an assembly that uses MVC, and OData has routes of its own.
            follows_conventions: (is_marked || solution.home(id.file) == program.project)
                && !solution.derives_from(id, "ODataController"),
            lineage,
            attributes,
        })
    }

    fn declare(&self, reader: &mut Reader<'_>, action: &Action<'_>) {
        let own_name = action
            .code
            .name
            .strip_suffix("Async")
            .filter(|name| !name.is_empty())
            .unwrap_or(&action.code.name);
        let action_name = action.attribute("ActionName").and_then(|name| name.text(reader));
        let area =
            action.attribute("Area").and_then(|area| area.text(reader)).or(self.area.clone());
        let names = Names {
            area: area.as_deref(),
            controller: &self.name,
            action: action_name.as_deref().unwrap_or(own_name),
        };
        let all = || {
            action
                .attributes
                .iter()
                .chain(&self.attributes)
                .filter(|attribute| attribute.mapping.is_none())
        };
        let mut annotations: Vec<_> = all().map(|attribute| attribute.name.clone()).collect();
        annotations.sort();
        annotations.dedup();
        let target = Target { handler: action.handler(reader, self.qualified_name), annotations };
        let levels = [
            (&action.attributes, "MapToApiVersion"),
            (&action.attributes, "ApiVersion"),
            (&self.attributes, "ApiVersion"),
        ];
        let mut versions = levels.into_iter().map(|(attributes, name)| {
            let named = attributes.iter().filter(|attribute| attribute.name == name);
            named
                .filter_map(|attribute| versions::of(reader, &attribute.arguments))
                .collect::<Vec<_>>()
        });
        let versions = versions.find(|versions| !versions.is_empty()).unwrap_or_default();

        for selector in action.selectors() {
            let Some(templates) = self.templates_of(&selector) else {
                let reason = format!(
                    "the route of {}.{} holds a constant that is not among the sources; list it in an inventory file",
                    self.name, action.code.name
                );
                reader.unresolved(selector.site, reason);
                continue;
            };
            for template in &templates {
                for paths in versions::paths(&self.fill_tokens(template, &names), &versions) {
                    target.declare(reader, &selector.methods, &paths, selector.site);
                }
            }
            if templates.is_empty()
                && self.follows_conventions
                && !action.is_helper(reader, self.lineage[0].file)
                && let Some((paths, limit)) = self.conventions.paths_of(&names)
            {
                let methods = limit
                    .filter(|_| selector.methods == [Method::Any])
                    .unwrap_or(&selector.methods);
                target.declare(reader, methods, &paths, selector.site);
            }
        }
    }

    /// The whole templates of a selector, of which one that conventions route has none. It gives
    /// nothing at all if a part is unknown.
    fn templates_of(&self, selector: &Selector) -> Option<Vec<String>> {
        let text = |template: &Template| match template {
            Template::Text(text) => Some(text.clone()),
            Template::Missing => Some(String::new()),
            Template::Unknown => None,
        };
        let own = selector.template.as_ref().map_or(Some(String::new()), text)?;
        if is_absolute(&own) {
            return Some(vec![combine("", &own)]);
        }
        let mut prefixes = self.templates.iter().map(text).collect::<Option<Vec<_>>>()?;
        let has_template = matches!(selector.template, Some(Template::Text(_)));
        if prefixes.is_empty() && (has_template || self.conventions.prefix.is_some()) {
            prefixes.push(String::new());
        }
        let shared = self.conventions.prefix.as_deref().unwrap_or_default();
        Some(prefixes.iter().map(|prefix| combine(&combine(shared, prefix), &own)).collect())
    }

    /// Replaces `[controller]`, `[action]` and `[area]`. A bracket that is no token's is doubled.
    fn fill_tokens(&self, template: &str, names: &Names<'_>) -> String {
        let tokens = [
            ("[controller]", Some(names.controller)),
            ("[action]", Some(names.action)),
            ("[area]", names.area),
        ];
        let mut filled = template.to_owned();
        for (token, value) in tokens.into_iter().filter_map(|(token, value)| Some((token, value?)))
        {
            let value = self
                .conventions
                .separator
                .map_or_else(|| value.to_owned(), |separator| separated(value, separator));
            let lowered = filled.to_ascii_lowercase();
            for (start, _) in lowered.rmatch_indices(token) {
                filled.replace_range(start..start + token.len(), &value);
            }
        }
        filled.replace("[[", "[").replace("]]", "]")
    }
}

fn is_absolute(template: &str) -> bool {
    template.starts_with('/') || template.starts_with("~/")
}

fn combine(prefix: &str, template: &str) -> String {
    let prefix = if is_absolute(template) { "" } else { prefix };
    let parts = [prefix, template].map(|part| part.trim_start_matches('~').trim_matches('/'));
    parts.join("/").trim_matches('/').to_owned()
}
