//! The frameworks that choose an endpoint otherwise than annotated controllers do.

use expect_test::expect;
use model::{HttpRules, Language, PathTemplate, Precedence, TrailingSlash};

use crate::fixture::case;

#[test]
fn the_first_functional_route_wins_and_takes_no_head() {
    case(
        "shop GET /a/{x} order=0\nshop GET /a/new order=1\nshop GET /a/old\n\
         shop GET /b/new late=2\nshop GET /b/{x}",
        "shop GET /a/new 200\nshop GET /a/old 200\nshop HEAD /a/1 404\nshop GET /b/new 200",
    )
    .check(expect![[r"
        shop GET /a/{x} x2
        shop GET /b/{x} x1
        unmatched shop HEAD /a/1 no-such-endpoint x1
        set aside no-such-endpoint x1
    "]]);
}

#[test]
fn jax_rs_picks_the_resource_then_the_path_then_the_method() {
    case(
        r"shop GET /files/{path:.+}/raw resource=/files
          shop GET /u/{name} resource=/u
          shop DELETE /u/{name} resource=/u
          shop GET /u/{id:\d+} resource=/u
          shop GET /{any}/settings resource=/",
        "shop GET /files/a/b/raw 200\nshop GET /u/7/ 404\nshop DELETE /u/7 405\nshop GET /u/settings 200",
    )
    .check(expect![[r"
        shop GET /files/{path:.+}/raw x1
        shop GET /u/{id:\d+} x1 ErrorOnly
        shop GET /u/{name} x1
        unmatched shop DELETE /u/7 no-such-endpoint x1
        set aside no-such-endpoint x1
    "]]);
}

#[test]
fn a_generic_route_of_data_rest_leaves_the_choice_to_the_path() {
    case(
        "shop GET /api/books/{id} base=/api\nshop GET /api/books/search/cheap base=/api\n\
         shop GET /api/books/{id}/author base=/api\nshop GET /api/{a}/{b}",
        "shop GET /api/books/7 200 route=/api/{repository}/{id}
         shop GET - 200 route=/api/{repository}/search/{search}
         shop GET - 200 route=/api/books/{id}/{property}
         shop GET /api/profile 200",
    )
    .check(expect![[r"
        shop GET /api/books/search/cheap x1
        shop GET /api/books/{id} x1
        shop GET /api/books/{id}/author x1
        set aside infrastructure x1
    "]]);
}

/// The paths that `spans` cover in a service `shop` with these rules.
fn covered(rules: &HttpRules, endpoints: &str, spans: &str) -> String {
    case(endpoints, spans).declared("shop", |shop| shop.http = rules.clone()).covered()
}

#[test]
fn each_framework_has_its_own_precedence() {
    let (routes, request) = ("shop GET /a/{x}/{y}\nshop GET /{x}/b/c", "shop GET /a/b/c 200");
    let with = |precedence| HttpRules { precedence, ..HttpRules::default() };
    assert_eq!(covered(&with(Precedence::FewestVariables), routes, request), "/{x}/b/c");
    assert_eq!(covered(&with(Precedence::LiteralFirst), routes, request), "/a/{x}/{y}");
    let ordered = "shop GET /{*all} place=0\nshop GET /a/b/c place=1";
    assert_eq!(covered(&with(Precedence::Declared), ordered, request), "/{*all}");
    let typed = "shop GET /a/{name}\nshop GET /a/{id:[0-9]+}";
    let spans = "shop GET /a/7 200 route=/a/<int:id>";
    assert_eq!(covered(&with(Precedence::LiteralFirst), typed, spans), "/a/{id:[0-9]+}");
}

#[test]
fn letter_case_and_head_follow_the_framework() {
    let (routes, spans) = (
        "shop GET /Books/{id}\nshop GET /shelves",
        "shop GET /bOOks/7 200\nshop HEAD /shelves 200",
    );
    assert_eq!(covered(&HttpRules::default(), routes, spans), "/shelves");
    let rules = HttpRules { ignore_case: true, get_refuses_head: true, ..HttpRules::default() };
    assert_eq!(covered(&rules, routes, spans), "/Books/{id}");
}

#[test]
fn a_trailing_slash_follows_the_framework() {
    let with = |trailing_slash| HttpRules { trailing_slash, ..HttpRules::default() };
    let (route, redirected) = ("shop GET /books/ redirects", "shop GET /books 308");
    assert_eq!(covered(&with(TrailingSlash::Redirected), route, redirected), "");
    assert_eq!(covered(&with(TrailingSlash::Redirected), route, "shop GET /books/ 302"), "/books");
    assert_eq!(covered(&with(TrailingSlash::Ignored), route, "shop GET /books 404"), "/books");
    assert_eq!(covered(&with(TrailingSlash::Refused), route, "shop GET /books 404"), "");
}

#[test]
fn a_framework_s_own_page_is_not_a_variable_s_value() {
    let rules = HttpRules {
        builtin_paths: vec![PathTemplate::parse("/manual").unwrap()],
        ..HttpRules::default()
    };
    assert_eq!(covered(&rules, "shop GET /{page}", "shop GET /manual 200"), "");
    assert_eq!(covered(&rules, "shop GET /manual", "shop GET /manual 200"), "/manual");
}

#[test]
fn an_optional_variable_may_be_left_out() {
    let spans = "shop GET /a 200 route=/a/:id?\nshop GET /a/7 200 route=/a{/:id}\nshop GET /a 200";
    case("shop GET /a/{id?}", spans).check(expect!["shop GET /a/{id?} x3\n"]);
}

#[test]
fn a_conventional_route_leaves_the_choice_to_the_path() {
    let route = "route={controller=Home}/{action=Index}/{id?}";
    let spans = ["/ 200", "/home 200", "/Cart/Add/7 404", "/cart/add 200"]
        .map(|request| format!("shop GET {request} {route}"));
    case(
        "shop GET /Home/Index also=/,/Home\nshop GET /Cart/Add also=/Cart/Add/{id}",
        &spans.join("\n"),
    )
    .declared("shop", |shop| shop.http.ignore_case = true)
    .check(expect![[r"
            shop GET /Cart/Add x2
            shop GET /Home/Index x2
        "]]);
}

#[test]
fn the_route_of_a_razor_page_or_of_a_versioned_controller_is_no_missing_endpoint() {
    case(
        "shop GET / also=/Index\nshop GET /Parcels also=/Parcels/Index\nshop GET /api/v1/items",
        "shop GET / 200 route=/Index
         shop GET /parcels/index 200 route=Parcels/Index
         shop GET /api/v1/items 200 route=api/v{version:apiVersion}/items",
    )
    .check(expect![[r"
        shop GET / x1
        shop GET /Parcels x1
        shop GET /api/v1/items x1
    "]]);
}

#[test]
fn a_value_converts_by_the_rules_of_its_language() {
    let covered = |request| {
        case("shop GET /a/{id} id:int", request)
            .declared("shop", |shop| shop.language = Some(Language::Python))
            .covered()
    };
    assert_eq!(covered("shop GET /a/x 422"), "");
    assert_eq!(covered("shop GET /a/99999999999 422"), "/a/{id}");
}
