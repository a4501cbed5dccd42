//! No gate passes on a figure that may be too high, and none that does not pass changes its inputs.

mod merge;

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, ratio};

/// The worked example, which covers 4 of 6 endpoints, saved as `sound.json`. `doubtful.json` is the
/// same with these warnings.
fn with_warnings(warnings: Value) -> Sandbox {
    let sandbox = Sandbox::example();
    let mut coverage = sandbox.json("report");
    sandbox.write("sound.json", coverage.to_string());
    coverage["warnings"] = warnings;
    sandbox.write("doubtful.json", coverage.to_string());
    sandbox.write("gaps.txt", "catalog GET /books/{id}\nmembers POST /members\nold GET /gone\n");
    sandbox
}

fn with_bias(bias: &str) -> Sandbox {
    with_warnings(json!([{"code": "odd", "bias": bias, "message": "something is odd"}]))
}

/// The worked example with one more mapping, whose path is in a library that is not scanned.
fn with_short_total() -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.edit("services/members/src/main/java/library/MemberController.java", |java| {
        let end = java.rfind('}').unwrap();
        format!("{}@GetMapping(other.Paths.LATE) void late() {{}} }}", &java[..end])
    });
    sandbox
}

/// Every gate that the worked example's figure meets.
const GATES: [&str; 8] = [
    "merge doubtful.json --fail-under 60",
    "merge doubtful.json --fail-under services=60",
    "merge doubtful.json --fail-under-service 50",
    "merge doubtful.json --base sound.json --no-drop",
    "merge doubtful.json --base sound.json --no-new-gaps",
    "merge doubtful.json --known-gaps gaps.txt",
    "diff sound.json doubtful.json --no-drop",
    "diff sound.json doubtful.json --no-new-gaps",
];

#[test]
fn every_gate_waits_while_the_figure_may_be_too_high() {
    for (bias, status) in [("high", 2), ("either", 2), ("of-a-later-version", 2), ("low", 0)] {
        let sandbox = with_bias(bias);
        for gate in GATES {
            assert_eq!(sandbox.run(gate).status, status, "{bias}: {gate}");
            assert_eq!(sandbox.run(&format!("{gate} --allow odd")).status, 0, "{bias}: {gate}");
        }
    }
}

#[test]
fn a_warning_stops_nothing_without_a_gate_and_a_gate_that_fails_anyway_has_failed() {
    let sandbox = with_bias("high");
    assert_eq!(sandbox.run("merge doubtful.json").status, 0);
    assert_eq!(sandbox.run("diff sound.json doubtful.json").status, 0);
    assert_eq!(sandbox.run("merge doubtful.json --fail-under 70").status, 1);
    // A base that is too high only makes the gate harder to pass.
    assert_eq!(sandbox.run("diff doubtful.json sound.json --no-drop").status, 0);
}

