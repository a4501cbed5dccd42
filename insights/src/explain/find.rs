//! Finds the services and endpoints that the words of a question name.

use matcher::nearest;
use model::{
    Coverage, Endpoint, Method, PathTemplate, RequestPath, ServiceCoverage, Slug, Topic, details,
};

use crate::Error;

/// The positions of the services that `name` may mean: the one that has this name, else those that
/// have it in another letter case or in the traces, else those whose names contain it.
pub(super) fn services(coverage: &Coverage, name: &str) -> Vec<usize> {
    let lower_case = name.to_lowercase();
    let readings: [&dyn Fn(&ServiceCoverage) -> bool; 3] = [
        &|result| result.service.name == name,
        &|result| {
            result.service.name.eq_ignore_ascii_case(name)
                || result.traced_as.iter().any(|traced| traced == name)
        },
        &|result| result.service.name.to_lowercase().contains(&lower_case),
    ];
    let found = readings.into_iter().map(|is_meant| {
        (0..coverage.services.len()).filter(|&at| is_meant(&coverage.services[at])).collect()
    });
    found.into_iter().find(|found: &Vec<_>| !found.is_empty()).unwrap_or_default()
}

/// The endpoints of these services that `path` names: as their template, as a concrete path that
/// they serve, or as their RPC method, destination or field. Without a method, each method's is found.
pub(super) fn endpoints(
    coverage: &Coverage,
    services: &[usize],
    method: Option<&str>,
    path: &str,
) -> Vec<(usize, Topic)> {
    let mut found = Vec::new();
    for &position in services {
        let service = &coverage.services[position];
        let fitting = endpoints_of(coverage, service).filter_map(|(endpoint, topic)| {
            Some((rank(endpoint, service, method, path)?, endpoint.address.method(), topic))
        });
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_key(|&(rank, ..)| rank);
        let mut methods = Vec::new();
        for (_, own_method, topic) in fitting {
            if methods.is_empty() || method.is_none() && !methods.contains(&own_method) {
                methods.push(own_method);
                found.push((position, topic));
            }
        }
    }
    found
}

/// Every endpoint of a service, counted or excluded.
pub(super) fn endpoints_of<'a>(
    coverage: &'a Coverage,
    service: &'a ServiceCoverage,
) -> impl Iterator<Item = (&'a Endpoint, Topic)> {
    let counted = coverage.endpoints.iter().map(|result| &result.endpoint);
    let excluded = coverage.excluded.iter().map(|excluded| &excluded.endpoint);
    (counted.zip((0..).map(Topic::Endpoint)).chain(excluded.zip((0..).map(Topic::Excluded))))
        .filter(|(endpoint, _)| endpoint.service == service.service.name)
}

/// How well a question fits an endpoint, if it does at all. The lowest rank is the best.
fn rank(
    endpoint: &Endpoint,
    service: &ServiceCoverage,
    method: Option<&str>,
    path: &str,
) -> Option<impl Ord + Copy + use<>> {
    let is_own_method = method.is_none_or(|method| method == endpoint.address.method());
    let Some(route) = endpoint.address.http() else {
        let is_named = endpoint.address.path() == path.trim_start_matches('/');
        return (is_own_method && is_named).then_some(None);
    };
    let is_declared = route.path.identity() == PathTemplate::identity_of(path);
    let serves = || prefix_before(&route.path, &RequestPath::parse(path), service) == Some(None);
    let closeness =
        if is_own_method { 0 } else { route.method.rank_for(Method::parse(method?)?)? };
    (is_declared || serves()).then_some(Some((!is_declared, route.path.specificity(), closeness)))
}

/// Whether `request` fits `template`, and then the unknown prefix that must come off first, if any.
#[expect(clippy::option_option, reason = "no fit, a fit, or a fit after a prefix")]
pub(super) fn prefix_before(
    template: &PathTemplate,
    request: &RequestPath<'_>,
    service: &ServiceCoverage,
) -> Option<Option<String>> {
    let segments = request.segments();
    let prefix =
        |length: usize| segments[..length].iter().flat_map(|part| ["/", part]).collect::<String>();
    let fitting = (0..=segments.len()).filter(|&length| template.matches(&segments[length..]));
    let prefixes: Vec<_> = fitting.map(prefix).collect();
    if prefixes.iter().any(|prefix| prefix.is_empty() || *prefix == service.service.base_path) {
        return Some(None);
    }
    prefixes.into_iter().next().filter(|_| template.has_literal()).map(Some)
}

/// The error for a word that could mean any of `names`.
pub(super) fn ambiguous(what: &str, word: &str, names: Vec<String>) -> Error {
    let message = format!("several {what} have `{word}` in their names{}", details(names));
    Error::new(Slug::NoSuchTopic, message, "give the whole name")
}

/// The error for a name that is none of `names`.
pub(super) fn not_found<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let help = nearest(name, names)
        .map_or(format!("`spancov report --full` lists each {kind}"), |near| {
            format!("did you mean `{near}`?")
        });
    Error::new(Slug::NoSuchTopic, format!("there is no {kind} `{name}`"), help)
}
