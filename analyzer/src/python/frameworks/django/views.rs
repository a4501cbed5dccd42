//! The methods that a Django view handles, each with its function.

use model::Method::{self, Any, Delete, Get, Patch, Post, Put};

use crate::{
    eval::{Arguments, Value},
    models::{Methods, Reader},
    python::frameworks::library::{last_name, library_ancestors},
};

/// The field of a view that holds its class. No Python name can clash with it.
const CLASS: &str = "<class of view>";
/// The field that holds a view set's actions, by their methods.
const ACTIONS: &str = "<actions>";

/// How many decorators deep a view is followed.
const MAX_WRAPPERS: usize = 12;

/// The methods of the views of Django, its REST framework and their usual extensions, by how their
/// names end. The first that fits counts. A form's `PUT` and `DELETE` only repeat its `POST`.
const LIBRARY_VIEWS: [(&[&str], &[Method]); 11] = [
    (&["RetrieveUpdateDestroyAPIView"], &[Get, Put, Patch, Delete]),
    (&["RetrieveUpdateAPIView"], &[Get, Put, Patch]),
    (&["RetrieveDestroyAPIView"], &[Get, Delete]),
    (&["ListCreateAPIView"], &[Get, Post]),
    (&["UpdateAPIView"], &[Put, Patch]),
    (&["DestroyAPIView"], &[Delete]),
    (
        &[
            "CreateAPIView",
            "ObtainAuthToken",
            "obtain_auth_token",
            "TokenObtainPairView",
            "TokenRefreshView",
            "TokenVerifyView",
            "TokenBlacklistView",
            "TokenViewBase",
            "LogoutView",
        ],
        &[Post],
    ),
    (
        &[
            "CreateView",
            "UpdateView",
            "DeleteView",
            "FormView",
            "LoginView",
            "PasswordChangeView",
            "PasswordResetView",
            "ConfirmView",
            "WizardView",
        ],
        &[Get, Post],
    ),
    (
        &[
            "ListAPIView",
            "RetrieveAPIView",
            "TemplateView",
            "ListView",
            "DetailView",
            "ArchiveView",
            "ArchiveIndexView",
            "DoneView",
            "CompleteView",
            "FilterView",
            "TableView",
            "sitemap",
        ],
        &[Get],
    ),
    (&["RedirectView", "Feed"], &[Any]),
    (&[".View", "APIView", "Mixin", "ViewSet", "object", "Generic", "ABC"], &[]),
];

/// The libraries' views that serve files, API documents or GraphQL, and so are no endpoints.
const BUILT_IN: [&str; 9] = [
    "django.views.static.",
    "django.contrib.staticfiles.",
    "django.views.i18n.J",
    "drf_spectacular.",
    "drf_yasg.",
    "rest_framework.schemas.",
    "rest_framework_swagger.",
    "graphene_",
    "strawberry.",
];

/// The result of `SomeView.as_view(…)`, whose named arguments replace the class's attributes.
pub(in crate::python::frameworks) fn as_view(
    reader: &mut Reader<'_>,
    class: &Value,
    arguments: &Arguments,
) -> Value {
    let actions = arguments.get(0, "actions").map(|actions| (ACTIONS.to_owned(), actions.clone()));
    let fields = [(CLASS.to_owned(), class.clone())].into_iter().chain(actions);
    reader.new_object(fields.chain(arguments.named.clone()))
}

/// Each method that a view handles with what handles it, unless the view is not known.
pub(super) fn handlers(reader: &mut Reader<'_>, view: &Value) -> Option<Vec<(Method, Value)>> {
    let (mut view, mut limits) = (view.clone(), Vec::new());
    for _ in 0..MAX_WRAPPERS {
        limits.extend(own_limits(reader, &view));
        let wrapped: Vec<_> =
            reader.wrapped(&view).iter().map(|inner| reader.force(inner)).collect();
        let Some(inner) = wrapped.into_iter().rfind(|inner| is_view(reader, inner)) else { break };
        view = inner;
    }
    let mut handlers = match &view {
        Value::Function(_) => vec![(Any, view.clone())],
        Value::Library(_) => library_handlers(reader, &view)?,
        Value::Object(_) => {
            let class = reader.find_member(&view, CLASS).or_else(|| reader.class_of(&view))?;
            let names = reader.find_member(&view, "http_method_names");
            limits.extend(
                names
                    .or_else(|| reader.find_member(&class, "http_method_names"))
                    .map(|names| reader.http_methods(&[names])),
            );
            match reader.find_member(&view, ACTIONS) {
                Some(actions) => action_handlers(reader, &class, &actions)?,
                None => class_handlers(reader, &class),
            }
        }
        _ => return None,
    };
    for limit in limits {
        handlers = limited(handlers, &limit);
    }
    Some(handlers)
}

