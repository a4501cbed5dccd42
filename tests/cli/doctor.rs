//! `spancov doctor`, and the options for stores.

use expect_test::expect;

use crate::sandbox::Sandbox;

#[test]
fn a_sound_set_up_is_described() {
    let ran = Sandbox::example().run("doctor");
    expect![[r"
        Sources   6 endpoints in 4 services
        Tests     2 tests, 2026-05-11T09:00:00Z to 2026-05-11T09:02:25Z
        Traces    17 spans: 11 requests, 0 with a test tag
                  requests from 2026-05-11T09:00:03Z to 2026-05-11T09:02:45.004Z
        Clocks    the first request comes 3s after the tests begin
                  the last request comes 20s 4ms after they end
        Services  catalog: matched, 2 spans
                  gateway: matched, 10 spans
                  loans: matched, 4 spans
                  members: matched, 1 span
        Coverage  4/6 endpoints, from 5 hits

        What was given is sound.
    "]]
    .assert_eq(&ran.stdout);
    assert_eq!(ran.status, 0);
}

#[test]
fn any_one_part_can_be_checked_alone() {
    let sandbox = Sandbox::example();
    sandbox.write("spancov.toml", "");
    for (options, fact) in [
        ("--source services", "6 endpoints in 4 services"),
        ("--tests tests.csv", "2 tests, "),
        ("--traces traces.json", "members: "),
    ] {
        let ran = sandbox.run(&format!("doctor {options}"));
        assert!(ran.stdout.contains(fact), "{}", ran.stdout);
        assert_eq!((ran.status, ran.stdout.matches("not given").count()), (0, 2));
    }
    assert!(sandbox.run("doctor").stderr.contains("nothing-to-check"));
}

#[test]
fn a_service_under_another_name_is_a_doubt() {
    let sandbox = Sandbox::example();
    sandbox.edit("traces.json", |text| text.replace("\"members\"", "\"people\""));
    let ran = sandbox.run("doctor");
    for fact in ["members: not matched", "people: not matched", "aliases = [\"people\"]"] {
        assert!(ran.stdout.contains(fact), "{}", ran.stdout);
    }
    assert_eq!(ran.status, 1);
}

#[test]
fn every_broken_part_is_named_in_one_run() {
    let ran = Sandbox::example().run("doctor --traces gone.json --tests gone.csv");
    assert!(
        ran.stdout.contains("6 endpoints") && ran.stdout.contains("2 errors"),
        "{}",
        ran.stdout
    );
    assert_eq!(ran.status, 2);
}

#[test]
fn traces_of_another_time_are_an_error_with_or_without_sources() {
    let sandbox = Sandbox::example();
    sandbox.write("spancov.toml", "").edit("tests.csv", |text| text.replace("2026-", "2025-"));
    for sources in ["", "--source services"] {
        let ran = sandbox.run(&format!("doctor --traces traces.json --tests tests.csv {sources}"));
        assert!(ran.stdout.contains("error[no-spans-in-tests]"), "{}", ran.stdout);
        assert_eq!(ran.status, 2);
    }
}

#[test]
fn a_faulty_file_of_credentials_is_never_quoted() {
    let sandbox = Sandbox::example();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    for content in ["token = hush", "hush = 1", "password = 'hush'", "token='hush'\napi_key='hush'"]
    {
        sandbox.write("login.toml", content);
        let ran = sandbox.run(&format!("report --traces {url} --store-credentials login.toml"));
        assert!(ran.stderr.starts_with("error[bad-credentials]: login.toml"), "{}", ran.stderr);
        assert!(!ran.stderr.contains("hush"));
    }
}

#[test]
fn a_gate_that_a_report_would_refuse_is_an_error() {
    let ran = Sandbox::example().run("doctor --no-drop");
    assert!(ran.status == 2 && ran.stdout.contains("error[bad-gate]"), "{}", ran.stdout);
}
