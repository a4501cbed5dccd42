//! What the sources declare, beside what the traces show.

use expect_test::expect;
use model::{CallSite, GatewayRoute, Method, OpenCall, Rewrite, Service};

use crate::fixture::{Case, case};

const ENDPOINTS: &str = "
    shop GET /cart
    stock GET /items/{sku}
    stock POST /items
    stock GET /internal/old
    mail POST /letters";

/// `shop` calls three endpoints, and `gate` forwards `/api/items/**` to `stock`.
fn declared(spans: &str) -> Case<'_> {
    case(ENDPOINTS, spans).with(|case| {
        let call = |method, url: &str| {
            OpenCall::new(
                "shop",
                CallSite { sends: Some(method), url: url.into(), ..CallSite::default() },
            )
        };
        case.inventory.unknown_calls = vec![
            call(Method::Get, "http://stock/items/{}"),
            call(Method::Post, "http://stock/items"),
            call(Method::Post, "http://postman/letters"),
        ];
        let route = GatewayRoute {
            host: "stock".into(),
            paths: vec!["/api/items/**".into()],
            rewrites: vec![Rewrite::Strip { segments: 1 }],
            ..GatewayRoute::default()
        };
        case.inventory.services =
            vec![Service { gateway: true, routes: vec![route], ..Service::named("gate") }];
    })
}

#[test]
fn a_pair_is_covered_only_by_its_own_caller() {
    let spans = "
        shop GET /cart 200 trace=a id=1
        stock GET /items/7 200 trace=a id=2 parent=1
        stock POST /items 200";
    let case = declared(spans).service("mail", |mail| mail.aliases = vec!["postman".into()]);
    let coverage = case.measure(1).unwrap();
    let pairs = &coverage.dependencies.pairs;
    let pairs: Vec<_> = pairs.iter().map(|pair| (pair.address.path(), pair.covered)).collect();
    assert_eq!(pairs, [("/letters", false), ("/items", false), ("/items/{sku}", true)]);
    assert_eq!(coverage.dependencies.ratio.to_string(), "1/3");
    let edges = coverage.edges.iter().map(|e| (&*e.from, &*e.to, e.traffic.hits, e.declared));
    let expected =
        [("gate", "stock", 0, true), ("shop", "mail", 0, true), ("shop", "stock", 1, true)];
    assert_eq!(edges.collect::<Vec<_>>(), expected);
}

#[test]
fn what_no_call_route_or_request_reaches_may_be_removed() {
    let case = declared("shop GET /cart 200").with(|case| case.inventory.unknown_calls.clear());
    let candidates = case.measure(1).unwrap().removal_candidates;
    let paths: Vec<_> = candidates.iter().map(|candidate| candidate.address.path()).collect();
    assert_eq!(paths, ["/letters", "/internal/old"]);
}

#[test]
fn what_only_other_people_or_production_reach_is_no_candidate_for_removal() {
    let measure = |spans, tagged_only| {
        let case = declared(spans).with(|case| {
            case.inventory.unknown_calls.clear();
            case.scope.tagged_only = tagged_only;
        });
        case.measure(1).unwrap()
    };
    let mut coverage = measure("shop GET /cart 200 test=a\nmail POST /letters 200", true);
    let paths: Vec<_> =
        coverage.removal_candidates.iter().map(|candidate| candidate.address.path()).collect();
    assert_eq!(paths, ["/internal/old"]);
    let production = measure("stock GET /internal/old 200", false);
    matcher::add_reference(&mut coverage, "production", &production);
    assert_eq!(coverage.removal_candidates, []);
}

#[test]
fn a_forwarded_request_is_inferred_once_whichever_spans_show_it() {
    let spans = "
        gate GET /api/items/1 200 trace=a id=1
        gate GET /api/items/2 200 trace=b id=1
        gate GET http://stock/items/2 200 trace=b id=2 parent=1 kind=client
        gate GET /api/items/3 200 trace=c id=1
        gate GET http://10.0.0.7:80/items/3 200 trace=c id=2 parent=1 kind=client
        gate POST /api/items 404 trace=d id=1
        gate POST /api/items 200 trace=e id=1
        gate POST http://10.0.0.7:80/items 503 trace=e id=2 parent=1 kind=client";
    let case = declared(spans).with(|case| case.inventory.unknown_calls.clear());
    case.service("stock", |stock| stock.traced = false).check(expect![[r"
        stock GET /items/{sku} x3 inferred
        gate -> stock x3
        set aside gateway x4
        set aside not-a-request x1
    "]]);
}
