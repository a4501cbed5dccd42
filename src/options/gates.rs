//! What makes a run fail.

use clap::{Args, ValueEnum};
use model::{Counting, Coverage, Percent};
use schemars::JsonSchema;
use serde::Deserialize;

use super::values;
use crate::{
    failure::{Exit, Failure, Result},
    terminal,
};

/// What counts as covered, and what makes a run fail.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Gates", about = None, long_about = None)]
pub(crate) struct Gates {
    /// Which hits cover an endpoint [default: any]
    #[arg(long, value_name = "HITS")]
    count: Option<Count>,

    /// Exit with 1 if the suite's coverage is below this percentage
    #[arg(long, value_name = "PERCENT")]
    #[serde(deserialize_with = "values::parsed")]
    fail_under: Option<Percent>,

    /// Exit with 2 on any warning
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(Clone, Copy, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Count {
    /// Every hit
    Any,
    /// Only hits that were not answered with an error
    Success,
}

impl Gates {
    #[expect(clippy::needless_pass_by_value, reason = "it has the shape of every group's")]
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            count: self.count.or(file.count),
            fail_under: self.fail_under.or(file.fail_under),
            strict: self.strict || file.strict,
        }
    }

    pub(crate) fn counting(&self) -> Counting {
        match self.count {
            None | Some(Count::Any) => Counting::Any,
            Some(Count::Success) => Counting::Success,
        }
    }

    pub(crate) fn judge(&self, coverage: &Coverage) -> Result<Exit> {
        if self.strict {
            Self::refuse(coverage.warnings.iter().map(|warning| warning.code.as_str()))?;
        }
        let suite = coverage.suite;
        let Some(goal) = self.fail_under.filter(|&goal| !suite.reaches(goal)) else {
            return Ok(Exit::Done);
        };
        let needed = (suite.covered..=suite.total)
            .position(|covered| model::Ratio { covered, ..suite }.reaches(goal))
            .unwrap_or_default();
        let percent = suite.percent().map(|percent| format!(" ({percent:.2})")).unwrap_or_default();
        let message =
            format!("the suite covers {suite} endpoints{percent}, below {}%", goal.value());
        terminal::failure(&Failure::new(
            "fail-under",
            message,
            format!("cover {needed} more to pass"),
        ));
        Ok(Exit::GateFailed)
    }

    /// What `--strict` makes of the findings with these slugs.
    pub(crate) fn refuse<'a>(codes: impl Iterator<Item = &'a str>) -> Result<()> {
        let codes: std::collections::BTreeSet<_> = codes.collect();
        if codes.is_empty() {
            return Ok(());
        }
        let message = format!("--strict allows no warning: {}", Vec::from_iter(codes).join(", "));
        Err(Failure::new("strict", message, "mend what the warnings name, or leave out --strict"))
    }
}
