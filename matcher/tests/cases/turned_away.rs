//! A request that never reached its handler covers nothing.

use expect_test::expect;
use model::{Counting, Seen};

use crate::fixture::case;

fn is_covered(endpoint: &str, spans: &str) -> bool {
    let coverage = case(endpoint, spans).measure(1).unwrap();
    assert_eq!(
        coverage.endpoints[0].covered,
        coverage.endpoints[0].turned_away.is_none(),
        "{spans}"
    );
    coverage.endpoints[0].covered
}

#[test]
fn the_status_tells_a_filter_s_answer_from_the_handler_s() {
    for status in [401, 403, 405, 406, 407, 415, 429, 301, 302, 303, 307, 308] {
        assert!(!is_covered("shop GET /a", &format!("shop GET /a {status} route=/a")));
    }
    for status in [200, 304, 400, 404, 409, 500, 503] {
        assert!(is_covered("shop GET /a", &format!("shop GET /a {status} route=/a")));
    }
}

#[test]
fn a_404_is_the_router_s_for_head_and_under_another_route() {
    for span in [
        "HEAD /a/1 404",
        "GET /a/1 404 route=/**",
        "GET /a/1 404 route=/a",
        "GET /a/1 404 route=/error",
    ] {
        assert!(!is_covered("shop GET /a/{id}", &format!("shop {span}")));
    }
    for span in ["GET /a/1 404", "GET /a/1 404 named=/a/1", "GET /a/1 404 route=/a/:id"] {
        assert!(is_covered("shop GET /a/{id}", &format!("shop {span}")));
    }
}

#[test]
fn a_proxy_s_503_counts_only_with_the_application_s_span_under_it() {
    let proxy = "shop GET /a 503 trace=1 id=1 by=proxy";
    assert!(!is_covered("shop GET /a", proxy));
    assert!(is_covered("shop GET /a", &format!("{proxy}\nshop GET /a 503 trace=1 id=2 parent=1")));
}

#[test]
fn a_span_that_names_the_handler_proves_that_it_ran_unless_binding_failed() {
    let with_controller = |status: u16, more: &str| {
        let controller = "shop - - - trace=1 id=2 parent=1 kind=internal handler=Pages.a";
        let spans = format!("shop GET /a {status} trace=1 id=1\n{controller} {more}");
        is_covered("shop GET /a handler=Pages.a", &spans)
    };
    assert!([302, 405, 429].into_iter().all(|status| with_controller(status, "")));
    assert!([401, 403, 415].into_iter().all(|status| !with_controller(status, "")));
    assert!(!with_controller(
        400,
        "threw=org.springframework.web.bind.MethodArgumentNotValidException"
    ));
    assert!(with_controller(400, "threw=shop.OutOfStockException"));
}

#[test]
fn a_redirect_is_the_handler_s_by_its_work_or_its_code_unless_the_login_page_follows() {
    let redirect = "shop GET /a 302 at=1 trace=1 id=1 agent=ours";
    let then = |more: &str| format!("{redirect}\n{more}");
    assert!(is_covered(
        "shop GET /a",
        &then("shop - - - trace=1 id=2 parent=1 kind=client work=yes")
    ));
    assert!(is_covered("shop GET /a redirects", redirect));
    assert!(is_covered("shop GET /a status=302", redirect));
    let login_after_icon =
        "shop GET /favicon.ico 404 at=2 agent=ours\nshop GET /login 200 at=3 agent=ours";
    assert!(!is_covered("shop GET /a redirects", &then(login_after_icon)));
    assert!(is_covered("shop GET /a redirects", &then("shop GET /login 200 at=2 agent=theirs")));
    let login_later = "shop GET /home 200 at=2 agent=ours\nshop GET /login 200 at=3 agent=ours";
    assert!(is_covered("shop GET /a redirects", &then(login_later)));
}

#[test]
fn in_a_service_with_a_login_a_redirect_that_nothing_explains_is_in_doubt() {
    let behind_login = |spans| {
        case("shop GET /a redirects", spans)
            .declared("shop", |shop| shop.login_paths = vec!["/enter".into()])
    };
    assert_eq!(behind_login("shop GET /a 302").covered(), "/a");
    assert_eq!(behind_login("shop GET /a 302").warnings(), ["doubtful-redirects"]);
    assert_eq!(behind_login("shop GET /a 302\nshop GET /a 200").warnings(), [""; 0]);
    let sent_to_login = behind_login("shop GET /a 302\nshop GET /enter 200 at=1 route=/enter");
    assert_eq!((sent_to_login.covered(), sent_to_login.warnings()), (String::new(), vec![]));
}

#[test]
fn a_turned_away_request_keeps_its_test_and_its_status_and_counts_under_any() {
    let denied = || case("shop GET /a status=200 status=401", "shop GET /a 401 test=anonymous");
    denied().check(expect![[r"
        shop GET /a x0 TurnedAway uncovered
        test anonymous 0/1 by Tag
        set aside turned-away x1
    "]]);
    let result = denied().measure(1).unwrap().endpoints.remove(0);
    let turned_away = result.turned_away.unwrap();
    assert_eq!((turned_away.tests.iter().collect(), turned_away.statuses["401"]), (vec![0], 1));
    assert_eq!(result.declared_statuses.into_values().collect::<Vec<_>>(), [Seen::No, Seen::Yes]);
    assert_eq!(denied().with(|case| case.scope.count = Counting::Any).covered(), "/a");
}
