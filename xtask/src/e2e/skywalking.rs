//! SkyWalking's Java agent reports to a real server, and spancov reads it as soon as tests end.
//!
//! The server's index refreshes every 30 s, so what an early read misses depends on when the tests
//! end. Ten runs begin 3 s apart, which covers that whole cycle. They overlap, and share one series
//! of tests: each run is of seven in a row. Nothing refreshes an index once they have begun.

use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde_json::json;

use super::{skywalking_agent, step};
use crate::in_repository;
use crate::loopback::{Http, free_address};
use crate::process::Process;
use crate::scratch::Scratch;
use crate::servers::{Node, Oap};
use crate::spancov::{Report, Spancov};
use crate::traffic::SOURCES;

const RUNS: usize = 10;
const TESTS_IN_RUN: usize = 7;
const TEST_LENGTH: Duration = Duration::from_secs(3);
/// The service of which the server keeps only some segments. No run calls it.
const SAMPLED: &str = "catalog";

/// A command, and what it reads.
#[derive(Clone, Copy, Debug)]
enum Way {
    Run(Through),
    Report(Through),
}

#[derive(Clone, Copy, Debug)]
enum Through {
    Indices,
    GraphQl,
}

const WAYS: [Way; 4] = [
    Way::Run(Through::Indices),
    Way::Report(Through::GraphQl),
    Way::Run(Through::GraphQl),
    Way::Report(Through::Indices),
];

/// For CI: each run is measured in two of the four ways, by turns.
pub(super) fn run(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    check(spancov, scratch, || Node::opensearch(scratch), 2)
}

pub(super) fn in_every_way(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    check(spancov, scratch, || Node::opensearch(scratch), WAYS.len())
}

pub(super) fn over_elasticsearch(spancov: &Spancov, scratch: &Scratch) -> Result<()> {
    check(spancov, scratch, || Node::elasticsearch(scratch, "7.17.25", &[]), 2)
}

fn check(
    spancov: &Spancov,
    scratch: &Scratch,
    start_store: impl FnOnce() -> Result<Node> + Send,
    ways_of_each_run: usize,
) -> Result<()> {
    let store = step("the store starts, while the server and the agent are fetched", || {
        thread::scope(|scope| {
            let store = scope.spawn(start_store);
            Oap::libraries()?;
            skywalking_agent::prepare(scratch)?;
            finish(store)
        })
    })?;
    let oap = step("SkyWalking 9.6 starts", || Oap::start(scratch, &store, SAMPLED))?;
    let system = step("three services start, until the store shows each", || {
        System::start(scratch, &store, &oap)
    })?;
    let stage = Stage { spancov, scratch, indices: store.http.url(), graphql: oap.http.url() };

    let sampled_tests = step("the sampled service is called, in a minute of its own", || {
        let start = Timestamp::now();
        (0..40).try_for_each(|isbn| system.sampled.get(&format!("/books/{isbn}")).map(drop))?;
        let end = Timestamp::now();
        thread::sleep(Duration::from_secs(60 - end.as_second().unsigned_abs() % 60));
        scratch.write("sampled.csv", &format!("test,start,end\nbrowses,{start},{end}\n"))
    })?;
    step("ten runs give the exact hits, by `run` and by `report` straight after them", || {
        stage.overlapping_runs(system.loans, ways_of_each_run)
    })?;
    step("the server's own counts prove its sampling, through the indices and GraphQL", || {
        [Through::Indices, Through::GraphQl].into_iter().try_for_each(|through| {
            let warnings = stage.report(through, &sampled_tests)?.0["warnings"].to_string();
            ensure!(
                warnings.contains("sampled-traces") && warnings.contains(SAMPLED),
                "through {through:?}, the warnings are {warnings}"
            );
            Ok(())
        })
    })?;
    step("the alias in the address is refused with advice", || {
        let alias = format!("{}/sw_segment", stage.indices);
        let sources = in_repository(SOURCES).display().to_string();
        spancov.refuses(&["--source", &sources, "--traces", &alias], "unknown-store", &["index"])
    })
}

fn finish<T>(thread: ScopedJoinHandle<'_, Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("a thread panicked"))?
}

struct System {
    loans: Http,
    sampled: Http,
    _services: Vec<Process>,
}

impl System {
    fn start(scratch: &Scratch, store: &Node, oap: &Oap) -> Result<Self> {
        let [loans, members, sampled] =
            [free_address()?, free_address()?, free_address()?].map(Http);
        let named = [("loans", loans), ("members", members), (SAMPLED, sampled)];
        let callee = format!("{}/members/3", members.url());
        let start = |(name, at): (&str, Http)| {
            skywalking_agent::start(scratch, name, at.0, oap.grpc, &callee)
        };
        let services = named.map(start).into_iter().collect::<Result<Vec<_>>>()?;
        // An agent traces nothing until it has connected.
        let is_shown = |(name, at): (&str, Http)| {
            at.get("/actuator/health")?;
            let id = format!("{}.1", BASE64_STANDARD.encode(name));
            let query = json!({"query": {"term": {"service_id": id}}}).to_string();
            store.http.get("/sw_segment/_refresh")?;
            let count = &store.http.send("POST", "/sw_segment/_count", &query)?["count"];
            ensure!(*count != 0, "the store has no segment of {name}");
            Ok(())
        };
        // All are tried each time, so that their segments are flushed together.
        services[0].wait_until(|| named.map(is_shown).into_iter().collect::<Result<()>>())?;
        Ok(Self { loans, sampled, _services: services })
    }
}

