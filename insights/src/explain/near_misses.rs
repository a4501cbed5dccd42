//! The requests that nearly counted for an endpoint, each with the way to make it count.

use model::{
    Coverage, Endpoint, EndpointCoverage, Method, Reason, RequestPath, ServiceCoverage, Slug,
    Tracing, Unmatched, Warning, counted, table_header,
};

use super::find::prefix_before;

/// A hint for a service that sent no span.
pub(super) fn silence(service: &ServiceCoverage) -> Option<Warning> {
    let name = &service.service.name;
    let help = format!(
        "if tests do call it, attach an agent, add its traced name to `aliases`, or count its callers' spans instead:\n{}\ntraced = false",
        table_header(name)
    );
    (service.tracing == Tracing::NoTracesSeen)
        .then(|| Warning::new(Slug::NoTracesSeen, format!("`{name}` sent no span at all"), help))
}

/// The requests that nearly counted for an endpoint.
pub(super) fn near(
    coverage: &Coverage,
    service: &ServiceCoverage,
    result: &EndpointCoverage,
) -> Vec<Warning> {
    let endpoint = &result.endpoint;
    let name = endpoint.address.to_string();
    let mut found: Vec<_> = coverage
        .unmatched
        .iter()
        .filter_map(|miss| near_request(miss, endpoint, service))
        .collect();
    if result.outside_tests > 0 {
        let message =
            format!("{name}: {} outside every test", counted(result.outside_tests, "request"));
        let help =
            "if a test sent them, check its times (--tests-zone, --clock-offset), or send test ids";
        found.push(set_aside(Reason::OutsideTests.slug(), message, help));
    }
    for (slug, &count) in &result.set_aside {
        let meaning = Reason::meaning(slug).unwrap_or_default();
        let help = if slug == Reason::Untagged.slug() {
            "if a test sent them, have that client send the test's id too, or give --count-untagged"
        } else {
            "see the options for other people's traffic in `spancov report --help`"
        };
        found.push(set_aside(
            slug,
            format!("{name}: {} set aside ({meaning})", counted(count, "request")),
            help,
        ));
    }
    if result.covered {
        return found;
    }
    if result.traffic.hits > 0 {
        let message = format!(
            "{name}: {}, and only errors came back",
            counted(result.traffic.hits, "request")
        );
        found.push(Warning::new(
            Slug::ErrorOnly,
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
        found.push(Warning::new(
            Slug::OtherMethod,
            message,
            "each method is an endpoint of its own",
        ));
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
    let message = |cause: &str| {
        let requests = counted(miss.hits, "request");
        format!("{}: {requests} to {} {} {cause}", endpoint.address, miss.method, miss.path)
    };
    let (code, cause, help) = match (own, same_method, &prefix) {
        (false, true, _) if route.path.has_literal() => (
            Slug::OtherService,
            format!("went to a service traced as `{}`", miss.service),
            format!(
                "if that is this service, add to spancov.toml:\n{header}\naliases = [{}]{base_path}",
                model::quoted(&miss.service)
            ),
        ),
        (true, true, Some(prefix)) => (
            Slug::BasePath,
            format!("would fit without `{prefix}`"),
            format!(
                "if that is the service's base path, add to spancov.toml:\n{header}{base_path}"
            ),
        ),
        (true, false, None) => (
            Slug::OtherMethod,
            "had another method".into(),
            "check the method that the test sends".into(),
        ),
        (true, true, None) => {
            let cause = Reason::meaning(&miss.reason)
                .filter(|_| miss.reason != Reason::NoSuchEndpoint.slug());
            let cause = cause.unwrap_or(
                "it differs from the route in a trailing slash, and was answered with 404",
            );
            let message = message(&format!("did not count: {cause}"));
            return Some(set_aside(&miss.reason, message, "check the path that the test sends"));
        }
        _ => return None,
    };
    Some(Warning::new(code, message(&cause), help))
}

/// A near miss that is named for the reason for which its requests were set aside.
fn set_aside(reason: &str, message: String, help: &str) -> Warning {
    Warning { code: reason.to_owned(), bias: None, message, help: help.to_owned() }
}
