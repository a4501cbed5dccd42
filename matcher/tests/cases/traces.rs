//! From the spans of a trace to its requests and edges.

use expect_test::expect;

use crate::fixture::case;

const SYSTEM: &str = "shop GET /cart\nshop GET /view\nstock GET /levels";

#[test]
fn one_hit_for_each_request_on_the_side_that_served_it() {
    case(
        SYSTEM,
        "shop GET /cart 200 trace=1 id=1
         shop GET /cart 200 trace=1 id=1
         shop - - - trace=1 id=2 parent=1 kind=internal
         shop GET /cart 200 trace=1 id=3 parent=2
         shop GET http://stock/levels 200 trace=1 id=4 parent=3 kind=client
         stock GET http://shop/levels 200 trace=1 id=5 parent=4
         shop GET http://shop/cart 200 trace=1 id=6 parent=3 kind=client
         shop GET /cart 200 trace=1 id=7 parent=6",
    )
    .check(expect![[r"
        shop GET /cart x2
        stock GET /levels x1
        shop -> stock x1
        set aside duplicate x1
        set aside nested x1
        set aside not-a-request x3
    "]]);
}

#[test]
fn a_sidecar_and_an_error_page_fold_but_a_forward_runs_two_handlers() {
    case(
        SYSTEM,
        "stock.prod GET /levels 500 trace=1 id=1
         stock GET /levels - trace=1 id=2 parent=1
         stock GET /error 500 trace=1 id=3 parent=2
         shop GET /cart 200 trace=2 id=1
         shop GET /view 200 trace=2 id=2 parent=1",
    )
    .check(expect![[r"
        shop GET /cart x1
        shop GET /view x1
        stock GET /levels x1 ErrorOnly
        set aside nested x2
    "]]);
}

#[test]
fn a_client_and_its_server_may_share_an_id() {
    case(
        SYSTEM,
        "shop GET /cart 200 trace=1 id=1
         shop GET /view 200 trace=1 id=2 parent=1 kind=client
         shop GET /view 200 trace=1 id=2 parent=1
         shop GET /levels 200 trace=1 id=3 parent=2 kind=client
         stock GET /levels 200 trace=1 id=3 parent=2",
    )
    .check(expect![[r"
        shop GET /cart x1
        shop GET /view x1
        stock GET /levels x1
        shop -> stock x1
        set aside not-a-request x2
    "]]);
}

#[test]
fn a_missing_method_comes_from_the_client_or_the_controller_span() {
    case(
        "stock GET /a handler=C.get\nstock PUT /a handler=C.put\nstock POST /a handler=C.post",
        "stock PUT - - trace=1 id=1 kind=client
         stock - - - trace=1 id=2 parent=1 route=/a
         stock - - - trace=2 id=1 route=/a
         stock - - - trace=2 id=2 parent=1 kind=internal handler=C.post
         stock - - - trace=3 id=1 route=/a",
    )
    .check(expect![[r"
        stock POST /a x1
        stock PUT /a x1
        unmatched stock ? /a ambiguous-endpoint x1
        set aside ambiguous-endpoint x1
        set aside not-a-request x2
    "]]);
}

#[test]
fn parents_in_a_cycle_and_spans_without_ids_lose_no_request() {
    case(
        SYSTEM,
        "shop - - - trace=1 id=1 parent=2 kind=internal
         shop - - - trace=1 id=2 parent=1 kind=internal
         shop GET /cart 200 trace=1 id=3 parent=2
         shop GET /view 200 trace=2 id=1 parent=1
         stock GET /levels 200 trace= id=
         stock GET /levels 200 trace= id=",
    )
    .check(expect![[r"
        shop GET /cart x1
        shop GET /view x1
        stock GET /levels x2
        set aside not-a-request x2
        warning missing-spans (Low): spans are missing, so the figure may be too low: no parent came for 1 span (1 in `shop`)
    "]]);
}

#[test]
fn a_service_without_an_agent_is_judged_by_successful_calls_each_once() {
    case(
        "shop GET /cart\nstock GET /levels\nstock GET /other",
        "shop GET /cart 200 trace=1 id=1
         shop GET http://stock/levels 200 trace=1 id=2 parent=1 kind=client
         shop GET http://stock.prod.svc.cluster.local:80/levels 200 trace=1 id=3 parent=2 kind=client
         shop GET http://stock/other 503 trace=1 id=4 parent=1 kind=client
         shop GET http://stock.vendor.com/other 200 trace=1 id=5 parent=1 kind=client",
    )
    .service("stock", |stock| stock.traced = false)
    .check(expect![[r"
        shop GET /cart x1
        stock GET /levels x1 inferred
        shop -> stock x2
        set aside not-a-request x3
    "]]);
}

#[test]
fn a_gateway_counts_only_its_own_controllers() {
    case(
        "edge GET /fallback\nshop GET /cart",
        "edge GET /cart 200 trace=1 id=1\nshop GET /cart 200 trace=1 id=2 parent=1\nedge GET /fallback 200",
    )
    .service("edge", |edge| edge.gateway = Some(true))
    .check(expect![[r"
        edge GET /fallback x1
        shop GET /cart x1
        edge -> shop x1
        set aside gateway x1
    "]]);
}

#[test]
fn the_list_of_unmatched_paths_is_cut_and_the_count_is_not() {
    // Numbers would be masked, and make one row.
    let word = |number: u32| -> String {
        let letter = |digit: u32| char::from_u32(u32::from('a') + digit).unwrap();
        [number / 676, number / 26 % 26, number % 26].into_iter().map(letter).collect()
    };
    let spans: Vec<_> =
        (0..1500).map(|number| format!("shop GET /gone/{} 404", word(number))).collect();
    let coverage = case(SYSTEM, &spans.join("\n")).measure(3).unwrap();
    assert_eq!(coverage.unmatched.len(), 1000);
    assert_eq!(coverage.unmatched_truncated, ["shop"]);
    assert_eq!(coverage.spans.set_aside["no-such-endpoint"], 1500);
}

#[test]
fn two_tracers_spans_of_one_request_are_one_hit_and_a_repeated_request_is_two() {
    let hits = |tracers: &[&str]| {
        let span = |(id, by)| format!("shop GET /cart 200 trace=1 id=a{id} parent=9 by={by}");
        let spans: Vec<_> = tracers.iter().enumerate().map(span).collect();
        case(SYSTEM, &spans.join("\n")).measure(1).unwrap().spans.hits
    };
    assert_eq!(hits(&["webflux", "mvc"]), 1);
    assert_eq!(hits(&["mvc", "mvc"]), 2);
    assert_eq!(hits(&["webflux", "mvc", "webflux", "mvc"]), 2);
    assert_eq!(hits(&["webflux", "webflux", "mvc", "mvc"]), 2);
}

#[test]
fn one_call_has_two_requests_only_if_it_was_sent_again() {
    let hits = |second_at: u32| {
        let spans = format!(
            "edge GET http://shop/cart 200 trace=1 id=1 kind=client
             shop GET /cart 200 trace=1 id=2 parent=1
             shop GET /cart 200 trace=1 id=3 parent=1 at={second_at}"
        );
        case(SYSTEM, &spans).measure(1).unwrap().spans.hits
    };
    assert_eq!([hits(0), hits(1)], [1, 2]);
}

#[test]
fn the_parts_of_a_span_are_one_request() {
    case(
        SYSTEM,
        "shop GET /cart - trace=1 id=1
         shop - - 500 trace=1 id=1 kind=internal test=t
         shop GET - 200 trace=2 id=1 test=t
         shop GET /view - trace=2 id=1 kind=internal",
    )
    .check(expect![[r"
        shop GET /cart x1 ErrorOnly
        shop GET /view x1
        test t 2/3 by Tag
        set aside duplicate x2
    "]]);
}

#[test]
fn a_trace_id_that_was_cut_to_64_bits_is_the_same_trace() {
    case(
        SYSTEM,
        "shop GET /cart 200 trace=a0000000000000007 id=1 test=t
         stock GET /levels 200 trace=7 id=2 parent=1
         shop GET /view 200 trace=a0000000000000008 id=1 test=u
         shop GET /cart 200 trace=b0000000000000008 id=1",
    )
    .check(expect![[r"
        shop GET /cart x1
        shop GET /view x1
        stock GET /levels x1
        test t 2/3 by Tag
        test u 1/3 by Tag
        shop -> stock x1
        set aside untagged x1
    "]]);
}
