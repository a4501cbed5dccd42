//! Spans that never came: lost, sampled away, or of a service with no agent.

use expect_test::expect;
use model::Tracing;

use crate::fixture::case;

const SYSTEM: &str = "shop GET /cart\nstock GET /early\nstock GET /late";
const CART: &str = "shop GET /cart 200 trace=1 id=1";

fn call(id: u32, url: &str, status: u16) -> String {
    format!("shop GET {url} {status} trace=1 id={id} parent=1 kind=client")
}

#[test]
fn an_answered_call_without_its_server_span_is_a_loss() {
    let spans = |url, status| format!("stock GET /early 200\n{CART}\n{}", call(2, url, status));
    case(SYSTEM, &spans("http://stock/late", 200)).check(expect![[r"
        shop GET /cart x1
        stock GET /early x1
        shop -> stock x1
        set aside not-a-request x1
        warning missing-spans (Low): spans are missing, so the figure may be too low: no server span came for 1 of 1 answered call (1 in `stock`)
    "]]);
    for (url, status) in [
        ("http://stock/late", 503),
        ("http://stock/actuator/health", 200),
        ("https://vendor.example.org/late", 200),
    ] {
        assert_eq!(case(SYSTEM, &spans(url, status)).warnings(), [""; 0], "{url}");
    }
}

#[test]
fn other_calls_show_whose_address_it_is() {
    let spans = [
        CART,
        &call(2, "http://10.0.0.7:4711/early", 200),
        "stock GET /early 200 trace=1 id=3 parent=2",
        &call(4, "http://10.0.0.7:4711/late", 200),
    ];
    assert_eq!(case(SYSTEM, &spans.join("\n")).warnings(), ["missing-spans"]);
}

#[test]
fn a_missing_parent_is_a_loss_except_at_the_entrance() {
    let cut_off = format!("{CART} test=t\nstock GET /late 200 trace=1 id=3 parent=2");
    assert_eq!(case(SYSTEM, &cut_off).warnings(), ["missing-spans"]);
    assert_eq!(case(SYSTEM, &cut_off).covered(), "/cart /late");
    assert_eq!(case(SYSTEM, "shop GET /cart 200 parent=9").warnings(), [""; 0]);
}

#[test]
fn a_silent_service_is_judged_by_calls_to_its_name_or_to_its_port_and_path() {
    let calling = |url| {
        let spans = format!("{CART}\n{}", call(2, url, 200));
        let called = case(SYSTEM, &spans).declared("stock", |stock| stock.port = Some(8082));
        (called.covered(), called.warnings())
    };
    for url in ["http://stock/late", "http://10.0.0.7:8082/late", "http://localhost:8082/late"] {
        assert_eq!(calling(url), ("/cart /late".into(), vec!["silent-service".into()]), "{url}");
    }
    for url in [
        "http://10.0.0.7:8083/late",
        "http://10.0.0.7:8082/other",
        "http://api.vendor.example:8082/late",
    ] {
        assert_eq!(calling(url), ("/cart".into(), vec![]), "{url}");
    }
}

#[test]
fn a_service_that_no_test_called_differs_from_one_that_was_never_heard() {
    let tracing = |more: &str| {
        let spans = format!("{CART} at=1\n{more}");
        case(SYSTEM, &spans).tests("t 0 10").measure(1).unwrap().services[1].tracing
    };
    assert_eq!(tracing(""), Tracing::NoTracesSeen);
    assert_eq!(tracing("stock GET /early 200 at=50"), Tracing::NotCalled);
    assert_eq!(tracing("stock GET /early 200 at=5"), Tracing::Traced);
}

#[test]
fn sampling_in_the_sources_is_a_warning_until_the_user_says_otherwise() {
    let sampled = || {
        case(SYSTEM, CART).declared("shop", |shop| shop.sampling = Some("the rate is 0.1".into()))
    };
    assert_eq!(sampled().warnings(), ["sampling-configured"]);
    assert_eq!(sampled().service("shop", |shop| shop.sampled = false).warnings(), [""; 0]);
}
