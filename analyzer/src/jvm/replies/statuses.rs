//! The status codes that a handler declares, in annotations and in its code.

use std::collections::BTreeSet;

use super::names;
use crate::jvm::{
    index::{Hierarchy, Index, TypeId},
    syntax::{self, Annotation, Body, Call, Code, Expression, Function, simple_name},
};

/// The types that carry a status of their own.
const ENTITIES: [&str; 5] =
    ["ResponseEntity", "ServerResponse", "EntityResponse", "Response", "RestResponse"];
/// The exceptions that are given their status as the first argument.
const SPRING_EXCEPTIONS: [&str; 2] = ["ResponseStatusException", "ErrorResponseException"];
/// Those that are given it anywhere.
const JAX_RS_EXCEPTIONS: [&str; 3] =
    ["WebApplicationException", "ClientErrorException", "ServerErrorException"];
/// The types of the response to which a handler writes.
pub(super) const RESPONSES: [&str; 3] =
    ["HttpServletResponse", "ServerHttpResponse", "HttpServerResponse"];
/// How many calls deep a handler's helpers in its own class are followed.
pub(super) const HELPER_DEPTH: usize = 2;

/// Whether `name` means a framework's type that carries a status. `Response` is also a usual name
/// for a project's own envelope.
pub(super) fn is_entity(index: &Index<'_>, scope: TypeId, name: &str) -> bool {
    ENTITIES.contains(&name) && index.resolve(scope, name).is_none()
}

/// Whether a call sets the status of the response, and not that of an order or an envelope.
pub(super) fn sets_status(index: &Index<'_>, scope: TypeId, call: &Call) -> bool {
    let is_response = || match call.receiver.as_deref() {
        Some(Code::Call(getter)) => getter.name == "getResponse",
        Some(Code::Name(name)) => {
            let text = &index.source(scope.file).text;
            let is_declared_as = |class: &&str| {
                syntax::mentions(text, &format!("{class} {name}"))
                    || syntax::mentions(text, &format!("{name}: {class}"))
            };
            name.ends_with(".response")
                || RESPONSES.iter().chain(&["RedirectView"]).any(is_declared_as)
        }
        _ => false,
    };
    call.name == "sendError"
        || (matches!(call.name.as_str(), "setStatus" | "setStatusCode" | "setRawStatusCode")
            && is_response())
}

/// Gathers the statuses that code sets, builds or throws.
pub(super) struct Search<'i> {
    index: &'i Index<'i>,
    pub(super) found: BTreeSet<u16>,
    /// Whether the code builds an entity with one of them.
    pub(super) builds_reply: bool,
}

impl<'i> Search<'i> {
    pub(super) fn new(index: &'i Index<'i>) -> Self {
        Self { index, found: BTreeSet::new(), builds_reply: false }
    }

    pub(super) fn function(&mut self, owner: TypeId, function: &Function, depth: usize) {
        for name in &function.throws {
            self.exception(owner, name);
        }
        if let Some(body) = &function.body
            && may_set_status(self.index, owner, body, depth)
        {
            self.code(owner, body.code(), depth);
        }
    }

    pub(super) fn code(&mut self, scope: TypeId, code: &Code, depth: usize) {
        for part in code.walk() {
            match part {
                Code::New(new) => self.construction(scope, &new.type_name.name, &new.arguments),
                Code::Reference(Call { receiver: Some(class), name, .. }) if name == "new" => {
                    if let Code::Name(class) = &**class {
                        self.exception(scope, class);
                    }
                }
                Code::Call(call) | Code::Reference(call) => self.call(scope, call, depth),
                // Kotlin sets a status by assigning it.
                Code::Assign(target, value) if is_status_property(target) => {
                    self.found.extend(given(value));
                }
                _ => {}
            }
        }
    }

    fn construction(&mut self, scope: TypeId, class: &str, arguments: &[Code]) {
        match simple_name(class) {
            "ResponseEntity" => {
                self.builds_reply = true;
                self.found.extend(arguments.last().into_iter().flat_map(given));
            }
            name if SPRING_EXCEPTIONS.contains(&name) => {
                self.found.extend(arguments.first().into_iter().flat_map(given));
            }
            name if JAX_RS_EXCEPTIONS.contains(&name) => {
                self.found.extend(arguments.iter().flat_map(given));
            }
            _ => self.exception(scope, class),
        }
    }

