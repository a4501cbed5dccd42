//! The routers of Django's REST framework, which make routes from the actions of view sets.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
};

use model::{
    Method::{self, Delete, Get, Patch, Post, Put},
    PathSyntax,
};

use super::views::limited;
use crate::{
    code::{Code, Site},
    eval::{Applied, Arguments, Invocation, Text, Value},
    models::{Methods, Reader},
    python::frameworks::library::{
        LibraryCall, argument, last_name, library_ancestors, text_attribute,
    },
};

/// Each standard action, whether it is for one item, its method, and the mixin that supplies it.
const STANDARD_ACTIONS: [(&str, bool, Method, &str); 6] = [
    ("list", false, Get, "ListModelMixin"),
    ("create", false, Post, "CreateModelMixin"),
    ("retrieve", true, Get, "RetrieveModelMixin"),
    ("update", true, Put, "UpdateModelMixin"),
    ("partial_update", true, Patch, "UpdateModelMixin"),
    ("destroy", true, Delete, "DestroyModelMixin"),
];

/// The routers of a project.
#[derive(Default)]
pub(in crate::python::frameworks) struct Routers {
    by_tag: RefCell<BTreeMap<usize, Router>>,
    /// Whether a subclass's own `urls` or `get_urls` is running.
    is_in_subclass: Cell<bool>,
}

#[derive(Clone)]
struct Router {
    site: Site,
    /// What a nested router puts before each prefix, as a regex.
    parent_path: String,
    has_trailing_slash: bool,
    /// Whether prefixes are written as for `path()`, and not as regexes.
    has_plain_paths: bool,
    /// Whether it still has to add the view that lists its resources.
    owes_root_view: bool,
}

/// The routes of a view set that share a path.
struct Actions {
    is_for_item: bool,
    /// What follows the path of the list or the item.
    suffix: Text,
    handlers: Vec<(Method, Value)>,
}

impl Routers {
    pub(in crate::python::frameworks) fn call(
        &self,
        reader: &mut Reader<'_>,
        call: &LibraryCall<'_>,
    ) -> Option<Value> {
        // A route's twin with a format suffix is the same endpoint.
        if call.name() == "format_suffix_patterns" {
            return Some(call.argument(0, "urlpatterns"));
        }
        if !call.name().ends_with("Router") {
            return None;
        }
        let is_off = |reader: &mut Reader<'_>, name| {
            call.arguments.named(name).is_some_and(|flag| reader.force(flag) == Value::Bool(false))
        };
        let router = Router {
            site: call.site,
            parent_path: self.parent_path(reader, call).unwrap_or_default(),
            has_trailing_slash: !is_off(reader, "trailing_slash"),
            has_plain_paths: is_off(reader, "use_regex_path"),
            owes_root_view: call.name().contains("Default") && !call.name().contains("Nested"),
        };
        let value = reader.new_router("django", false, call.site);
        self.by_tag.borrow_mut().insert(reader.tag(&value)?, router);
        Some(value)
    }

    /// The path of the parent's item, for a router of drf-nested-routers.
    fn parent_path(&self, reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<String> {
        let parent = self.get(reader, &call.argument(0, "parent_router"))?;
        let prefix = reader.known_text(&call.argument(1, "parent_prefix"))?;
        let lookup = call.arguments.named("lookup").and_then(|lookup| reader.known_text(lookup));
        Some(format!(
            "{}{prefix}/(?P<{}_pk>[^/.]+)/",
            parent.parent_path,
            lookup.as_deref().unwrap_or("parent")
        ))
    }

    fn get(&self, reader: &mut Reader<'_>, value: &Value) -> Option<Router> {
        let tag = reader.tag(value)?;
        self.by_tag.borrow().get(&tag).cloned()
    }

    pub(in crate::python::frameworks) fn member(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        name: &str,
    ) -> Option<Value> {
        if !matches!(name, "urls" | "registry") {
            return None;
        }
        let Some(router) = self.get(reader, owner) else {
            // The patterns of an admin site are Django's own, also where the project extends it.
            let class = reader.class_of(owner).filter(|_| name == "urls")?;
            let is_site =
                library_ancestors(reader, &class).iter().any(|base| base.contains("AdminSite"));
            return is_site.then(|| reader.import(0, "django.contrib.admin.site.urls"));
        };
        if name == "registry" {
            return Some(owner.clone());
        }
        // A subclass may add patterns to those that it asks of its base class.
        if !self.is_in_subclass.replace(true) {
            let own = reader.find_member(owner, "urls").or_else(|| {
                let get_urls = reader.find_member(owner, "get_urls")?;
                Some(reader.call(&get_urls, Arguments::default(), router.site))
            });
            self.is_in_subclass.set(false);
            if own.is_some() {
                return own;
            }
        }
        let flag = reader.find_member(owner, "include_root_view").map(|flag| reader.force(&flag));
        if router.owes_root_view && flag != Some(Value::Bool(false)) {
            self.by_tag
                .borrow_mut()
                .insert(reader.tag(owner)?, Router { owes_root_view: false, ..router });
            reader.add_route(
                owner,
                Methods::Only(vec![Get]),
                &"".into(),
                &Value::Unknown,
                router.site,
            );
        }
        Some(reader.new_list([owner.clone()]))
    }

    pub(in crate::python::frameworks) fn method(
        &self,
        reader: &mut Reader<'_>,
        owner: &Value,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let router = self.get(reader, owner)?;
        match call.name {
            "register" => register(reader, owner, &router, call),
            "get_urls" => return self.member(reader, owner, "urls"),
            // This is `router.registry.extend(other.registry)`.
            "extend" => reader.mount(owner, &Value::Null, call.arguments.positional.first()?),
            _ => return None,
        }
        Some(Value::Unknown)
    }
}

