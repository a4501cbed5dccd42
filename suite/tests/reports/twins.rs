//! The same tests in two formats.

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
