//! Logs of what services do to clusters, databases and queues, and what they are expected to do.

use std::path::{Path, PathBuf};

use clap::Args;
use matcher::System;
use model::{ListedOperations, Operation};
use schemars::JsonSchema;
use serde::Deserialize;
use tracer::{LinePattern, LogError, Logs};

use super::{
    anchor_all, list_or,
    values::{self, Zone},
};
use crate::{failure::Result, files};

/// Logs of what services do to clusters, databases and queues, and what they are expected to do.
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Operations", about = None, long_about = None)]
pub(crate) struct Operations {
    /// The audit log of a Kubernetes API server, as a file or a glob
    #[arg(long = "audit-log", value_name = "PATH", num_args = 1..)]
    #[serde(deserialize_with = "values::one_or_many")]
    audit_logs: Vec<PathBuf>,

    /// A plain log of operations, as a file or a glob
    #[arg(long = "operations-log", value_name = "PATH", num_args = 1..)]
    #[serde(deserialize_with = "values::one_or_many")]
    logs: Vec<PathBuf>,

    /// A regular expression for its lines, with the groups `time`, `verb` and `resource`
    ///
    /// It may also have the groups `service`, `system` and `status`.
    #[arg(id = "operations-pattern", long, value_name = "REGEX", allow_hyphen_values = true)]
    pattern: Option<String>,

    /// The service that wrote it, where the pattern has no group `service`
    #[arg(id = "operations-service", long, value_name = "NAME")]
    service: Option<String>,

    /// The time zone of its times that name none
    #[arg(id = "operations-zone", long, value_name = "ZONE", allow_hyphen_values = true)]
    #[serde(deserialize_with = "values::parsed")]
    #[schemars(with = "Option<String>")]
    zone: Option<Zone>,

    /// Operations that tests should reach, such as "orders mysql select,insert cart"
    #[arg(long = "expect-operation", value_name = "SERVICE SYSTEM VERBS RESOURCES")]
    #[serde(deserialize_with = "values::one_or_many")]
    #[schemars(with = "Vec<String>")]
    expected: Vec<ListedOperations>,
}

impl Operations {
    pub(crate) fn or(self, file: Self) -> Self {
        Self {
            audit_logs: list_or(self.audit_logs, file.audit_logs),
            logs: list_or(self.logs, file.logs),
            pattern: self.pattern.or(file.pattern),
            service: self.service.or(file.service),
            zone: self.zone.or(file.zone),
            expected: list_or(self.expected, file.expected),
        }
    }

    pub(crate) fn anchor(&mut self, folder: &Path) {
        anchor_all(&mut self.audit_logs, folder);
        anchor_all(&mut self.logs, folder);
    }

    pub(crate) fn expected(&self) -> Vec<Operation> {
        self.expected.iter().flat_map(|listed| listed.0.clone()).collect()
    }

    pub(crate) fn read(&self, system: &System) -> Result<Logs> {
        let mut logs = Logs::default();
        let is_service = |name: &str| system.service_named(name).is_some();
        logs.read_audit(&files::expand(&self.audit_logs, "--audit-log")?, &is_service)?;
        if self.logs.is_empty() {
            return Ok(logs);
        }
        let missing = || LogError::Pattern("is missing: give --operations-pattern".into());
        let pattern = self.pattern.as_deref().ok_or_else(missing)?;
        let pattern = LinePattern::new(pattern, self.service.clone())?;
        let zone = self.zone.as_ref().map(|zone| &zone.0);
        for path in files::expand(&self.logs, "--operations-log")? {
            logs.read_lines(&path, &pattern, zone)?;
        }
        Ok(logs)
    }
}
