//! Follows an application into the files of a loader that cannot be evaluated.
//!
//! Many projects call `require(file)(app)` for each file of a list that comes from their own glob
//! helper, or let `consign` do so. Which files those are is unknown, but they show themselves: each
//! exports a function that nothing else calls.

use std::cell::RefCell;

use super::values::{default_of, exports, library_name};
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

#[derive(Default)]
pub(super) struct Loaders {
    /// The calls that passed a router to code that is not known.
    calls: RefCell<Vec<(Value, Arguments, Site)>>,
}

impl Loaders {
    pub(super) fn observe(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) {
        let is_loader = match (&call.receiver, &call.callee, call.name) {
            (None, Value::Unknown, _) | (Some(Value::Unknown), _, "default") => true,
            (_, library, "into") => ["consign", "express-load"]
                .iter()
                .any(|loader| library_name(reader, library).starts_with(loader)),
            _ => false,
        };
        let router = call
            .arguments
            .positional
            .iter()
            .find(|argument| is_loader && reader.tag(argument).is_some());
        if let Some(router) = router {
            let router = reader.force(router);
            self.calls.borrow_mut().push((router, call.arguments.clone(), call.site));
        }
    }

    /// Calls the exported functions that take a router, unless loaders passed different ones.
    pub(super) fn run(&self, reader: &mut Reader<'_>) {
        let calls = self.calls.take();
        let Some((router, arguments, site)) = calls.first() else { return };
        if calls.iter().any(|(other, ..)| other != router) {
            return;
        }
        let position =
            arguments.positional.iter().position(|argument| reader.force(argument) == *router);
        // A loader must leave a route that takes every path until last.
        let mut files = reader.files_with_signs();
        files.sort_by_cached_key(|file| {
            ["*'", "*\""].iter().any(|end| reader.sources.text(*file).contains(end))
        });
        for file in files {
            let module = exports(reader, file);
            let function = default_of(reader, &module);
            let Some((code, _)) = reader.code_of(&function) else { continue };
            let name = position.and_then(|position| code.parameters.get(position)?.name());
            let takes_router = matches!(
                name,
                Some("app" | "application" | "router" | "server" | "api" | "fastify")
            );
            if takes_router && !reader.has_run(code) {
                reader.call(&function, Arguments { is_partial: true, ..arguments.clone() }, *site);
            }
        }
    }
}
