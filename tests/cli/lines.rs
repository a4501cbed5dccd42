//! Line coverage from JaCoCo's XML. Its agents need Java, so `cargo xtask e2e lines` checks those.

use std::{
    fmt::Write as _,
    fs::{self, File, Permissions},
    io::{Read, Write},
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    thread,
    time::UNIX_EPOCH,
};

use expect_test::expect;
use serde_json::json;

use crate::{
    listening::Listening,
    sandbox::{Sandbox, ratio},
};

/// The catalog's controller, with code on these lines. Its handlers are on lines 17 and 22.
fn report(lines: &[(u32, bool)]) -> String {
    let mut xml = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="r"><group name="g"><package name="library"><sourcefile name="BookController.java">"#
        .to_owned();
    for (line, ran) in lines {
        write!(xml, r#"<line nr="{line}" mi="2" ci="{}" mb="0" cb="0"/>"#, u8::from(*ran)).unwrap();
    }
    xml + "</sourcefile></package></group></report>"
}

fn example() -> Sandbox {
    let sandbox = Sandbox::example();
    sandbox.write("a.xml", report(&[(12, true), (17, false), (22, true), (23, false)]));
    sandbox.write("b.xml", report(&[(12, true), (17, true), (22, false), (23, false)]));
    sandbox.write("other.xml", report(&[(12, true), (18, true)]));
    sandbox
}

#[test]
fn a_report_gives_the_service_its_handlers_and_the_gate() {
    let sandbox = example();
    let ran = sandbox.run("report --jacoco-xml catalog=a.xml --fail-under lines=51 --full");
    assert!(ran.status == 1 && ran.stderr.contains("covers 2/4 lines"), "{}", ran.stderr);
    let words = ran.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in [
        "catalog - - 2/4 50.0%",
        "catalog PUT /books/{isbn}/borrower 1/2 -",
        "Line coverage: 50.0% (2/4 lines, in 1 of 4 services)",
    ] {
        assert!(words.contains(row), "{}", ran.stdout);
    }
    sandbox.edit("spancov.toml", |config| config + "[lines]\nreports = 'catalog=[ab].xml'");
    assert_eq!(ratio(&sandbox.json("report")["lines"]), "3/4");
}

#[test]
fn merge_unites_lines_and_says_what_it_cannot() {
    let sandbox = example();
    let merged = |second: &str| {
        sandbox.run("report --suite a --jacoco-xml catalog=a.xml -o a.json");
        sandbox.run(&format!("report --suite b --until 2026-05-11T09:01:00Z {second} -o b.json"));
        let whole = sandbox.json("merge a.json b.json");
        assert_eq!(whole, sandbox.json("merge b.json a.json"));
        let notices = whole["notices"].to_string();
        let service = &whole["lines"]["services"][0];
        json!([ratio(service), service["extent"], notices.contains("lines-not-merged")])
    };
    assert_eq!(merged("--jacoco-xml catalog=b.xml"), json!(["3/4", "whole", false]));
    assert_eq!(merged(""), json!(["2/4", "partial", true]));
    assert_eq!(merged("--jacoco-xml catalog=other.xml"), json!(["0/0", "unknown", true]));
    assert_eq!(sandbox.run("merge a.json b.json --fail-under lines=0").status, 2);
}

#[test]
fn under_run_a_report_must_be_the_commands_own() {
    for (script, warnings) in [("", 1), ("touch a.xml", 0)] {
        let sandbox = example();
        let file = File::options().write(true).open(sandbox.path("a.xml")).unwrap();
        file.set_modified(UNIX_EPOCH).unwrap();
        sandbox.write("suite.sh", format!("echo started; read -r line; {script}"));
        let line =
            "run --listen 127.0.0.1:0 --settle 0 --jacoco-xml catalog=a.xml -o json -- sh suite.sh";
        sandbox.write("spancov.toml", "sources.paths = 'services'");
        let mut run = Listening::start(&mut sandbox.command(line));
        run.wait_for("started");
        run.serve("/loans/7", &[("test.id", "one")]);
        run.type_line("");
        let ran = run.finish();
        assert!(ran.stdout.contains("library/BookController.java"), "{}", ran.stderr);
        assert_eq!(ran.stdout.matches("stale-jacoco-report").count(), warnings);
    }
}

#[test]
fn what_gives_no_honest_figure_is_refused() {
    let sandbox = example();
    sandbox.write("entity.xml", r#"<!DOCTYPE report [<!ENTITY a "bb">]><report>&a;</report>"#);
    sandbox.write("empty.xml", report(&[])).write("tests.xml", "<testsuite/>");
    sandbox.write("deep.xml", "<report>".repeat(100_000));
    for (options, cause) in [
        ("--jacoco-xml catalog=entity.xml", "entity.xml: the XML declares entities"),
        ("--jacoco-xml catalog=empty.xml", "it has no line of code"),
        ("--jacoco-xml catalog=tests.xml", "its root is <testsuite>"),
        ("--jacoco-xml catalog=deep.xml", "nested more than 100 deep"),
        ("--jacoco-xml catalog=a.xml --jacoco-xml catalog=other.xml", "of another build"),
        ("--jacoco-xml catalogue=a.xml", "did you mean `catalog`?"),
        ("--jacoco-xml a.xml", "SERVICE=VALUE"),
        ("--jacoco-agent catalog=127.0.0.1:0", "error[no-classes]"),
    ] {
        let ran = sandbox.run(&format!("report {options}"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{options}: {}", ran.stderr);
    }
    sandbox.write("services/catalog/target/classes/A.class", "").refuses(
        "run --jacoco-agent catalog=127.0.0.1:0 --jacoco-cli absent.jar -- true",
        expect![[r"
            error[no-jacoco-cli]: there is no JaCoCo jar at absent.jar
            help: get it with `mvn dependency:get -Dartifact=org.jacoco:org.jacoco.cli:0.8.16:jar:nodeps`, or name jacococli.jar with --jacoco-cli or SPANCOV_JACOCO_CLI
        "]],
    );
}

/// The agent and JaCoCo's tool are stand-ins here, since a real one cannot be made to fail on cue.
#[test]
fn what_goes_wrong_with_an_agent_or_the_tool_is_named() {
    let other_build = "cp a.xml \"$7\"; echo '[WARN] Execution data for class A does not match.'";
    for (tool, slug) in [("exit 1", "jacoco-failed"), (other_build, "classes-differ")] {
        let sandbox = example();
        sandbox.write("spancov.toml", "sources.paths = 'services'").write("cli.jar", "");
        sandbox.write("services/catalog/target/classes/A.class", "");
        sandbox.write("jdk/bin/java", format!("#!/bin/sh\n[ \"$4\" = report ] || exit 0\n{tool}"));
        fs::set_permissions(sandbox.path("jdk/bin/java"), Permissions::from_mode(0o755)).unwrap();
        sandbox.write("suite.sh", "echo started; read -r line");
        let agent = TcpListener::bind("127.0.0.1:0").unwrap();
        let line = format!(
            "run --listen 127.0.0.1:0 --settle 0 --jacoco-agent catalog={} --jacoco-cli cli.jar \
             --jacoco-per-test -o json -- sh suite.sh",
            agent.local_addr().unwrap()
        );
        // It hangs up on the request before the tests, and answers later ones with an empty dump.
        thread::spawn(move || {
            for mut stream in agent.incoming().map(Result::unwrap).skip(1) {
                let mut request = [0; 8];
                stream.read_exact(&mut request).unwrap();
                stream.write_all(&[&request[..5], &[0x20]].concat()).unwrap();
            }
        });
        let mut run =
            Listening::start(sandbox.command(&line).env("JAVA_HOME", sandbox.path("jdk")));
        run.wait_for("started");
        run.serve("/loans/7", &[("test.id", "one")]);
        run.type_line("");
        let ran = run.finish();
        for slug in [slug, "no-line-baseline", "no-lines-per-test"] {
            assert!(ran.stdout.contains(&format!("\"{slug}\"")), "{slug}: {}", ran.stderr);
        }
    }
}
