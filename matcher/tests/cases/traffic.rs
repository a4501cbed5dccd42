//! Other people's traffic.

use expect_test::expect;
use model::Diagnostic;

use crate::fixture::{case, seconds};

const PAGES: &str = "shop GET /a\nshop GET /b\nshop GET /c\nshop GET /d/{id}";

#[test]
fn a_test_that_tags_its_requests_gets_only_those() {
    let spans = "shop GET /a 200 at=1 test=tags\nshop GET /b 200 at=2\nshop GET /c 200 at=11";
    let shared = || case(PAGES, spans).tests("tags 0 10\nplain 10 20");
    shared().check(expect![[r"
        shop GET /a x1
        shop GET /c x1
        test plain 1/4 by Window
        test tags 1/4 by Tag
        set aside untagged x1
    "]]);
    assert_eq!(shared().measure(1).unwrap().endpoints[1].set_aside["untagged"], 1);
    assert_eq!(shared().with(|case| case.scope.count_untagged = true).covered(), "/a /b /c");
    assert_eq!(shared().with(|case| case.scope.tagged_only = true).covered(), "/a");
}

#[test]
fn a_set_up_that_tags_its_requests_gets_only_those_too() {
    let in_setup = |spans| {
        let shared = case(PAGES, spans).tests("t 5 10");
        shared.with(|case| case.tests.as_mut().unwrap().setups = vec![seconds(0, 12)]).covered()
    };
    assert_eq!(
        in_setup("shop GET /a 200 at=6 test=t\nshop GET /b 200 at=1\nshop GET /c 200 at=7"),
        "/a /b"
    );
    assert_eq!(in_setup("shop GET /a 200 at=2 test=(setup)\nshop GET /b 200 at=1"), "/a");
}

#[test]
fn a_scheduled_job_is_no_test_s() {
    let job = || {
        case(
            PAGES,
            "shop GET /a 200 at=1
             shop - - - at=2 trace=1 id=1 kind=internal name=Sweep.run
             shop GET /b 200 at=2 trace=1 id=2 parent=1 kind=client
             shop GET /b 200 at=2 trace=1 id=3 parent=2",
        )
        .tests("t 0 10")
    };
    job().check(expect![[r"
        shop GET /a x1
        test t 1/4 by Window
        set aside not-a-request x2
        set aside scheduled-job x1
    "]]);
    assert_eq!(job().with(|case| case.scope.count_untagged = true).covered(), "/a /b");
}

#[test]
fn with_this_run_s_id_a_request_is_ours_whatever_the_clocks_say() {
    case(
        PAGES,
        "shop GET /a 200 at=-9000 test=t run=1
         shop GET /b 200 at=1 test=t run=2
         shop GET /c 200 at=2 test=t
         shop GET /c 200 at=3 test=colleague
         shop GET /d/1 200 at=11 test=second-client",
    )
    .tests("t 0 10\nsecond-client 10 20")
    .with(|case| (case.scope.run, case.scope.range) = (Some("1"), Some(seconds(0, 20))))
    .check(expect![[r"
        shop GET /a x1
        shop GET /d/{id} x1
        test second-client 1/4 by Tag
        test t 1/4 by Tag
        set aside other-run x3
    "]]);
}

#[test]
fn the_reports_show_which_run_is_ours() {
    let spans = "shop GET /a 200 at=1 test=one run=ours
                 shop GET /a 200 at=11 test=two run=shard
                 shop GET /b 200 at=-30 test=one run=earlier
                 shop GET /c 200 at=5 test=other run=colleague";
    let shared = case(PAGES, spans).tests("one 0 10\ntwo 10 20");
    assert_eq!((shared.covered(), shared.warnings()), ("/a".into(), vec![]));
}

#[test]
fn two_runs_that_fit_one_window_are_in_doubt() {
    let spans = "shop GET /a 200 at=1 test=t run=1\nshop GET /b 200 at=2 test=t run=2";
    assert_eq!(case(PAGES, spans).tests("t 0 10").warnings(), ["several-runs"]);
    assert_eq!(case(PAGES, spans).tests("t 0 2 2 4").warnings(), [""; 0]);
}

#[test]
fn without_times_the_latest_run_of_the_same_tests_counts() {
    let repeated =
        case(PAGES, "shop GET /a 200 at=1 test=t run=1\nshop GET /b 200 at=900 test=t run=2");
    assert_eq!(
        (repeated.covered(), repeated.warnings()),
        ("/b".into(), vec!["runs-left-out".into()])
    );
    let a_day_apart = "shop GET /a 200 at=1 test=t\nshop GET /b 200 at=86400 test=t";
    assert_eq!(case(PAGES, a_day_apart).warnings(), ["several-runs"]);
}

#[test]
fn an_earlier_run_does_not_add_in_and_a_slow_clock_loses_nothing() {
    let covered = |spans| case(PAGES, spans).tests("t 0 10").covered();
    assert_eq!(covered("shop GET /a 200 at=1 test=t\nshop GET /b 200 at=-900 test=gone"), "/a");
    assert_eq!(covered("shop GET /a 200 at=1 test=t\nshop GET /b 200 at=-25 test=t"), "/a");
    assert_eq!(covered("shop GET /a 200 at=1 test=t\nshop GET /b 200 at=-7 test=t"), "/a /b");
    assert_eq!(covered("shop GET /a 200 at=-55 test=t\nshop GET /b 200 at=-59 test=t"), "/a /b");
}

#[test]
fn two_environments_are_an_error_unless_tags_single_ours_out() {
    let mixed = "shop GET /a 200 at=1 in=qa\nshop GET /b 200 at=2 in=prod";
    case(PAGES, mixed).tests("t 0 10").check(expect![[r"
        several-environments: `shop` served requests in several environments while the tests ran (prod, qa), and no test id shows which is yours; counting all would make the figure too high
        choose yours, with one of:
        --where deployment.environment=prod
        --where deployment.environment=qa
    "]]);
    for names in [["shop.qa", "shop.prod"], ["qa::shop", "prod::shop"], ["shop|qa|", "shop|prod|"]]
    {
        let spans = format!("{} GET /a 200\n{} GET /b 200", names[0], names[1]);
        let help = case(PAGES, &spans).measure(1).unwrap_err().help().unwrap();
        assert!(help.contains("--where service.namespace=qa "), "{help}");
    }
    let tagged = "shop GET /a 200 at=1 in=qa test=tags
                  shop GET /b 200 at=11 in=prod
                  shop GET /c 200 at=12 in=qa";
    assert_eq!(case(PAGES, tagged).tests("tags 0 10\nplain 10 20").covered(), "/a /c");
    let idle_meanwhile = "shop GET /a 200 at=1 in=qa\nshop GET /b 200 at=50 in=prod";
    assert_eq!(case(PAGES, idle_meanwhile).tests("t 0 10").covered(), "/a");
}

#[test]
fn a_filter_keeps_whole_traces_and_the_tags_of_others_do_not_undo_all() {
    let filters = [("env".to_owned(), "ours".to_owned())];
    case(
        PAGES,
        "shop GET /a 200 trace=1 id=1 env=ours\nshop GET /b 200 trace=1 id=2\nshop GET /c 200 test=theirs",
    )
    .with(|case| case.scope.filters = &filters)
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
         edge GET /d/9 200 trace=3 id=1 test=t at=11
         shop GET /d/9 200 trace=3 id=2 parent=1 at=11",
    )
    .tests("plain 0 10\nt 10 20")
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
        test plain 1/4 by Window
        test t 1/4 by Tag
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
        send test ids with the requests, or leave out --tagged-only
    "]]);
}

#[test]
fn choosing_an_environment_keeps_the_services_that_name_none() {
    let filters = [("deployment.environment".to_owned(), "qa".to_owned())];
    let chosen = case(
        "shop GET /a\nshop GET /b\nstock GET /c\nstock GET /d",
        "shop GET /a 200 in=qa env=ours
         shop GET /b 200 in=prod trace=1 id=1
         stock GET /d 200 trace=1 id=2 parent=1
         stock GET /c 200",
    );
    assert_eq!(chosen.with(|case| case.scope.filters = &filters).covered(), "/a /c");
}
