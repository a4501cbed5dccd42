//! Which traffic is the tests' own, on a system that others use too.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use clap::{Args, builder::NonEmptyStringValueParser};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    list_or,
    values::{self, Length},
};
use crate::files;

/// Which traffic is the tests' own, on a system that others use too.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Other people's traffic", about = None, long_about = None)]
pub(crate) struct Traffic {
    /// Count only requests that carry a test's id, or the run's
    ///
    /// By default a request without an id counts in the window of a test that tags none of its own.
    #[arg(long, conflicts_with = "count_untagged")]
    pub(crate) tagged_only: bool,

    /// Count every request in a test's window, even a stranger's or a scheduled job's
    ///
    /// This is for tests that have a second client which sends no id.
    #[arg(long)]
    pub(crate) count_untagged: bool,

    /// This run's id: requests that carry it count, and those that carry another do not
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) run_id: Option<String>,

    /// Keep only traces that have this attribute, such as deployment.environment=staging
    ///
    /// It may repeat: one span, with its resource, must have every key, and any of the values
    /// given for a key.
    #[arg(long = "where", value_name = "KEY=VALUE")]
    #[serde(rename = "where", deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    filters: Vec<Filter>,

    /// A recording of the idle system, or an idle period as START..END
    ///
    /// Untagged traffic of a kind seen there is set aside as background.
    #[arg(long, value_name = "PATH|PERIOD")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    pub(crate) baseline: Vec<Idle>,
}

impl Traffic {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            // A flag replaces the config's choice between the two.
            tagged_only: self.tagged_only || file.tagged_only && !self.count_untagged,
            count_untagged: self.count_untagged
                || file.count_untagged && !self.tagged_only && !file.tagged_only,
            run_id: self.run_id.or(file.run_id),
            filters: list_or(self.filters, file.filters),
            baseline: list_or(self.baseline, file.baseline),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        for idle in &mut self.baseline {
            if let Idle::Recording(path) = idle {
                *path = files::anchored(folder, path);
            }
        }
    }

    /// The key and the value of each `--where`.
    pub(crate) fn filters(&self) -> Vec<(String, String)> {
        self.filters.iter().map(|Filter(key, value)| (key.clone(), value.clone())).collect()
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Filter(String, String);

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
        let (key, value) = pair.ok_or_else(|| format!("`{text}` is not KEY=VALUE"))?;
        Ok(Self(key.trim().into(), value.trim().into()))
    }
}

impl TryFrom<String> for Filter {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Where the traffic of the idle system is.
#[derive(Clone, Deserialize)]
#[serde(from = "String")]
pub(crate) enum Idle {
    Recording(PathBuf),
    /// Its start and end, as `--since` takes them, within the traces of the measurement.
    Period(String, String),
    /// How long `run` listens before its command.
    Wait(Duration),
}

impl From<String> for Idle {
    fn from(text: String) -> Self {
        let is_time = |part: &str| part.trim().starts_with(|c: char| c.is_ascii_digit());
        match text.split_once("..") {
            Some((start, end)) if is_time(start) && is_time(end) => {
                Self::Period(start.into(), end.into())
            }
            _ => match text.parse() {
                Ok(Length(length)) if !Path::new(&text).exists() => Self::Wait(length),
                _ => Self::Recording(text.into()),
            },
        }
    }
}
