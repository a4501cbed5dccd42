//! Warnings and notices about the reports, each given once however many files it concerns.

use model::{TestRuns, TestStatus, Warning};

use crate::{
    files::File,
    fold::Test,
    formats,
    report::{Report, Timing},
    time::Clock,
};

/// The places that each finding concerns.
#[derive(Default)]
pub(crate) struct Findings {
    passed_over: Vec<String>,
    zone_assumed: Vec<String>,
    whole_minutes: Vec<String>,
    torn: Vec<String>,
    read_as_utc: Vec<String>,
    utc_overridden: Vec<String>,
}

impl Findings {
    pub(crate) fn pass_over(&mut self, file: String) {
        self.passed_over.push(file);
    }

    pub(crate) fn passed_over(&self) -> usize {
        self.passed_over.len()
    }

    pub(crate) fn note(&mut self, file: &File, report: &Report, clock: &Clock<'_>) {
        let example = |value: &str| format!("{} (`{value}`)", file.name);
        self.zone_assumed.extend(clock.zoneless().map(example));
        self.whole_minutes.extend(clock.secondless().map(example));
        if let Some((writer, as_utc)) = clock.utc_writer() {
            let places = if as_utc { &mut self.read_as_utc } else { &mut self.utc_overridden };
            places.push(format!("{} ({writer})", file.name));
        }
        self.torn.extend(report.torn_at.map(|at| format!("{}:{}", file.name, file.line_at(at))));
    }

    pub(crate) fn add_to(self, runs: &mut TestRuns, tests: Vec<Test>) {
        note_estimates(runs, &tests);
        runs.tests = tests.into_iter().map(|test| test.run).collect();
        let warnings = [
            finding(
                "test-zone-assumed",
                "times that name no zone were read as UTC",
                &self.zone_assumed,
                "name the zone of the machine that ran the tests, as in --tests-zone \
                 Europe/Berlin or --tests-zone UTC",
            ),
            finding(
                "test-times-without-seconds",
                "times without seconds can give a request to the wrong test",
                &self.whole_minutes,
                "write the seconds too; a spreadsheet drops them when it saves CSV",
            ),
            finding(
                "torn-test-report",
                "a last line is cut off, so its test is missing",
                &self.torn,
                "the run was probably killed; run the tests again, or remove the line",
            ),
        ];
        runs.warnings.extend(warnings.into_iter().flatten());
        runs.notices.extend(finding(
            "test-files-passed-over",
            &format!("files of no known format were passed over ({})", self.passed_over.len()),
            &self.passed_over,
            &format!("--tests takes {}", formats::KNOWN),
        ));
        runs.notices.extend(finding(
            "test-zone-of-writer",
            "times that name no zone were read as UTC, which their writer uses",
            &self.read_as_utc,
            "if another program wrote them, give --tests-zone",
        ));
        runs.notices.extend(finding(
            "test-zone-of-writer",
            "times were read in the zone of --tests-zone, although their writer uses UTC",
            &self.utc_overridden,
            "leave out --tests-zone, unless another program wrote them",
        ));
        note_tests_without_times(runs);
    }
}

fn note_estimates(runs: &mut TestRuns, tests: &[Test]) {
    let ids = |wanted: &dyn Fn(&Test) -> bool| -> Vec<_> {
        tests.iter().filter(|test| wanted(test)).map(|test| test.run.id.clone()).collect()
    };
    let count = |ids: &[String]| format!("{} of {} tests", ids.len(), tests.len());
    let inferred = ids(&|test| test.timing == Some(Timing::Inferred));
    let shared = ids(&|test| test.timing == Some(Timing::Shared));
    let twice = ids(&|test| test.formats.len() > 1);
    let notices = [
        finding(
            "test-windows-inferred",
            &format!("the windows of {} are inferred from durations", count(&inferred)),
            &inferred,
            "a request near an uncertain edge is ambiguous; test tags, or a report with each \
             test's start and end, settle it",
        ),
        finding(
            "test-windows-shared",
            &format!("{} have only the window of their whole class or run", count(&shared)),
            &shared,
            "their requests count for the suite, and are ambiguous among them; tag the requests, \
             or give a report with each test's start, such as Allure's or Playwright's JSON",
        ),
        finding(
            "tests-reported-twice",
            &format!("{} are in reports of several formats, and count once", count(&twice)),
            &twice,
            "nothing is needed: the report with the best times is used",
        ),
    ];
    runs.notices.extend(notices.into_iter().flatten());
}

fn note_tests_without_times(runs: &mut TestRuns) {
    let ran = || runs.tests.iter().filter(|test| test.status != TestStatus::Skipped);
    let untimed: Vec<_> =
        ran().filter(|test| test.windows.is_empty()).map(|test| test.id.clone()).collect();
    let total = ran().count();
    let found = finding(
        "tests-without-times",
        &format!("the reports give no start time for {} of {total} tests", untimed.len()),
        &untimed,
        "only a test tag can tie requests to them, while --since and --until give the figures of \
         the suite and the services; Surefire and Failsafe write the times from \
         3.5.6 on, with -DreportTestTimestamp=true",
    );
    // With no times at all, tags or --since do the work. With some, requests are quietly lost.
    if untimed.len() == total { &mut runs.notices } else { &mut runs.warnings }.extend(found);
}

/// The finding with the first few of its places, unless it has none.
fn finding(code: &str, message: &str, places: &[String], help: &str) -> Option<Warning> {
    const SHOWN: usize = 3;
    let mut lines = vec![message.to_owned()];
    lines.extend(places.iter().take(SHOWN).cloned());
    if places.len() > SHOWN {
        lines.push(format!("and {} more", places.len() - SHOWN));
    }
    (!places.is_empty()).then(|| Warning::new(code, lines.join("\n"), help))
}
