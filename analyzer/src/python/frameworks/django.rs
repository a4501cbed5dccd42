//! Django's URL configuration.
//!
//! Each `path(…)` becomes a router that holds its routes, or the routers that it includes. The list
//! that `ROOT_URLCONF` names is mounted in a root at the end. A pattern that never reaches that list
//! is then unresolved, like any router that is not seen to be mounted.

mod routers;
mod views;

use std::sync::LazyLock;

use model::PathSyntax;
use regex::Regex;

use self::routers::Routers;
pub(super) use self::views::as_view;
use super::library::{LibraryCall, import_string, last_name, library_ancestors};
use crate::{
    code::{FileId, Site},
    eval::{Invocation, Value},
    models::{Methods, Reader},
    pattern::regex,
};

/// A language's code at the start of a path, such as `de/` or `pt-br/`.
const LANGUAGE: &str = "(?P<language>[a-z]{2}|[a-z]{2,3}-[a-z]+)/";

pub(super) struct Django {
    settings: Option<FileId>,
    pub(super) routers: Routers,
}

impl Django {
    pub(super) fn new(settings: Option<FileId>) -> Self {
        Self { settings, routers: Routers::default() }
    }

    pub(super) fn is_used(&self) -> bool {
        self.settings.is_some()
    }

    pub(super) fn read(&self, reader: &mut Reader<'_>) {
        let Some(file) = self.settings else { return };
        let site = Site { file, line: 1 };
        let root = reader.new_router("django", true, site);
        for module in root_modules(reader, file) {
            let patterns = included(reader, &module, site);
            let home = reader.known_text(&module).map(|name| reader.import(file, &name));
            let file = home.and_then(|home| reader.module_files(&home).pop()).unwrap_or(file);
            mount_all(reader, &root, &patterns, Site { file, line: 1 });
        }
    }
}

/// The values of `ROOT_URLCONF`. Where the settings are put together in a way that cannot be
/// followed, it is sought in the text of the project's files.
fn root_modules(reader: &mut Reader<'_>, settings: FileId) -> Vec<Value> {
    static SETTING: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"ROOT_URLCONF\s*=\s*(?:["']([\w.]+)["']|__name__)"#));
    if let Some(value) = reader.global(settings, "ROOT_URLCONF")
        && value.alternatives().iter().all(|name| matches!(name, Value::Text(_)))
    {
        return value.alternatives().to_vec();
    }
    let (sources, project) = (reader.sources, reader.host.project);
    let mut files = [&settings].into_iter().chain(&project.files);
    let written = files.find_map(|&file| match SETTING.captures(sources.text(file))?.get(1) {
        Some(name) => Some(name.as_str().into()),
        None => reader.global(file, "__name__"),
    });
    vec![written.unwrap_or_default()]
}

pub(super) fn call(reader: &mut Reader<'_>, call: &LibraryCall<'_>) -> Option<Value> {
    match call.path.split_once('.')?.1 {
        "urls.path" | "urls.conf.path" => Some(pattern(reader, call, PathSyntax::Angle)),
        "urls.re_path" | "urls.conf.re_path" | "conf.urls.url" | "conf.urls.re_path" => {
            Some(pattern(reader, call, PathSyntax::Regex))
        }
        "urls.include" | "urls.conf.include" | "conf.urls.include" => {
            Some(included(reader, &call.argument(0, "arg"), call.site))
        }
        "conf.urls.i18n.i18n_patterns" => {
            let patterns = reader.new_list(call.arguments.positional.clone());
            let flag = call.arguments.named("prefix_default_language");
            let is_optional = flag.is_some_and(|flag| reader.force(flag) != Value::Bool(true));
            Some(if is_optional { patterns } else { with_language(reader, &patterns, call.site) })
        }
        // This is what `i18n_patterns` makes, where a project has its own version of that.
        "urls.URLResolver" | "urls.resolvers.URLResolver" => {
            let class = reader.class_of(&call.argument(0, "pattern"))?;
            let bases = library_ancestors(reader, &class);
            bases.iter().find(|base| last_name(base) == "LocalePrefixPattern")?;
            Some(with_language(reader, &call.argument(1, "urlconf_name"), call.site))
        }
        "utils.module_loading.import_string" => {
            let dotted = reader.known_text(&call.argument(0, "dotted_path"))?;
            Some(import_string(reader, &dotted, call.site))
        }
        "utils.translation.gettext" | "utils.translation.gettext_lazy" => {
            call.arguments.positional.first().cloned()
        }
        _ => None,
    }
}

