//! Gates, `diff`, `merge`, `minimize` and the trend, on a branch of the worked example.

use expect_test::expect;

use crate::sandbox::{Sandbox, ratio};

const MEMBERS: &str = "services/members/src/main/java/library/MemberController.java";

/// `base.json` is the example's coverage. The branch then adds an endpoint, renames a variable and
/// loses its first test.
fn branch() -> Sandbox {
    let sandbox = Sandbox::example();
    assert_eq!(
        sandbox.run("report -o base.json --known-gaps gaps.txt --update-known-gaps").status,
        0
    );
    sandbox.edit(MEMBERS, |java| {
        let end = java.rfind('}').unwrap();
        format!("{}@GetMapping(\"/late\") void late() {{}} }}", &java[..end])
            .replace("{id}", "{number}")
    });
    sandbox.edit("tests.csv", |tests| {
        tests.lines().filter(|row| !row.starts_with("Account")).collect::<Vec<_>>().join("\n")
    });
    sandbox
}

#[test]
fn each_gate_names_what_fell_short() {
    let ran = branch().run(
        "report --fail-under-service 50 --fail-under-service catalog=60 --base base.json --no-drop --no-new-gaps --known-gaps gaps.txt",
    );
    assert_eq!(ran.status, 1);
    expect![[r#"
        error[fail-under-service]: services below their threshold: 2
          catalog covers 1/2 (50.00%), below 60%: 1 more needed
          members covers 0/3 (0.00%), below 50%: 2 more needed
        help: `spancov explain SERVICE` lists what is not covered
        error[no-drop]: coverage fell from 4/6 (66.67%) to 3/7 (42.86%)
          members GET /members/{number} is no longer covered
          members GET /members/late is new and not covered
        help: cover them again, or others in their place
        error[no-new-gaps]: new endpoints without a test: 1
          members GET /members/late  members/src/main/java/library/MemberController.java:24
        help: test them, or exclude them in spancov.toml
        error[known-gaps]: uncovered endpoints that gaps.txt does not list: 2
          members GET /members/late  members/src/main/java/library/MemberController.java:24
          members GET /members/{number}  members/src/main/java/library/MemberController.java:15
        help: test them, or add them to that file by hand
    "#]]
    .assert_eq(&ran.stderr);
}

#[test]
fn gates_come_from_the_config_unless_a_shard_turns_them_off() {
    let sandbox = Sandbox::example();
    let status = |gates: &str, flags: &str| {
        let config = format!(
            "sources.paths = 'services'\ntraces.paths = 'traces.json'\ntests.paths = 'tests.csv'\n[gates]\n{gates}"
        );
        sandbox.write("spancov.toml", config).run(&format!("report {flags}")).status
    };
    assert_eq!(status("fail_under_service = { '*' = 100, catalog = 50, members = 50 }", ""), 0);
    assert_eq!(status("fail_under_service = { '*' = 100, catalog = 50 }", ""), 1);
    assert_eq!(status("fail_under = { endpoints = 67 }", ""), 1);
    assert_eq!(status("fail_under = 67", "--no-gates"), 0);
    // A gate that cannot be judged must not pass.
    for gates in [
        "fail_under = { tagged = 1 }",
        "fail_under = { edges = 1 }",
        "fail_under_service = { loan = 1 }",
        "no_drop = true",
    ] {
        assert_eq!(status(gates, ""), 2, "{gates}");
    }
}

#[test]
fn the_ratchet_shrinks_and_never_grows() {
    let sandbox = Sandbox::example();
    sandbox.write(
        "gaps.txt",
        "# ours\r\ncatalog  get /books/{x}  # slow\r\nloans POST /loans\r\nold GET /gone\r\n",
    );
    let ran = sandbox.run("report --known-gaps gaps.txt --update-known-gaps");
    assert!(ran.status == 1 && ran.stderr.contains("members POST /members"), "{}", ran.stderr);
    assert!(sandbox.read("gaps.txt").contains("old GET /gone"), "a failed gate changes nothing");
    sandbox.edit("gaps.txt", |gaps| gaps + "members POST /members");
    assert_eq!(sandbox.run("report --known-gaps gaps.txt --update-known-gaps").status, 0);
    assert_eq!(
        sandbox.read("gaps.txt"),
        "# ours\r\ncatalog  get /books/{x}  # slow\r\nmembers POST /members"
    );
}

#[test]
fn a_diff_takes_a_renamed_variable_for_no_change() {
    let sandbox = branch();
    sandbox.run("report -o new.json");
    expect![[r#"
        ## Endpoint coverage: 66.7% (4/6) → 42.9% (3/7)

        Endpoints: 1 newly uncovered, 1 added.

        ### Newly uncovered

        | Service | Endpoint | Source | State | Used to be reached by |
        | --- | --- | --- | --- | --- |
        | `members` | `GET /members/{number}` | `members/src/main/java/library/MemberController.java:15` | not covered | `AccountTest.showsCurrentLoan (gone)` |

        ### Added

        | Service | Endpoint | Source | State |
        | --- | --- | --- | --- |
        | `members` | `GET /members/late` | `members/src/main/java/library/MemberController.java:24` | not covered |

        ### Services that changed

        | Service | Before | After |
        | --- | ---: | ---: |
        | `members` | 50.0% (1/2) | 0.0% (0/3) |
    "#]].assert_eq(&sandbox.run("diff base.json new.json -o markdown").stdout);
    assert_eq!(sandbox.run("diff base.json new.json --no-drop").status, 1);
    assert_eq!(sandbox.run("diff new.json base.json --no-drop --no-new-gaps").status, 0);

    sandbox.run("scan -o inventory.json");
    let diff = sandbox.json("diff base.json inventory.json");
    let lengths =
        ["added", "removed", "newly_uncovered"].map(|list| diff[list].as_array().unwrap().len());
    assert_eq!((lengths, &diff["added"][0]["path"]), ([1, 0, 0], &"/members/late".into()));
}

#[test]
fn a_merge_needs_one_inventory_and_one_mode() {
    let sandbox = branch();
    sandbox.run("report -o new.json");
    sandbox.refuses("merge base.json new.json", expect![[r#"
        error[different-inventories]: base.json and new.json have different inventories
          members GET /members/late  counts only in new.json
        help: measure all against the same sources and exclusions, or give --union to count every endpoint of any
    "#]]);
    assert_eq!(ratio(&sandbox.json("merge base.json new.json --union")["suite"]), "4/7");
    sandbox.run("report --count success -o success.json");
    assert!(sandbox.run("merge new.json success.json").stderr.contains("error[different-modes]"));
}

#[test]
fn a_union_of_one_run_has_the_endpoints_of_every_inventory() {
    let sandbox = Sandbox::example();
    let whole = sandbox.json("report");
    for name in ["catalog", "loans", "members"] {
        sandbox.run(&format!("report --source services/{name} -o {name}.json"));
    }
    let merged = sandbox.json("merge catalog.json loans.json members.json members.json --union");
    assert_eq!(merged, sandbox.json("merge members.json loans.json catalog.json --union"));
    assert_eq!((&merged["suite"], &merged["runs"]), (&whole["suite"], &whole["runs"]));
    assert_eq!(merged["tests"][0]["covered"], whole["tests"][0]["covered"]);
}

#[test]
fn minimize_prints_only_the_tests() {
    let sandbox = Sandbox::example();
    sandbox.edit("tests.csv", |tests| {
        tests + "Idle.waits,2026-05-11T08:00:00Z,2026-05-11T08:00:09Z,passed\n"
    });
    sandbox.run("report -o all.json");
    let ran = sandbox.run("minimize all.json --by time");
    assert_eq!(ran.stdout, "BorrowTest.borrowsABook\nAccountTest.showsCurrentLoan\n");
    expect![[r"
        2 of 3 tests cover the same 4 endpoints, in 45.0 s instead of 54.0 s. No quicker set does.
        Equal coverage does not mean equal assertions: the other tests may check what these do not.
    "]]
    .assert_eq(&ran.stderr);
    assert_eq!(sandbox.run("minimize all.json --order").stdout.lines().last(), Some("Idle.waits"));
}

#[test]
fn a_trend_lists_what_flickers_between_runs_of_the_same_code() {
    let sandbox = Sandbox::example();
    sandbox.run("report -o 1.json");
    // The next day, the request for a member goes astray.
    sandbox.edit("traces.json", |traces| {
        traces
            .replace("/members/12", "/nobody")
            .replace("/members/{id}", "/**")
            .replace(": 177849", ": 177859")
    });
    sandbox.edit("tests.csv", |tests| {
        tests
            .replace("11T09:00:00", "12T12:46:40")
            .replace("11T09:00:20", "12T12:47:00")
            .replace("11T09:02:00", "12T12:48:40")
            .replace("11T09:02:25", "12T12:49:05")
    });
    sandbox.run("report -o 2.json");
    expect![[r#"
        Endpoint coverage over 2 runs: 66.7% (4/6) → 50.0% (3/6)
        Runs that name no revision are taken for the same code where their endpoints are the same.

        Runs
          File    Began                 Revision      Covered
          1.json  2026-05-11T09:00:03Z            66.7% (4/6)
          2.json  2026-05-12T12:46:43Z            50.0% (3/6)

        Endpoints that flicker between runs of the same code
          Endpoint                   Covered in runs
          members GET /members/{id}              1/2

        Tests that flicker between runs of the same code
          Test                          Only sometimes reaches
          AccountTest.showsCurrentLoan  members GET /members/{id}

    "#]]
    .assert_eq(&sandbox.run("render 2.json 1.json").stdout);
}

#[test]
fn namesakes_in_separate_shards_are_two_tests_and_a_rerun_is_one() {
    let sandbox = Sandbox::example();
    let shard = |checkout: &str, module: &str, minute: u8| {
        let report = format!("{checkout}/{module}/target/surefire-reports/TEST-Smoke.xml");
        let case = format!(
            r#"<testcase classname="Smoke" name="opens" timestamp="2026-05-11T09:0{minute}:00Z" time="25"/>"#
        );
        sandbox.write(&format!("{checkout}/.git"), "");
        sandbox.write(&report, format!("<testsuite>{case}</testsuite>"));
        assert_eq!(sandbox.run(&format!("report --tests {report} -o {checkout}.json")).status, 0);
    };
    let tests = |files: &str| {
        let merged = sandbox.json(&format!("merge {files}"));
        let line = |test: &serde_json::Value| {
            format!("{} {}", ratio(test), test["module"].as_str().unwrap_or("-"))
        };
        merged["tests"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    // The example's two tests, at minutes 0 and 2, reach 2 and 3 endpoints, and 4 together.
    shard("job1", "loans/e2e", 0);
    shard("job2", "members/e2e", 2);
    shard("job3", "loans/e2e", 2);
    assert_eq!(tests("job1.json job2.json"), ["2/6 loans/e2e", "3/6 members/e2e"]);
    assert_eq!(tests("job1.json job3.json"), ["4/6 -"]);
    assert_eq!(sandbox.run("merge job1.json job2.json -o both.json").status, 0);
    shard("job4", "members/e2e", 0);
    sandbox.edit("job4.json", |json| json.replace(r#""digest": ""#, r#""digest": "again"#));
    assert_eq!(tests("job4.json both.json"), ["2/6 loans/e2e", "4/6 members/e2e"]);
}