fn register(reader: &mut Reader<'_>, owner: &Value, router: &Router, call: &Invocation<'_>) {
    let prefix = reader.text(&argument(&call.arguments, 0, "prefix"));
    let view_set = reader.force(&argument(&call.arguments, 1, "viewset"));
    let mut all = standard_actions(reader, &view_set);
    all.extend(extra_actions(reader, &view_set));
    if all.iter().all(|actions| actions.handlers.is_empty())
        || library_ancestors(reader, &view_set).iter().any(|base| brings_actions(base))
        || reader.find_member(owner, "routes").is_some()
    {
        let reason = format!(
            "the actions at `{prefix}` come from a library or from the router's own table; list their endpoints in an inventory file"
        );
        reader.unresolved(call.site, reason);
    }
    // Routes are tried in this order: the list, its actions, the item, and the item's actions.
    all.sort_by_key(|actions| actions.is_for_item);

    let limit = reader
        .find_member(&view_set, "http_method_names")
        .map_or(Methods::Any, |names| reader.http_methods(&[names]));
    let item = item_variable(reader, &view_set, router);
    let slash = text_attribute(reader, owner, "trailing_slash")
        .unwrap_or_else(|| if router.has_trailing_slash { "/" } else { "" }.to_owned());
    let list = Text::from(router.parent_path.as_str()).concat(&prefix);
    for Actions { is_for_item, suffix, handlers } in all {
        let parts = [
            list.clone(),
            if is_for_item { item.as_str().into() } else { Text::default() },
            suffix,
        ];
        let mut parts = parts.into_iter().filter(|part| !part.parts().is_empty());
        let path = parts
            .next()
            .map(|first| parts.fold(first, |path, part| path.concat(&"/".into()).concat(&part)));
        let path = Value::Text(
            path.map_or_else(Text::default, |path| path.concat(&slash.as_str().into())),
        );
        for (method, handler) in limited(handlers, &limit) {
            let route =
                reader.add_route(owner, Methods::Only(vec![method]), &path, &handler, call.site);
            reader.set_syntax(
                &route,
                if router.has_plain_paths { PathSyntax::Angle } else { PathSyntax::Regex },
            );
        }
    }
}

/// Whether a library's class is a view set with actions of its own, such as Djoser's `UserViewSet`.
fn brings_actions(base: &str) -> bool {
    let kind = last_name(base).strip_suffix("ViewSet");
    kind.is_some_and(|kind| {
        !kind.is_empty() && !kind.ends_with("Model") && !kind.ends_with("Generic")
    })
}

