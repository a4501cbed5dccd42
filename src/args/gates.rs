//! What makes a run fail.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use model::{Counting, Metric};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};

use super::{
    Allowed,
    goals::{Goal, Goals, goals},
    list_or,
};

/// What makes a run fail.
#[derive(Args, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Gates", about = None, long_about = None)]
#[expect(clippy::struct_excessive_bools, clippy::struct_field_names, reason = "each is a flag")]
pub(crate) struct Gates {
    /// Which requests cover an endpoint [default: handled]
    #[arg(long, value_name = "HITS")]
    count: Option<Count>,

    /// Exit with 1 if the suite's coverage, or the named metric, is below this percentage
    #[arg(long, value_name = "[METRIC=]PERCENT", long_help = metrics_help())]
    #[serde(deserialize_with = "goals")]
    #[schemars(with = "Goals")]
    pub(crate) fail_under: Vec<Goal>,

    /// Exit with 1 if any service, or the named one, is below this percentage
    #[arg(long, value_name = "[SERVICE=]PERCENT")]
    #[serde(deserialize_with = "goals")]
    #[schemars(with = "Goals")]
    pub(crate) fail_under_service: Vec<Goal>,

    /// The saved coverage or inventory that --no-drop and --no-new-gaps compare with
    #[arg(long, value_name = "FILE")]
    pub(crate) base: Option<PathBuf>,

    /// Exit with 1 if the suite's coverage is lower than the base's
    #[arg(long)]
    pub(crate) no_drop: bool,

    /// Exit with 1 if an endpoint that the base lacks is not covered
    #[arg(long)]
    pub(crate) no_new_gaps: bool,

    /// Exit with 1 if an endpoint is not covered and this file does not list it
    #[arg(long, value_name = "FILE")]
    pub(crate) known_gaps: Option<PathBuf>,

    /// Take what is now covered or gone out of the known gaps, or write their first list
    #[arg(long)]
    #[serde(skip)]
    pub(crate) update_known_gaps: bool,

    /// Declared status codes that no test can provoke, which the metric `statuses` leaves out
    #[arg(skip)]
    #[serde(deserialize_with = "statuses")]
    pub(crate) ignore_statuses: Vec<u16>,

    #[command(flatten)]
    pub(crate) allow: Allowed,

    /// Exit with 2 on any warning that is not allowed
    #[arg(long)]
    pub(crate) strict: bool,

    /// Ignore the gates of spancov.toml, as a job that runs one shard must
    #[arg(long)]
    #[serde(skip)]
    no_gates: bool,
}

#[derive(Clone, Copy, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Count {
    /// Requests that reached their handler
    Handled,
    /// Also requests that were turned away before it, as by a login
    Any,
    /// Only requests that reached their handler and got no error
    Success,
}

impl Gates {
    pub(crate) fn or(self, mut file: Self) -> Self {
        if self.no_gates {
            let Self { count, ignore_statuses, allow, strict, .. } = file;
            file = Self { count, ignore_statuses, allow, strict, ..Self::default() };
        }
        Self {
            fail_under: list_or(self.fail_under, file.fail_under),
            fail_under_service: list_or(self.fail_under_service, file.fail_under_service),
            base: self.base.or(file.base),
            no_drop: self.no_drop || file.no_drop,
            no_new_gaps: self.no_new_gaps || file.no_new_gaps,
            known_gaps: self.known_gaps.or(file.known_gaps),
            ignore_statuses: file.ignore_statuses,
            allow: self.allow.or(file.allow),
            strict: self.strict || file.strict,
            count: self.count.or(file.count),
            ..self
        }
    }

    /// Whether any gate is set.
    pub(crate) fn any(&self) -> bool {
        let has_goal = !self.fail_under.is_empty() || !self.fail_under_service.is_empty();
        has_goal || self.no_drop || self.no_new_gaps || self.known_gaps.is_some()
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        for path in self.base.iter_mut().chain(&mut self.known_gaps) {
            *path = folder.join(&path);
        }
    }

    pub(crate) fn counting(&self) -> Counting {
        match self.count {
            Some(Count::Any) => Counting::Any,
            None | Some(Count::Handled) => Counting::Handled,
            Some(Count::Success) => Counting::Success,
        }
    }
}

fn statuses<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u16>, D::Error> {
    let is_status = |code: &u16| (100..600).contains(code);
    match Vec::<u16>::deserialize(deserializer) {
        Ok(codes) if codes.iter().all(is_status) => Ok(codes),
        _ => Err(D::Error::custom("give a list of HTTP status codes, such as [500, 503]")),
    }
}

pub(crate) fn metric_names() -> String {
    Metric::ALL.iter().map(|metric| metric.name).collect::<Vec<_>>().join(", ")
}

fn metrics_help() -> String {
    format!(
        "Exit with 1 if the suite's coverage, or the named metric, is below this percentage\n\nIt may repeat. Metrics: {}.",
        metric_names()
    )
}
