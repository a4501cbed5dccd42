//! TRX, `NUnit`, Robot Framework, Mochawesome and Go.

use serde_json::json;

use crate::one;

#[test]
fn trx_lists_the_rows_of_a_test_and_mends_the_times_of_xunit() {
    let result = |id: &str, name: &str, outcome: &str, [start, end]: [u32; 2], inside: &str| {
        format!(
            r#"<UnitTestResult testId="{id}" testName="{name}" outcome="{outcome}" duration="00:00:02.0000000"
               startTime="2026-03-02T11:00:0{start}.0000000+01:00" endTime="2026-03-02T11:00:0{end}.0000000+01:00"
               >{inside}</UnitTestResult>"#
        )
    };
    let row = result("r", "Adds (1)", "Failed", [1, 3], "");
    let results = [
        result("1", "Adds", "Failed", [1, 3], &format!("<InnerResults>{row}</InnerResults>")),
        result("2", "Shop.Cart.Pays", "Passed", [6, 6], ""),
        r#"<UnitTestResult testId="2" testName="Waits" outcome="NotExecuted"/>"#.into(),
    ];
    let class = r#"<TestMethod className="Shop.Cart, Shop, Version=1.0"/>"#;
    let text = format!(
        r#"<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">
           <Times start="2026-03-02T10:00:00Z" finish="2026-03-02T10:00:06Z"/><Results>{}</Results>
           <TestDefinitions><UnitTest id="1">{class}</UnitTest><UnitTest id="2">{class}</UnitTest>
           </TestDefinitions></TestRun>"#,
        results.concat()
    );
    assert_eq!(
        one(text),
        "Shop.Cart.Adds (1) Failed [10:00:01-10:00:03]\nShop.Cart.Pays Passed [10:00:03.9-10:00:06]\n\
         Shop.Cart.Waits Skipped []\nsetups [10:00:00-10:00:01 10:00:03-10:00:03.9]\n\
         notice test-windows-inferred\n"
    );
}

#[test]
fn nunit_has_fine_times_or_whole_seconds() {
    let text = r#"<test-run><test-suite type="Assembly" name="Shop.dll"
        start-time="2026-03-02T10:00:00.0Z" end-time="2026-03-02T10:00:08.0Z"><test-suite type="TestFixture">
      <test-case fullname="Shop.Cart.Adds(1.5)" result="Failed" duration="1"
        start-time="2026-03-02T10:00:01.0Z" end-time="2026-03-02T10:00:02.0Z"/>
      <test-case fullname="Shop.Cart.Pays" result="Warning" duration="2.5"
        start-time="2026-03-02 10:00:05Z" end-time="2026-03-02 10:00:07Z"/>
      <test-case fullname="Shop.Cart.Waits" result="Skipped" duration="0.0003"
        start-time="2026-03-02 10:00:07Z" end-time="2026-03-02 10:00:07Z"/>
    </test-suite></test-suite></test-run>"#;
    assert_eq!(
        one(text),
        "Shop.Cart.Adds(1.5) Failed [10:00:01-10:00:02]\nShop.Cart.Pays Passed [10:00:05-10:00:08]\n\
         Shop.Cart.Waits Skipped []\nsetups [10:00:00-10:00:01 10:00:02-10:00:05]\n\
         notice test-windows-inferred\n"
    );
}

#[test]
fn robot_is_read_in_both_its_layouts() {
    let new = |start: u32, end: u32| {
        format!(r#"start="2026-03-02T10:00:0{start}.0" elapsed="{}""#, end - start)
    };
    let old = |start: u32, end: u32| {
        format!(r#"starttime="20260302 10:00:0{start}.000" endtime="20260302 10:00:0{end}.000""#)
    };
    for times in [&new as &dyn Fn(u32, u32) -> String, &old] {
        let (keyword, opens, shop) = (times(3, 4), times(2, 5), times(0, 5));
        let text = format!(
            r#"<robot><suite name="Shop"><suite name="Pages"><test name="Opens">
               <kw><status status="PASS" {keyword}/></kw><status status="FAIL" {opens}/></test>
               <status status="FAIL" starttime="N/A" endtime="N/A"/></suite><status status="FAIL" {shop}/>
               </suite><statistics><suite><stat/></suite></statistics></robot>"#
        );
        assert_eq!(
            one(text),
            "Shop.Pages.Opens Failed [10:00:02-10:00:05]\nsetups [10:00:00-10:00:02]\n\
             warning test-zone-assumed\n"
        );
    }
}

#[test]
fn mochawesome_is_in_the_order_of_the_run_unless_it_was_merged() {
    let test = |title: &str, state: &str, millis: u32| json!({"title": title, "fullTitle": format!("cart {title}"), "state": state, "duration": millis});
    let inner = json!({"tests": [test("pays", "failed", 5001), test("waits", "pending", 0)]});
    let spec = json!({"suites": [{"suites": [inner], "tests": [test("adds", "passed", 4001)]}]});
    let stats = json!({"start": "2026-03-02T10:00:00Z", "end": "2026-03-02T10:00:10Z", "testsRegistered": 3});
    assert_eq!(
        one(json!({"stats": stats, "results": [spec]}).to_string()),
        "cart adds Passed [10:00:00-10:00:05]\ncart pays Failed [10:00:04-10:00:10]\n\
         cart waits Skipped []\nnotice test-windows-inferred\n"
    );
    let merged = one(json!({"stats": stats, "results": [spec, false]}).to_string());
    assert!(merged.starts_with("cart adds Passed [10:00:00-10:00:10]\n"), "{merged}");
}

fn go_events(events: &[(u32, &str, Option<&str>)]) -> String {
    let line = |&(second, action, test): &(u32, &str, Option<&str>)| {
        let time = format!("2026-03-02T10:00:0{second}Z");
        json!({"Time": time, "Action": action, "Package": "shop/e2e", "Test": test}).to_string()
    };
    events.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn go_has_a_test_for_each_leaf_and_none_runs_while_it_is_paused() {
    let (parent, first, second) = (Some("TestCart"), Some("TestCart/a"), Some("TestCart/b"));
    let events = go_events(&[
        (0, "start", None),
        (1, "run", parent),
        (2, "run", first),
        (3, "pause", first),
        (3, "run", second),
        (4, "skip", second),
        (5, "cont", first),
        (7, "fail", first),
        (7, "fail", parent),
        (7, "run", Some("TestHangs")),
        (9, "fail", None),
    ]);
    assert_eq!(
        one(events),
        "shop/e2e.TestCart/a Failed [10:00:02-10:00:03 10:00:05-10:00:07]\n\
         shop/e2e.TestCart/b Skipped [10:00:03-10:00:04]\nshop/e2e.TestHangs Unknown [10:00:07-10:00:09]\n\
         setups [10:00:00-10:00:02 10:00:04-10:00:05]\n"
    );
}

#[test]
fn the_times_of_a_cached_go_result_are_not_those_of_the_tests() {
    let events = go_events(&[(1, "run", Some("TestA")), (2, "pass", Some("TestA"))]);
    let cached =
        json!({"Action": "output", "Package": "shop/e2e", "Output": "ok  \tshop/e2e\t(cached)\n"});
    assert!(one(format!("{events}\n{cached}")).starts_with("shop/e2e.TestA Passed []\n"));
}
