//! Finds the endpoint of a GraphQL root field, and knows the HTTP requests that only carry those.

use std::borrow::Cow;

use model::Reason;

use super::resolution::Resolved;
use crate::system::{EndpointId, ServiceId, System};

/// The last segments of the paths at which servers take GraphQL requests by default.
const TRANSPORT_PATHS: [&str; 3] = ["graphql", "gql", "query"];

impl System {
    /// The root field of `service`, or of no listed service, that has this name. `root` is `Query`,
    /// `Mutation` or `Subscription`, where that is known.
    pub(crate) fn resolve_field(
        &self,
        service: Option<ServiceId>,
        root: Option<&str>,
        name: &str,
    ) -> Resolved {
        let namesakes = service.and_then(|service| self.services[service].root_fields.get(name));
        let is_under_root = |id: &EndpointId| root.is_none_or(|root| self.is_field_of(*id, root));
        let endpoints: Vec<_> =
            namesakes.into_iter().flatten().copied().filter(is_under_root).collect();
        // Introspection's fields begin with two underscores, and Apollo Federation's with one.
        if endpoints.is_empty()
            && (name.starts_with("__") || matches!(name, "_entities" | "_service"))
        {
            return Resolved::miss(Reason::Infrastructure);
        }
        Resolved::among(endpoints)
    }

    /// Whether a root field lies under `Query`, `Mutation` or `Subscription`, as `root` says.
    pub(crate) fn is_field_of(&self, field: EndpointId, root: &str) -> bool {
        self.endpoint(field).address.path().split('.').next() == Some(root)
    }

    /// Whether an HTTP path is where `service` takes the requests for its root fields.
    pub(crate) fn is_graphql_transport(&self, service: ServiceId, path: &[Cow<'_, str>]) -> bool {
        !self.services[service].root_fields.is_empty()
            && path.last().is_some_and(|last| TRANSPORT_PATHS.contains(&last.as_ref()))
    }
}
