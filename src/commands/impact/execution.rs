//! Runs the chosen tests, and checks in their reports that each of them ran.
//!
//! A runner passes when its filter matches nothing, so its exit status alone proves little.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    path::{Path, PathBuf},
};

use clap::Args;
use harness::{Environment, Signals, jvm_agent};
use model::{Coverage, Selector, Slug, TestCoverage, TestFilter, TestRun, TestStatus, Warning};
use viz::{Format, Level};

use crate::{
    args::{Running, Tests},
    commands::run::reports::Reports,
    failure::{Exit, Failure, Result},
    files, terminal,
    trace_receiver::now,
};

#[derive(Args)]
pub(in crate::commands) struct Execution {
    /// Where the command writes its test reports, if not in a usual place
    #[arg(long = "tests", value_name = "PATH", requires = "command")]
    reports: Vec<PathBuf>,

    /// A command that is to run the chosen tests. It is an error if one of them does not run
    ///
    /// The filter is added at the end for mvn, gradle, cucumber, pytest and playwright. Elsewhere,
    /// {maven}, {gradle}, {cucumber}, {pytest} or {playwright} says where it goes.
    #[arg(last = true, value_name = "COMMAND", help_heading = "Arguments")]
    command: Vec<OsString>,
}

/// The word of a command that stands for a runner's arguments.
pub(in crate::commands) fn placeholder(runner: Format) -> String {
    format!("{{{}}}", runner.name())
}

impl Execution {
    /// The runner that the command starts, if there is a command.
    pub(in crate::commands) fn runner(&self) -> Result<Option<Format>> {
        let named = || {
            let mut runners = Format::RUNNERS.into_iter();
            runners.find(|&runner| self.command.contains(&placeholder(runner).into()))
        };
        match named().or_else(|| self.command.iter().find_map(program)) {
            None if !self.command.is_empty() => Err(Failure::new(
                Slug::BadUsage,
                "the command does not show which runner it starts",
                "add {maven}, {gradle}, {cucumber}, {pytest} or {playwright} as an argument of its \
                 own, where the filter goes",
            )),
            runner => Ok(runner),
        }
    }

    /// Runs the command, if there is one. `expected` are the chosen tests that still exist under
    /// their measured names.
    pub(in crate::commands) fn run(
        self,
        filter: &TestFilter,
        coverage: &Coverage,
        expected: &[&TestCoverage],
        mut options: Tests,
        running: &Running,
    ) -> Result<Exit> {
        let Some(runner) = self.runner()? else { return Ok(Exit::Done) };
        let arguments = viz::filter_arguments(filter, runner);
        let is_filtered = arguments.is_some();
        let mut words = self.command;
        let place = words.iter().position(|word| *word == *placeholder(runner));
        let place = place.map_or(words.len()..words.len(), |at| at..at + 1);
        words.splice(place, arguments.into_iter().flatten().map(OsString::from));
        let Some((program, rest)) = words.split_first() else {
            return Err(Failure::new(
                Slug::BadUsage,
                "the command has no program",
                "name it first",
            ));
        };
        if !self.reports.is_empty() {
            options.paths = self.reports;
        }

        let scratch = files::scratch()?;
        let reports = Reports::before(&options, scratch.path().join("tests"))?;
        let mut environment = Environment::new(&[]);
        environment.set("SPANCOV_TESTS_DIR", &reports.own_folder);
        // As under `run`, so that the tests have the ids with which they were measured.
        if !running.no_jvm_agent {
            jvm_agent::attach(&words, &scratch.path().join("jvm"), &mut environment);
        }
        let start = options.on_services_clock(now());
        let ending = harness::run(program, rest, &environment, &mut Signals::catch()?)?;
        if !ending.status.success() || ending.interrupted {
            let message = format!("`{}` failed ({})", program.display(), ending.status);
            terminal::failure(&Failure::new(
                Slug::CommandFailed,
                message,
                "its own output is above",
            ));
            return Ok(Exit::CommandFailed);
        }
        if is_filtered && !filter.chosen.iter().any(|selector| runner.runs(selector)) {
            return Ok(Exit::Done);
        }
        let ran = match reports.read(&options, start) {
            Err(failure) if failure.code == Slug::NoTestsRan => None,
            runs => runs?,
        };
        let is_due = |test: &&TestCoverage| {
            test.status != TestStatus::Skipped
                && test.selector.as_ref().is_none_or(|selector| runner.runs(selector))
        };
        let due: Vec<_> = expected.iter().copied().filter(is_due).collect();
        Ok(check_reports(&due, coverage, ran.as_ref().map(|runs| &runs.tests[..])))
    }
}

