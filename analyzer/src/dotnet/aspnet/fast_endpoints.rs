//! The endpoint classes of `FastEndpoints`, which name their routes in a method `Configure`.

use std::cell::RefCell;

use model::Method;

use super::attributes::{self, Template};
use crate::{
    code::Site,
    dotnet::{runtime::Runtime, solution::TypeId},
    eval::{Arguments, Invocation, Value},
    models::{Methods, Reader},
};

#[derive(Default)]
pub(super) struct FastEndpoints {
    /// The router and the options that `UseFastEndpoints` was given.
    turned_on: RefCell<Option<(Value, Value)>>,
    /// What the endpoint that is being configured has said so far.
    current: RefCell<Option<Definition>>,
}

#[derive(Default)]
struct Definition {
    methods: Vec<Value>,
    routes: Vec<Value>,
    /// The prefixes of its groups, outermost first.
    groups: Vec<Value>,
    prefix: Option<Value>,
    version: Option<Value>,
    site: Option<Site>,
}

impl FastEndpoints {
    pub(super) fn turn_on(&self, reader: &mut Reader<'_>, router: &Value, call: &Invocation<'_>) {
        let parts =
            ["Endpoints", "Versioning"].map(|part| (part.to_owned(), reader.new_object([])));
        let options = reader.new_object(parts);
        if let Some(configure) = call.arguments.values().next() {
            reader.call(configure, Arguments::of([options.clone()]), call.site);
        }
        self.turned_on.replace(Some((router.clone(), options)));
    }

    /// Takes the calls that an endpoint or a group makes on its base class.
    pub(super) fn call(
        &self,
        runtime: &Runtime<'_>,
        reader: &mut Reader<'_>,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        if self.current.borrow().is_none()
            || call.receiver.as_ref().is_some_and(|receiver| reader.class_of(receiver).is_none())
        {
            return None;
        }
        let values = &call.arguments.positional;
        if let ("Group", [group]) = (call.name, &call.arguments.types[..]) {
            join_group(runtime, reader, group, call.site);
            return Some(Value::Null);
        }
        let mut current = self.current.borrow_mut();
        let definition = current.as_mut()?;
        match call.name {
            "Get" | "Post" | "Put" | "Patch" | "Delete" | "Head" | "Routes"
                if !matches!(call.callee, Value::Function(_)) =>
            {
                definition.methods.extend((call.name != "Routes").then(|| call.name.into()));
                definition.routes.extend(
                    values.iter().filter(|value| !matches!(value, Value::Function(_))).cloned(),
                );
                definition.site = Some(call.site);
            }
            "Verbs" => definition.methods.extend(values.iter().cloned()),
            "Version" => definition.version = values.first().cloned(),
            "RoutePrefixOverride" => definition.prefix = values.first().cloned(),
            "Configure" => {
                definition.groups.insert(0, call.arguments.get(0, "routePrefix")?.clone());
            }
            _ => return None,
        }
        Some(Value::Null)
    }

    pub(super) fn declare(&self, runtime: &Runtime<'_>, reader: &mut Reader<'_>) {
        let Some((router, options)) = self.turned_on.take() else { return };
        let program = runtime.program;
        let is_endpoint = |id: &TypeId| {
            program.solution.get(*id).type_parameters.is_empty()
                && program.solution.library_bases(*id).iter().any(|(_, base)| {
                    base.name.starts_with("Ep.")
                        || matches!(
                            base.simple_name(),
                            "Endpoint"
                                | "EndpointWithoutRequest"
                                | "EndpointWithMapping"
                                | "EndpointWithMapper"
                        )
                })
        };
        for id in program.derived_classes().filter(is_endpoint) {
            let class = program.class(reader, id);
            let Some(code) = reader.class(&class).map(|class| class.code) else { continue };
            let (instance, site) =
                (reader.instance_of(&class), Site { file: id.file, line: code.line });
            let mut definition = Definition::default();
            for mapping in attributes::read(runtime, reader, id, &code.decorators)
                .into_iter()
                .filter_map(|attribute| attribute.mapping)
            {
                definition.methods.extend(
                    mapping
                        .methods
                        .into_iter()
                        .flatten()
                        .map(|method: Method| method.as_str().into()),
                );
                definition.routes.push(if let Template::Text(route) = &mapping.template {
                    route.as_str().into()
                } else {
                    Value::Unknown
                });
            }
            self.current.replace(Some(definition));
            let configure = reader.member(&instance, "Configure");
            reader.call(&configure, Arguments::default(), site);
            let handler = ["HandleAsync", "ExecuteAsync"]
                .iter()
                .find_map(|name| reader.find_member(&instance, name));
            let definition = self.current.take().unwrap_or_default();
            definition.declare(reader, (&router, &options), &handler.unwrap_or_default(), site);
        }
    }
}

/// Runs the constructor of a group, and those of the groups that it is a `SubGroup` of.
fn join_group(runtime: &Runtime<'_>, reader: &mut Reader<'_>, group: &Value, site: Site) {
    let (program, solution) = (runtime.program, runtime.program.solution);
    let parent = |id: &TypeId| {
        let base = solution.get(*id).bases.iter().find(|base| base.simple_name() == "SubGroup")?;
        solution.resolve(id.file, Some(*id), base.arguments.first()?, None)
    };
    for id in std::iter::successors(program.type_id(reader, group), parent).take(16) {
        let class = program.class(reader, id);
        reader.call(&class, Arguments::default(), site);
    }
}

impl Definition {
    fn declare(
        self,
        reader: &mut Reader<'_>,
        (router, options): (&Value, &Value),
        handler: &Value,
        class: Site,
    ) {
        let site = self.site.unwrap_or(class);
        if self.routes.is_empty() {
            return reader.unresolved(site, "the route of this endpoint is not found in its `Configure`; list it in an inventory file");
        }
        let mut option = |part, name| {
            let part = reader.member(options, part);
            reader.member(&part, name)
        };
        let prefix = self.prefix.unwrap_or_else(|| option("Endpoints", "RoutePrefix"));
        let version = self.version.unwrap_or_else(|| option("Versioning", "DefaultVersion"));
        let (letter, is_prepended) = (
            option("Versioning", "Prefix"),
            option("Versioning", "PrependToRoute") == Value::Bool(true),
        );
        let letter = reader.known_text(&letter).unwrap_or_else(|| "v".to_owned());
        let version = reader.known_text(&version).filter(|version| version != "0");
        let version =
            version.map_or(Value::Null, |version| format!("{letter}{version}").as_str().into());
        let (before, after) =
            if is_prepended { (version, Value::Null) } else { (Value::Null, version) };

        let paths = reader.new_list(self.routes);
        let parts = [prefix, before].into_iter().chain(self.groups).chain([paths]);
        let group = parts.fold(router.clone(), |group, part| reader.add_group(&group, &part, site));
        let methods = if self.methods.is_empty() {
            Methods::Unknown
        } else {
            reader.http_methods(&self.methods)
        };
        reader.add_route(&group, methods, &after, handler, site);
    }
}