    fn call(&mut self, scope: TypeId, call: &Call, depth: usize) {
        let receiver = match call.receiver.as_deref() {
            None => Some("this"),
            Some(Code::Name(name)) => Some(simple_name(name)),
            Some(_) => None,
        };
        let index = self.index;
        let mut own =
            index.get(scope).functions.iter().filter(|function| function.name == call.name);
        if let Some(helper) = own.next().filter(|_| receiver == Some("this")) {
            if depth > 0 && own.next().is_none() {
                self.function(scope, helper, depth - 1);
            }
            return;
        }
        let is_imported = || {
            ENTITIES[..3]
                .iter()
                .chain(&["ws.rs", "coRouter", "router"])
                .any(|name| index.source(scope.file).text.contains(name))
        };
        let starts_reply = receiver
            .is_some_and(|name| is_entity(index, scope, name) || name == "this" && is_imported());
        let codes = match call.name.as_str() {
            _ if sets_status(index, scope, call) => {
                return self.found.extend(call.arguments.first().into_iter().flat_map(given));
            }
            _ if !starts_reply => return,
            "status" => call.arguments.first().map(given).unwrap_or_default(),
            "of" | "ofNullable" if receiver == Some("ResponseEntity") => vec![200, 404],
            name => names::of_builder(name).into_iter().collect(),
        };
        self.builds_reply |= !codes.is_empty();
        self.found.extend(codes);
    }

    /// An exception's status is on its class, or is given to `super` by its constructor.
    fn exception(&mut self, scope: TypeId, class: &str) {
        let index = self.index;
        if !class.ends_with("Exception") && !class.ends_with("Error") && !class.ends_with("Found") {
            return;
        }
        let Some(id) = index.resolve(scope, class) else {
            let is_standard = index.source(scope.file).text.contains("ws.rs");
            self.found.extend(names::of_exception(simple_name(class)).filter(|_| is_standard));
            return;
        };
        self.found.extend(on_class(index, id));
        if index.get(id).supertypes.iter().any(|above| above.name == "ResponseStatusException") {
            for step in index
                .members(id)
                .constructors
                .iter()
                .flat_map(|constructor| constructor.body.code().walk())
            {
                if let Code::Call(call) = step
                    && call.name == "super"
                {
                    self.found.extend(call.arguments.first().into_iter().flat_map(given));
                }
            }
        }
    }
}

/// Goes by the words of a body and of its helpers, which spares most bodies their parse.
fn may_set_status(index: &Index<'_>, owner: TypeId, body: &Body, depth: usize) -> bool {
    let is_sign = |word: &str| {
        let mut probe = Search::new(index);
        probe.exception(owner, word);
        !probe.found.is_empty()
            || matches!(word, "status" | "statusCode" | "sendError")
            || (word.starts_with("set") && word.contains("Status"))
            || names::of_builder(word).is_some()
            || ENTITIES
                .iter()
                .chain(&SPRING_EXCEPTIONS)
                .chain(&JAX_RS_EXCEPTIONS)
                .any(|exception| *exception == word)
    };
    let helps = |helper: &Function| {
        helper.throws.iter().any(|name| is_sign(name))
            || helper
                .body
                .as_ref()
                .is_some_and(|body| may_set_status(index, owner, body, depth - 1))
    };
    let words: BTreeSet<_> = syntax::words(body.text()).collect();
    let mut helpers =
        index.get(owner).functions.iter().filter(|function| words.contains(&*function.name));
    words.iter().any(|word| is_sign(word)) || (depth > 0 && helpers.any(helps))
}

fn is_status_property(target: &Code) -> bool {
    let Code::Name(name) = target else { return false };
    let parts: Vec<_> = name.rsplit('.').take(2).collect();
    matches!(parts[..], ["status" | "statusCode", "response"])
}

/// The statuses that an argument names.
fn given(argument: &Code) -> Vec<u16> {
    match argument {
        Code::Integer(code) => names::checked(*code).into_iter().collect(),
        Code::Name(name) => names::of_constant(name).into_iter().collect(),
        Code::Block(steps) => steps.last().map(given).unwrap_or_default(),
        Code::Choice(branches) => branches.iter().flat_map(given).collect(),
        Code::Call(call) if matches!(call.name.as_str(), "value" | "valueOf") => {
            argument.parts().into_iter().flat_map(given).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn on_class(index: &Index<'_>, id: TypeId) -> Option<u16> {
    Hierarchy::of(index, id).types().find_map(|owner| annotated(&index.get(owner).annotations))
}

/// Spring's `@ResponseStatus` takes a constant, and that of Quarkus a number.
pub(super) fn annotated(annotations: &[Annotation]) -> Option<u16> {
    let status =
        annotations.iter().find(|annotation| simple_name(&annotation.name) == "ResponseStatus")?;
    match status.argument("value").or(status.argument("code")) {
        Some(Expression::Name(name)) => names::of_constant(name),
        Some(Expression::Integer(code)) => names::checked(*code),
        Some(_) => None,
        None => Some(500),
    }
}
