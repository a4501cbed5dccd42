//! Lays a document's operations over the endpoints that a service is known to have.
//!
//! A URL's path may be split into base path, controller's prefix and mapping in one way by the
//! sources and in another by the document.

use std::collections::{BTreeMap, BTreeSet};

use model::{Endpoint, Method, PathTemplate};

use super::Operation;

/// The endpoints of one service, by their paths without variables' names and regexes.
pub(super) struct Known<'a> {
    base_path: &'a str,
    shapes: BTreeMap<String, Vec<(&'static str, usize)>>,
}

/// What precedes a document's path in the service's own terms.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placing {
    /// The document's base path, less the service's.
    Declared,
    /// This, whatever the document says.
    Under(String),
}

impl<'a> Known<'a> {
    pub(super) fn new(service: &str, base_path: &'a str, endpoints: &[Endpoint]) -> Self {
        let mut shapes = BTreeMap::<_, Vec<_>>::new();
        for (position, own) in endpoints
            .iter()
            .enumerate()
            .filter(|(_, e)| e.service == service && e.address.http().is_some())
        {
            shapes
                .entry(shape(own.address.path()))
                .or_default()
                .push((own.address.method(), position));
        }
        Self { base_path, shapes }
    }

    /// The placing under which the most operations are known endpoints, and how many are.
    pub(super) fn best_placing(&self, operations: &[Operation]) -> (Placing, usize) {
        let score = |placing: &Placing| {
            operations.iter().filter(|operation| self.twin(operation, placing).is_some()).count()
        };
        let mut best = (Placing::Declared, score(&Placing::Declared));
        if best.1 == operations.len() {
            return best;
        }
        let prefixes: BTreeSet<_> =
            operations.iter().flat_map(|operation| self.prefixes(operation)).collect();
        for prefix in prefixes {
            // A part of the declared base path needs less proof than a prefix out of nowhere.
            let is_declared = operations.iter().all(|operation| operation.base.ends_with(prefix));
            let least = if is_declared { 1 } else { (operations.len() / 2 + 1).max(2) };
            let placing = Placing::Under(prefix.to_owned());
            let matches = score(&placing);
            if matches >= least && matches > best.1 {
                best = (placing, matches);
            }
        }
        best
    }

    /// The operation's path as the service would declare it.
    pub(super) fn path(&self, operation: &Operation, placing: &Placing) -> String {
        let path = operation.endpoint.address.path();
        if let Placing::Under(prefix) = placing {
            return format!("{prefix}{path}");
        }
        let whole = format!("{}{path}", operation.base);
        match whole.strip_prefix(self.base_path).filter(|rest| rest.starts_with('/')) {
            Some(inside) => inside.to_owned(),
            None => whole,
        }
    }

    /// The position of the known endpoint that the operation describes.
    pub(super) fn twin(&self, operation: &Operation, placing: &Placing) -> Option<usize> {
        let exact = self.serving(&shape(&self.path(operation, placing)), operation);
        exact.or_else(|| {
            let own =
                Some(shape(operation.endpoint.address.path())).filter(|_| operation.is_partial)?;
            self.prefixes(operation)
                .find_map(|prefix| self.serving(&format!("{prefix}{own}"), operation))
        })
    }

    fn serving(&self, shape: &str, operation: &Operation) -> Option<usize> {
        let endpoints = self.shapes.get(shape)?;
        let with = |method| endpoints.iter().find(|(own, _)| *own == method).map(|found| found.1);
        with(operation.endpoint.address.method()).or_else(|| with(Method::Any.as_str()))
    }

    /// What precedes the operation's path in the known paths that end with it.
    fn prefixes(&self, operation: &Operation) -> impl Iterator<Item = &str> {
        let own = shape(operation.endpoint.address.path());
        self.shapes.keys().filter_map(move |known| known.strip_suffix(&own))
    }
}

/// Documents leave out regexes, so those cannot count. The root is the empty text.
fn shape(path: &str) -> String {
    PathTemplate::with_variables_as(path, "{}").trim_end_matches('/').to_owned()
}
