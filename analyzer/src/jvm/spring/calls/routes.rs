//! A gateway's routes in code: `RouteLocatorBuilder`, and the MVC gateway's router functions.

use model::Method;

use super::{super::gateway::Draft, frame::Frame, lower::ALONE, service::Service, value};
use crate::{
    code,
    jvm::{
        index::TypeId,
        syntax::{Call, Code},
    },
};

pub(super) const BUILDERS: [&str; 2] = ["RouteLocatorBuilder", "GatewayRouterFunctions"];
const OTHER_PREDICATES: [&str; 13] = [
    "host",
    "header",
    "query",
    "cookie",
    "weight",
    "remoteAddr",
    "predicate",
    "asyncPredicate",
    "readBody",
    "negate",
    "not",
    "between",
    "xForwardedRemoteAddr",
];

/// The routes that the functions of `builders` make.
pub(super) fn read(service: &mut Service<'_>, builders: &[TypeId]) -> Vec<Draft> {
    let index = service.index;
    let mut drafts = Vec::new();
    for id in builders.iter().flat_map(|id| index.functions(*id)) {
        let Some(body) = index.function(id).code() else { continue };
        let routes: Vec<_> = body.walk().filter_map(route).collect();
        if routes.is_empty() || !service.can_see(id.owner) {
            continue;
        }
        let parameters = service.parameters(id);
        let given = service.injected(id.owner, parameters);
        let is_late = |code: &Code| matches!(code, Code::Return(_)) || route(code).is_some();
        // These steps give the variables their values.
        let preparation =
            ALONE.all(body.parts().into_iter().filter(|step| !step.walk().any(is_late)));
        let mut text_of = |argument: &Code| {
            let result = code::Code::Return(ALONE.code(argument).into());
            let steps = code::Code::Block([&preparation[..], &[result]].concat());
            let frame = Frame::new(service, id.owner, id.owner);
            let values = frame.run_with(parameters, given.clone(), steps).returns;
            Some(value::shown(&values.first()?.text))
        };
        for code in routes {
            let mut draft = Draft::default();
            describe(code, &mut text_of, &mut draft);
            drafts.push(draft);
        }
    }
    drafts
}

/// The code that describes one route: the lambda of `route(…)`, or a chain from `route(…)` to
/// `build()` that hands requests to `http()`.
fn route(code: &Code) -> Option<&Code> {
    let Code::Call(call) = code else { return None };
    let is_call = |code: &Code, name| matches!(code, Code::Call(call) if call.name == name);
    match (call.name.as_str(), call.arguments.last()) {
        ("route", Some(lambda @ Code::Lambda(..))) => Some(lambda),
        ("build", None) => {
            let chain = call.receiver.as_deref()?;
            chain
                .walk()
                .any(|step| is_call(step, "http") || is_call(step, "https"))
                .then_some(chain)
        }
        _ => None,
    }
}

/// Applies each call in `code`, in the order in which they run.
fn describe(code: &Code, text_of: &mut dyn FnMut(&Code) -> Option<String>, draft: &mut Draft) {
    for part in code.parts() {
        describe(part, text_of, draft);
    }
    let Code::Call(Call { name, arguments, .. }) = code else { return };
    let plain = arguments.iter().filter(|argument| !matches!(argument, Code::Lambda(..)));
    let texts: Vec<_> = plain.filter_map(text_of).collect();
    match (name.as_str(), texts.first()) {
        ("uri" | "http" | "https", Some(uri)) => draft.uri(uri),
        ("lb", Some(service)) => draft.uri(&format!("lb://{service}")),
        ("order", Some(order)) => draft.order = order.parse().unwrap_or(0),
        (verb, Some(path)) if Method::parse(verb).is_some() && path.starts_with('/') => {
            draft.predicate("method", std::slice::from_ref(name));
            draft.predicate("path", &texts[..1]);
        }
        (known, _) if matches!(known, "path" | "method") || OTHER_PREDICATES.contains(&known) => {
            draft.predicate(name, &texts);
        }
        _ => draft.filter(name, &texts),
    }
}
