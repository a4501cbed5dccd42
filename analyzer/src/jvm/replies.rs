//! How a handler can answer, as its annotations and its code show: its statuses, whether it
//! redirects, and where it forwards to.

mod exits;
mod names;
mod redirects;
mod statuses;
mod views;

use std::collections::BTreeSet;

use model::Handler;

use self::{redirects::Redirects, statuses::Search};
use crate::contracts::statuses::{is_redirect_status, with_statuses};
use crate::jvm::{
    index::{Declaration, Index, TypeId},
    syntax::{Call, Code, Function, simple_name},
};

/// What the framework makes of a handler that sets no status.
#[derive(Clone, Copy)]
pub(super) struct Conventions {
    /// The status of an ordinary answer.
    pub(super) plain: u16,
    /// The status of a `redirect:` view.
    pub(super) redirect: u16,
    /// Whether a returned text names a view. Under `@ResponseBody` it is the answer's body.
    pub(super) text_is_view: bool,
}

impl Conventions {
    /// For a framework without views.
    pub(super) fn answering(plain: u16) -> Self {
        Self { plain, redirect: 302, text_is_view: false }
    }
}

/// Gives `handler` the replies of a method of the class `id`. `method` holds all its declarations.
pub(super) fn of_method(
    index: &Index<'_>,
    id: TypeId,
    implementation: Declaration<'_>,
    method: &[Declaration<'_>],
    conventions: Conventions,
    handler: Handler,
) -> Handler {
    let Declaration { owner, function, .. } = implementation;
    let site = Site { index, scope: owner, function };
    let mut search = Search::new(index);
    search.function(owner, function, statuses::HELPER_DEPTH);
    let annotated = method
        .iter()
        .find_map(|declaration| statuses::annotated(&declaration.function.annotations))
        .or_else(|| statuses::on_class(index, id));

    let has_views = conventions.text_is_view || views::returns_view_object(function);
    let redirects = Redirects::find(site, has_views);
    let mut found = search.found;
    found.extend(&redirects.statuses);
    if redirects.by_default && !found.iter().copied().any(is_redirect_status) {
        found.insert(annotated.filter(|_| has_views).unwrap_or(conventions.redirect));
    }

    let is_typed_entity = function.returns.as_ref().map_or(search.builds_reply, |returned| {
        let mut words = returned.text.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| statuses::is_entity(index, owner, word) || word == "HttpEntity")
    });
    if is_typed_entity {
        // An entity's own status wins over the annotation's. A bare `HttpEntity` has none.
        if exits::returns_bare_entity(function) {
            found.insert(annotated.unwrap_or(conventions.plain));
        } else if !search.builds_reply {
            found.extend(annotated);
        }
    } else if found.is_empty() || exits::can_answer_plainly(site, has_views) {
        found.insert(annotated.unwrap_or(conventions.plain));
    }
    Handler { forwards_to: views::forward_target(site, has_views), ..with_statuses(found, handler) }
}

/// Gives `handler` the replies that the code of a functional route builds.
pub(super) fn of_code(index: &Index<'_>, scope: TypeId, code: &Code, handler: Handler) -> Handler {
    let mut search = Search::new(index);
    search.code(scope, code, statuses::HELPER_DEPTH);
    with_statuses(search.found, handler)
}

/// A function, with the type in which its names are resolved.
#[derive(Clone, Copy)]
struct Site<'i> {
    index: &'i Index<'i>,
    scope: TypeId,
    function: &'i Function,
}

impl Site<'_> {
    /// The scanned functions that a call in this one may run: those of its own class and the
    /// classes above it, static ones, and those of a field's type and its implementations.
    fn callees(self, call: &Call) -> Vec<Self> {
        let Self { index, scope, .. } = self;
        let declared_in = |owner: TypeId| {
            let functions = index.get(owner).functions.iter();
            let named =
                functions.filter(|function| function.name == call.name && function.body.is_some());
            named.map(move |function| Self { index, scope: owner, function })
        };
        let owners = match call.receiver.as_deref() {
            None => {
                let imported = index.single_import(scope, &call.name);
                let class =
                    imported.and_then(|path| index.resolve(scope, path.rsplit_once('.')?.0));
                let file = index.top_level(scope, &call.name, |owner, _| {
                    declared_in(owner).next().map(|_| owner)
                });
                index.lineage(scope).into_iter().chain(class).chain(file).collect()
            }
            Some(Code::Name(name)) if name == "this" || name == "super" => index.lineage(scope),
            Some(Code::Name(name)) => {
                let class = self.field_type(name).or_else(|| index.resolve(scope, name));
                class.map_or_else(Vec::new, |id| [index.lineage(id), index.subtypes(id)].concat())
            }
            Some(_) => Vec::new(),
        };
        owners.into_iter().collect::<BTreeSet<_>>().into_iter().flat_map(declared_in).collect()
    }

    fn field_type(self, name: &str) -> Option<TypeId> {
        let name = name.trim_start_matches("this.");
        self.index.lineage(self.scope).into_iter().find_map(|owner| {
            let mut fields = self.index.members(owner).fields.iter();
            let field = fields.find(|field| field.variable.name == name)?;
            self.index.resolve(owner, &field.variable.type_name.as_ref()?.name)
        })
    }

    fn returns_one_of(self, types: &[&str]) -> bool {
        let returned = self.function.returns.as_ref();
        returned.is_some_and(|returned| types.contains(&simple_name(&returned.name)))
    }
}