/// The runner that a word of a command is the program of.
fn program(word: &OsString) -> Option<Format> {
    Some(match Path::new(word).file_stem()?.to_str()? {
        "mvn" | "mvnw" | "mvnd" => Format::Maven,
        "gradle" | "gradlew" => Format::Gradle,
        "cucumber" | "cucumber-js" => Format::Cucumber,
        "pytest" => Format::Pytest,
        "playwright" => Format::Playwright,
        _ => return None,
    })
}

fn check_reports(due: &[&TestCoverage], coverage: &Coverage, ran: Option<&[TestRun]>) -> Exit {
    let failure = match ran.map(|ran| missing(due, coverage, ran)) {
        Some(missing) if missing.is_empty() => {
            terminal::say("Every chosen test ran");
            return Exit::Done;
        }
        Some(missing) => Warning::new(
            Slug::ChosenTestsDidNotRun,
            format!(
                "the command passed without {} that it was to run: {}",
                model::counted(missing.len(), "test"),
                model::some_of(&missing)
            ),
            "check that the command starts their runner with no filter of its own; if they were \
             renamed or disabled, measure again",
        ),
        None => Warning::new(
            Slug::ChosenTestsDidNotRun,
            "the command passed, and left no report of a test that ran",
            "if it did run tests, have it write a report, and name that with --tests PATH",
        ),
    };
    terminal::findings(Level::Error, &[failure]);
    Exit::GateFailed
}

/// The ids of the tests that did not run.
///
/// The reports may be of another format than those that were measured, and name a test otherwise. So
/// a test with an id that the coverage lacks stands for those that its selector takes in.
fn missing<'c>(due: &[&'c TestCoverage], coverage: &Coverage, ran: &[TestRun]) -> Vec<&'c str> {
    let ran = ran.iter().filter(|test| test.status != TestStatus::Skipped);
    let measured: BTreeSet<_> = coverage.tests.iter().map(|test| test.id.as_str()).collect();
    let (known, renamed): (Vec<_>, Vec<_>) = ran.partition(|test| measured.contains(&*test.id));
    let ids: BTreeSet<_> = known.iter().map(|test| test.id.as_str()).collect();
    let stand_ins: BTreeSet<_> = renamed.iter().filter_map(|test| test.selector.as_ref()).collect();
    let has_run = |test: &&&TestCoverage| {
        let has_stand_in = |own| stand_ins.iter().any(|other| overlap(own, other));
        ids.contains(&*test.id) || test.selector.as_ref().is_some_and(has_stand_in)
    };
    due.iter().filter(|test| !has_run(test)).map(|test| test.id.as_str()).collect()
}

/// Whether two selectors may stand for the same test.
fn overlap<'s>(a: &'s Selector, b: &'s Selector) -> bool {
    let outer = |selector: &'s Selector| selector.class()?.0.split('$').next();
    match (a, b) {
        (
            Selector::Jvm { class, method: Some(method), .. },
            Selector::Jvm { class: other_class, method: Some(other_method), .. },
        ) => (class, method) == (other_class, other_method),
        (Selector::Cucumber { name, .. }, Selector::Cucumber { name: other, .. }) => name == other,
        _ => a == b || outer(a).is_some() && outer(a) == outer(b),
    }
}
