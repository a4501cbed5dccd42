//! Requests that come from access logs: whole seconds, no links, and perhaps no place for a tag.

use expect_test::expect;
use model::{GatewayRoute, Rewrite, Time};

use crate::fixture::{Case, case};

const SYSTEM: &str = "orders GET /orders\norders GET /ping\nstock GET /items\nstock GET /ping";

#[test]
fn a_second_that_two_tests_share_is_neither_tests() {
    let logged = case(SYSTEM, "orders GET /orders 200 at=5 log=common").tests("a 0 5\nb 5 9");
    let logged = logged.with(|case| {
        let (tests, border) = (&mut case.tests.as_mut().unwrap().tests, Time::from_millis(5500));
        (tests[0].windows[0].end, tests[1].windows[0].start) = (border, border);
    });
    let coverage = logged.measure(2).unwrap();
    let tests = coverage.tests.iter().map(|test| (test.ratio.covered, test.ambiguous));
    assert_eq!(tests.collect::<Vec<_>>(), [(0, 1); 2]);
    assert_eq!((coverage.suite.covered, coverage.coarse), (1, false));
}

#[test]
fn a_line_with_no_place_for_a_tag_goes_by_time_among_tagged_ones() {
    let measure = |format| {
        let spans = format!(
            "orders GET /orders 200 at=1 log=combined test=a
             stock GET /items 200 at=1 log={format}
             stock GET /ping 200 at=60 log={format}"
        );
        let reported = case(SYSTEM, &spans).tests("a 0 5");
        (reported.covered(), reported.warnings().join(" "), case(SYSTEM, &spans).covered())
    };
    let (covered, warnings, without_reports) = measure("common");
    assert_eq!(
        [covered, warnings, without_reports],
        ["/orders /items", "", "/orders /items /ping"]
    );
    let (covered, warnings, without_reports) = measure("combined");
    assert_eq!([covered, warnings, without_reports], ["/orders", "untagged-log-lines", "/orders"]);
}

#[test]
fn a_logged_call_shows_no_loss_and_a_log_is_not_sampled() {
    let spans = "orders GET http://stock/items 200 kind=client log=istio
                 stock GET /items 200 log=istio";
    let logged =
        case(SYSTEM, spans).declared("stock", |service| service.sampling = Some("a tenth".into()));
    logged.check(expect![[r"
        stock GET /items x1
        orders -> stock x1
        set aside not-a-request x1
    "]]);
}

fn behind_gateway(spans: &str) -> Case<'_> {
    let route = |service: &str| GatewayRoute {
        host: service.into(),
        paths: vec![format!("/{service}/**")],
        rewrites: vec![Rewrite::Strip { segments: 1 }],
        ..GatewayRoute::default()
    };
    case(SYSTEM, spans).declared("door", |door| {
        (door.gateway, door.routes) = (true, vec![route("orders"), route("stock")]);
    })
}

#[test]
fn a_gateways_log_reaches_the_services_that_have_none_through_its_routes() {
    for gateway in ["door", model::UNNAMED_GATEWAY] {
        let spans = format!(
            "{gateway} GET /stock/ping 200 log=combined
             {gateway} GET /stock/items 500 log=combined
             {gateway} GET /items 200 log=combined
             {gateway} GET /orders/orders 200 log=combined
             orders GET /orders 200 log=combined"
        );
        let logged = behind_gateway(&spans);
        let coverage = logged.measure(2).unwrap();
        let hits =
            coverage.endpoints.iter().map(|result| (result.traffic.hits, result.inferred_hits));
        assert_eq!(hits.collect::<Vec<_>>(), [(1, 0), (0, 0), (0, 0), (1, 1)], "{gateway}");
        assert_eq!(logged.warnings(), ["gateway-log-only"]);
        assert_eq!(logged.service("stock", |setup| setup.traced = false).warnings(), [""; 0]);
    }
}

#[test]
fn without_routes_a_path_counts_only_where_it_fits_one_service_and_is_in_doubt() {
    let logged =
        case(SYSTEM, "(gateway) GET /items 200 log=combined\n(gateway) GET /ping 200 log=combined");
    assert_eq!(logged.covered(), "/items");
    assert_eq!(logged.warnings(), ["gateway-log-only", "unknown-gateway-routes"]);
}

#[test]
fn a_service_with_both_a_log_and_spans_is_in_doubt() {
    let both = "orders GET /orders 200 log=common\norders GET /orders 200";
    assert_eq!(case(SYSTEM, both).warnings(), ["logged-and-traced"]);
    let one_each = "orders GET /orders 200 log=common\nstock GET /items 200";
    assert_eq!(case(SYSTEM, one_each).warnings(), [""; 0]);
}
