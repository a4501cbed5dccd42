//! A gateway's routes in code: `RouteLocatorBuilder`, and the MVC gateway's router functions.

use model::Method;

use super::{super::gateway::Draft, flow::Frame, service::Evaluator, value};
use crate::jvm::{
    index::TypeId,
    syntax::{Call, Code},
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
pub(super) fn read(evaluator: &mut Evaluator<'_>, builders: &[TypeId]) -> Vec<Draft> {
    let index = evaluator.index;
    let mut drafts = Vec::new();
    for id in builders.iter().flat_map(|id| index.functions(*id)) {
        let Some(body) = index.function(id).code() else { continue };
        let routes: Vec<_> = body.walk().filter_map(route).collect();
        if routes.is_empty() || !evaluator.can_see(id.owner) {
            continue;
        }
        let parameters = evaluator.parameters(id);
        let given = evaluator.injected(id.owner, parameters);
        let mut frame = Frame::new(evaluator, id.owner, id.owner);
        frame
            .variables
            .extend(parameters.iter().map(|parameter| parameter.name.clone()).zip(given));
        frame.value(body);
        for code in routes {
            let mut draft = Draft::default();
            describe(&mut frame, code, &mut draft);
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
fn describe(frame: &mut Frame<'_, '_>, code: &Code, draft: &mut Draft) {
    for part in code.parts() {
        describe(frame, part, draft);
    }
    let Code::Call(Call { name, arguments, .. }) = code else { return };
    let plain = arguments.iter().filter(|argument| !matches!(argument, Code::Lambda(..)));
    let texts =
        plain.filter_map(|argument| Some(value::shown(&frame.value(argument).first()?.text)));
    let texts: Vec<_> = texts.collect();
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
