//! The writers of JUnit XML whose `timestamp` is an end.

use suite::ReadOptions;

use crate::{one, outcome};

#[test]
fn unittest_stamps_each_case_in_whole_seconds() {
    let text = r#"<testsuite name="p.P-20260302100000" file="p.py" time="8" timestamp="2026-03-02T10:00:10">
      <testcase classname="p.P" name="b" time="3" timestamp="2026-03-02T10:00:10" file="p.py"/>
      <testcase classname="p.P" name="a" time="5" timestamp="2026-03-02T10:00:07" file="p.py"/>
      <testcase classname="p.P" name="c" time="0" timestamp="0001-01-01T00:00:00"><error/></testcase>
    </testsuite>"#;
    let expected = "p.P.a Passed [10:00:02-10:00:08]\np.P.b Passed [10:00:07-10:00:11]\n\
                    p.P.c Failed []\nsetups [10:00:00-10:00:02]\n";
    assert!(one(text).starts_with(expected), "{}", one(text));
}

#[test]
fn testcafe_stamps_the_run() {
    let text = r#"<testsuite name="TestCafe Tests: Chrome" time="9" timestamp="Mon, 02 Mar 2026 10:00:09 GMT">
      <testcase classname="Cart" name="adds (unstable)" time="4.001"/>
      <testcase classname="Cart" name="pays (screenshots: /a)" time="5.001"/></testsuite>"#;
    assert_eq!(
        one(text),
        "Cart.adds Passed [10:00:00-10:00:05]\nCart.pays Passed [10:00:04-10:00:10]\n\
         notice test-windows-inferred\n"
    );
}

#[test]
fn the_hooks_of_behave_take_the_time_between_features() {
    let feature = |name: &str, end: u32| {
        format!(
            r#"<testsuite name="{name}" time="3" timestamp="2026-03-02T10:00:{end}.000000Z" hostname="h">
               <testcase classname="{name}" name="s" status="passed" time="3"/></testsuite>"#
        )
    };
    let (first, second) = (feature("a", 10), feature("b", 15));
    let files = [("TESTS-a.xml", first.as_bytes()), ("TESTS-b.xml", second.as_bytes())];
    // The 2 s between the features, less the 1 ms by which the first may have ended later.
    assert_eq!(
        outcome(&files, &["."], &ReadOptions::default()),
        "a.s Passed [10:00:05.001-10:00:10.001]\nb.s Passed [10:00:10.001-10:00:15.001]\n\
         notice test-windows-inferred\n"
    );
}
