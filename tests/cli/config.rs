//! `spancov.toml`.

use expect_test::expect;

use crate::sandbox::{Sandbox, ratio};

#[test]
fn paths_are_relative_to_the_file_and_a_flag_replaces_its_value() {
    let sandbox = Sandbox::example();
    sandbox.write(
        "ci [x]/other.toml",
        "\u{feff}sources.paths = '../services'\r\ntraces.paths = ['../tr*.json']\r\n\
         tests.until = 2026-05-11T09:01:00Z\r\ngates.fail_under = 50\r\noutput.formats = 'out/c.json'",
    );
    let status = |more: &str| {
        let mut command = sandbox.command(&format!("report {more}"));
        command.args(["--config", "ci [x]/other.toml"]).output().unwrap().status.code()
    };
    assert_eq!(status(""), Some(1));
    let saved =
        serde_json::from_str::<serde_json::Value>(&sandbox.read("ci [x]/out/c.json")).unwrap();
    assert_eq!(ratio(&saved["suite"]), "2/6");
    assert_eq!(status("--fail-under 33"), Some(0));
}

#[test]
fn exclusions_and_undeployed_services_leave_the_total() {
    let sandbox = Sandbox::example();
    sandbox
        .edit("spancov.toml", |config| config + "[[exclude]]\nmethod = 'post'\npath = '/mem*'\n");
    assert_eq!(ratio(&sandbox.json("report")["suite"]), "4/5");
    sandbox.edit("spancov.toml", |config| config + "[services.catalog]\ndeployed = false\n");
    assert_eq!(ratio(&sandbox.json("report")["suite"]), "3/3");
}

#[test]
fn an_unknown_key_gets_a_suggestion() {
    Sandbox::example().write("spancov.toml", "[services.loans]\nalias = ['l']\n").refuses(
        "scan",
        expect![[r"
            error[bad-config]: spancov.toml:2: unknown field `alias`, expected one of `aliases`, `base_path`, `deployed`, `traced`, `sampled`, `gateway`
            help: did you mean `aliases`?
        "]],
    );
}

#[test]
fn rules_that_cannot_be_meant_are_refused() {
    let sandbox = Sandbox::example();
    for (config, cause) in [
        ("[[exclude]]\nreason = 'x'", "would exclude every endpoint"),
        ("[[exclude]]\nmethod = 'GTE'", "spancov.toml:2: `GTE` is not a method"),
        ("[gates]\nfail_under = 120", "spancov.toml:2: 120 is not a percentage"),
        ("services.a.aliases = 'x'\nservices.b.aliases = 'x'", "an alias of both `a` and `b`"),
        ("[sources]\npaths = [\"C:\\work\"]", "'single quotes'"),
    ] {
        let ran = sandbox.write("spancov.toml", config).run("scan");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn a_syntax_error_does_not_echo_a_password() {
    let ran = Sandbox::example()
        .write("spancov.toml", "[traces]\npaths = ['http://me:hunter2@x")
        .run("report");
    assert!(
        ran.stderr.contains("spancov.toml:2") && !ran.stderr.contains("hunter2"),
        "{}",
        ran.stderr
    );
}
