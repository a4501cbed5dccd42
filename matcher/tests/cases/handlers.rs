//! Handlers that share an endpoint each get a verdict.

use model::{
    ApiVersioning,
    Seen::{self, No, Unknown, Yes},
};

use crate::fixture::case;

/// The verdicts on handlers with these conditions, after `request`.
fn verdicts(endpoint: &str, conditions: &[&str], request: &str) -> Vec<Seen> {
    let handler =
        |(number, conditions)| format!("shop {endpoint} handler=C.h{number} {conditions}");
    let system = conditions.iter().enumerate().map(handler).collect::<Vec<_>>().join("\n");
    let versioning = ApiVersioning {
        header: Some("API-Version".into()),
        path_segment: Some(1),
        ..ApiVersioning::default()
    };
    let shop =
        case(&system, request).declared("shop", |shop| shop.api_versioning = Some(versioning));
    shop.measure(1).unwrap().endpoints.remove(0).handlers_ran
}

#[test]
fn the_query_decides_among_parameters() {
    let by_query = |query: &str| {
        let handlers = ["if=params=title", "if=params=by=year", ""];
        verdicts("GET /find", &handlers, &format!("shop GET /find 200 {query}"))
    };
    assert_eq!(by_query("query=title=x"), [Yes, No, No]);
    assert_eq!(by_query("query=by=year&title=x"), [No, Yes, No]);
    assert_eq!(by_query("query=by=name"), [No, No, Yes]);
    assert_eq!(by_query(""), [Unknown; 3]);
}

#[test]
fn a_form_s_fields_are_not_in_the_query() {
    let handlers = ["if=params=save", "if=params=!save"];
    assert_eq!(verdicts("POST /a", &handlers, "shop POST /a 200 query="), [Unknown; 2]);
    assert_eq!(verdicts("POST /a", &handlers, "shop POST /a 200 query=save"), [Yes, No]);
}

#[test]
fn captured_headers_decide_among_media_types() {
    let by_accept = |header: &str| {
        let handlers = ["if=produces=text/csv", "if=produces=application/json"];
        verdicts("GET /a", &handlers, &format!("shop GET /a 200 {header}"))
    };
    assert_eq!(by_accept("header=accept:text/csv"), [Yes, No]);
    assert_eq!(by_accept("header=accept:application/*,text/html"), [No, Yes]);
    assert_eq!(by_accept("header=accept:*/*"), [Unknown; 2]);
    assert_eq!(by_accept(""), [Unknown; 2]);
}

#[test]
fn the_highest_version_that_is_not_above_the_request_s_wins() {
    let handlers = ["if=version=1", "if=version=2", "if=version=3+"];
    let by_header =
        |header: &str| verdicts("GET /a", &handlers, &format!("shop GET /a 200 {header}"));
    assert_eq!(by_header("header=api-version:1.0"), [Yes, No, No]);
    assert_eq!(by_header("header=api-version:4.2"), [No, No, Yes]);
    assert_eq!(by_header(""), [Unknown; 3]);
    assert_eq!(verdicts("GET /api/{v}/a", &handlers, "shop GET /api/v2/a 200"), [No, Yes, No]);
}

#[test]
fn a_span_that_names_the_handler_settles_it() {
    let spans =
        "shop GET /a 200 trace=1 id=1\nshop - - - trace=1 id=2 parent=1 kind=internal handler=C.h1";
    assert_eq!(verdicts("GET /a", &["if=headers=X-A", "if=headers=X-B"], spans), [No, Yes]);
}

#[test]
fn the_metric_counts_the_handlers_that_are_shown_to_have_run() {
    let system =
        "shop GET /a handler=C.x if=params=x\nshop GET /a handler=C.y if=params=y\nshop GET /b";
    let figure = |spans| case(system, spans).measure(1).unwrap().depth.handlers.to_string();
    assert_eq!(figure("shop GET /a 200 query=x\nshop GET /b 200"), "2/3");
    assert_eq!(figure("shop GET /a 200\nshop GET /b 200"), "1/3");
    // Spring answers 400 where no handler's parameters are there.
    assert_eq!(case(system, "shop GET /a 400 query=z").covered(), "");
}
