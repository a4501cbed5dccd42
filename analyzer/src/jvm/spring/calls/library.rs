//! What is known of the classes that are not in the sources.

use super::{
    call::Call,
    clients::{self, BASING},
    frame::Frame,
    urls::{self, BUILDING, KEEPING},
    value::{self, Kind, SCOPE_FUNCTIONS, Value, Values, text, unknown},
};
use crate::jvm::syntax::property_of;

/// The methods by which discovery clients and load balancers look up a service by name.
const LOOK_UPS: [&str; 7] = [
    "getInstances",
    "choose",
    "getApplication",
    "getNextServerFromEureka",
    "getInstancesByVipAddress",
    "getAllInstances",
    "selectOneHealthyInstance",
];

impl Frame<'_, '_> {
    /// A call on something that is not of a scanned class.
    pub(super) fn library(&mut self, receiver: &Value, call: &Call<'_>) -> Values {
        let (first, requests) = (call.argument(0), &mut self.summary.requests);
        let known = match receiver.kind {
            Kind::Template => clients::template(receiver, call, requests)
                .or(Some(clients::configure(receiver, call))),
            Kind::Fluent => Some(clients::configure(receiver, call)),
            Kind::Spec => Some(clients::specify(receiver, call, requests)),
            Kind::Entity => Some(vec![receiver.clone()]),
            Kind::Discovered if matches!(call.name, "map" | "let") => Some(first.to_vec()),
            Kind::Discovered => Some(vec![discovered(receiver, call.name)]),
            Kind::Settings(_) => Some(self.settings_method(receiver, call)),
            Kind::Library if receiver.text == "HttpMethod" => Some(first.to_vec()),
            Kind::Library => {
                clients::create(&receiver.text, call).or(urls::create(&receiver.text, call))
            }
            _ if LOOK_UPS.contains(&call.name) && !first.is_empty() => {
                Some(first.iter().map(|name| name.with(Kind::Discovered, &name.text)).collect())
            }
            _ => {
                clients::template(receiver, call, requests).or_else(|| urls::method(receiver, call))
            }
        };
        known.or_else(|| self.look_up(call)).unwrap_or_else(|| {
            let own = value::hint(&receiver.text);
            let is_getter = call.arguments.is_empty() && !own.contains(' ');
            unknown(&if is_getter {
                format!("{own} {}", property_of(call.name))
            } else {
                String::new()
            })
        })
    }

    /// What a method passes to the lambda that it is given, where that matters to a URL.
    pub(super) fn lent_to_lambda(&self, receivers: &[Value], method: &str) -> Values {
        match receivers.first() {
            Some(first) if first.kind == Kind::Spec && method == "uri" => text(""),
            Some(first) if first.is_client() && SCOPE_FUNCTIONS.contains(&method) => {
                receivers.to_vec()
            }
            Some(first) if self.service.stands_for_items(first) => receivers.to_vec(),
            _ => Vec::new(),
        }
    }

    /// A property, a variable of the environment, or a bean.
    fn look_up(&mut self, call: &Call<'_>) -> Option<Values> {
        let [key] = call.argument(0) else { return None };
        match (call.name, key.kind) {
            ("getBean", Kind::Class(id)) => Some(vec![Value::new(Kind::Instance(id), "")]),
            ("getProperty" | "getRequiredProperty" | "getenv" | "getOrDefault", Kind::Text) => {
                let default = call.arguments.get(1).filter(|_| !value::is_hole(&key.text));
                let set = self.service.property(&key.text).map(text);
                Some(set.or(default.cloned()).unwrap_or_else(|| value::unset(&key.text)))
            }
            _ => None,
        }
    }

    fn settings_method(&mut self, settings: &Value, call: &Call<'_>) -> Values {
        match (settings.kind, call.name, call.argument(0)) {
            (Kind::Settings(item), "get" | "getOrDefault", [key]) => {
                let key = format!("{}.{}", settings.text, key.text);
                match item {
                    Some(_) => vec![Value::new(settings.kind, key)],
                    None => self.service.property(&key).map_or_else(|| unknown(&key), text),
                }
            }
            _ => self.member(std::slice::from_ref(settings), &property_of(call.name)),
        }
    }
}

/// A property of what discovery gave.
pub(super) fn discovered(found: &Value, name: &str) -> Value {
    match property_of(name).as_str() {
        "uri" | "url" | "homePageUrl" => found.with(Kind::Text, format!("http://{}", found.text)),
        "host" | "hostName" | "iPAddr" | "ip" | "serviceId" => found.with(Kind::Text, &found.text),
        "port" | "size" => found.with(Kind::Text, value::hole("")),
        "scheme" => found.with(Kind::Text, "http"),
        _ => found.clone(),
    }
}

/// `new` of a library's class.
pub(super) fn construct(class: &str, arguments: &[Values]) -> Values {
    match (class, arguments) {
        ("RequestEntity", _) => clients::construct_entity(arguments),
        _ if clients::kind_of(class) == Some(Kind::Template) => {
            vec![Value::new(Kind::Template, "")]
        }
        ("StringBuilder" | "StringBuffer", [capacity])
            if capacity.iter().all(|value| value.text.parse::<u32>().is_ok()) =>
        {
            text("")
        }
        ("StringBuilder" | "StringBuffer" | "DefaultUriBuilderFactory", []) => text(""),
        (
            "StringBuilder"
            | "StringBuffer"
            | "String"
            | "URI"
            | "URL"
            | "UriTemplate"
            | "DefaultUriBuilderFactory"
            | "RootUriTemplateHandler",
            [only],
        ) => only.clone(),
        _ => unknown(""),
    }
}

pub(super) fn changes_receiver(receiver: &Value, method: &str) -> bool {
    match receiver.kind {
        Kind::Text => BUILDING.contains(&method),
        // A `RestTemplateBuilder` never changes.
        Kind::Template => method == "setUriTemplateHandler",
        Kind::Fluent => BASING.contains(&method),
        _ => false,
    }
}

/// Whether [`changes_receiver`] holds for any receiver.
pub(super) fn may_change_receiver(method: &str) -> bool {
    BUILDING.contains(&method) || BASING.contains(&method)
}

pub(super) fn returns_receiver(method: &str) -> bool {
    BUILDING.contains(&method) || (KEEPING.contains(&method) && method.starts_with("query"))
}
