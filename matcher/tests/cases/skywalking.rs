//! What SkyWalking's component ids and relation names show. `by=1` is Tomcat's plugin, `by=14`
//! that of Spring MVC, and `by=67` that of WebFlux.

use crate::fixture::case;

const LOANS: &str = "
    loans GET /loans @RestController
    loans GET /admin @RestController
    loans GET /jersey resource=/jersey";

#[test]
fn a_containers_span_beside_those_of_mvc_shows_that_a_filter_answered() {
    let filtered = "loans GET /admin 200 by=1 \n loans GET /jersey 200 by=1";
    let with_mvc = format!("{filtered} \n loans GET /loans 200 by=14");
    assert_eq!(case(LOANS, &with_mvc).covered(), "/jersey /loans");
    // Without the plugin, every span is the container's.
    assert_eq!(case(LOANS, filtered).covered(), "/admin /jersey");
}

#[test]
fn a_span_of_mvc_shows_that_the_handler_itself_answered() {
    for (status, covered) in [(429, "/admin /loans"), (302, "/admin /loans"), (403, "/loans")] {
        let spans = format!("loans GET /admin {status} by=14 \n loans GET /loans 200 by=14");
        assert_eq!(case(LOANS, &spans).covered(), covered, "{status}");
    }
}

#[test]
fn endpoints_that_the_agent_cannot_see_are_marked_until_a_span_shows_that_it_can() {
    let endpoints = "
        web GET /a
        web GET /a.html
        web GET /b.html
        web GET /cards order=0";
    let untraceable = |spans: &str| {
        let coverage = case(endpoints, spans).measure(2).unwrap();
        let marked = coverage.endpoints.iter().filter(|result| result.untraceable);
        let paths: Vec<_> = marked.map(|result| result.endpoint.address.path()).collect();
        let warns = coverage.warnings.iter().any(|warning| warning.code == "untraceable-endpoints");
        assert_eq!(warns, !paths.is_empty());
        paths.join(" ")
    };
    assert_eq!(untraceable("web GET /a 200 by=14"), "/a.html /b.html /cards");
    assert_eq!(untraceable("web GET /a 200 by=67"), "/a.html /b.html");
    assert_eq!(untraceable("web GET /a.html 200 by=67"), "");
    assert_eq!(untraceable("web GET /a 200 by=io.opentelemetry.tomcat"), "");
}

#[test]
fn a_relations_name_covers_an_endpoint_only_if_it_can_mean_no_other() {
    let long = format!("/{}", "x".repeat(150));
    let cut = &long[..146];
    let endpoints = format!(
        "loans GET /ping
         loans GET /v2/totals
         loans GET /v1/sums
         loans GET /v2/sums
         loans GET /history handler=Loans.history
         loans GET /archive handler=Loans.history
         loans GET /books/search
         loans GET /books/{{isbn}}
         loans GET /shelves/top
         loans GET {long}/year
         loans PUT {long}/year
         loans PUT {long}/month"
    );
    let year = format!("{long}/year");
    for (method, route, component, covered) in [
        ("GET", "/${loans.base}/totals", 14, "/v2/totals"),
        ("GET", "/${loans.base}/sums", 14, ""),
        ("GET", "/v1/${name:sums}", 14, "/v1/sums"),
        // MVC names a handler by its first path, and the container by the one that was asked for.
        ("GET", "/history", 14, ""),
        ("GET", "/history", 1, "/history"),
        ("GET", "/books/{var}", 1, ""),
        ("GET", "/shelves/{var}", 1, "/shelves/top"),
        ("GET", cut, 14, &year),
        ("PUT", cut, 14, ""),
    ] {
        let rows = format!(
            "loans GET - - named=/ping bucket=60
             loans {method} - - named={route} name={method}:{route} by={component} bucket=60"
        );
        let coverage = case(&endpoints, &rows).measure(2).unwrap();
        let hit = coverage.endpoints.iter().filter(|result| result.covered);
        let hit = hit.map(|result| result.endpoint.address.path()).filter(|path| *path != "/ping");
        assert_eq!(hit.collect::<String>(), covered, "{method} {route}");
        assert_eq!(coverage.unmatched.len(), usize::from(covered.is_empty()), "{method} {route}");
    }
}
