//! The frameworks that choose an endpoint otherwise than annotated controllers do.

use expect_test::expect;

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
