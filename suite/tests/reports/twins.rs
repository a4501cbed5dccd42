//! The same tests in two formats.

use serde_json::json;
use suite::ReadOptions;

use crate::outcome;

const RECORDS: &str = "test,start,end\np.C.m[1],1772445601,1772445602\n\
                       p.C.m[2],1772445602,1772445603";
const EXACT: &str = "p.C.m[1] Passed [10:00:01-10:00:02]\np.C.m[2] Passed [10:00:02-10:00:03]\n";

fn beside_records(names: &[&str]) -> String {
    let case = |name: &&str| format!(r#"<testcase classname="p.C" name="{name}" time="1"/>"#);
    let cases = names.iter().map(case).collect::<Vec<_>>().concat();
    let xml =
        format!(r#"<testsuite timestamp="2026-03-02T10:00:00Z" time="9">{cases}</testsuite>"#);
    let files = [("build/t.csv", RECORDS.as_bytes()), ("build/r/TEST-C.xml", xml.as_bytes())];
    outcome(&files, &["."], &ReadOptions::default())
}

#[test]
fn recorded_windows_replace_inferred_ones_however_the_rows_are_named() {
    for names in [["m(int)[1]", "m(int)[2]"], ["m[7](0)", "m[8](1)"], ["[1] 7", "[2] 8"]] {
        assert_eq!(beside_records(&names), format!("{EXACT}notice tests-reported-twice\n"));
    }
}

#[test]
fn a_test_that_only_one_format_has_is_kept() {
    let found = beside_records(&["m(int)[1]", "other()"]);
    assert_eq!(found.lines().filter(|line| line.starts_with("p.C.")).count(), 3, "{found}");
}

#[test]
fn a_twin_is_known_by_its_name_in_any_format() {
    let at = |seconds: i64| json!({"seconds": 1_772_445_600 + seconds, "nanos": 0});
    let outline = json!({"name": "Pay <n>", "examples": [{"tableBody": [{"id": "r"}]}]});
    let rule = json!({"rule": {"name": "Cards", "children": [{"scenario": outline}]}});
    let messages = [
        json!({"gherkinDocument": {"uri": "f", "feature": {"name": "Cart", "children": [rule]}}}),
        json!({"pickle": {"id": "p", "uri": "f", "name": "Pay 5", "astNodeIds": ["r"]}}),
        json!({"testCase": {"id": "c", "pickleId": "p"}}),
        json!({"testCaseStarted": {"id": "s", "testCaseId": "c", "timestamp": at(1)}}),
        json!({"testCaseFinished": {"testCaseStartedId": "s", "timestamp": at(2)}}),
    ];
    let messages = messages.map(|message| message.to_string()).join("\n");
    let report = json!([{"name": "Cart", "uri": "f", "elements": [{"name": "Pay 5"}]}]).to_string();
    let listened = "test,start,end\nCart.Cards.Pay <n>[1],1772445601,1772445602";
    let files = [("m", messages.as_bytes()), ("j", report.as_bytes()), ("l", listened.as_bytes())];
    assert_eq!(
        outcome(&files, &["m", "j", "l"], &ReadOptions::default()),
        "Cart.Cards.Pay <n>[1] Passed [10:00:01-10:00:02]\nnotice tests-reported-twice\n"
    );
}
