//! The route that a framework recorded, against the concrete path.

use expect_test::expect;

use crate::fixture::case;

#[test]
fn a_route_in_any_syntax_wins_over_the_path() {
    for route in ["/books/:id", "books/<int:id>", "/Books/{id:int}", "^books/(?P<pk>[^/]+)$"] {
        let spans = format!("shop GET /books/new 200 route={route}");
        assert_eq!(
            case("shop GET /books/new\nshop GET /books/{n}", &spans).covered(),
            "/books/{n}"
        );
    }
    let system = "shop GET /offers\nshop GET /pages/{slug}";
    assert_eq!(case(system, "shop GET /pages/promo 200 route=/offers").covered(), "/offers");
    assert_eq!(case(system, "shop GET /OFFERS 200 route=/offers").covered(), "/offers");
}

#[test]
fn a_mount_point_a_catch_all_and_a_generic_route_leave_the_choice_to_the_path() {
    let system = "shop GET /\nshop GET /books\nshop GET /books/{id}\nshop GET /{a}/{b}/{c}";
    for route in ["/books", "/", "/*", "/books/*", "{controller}/{action}/{id?}", "books"] {
        let spans = format!("shop GET /books/7 200 route={route}");
        let found = case(system, &spans);
        assert_eq!((found.covered(), found.warnings()), ("/books/{id}".into(), vec![]), "{route}");
    }
}

#[test]
fn a_document_writes_the_rest_of_a_path_as_one_variable() {
    for route in ["/files/*rest", "/files/{rest:path}", "/files/*", "/files/{rest}"] {
        let spans = format!("shop GET /files/a/b 200 route={route}");
        assert_eq!(case("shop GET /files/{name}", &spans).covered(), "/files/{name}", "{route}");
    }
    let servlet = "shop GET /files/a/b 200 route=/files/*";
    assert_eq!(case("shop GET /files/{name} handler=Files.one", servlet).covered(), "");
}

#[test]
fn a_route_that_the_inventory_lacks_does_not_cover_a_catch_all() {
    let found = case(
        "shop GET /**\nshop GET /a",
        "shop GET /a 200\nshop GET /carts/7 200 route=/carts/{id}",
    );
    assert_eq!(
        (found.covered(), found.warnings()),
        ("/a".into(), vec!["unlisted-endpoints".into()])
    );
}

#[test]
fn a_forward_covers_both_handlers_once_however_it_is_traced() {
    let system = "shop GET /home handler=P.home\nshop GET /old handler=P.old forwards=/home";
    for spans in [
        "shop GET /old 200 route=/old",
        "shop GET /old 200 route=/home",
        "shop GET /old 200 trace=1 id=1\nshop GET /home 200 trace=1 id=2 parent=1",
        "shop GET /old 200 trace=1 id=1 route=/home
         shop - - - trace=1 id=2 parent=1 kind=internal handler=P.old
         shop - - - trace=1 id=3 parent=1 kind=internal handler=P.home at=1",
    ] {
        let coverage = case(system, spans).measure(1).unwrap();
        let hits: Vec<_> = coverage.endpoints.iter().map(|result| result.traffic.hits).collect();
        assert_eq!(hits, [1, 1], "{spans}");
    }
    assert_eq!(case(system, "shop GET /old 401 route=/old").covered(), "");
}

#[test]
fn an_error_dispatch_covers_the_error_handler_whatever_the_status() {
    case(
        "shop ANY /error errors handler=Errors.show\nshop GET /boom\nshop GET /closed",
        "shop POST /boom 405 route=/error
         shop GET /boom 500 route=/error
         shop GET /closed 401 trace=1 id=1
         shop GET /error 401 trace=1 id=2 parent=1
         shop GET /nowhere 404 trace=2 id=1
         shop - - - trace=2 id=2 parent=1 kind=internal handler=Errors.show",
    )
    .check(expect![[r"
        shop GET /boom x1 ErrorOnly
        shop GET /closed x0 TurnedAway uncovered
        shop ANY /error x4
        set aside nested x1
        set aside not-a-request x1
    "]]);
}

#[test]
fn a_form_s_post_is_handled_as_the_method_that_it_names() {
    let system = "shop POST /items/{id} handler=I.save\nshop DELETE /items/{id} handler=I.drop\n\
                  shop PUT /notes/{id}\nshop PUT /tags/{id}\nshop DELETE /tags/{id}";
    let spans = "shop POST /items/5 200 query=_method=delete
                 shop POST /items/5 200 trace=1 id=1
                 shop - - - trace=1 id=2 parent=1 kind=internal handler=I.drop
                 shop POST /notes/5 200 route=/notes/{id}
                 shop POST /notes/5 405
                 shop POST /tags/5 200";
    case(system, spans)
        .declared("shop", |shop| shop.method_parameter = Some("_method".into()))
        .check(expect![[r"
        shop DELETE /items/{id} x2
        shop PUT /notes/{id} x1
        unmatched shop POST /notes/5 no-such-endpoint x1
        unmatched shop POST /tags/5 ambiguous-endpoint x1
        set aside ambiguous-endpoint x1
        set aside no-such-endpoint x1
        set aside not-a-request x1
    "]]);
    let without_filter =
        case(system, "shop POST /items/5 200 query=_method=delete").measure(1).unwrap();
    assert_eq!(without_filter.endpoints.iter().position(|result| result.covered), Some(1));
}
