//! The calls and elements that send a request.
//!
//! Clients are known by the shape of their calls more than by their package, since most projects
//! wrap theirs: `get(url)`, `request({ url, method })` and `fetch(url, { method })` cover nearly
//! all. A known client's call is a request whatever its URL; another's only if that looks like one.

use model::{Method, UiRequest};

use super::{
    graphql, requests,
    session::{Base, Page, Sent},
    url,
};
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    node::{
        lower::ELEMENT,
        values::{argument, field, library_name},
    },
};

/// The first parts of the names of the libraries that send requests.
const CLIENTS: [&str; 17] = [
    "axios",
    "$",
    "jQuery",
    "jquery",
    "$http",
    "ky",
    "superagent",
    "ofetch",
    "$fetch",
    "fetch",
    "node-fetch",
    "cross-fetch",
    "isomorphic-unfetch",
    "umi-request",
    "openapi-fetch",
    "redaxios",
    "@angular/common/http",
];

/// Reads a call that no code of the project answers.
pub(super) fn call(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    if call.name == ELEMENT {
        element(page, call);
        return Some(Value::Unknown);
    }
    let name = library_name(page, &call.callee);
    let (package, members) = name.split_once('.').unwrap_or((&name, ""));
    let function =
        if members.is_empty() { "" } else { members.rsplit('.').next().unwrap_or_default() };
    // jQuery's `get` and `load` on an element, and Angular's on headers and parameters, send nothing.
    let is_client = CLIENTS.contains(&package)
        && match package {
            "@angular/common/http" => members == format!("HttpClient.{function}"),
            "axios" | "ky" | "superagent" | "openapi-fetch" | "umi-request" => {
                members.split('.').rev().skip(1).all(is_instance)
            }
            _ => {
                members == function
                    && call.receiver.as_ref().is_none_or(|receiver| {
                        page.symbol(receiver).is_some_and(|symbol| symbol.arguments.is_none())
                    })
            }
        };
    let is_called_itself = is_client
        && call.receiver.is_none()
        && !matches!(package, "$" | "jQuery" | "jquery" | "openapi-fetch")
        && (function.is_empty() || is_instance(function));
    let base = if is_client { Base::Of(call.callee.clone()) } else { Base::Usual };
    let arguments = &call.arguments;
    let found = match if matches!(call.callee, Value::Library(_))
        && !function.is_empty()
        && !is_called_itself
    {
        function
    } else {
        call.name
    } {
        "create" | "extend" | "createClient" | "fetchBaseQuery" | "setConfig"
        | "createFetchClient" => return note_base(page, call),
        "clone" => return note_interceptor(page, call),
        "gql" | "graphql" => return graphql::note_document(page, call),
        _ if is_called_itself => with_options(page, arguments, 0, Method::Get),
        "open" | "request" if let Some(method) = verb_argument(page, arguments) => {
            Some((argument(page, arguments, 1), method))
        }
        "ajax" | "request" | "fetch" | "$fetch" | "useFetch" | "useLazyFetch" | "Request"
        | "EventSource" | "fetchEventSource" => with_options(page, arguments, 0, Method::Get),
        "sendBeacon" => Some((argument(page, arguments, 0), Value::from("POST"))),
        "$resource" => return resource(page, call),
        name if let Some(method) = verb(name) => by_verb(page, arguments, method),
        _ => None,
    };
    let is_xhr = package == "XMLHttpRequest" && function == "open";
    let found = found
        .or_else(|| is_xhr.then(|| (argument(page, arguments, 1), argument(page, arguments, 0))));
    match found {
        // A request that is passed on was noted when it was made.
        Some((url, _)) if library_name(page, &url) == "Request" => {}
        Some((url, method)) if is_client || is_xhr || url::is_likely(page, &url) => {
            let base = if is_xhr
                || matches!(call.name, "open" | "fetch" | "Request" | "EventSource" | "sendBeacon")
            {
                Base::None
            } else {
                base
            };
            let base = own_base(page, arguments).map_or(base, Base::Given);
            requests::note(page, &url, &method, &Sent { base, is_link: false, site: call.site });
        }
        _ if call
            .receiver
            .as_ref()
            .is_none_or(|receiver| matches!(receiver, Value::Library(_) | Value::Unknown))
            && !is_navigation(call.name) =>
        {
            let first = argument(page, arguments, 0);
            mention(page, &first, None, call.site);
        }
        _ => {}
    }
    None
}

