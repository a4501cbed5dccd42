//! `RestTemplate`, `RequestEntity`, `WebClient` and `RestClient`.

use std::collections::BTreeSet;

use model::Method;

use super::{
    call::Call,
    request::{Request, with_method},
    urls::expand,
    value::{self, Kind, Value, Values, combine, text, unknown},
};
use crate::jvm::syntax::{self, simple_name};

/// The methods of `RestTemplate` that send, each with its HTTP method if its name tells that, and
/// the position of its first URI variable.
const TEMPLATE: [(&str, &str, usize); 12] = [
    ("getForObject", "GET", 2),
    ("getForEntity", "GET", 2),
    ("postForObject", "POST", 3),
    ("postForEntity", "POST", 3),
    ("postForLocation", "POST", 2),
    ("patchForObject", "PATCH", 3),
    ("headForHeaders", "HEAD", 1),
    ("optionsForAllow", "OPTIONS", 1),
    ("put", "PUT", 2),
    ("delete", "DELETE", 1),
    ("exchange", "", 4),
    ("execute", "", 4),
];
/// What sends the request of a fluent client that was given no URI.
const SENDING: [&str; 6] =
    ["retrieve", "exchange", "exchangeToMono", "exchangeToFlux", "awaitExchange", "exchangeToFlow"];
/// What gives a client, its builder or a proxy's factory its base URL.
pub(super) const BASING: [&str; 9] = [
    "baseUrl",
    "rootUri",
    "baseUri",
    "uriBuilderFactory",
    "uriTemplateHandler",
    "setUriTemplateHandler",
    "exchangeAdapter",
    "clientAdapter",
    "webClient",
];

/// One of these is in the body of every function that sends a request itself.
pub(super) fn sending_names() -> impl Iterator<Item = &'static str> {
    TEMPLATE.iter().map(|(name, ..)| *name).chain(SENDING).chain(["uri"])
}

/// The names that hardly anything but a client has for a method.
pub(super) fn telling_names() -> impl Iterator<Item = &'static str> {
    TEMPLATE.iter().map(|(name, ..)| *name).filter(|name| name.contains("For")).chain(SENDING)
}

/// Whether it may be a fluent client's `get()`, `post()` or `method(…)`.
pub(super) fn starts_request(call: &syntax::Call) -> bool {
    match (call.name.as_str(), call.arguments.len()) {
        ("get" | "post" | "put" | "patch" | "delete" | "head" | "options", 0) | ("method", 1) => {
            call.receiver.is_some()
        }
        _ => false,
    }
}

/// The kind of a client's type, by its name as written.
pub(super) fn kind_of(name: &str) -> Option<Kind> {
    let built = name.strip_suffix("Builder").unwrap_or(name);
    let is = |ending: &str| built.trim_end_matches('.').ends_with(ending);
    let simple = simple_name(built.strip_suffix('.').unwrap_or(name));
    match simple {
        "WebClient" | "RestClient" | "HttpServiceProxyFactory" => Some(Kind::Fluent),
        "RequestEntity" => Some(Kind::Entity),
        _ if name.ends_with("Spec") && name.contains("Request") => Some(Kind::Spec),
        _ => (is("RestTemplate") || is("RestOperations")).then_some(Kind::Template),
    }
}

/// A call on a `RestTemplate`, or on something unknown that only a `RestTemplate` would answer.
pub(super) fn template(
    client: &Value,
    call: &Call<'_>,
    requests: &mut BTreeSet<Request>,
) -> Option<Values> {
    let (name, fixed, variables) = *TEMPLATE.iter().find(|(name, ..)| *name == call.name)?;
    let is_entity = call.argument(0).iter().any(|value| value.kind == Kind::Entity);
    let names_method = call.argument(1).iter().any(|value| Method::parse(&value.text).is_some());
    let is_telling = name.contains("For") || (name == "exchange" && (is_entity || names_method));
    if call.arguments.is_empty() || (client.kind != Kind::Template && !is_telling) {
        return None;
    }
    let methods = match fixed {
        "" if !is_entity => call.argument(1).to_vec(),
        _ => text(fixed),
    };
    let base = if client.kind == Kind::Template { &client.text } else { "" };
    let clients = combine(&[client.with(Kind::Text, base)], &methods, |a, b| with_method(b, a));
    let urls = expand(call.argument(0), call.arguments.get(variables..).unwrap_or_default());
    requests.extend(Request::each(call.place, &clients, &urls));
    Some(unknown(""))
}

