//! What `run` does around its command.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{self, Length};
use crate::{files, phases::ConfiguredPhase};

/// An agent sends its spans every 5 s.
const SETTLE: Duration = Duration::from_secs(7);
/// On the way to a store, a collector's batch comes on top. Elastic's agents send every 10 s.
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

    /// How long a span may take to leave its agent; 0 does not wait [default: 7s, 10s with a store]
    #[arg(skip)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    settle: Option<Length>,

    /// Wait no longer than this for late spans [default: 1m, or three times a store's lag]
    #[arg(skip)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    settle_limit: Option<Length>,

    /// Add no Java agent to a Maven or Gradle command; the agent times each test
    #[arg(long)]
    pub(crate) no_jvm_agent: bool,

    /// The commands to run in turn when none is given. The last one always runs.
    #[arg(skip)]
    pub(crate) phases: Vec<ConfiguredPhase>,
}

/// The wait for late spans. Every command that reads a store has these flags, and their keys in
/// the config are under `[run]`.
#[derive(Args, Default)]
#[command(next_help_heading = "Late spans", about = None, long_about = None)]
pub(crate) struct Settling {
    /// How long a span may take to leave its agent; 0 does not wait [default: 7s, 10s with a store]
    ///
    /// The wait ends once no late span has come for this long. A store's own lag is worked out,
    /// and added.
    #[arg(long, value_name = "LENGTH")]
    settle: Option<Length>,

    /// Wait no longer than this for late spans [default: 1m, or three times a store's lag]
    #[arg(long, value_name = "LENGTH")]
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
            no_jvm_agent: self.no_jvm_agent || file.no_jvm_agent,
            ..file
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        self.out = self.out.take().map(|out| files::anchored(folder, &out));
        for phase in &mut self.phases {
            folder.clone_into(&mut phase.folder);
        }
    }

    pub(crate) fn settling(&self) -> Settling {
        Settling { settle: self.settle, settle_limit: self.settle_limit }
    }
}

impl Settling {
    pub(super) fn or(&self, file: &Self) -> Self {
        Self {
            settle: self.settle.or(file.settle),
            settle_limit: self.settle_limit.or(file.settle_limit),
        }
    }

    /// How long our own collector waits.
    pub(crate) fn patience(&self) -> Patience {
        let quiet = self.settle.map_or(SETTLE, |settle| settle.0);
        let limit = self.limit(quiet.saturating_mul(3));
        Patience { quiet: quiet.min(limit), limit }
    }

    /// How long agents and collectors may hold a span on its way to a store.
    pub(crate) fn batching(&self) -> Duration {
        self.settle.map_or(SETTLE_IN_STORE, |settle| settle.0)
    }

    /// The limit that was given, else one that is at least `ample`.
    pub(crate) fn limit(&self, ample: Duration) -> Duration {
        self.settle_limit.map_or(SETTLE_LIMIT.max(ample), |limit| limit.0)
    }
}
