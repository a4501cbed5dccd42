//! Whether a handler can end without having chosen a status, and so answer with the usual one.

use super::{
    Site, statuses,
    views::{self, REDIRECT},
};
use crate::jvm::syntax::{Code, Function, simple_name};

/// What has happened to the request once a piece of code has run.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    /// On every way through it, the code throws, redirects or sets a status.
    Chosen,
    /// On some way through it, the handler returns with no status of its own.
    Plain,
    /// The code that follows decides.
    Open,
}

pub(super) fn can_answer_plainly(site: Site<'_>, has_views: bool) -> bool {
    site.function.code().is_none_or(|body| exit(site, body, has_views) != Exit::Chosen)
}

/// Whether it returns an `HttpEntity` itself, which unlike a `ResponseEntity` holds no status.
pub(super) fn returns_bare_entity(function: &Function) -> bool {
    let is_bare = |code: &&Code| matches!(code, Code::New(new) if simple_name(&new.type_name.name) == "HttpEntity");
    let bodies = function.body.iter().filter(|body| body.mentions("HttpEntity"));
    bodies.flat_map(|body| views::returned_values(body.code())).any(|value| is_bare(&value))
}

fn exit(site: Site<'_>, code: &Code, has_views: bool) -> Exit {
    let of = |part| exit(site, part, has_views);
    match code {
        Code::Throw(_) => Exit::Chosen,
        Code::Call(call) if statuses::sets_status(site.index, site.scope, call) => Exit::Chosen,
        Code::Call(call) if call.name == "sendRedirect" => Exit::Chosen,
        Code::Return(Some(value)) if has_status(site, value, has_views) => Exit::Chosen,
        Code::Return(_) => Exit::Plain,
        Code::Block(steps) | Code::Other(steps) => {
            steps.iter().map(of).find(|exit| *exit != Exit::Open).unwrap_or(Exit::Open)
        }
        Code::Choice(branches) => {
            let exits: Vec<_> = branches.iter().map(of).collect();
            let first_of = [Exit::Plain, Exit::Open].into_iter().find(|exit| exits.contains(exit));
            first_of.unwrap_or(Exit::Chosen)
        }
        _ => Exit::Open,
    }
}

/// Whether a returned value is a redirect or a whole reply.
fn has_status(site: Site<'_>, value: &Code, has_views: bool) -> bool {
    let is_redirect =
        || views::of_value(site, value).iter().all(|view| view.start.starts_with(REDIRECT));
    let mut start = value;
    while let Code::Call(call) = start
        && let Some(receiver) = &call.receiver
    {
        start = receiver;
    }
    let is_entity = |name| statuses::is_entity(site.index, site.scope, simple_name(name));
    match start {
        Code::Name(name) if is_entity(name) => true,
        Code::New(new) if is_entity(&new.type_name.name) => true,
        _ => exit(site, value, has_views) == Exit::Chosen || (has_views && is_redirect()),
    }
}
