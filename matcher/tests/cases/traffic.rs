//! Other people's traffic.

use expect_test::expect;

use crate::fixture::case;

const PAGES: &str = "shop GET /a\nshop GET /b\nshop GET /c\nshop GET /d/{id}";

#[test]
fn tagged_coverage_stands_beside_the_total_or_alone() {
    let spans = "shop GET /a 200 test=t\nshop GET /b 200\nshop GET /c 200 at=50 test=(setup)";
    let shared = || case(PAGES, spans).tests("t 0 10");
    let coverage = shared().measure(1).unwrap();
    assert_eq!((coverage.suite.covered, coverage.tagged.unwrap().covered), (3, 2));
    shared().with(|case| case.scope.tagged_only = true).check(expect![[r"
        shop GET /a x1
        shop GET /c x1
        test t 1/4 by Tag
        set aside untagged x1
    "]]);
}

#[test]
fn the_tests_of_another_run_are_not_ours() {
    let spans =
        "shop GET /a 200 test=t run=1\nshop GET /b 200 test=theirs run=2\nshop GET /c 200 run=1";
    case(PAGES, spans).with(|case| case.scope.run = Some("1")).check(expect![[r"
        shop GET /a x1
        shop GET /c x1
        test t 1/4 by Tag
        set aside other-run x1
    "]]);
    assert_eq!(case(PAGES, spans).measure(1).unwrap().notices[0].code, "several-runs");
}

#[test]
fn a_filter_keeps_whole_traces_and_the_tags_of_others_do_not_undo_all() {
    case(
        PAGES,
        "shop GET /a 200 trace=1 id=1 env=ours\nshop GET /b 200 trace=1 id=2\nshop GET /c 200 test=theirs",
    )
    .with(|case| case.scope.filtered = true)
    .check(expect![[r"
        shop GET /a x1
        shop GET /b x1
        set aside filtered x1
    "]]);
}

#[test]
fn background_is_told_by_what_sets_it_off() {
    case(
        PAGES,
        "jobs - - - trace=1 id=1 kind=internal name=Sweep.run
         shop GET /b 200 trace=1 id=2 parent=1
         shop GET /a 200
         edge GET /d/8 200 trace=2 id=1
         shop GET /d/8 200 trace=2 id=2 parent=1
         edge GET /d/9 200 trace=3 id=1 test=t
         shop GET /d/9 200 trace=3 id=2 parent=1",
    )
    .tests("t 0 10")
    .with(|case| {
        case.idle = "jobs - - - trace=1 id=1 kind=internal name=Sweep.run
                     shop GET /a 200 trace=1 id=2 parent=1
                     edge GET /d/7 200 trace=2 id=1
                     shop GET /d/7 200 trace=2 id=2 parent=1
                     shop GET /a 200 test=earlier";
    })
    .check(expect![[r"
        shop GET /a x1
        shop GET /d/{id} x1
        test t 2/4 by Tag
        edge -> shop x1
        set aside background x3
        set aside gateway x1
        set aside not-a-request x1
    "]]);
}

#[test]
fn an_option_that_leaves_nothing_is_an_error() {
    case(PAGES, "shop GET /a 200").with(|case| case.scope.tagged_only = true).check(expect![[r"
        all-set-aside: no request counts: 1 of 1 are set aside as untagged
        send test ids with the requests (docs/test-ids.md), or leave out --tagged-only
    "]]);
}