fn is_instance(member: &str) -> bool {
    matches!(member, "create" | "extend" | "default" | "Axios" | "AxiosInstance" | "agent")
}

/// Whether a function takes the address of a view that the browser draws by itself, or any text.
fn is_navigation(name: &str) -> bool {
    const NAMES: [&str; 14] = [
        "push",
        "replace",
        "navigate",
        "navigateByUrl",
        "goto",
        "go",
        "when",
        "otherwise",
        "path",
        "includes",
        "startsWith",
        "indexOf",
        "log",
        "RegExp",
    ];
    NAMES.contains(&name)
}

fn verb(name: &str) -> Option<Method> {
    match name.trim_start_matches('$').to_ascii_lowercase().as_str() {
        "get" | "getjson" | "jsonp" => Some(Method::Get),
        "post" | "postform" => Some(Method::Post),
        "put" | "putform" => Some(Method::Put),
        "patch" => Some(Method::Patch),
        "delete" | "del" => Some(Method::Delete),
        "head" => Some(Method::Head),
        _ => None,
    }
}

/// The first argument, if it names a method as in `open("GET", url)`.
fn verb_argument(page: &mut Page<'_>, arguments: &Arguments) -> Option<Value> {
    let first = argument(page, arguments, 0);
    let is_verb = first
        .alternatives()
        .iter()
        .all(|method| page.known_text(method).and_then(|name| verb(&name)).is_some());
    is_verb.then_some(first)
}

/// The URL and the method of `get(url)` or `get({ url })`.
fn by_verb(page: &mut Page<'_>, arguments: &Arguments, method: Method) -> Option<(Value, Value)> {
    arguments.positional.first()?;
    let first = argument(page, arguments, 0);
    Some((url_in(page, &first).unwrap_or(first), method.as_str().into()))
}

/// The URL and the method of `(url, { method })` or `({ url, method })`.
fn with_options(
    page: &mut Page<'_>,
    arguments: &Arguments,
    position: usize,
    default: Method,
) -> Option<(Value, Value)> {
    arguments.positional.get(position)?;
    let first = argument(page, arguments, position);
    let (url, options) = match url_in(page, &first) {
        Some(url) if field(page, &first, "href") == Value::Null => (url, first),
        url => (url.unwrap_or(first), argument(page, arguments, position + 1)),
    };
    let method = match (method_in(page, &options), &options) {
        (Value::Null, Value::Null | Value::Object(_)) => default.as_str().into(),
        (Value::Null, _) => Value::Unknown,
        (method, _) => method,
    };
    Some((url, method))
}

fn url_in(page: &mut Page<'_>, options: &Value) -> Option<Value> {
    ["url", "uri", "href", "path"]
        .into_iter()
        .map(|name| field(page, options, name))
        .find(|url| *url != Value::Null)
}

fn method_in(page: &mut Page<'_>, options: &Value) -> Value {
    let (method, kind) = (field(page, options, "method"), field(page, options, "type"));
    // jQuery's older name for the method is also a common name for other things.
    let is_verb = page.known_text(&kind).is_none_or(|name| verb(&name).is_some());
    if method == Value::Null && is_verb { kind } else { method }
}

fn own_base(page: &mut Page<'_>, arguments: &Arguments) -> Option<Value> {
    arguments.positional.iter().find_map(|options| requests::base_in(page, options))
}

fn note_base(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let base = own_base(page, &call.arguments)?;
    page.host.requests.bases.push(base);
    None
}

/// An Angular interceptor that puts a base before every URL: `request.clone({ url: base + request.url })`.
fn note_interceptor(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let url = field(page, call.arguments.positional.first()?, "url");
    let url = page.text(&url);
    if !url.start().is_empty() && url.parts().len() == 2 {
        page.host.requests.intercepted_base = Some(url.start().into());
    }
    None
}

/// AngularJS's `$resource("/books/:id")` may send any method, with and without its last variable.
fn resource(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let template = page.known_text(call.arguments.positional.first()?)?;
    let collection = template.rsplit_once("/:").map(|(collection, _)| collection);
    for url in [Some(template.as_str()), collection].into_iter().flatten() {
        requests::note(
            page,
            &url.into(),
            &Value::Unknown,
            &Sent { base: Base::None, is_link: true, site: call.site },
        );
    }
    None
}

