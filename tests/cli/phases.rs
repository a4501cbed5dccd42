//! `spancov run` with the phases of an upgrade test. Each phase waits for a line of input, while
//! the test plays the services.

use expect_test::expect;
use serde_json::{Value, json};

use crate::{
    listening::Listening,
    sandbox::{Ran, Sandbox, ratio},
};

/// It writes the same report in each phase, and exits with the status that it is given.
const PHASE: &str = r#"echo "started $1 $SPANCOV_RUN_ID"; read -r status
echo "<testsuite name='$1'><testcase classname='A' name='a'/></testsuite>" > junit.xml
exit "$status""#;

/// Each phase that is to run, with the paths that it requests and its exit status.
fn run(steps: &[(&str, &[&str], i32)]) -> (Ran, Value) {
    let sandbox = Sandbox::example();
    let phase = |name: &str| {
        let tests = !matches!(name, "data" | "down");
        format!(
            "[[run.phases]]\nname = '{name}'\ncommand = 'sh phase.sh {name}'\ntests = {tests}\n"
        )
    };
    let phases = ["data", "before", "during", "after", "down"].map(phase).concat();
    sandbox.write("spancov.toml", format!("sources.paths = 'services'\nrun.settle = 0\n{phases}"));
    sandbox.write("phase.sh", PHASE);
    let mut run = Listening::start(&mut sandbox.command("run --listen 127.0.0.1:0 -o json"));
    for (name, paths, status) in steps {
        let started = run.wait_for("started ");
        let (started, id) = started.split_once(' ').unwrap();
        assert_eq!(started, *name);
        for path in *paths {
            run.serve(path, &[("test.id", "A.a"), ("test.run", id)]);
        }
        match status {
            -1 => run.signal("TERM"),
            _ => run.type_line(&status.to_string()),
        }
    }
    let ran = run.finish();
    let report = serde_json::from_str(&ran.stdout).unwrap_or_default();
    (ran, report)
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn the_phases_give_one_report_with_the_upgrade_view() {
    let (ran, report) = run(&[
        ("data", &["/books/1"], 0),
        ("before", &["/loans/7", "/members/7"], 0),
        ("during", &["/loans/7"], 0),
        ("after", &["/loans/7"], 0),
        ("down", &["/books/1"], 0),
    ]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert_eq!(column(&report["suites"], "label"), ["after", "before", "during"]);
    assert_eq!((ratio(&report["suite"]), &report["spans"]["hits"]), ("2/6".into(), &json!(4)));
    assert_eq!(ratio(&report["depth"]["upgrade"]), "1/2");
    assert_eq!(column(&report["depth"]["unchecked_after_upgrade"], "path"), ["/members/{id}"]);
}

#[test]
fn after_a_failed_phase_only_the_last_one_runs() {
    for (status, verb) in [(1, "failed"), (-1, "was interrupted")] {
        let (ran, report) =
            run(&[("data", &[], 0), ("before", &["/loans/7"], status), ("down", &[], 0)]);
        assert_eq!((ran.status, ratio(&report["suite"])), (3, "1/6".into()));
        assert!(ran.stderr.contains(&format!("the phase `before` {verb}")), "{}", ran.stderr);
        assert!(column(&report["warnings"], "code").contains(&"phases-skipped"));
        let messages = column(&report["warnings"], "message");
        assert!(
            messages.iter().any(|message| message.ends_with("phases: during, after")),
            "{messages:?}"
        );
    }
    let (ran, report) = run(&[("data", &[], 1), ("down", &[], 0)]);
    assert_eq!((ran.status, report), (3, Value::Null));
    assert!(ran.stderr.contains("the phase `data` failed"), "{}", ran.stderr);
}

#[test]
fn a_slip_in_the_phases_is_named() {
    let sandbox = Sandbox::empty();
    sandbox.refuses("run", expect![[r"
        error[bad-usage]: there is no command to run
        help: give it after two dashes, as in `spancov run -- mvn verify`, or list [[run.phases]] in spancov.toml
    "]]);
    for (phases, cause) in [
        ("{name = 'a', command = 'x'}, {name = 'a', command = 'y'}", "does not tell one phase"),
        ("{name = 'a', command = []}", "has an empty command"),
        ("{name = 'a', command = 'x', tests = false}", "none of [[run.phases]] runs tests"),
        ("{name = 'a', command = 1}", "a command is a line of shell"),
        ("{name = 'a', command = 'x', test = false}", "did you mean `tests`?"),
    ] {
        let ran = sandbox.write("spancov.toml", format!("run.phases = [{phases}]")).run("run");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