/// A call on a client that sends nothing yet, or on what builds one.
pub(super) fn configure(client: &Value, call: &Call<'_>) -> Values {
    let own = [client.clone()];
    let started = |methods: &[Value]| {
        combine(&[client.with(Kind::Spec, &client.text)], methods, |a, b| with_method(b, a))
    };
    match (call.name, call.argument(0)) {
        (name, base) if BASING.contains(&name) => combine(&own, base, |_, base| base.into()),
        ("createClient" | "target", classes) => {
            let proxies = classes.iter().map(|class| match class.kind {
                Kind::Class(id) => client.with(Kind::Instance(id), &client.text),
                _ => client.clone(),
            });
            let proxies: Vec<_> = proxies.collect();
            let base = call.arguments.get(1);
            base.map_or(proxies.clone(), |base| combine(&proxies, base, |_, base| base.into()))
        }
        _ if client.kind == Kind::Template => own.into(),
        ("method", methods) => started(methods),
        (name, []) if Method::parse(name).is_some() => started(&text(name)),
        _ => own.into(),
    }
}

/// A call on a fluent client's request that has no URI yet.
pub(super) fn specify(spec: &Value, call: &Call<'_>, requests: &mut BTreeSet<Request>) -> Values {
    let urls = match call.name {
        "uri" => match &call.arguments[..] {
            // `uri("/a", builder -> …)` hands its template on to the builder.
            [url, built] if built.iter().any(|value| value.text.starts_with('/')) => {
                combine(url, built, |a, b| [a, b].concat())
            }
            all => expand(call.argument(0), all.get(1..).unwrap_or_default()),
        },
        name if SENDING.contains(&name) => text(""),
        _ => return vec![spec.clone()],
    };
    requests.extend(Request::each(call.place, std::slice::from_ref(spec), &urls));
    unknown("")
}

/// A static method of a client's class, of an adapter's or of `RequestEntity`.
pub(super) fn create(class: &str, call: &Call<'_>) -> Option<Values> {
    if class == "RequestEntity" {
        let (methods, rest) = match call.name {
            "method" => (call.argument(0).to_vec(), call.arguments.get(1..)?),
            name => (text(name), &call.arguments[..]),
        };
        return Some(entity(&methods, &expand(rest.first()?, &rest[1..])));
    }
    let is_client = kind_of(class) == Some(Kind::Fluent) || class == "Feign";
    let is_adapter = class.strip_suffix("Adapter").and_then(kind_of).is_some();
    let given = if call.arguments.is_empty() { text("") } else { call.argument(0).to_vec() };
    let clients = given.iter().map(|base| base.with(Kind::Fluent, &base.text));
    (is_client || is_adapter).then(|| clients.collect())
}

/// `new RequestEntity(…, method, url)`, which may end with the body's type.
pub(super) fn construct_entity(arguments: &[Values]) -> Values {
    let is_method = |all: &Values| all.iter().any(|value| Method::parse(&value.text).is_some());
    let at = arguments.iter().position(is_method).unwrap_or(arguments.len().saturating_sub(2));
    match arguments.get(at..) {
        Some([methods, urls, ..]) => entity(methods, urls),
        _ => vec![Value::new(Kind::Entity, value::hole(""))],
    }
}

fn entity(methods: &[Value], urls: &[Value]) -> Values {
    let methods: Vec<_> =
        methods.iter().map(|value| value.with(Kind::Entity, &value.text)).collect();
    combine(&methods, urls, with_method)
}
