//! SkyWalking's Java agent reports to a real server, and spancov reads it as soon as tests end.
//!
//! The server's index refreshes every 30 s, so what an early read misses depends on when the tests
//! end. Ten runs begin 3 s apart, which covers that whole cycle. They overlap, and share one series
//! of tests: each run is of seven in a row. Nothing refreshes an index once they have begun.

use std::fmt::Write;
use std::ops::Range;
use std::process::Command;
use std::thread::{self, ScopedJoinHandle};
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

struct Stage<'a> {
    spancov: &'a Spancov,
    scratch: &'a Scratch,
    indices: String,
    graphql: String,
}

impl Stage<'_> {
    /// Runs the series of tests, and measures each run of them as it begins or ends.
    fn overlapping_runs(&self, loans: Http, ways_of_each_run: usize) -> Result<()> {
        let ways_of = |run: usize| {
            WAYS.into_iter().cycle().skip(run * ways_of_each_run).take(ways_of_each_run)
        };
        thread::scope(|scope| {
            let mut measurements = Vec::new();
            let mut series = || {
                let mut windows = Vec::new();
                for test in 0..RUNS + TESTS_IN_RUN - 1 {
                    for way in ways_of(test).filter(|way| test < RUNS && matches!(way, Way::Run(_)))
                    {
                        let thread = scope.spawn(move || self.measure(test, way));
                        while !self.scratch.path(began_mark(test, way)).exists()
                            && !thread.is_finished()
                        {
                            thread::sleep(Duration::from_millis(20));
                        }
                        measurements.push(thread);
                    }
                    windows.push(perform(test, loans)?);
                    let Some(run) = (test + 1).checked_sub(TESTS_IN_RUN) else { continue };
                    let rows = ["test,start,end\n", &windows[run..].concat()].concat();
                    self.scratch.write(&format!("tests-{run}.csv"), &rows)?;
                    self.scratch.write(&format!("ended-{run}"), "")?;
                    for way in ways_of(run).filter(|way| matches!(way, Way::Report(_))) {
                        measurements.push(scope.spawn(move || self.measure(run, way)));
                    }
                }
                anyhow::Ok(())
            };
            let performed = series();
            // After a failure, the commands that still wait for their tests must end too.
            (0..RUNS)
                .try_for_each(|run| self.scratch.write(&format!("ended-{run}"), "").map(drop))?;
            performed.and(measurements.into_iter().try_for_each(finish))
        })
    }

    /// Checks the figures of one run. Under `spancov run`, the command stands for the test runner.
    fn measure(&self, run: usize, way: Way) -> Result<()> {
        let tests = self.scratch.path(format!("tests-{run}.csv")).display().to_string();
        let report = match way {
            Way::Report(through) => self.report(through, &tests),
            Way::Run(through) => {
                let began = began_mark(run, way);
                let script = format!("touch {began}; until [ -e ended-{run} ]; do sleep 0.2; done");
                let mut runner = Command::new("sh");
                runner.args(["-c", &script]).current_dir(self.scratch.path(""));
                let options = self.options(through, &tests);
                self.spancov.run_around(&options.each_ref().map(String::as_str), &runner)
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

/// The file that the command under `spancov run` makes as it starts.
fn began_mark(run: usize, way: Way) -> String {
    format!("began-{run}-{way:?}").replace(['(', ')'], "")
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