/// The handlers of the methods that a limit allows. One for any method is then one for each.
pub(super) fn limited(handlers: Vec<(Method, Value)>, limit: &Methods) -> Vec<(Method, Value)> {
    let Methods::Only(allowed) = limit else { return handlers };
    let is_implied = |method: Method| {
        method == Method::Head && allowed.contains(&Get)
            || method == Method::Options && allowed.len() > 1
    };
    let narrow = |(own, handler): (Method, Value)| {
        let methods = allowed
            .iter()
            .copied()
            .filter(move |&method| own == method || (own == Any && !is_implied(method)));
        methods.map(move |method| (method, handler.clone()))
    };
    handlers.into_iter().flat_map(narrow).collect()
}

/// Whether an argument of a wrapper is the view that it wraps.
fn is_view(reader: &mut Reader<'_>, value: &Value) -> bool {
    match value {
        Value::Function(_) => reader.code_of(value).is_some_and(|(code, _)| !code.name.is_empty()),
        Value::Object(_) => reader.find_member(value, CLASS).is_some(),
        _ => reader.symbol(value).cloned().is_some_and(|symbol| {
            let is_class_view = symbol.name.ends_with(".as_view");
            let mut given = symbol.arguments.iter().flat_map(|arguments| &arguments.positional);
            symbol.arguments.is_some()
                && (is_class_view
                    || given.any(|inner| {
                        matches!(inner, Value::Function(_) | Value::Object(_) | Value::Library(_))
                    }))
        }),
    }
}

/// The limits that a function's decorators set, or that a call of such a decorator does.
fn own_limits(reader: &mut Reader<'_>, view: &Value) -> Vec<Methods> {
    let decorators = reader.decorators(view).into_iter();
    let mut applied: Vec<_> = decorators.map(|applied| (applied.name, applied.arguments)).collect();
    if let Some(call) = reader.symbol(view).cloned() {
        let decorator = call.parent.and_then(|parent| reader.symbol(&parent)?.arguments.clone());
        applied.push((last_name(&call.name).to_owned(), decorator.unwrap_or_default()));
    }
    let limit =
        |(name, arguments): (String, Arguments)| match (name.as_str(), arguments.values().next()) {
            ("require_POST", _) => Some(Methods::Only(vec![Post])),
            ("require_GET" | "require_safe", _) | ("api_view", None) => {
                Some(Methods::Only(vec![Get]))
            }
            ("require_http_methods" | "api_view", Some(methods)) => {
                Some(reader.http_methods(std::slice::from_ref(methods)))
            }
            _ => None,
        };
    applied.into_iter().filter_map(limit).collect()
}

/// The methods of a library's view, unless it is not among those that are known.
fn library_methods(name: &str) -> Option<&'static [Method]> {
    let mut known = LIBRARY_VIEWS.iter();
    known.find(|(ends, _)| ends.iter().any(|end| name.ends_with(end))).map(|(_, methods)| *methods)
}

fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|start| name.starts_with(start))
}

fn library_handlers(reader: &mut Reader<'_>, view: &Value) -> Option<Vec<(Method, Value)>> {
    let name = reader.symbol(view).filter(|symbol| !symbol.is_global)?.name.clone();
    if is_built_in(&name) {
        return Some(Vec::new());
    }
    let methods =
        library_methods(name.trim_end_matches(".as_view")).filter(|methods| !methods.is_empty());
    Some(methods.unwrap_or(&[Any]).iter().map(|method| (*method, view.clone())).collect())
}

fn class_handlers(reader: &mut Reader<'_>, class: &Value) -> Vec<(Method, Value)> {
    let bases = library_ancestors(reader, class);
    if bases.iter().any(|base| is_built_in(base)) {
        return Vec::new();
    }
    let mut handlers = reader.verb_methods(class);
    for &method in bases.iter().filter_map(|base| library_methods(base)).flatten() {
        if !handlers.iter().any(|(own, _)| *own == method || method == Any) {
            handlers.push((method, inherited_handler(reader, class, method)));
        }
    }
    if handlers.is_empty() {
        let dispatch =
            reader.find_member(class, "dispatch").or_else(|| reader.find_member(class, "__call__"));
        handlers.push((Any, dispatch.unwrap_or_default()));
    }
    handlers
}

/// The project's own part of a method that a generic view handles, if it has overridden one.
fn inherited_handler(reader: &mut Reader<'_>, class: &Value, method: Method) -> Value {
    let names: &[&str] = match method {
        Get => &["list", "retrieve"],
        Post => &["create", "form_valid"],
        Put => &["update"],
        Patch => &["partial_update"],
        Delete => &["destroy"],
        _ => &[],
    };
    names.iter().find_map(|name| reader.find_member(class, name)).unwrap_or_default()
}

/// The handlers of a view set that was bound by hand, as in `as_view({"get": "list"})`.
fn action_handlers(
    reader: &mut Reader<'_>,
    class: &Value,
    actions: &Value,
) -> Option<Vec<(Method, Value)>> {
    let entries = reader.entries(actions)?.into_iter();
    let handler = |(method, action): (String, Value)| {
        let function =
            reader.known_text(&action).and_then(|action| reader.find_member(class, &action));
        Some((Method::parse(&method.to_uppercase())?, function.unwrap_or_default()))
    };
    Some(entries.filter_map(handler).collect())
}
