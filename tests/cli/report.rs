//! `spancov report` on the worked example, whose README has the arithmetic.

use expect_test::expect;

use crate::sandbox::{Sandbox, ratio};

#[test]
fn gives_the_three_metrics() {
    let coverage = Sandbox::example().json("report");
    let ratios =
        |list: &str| coverage[list].as_array().unwrap().iter().map(ratio).collect::<Vec<_>>();
    assert_eq!(ratios("services"), ["1/2", "0/0", "2/2", "1/2"]);
    assert_eq!(ratios("tests"), ["2/6", "3/6"]);
    assert_eq!(ratio(&coverage["suite"]), "4/6");
    assert_eq!(coverage["statistics"]["services"]["mode"], 50.0);
    assert_eq!(coverage["warnings"].as_array().unwrap().len(), 0);
}

#[test]
fn a_gate_compares_the_exact_ratio_and_still_reports() {
    let sandbox = Sandbox::example();
    assert_eq!(sandbox.run("report --fail-under 66.6").status, 0);
    let failed = sandbox.run("report --fail-under 66.7 -o coverage.json");
    assert_eq!(failed.status, 1);
    assert!(failed.stdout.contains("4/6") && sandbox.path("coverage.json").exists());
    expect![[r"
        Wrote coverage.json
        error[fail-under]: the suite covers 4/6 endpoints (66.67%), below 66.7%
        help: cover 1 more to pass
    "]]
    .assert_eq(&failed.stderr);
}

#[test]
fn the_config_line_of_a_warning_mends_it() {
    let sandbox = Sandbox::example();
    sandbox.edit("traces.json", |traces| {
        traces.replace(r#""serviceName": "members""#, r#""serviceName": "people""#)
    });
    assert_eq!(sandbox.run("report --strict").status, 2);
    let doubtful = sandbox.json("report");
    assert_eq!(ratio(&doubtful["suite"]), "3/6");

    let help = doubtful["warnings"][0]["help"].as_str().unwrap();
    sandbox.edit("spancov.toml", |config| config + help.split_once('\n').unwrap().1);
    assert_eq!(ratio(&sandbox.json("report --strict")["suite"]), "4/6");
}

#[test]
fn since_and_until_narrow_the_run() {
    let sandbox = Sandbox::example();
    let suite = |range| ratio(&sandbox.json(&format!("report {range}"))["suite"]);
    assert_eq!(suite("--since 2026-05-11T09:01:00Z"), "3/6");
    assert_eq!(suite("--until 2026-05-11T11:01:00 --tests-zone +02:00"), "2/6");
}

#[test]
fn tests_in_another_zone_are_an_error_and_not_zero_percent() {
    let sandbox = Sandbox::example();
    sandbox.edit("tests.csv", |tests| tests.replace("T09:", " 11:").replace("Z,", ","));
    let ran = sandbox.run("report");
    assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    assert!(
        ran.stderr.contains("error[no-spans-in-tests]") && ran.stderr.contains("2 h apart"),
        "{}",
        ran.stderr
    );
    assert_eq!(ratio(&sandbox.json("report --tests-zone Europe/Berlin")["suite"]), "4/6");
}

#[test]
fn bad_input_names_its_file_and_leaves_earlier_output_whole() {
    let sandbox = Sandbox::example();
    sandbox.write("cut.json", &sandbox.read("traces.json")[..3000]).write("kept.json", "earlier");
    sandbox.write("backwards.csv", "test,start,end\nT,2026-05-11T09:00:20Z,2026-05-11T09:00:00Z\n");
    for (flag, file) in [
        ("--traces", "cut.json"),
        ("--traces", "absent.json"),
        ("--traces", "absent/*.json"),
        ("--tests", "backwards.csv"),
        ("--tests", "absent.csv"),
        ("--source", "absent"),
        ("--inventory", "traces.json"),
    ] {
        let ran = sandbox.run(&format!("report {flag} {file} -o kept.json"));
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{file}");
        assert!(ran.stderr.contains(file) && ran.stderr.contains("\nhelp: "), "{}", ran.stderr);
    }
    assert_eq!(sandbox.read("kept.json"), "earlier");
}

#[test]
fn a_reference_is_the_upper_bound_and_has_its_own_gate() {
    let sandbox = Sandbox::example();
    // The example's traces hold one request more than its tests made, to a fifth endpoint.
    let reference = sandbox.json("report --reference traces.json")["reference"].take();
    assert_eq!(
        ["bound", "reached", "traffic"].map(|name| ratio(&reference[name])),
        ["5/6", "4/5", "5/6"]
    );
    let status = |goal| {
        sandbox.run(&format!("report --reference traces.json --fail-under reference={goal}")).status
    };
    assert_eq!([status(80), status(81)], [0, 1]);
}

#[test]
fn a_saved_coverage_as_the_inventory_brings_back_what_it_excluded() {
    let sandbox = Sandbox::example();
    sandbox.edit("spancov.toml", |config| config + "[services.catalog]\ndeployed = false\n");
    sandbox.run("report -o saved.json");
    sandbox.write("spancov.toml", "");
    let again = "report --inventory saved.json --traces traces.json --tests tests.csv --strict";
    assert_eq!(ratio(&sandbox.json(again)["suite"]), "4/6");
}

#[test]
fn a_goal_that_looks_like_a_fraction_is_pointed_out() {
    let ran = Sandbox::example().run("report --fail-under 0.8");
    assert!(ran.status == 0 && ran.stderr.contains("for 80%, write 80"), "{}", ran.stderr);
}