#[test]
fn a_withheld_gate_gives_the_lines_that_accept_the_warning() {
    let sandbox = with_short_total();
    let ran = sandbox.run("report --fail-under 60");
    assert_eq!(ran.status, 2);
    expect![[r#"
        error[gate-withheld]: no gate passes while the figure may be too high: unresolved-mappings
        help: fix or exclude what these warnings name; or accept them with `--allow unresolved-mappings`, or in spancov.toml:
              [gates]
              allow = ["unresolved-mappings"]
    "#]]
    .assert_eq(&ran.stderr);

    let lines = ran.stderr.split_once("spancov.toml:").unwrap().1;
    sandbox.edit("spancov.toml", |config| config + lines);
    let ran = sandbox.run("report --fail-under 60 --strict");
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    assert!(ran.stdout.contains("warning[unresolved-mappings]"), "it is still shown");
    assert_eq!(sandbox.run("report --no-gates --strict").status, 0);
    assert_eq!(sandbox.run("scan --strict").status, 0);
}

#[test]
fn a_scan_with_a_short_total_is_refused_by_strict_until_that_is_allowed() {
    let sandbox = with_short_total();
    assert_eq!(sandbox.run("scan --strict").status, 2);
    assert_eq!(sandbox.run("scan --strict --allow unresolved-mappings").status, 0);
}

#[test]
fn strict_accepts_only_the_warnings_that_are_named() {
    let sandbox = with_warnings(json!([
        {"code": "odd", "bias": "low", "message": "m"},
        {"code": "strange", "bias": "low", "message": "m"},
    ]));
    let status = |flags| sandbox.run(&format!("merge doubtful.json --strict {flags}")).status;
    assert_eq!(status("--allow odd"), 2);
    assert_eq!(status("--allow odd --allow strange"), 0);
    assert_eq!(status("--allow odd,strange"), 0);
}

#[test]
fn a_misspelt_slug_accepts_nothing_and_is_named() {
    let sandbox = with_bias("high");
    let ran = sandbox.run("merge doubtful.json --fail-under 60 --allow od");
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("`od` is allowed, but no warning here has that name"));
    assert!(ran.stderr.contains("the warnings here are: odd"));
    assert!(sandbox.run("merge sound.json --allow od").stderr.contains("notice[unused-allow]"));
}

#[test]
fn only_a_coverage_that_passes_renews_the_base_or_shrinks_the_known_gaps() {
    let sandbox = with_bias("high");
    let inputs = || [sandbox.read("sound.json"), sandbox.read("gaps.txt")];
    let before = inputs();
    let renew = "merge doubtful.json --base sound.json --no-drop -o ./sound.json -o summary.md \
                 --known-gaps gaps.txt --update-known-gaps";
    let obstacles = [
        ("", 2),
        ("--allow odd --fail-under 70", 1),
        ("--allow odd --fail-under lines=1", 2),
        ("--strict", 2),
    ];
    for (flags, status) in obstacles {
        let ran = sandbox.run(&format!("{renew} {flags}"));
        assert_eq!((ran.status, inputs()), (status, before.clone()), "{flags}");
        assert!(ran.stderr.contains("notice[base-kept]"), "{}", ran.stderr);
    }
    assert!(sandbox.read("summary.md").contains("gate-withheld"));

    assert_eq!(sandbox.run(&format!("{renew} --allow odd")).status, 0);
    assert!(sandbox.read("sound.json").contains("something is odd"));
    assert!(!sandbox.read("gaps.txt").contains("/gone"));
}

#[test]
fn warnings_that_were_stored_without_a_bias_get_theirs() {
    let stored = [
        ("unresolved-mappings", "m", "high"),
        ("sampled-traces", "m", "low"),
        ("silent-service", "in the reference: m", "either"),
        ("unknown-service", "m", "either"),
        ("never-heard-of", "m", "either"),
    ];
    let warnings = stored.map(|(code, message, _)| json!({"code": code, "message": message}));
    let sandbox = with_warnings(json!(warnings));
    let scan = json!({"schema": 1, "endpoints": [], "warnings": warnings});
    sandbox.write("scan.json", scan.to_string());
    for file in ["doubtful.json", "scan.json"] {
        let opened = sandbox.json(&format!("render {file}"));
        for (code, _, bias) in stored {
            let mut warnings = opened["warnings"].as_array().unwrap().iter();
            let warning = warnings.find(|warning| warning["code"] == code).unwrap();
            assert_eq!(warning["bias"], bias, "{file}: {code}");
        }
    }
}

#[test]
fn a_diff_says_how_many_tests_failed_and_how_its_new_side_may_be_wrong() {
    let sandbox = with_short_total();
    sandbox.run("report -o old.json");
    sandbox.edit("tests.csv", |tests| tests.replacen("passed", "failed", 1));
    sandbox.run("report -o new.json");
    let shown = sandbox.run("diff old.json new.json").stdout;
    let headline = shown.lines().next().unwrap();
    assert!(
        headline.ends_with("(the new side may be too high: the total lacks 1 unresolved item)")
    );
    assert!(shown.contains("On the new side, 1 of 2 tests failed."), "{shown}");
    assert!(!shown.contains("On the old side"), "{shown}");
}

#[test]
fn an_ignored_status_leaves_the_metric() {
    let sandbox = Sandbox::example();
    let handlers = json!([{"class": "Members", "method": "one", "statuses": [200, 500]}]);
    let endpoint = json!({"service": "members", "method": "GET", "path": "/members/{id}", "handlers": handlers});
    sandbox.write("api.json", json!({"schema": 1, "endpoints": [endpoint]}).to_string());
    let statuses = |gates: &str, line: &str| {
        let config = format!("traces.paths = 'traces.json'\n[gates]\n{gates}");
        ratio(&sandbox.write("spancov.toml", config).json(line)["depth"]["statuses"]["known"])
    };
    let report = "report --inventory api.json";
    assert_eq!(statuses("", &format!("{report} -o all.json")), "1/2");
    assert_eq!(statuses("ignore_statuses = [500]", "merge all.json"), "1/1");
    assert_eq!(statuses("ignore_statuses = [500]", &format!("{report} -o fewer.json")), "1/1");
    assert_eq!(statuses("", "render fewer.json"), "1/1");
    assert!(sandbox.run("render fewer.json --full").stdout.contains("ignored: 500"));

    let ran = sandbox.write("spancov.toml", "gates.ignore_statuses = ['5xx']").run(report);
    assert!(ran.status == 2 && ran.stderr.contains("such as [500, 503]"), "{}", ran.stderr);
}

#[test]
fn a_base_of_another_mode_is_refused_with_the_step_that_renews_it() {
    let sandbox = Sandbox::example();
    sandbox.run("report --count any -o base.json");
    let ran = sandbox.run("report --count handled --base base.json --no-drop");
    assert_eq!(ran.status, 2);
    expect![[r"
        error[different-modes]: the two sides were counted in different modes: --count any and --count handled
        help: renew the base: measure its commit again with `--count handled` and no gate on a base, and save that with -o; or, to compare with the base as it is, measure with `--count any`
    "]]
    .assert_eq(&ran.stderr);
}

#[test]
fn counting_untagged_requests_is_another_mode_only_where_some_were_left_out() {
    let sandbox = Sandbox::example();
    let mut coverage = sandbox.json("report");
    sandbox.write("plain.json", coverage.to_string());
    coverage["count_untagged"] = true.into();
    sandbox.write("all.json", coverage.to_string());
    coverage["count_untagged"] = false.into();
    coverage["spans"]["set_aside"]["untagged"] = 1.into();
    sandbox.write("fewer.json", coverage.to_string());
    assert_eq!(sandbox.run("diff plain.json all.json --no-drop").status, 0);
    let ran = sandbox.run("diff fewer.json all.json --no-drop");
    assert!(ran.status == 2 && ran.stderr.contains("--count-untagged"), "{}", ran.stderr);
}