/// Runs a call of the project's own function that looks like a request. If the request is lost on
/// its way through that function, the call itself is taken for it.
pub(super) fn through_wrapper(page: &mut Page<'_>, call: &Invocation<'_>) -> Option<Value> {
    let described = |page: &mut Page<'_>| {
        let position = call.arguments.positional.iter().position(|options| {
            matches!(options, Value::Object(_))
                && method_in(page, options) != Value::Null
                && url_in(page, options).is_some()
        })?;
        with_options(page, &call.arguments, position, Method::Get)
    };
    let (url, method) = match verb(call.name) {
        Some(method) => by_verb(page, &call.arguments, method)?,
        None => described(page)?,
    };
    if !url::is_likely(page, &url) {
        return None;
    }
    let start = page.host.requests.len();
    page.host.passes_next_call = true;
    let result = page.afresh(|page| page.call(&call.callee, call.arguments.clone(), call.site));
    page.host.passes_next_call = false;
    if !requests::confirm(page, start, &url, &method) {
        requests::note(
            page,
            &url,
            &method,
            &Sent { base: Base::Usual, is_link: false, site: call.site },
        );
    }
    Some(result)
}

/// Notes the URLs in an object that a widget may be given, such as a table's or an uploader's.
pub(super) fn observe(page: &mut Page<'_>, object: &Value, site: Site) {
    let method = method_in(page, object);
    let method = page.known_text(&method).and_then(|name| verb(&name));
    for (name, value) in page.entries(object).unwrap_or_default() {
        if name.ends_with("Url") && name != "baseUrl" || matches!(name.as_str(), "url" | "action") {
            mention(page, &value, method, site);
        }
        // A link's address is one even if it is relative.
        if name == "href" {
            let sent = Sent { base: Base::None, is_link: true, site };
            requests::note(page, &value, &"GET".into(), &sent);
        }
    }
}

/// Notes a text that looks like a URL, though nothing shows that it is ever requested.
pub(super) fn mention(page: &mut Page<'_>, url: &Value, method: Option<Method>, site: Site) {
    if url::is_likely(page, url) {
        let method = method.map_or(Value::Unknown, |method| method.as_str().into());
        requests::note(page, url, &method, &Sent { base: Base::Either, is_link: true, site });
    }
}

/// Reads an element of a page or of JSX.
fn element(page: &mut Page<'_>, call: &Invocation<'_>) {
    let (kind, attributes) =
        (argument(page, &call.arguments, 0), argument(page, &call.arguments, 1));
    let tag = page.known_text(&kind).unwrap_or_default();
    let attribute = |page: &mut Page<'_>, name: &str| field(page, &attributes, name);
    let send = |page: &mut Page<'_>, url: &Value, method: Value, is_link| {
        requests::note(page, url, &method, &Sent { base: Base::None, is_link, site: call.site });
    };
    let or =
        |value: Value, default: &str| if value == Value::Null { default.into() } else { value };
    let (action, method) = (attribute(page, "action"), attribute(page, "method"));
    let posts = page.known_text(&method).is_some_and(|method| method.eq_ignore_ascii_case("post"));
    let has_no_action = action == Value::Null
        || page.known_text(&action).is_some_and(|url| matches!(url.as_str(), "" | "." | "#"));
    // A form whose script takes over may keep any action, and React's action may be a function.
    let is_scripted = attribute(page, "onSubmit") != Value::Null
        || !matches!(action, Value::Text(_) | Value::Null);
    match tag.as_str() {
        "form" if has_no_action && posts && !is_scripted => {
            send(page, &UiRequest::SAME_PAGE.into(), method, true);
        }
        "form" if !has_no_action => send(page, &action, or(method, "GET"), is_scripted || !posts),
        _ => mention(page, &action, Some(Method::Post), call.site),
    }
    for (name, value) in page.entries(&attributes).unwrap_or_default() {
        match name.as_str() {
            "href" | "src" => send(page, &value, "GET".into(), true),
            "formaction" | "formAction" => {
                let method = or(attribute(page, "formmethod"), "POST");
                send(page, &value, method, true);
            }
            _ if let Some(method) = name.strip_prefix("hx-") => {
                send(page, &value, method.into(), false);
            }
            // A component that is given a URL may request it.
            _ if matches!(kind, Value::Function(_))
                && name != "to"
                && url::is_likely(page, &value) =>
            {
                page.call(&kind, Arguments::partial([attributes.clone()]), call.site);
            }
            "url" => mention(page, &value, None, call.site),
            _ => {}
        }
    }
}
