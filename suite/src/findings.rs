//! Warnings and notices about the reports, each given once however many files it concerns.

use std::path::PathBuf;

use input::Loss;
use model::{Bias, Slug, TestRuns, TestStatus, Warning};

use crate::{Error, Source, files::File, fold::Test, leftovers::Leftovers, report::Timing};

/// The places that each finding concerns.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) leftovers: Leftovers,
    passed_over: Vec<String>,
    lost: Vec<String>,
    zone_assumed: Vec<String>,
    whole_minutes: Vec<String>,
    torn: Vec<String>,
    read_as_utc: Vec<String>,
    utc_overridden: Vec<String>,
}

impl Findings {
    pub(crate) fn pass_over(&mut self, file: &File) {
        match Loss::of(&file.canonical, &file.head).filter(|_| !file.is_playwright_trace()) {
            Some(loss) => self.lost.push(format!("{} is {loss}", file.name)),
            None => self.passed_over.push(file.name.clone()),
        }
    }

    /// The error for `paths` whose `reports` hold no test.
    pub(crate) fn into_no_tests(self, paths: &[PathBuf], reports: usize) -> Error {
        let passed_over = self.passed_over.len() + self.lost.len();
        Error::NoTests { paths: paths.to_vec(), reports, passed_over, lost: self.lost }
    }

    pub(crate) fn note(&mut self, source: &Source<'_>) {
        let (name, clock) = (source.found.name(), &source.clock);
        let example = |value: &str| format!("{name} (`{value}`)");
        self.zone_assumed.extend(clock.zoneless().map(example));
        self.whole_minutes.extend(clock.secondless().map(example));
        if let Some((writer, as_utc)) = clock.utc_writer() {
            let places = if as_utc { &mut self.read_as_utc } else { &mut self.utc_overridden };
            places.push(format!("{name} ({writer})"));
        }
        self.torn.extend(source.torn_line.map(|line| format!("{name}:{line}")));
    }

    pub(crate) fn add_to(self, runs: &mut TestRuns, tests: Vec<Test>) {
        note_estimates(runs, &tests);
        runs.tests = tests.into_iter().map(|test| test.run).collect();
        runs.warnings.extend(self.warnings());
        runs.notices.extend(finding(
            Slug::TestFilesPassedOver,
            &format!("files of no known format were skipped ({})", self.passed_over.len()),
            &self.passed_over,
            &format!("--tests takes {}", crate::error::KNOWN_FORMATS),
        ));
        runs.notices.extend(finding(
            Slug::TestZoneOfWriter,
            "times that name no zone were read as UTC, which their writer uses",
            &self.read_as_utc,
            "if another program wrote them, give --tests-zone",
        ));
        runs.notices.extend(finding(
            Slug::TestZoneOfWriter,
            "times were read in the zone of --tests-zone, although their writer uses UTC",
            &self.utc_overridden,
            "leave out --tests-zone, unless another program wrote them",
        ));
        note_tests_without_times(runs);
    }

    fn warnings(&self) -> impl Iterator<Item = Warning> {
        let warning = |code, bias, message, places, help| {
            finding(code, message, places, help).map(|warning| warning.with_bias(bias))
        };
        let warnings = [
            warning(
                Slug::TestZoneAssumed,
                Bias::Either,
                "times that name no zone were read as UTC",
                &self.zone_assumed,
                "name the zone of the machine that ran the tests, as in --tests-zone \
                 Europe/Berlin or --tests-zone UTC",
            ),
            warning(
                Slug::TestTimesWithoutSeconds,
                Bias::Either,
                "times without seconds can give a request to the wrong test",
                &self.whole_minutes,
                "write the seconds too; a spreadsheet drops them when it saves CSV",
            ),
            warning(
                Slug::TornTestReport,
                Bias::Low,
                "a last line is cut off, so its test is missing",
                &self.torn,
                "the run was probably killed; run the tests again, or remove the line",
            ),
            warning(
                Slug::LostTestReport,
                Bias::Low,
                "files that should hold tests could not be read, so those tests are missing",
                &self.lost,
                "unpack an archive; for the others, run the tests or download the report again, \
                 or delete the file",
            ),
            warning(
                Slug::EarlierTestReports,
                Bias::Low,
                "reports that seem to be left from an earlier run were not counted",
                &self.leftovers.left_out,
                "delete them, as `mvn clean` does; if they are of this run, give its start with \
                 --since",
            ),
            warning(
                Slug::ReportsOfSeveralRuns,
                Bias::High,
                "these reports are much older than the others, so an earlier run may add to the \
                 figure",
                &self.leftovers.counted,
                "leave them out of --tests; if they are of this run, give its start with --since",
            ),
        ];
        warnings.into_iter().flatten()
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
            Slug::TestWindowsInferred,
            &format!("the windows of {} are inferred from durations", count(&inferred)),
            &inferred,
            "a request near an uncertain edge is ambiguous; test tags, or a report with each \
             test's start and end, settle it",
        ),
        finding(
            Slug::TestWindowsShared,
            &format!("{} have only the window of their whole class or run", count(&shared)),
            &shared,
            "their requests count for the suite, and are ambiguous among them; tag the requests, \
             or give a report with each test's start, such as Allure's or Playwright's JSON",
        ),
        finding(
            Slug::TestsReportedTwice,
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
        Slug::TestsWithoutTimes,
        &format!("the reports give no start time for {} of {total} tests", untimed.len()),
        &untimed,
        "they get only the requests that carry their ids, while --since and --until give the figures of \
         the suite and the services; Surefire and Failsafe write the times from \
         3.5.6 on, with -DreportTestTimestamp=true",
    );
    // With no times at all, tags or --since do the work. With some, requests are quietly lost.
    if untimed.len() == total {
        runs.notices.extend(found);
    } else {
        runs.warnings.extend(found.map(|warning| warning.with_bias(Bias::Low)));
    }
}

/// The finding with the first few of its places, unless it has none.
fn finding(code: Slug, message: &str, places: &[String], help: &str) -> Option<Warning> {
    const SHOWN: usize = 3;
    let mut lines = vec![message.to_owned()];
    lines.extend(places.iter().take(SHOWN).map(|place| model::inert(place)));
    if places.len() > SHOWN {
        lines.push(format!("and {} more", places.len() - SHOWN));
    }
    (!places.is_empty()).then(|| Warning::new(code, lines.join("\n"), help))
}
