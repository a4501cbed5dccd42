//! From a request to its endpoint.

use expect_test::expect;
use matcher::Exclusion;
use model::Counting;

use crate::fixture::case;

#[test]
fn the_method_is_matched_before_the_most_specific_path() {
    case(
        "shop GET /users/me\nshop GET /users/{name}\nshop DELETE /users/{name}\nshop GET /users/**",
        "shop GET /users/me 200\nshop DELETE /users/me 204\nshop GET /users/a/b 200",
    )
    .check(expect![[r"
        shop GET /users/** x1
        shop GET /users/me x1
        shop DELETE /users/{name} x1
    "]]);
}

#[test]
fn head_covers_get_and_options_only_itself() {
    case(
        "shop GET /a\nshop ANY /a\nshop OPTIONS /b",
        "shop HEAD /a 200\nshop OPTIONS /a 200\nshop OPTIONS /b 200\nshop PROPFIND /a 200",
    )
    .check(expect![[r"
        shop ANY /a x1
        shop GET /a x1
        shop OPTIONS /b x1
        set aside preflight x1
    "]]);
}

#[test]
fn a_span_s_name_beats_the_path_unless_the_path_contradicts_it() {
    case(
        "shop GET /a/{x}\nshop GET /a/new\nshop GET /b\nshop GET /c",
        "shop GET /a/new 200 named=/a/{other}\nshop GET /c 200 named=/b",
    )
    .check(expect![[r"
        shop GET /a/{x} x1
        shop GET /c x1
    "]]);
}

#[test]
fn a_route_sees_through_an_unknown_prefix_but_not_past_a_sibling_path() {
    case(
        "shop GET /orders/{id}\nshop GET /**\nshop GET /items\nshop GET /v2/items",
        "shop GET /ctx/orders/1 200 route=/orders/{id}\nshop GET /v2/items 200 named=/items",
    )
    .check(expect![[r"
        shop GET /orders/{id} x1
        shop GET /v2/items x1
    "]]);
}

#[test]
fn the_base_path_may_or_may_not_be_recorded() {
    case(
        "shop GET /orders/{id}\nshop GET /",
        "shop GET /orders/orders/1 200
         shop GET - 200 route=/orders/orders/{id}
         shop GET - 200 route=/orders/{id}
         shop GET /orders/1 200
         shop GET /orders/1 404
         shop GET /orders 200 route=/orders",
    )
    .service("shop", |shop| shop.base_path = Some("orders/".into()))
    .check(expect![[r"
        shop GET / x1
        shop GET /orders/{id} x4
        unmatched shop GET /orders/1 no-such-endpoint x1
        set aside no-such-endpoint x1
    "]]);
}

#[test]
fn leniency_counts_unless_the_answer_was_404() {
    case(
        "shop GET /cars\nshop GET /vans\nshop GET /bikes/",
        "shop GET /cars/ 200
         shop GET //cars 200
         shop GET /vans/ 404
         shop GET - 404 named=/vans/
         shop GET /bikes/ 404",
    )
    .check(expect![[r"
        shop GET /bikes x1 ErrorOnly
        shop GET /cars x2
        unmatched shop GET /vans/ no-such-endpoint x2
        set aside no-such-endpoint x2
    "]]);
}

#[test]
fn a_value_of_the_wrong_type_is_no_hit_unless_the_request_succeeded() {
    case(
        "shop GET /int/{n} n:int\nshop GET /id/{id} id:Optional<java.util.UUID>\nshop GET /size/{s} s:Size|S|XL",
        "shop GET /int/undefined 400
         shop GET /int/2147483648 500
         shop GET /int/0x1F 404
         shop GET /id/7 400
         shop GET /id/latest 200
         shop GET /size/XL 500
         shop GET /size/M 400",
    )
    .check(expect![[r"
        shop GET /id/{id} x1
        shop GET /int/{n} x1 ErrorOnly
        shop GET /size/{s} x1 ErrorOnly
        unmatched shop GET /id/7 type-mismatch x1
        unmatched shop GET /int/9999999999 type-mismatch x1
        unmatched shop GET /int/undefined type-mismatch x1
        unmatched shop GET /size/M type-mismatch x1
        set aside type-mismatch x4
    "]]);
}

#[test]
fn the_handler_decides_where_nothing_else_can() {
    case(
        "shop GET /a handler=x.Pages.first\nshop GET /b handler=x.Pages.second\nshop GET /c handler=x.Pages.second",
        "shop - - 200 handler=Pages.first
         shop GET - 200 handler=first
         shop GET /other 200 handler=first
         shop GET - 200 handler=Pages.second",
    )
    .check(expect![[r"
        shop GET /a x2
        unmatched shop GET (unknown) ambiguous-endpoint x1
        unmatched shop GET /other no-such-endpoint x1
        set aside ambiguous-endpoint x1
        set aside no-such-endpoint x1
    "]]);
}

#[test]
fn infrastructure_is_in_no_figure_even_where_a_variable_would_take_it() {
    case(
        "shop GET /{a}/{b}\nshop GET /health",
        "shop GET /actuator/health 200\nshop GET /app.js 200\nshop GET /health 200",
    )
    .check(expect![[r"
        shop GET /health x1
        set aside infrastructure x2
    "]]);
}

#[test]
fn an_unmatched_path_holds_no_secret() {
    case("shop GET /a", "shop GET /a 200\nshop GET http://me:pw@shop/b;session=1?token=2 404")
        .check(expect![[r"
        shop GET /a x1
        unmatched shop GET /b no-such-endpoint x1
        set aside no-such-endpoint x1
    "]]);
}

#[test]
fn errors_cover_with_a_flag_unless_only_success_counts() {
    let errors = || {
        case(
            "shop GET /denied\nshop GET /broken\nshop GET /mixed",
            "shop GET /denied 401\nshop GET /denied 403\nshop GET /broken 401\nshop GET /broken 500
             shop GET /mixed 500\nshop GET /mixed 200",
        )
        .tests("t 0 1")
    };
    errors().with(|case| case.scope.count = Counting::Any).check(expect![[r"
        shop GET /broken x2 ErrorOnly
        shop GET /denied x2 DeniedOnly
        shop GET /mixed x2
        test t 3/3 by Window
    "]]);
    errors().with(|case| case.scope.count = Counting::Success).check(expect![[r"
        shop GET /broken x1 ErrorOnly uncovered
        shop GET /denied x0 TurnedAway uncovered
        shop GET /mixed x2
        test t 1/3 by Window
        set aside turned-away x3
    "]]);
}

#[test]
fn an_exclusion_needs_all_its_keys_and_its_variables_match_only_variables() {
    let rule = |service: &str, method, path: &str| Exclusion {
        service: service.parse().ok(),
        method,
        path: path.parse().ok(),
        ..Exclusion::default()
    };
    case(
        "shop GET /a/welcome\nshop POST /a/welcome\nshop GET /u/{name}\nshop GET /u/me\nold GET /x",
        "shop GET /a/welcome 200\nshop GET /u/me 200",
    )
    .service("old", |old| old.deployed = false)
    .with(|case| {
        case.setup.exclusions = vec![
            rule("sh*", Some("GET"), "/**/welcome"),
            rule("shop", None, "/u/{id}"),
            rule("shop", None, "/nothing"),
        ];
    })
    .check(expect![[r#"
        shop GET /u/me x1
        excluded old GET /x: not deployed
        excluded shop GET /a/welcome: service = "sh*", method = "GET", path = "/**/welcome"
        excluded shop GET /u/{name}: service = "shop", path = "/u/{id}"
        set aside excluded x1
        notice unused-exclusion
    "#]]);
}

#[test]
fn an_exclusion_can_name_a_label_or_an_annotation() {
    let label = |label: &str| Exclusion { label: Some(label.into()), ..Exclusion::default() };
    let annotation = Some("@io.swagger.Hidden".into());
    case(
        "shop GET /a label=profile:dev\nshop GET /b label=deprecated\nshop GET /c @Hidden\nshop GET /d label=health",
        "shop GET /d 200",
    )
    .with(|case| {
        case.setup.exclusions = vec![
            label("profile:prod"),
            label("profile"),
            label("Deprecated"),
            Exclusion { annotation, ..Exclusion::default() },
        ];
    })
    .check(expect![[r#"
        shop GET /d x1
        excluded shop GET /a: label = "profile"
        excluded shop GET /b: label = "Deprecated"
        excluded shop GET /c: annotation = "@io.swagger.Hidden"
        notice unused-exclusion
    "#]]);
}
