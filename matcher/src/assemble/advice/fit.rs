//! How well requests that missed would fit a service, given another name or prefix.

use std::{cmp::Reverse, collections::BTreeMap};

use model::{Method, RequestPath};

use super::Evidence;
use crate::{
    count::Miss,
    record::Node,
    system::{ServiceId, System, infrastructure::is_infrastructure},
};

/// Enough paths to judge by, and few enough to try on every service.
const SAMPLE: usize = 200;
/// The most segments that a base path is taken to have.
const LONGEST_PREFIX: usize = 4;

pub(super) struct Missed<'a> {
    method: Option<Method>,
    path: RequestPath<'a>,
    requests: u64,
}

pub(super) struct Fit {
    /// What must come off the paths; empty if nothing must.
    pub(super) prefix: String,
    pub(super) paths: usize,
    pub(super) requests: u64,
    pub(super) example: String,
}

impl Missed<'_> {
    /// Whether `service` has an endpoint for it as it stands.
    pub(super) fn fits(&self, system: &System, service: ServiceId) -> bool {
        let routes = &system.services[service].routes;
        let fitting =
            system.best(routes, routes.matching(routes.inside(&self.path).0), self.method);
        fitting.iter().any(|&id| system.route(id).path.has_literal())
    }
}

impl Evidence<'_> {
    pub(super) fn misses(&self, node: Node, wanted: impl Fn(&Miss) -> bool) -> Vec<Missed<'_>> {
        let own = self.counts.misses.iter().filter_map(|(miss, &requests)| {
            let source = &self.recorded.sources[miss.source];
            let text =
                (source.node == node && wanted(miss)).then(|| source.samples.text(miss.path))??;
            Some((miss.path, miss.method, text, requests))
        });
        let mut own: Vec<_> = own.filter(|(.., text, _)| text.starts_with('/')).collect();
        own.sort_unstable();
        (own.into_iter())
            .map(|(_, method, text, requests)| Missed {
                method,
                path: RequestPath::parse(text),
                requests,
            })
            .filter(|missed| !is_infrastructure(missed.path.segments()))
            .take(SAMPLE)
            .collect()
    }
}

/// The prefix of at least `shortest` segments that makes the most of `misses` fit `service`, if
/// that is half of them or more.
pub(super) fn best(
    system: &System,
    service: ServiceId,
    misses: &[Missed<'_>],
    shortest: usize,
) -> Option<Fit> {
    let routes = &system.services[service].routes;
    let mut fits = BTreeMap::new();
    for Missed { method, path, requests } in misses {
        for length in shortest..=LONGEST_PREFIX.min(path.segments().len()) {
            let (prefix, rest) = path.segments().split_at(length);
            let fitting = system.best(routes, routes.matching(rest), *method);
            if fitting.iter().any(|&id| system.route(id).path.has_literal()) {
                let prefix: String = prefix.iter().flat_map(|part| ["/", part]).collect();
                let example = format!("{} {path}", method.map_or("?", Method::as_str));
                let fit = Fit { prefix: prefix.clone(), paths: 0, requests: 0, example };
                let fit = fits.entry(prefix).or_insert(fit);
                fit.paths += 1;
                fit.requests += requests;
            }
        }
    }
    let best = fits.into_values().min_by_key(|fit| (Reverse(fit.paths), fit.prefix.len()))?;
    (2 * best.paths >= misses.len()).then_some(best)
}
