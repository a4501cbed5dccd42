//! Finds what a question is about, and the requests that nearly counted for it.

use model::{
    Coverage, Endpoint, EndpointCoverage, Explanation, Method, PathTemplate, Reason, RequestPath,
    ServiceCoverage, Topic, Tracing, Unmatched, Warning,
};

use matcher::nearest;
use model::{Address, details, table_header};

use crate::Error;

/// The service of that name, or one of its endpoints, by its template or by a path that it serves.
pub fn explain_service<'a>(
    coverage: &'a Coverage,
    name: &str,
    endpoint: Option<(&str, &str)>,
) -> Result<Vec<Explanation<'a>>, Error> {
    let goes_by_it = |one: &ServiceCoverage| {
        one.service.name.eq_ignore_ascii_case(name)
            || one.traced_as.iter().any(|traced| traced == name)
    };
    let exact = coverage.services.iter().position(|one| one.service.name == name);
    let Some(position) = exact.or_else(|| coverage.services.iter().position(goes_by_it)) else {
        let names = coverage.services.iter().map(|one| one.service.name.as_str());
        return Err(not_found("service", name, names));
    };
    let service = &coverage.services[position];
    let topic = match endpoint {
        Some((method, path)) => find_endpoint(coverage, service, method, path)?,
        None => Topic::Service(position),
    };
    let mut near_misses = Vec::from_iter(silence(service));
    match topic {
        Topic::Endpoint(at) => near_misses.extend(near(coverage, service, &coverage.endpoints[at])),
        Topic::Service(_) => {
            let own = coverage
                .endpoints
                .iter()
                .filter(|one| one.endpoint.service == service.service.name);
            near_misses.extend(
                own.filter(|one| !one.covered).flat_map(|one| near(coverage, service, one)),
            );
        }
        Topic::Excluded(_) | Topic::Test(_) => near_misses.clear(),
    }
    Ok(vec![Explanation { coverage, topic, near_misses }])
}

/// Each test of that id or, failing that, the one whose id holds it.
pub fn explain_test<'a>(coverage: &'a Coverage, id: &str) -> Result<Vec<Explanation<'a>>, Error> {
    let those = |wanted: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..coverage.tests.len()).filter(|&at| wanted(&coverage.tests[at].id)).collect()
    };
    let (mut found, holding) = (those(&|other| other == id), those(&|other| other.contains(id)));
    match (found.is_empty(), holding.len()) {
        (true, 0) => {
            return Err(not_found("test", id, coverage.tests.iter().map(|test| test.id.as_str())));
        }
        (true, 1) => found = holding,
        (true, _) => {
            let ids = holding.iter().map(|&at| coverage.tests[at].id.clone());
            let message =
                format!("several tests have `{id}` in their ids{}", details(ids.collect()));
            return Err(Error::new("no-such-topic", message, "give the whole id"));
        }
        (false, _) => {}
    }
    Ok(found
        .into_iter()
        .map(|at| Explanation { coverage, topic: Topic::Test(at), near_misses: Vec::new() })
        .collect())
}

fn not_found<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
    let help = nearest(name, names).map_or(format!("the text report lists each {kind}"), |near| {
        format!("did you mean `{near}`?")
    });
    Error::new("no-such-topic", format!("there is no {kind} `{name}`"), help)
}

fn find_endpoint(
    coverage: &Coverage,
    service: &ServiceCoverage,
    method: &str,
    path: &str,
) -> Result<Topic, Error> {
    let counted =
        coverage.endpoints.iter().enumerate().map(|(at, one)| (&one.endpoint, Topic::Endpoint(at)));
    let excluded =
        coverage.excluded.iter().enumerate().map(|(at, one)| (&one.endpoint, Topic::Excluded(at)));
    let own: Vec<_> =
        counted.chain(excluded).filter(|(one, _)| one.service == service.service.name).collect();
    let (identity, request) = (PathTemplate::identity_of(path), RequestPath::parse(path));
    let address = Address::parse(method, path).ok();
    let ranked = own.iter().filter_map(|&(endpoint, topic)| {
        let Some(route) = endpoint.address.http() else {
            return (Some(&endpoint.address) == address.as_ref()).then_some((None, topic));
        };
        let declared = route.path.identity() == identity;
        let fits = declared
            || prefix_before(&route.path, &request, service).is_some_and(|prefix| prefix.is_none());
        let method = Method::parse(method)?;
        let rank = if route.method == method { 0 } else { route.method.rank_for(method)? };
        fits.then_some((Some((!declared, route.path.specificity(), rank)), topic))
    });
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, topic)| topic).ok_or_else(|| {
        let names: Vec<_> = own.iter().map(|(one, _)| one.address.to_string()).collect();
        not_found(
            &format!("endpoint of `{}`", service.service.name),
            &format!("{method} {path}"),
            names.iter().map(String::as_str),
        )
    })
}

