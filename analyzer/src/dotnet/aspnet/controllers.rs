//! Puts the routes of a program's controllers and of their actions together.

use model::Method;
use rayon::prelude::*;

use super::{
    actions::{self, Action, Selector},
    attributes::{self, Attribute, Template},
    controller_classes::{self, has_controller_base, unknown_base},
    conventions::{Names, separated},
    endpoints::Target,
    setup::Setup,
    versions,
};
use crate::{
    code::Site,
    dotnet::{runtime::Runtime, solution::TypeId},
    models::Reader,
};

pub(super) fn declare(setup: &Setup, runtime: &Runtime<'_>, reader: &mut Reader<'_>) {
    let (program, conventions) = (runtime.program, &setup.conventions);
    if !setup.maps_controllers {
        return;
    }
    let sets =
        |option: &str| reader.host.project.files.iter().any(|file| program.has(*file, option));
    let options = Options {
        setup,
        keeps_async_suffix: sets("SuppressAsyncSuffixInActionNames = false"),
        versions_by_namespace: sets("new VersionByNamespaceConvention"),
    };
    let candidates = controller_classes::candidates(program);
    candidates.par_iter().for_each(|id| _ = program.solution.sources.module(id.file));
    for id in candidates {
        if let Some(controller) = Controller::read(runtime, reader, id, &options) {
            for action in actions::of(runtime, reader, &controller.lineage) {
                controller.declare(reader, &action);
            }
        }
    }
    for route in conventions.routes.iter().filter(|route| route.pattern.is_none()) {
        let reason = "the pattern of this route is worked out at run time; list its endpoints in an inventory file";
        reader.unresolved(route.site, reason);
    }
    for site in &conventions.unknown {
        let reason = "this convention changes the routes of controllers, so the listed paths may be wrong; \
                      give the service's OpenAPI document with --inventory";
        reader.unresolved(*site, reason);
    }
}

/// What a program says about all of its controllers.
struct Options<'s> {
    setup: &'s Setup,
    keeps_async_suffix: bool,
    versions_by_namespace: bool,
}

struct Controller<'c> {
    options: &'c Options<'c>,
    unknown_base: Option<&'c str>,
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
        options: &'c Options<'c>,
    ) -> Option<Self> {
        let (program, solution) = (runtime.program, runtime.program.solution);
        let mut lineage = solution.lineage(id).to_vec();
        lineage.retain(|ancestor| !solution.get(*ancestor).is_interface);
        let mut attributes = Vec::new();
        let mut routed: Option<&str> = None;
        for &ancestor in &lineage {
            let class = program.class(reader, ancestor);
            let Some(code) = reader.class(&class).map(|class| class.code) else {
                let reason = "this controller cannot be parsed; fix it, or list its endpoints in an inventory file";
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
            options,
            unknown_base: unknown_base(program, id),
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
            .filter(|name| !name.is_empty() && !self.options.keeps_async_suffix)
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
        let versions = self.versions_of(reader, action);

        for selector in action.selectors() {
            let templates = match self.templates_of(&selector) {
                Ok(templates) => templates,
                Err(cause) => {
                    let reason = format!(
                        "the route of {}.{} {cause}; list it in an inventory file",
                        self.name, action.code.name
                    );
                    reader.unresolved(selector.site, reason);
                    continue;
                }
            };
            for template in &templates {
                let template = combine(&self.options.setup.group_prefix, template);
                for paths in versions::paths(&self.fill_tokens(&template, &names), &versions) {
                    target.declare(reader, &selector.methods, &paths, selector.site);
                }
            }
            if templates.is_empty()
                && self.follows_conventions
                && !action.is_helper(reader, self.lineage[0].file)
                && let Some((paths, limit)) = self.options.setup.conventions.paths_of(&names)
            {
                let methods = limit
                    .filter(|_| selector.methods == [Method::Any])
                    .unwrap_or(&selector.methods);
                target.declare(reader, methods, &paths, selector.site);
            }
        }
    }

    /// The API versions of an action: its own, or else those of the nearest class that has any.
    fn versions_of(&self, reader: &mut Reader<'_>, action: &Action<'_>) -> Vec<String> {
        let levels = [
            (&action.attributes, "MapToApiVersion"),
            (&action.attributes, "ApiVersion"),
            (&self.attributes, "ApiVersion"),
        ];
        for (attributes, name) in levels {
            let named: Vec<_> =
                attributes.iter().filter(|attribute| attribute.name == name).collect();
            if let Some(first) = named.first() {
                let nearest = named.iter().filter(|attribute| attribute.owner == first.owner);
                return nearest
                    .filter_map(|attribute| versions::of(reader, &attribute.arguments))
                    .collect();
            }
        }
        versions::in_namespace(self.qualified_name)
            .filter(|_| self.options.versions_by_namespace)
            .into_iter()
            .collect()
    }

    /// The whole templates of a selector, of which one that conventions route has none. The error
    /// says why they are unknown.
    fn templates_of(&self, selector: &Selector) -> Result<Vec<String>, String> {
        let text = |template: &Template| match template {
            Template::Text(text) => Ok(text.clone()),
            Template::Missing => Ok(String::new()),
            Template::Unknown => Err("holds a constant that is not among the sources".to_owned()),
        };
        let own = selector.template.as_ref().map_or(Ok(String::new()), text)?;
        if is_absolute(&own) {
            return Ok(vec![combine("", &own)]);
        }
        let conventions = &self.options.setup.conventions;
        let mut prefixes = self.templates.iter().map(text).collect::<Result<Vec<_>, _>>()?;
        if prefixes.is_empty() {
            let has_template = matches!(selector.template, Some(Template::Text(_)));
            if let Some(base) =
                self.unknown_base.filter(|_| has_template || conventions.routes.is_empty())
            {
                return Err(format!(
                    "may start with one that `{base}` declares, whose source was not scanned"
                ));
            }
            prefixes.extend((has_template || conventions.prefix.is_some()).then(String::new));
        }
        let shared = conventions.prefix.as_deref().unwrap_or_default();
        Ok(prefixes.iter().map(|prefix| combine(&combine(shared, prefix), &own)).collect())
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
                .options
                .setup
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
