//! Files in, tests out.

mod ends;
mod folders;
mod junit;
mod other_runners;
mod runners;
mod selectors;
mod twins;

use std::{fmt::Write, fs};

use model::{Diagnostic, TimeRange};
use suite::ReadOptions;

fn folder_of(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let mut folder = tempfile::tempdir().unwrap();
    // They seed the fuzzers.
    folder.disable_cleanup(std::env::var_os("SPANCOV_KEEP_FIXTURES").is_some());
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Writes `files`, reads `paths`, and gives a line for each test, set-up and finding.
fn outcome(files: &[(&str, &[u8])], paths: &[&str], options: &ReadOptions) -> String {
    let folder = folder_of(files);
    let paths: Vec<_> = paths.iter().map(|path| folder.path().join(path)).collect();
    let runs = match suite::read(&paths, options) {
        Ok(runs) => runs,
        Err(error) => {
            let text = format!("{}: {error}", error.code());
            return text.replace(&format!("{}/", folder.path().display()), "");
        }
    };
    let ranges = |ranges: &[TimeRange]| {
        let all: Vec<_> = ranges.iter().map(|r| format!("{}-{}", r.start, r.end)).collect();
        all.join(" ").replace("2026-03-02T", "").replace('Z', "")
    };
    let mut text = String::new();
    for test in &runs.tests {
        let module = test.module.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        writeln!(text, "{}{module} {:?} [{}]", test.id, test.status, ranges(&test.windows))
            .unwrap();
    }
    if !runs.setups.is_empty() {
        writeln!(text, "setups [{}]", ranges(&runs.setups)).unwrap();
    }
    for (level, findings) in [("warning", &runs.warnings), ("notice", &runs.notices)] {
        for finding in findings {
            writeln!(text, "{level} {}", finding.code).unwrap();
        }
    }
    text
}

fn one(content: impl AsRef<[u8]>) -> String {
    outcome(&[("report", content.as_ref())], &["report"], &ReadOptions::default())
}

const CSV: &str =
    "test,start,end,status\npäys,2026-03-02T10:00:00Z,2026-03-02T10:00:30.5Z,passed\n";
const RECORD: &str = r#"{"test":"päys","start":1772445600,"end":1772445630500,"status":"PASS"}"#;
const PAYS: &str = "päys Passed [10:00:00-10:00:30.5]\n";

#[test]
fn every_form_gives_the_same_test() {
    for text in [
        CSV.to_owned(),
        format!("\u{feff}{}", CSV.replace('\n', "\r\n")),
        CSV.replace('\n', "\r").replace(',', "\t"),
        format!("sep=;\n[Nightly] run;;\n\n{}\n;;;\n", CSV.replace(',', ";").replace('.', ",")),
        format!("{CSV}{CSV}"),
        CSV.replace("test,start,end", "Name,Start (UTC),End (UTC)"),
        format!("# nightly\n{CSV}Total,3544891200,3544891261,\nSum,,,"),
        "Status, End Time, TEST, Start\nok, 1772445630.5 , \"päys\", 2026-03-02 10:00:00Z".into(),
        format!("[{RECORD}]"),
        format!(r#"{{"tags": ["x"], "results": [{RECORD}]}}"#),
        format!("{RECORD}\n\n{}\n", RECORD.replace("1772445600", "1.7724456E9")),
        r#"<testsuite><testcase name="päys" timestamp="2026-03-02T10:00:00Z" time="30,5"/></testsuite>"#.into(),
    ] {
        assert_eq!(one(&text), PAYS, "{text}");
    }
    let utf16: Vec<_> =
        format!("\u{feff}{CSV}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(one(utf16), PAYS);
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite>\
        <testcase name='p\xe4ys' timestamp='2026-03-02T10:00:00Z' time='30.5'/></testsuite>";
    assert_eq!(one(latin), PAYS);
}

#[test]
fn retries_are_windows_and_the_latest_gives_the_status() {
    let text = "test,start,end,status\na,1772445610,1772445615,passed\n\
                a,1772445600,1772445605,failed\nb,,,skipped";
    assert_eq!(one(text), "a Passed [10:00:00-10:00:05 10:00:10-10:00:15]\nb Skipped []\n");
}

#[test]
fn a_setup_record_is_no_test() {
    let text = format!("{CSV}(setup),1772445590,1772445600,");
    assert_eq!(one(text), format!("{PAYS}setups [09:59:50-10:00:00]\n"));
}

#[test]
fn a_record_names_its_traces_and_the_clock_offset_moves_its_window() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tests.jsonl");
    fs::write(&path, RECORD.replace('}', r#","trace_id":["0a","0b"]}"#)).unwrap();
    let options = ReadOptions { clock_offset: "-1.5s".parse().unwrap(), ..ReadOptions::default() };
    let test = suite::read(&[path], &options).unwrap().tests.remove(0);
    assert_eq!(test.traces, ["0a", "0b"].map(model::TraceId::parse));
    assert_eq!(test.windows[0].to_string(), "2026-03-02T09:59:58.5Z to 2026-03-02T10:00:29Z");
}

#[test]
fn a_test_may_be_named_total() {
    let text = format!("{CSV}total,1772445640,1772445641,failed");
    assert_eq!(one(text), format!("{PAYS}total Failed [10:00:40-10:00:41]\n"));
}

#[test]
fn a_copy_counts_once_and_a_list_of_windows_times_a_report() {
    let timed = br#"<testsuite><testcase name="a" timestamp="1772445600" time="1"/></testsuite>"#;
    let files: &[(&str, &[u8])] = &[
        ("one/a.xml", timed),
        ("copy/a.xml", timed),
        ("b.xml", br#"<testsuite><testcase name="b"><failure/></testcase></testsuite>"#),
        ("b.csv", b"test,start,end\nb,1772445602,1772445603"),
    ];
    assert_eq!(
        outcome(files, &["."], &ReadOptions::default()),
        "a Passed [10:00:00-10:00:01]\nb Failed [10:00:02-10:00:03]\nnotice tests-reported-twice\n"
    );
}

#[test]
fn junit_gives_retries_namesakes_and_setups() {
    let text = r#"<testsuites><testsuite name="A" timestamp="2026-03-02T10:00:00Z" time="20">
      <testcase classname="p.A" name="a" timestamp="2026-03-02T10:00:02Z" time="3"><error/></testcase>
      <testcase classname="p.A" name="a" timestamp="2026-03-02T10:00:05Z" time="1"/>
      <testcase classname="p.A" name="[1]" timestamp="2026-03-02T10:00:06Z" time="1"/>
      <testcase classname="p.A" name="[1]" timestamp="2026-03-02T10:00:07Z" time="1"/>
      <testcase classname="p.A" name="s" timestamp="2026-03-02T10:00:09Z" time="1"><skipped/></testcase>
    </testsuite></testsuites>"#;
    assert_eq!(
        one(text),
        "p.A.[1] (#1) Passed [10:00:06-10:00:07]\np.A.[1] (#2) Passed [10:00:07-10:00:08]\n\
         p.A.a Passed [10:00:02-10:00:05 10:00:05-10:00:06]\np.A.s Skipped [10:00:09-10:00:10]\n\
         setups [10:00:00-10:00:02 10:00:08-10:00:09 10:00:10-10:00:20]\n"
    );
}

#[test]
fn a_folder_keeps_modules_apart_and_passes_over_other_files() {
    let xml = br#"<testsuite time="2">
                  <testcase classname="A" name="a" time="1"/></testsuite>"#;
    let files: &[(&str, &[u8])] = &[
        ("api/target/surefire-reports/TEST-A.xml", xml),
        ("ui/build/test-results/test/TEST-A.xml", xml),
        ("ui/pom.xml", b"<project"),
        ("ui/shot.png", b"\x89PNG\0"),
    ];
    assert_eq!(
        outcome(files, &[".", files[0].0], &ReadOptions::default()),
        "A.a (api) Passed []\nA.a (ui) Passed []\n\
         notice test-files-passed-over\nnotice tests-without-times\n"
    );
}

#[test]
fn a_zone_is_given_or_warned_of() {
    let text = CSV.replace('Z', "");
    assert_eq!(one(&text), format!("{PAYS}warning test-zone-assumed\n"));
    let options = ReadOptions {
        zone: Some(jiff::tz::TimeZone::get("Europe/Berlin").unwrap()),
        ..ReadOptions::default()
    };
    assert_eq!(outcome(&[("a", text.as_bytes())], &["a"], &options), PAYS.replace("10:", "09:"));
}

#[test]
fn lost_precision_and_a_torn_line_are_warnings() {
    assert_eq!(
        one(format!("{RECORD}\n{{\"test\":\"b")),
        format!("{PAYS}warning torn-test-report\n")
    );
    assert_eq!(
        one("test,start,end\na,2026-03-02 10:00Z,2026-03-02 10:01Z"),
        "a Unknown [10:00:00-10:01:00]\nwarning test-times-without-seconds\n"
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, expected) in [
        ("test,start,end\r\n\r\na,1772445605,1772445600", "test-ends-before-start: report:3: `a`"),
        ("test,start,end\na,1.77E+12,1.77E+12", "bad-test-time: report:2: start: `1.77E+12`"),
        (
            "test,start,end\na,2026-03-02,2026-03-02",
            "bad-test-time: report:2: start: `2026-03-02` has",
        ),
        ("test,start\na,1772445605", "broken-test-report: report:2: `end` is missing"),
        ("test,start,end\nf(a,b),1,2", "broken-test-report: report:2: the row has 4 cells"),
        (&format!("[{RECORD},\n{{\"test\":\"b\"}}]"), "broken-test-report: report:2: `start`"),
        (&format!("[{RECORD},\n{{\"te"), "broken-test-report: report:2: broken JSON"),
        ("\n<testsuite>\n<testcase", "broken-test-report: report:3: broken XML"),
        (
            "<testsuite>\n<testcase name='a' timestamp='1772445600' time='1,234'/></testsuite>",
            "bad-test-time: report:2: `1,234`",
        ),
        ("start,end,test\n1,2,\"a\n3,4,b\n", "broken-test-report: report:2: broken CSV: a quote"),
        ("test,start,end\n", "no-tests: found no test in report"),
        ("hello", "unknown-test-format: report is not"),
    ] {
        let found = one(text);
        assert!(found.starts_with(expected), "{text}\n{found}");
    }
    assert!(one(b"test,start,end\np\xe4ys,1772445600,1772445605").contains("not valid UTF-8"));
    let missing = outcome(&[], &["gone"], &ReadOptions::default());
    assert!(missing.starts_with("unreadable-test-report: cannot read the test report gone"));
}
