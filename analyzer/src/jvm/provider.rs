//! What every framework's reader gives: classes with routes, not yet tied to a service.

use model::{Handler, Method, Unresolved};

use super::{Place, marks::Marks};
use crate::jvm::index::{Declaration, Index, TypeId};

/// A class that brings routes to each application that has it.
pub(super) struct Provider {
    pub(super) id: TypeId,
    pub(super) kind: Kind,
    pub(super) routes: Vec<Route>,
    pub(super) unresolved: Vec<Unresolved>,
    /// The supertypes without a source whose routes an OpenAPI document has given.
    pub(super) generated: Vec<String>,
}

/// What decides the prefix of a provider's paths. Of two with one endpoint, the earlier serves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A servlet, which the container asks before any framework.
    Servlet,
    Router,
    Controller,
    /// A controller under the base path of Spring Data REST.
    RepositoryController,
    Repository,
    /// A root resource of JAX-RS.
    Resource,
    /// A controller of Micronaut.
    Micronaut,
    /// A class whose endpoints are not HTTP. It has no routes; `protocols` reads it.
    Component,
}

/// A handler with its mapping. Its paths may still hold placeholders.
pub(super) struct Route {
    /// The mapping.
    pub(super) place: Place,
    pub(super) prefixes: Vec<String>,
    pub(super) paths: Vec<String>,
    pub(super) methods: Vec<Method>,
    pub(super) handler: Handler,
    pub(super) marks: Marks,
    /// A router's `@Order`.
    pub(super) precedence: i64,
}

impl Provider {
    pub(super) fn new(id: TypeId, kind: Kind) -> Self {
        Self { id, kind, routes: Vec::new(), unresolved: Vec::new(), generated: Vec::new() }
    }

    pub(super) fn place(&self, index: &Index<'_>) -> Place {
        Place { file: self.id.file, line: index.get(self.id).line }
    }
}

impl Route {
    /// A route with one path and one method.
    pub(super) fn new(
        place: Place,
        method: Method,
        path: String,
        handler: Handler,
        marks: Marks,
    ) -> Self {
        let (prefixes, paths, methods) = (vec![String::new()], vec![path], vec![method]);
        Self { place, prefixes, paths, methods, handler, marks, precedence: 0 }
    }
}

/// The handler that the class `id` has in `implementation`, as yet without parameters.
pub(super) fn handler(index: &Index<'_>, id: TypeId, implementation: Declaration<'_>) -> Handler {
    let function = implementation.function;
    Handler {
        class: index.get(id).qualified_name.clone(),
        method: function.name.clone(),
        file: index.source(implementation.owner.file).name.clone(),
        line: function.line,
        end_line: function.end_line,
        returns: function.returns.as_ref().map(|used| implementation.actual_type(used).name.text),
        ..Handler::default()
    }
}
