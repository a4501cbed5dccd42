//! The frameworks of the JVM that declare routes in code, as the files in `models/jvm` describe
//! them: Ktor and Vert.x.

mod openapi;

use std::sync::LazyLock;

use model::Language;
use regex::Regex;

use self::openapi::BuiltRouter;
use super::{
    Homes,
    build::{ModuleId, name_of},
    index::{Index, TypeId},
    program::Program,
    syntax::simple_name,
};
use crate::{
    ecosystem::Declarations,
    eval::{Arguments, Invocation, Value},
    models::{self, Hook, Methods, Models, Project, Reader},
    pattern::regex,
    workspace::Workspace,
};

/// How many resources may be nested in each other.
const MAX_PARENTS: usize = 16;

/// Reads the routes of each application that uses such a framework, and notes its module in `homes`.
pub(super) fn read(index: &Index<'_>, workspace: &Workspace, homes: &mut Homes) -> Declarations {
    let models = Models::of("jvm");
    let words: Vec<_> = models.words().collect();
    let users: Vec<_> =
        index.files_mentioning(&words).into_iter().map(|file| index.source(file).module).collect();
    if users.is_empty() {
        return Declarations::default();
    }
    let modules = &index.project.modules;
    let has_routes = |id: ModuleId| modules[id].classpath.iter().any(|used| users.contains(used));
    let is_library = |id: ModuleId| {
        (0..modules.len()).any(|other| other != id && modules[other].classpath.contains(&id))
    };
    let known_name =
        |id: ModuleId| homes.iter().find(|(_, home)| **home == id).map(|(name, _)| name.clone());
    // One service may depend on another, for the sake of its interfaces.
    let starts_server = |id: ModuleId| {
        let mut texts = index
            .project
            .sources
            .iter()
            .filter(|source| source.module == id)
            .map(|source| &source.text);
        modules[id].path.join("Dockerfile").is_file()
            || texts.any(|text| {
                text.contains("embeddedServer(")
                    || (text.contains("Router.router(") && text.contains("createHttpServer("))
            })
    };
    let is_application = |id: &ModuleId| {
        has_routes(*id) && (known_name(*id).is_some() || !is_library(*id) || starts_server(*id))
    };
    let applications: Vec<_> = (0..modules.len()).filter(is_application).collect();
    let projects = applications.iter().map(|id| {
        let is_own = |module: ModuleId| {
            module == *id
                || (modules[*id].classpath.contains(&module) && !applications.contains(&module))
        };
        let files =
            (0..index.project.sources.len()).filter(|file| is_own(index.source(*file).module));
        Project {
            folder: modules[*id].path.clone(),
            name: known_name(*id).unwrap_or_else(|| name_of(&modules[*id].path).to_owned()),
            other_names: Vec::new(),
            language: Language::Java,
            entries: Vec::new(),
            files: files.collect(),
        }
    });
    let projects: Vec<_> = projects.collect();
    let declared = models::read(workspace, &Program::new(index), models, &projects, |_| Routers {
        index,
        workspace,
        built: BuiltRouter::default(),
    });
    for service in &declared.inventory.services {
        let home = applications.iter().find(|id| modules[**id].folder == service.folder);
        homes.extend(home.map(|id| (service.name.clone(), *id)));
    }
    declared
}

/// What Ktor and Vert.x do that their model files cannot say.
struct Routers<'i> {
    index: &'i Index<'i>,
    workspace: &'i Workspace,
    built: BuiltRouter,
}

impl Hook for Routers<'_> {
    fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        (self.built.call(reader, self.workspace, call))
            .or_else(|| install_routing(reader, call))
            .or_else(|| self.typed_route(reader, call))
    }
}

/// Ktor's `install(Routing) { }`, which is `routing { }` in a longer form.
fn install_routing(reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
    let ("install", [plugin, block]) = (call.name, &call.arguments.positional[..]) else {
        return None;
    };
    matches!(simple_name(&reader.symbol(plugin)?.name), "Routing" | "RoutingRoot").then(|| {
        let root = reader.new_router("ktor", true, call.site);
        reader.call_on(block, &root, Arguments::partial([root.clone()]), call.site);
        root
    })
}

impl Routers<'_> {
    /// Ktor's type-safe routes, in which `get<Articles> { }` takes its path from the annotation of
    /// a class.
    fn typed_route(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        static TYPED: LazyLock<Regex> = LazyLock::new(|| regex(r"(\w+)\s*<([\w.]+)"));
        let router =
            call.receiver.as_ref().filter(|router| reader.model_of(router) == Some("ktor"))?;
        // A project may name its own extension after a verb, as in `fun Route.delete(store: Store)`.
        if !matches!(call.arguments.positional.first(), Some(Value::Text(_) | Value::Function(_)))
            && let Some(result) = reader.call_extension(call)
        {
            return Some(result);
        }
        // The facts keep no type arguments, so this one is taken from the source.
        let line = reader.sources.lines(call.site.file, call.site.line..=call.site.line);
        let typed = TYPED
            .captures_iter(line)
            .find(|found| found[1] == *call.name && call.name != "handle")?;
        let scope = self.index.types_in(call.site.file).next()?;
        let path = match self.index.resolve(scope, &typed[2]) {
            Some(class) => self.path_of(class, 0)?,
            // The type of a verb that has a path or a body may be that of the body.
            None if call.arguments.positional.len() > 1 || call.name.starts_with('p') => {
                return None;
            }
            None => Value::Unknown,
        };
        let is_group = matches!(call.name, "resource" | "location");
        let methods = reader.http_methods(&[call.name.into()]);
        (is_group || methods != Methods::Only(Vec::new())).then_some(())?;
        let group = reader.add_group(router, &path, call.site);
        let block = call.arguments.positional.last()?;
        if is_group {
            reader.call_on(block, &group, call.arguments.clone(), call.site);
        } else {
            reader.add_route(&group, methods, &Value::Null, block, call.site);
        }
        Some(group)
    }

    /// The path of a resource class, after that of the resource that is one of its properties.
    fn path_of(&self, class: TypeId, depth: usize) -> Option<Value> {
        let index = self.index;
        let mut annotations = index.get(class).annotations.iter().filter(|_| depth < MAX_PARENTS);
        let annotation = annotations
            .find(|annotation| matches!(simple_name(&annotation.name), "Resource" | "Location"))?;
        let own = annotation.argument("value").or(annotation.argument("path"));
        let Some(own) = own.and_then(|own| index.evaluate(class, own).ok()) else {
            return Some(Value::Unknown);
        };
        let types = index
            .members(class)
            .fields
            .iter()
            .filter_map(|field| index.resolve(class, &field.variable.type_name.as_ref()?.name));
        Some(match types.into_iter().find_map(|parent| self.path_of(parent, depth + 1)) {
            Some(Value::Text(parent)) => format!(
                "{}/{}",
                parent.to_string().trim_end_matches('/'),
                own.trim_start_matches('/')
            )
            .as_str()
            .into(),
            Some(unknown) => unknown,
            None => own.as_str().into(),
        })
    }
}
