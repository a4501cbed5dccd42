//! Finds the redirects that a handler, or a helper that it calls, can make.

use std::collections::BTreeSet;

use super::{
    Site,
    statuses::{self, Search},
    views::{self, REDIRECT, VIEW_TYPES},
};
use crate::contracts::statuses::is_redirect_status;
use crate::jvm::{
    index::TypeId,
    syntax::{self, Code, simple_name},
};

/// How many calls deep helpers are followed, in any scanned class.
const HELPER_DEPTH: usize = 3;

#[derive(Default)]
pub(super) struct Redirects {
    /// The statuses of the redirects that name theirs.
    pub(super) statuses: BTreeSet<u16>,
    /// Whether there is one that leaves its status to the framework.
    pub(super) by_default: bool,
    /// The functions that were searched, by their lines.
    visited: BTreeSet<(TypeId, u32)>,
}

impl Redirects {
    /// `has_views` says whether a text that the handler returns can name a view.
    pub(super) fn find(handler: Site<'_>, has_views: bool) -> Self {
        let mut redirects = Self::default();
        redirects.search(handler, has_views, HELPER_DEPTH);
        redirects
    }

    fn search(&mut self, site: Site<'_>, has_views: bool, depth: usize) {
        let Some(body) = &site.function.body else { return };
        let has_views = has_views && can_return_view(site);
        let can_redirect = has_views || handles_response(site) || body.mentions("sendRedirect");
        if !can_redirect || !self.visited.insert((site.scope, site.function.line)) {
            return;
        }
        let mut search = Search::new(site.index);
        search.function(site.scope, site.function, 0);
        self.statuses.extend(search.found.into_iter().filter(|status| is_redirect_status(*status)));
        for step in body.code().walk() {
            self.by_default |= match step {
                Code::Text(text) => has_views && text.starts_with(REDIRECT),
                Code::Name(name) if has_views => {
                    views::constant(site, name).is_some_and(|text| text.starts_with(REDIRECT))
                }
                Code::New(new) => simple_name(&new.type_name.name) == "RedirectView",
                Code::Call(call) => {
                    call.name == "sendRedirect" || (has_views && call.name == "redirectTo")
                }
                _ => false,
            };
            if let (Code::Call(call) | Code::Reference(call), 1..) = (step, depth) {
                for helper in site.callees(call) {
                    self.search(helper, has_views, depth - 1);
                }
            }
        }
    }
}

fn can_return_view(site: Site<'_>) -> bool {
    const CARRIERS: [&str; 8] = [
        "String",
        "Object",
        "Any",
        "Mono",
        "Callable",
        "CompletableFuture",
        "DeferredResult",
        "Optional",
    ];
    let takes_model = || parameter_types(site).any(|name| name == "ModelAndView");
    site.function.returns.is_none()
        || site.returns_one_of(&CARRIERS)
        || site.returns_one_of(&VIEW_TYPES)
        || takes_model()
}

/// Whether a function returns a whole reply, or is handed the response to write to. Most of a
/// system's code does neither, and is not parsed.
fn handles_response(site: Site<'_>) -> bool {
    let returns_entity = site.function.returns.as_ref().is_none_or(|returned| {
        syntax::words(&returned.text).any(|word| {
            matches!(word, "HttpEntity" | "Object")
                || statuses::is_entity(site.index, site.scope, word)
        })
    });
    let is_response = |name| statuses::RESPONSES.contains(&name) || name == "ServerWebExchange";
    returns_entity || parameter_types(site).any(is_response)
}

fn parameter_types(site: Site<'_>) -> impl Iterator<Item = &str> {
    let parameters = site.function.parameters.iter().flatten();
    parameters.map(|parameter| simple_name(&parameter.type_name.name))
}
