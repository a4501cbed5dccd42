//! The commands that `run` runs in turn: the one on its command line, or those of the config.

use std::{collections::BTreeSet, ffi::OsString, path::PathBuf};

use model::Slug;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::{Failure, Result};

/// One step of a test that has several, such as that of an upgrade.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ConfiguredPhase {
    /// The label of its tests. The upgrade view compares `before` with `after`.
    name: String,
    /// A line of shell, or a program and its arguments. It runs in the folder of this file.
    command: Command,
    /// If false, it only starts, fills or stops the system, and its requests cover nothing.
    tests: Option<bool>,
    #[serde(skip)]
    pub(crate) folder: PathBuf,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a command is a line of shell, or a list of a program and its arguments"
)]
enum Command {
    Line(String),
    Words(Vec<String>),
}

/// A command to run.
pub(crate) struct Phase {
    /// None for the command on the command line.
    pub(crate) name: Option<String>,
    /// The program and its arguments. It is never empty.
    pub(crate) command: Vec<OsString>,
    pub(crate) has_tests: bool,
    /// Its working folder, if that is not ours.
    pub(crate) folder: Option<PathBuf>,
}

impl Phase {
    /// `command` alone if there is one, else the configured phases.
    pub(crate) fn list(
        command: Vec<OsString>,
        configured: &[ConfiguredPhase],
    ) -> Result<Vec<Self>> {
        if !command.is_empty() {
            return Ok(vec![Self { name: None, command, has_tests: true, folder: None }]);
        }
        if configured.is_empty() {
            let help = "give it after two dashes, as in `spancov run -- mvn verify`, or list \
                        [[run.phases]] in spancov.toml";
            return Err(Failure::new(Slug::BadUsage, "there is no command to run", help));
        }
        let refuse = |message: String, help| Err(Failure::new(Slug::BadConfig, message, help));
        let phases: Vec<_> = configured.iter().map(Self::from).collect();
        let mut names = BTreeSet::new();
        for (ConfiguredPhase { name, .. }, phase) in configured.iter().zip(&phases) {
            if name.trim().is_empty() || !names.insert(name) {
                let message = format!("the name `{name}` does not tell one phase from the others");
                return refuse(message, "give each of [[run.phases]] a name of its own");
            }
            if phase.command.is_empty() {
                return refuse(
                    format!("{phase} has an empty command"),
                    "give it one, or remove it",
                );
            }
        }
        if !phases.iter().any(|phase| phase.has_tests) {
            let help = "leave out `tests = false` in the phases that do";
            return refuse("none of [[run.phases]] runs tests".into(), help);
        }
        Ok(phases)
    }

    /// `base` with the phase's name after it, for an id or a label that is the phase's own.
    pub(crate) fn qualify(&self, base: Option<&str>) -> Option<String> {
        let parts: Vec<_> = base.into_iter().chain(self.name.as_deref()).collect();
        (!parts.is_empty()).then(|| parts.join("-"))
    }
}

impl From<&ConfiguredPhase> for Phase {
    fn from(ConfiguredPhase { name, command, tests, folder }: &ConfiguredPhase) -> Self {
        let shell = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        let command = match command {
            Command::Line(line) if line.trim().is_empty() => Vec::new(),
            Command::Line(line) => vec![shell[0].into(), shell[1].into(), line.into()],
            Command::Words(words) => words.iter().map(OsString::from).collect(),
        };
        let folder = Some(folder.clone()).filter(|folder| !folder.as_os_str().is_empty());
        Self { name: Some(name.clone()), command, has_tests: tests.unwrap_or(true), folder }
    }
}

impl std::fmt::Display for Phase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.name {
            Some(name) => write!(f, "the phase `{name}`"),
            None => write!(f, "`{}`", self.command[0].display()),
        }
    }
}
