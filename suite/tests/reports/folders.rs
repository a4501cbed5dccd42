//! What else lies in a folder of reports: earlier runs, lost reports, logs and other modules.

use std::{
    fs::File,
    time::{Duration, SystemTime},
};

use model::TestRuns;
use suite::ReadOptions;

use crate::{folder_of, one};

/// A report of one test that starts this many minutes after 10:00, and lasts for one.
fn timed(test: &str, minutes: i64) -> String {
    let start = 1_772_445_600 + minutes * 60;
    format!(r#"<testsuite><testcase name="{test}" timestamp="{start}" time="60"/></testsuite>"#)
}

/// Surefire's default report, which has no times but that of the plugin's launch.
fn launched(test: &str, time: &str, seconds: u32) -> String {
    format!(
        r#"<testsuite time="{seconds}"><properties>
           <property name="sun.java.command" value="booter.jar /t 2026-03-02T{time}_000-jvmRun1 a b"/>
           </properties><testcase name="{test}"/></testsuite>"#
    )
}

fn read(files: &[(&str, String)], paths: &[&str], options: &ReadOptions) -> TestRuns {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    let folder = folder_of(&files);
    let paths: Vec<_> = paths.iter().map(|path| folder.path().join(path)).collect();
    suite::read(&paths, options).unwrap()
}

/// The ids of the tests, and then the slugs of the warnings.
fn summary(runs: &TestRuns) -> String {
    let ids = runs.tests.iter().map(|test| test.id.as_str());
    ids.chain(runs.warnings.iter().map(|warning| warning.code.as_str()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn in_folder(files: &[(&str, String)]) -> String {
    summary(&read(files, &["."], &ReadOptions::default()))
}

#[test]
fn an_earlier_run_is_left_out_and_named() {
    for minutes in [-7 * 24 * 60, -60] {
        let files = [("new.xml", timed("new", 0)), ("old.xml", timed("old", minutes))];
        let runs = read(&files, &["."], &ReadOptions::default());
        assert_eq!(summary(&runs), "new earlier-test-reports");
        assert!(runs.warnings[0].message.ends_with("old.xml"));

        let named = read(&files, &["new.xml", "old.xml"], &ReadOptions::default());
        assert_eq!(summary(&named), "new old reports-of-several-runs");
        let asked = ReadOptions { keeps_earlier_runs: true, ..ReadOptions::default() };
        assert_eq!(summary(&read(&files, &["."], &asked)), "new old");
    }
}

#[test]
fn a_long_suite_its_shards_and_suites_that_are_named_apart_are_one_run() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let files: Vec<_> =
        names.iter().zip(0..).map(|(&name, n)| (name, timed(name, n * 40))).collect();
    assert_eq!(in_folder(&files), names.join(" "));

    let suites = [("api/r.xml", timed("api", 0)), ("ui/r.xml", timed("ui", 300))];
    assert_eq!(summary(&read(&suites, &["api", "ui"], &ReadOptions::default())), "api ui");
}

#[test]
fn a_short_pause_parts_two_runs_if_a_test_that_passed_ran_again() {
    let again = |first: String| in_folder(&[("1.xml", first), ("2.xml", timed("a", 10))]);
    assert_eq!(again(timed("a", 0)), "a earlier-test-reports");
    assert_eq!(again(timed("a", 0).replace("/>", "><failure/></testcase>")), "a");
    let shard = format!("<testsuites>{}{}</testsuites>", timed("a", 0), timed("b", 1));
    assert_eq!(again(shard), "a b", "a test that every shard runs");
}

#[test]
fn surefire_dates_its_reports_by_its_launch() {
    let pair = |folder: &str, seconds| {
        let (old, new) = (format!("{folder}/1.xml"), format!("{folder}/2.xml"));
        in_folder(&[
            (&old, launched("old", "10-00-00", seconds)),
            (&new, launched("new", "10-10-00", 1)),
        ])
    };
    assert_eq!(pair("target/surefire-reports", 60), "new earlier-test-reports");
    assert_eq!(pair("target/surefire-reports", 590), "new old", "a second execution");
    assert_eq!(pair("gathered", 60), "new old", "two shards");
}

#[test]
fn a_report_with_no_time_at_all_is_dated_by_its_file() {
    let folder = folder_of(&[
        ("new.xml", b"<testsuite><testcase name='new'/></testsuite>"),
        ("old.xml", b"<testsuite><testcase name='old'/></testsuite>"),
    ]);
    let old = File::options().write(true).open(folder.path().join("old.xml")).unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(24 * 3600)).unwrap();
    let runs = suite::read(&[folder.path().to_owned()], &ReadOptions::default()).unwrap();
    assert_eq!(summary(&runs), "new earlier-test-reports");
}

#[test]
fn a_file_that_should_hold_tests_is_a_warning_and_other_files_are_not() {
    let zip = |entry: &str| format!("PK\x03\x04{}{entry}", "\0".repeat(26));
    for (name, content, what) in [
        ("TEST-B.xml", String::new(), Some("empty")),
        ("b.json", "\0".repeat(600), Some("empty")),
        ("b.xml", "<!DOCTYPE html><title>Sign in</title>".into(), Some("a server's error")),
        ("b.json", r#"{"message": "Not Found"}"#.into(), Some("a server's error")),
        ("shard.zip", zip("TEST-B.xml"), Some("an archive")),
        ("artifact", zip("TEST-B.xml"), Some("an archive")),
        ("B-output.txt", String::new(), None),
        (".gitkeep", String::new(), None),
        ("index.html", "<html>502 Bad Gateway</html>".into(), None),
        ("data/5f.zip", zip("0-trace.trace"), None),
        ("download.xlsx", zip("xl/workbook.xml"), None),
    ] {
        let runs =
            read(&[("a.xml", timed("a", 0)), (name, content)], &["."], &ReadOptions::default());
        let warned: Vec<_> = runs.warnings.iter().map(|warning| &warning.message).collect();
        match what {
            Some(what) => assert!(warned[0].contains(name) && warned[0].ends_with(what), "{name}"),
            None => assert!(warned.is_empty(), "{name}"),
        }
    }
    assert_eq!(
        one(zip("a.csv")),
        "unknown-test-format: report is an archive, and not a test report"
    );
}

#[test]
fn a_long_log_is_told_by_its_beginning() {
    for line in ["12:00 INFO up\n", "[main] INFO up\n", "{\"level\":\"info\"}\n", "<log><up/>\n"] {
        let log = line.repeat(20_000);
        let folder = folder_of(&[("a.xml", timed("a", 0).as_bytes()), ("log", log.as_bytes())]);
        // Past the limit of a report, so that an attempt to read it whole is an error.
        let log = File::options().write(true).open(folder.path().join("log")).unwrap();
        log.set_len(2 << 30).unwrap();
        let runs = suite::read(&[folder.path().to_owned()], &ReadOptions::default()).unwrap();
        assert_eq!(summary(&runs), "a");
    }
}

#[test]
fn a_long_report_is_read_wherever_its_marks_are() {
    let (filler, record) = ("x".repeat(100_000), crate::RECORD);
    for text in [
        format!(r#"{{"log": "{filler}", "tests": [{record}]}}"#),
        format!("{record}\n").repeat(2_000),
        format!("{}# {filler}", crate::CSV),
        format!("<!-- {filler} -->{}", timed("päys", 0)),
    ] {
        assert_eq!(in_folder(&[("report", text)]), "päys");
    }
}

#[test]
fn gathered_namesakes_keep_the_modules_that_their_reports_name() {
    let report = |module: &str, minutes| {
        let basedir =
            format!(r#"<properties><property name="basedir" value="/b/{module}"/></properties>"#);
        timed("Smoke.loads", minutes).replace("<testcase", &format!("{basedir}<testcase"))
    };
    let files = [("1.xml", report("admin", 0)), ("2.xml", report("store", 10))];
    let runs = read(&files, &["."], &ReadOptions::default());
    let modules: Vec<_> = runs.tests.iter().map(|test| test.module.as_deref()).collect();
    assert_eq!(modules, [Some("admin"), Some("store")]);
}