/// Whether `request` fits `template`, and then the unknown prefix that must come off first, if any.
#[expect(clippy::option_option, reason = "no fit, a fit, or a fit after a prefix")]
fn prefix_before(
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

fn silence(service: &ServiceCoverage) -> Option<Warning> {
    let name = &service.service.name;
    let help = format!(
        "if tests do call it, attach an agent, add its traced name to `aliases`, or have it judged by its callers:\n{}\ntraced = false",
        table_header(name)
    );
    (service.tracing == Tracing::NoTracesSeen)
        .then(|| Warning::new("no-traces-seen", format!("`{name}` sent no span at all"), help))
}

fn near(coverage: &Coverage, service: &ServiceCoverage, one: &EndpointCoverage) -> Vec<Warning> {
    let endpoint = &one.endpoint;
    let name = endpoint.address.to_string();
    let mut found: Vec<_> = coverage
        .unmatched
        .iter()
        .filter_map(|miss| near_request(miss, endpoint, service))
        .collect();
    if one.outside_tests > 0 {
        let message = format!("{name}: {} outside every test", requests(one.outside_tests));
        let help =
            "if a test sent them, check its times (--tests-zone, --clock-offset), or send test ids";
        found.push(Warning::new(Reason::OutsideTests.slug(), message, help));
    }
    for (slug, &count) in &one.set_aside {
        let meaning = Reason::meaning(slug).unwrap_or_default();
        let help = if slug == Reason::Untagged.slug() {
            "if a test sent them, have that client send the test's id too, or give --count-untagged"
        } else {
            "see the options for other people's traffic in `spancov report --help`"
        };
        found.push(Warning::new(
            slug,
            format!("{name}: {} set aside ({meaning})", requests(count)),
            help,
        ));
    }
    if one.covered {
        return found;
    }
    if one.traffic.hits > 0 {
        let message = format!("{name}: {}, and only errors came back", requests(one.traffic.hits));
        found.push(Warning::new(
            "error-only",
            message,
            "test a request that succeeds, or count errors too:\n[gates]\ncount = \"handled\"",
        ));
    }
    let Some(route) = endpoint.address.http() else { return found };
    let identity = route.path.identity();
    let siblings = coverage
        .endpoints
        .iter()
        .filter(|other| other.covered && other.endpoint.service == endpoint.service);
    for other in siblings.filter(|other| other.endpoint.identity().2 == identity) {
        let message =
            format!("{name}: tests reach this path, but with {}", other.endpoint.address.method());
        found.push(Warning::new("other-method", message, "each method is an endpoint of its own"));
    }
    found
}

fn near_request(
    miss: &Unmatched,
    endpoint: &Endpoint,
    service: &ServiceCoverage,
) -> Option<Warning> {
    let own = miss.service == endpoint.service;
    if !own && miss.reason != Reason::UnknownService.slug() {
        return None;
    }
    let route = endpoint.address.http()?;
    let prefix = prefix_before(&route.path, &RequestPath::parse(&miss.path), service)?;
    let same_method =
        Method::parse(&miss.method).is_none_or(|method| route.method.rank_for(method).is_some());
    let header = table_header(&endpoint.service);
    let base_path = prefix
        .as_ref()
        .map(|prefix| format!("\nbase_path = {}", model::quoted(prefix)))
        .unwrap_or_default();
    let (code, cause, help) = match (own, same_method, &prefix) {
        (false, true, _) if route.path.has_literal() => (
            "other-service",
            format!("went to a service traced as `{}`", miss.service),
            format!(
                "if that is this service, add to spancov.toml:\n{header}\naliases = [{}]{base_path}",
                model::quoted(&miss.service)
            ),
        ),
        (true, true, Some(prefix)) => (
            "base-path",
            format!("would fit without `{prefix}`"),
            format!(
                "if that is the service's base path, add to spancov.toml:\n{header}{base_path}"
            ),
        ),
        (true, false, None) => (
            "other-method",
            "had another method".into(),
            "check the method that the test sends".into(),
        ),
        (true, true, None) => {
            let cause = Reason::meaning(&miss.reason)
                .filter(|_| miss.reason != Reason::NoSuchEndpoint.slug());
            let cause = cause.unwrap_or("fit only by leniency and was answered with 404");
            (
                miss.reason.as_str(),
                format!("did not count: {cause}"),
                "check the path that the test sends".into(),
            )
        }
        _ => return None,
    };
    let message = format!(
        "{} {}: {} to {} {} {cause}",
        route.method,
        route.path,
        requests(miss.hits),
        miss.method,
        miss.path
    );
    Some(Warning::new(code, message, help))
}

fn requests(count: u64) -> String {
    format!("{count} request{}", if count == 1 { "" } else { "s" })
}
