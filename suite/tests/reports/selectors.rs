//! What each report says of how to run its tests again.

use serde_json::{Value, json};
use suite::ReadOptions;

use crate::folder_of;

/// The selector of the only test in `files`.
fn selector(files: &[(&str, &[u8])]) -> Value {
    let folder = folder_of(files);
    let tests = suite::read(&[folder.path().to_owned()], &ReadOptions::default()).unwrap().tests;
    assert_eq!(tests.len(), 1);
    json!(tests[0].selector)
}

/// `class#method` of a case in a suite `p.RunTest`.
fn on_jvm(folder: &str, class: &str, name: &str) -> String {
    let text = format!(
        r#"<testsuite name="p.RunTest"><testcase classname="{class}" name="{name}"/></testsuite>"#
    );
    let selector = selector(&[(&format!("{folder}/TEST-p.RunTest.xml"), text.as_bytes())]);
    let parts = ["class", "method"].iter().filter_map(|field| selector[field].as_str());
    parts.collect::<Vec<_>>().join("#")
}

#[test]
fn only_what_cannot_be_a_display_name_is_taken_for_a_class_or_a_method() {
    let (maven, gradle) = ("target/surefire-reports", "build/test-results/test");
    for (folder, class, name, expected) in [
        (maven, "com.Booking.Booking", "books", "com.Booking.Booking#books"),
        (maven, "p.Cart$Empty", "pays{int, String[]}[2]", "p.Cart$Empty#pays"),
        (maven, "p.Rows[1]", "opens()[1]", "p.Rows#opens"),
        (maven, "p.Cart", "logs in", "p.Cart"),
        (maven, "p.Cart", "initializationError", "p.Cart"),
        (maven, "Checkout", "refunds", "p.RunTest"),
        (maven, "RunTest", "refunds", "p.RunTest"),
        (gradle, "p.Cart", "pays()", "p.Cart#pays"),
        (gradle, "p.Cart", "pays[0]", "p.Cart#pays"),
        (gradle, "p.Cart", "checkout", "p.Cart"),
        (gradle, "p.Cart", "checkout(guest)", "p.Cart"),
        (gradle, "p.Cart", "[1] a", "p.Cart"),
    ] {
        assert_eq!(on_jvm(folder, class, name), expected, "{class} {name}");
    }
}

#[test]
fn a_report_says_which_plugin_ran_a_test_or_has_no_selector() {
    let case = r#"<testcase classname="p.Cart" name="pays[0]"/>"#;
    let failsafe =
        format!(r#"<testsuite schema="xsd/failsafe-test-report.xsd">{case}</testsuite>"#);
    assert_eq!(
        selector(&[("a.xml", failsafe.as_bytes())]),
        json!({"kind": "jvm", "class": "p.Cart", "method": "pays", "rows": true, "plugin": "failsafe"})
    );
    assert_eq!(
        selector(&[("a.xml", format!("<testsuite>{case}</testsuite>").as_bytes())]),
        Value::Null
    );
    let scenario =
        br#"<testsuite name="Checkout"><testcase classname="Checkout" name="pays"/></testsuite>"#;
    assert_eq!(selector(&[("surefire-reports/TEST-Checkout.xml", scenario)]), Value::Null);
}

#[test]
fn the_files_on_disk_show_where_the_folders_of_pytest_end() {
    let node = |class: &str, file: &str| {
        let text = format!(
            r#"<testsuite name="pytest"><testcase classname="{class}" name="test_m[a.b]"/></testsuite>"#
        );
        selector(&[("out/r.xml", text.as_bytes()), (file, b"pass")])["node"].clone()
    };
    assert_eq!(node("e2e.v1.2.check.Cart", "e2e/v1.2/check.py"), "e2e/v1.2/check.py::Cart::test_m");
    assert_eq!(node("e2e.API.test_b.TestB", "other.py"), "e2e/API/test_b.py::TestB::test_m");
    assert_eq!(node("e2e.v1.2.test_b", "other.py"), Value::Null);
}

#[test]
fn a_scenario_takes_its_runner_from_the_report_of_maven() {
    let own = json!({"kind": "cucumber", "name": "Reads <page>"});
    let record =
        json!({"test": "F.Reads a", "start": 1_772_445_600, "end": 1_772_445_601, "selector": own});
    let maven = br#"<testsuite name="p.RunTest">
                    <testcase classname="RunTest" name="Example #1.1: Reads a"/></testsuite>"#;
    assert_eq!(
        selector(&[("l.jsonl", record.to_string().as_bytes()), ("surefire-reports/a.xml", maven)]),
        json!({"kind": "cucumber", "name": "Reads <page>", "class": "p.RunTest", "plugin": "surefire"})
    );
}