fn pattern(reader: &mut Reader<'_>, call: &LibraryCall<'_>, syntax: PathSyntax) -> Value {
    let holder = reader.new_router("django", false, call.site);
    let mut route =
        call.arguments.named("regex").cloned().unwrap_or_else(|| call.argument(0, "route"));
    let view = reader.force(&call.argument(1, "view"));
    // `admin.site.urls` and its kin are a library's own lists of patterns.
    let holds_patterns = view.alternatives().iter().any(|view| matches!(view, Value::List(_)))
        || reader.symbol(&view).is_some_and(|symbol| symbol.name.ends_with("urls"));
    if holds_patterns || reader.tag(&view).is_some() {
        let group = reader.add_group(&holder, &route, call.site);
        reader.set_syntax(&group, syntax);
        let patterns = included(reader, &view, call.site);
        mount_all(reader, &group, &patterns, call.site);
        return holder;
    }
    if let Some(regex) = reader.known_text(&route).filter(|_| syntax == PathSyntax::Regex) {
        route = plain_regex(&regex).as_str().into();
    }
    for view in view.alternatives() {
        let Some(handlers) = views::handlers(reader, view) else {
            let reason = format!(
                "the view of `{}` cannot be found; list its endpoints in an inventory file",
                reader.text(&route)
            );
            reader.unresolved(call.site, reason);
            continue;
        };
        if handlers.is_empty() {
            let added = add_built_in(reader, &holder, &route, call.site);
            reader.set_syntax(&added, syntax);
        }
        for (method, handler) in handlers {
            let added =
                reader.add_route(&holder, Methods::Only(vec![method]), &route, &handler, call.site);
            reader.set_syntax(&added, syntax);
        }
    }
    holder
}

/// A regex in a form that a path template can say.
fn plain_regex(written: &str) -> String {
    static OPTIONAL_LETTER: LazyLock<Regex> = LazyLock::new(|| regex(r"(?-u)(\w\w)\?"));
    match written {
        // An empty regex finds a match in every path.
        "" | "^" => ".*".to_owned(),
        // The endpoint of `books?` is named by its full spelling.
        _ => OPTIONAL_LETTER.replace_all(written, "$1").into_owned(),
    }
}

/// Adds a route that a library serves by itself, which is in no total and gives no warning.
fn add_built_in(reader: &mut Reader<'_>, router: &Value, path: &Value, site: Site) -> Value {
    let handler = reader.import(site.file, "django.views");
    reader.add_route(router, Methods::Any, path, &handler, site)
}

/// The list of patterns that `include` finds in a module's name, a module, a list, or a tuple of
/// one of those and a namespace.
fn included(reader: &mut Reader<'_>, argument: &Value, site: Site) -> Value {
    let mut source = reader.force(argument);
    if let Some([first, namespace, ..]) = reader.items(&source).as_deref()
        && matches!(reader.force(namespace), Value::Text(_))
    {
        source = reader.force(first);
    }
    if let Some(name) = reader.known_text(&source) {
        let module = reader.import(site.file, &name);
        source = reader.force(&module);
    }
    if matches!(source, Value::Module(_)) {
        source = reader.member(&source, "urlpatterns");
    }
    let patterns = reader.items(&source).unwrap_or_else(|| vec![source]);
    reader.new_list(patterns)
}

fn mount_all(reader: &mut Reader<'_>, router: &Value, patterns: &Value, site: Site) {
    let patterns = reader.items(patterns).unwrap_or_default();
    let patterns: Vec<_> = patterns.iter().flat_map(|pattern| reader.flatten(pattern)).collect();
    for pattern in patterns.iter().flat_map(Value::alternatives) {
        let is_library = reader
            .symbol(pattern)
            .is_some_and(|symbol| !symbol.is_global && last_name(&symbol.name) != "URLPattern");
        if reader.tag(pattern).is_some() {
            reader.mount(router, &Value::Null, pattern);
        } else if is_library {
            add_built_in(reader, router, &"<path:rest>".into(), site);
        } else if *pattern != Value::Null {
            let reason = "some of these URL patterns are worked out at run time; list their endpoints in an inventory file";
            reader.unresolved(site, reason);
        }
    }
}

/// Patterns behind a language's code.
fn with_language(reader: &mut Reader<'_>, patterns: &Value, site: Site) -> Value {
    let holder = reader.new_router("django", false, site);
    let group = reader.add_group(&holder, &LANGUAGE.into(), site);
    reader.set_syntax(&group, PathSyntax::Regex);
    mount_all(reader, &group, patterns, site);
    reader.new_list([holder])
}

/// Puts a call of Django Ninja into the form that its model reads: a path in Django's own syntax, to
/// which Ninja turns it too, and a router in place of its dotted name.
pub(super) fn ninja_method(
    reader: &mut Reader<'_>,
    router: &Value,
    call: &Invocation<'_>,
) -> Option<Value> {
    let (mut arguments, mut is_changed) = (call.arguments.clone(), false);
    let paths = arguments.named.iter_mut().filter(|(name, _)| matches!(&**name, "path" | "prefix"));
    for (position, value) in
        arguments.positional.iter_mut().enumerate().chain(paths.map(|(_, path)| (0, path)))
    {
        let Some(text) = reader.known_text(value) else { continue };
        if call.name == "add_router" && position == 1 {
            (*value, is_changed) = (import_string(reader, &text, call.site), true);
        } else if text.contains('{') {
            (*value, is_changed) = (text.replace('{', "<").replace('}', ">").as_str().into(), true);
        }
    }
    let is_again = |reader: &mut Reader<'_>| {
        call.name == "add_router"
            && arguments.positional.get(1).is_some_and(|router| reader.known_text(router).is_some())
    };
    (is_changed && !is_again(reader))
        .then(|| reader.call_method(router, call.name, arguments.clone(), call.site))
}
