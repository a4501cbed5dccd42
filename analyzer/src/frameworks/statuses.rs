//! The status codes that a handler declares, in annotations and in its code.

mod names;

use std::collections::BTreeSet;

use crate::{
    index::{Declaration, Hierarchy, Index, TypeId},
    lang::{self, Annotation, Body, Call, Code, Expression, Function, simple_name},
};

/// The types that carry a status of their own.
const ENTITIES: [&str; 5] =
    ["ResponseEntity", "ServerResponse", "EntityResponse", "Response", "RestResponse"];
/// The exceptions that are given their status as the first argument.
const SPRING_EXCEPTIONS: [&str; 2] = ["ResponseStatusException", "ErrorResponseException"];
/// Those that are given it anywhere.
const JAX_RS_EXCEPTIONS: [&str; 3] =
    ["WebApplicationException", "ClientErrorException", "ServerErrorException"];
/// How many calls deep a handler's helpers in its own class are followed.
const HELPER_DEPTH: usize = 2;

/// The statuses of a method of the class `id`. `plain` is what it answers if it sets none.
pub(super) fn of_method(
    index: &Index<'_>,
    id: TypeId,
    implementation: Declaration<'_>,
    method: &[Declaration<'_>],
    plain: u16,
) -> Vec<u16> {
    let mut search = Search::new(index);
    let Declaration { owner, function, .. } = implementation;
    search.function(owner, function, HELPER_DEPTH);
    let own = method.iter().find_map(|one| annotated(&one.function.annotations));
    let declared = own.or_else(|| on_class(index, id));
    let gives_entity = function.returns.as_ref().map_or(search.builds_reply, |returned| {
        let mut words = returned.text.split(|letter: char| !letter.is_alphanumeric());
        // `Response` is also a usual name for a project's own envelope.
        words.any(|word| ENTITIES.contains(&word) && index.resolve(owner, word).is_none())
    });
    let implied = (!gives_entity && !only_redirects(function)).then_some(plain);
    search
        .found
        .into_iter()
        .chain(declared.or(implied))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The statuses that a functional route's handler sets.
pub(super) fn of_code(index: &Index<'_>, scope: TypeId, code: &Code) -> Vec<u16> {
    let mut search = Search::new(index);
    search.code(scope, code, HELPER_DEPTH);
    search.found.into_iter().collect()
}

struct Search<'i> {
    index: &'i Index<'i>,
    found: BTreeSet<u16>,
    builds_reply: bool,
}

impl<'i> Search<'i> {
    fn new(index: &'i Index<'i>) -> Self {
        Self { index, found: BTreeSet::new(), builds_reply: false }
    }

    fn function(&mut self, owner: TypeId, function: &Function, depth: usize) {
        for name in &function.throws {
            self.exception(owner, name);
        }
        if let Some(body) = &function.body
            && may_set_status(self.index, owner, body, depth)
        {
            self.code(owner, body.code(), depth);
        }
    }

    fn code(&mut self, scope: TypeId, code: &Code, depth: usize) {
        for part in code.walk() {
            match part {
                Code::New(new) => self.construction(scope, &new.type_name.name, &new.arguments),
                Code::Reference(Call { receiver: Some(class), name, .. }) if name == "new" => {
                    if let Code::Name(class) = &**class {
                        self.exception(scope, class);
                    }
                }
                Code::Call(call) | Code::Reference(call) => self.call(scope, call, depth),
                Code::Return(Some(value)) if is_redirect(value) => _ = self.found.insert(302),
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
        let mut own = index.get(scope).functions.iter().filter(|one| one.name == call.name);
        if let Some(helper) = own.next().filter(|_| receiver == Some("this")) {
            if depth > 0 && own.next().is_none() {
                self.function(scope, helper, depth - 1);
            }
            return;
        }
        let is_entity =
            |name: &str| ENTITIES.contains(&name) && index.resolve(scope, name).is_none();
        let is_imported = || {
            ENTITIES[..3]
                .iter()
                .chain(&["ws.rs", "coRouter", "router"])
                .any(|name| index.source(scope.file).text.contains(name))
        };
        let starts_reply =
            receiver.is_some_and(|name| is_entity(name) || name == "this" && is_imported());
        let codes = match call.name.as_str() {
            "sendError" | "setStatusCode" => call.arguments.first().map(given).unwrap_or_default(),
            _ if !starts_reply => return,
            "status" => call.arguments.first().map(given).unwrap_or_default(),
            "of" | "ofNullable" if receiver == Some("ResponseEntity") => vec![200, 404],
            name => names::of_builder(name).into_iter().collect(),
        };
        self.builds_reply |= starts_reply && !codes.is_empty();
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
            for step in index.members(id).constructors.iter().flat_map(|one| one.body.code().walk())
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
            || matches!(word, "status" | "sendError" | "setStatusCode" | "redirect")
            || names::of_builder(word).is_some()
            || ENTITIES
                .iter()
                .chain(&SPRING_EXCEPTIONS)
                .chain(&JAX_RS_EXCEPTIONS)
                .any(|it| *it == word)
    };
    let helps = |helper: &Function| {
        helper.throws.iter().any(|name| is_sign(name))
            || helper
                .body
                .as_ref()
                .is_some_and(|body| may_set_status(index, owner, body, depth - 1))
    };
    let words: BTreeSet<_> = lang::words(body.text()).collect();
    let mut helpers = index.get(owner).functions.iter().filter(|one| words.contains(&*one.name));
    words.iter().any(|word| is_sign(word)) || (depth > 0 && helpers.any(helps))
}

fn only_redirects(function: &Function) -> bool {
    let body = function.body.iter().filter(|body| body.mentions("redirect"));
    let steps = body.flat_map(|body| body.code().walk());
    let mut returned = steps
        .filter_map(|step| if let Code::Return(Some(it)) = step { Some(it) } else { None })
        .peekable();
    returned.peek().is_some() && returned.all(|value| is_redirect(value))
}

fn is_redirect(value: &Code) -> bool {
    match value {
        Code::Sum(terms) => {
            matches!(terms.first(), Some(Code::Text(text)) if text.starts_with("redirect:"))
        }
        Code::Text(text) => text.starts_with("redirect:"),
        _ => false,
    }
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

fn on_class(index: &Index<'_>, id: TypeId) -> Option<u16> {
    Hierarchy::of(index, id).types().find_map(|owner| annotated(&index.get(owner).annotations))
}

/// Spring's `@ResponseStatus` takes a constant, and that of Quarkus a number.
fn annotated(annotations: &[Annotation]) -> Option<u16> {
    let status = annotations.iter().find(|one| simple_name(&one.name) == "ResponseStatus")?;
    match status.argument("value").or(status.argument("code")) {
        Some(Expression::Name(name)) => names::of_constant(name),
        Some(Expression::Integer(code)) => names::checked(*code),
        Some(_) => None,
        None => Some(500),
    }
}
