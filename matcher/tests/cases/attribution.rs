//! From a trace to its test.

use expect_test::expect;
use model::TraceId;

use crate::fixture::{case, seconds};

const PAGES: &str = "shop GET /a\nshop GET /b\nshop GET /c\nshop GET /d";

#[test]
fn a_window_holds_its_start_and_a_late_call_stays_with_its_trace() {
    case(
        PAGES,
        "shop GET /a 200 at=0 trace=1 id=1
         shop GET /b 200 at=15 trace=1 id=2 parent=1
         shop GET /c 200 at=10
         shop GET /d 200 at=20",
    )
    .tests("first 0 10\nsecond 10 20")
    .check(expect![[r"
        shop GET /a x1
        shop GET /b x1
        shop GET /c x1
        test first 2/4 by Window
        test second 1/4 by Window
        set aside outside-tests x1
    "]]);
}

#[test]
fn overlapping_windows_give_an_upper_bound_but_retries_do_not() {
    case(
        PAGES,
        "shop GET /a 200 at=1\nshop GET /a 200 at=7\nshop GET /b 200 at=7\nshop GET /c 200 at=31",
    )
    .tests("one 0 10\ntwo 5 15\nretried 30 32 31 35")
    .check(expect![[r"
            shop GET /a x2
            shop GET /b x1
            shop GET /c x1
            test one 1/4 up to 2 by Window
            test retried 1/4 by Window
            test two 0/4 up to 2 by Window
        "]]);
}

#[test]
fn a_tag_on_any_span_or_a_recorded_trace_id_beats_the_clock() {
    case(
        PAGES,
        "shop GET /a 200 at=1 trace=1 id=1
         shop - - - at=2 trace=1 id=2 parent=1 kind=internal test=late
         shop GET /b 200 at=1 test=unreported
         shop GET /c 200 at=1 trace=abc",
    )
    .tests("early 0 10\nlate 10 20")
    .with(|case| case.tests.as_mut().unwrap().tests[1].traces = vec![TraceId::parse("0ABC")])
    .check(expect![[r"
        shop GET /a x1
        shop GET /b x1
        shop GET /c x1
        test early 0/4 by Window
        test late 2/4 by Tag
        test unreported 1/4 by Tag
        set aside not-a-request x1
        warning unreported-tests (High): requests carry 1 test id that no test report has: `unreported`. Each counts as a test of its own, so the figure is too high if they are somebody else's
    "]]);
}

#[test]
fn windows_part_two_tests_of_one_name() {
    case(PAGES, "shop GET /a 200 at=11 test=T\nshop GET /b 200 at=25 test=T")
        .tests("api:T 0 10\nui:T 10 20")
        .check(expect![[r"
            shop GET /a x1
            shop GET /b x1
            test api:T 0/4 up to 1 by Tag
            test ui:T 1/4 up to 2 by Tag
        "]]);
}

#[test]
fn with_tags_alone_an_untagged_request_covers_nothing() {
    case(PAGES, "shop GET /a 200 test=t\nshop GET /b 200").check(expect![[r"
        shop GET /a x1
        test t 1/4 by Tag
        set aside untagged x1
    "]]);
}

#[test]
fn class_set_up_counts_for_the_suite_and_no_test() {
    case(PAGES, "shop GET /a 200 at=1\nshop GET /b 200 at=6")
        .tests("t 5 10")
        .with(|case| case.tests.as_mut().unwrap().setups = vec![seconds(0, 12)])
        .check(expect![[r"
            shop GET /a x1
            shop GET /b x1
            test t 1/4 by Window
        "]]);
}

#[test]
fn untimed_tests_need_a_range_and_then_have_no_figure_of_their_own() {
    let untimed = || case(PAGES, "shop GET /a 200 at=1\nshop GET /b 200 at=6").tests("t");
    assert_eq!(
        model::Diagnostic::code(&untimed().measure(1).unwrap_err()),
        model::Slug::UntimedTests
    );
    let ranged = untimed().with(|case| case.scope.range = Some(seconds(0, 5)));
    ranged.check(expect![[r"
        shop GET /a x1
        test t 0/4 by None
        set aside outside-tests x1
    "]]);
    assert_eq!(ranged.measure(1).unwrap().statistics.tests, None);
}

#[test]
fn a_bucket_belongs_to_every_window_that_it_overlaps() {
    let buckets = case(
        "shop GET /a\nstock GET /b/{id}",
        "shop GET - - at=0 bucket=60 route=/a
         stock GET - - at=60 bucket=60 route=/b/7 caller=shop
         shop GET - - at=120 bucket=60 route=/a",
    )
    .tests("one 50 70\ntwo 100 120");
    buckets.check(expect![[r"
        shop GET /a x1
        stock GET /b/{id} x1
        test one 1/2 up to 2 by Window
        test two 0/2 up to 1 by Window
        shop -> stock x1
        set aside outside-tests x1
    "]]);
    assert!(buckets.measure(1).unwrap().coarse);
}

#[test]
fn no_request_in_any_test_is_an_error_that_names_the_likely_cause() {
    case(PAGES, "shop GET /a 200 at=19805\nshop GET /b 200 at=19830").tests("t 0 40").check(expect![[r"
        no-spans-in-tests: no request among the 2 spans falls inside a test
          tests ran    1970-01-01T00:00:00Z to 1970-01-01T00:00:40Z  (the input)
          spans cover  1970-01-01T05:30:05Z to 1970-01-01T05:30:30Z  (the input)
        the ranges are 5 h 30 min apart, as a time zone would put them; --tests-zone sets the zone of test times that name none, and --traces-zone that of SkyWalking's time buckets
    "]]);
    let help = |spans| {
        let error = case(PAGES, spans).tests("t 1000 1040").measure(1).unwrap_err();
        model::Diagnostic::help(&error).unwrap()
    };
    assert!(help("shop GET /a 200 at=900").contains("not taken in the new ones yet"));
    assert!(help("shop GET /a 200 at=900000").contains("expired"));
    assert!(help("shop GET /a 200 at=1001 kind=client").contains("the services themselves"));
    assert!(help("").contains("send their traces there"));
}

#[test]
fn the_requests_of_a_traced_runner_share_a_trace_and_not_a_test() {
    case(
        PAGES,
        "runner - - - at=-1 trace=1 id=1 kind=internal
         shop GET /a 200 at=5 trace=1 id=2 parent=1
         runner - - - at=10 trace=1 id=3 parent=1 kind=internal test=second
         runner GET http://shop/b 200 at=25 trace=1 id=4 parent=3 kind=client
         shop GET /b 200 at=25 trace=1 id=5 parent=4
         shop GET /c 200 at=25 trace=1 id=6 parent=3 test=third",
    )
    .tests("first 0 10\nsecond 10 20\nthird 20 30")
    .check(expect![[r"
        shop GET /a x1
        shop GET /b x1
        shop GET /c x1
        test first 1/4 by Window
        test second 1/4 by Tag
        test third 1/4 by Tag
        runner -> shop x3
        set aside not-a-request x3
    "]]);
}

#[test]
fn a_job_that_works_for_several_tests_gives_each_its_own() {
    case(
        PAGES,
        "shop - - - trace=1 id=1 kind=internal
         shop GET /a 200 trace=1 id=2 parent=1 test=one
         shop GET /b 200 trace=1 id=3 parent=1 test=two
         shop GET /c 200 trace=1 id=4 parent=1",
    )
    .check(expect![[r"
        shop GET /a x1
        shop GET /b x1
        test one 1/4 by Tag
        test two 1/4 by Tag
        set aside not-a-request x1
        set aside scheduled-job x1
    "]]);
}

#[test]
fn a_tag_may_be_the_end_of_its_test_s_id() {
    case(PAGES, "shop GET /a 200 at=1 test=pays\nshop GET /b 200 at=11 test=CartTest#adds")
        .tests("shop.CartTest.pays 0 10\nshop.CartTest.adds 10 20\nshop.GiftTest.pays 20 30")
        .check(expect![[r"
            shop GET /a x1
            shop GET /b x1
            test shop.CartTest.adds 1/4 by Tag
            test shop.CartTest.pays 1/4 by Tag
            test shop.GiftTest.pays 0/4 by Window
        "]]);
}

#[test]
fn a_clock_that_is_off_is_noticed_and_a_stranger_after_the_tests_is_not_taken_for_one() {
    let warnings = |starts: &[i64]| {
        let spans: Vec<_> = starts.iter().map(|at| format!("shop GET /a 200 at={at}")).collect();
        let coverage =
            case(PAGES, &spans.join("\n")).tests("a 0 10\nb 10 20\nc 20 30\nd 30 40").measure(1);
        coverage.unwrap().warnings
    };
    assert_eq!(warnings(&[25, 35, 45, 55])[0].code, "clocks-differ");
    assert!(warnings(&[25, 35, 45, 55])[0].help.ends_with("clock_offset = \"20s\""));
    assert!(warnings(&[-15, -5, 5, 15])[0].help.ends_with("clock_offset = \"-20s\""));
    assert_eq!(warnings(&[5, 15, 25, 35, 43]), []);
    assert_eq!(warnings(&[-5, 15, 25, 35, 45, 55]), []);
}