/// The variable by which a path names one item of a view set.
fn item_variable(reader: &mut Reader<'_>, view_set: &Value, router: &Router) -> String {
    let mut attribute = |name| text_attribute(reader, view_set, name);
    let name = attribute("lookup_url_kwarg")
        .or_else(|| attribute("lookup_field"))
        .unwrap_or_else(|| "pk".into());
    if router.has_plain_paths {
        format!("<{}:{name}>", attribute("lookup_value_converter").as_deref().unwrap_or("str"))
    } else {
        format!("(?P<{name}>{})", attribute("lookup_value_regex").as_deref().unwrap_or("[^/.]+"))
    }
}

fn standard_actions(reader: &mut Reader<'_>, view_set: &Value) -> Vec<Actions> {
    let bases = library_ancestors(reader, view_set);
    let is_inherited = |method: Method, mixin: &str| {
        bases.iter().map(|base| last_name(base)).any(|base| match base {
            _ if base.ends_with("ReadOnlyModelViewSet") => method == Get,
            // A generic view, such as `ListCreateAPIView`, has the mixins that its name lists.
            _ if base.ends_with("APIView") => base.contains(mixin.trim_end_matches("ModelMixin")),
            _ => base.ends_with(mixin) || base.ends_with("ModelViewSet"),
        })
    };
    let mut routes = [false, true].map(|is_for_item| Actions {
        is_for_item,
        suffix: Text::default(),
        handlers: Vec::new(),
    });
    for (name, is_for_item, method, mixin) in STANDARD_ACTIONS {
        let own = reader.find_member(view_set, name);
        let handler = own.or_else(|| is_inherited(method, mixin).then_some(Value::Unknown));
        routes[usize::from(is_for_item)].handlers.extend(handler.map(|handler| (method, handler)));
    }
    routes.into()
}

/// The methods with `@action`, in the order of their names.
fn extra_actions(reader: &mut Reader<'_>, view_set: &Value) -> Vec<Actions> {
    let (mut actions, mut seen, mut mapped) = (BTreeMap::new(), BTreeSet::new(), Vec::new());
    for class in reader.ancestors(view_set) {
        for function in reader.methods(&class) {
            // A subclass's method hides that of a base class, with its decorator.
            let Some((code, _)) =
                reader.code_of(&function).filter(|(code, _)| seen.insert(&code.name))
            else {
                continue;
            };
            let written = code.decorators.iter().map(|decorator| &decorator.code);
            mapped.extend(
                written
                    .clone()
                    .filter_map(mapping)
                    .map(|(action, method)| (action, method, function.clone())),
            );
            if written.filter_map(Code::last_name).any(is_action) {
                let mut applied = reader
                    .decorators(&function)
                    .into_iter()
                    .filter(|applied| is_action(&applied.name));
                actions.extend(applied.next().map(|applied| {
                    (code.name.as_str(), action(reader, &applied, &code.name, &function))
                }));
            }
        }
    }
    for (name, method, function) in mapped {
        if let Some(action) = actions.get_mut(name) {
            action.handlers.push((method, function));
        }
    }
    actions.into_values().collect()
}

fn is_action(decorator: &str) -> bool {
    matches!(decorator, "action" | "detail_route" | "list_route")
}

fn action(reader: &mut Reader<'_>, applied: &Applied, name: &str, function: &Value) -> Actions {
    let [methods, detail, path] = [(0, "methods"), (1, "detail"), (2, "url_path")]
        .map(|(position, name)| reader.force(&argument(&applied.arguments, position, name)));
    let methods = match (methods != Value::Null).then(|| reader.http_methods(&[methods])) {
        None => vec![Get],
        Some(Methods::Only(methods)) => methods,
        Some(_) => vec![Method::Any],
    };
    Actions {
        is_for_item: detail == Value::Bool(true) || applied.name == "detail_route",
        suffix: if path == Value::Null { name.into() } else { reader.text(&path) },
        handlers: methods.into_iter().map(|method| (method, function.clone())).collect(),
    }
}

/// The action and the method of a decorator such as `@cover.mapping.delete`.
fn mapping(decorator: &Code) -> Option<(&str, Method)> {
    let Code::Member(owner, method) = decorator else { return None };
    let Code::Member(action, name) = &**owner else { return None };
    Some((
        action.last_name().filter(|_| name == "mapping")?,
        Method::parse(&method.to_uppercase())?,
    ))
}
