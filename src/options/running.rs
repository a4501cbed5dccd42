//! What `run` does around its command.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{self, Length};
use crate::files;

/// An agent sends its spans every 5 s.
const SETTLE: Duration = Duration::from_secs(7);
/// A store's own queue and refresh come on top of that.
const SETTLE_IN_STORE: Duration = Duration::from_secs(10);
const SETTLE_LIMIT: Duration = Duration::from_secs(60);

/// What `run` does around its command.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Run", about = None, long_about = None)]
pub(crate) struct Running {
    /// Keep the recording of the traces in this file
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,

    /// Report once no late span has come for this long [default: 7s, and 10s with a store]
    #[arg(long, value_name = "LENGTH")]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    settle: Option<Length>,

    /// Wait no longer than this for late spans [default: 1m]
    #[arg(long, value_name = "LENGTH")]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    settle_limit: Option<Length>,
}

/// How long to wait for late spans.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub(crate) quiet: Duration,
    pub(crate) limit: Duration,
}

impl Running {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            out: self.out.or(file.out),
            settle: self.settle.or(file.settle),
            settle_limit: self.settle_limit.or(file.settle_limit),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        self.out = self.out.take().map(|out| files::anchored(folder, &out));
    }

    pub(crate) fn patience(&self, with_store: bool) -> Patience {
        let usual = if with_store { SETTLE_IN_STORE } else { SETTLE };
        let quiet = self.settle.map_or(usual, |settle| settle.0);
        let limit =
            self.settle_limit.map_or(SETTLE_LIMIT.max(quiet.saturating_mul(3)), |limit| limit.0);
        Patience { quiet: quiet.min(limit), limit }
    }
}
