//! Which tests ran, and when.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    str::FromStr,
};

use clap::{Args, builder::NonEmptyStringValueParser};
use jiff::SignedDuration;
use model::{Slug, TestRuns, Time, TimeRange};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    anchor_all, list_or,
    values::{self, Zone},
};
use crate::{
    failure::{Failure, Result},
    file_uses, files,
};

/// Which tests ran, and when.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Tests", about = None, long_about = None)]
pub(crate) struct Tests {
    /// A test report, folder or glob
    ///
    /// The plainest is CSV or JSON with `test`, `start`, `end` and an optional `status`. Without
    /// reports and test tags, every request belongs to one test named `(all)`.
    #[arg(id = "tests", long, value_name = "PATH", num_args = 1..)]
    #[serde(deserialize_with = "values::one_or_many")]
    pub(crate) paths: Vec<PathBuf>,

    /// The time zone of test times that name none, such as Europe/Berlin, +05:30 or local
    #[arg(id = "tests-zone", long, value_name = "ZONE", allow_hyphen_values = true)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    zone: Option<Zone>,

    /// How far the services' clock is ahead of the test runner's, such as 1.5s or -2m
    ///
    /// It is added to every time in the test reports, and not to --since and --until.
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    clock_offset: Option<Offset>,

    /// Count only traces that begin at this time or later (RFC 3339 or epoch)
    #[arg(long, value_name = "TIME")]
    #[serde(deserialize_with = "values::parsed")]
    since: Option<String>,

    /// Count only traces that begin before this time
    #[arg(long, value_name = "TIME")]
    #[serde(deserialize_with = "values::parsed")]
    until: Option<String>,

    /// A label for this suite, such as ui or api
    #[arg(long, value_name = "LABEL", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) suite: Option<String>,
}

/// A length of time with a sign. A bare number is seconds.
#[derive(Clone, Copy)]
struct Offset(SignedDuration);

impl FromStr for Offset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        model::parse_length(text)
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a length of time such as 1.5s or -2m"))
    }
}

impl Tests {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            paths: list_or(self.paths, file.paths),
            zone: self.zone.or(file.zone),
            clock_offset: self.clock_offset.or(file.clock_offset),
            since: self.since.or(file.since),
            until: self.until.or(file.until),
            suite: self.suite.or(file.suite),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        anchor_all(&mut self.paths, folder);
    }

    pub(crate) fn read(&self) -> Result<Option<TestRuns>> {
        if self.paths.is_empty() {
            return Ok(None);
        }
        let runs = suite::read(&files::expand(&self.paths, "--tests")?, &self.reading())?;
        file_uses::note_inputs(&runs.sources)?;
        Ok(Some(with_module_names(runs)))
    }

    /// Reads the reports that a command has just written to `places`.
    pub(crate) fn read_fresh(
        &self,
        places: &[PathBuf],
        fresh: &suite::Fresh,
    ) -> Result<TestRuns, suite::Error> {
        suite::read_fresh(places, &self.reading(), fresh).map(with_module_names)
    }

    /// What a module is called on every machine. A folder that merely holds reports is no module.
    pub(crate) fn module_name(folder: &Path) -> Option<PathBuf> {
        if !folder.has_root() {
            return Some(folder.to_owned());
        }
        // A report that was written on another machine names a folder of that machine.
        if !folder.exists() {
            return folder.file_name().map(PathBuf::from);
        }
        let top = folder.ancestors().find(|above| above.join(".git").exists());
        let name = folder.strip_prefix(top.or(folder.parent())?).ok()?;
        let is_built = ["target", "build"].iter().any(|output| folder.join(output).is_dir());
        is_built.then(|| if name == "" { ".".into() } else { name.to_owned() })
    }

    fn reading(&self) -> suite::ReadOptions {
        suite::ReadOptions {
            zone: self.zone.clone().map(|zone| zone.0),
            clock_offset: self.clock_offset.map(|offset| offset.0).unwrap_or_default(),
            keeps_earlier_runs: self.since.is_some(),
        }
    }

    /// What the services' clock shows when ours shows `time`.
    pub(crate) fn on_services_clock(&self, time: Time) -> Time {
        let offset = self.reading().clock_offset;
        let shift = if offset.is_negative() { Time::minus } else { Time::plus };
        shift(time, offset.unsigned_abs())
    }

    /// What `--since` and `--until` say.
    pub(crate) fn range(&self) -> Result<Option<TimeRange>> {
        self.between(["--since", "--until"], self.since.as_deref(), self.until.as_deref())
    }

    /// The range between what two flags were given, either of which may be absent.
    pub(crate) fn between(
        &self,
        flags: [&str; 2],
        since: Option<&str>,
        until: Option<&str>,
    ) -> Result<Option<TimeRange>> {
        let time = |flag, text: Option<&str>| text.map(|text| self.time(flag, text)).transpose();
        match (time(flags[0], since)?, time(flags[1], until)?) {
            (None, None) => Ok(None),
            (start, end) => {
                ordered(&flags.join(" and "), start.unwrap_or(Time::MIN), end.unwrap_or(Time::MAX))
                    .map(Some)
            }
        }
    }

    /// Two times that were given to `flag`, in the zone of the tests.
    pub(crate) fn period(&self, flag: &str, start: &str, end: &str) -> Result<TimeRange> {
        ordered(flag, self.time(flag, start)?, self.time(flag, end)?)
    }

    fn time(&self, flag: &str, text: &str) -> Result<Time> {
        Time::parse(text, self.zone.as_ref().map(|zone| &zone.0)).map_err(|error| {
            let help = "write it as 2026-03-02T10:00:00Z, or give its zone with --tests-zone";
            Failure::new(Slug::BadRange, format!("{flag}: {error}"), help)
        })
    }
}

fn with_module_names(mut runs: TestRuns) -> TestRuns {
    let mut names = BTreeMap::new();
    for module in runs.tests.iter_mut().map(|test| &mut test.origin.module) {
        let Some(folder) = module.take() else { continue };
        let name = names.entry(folder).or_insert_with_key(|folder| Tests::module_name(folder));
        module.clone_from(name);
    }
    runs
}

fn ordered(flags: &str, start: Time, end: Time) -> Result<TimeRange> {
    if start >= end {
        let message = format!("{flags}: the end, {end}, is not after the start, {start}");
        return Err(Failure::new(Slug::BadRange, message, "check both times and their zones"));
    }
    Ok(TimeRange { start, end })
}