/// One run, measured in one way, in a folder of its own.
struct Trial {
    run: usize,
    way: Way,
    folder: PathBuf,
}

struct Stage<'a> {
    spancov: &'a Spancov,
    scratch: &'a Scratch,
    indices: String,
    graphql: String,
}

impl Stage<'_> {
    /// Runs the series of tests, and measures each run of them as it begins or ends.
    fn overlapping_runs(&self, loans: Http, ways_of_each_run: usize) -> Result<()> {
        let ways = WAYS.into_iter().cycle();
        let runs = (0..RUNS).flat_map(|run| std::iter::repeat_n(run, ways_of_each_run));
        let trial = |(run, way)| {
            let folder = tempfile::tempdir_in(self.scratch.path(""))?.keep();
            Ok(Trial { run, way, folder })
        };
        let trials = runs.zip(ways).map(trial).collect::<Result<Vec<_>>>()?;
        thread::scope(|scope| {
            let mut threads = Vec::new();
            let performed = self.perform_series(loans, &trials, scope, &mut threads);
            // After a failure, the commands that still wait for their tests must end too.
            trials.iter().try_for_each(|trial| fs::write(trial.folder.join("ended"), ""))?;
            performed.and(threads.into_iter().try_for_each(finish))
        })
    }

    /// `spancov run` starts before the first test of its run, and `spancov report` after the last.
    fn perform_series<'scope>(
        &'scope self,
        loans: Http,
        trials: &'scope [Trial],
        scope: &'scope Scope<'scope, '_>,
        threads: &mut Vec<ScopedJoinHandle<'scope, Result<()>>>,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for test in 0..RUNS + TESTS_IN_RUN - 1 {
            let beginning = trials.iter().filter(|trial| trial.run == test);
            for trial in beginning.filter(|trial| matches!(trial.way, Way::Run(_))) {
                let thread = scope.spawn(|| self.measure(trial));
                while !trial.folder.join("began").exists() && !thread.is_finished() {
                    thread::sleep(Duration::from_millis(20));
                }
                threads.push(thread);
            }
            rows.push(perform(test, loans)?);
            for trial in trials.iter().filter(|trial| trial.run + TESTS_IN_RUN == test + 1) {
                let report = ["test,start,end\n", &rows[trial.run..].concat()].concat();
                fs::write(trial.folder.join("tests.csv"), report)?;
                fs::write(trial.folder.join("ended"), "")?;
                if matches!(trial.way, Way::Report(_)) {
                    threads.push(scope.spawn(|| self.measure(trial)));
                }
            }
        }
        Ok(())
    }

    /// Checks the figures of one run. Under `spancov run`, the command stands for the test runner.
    fn measure(&self, trial: &Trial) -> Result<()> {
        let Trial { run, way, ref folder } = *trial;
        let tests = folder.join("tests.csv").display().to_string();
        let report = match way {
            Way::Report(through) => self.report(through, &tests),
            Way::Run(through) => {
                let mut runner = Command::new("sh");
                runner.args(["-c", "touch began; until [ -e ended ]; do sleep 0.2; done"]);
                let options = self.options(through, &tests);
                let options = options.each_ref().map(String::as_str);
                self.spancov.run_around(&options, runner.current_dir(folder))
            }
        };
        let checked =
            report.and_then(|report| report.has_figures(&figures(run..run + TESTS_IN_RUN)));
        checked.with_context(|| format!("run {run}, measured by {way:?}"))
    }

    fn report(&self, through: Through, tests: &str) -> Result<Report> {
        self.spancov.report(&self.options(through, tests).each_ref().map(String::as_str))
    }

    fn options(&self, through: Through, tests: &str) -> [String; 6] {
        let url = match through {
            Through::Indices => &self.indices,
            Through::GraphQl => &self.graphql,
        };
        let sources = in_repository(SOURCES).display().to_string();
        ["--source", &sources, "--traces", url, "--tests", tests].map(str::to_owned)
    }
}

/// How often a test gets a loan, so that neighbouring runs differ in their hits.
fn looks(test: usize) -> usize {
    test % 3 + 1
}

/// Performs a test, and gives its row of the test report. Its requests come at its very end, where
/// they are hardest to wait for.
fn perform(test: usize, loans: Http) -> Result<String> {
    let start = Timestamp::now();
    thread::sleep(TEST_LENGTH);
    loans.send("POST", "/loans", "")?;
    (0..looks(test)).try_for_each(|id| loans.get(&format!("/loans/{id}")).map(drop))?;
    Ok(format!("test-{test:02},{start},{}\n", Timestamp::now()))
}

/// Each test posts a loan, for which `loans` asks `members`, and then gets some loans. The edges
/// with no hit are calls that only the sources declare.
fn figures(tests: Range<usize>) -> String {
    let (posts, gets) = (tests.len(), tests.clone().map(looks).sum::<usize>());
    let all = json!((0..tests.len()).collect::<Vec<_>>());
    let mut lines = format!(
        "suite 3/6
service catalog 0/2
service gateway 0/0
service loans 2/2
service members 1/2
endpoint catalog GET /books/{{isbn}} 0 []
endpoint catalog PUT /books/{{isbn}}/borrower 0 []
endpoint loans POST /loans {posts} {all}
endpoint loans GET /loans/{{id}} {gets} {all}
endpoint members POST /members 0 []
endpoint members GET /members/{{id}} {posts} {all}
edge gateway catalog 0
edge gateway loans 0
edge gateway members 0
edge loans catalog 0
edge loans members {posts}"
    );
    for test in tests {
        let _ = write!(lines, "\ntest test-{test:02} 3/6");
    }
    lines
}
