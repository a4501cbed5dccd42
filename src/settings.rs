//! The settings of a measurement: flags and `spancov.toml` joined, checked once and never changed.

use std::{path::PathBuf, time::Duration};

use matcher::Setup;
use model::{Slug, TimeRange};

use crate::{
    args::{Gates, Idle, Jacoco, Measuring, Operations, Outputs, Sources, Tests, Traces, Traffic},
    config::Config,
    failure::{Failure, Result},
    files,
};

pub(crate) struct Settings {
    pub(crate) sources: Sources,
    pub(crate) traces: Traces,
    pub(crate) tests: Tests,
    pub(crate) traffic: Traffic,
    pub(crate) operations: Operations,
    pub(crate) lines: Jacoco,
    pub(crate) output: Outputs,
    pub(crate) gates: Gates,
    /// What the user says about the services, and what is left out of the total.
    pub(crate) setup: Setup,
    /// What `--since` and `--until` say.
    pub(crate) range: Option<TimeRange>,
    pub(crate) baseline: BaselineSettings,
    /// The traces of each run of the reference.
    pub(crate) references: Vec<PathBuf>,
    /// What `--reference-since` and `--reference-until` say.
    pub(crate) reference_range: Option<TimeRange>,
    /// Whether the reference's traces supply the endpoints of services that cannot be read.
    pub(crate) reference_inventory: bool,
}

/// Where the traffic of the idle system can be seen.
#[derive(Default)]
pub(crate) struct BaselineSettings {
    /// Traces of nothing but the idle system.
    pub(crate) recordings: Vec<PathBuf>,
    /// Idle periods within the traces of the measurement.
    pub(crate) periods: Vec<TimeRange>,
    /// How long `run` listens before it starts the tests.
    pub(crate) listening: Option<Duration>,
}

impl Settings {
    /// A flag replaces the config's value. Times are read here, so that a bad one fails before any
    /// test runs.
    pub(crate) fn resolve(flags: Measuring, config: Config) -> Result<Self> {
        let setup = config.setup();
        let sources = flags.sources.or(config.sources);
        let tests = flags.tests.or(config.tests);
        let traffic = flags.traffic.or(config.traffic);
        let reference = flags.reference.or(config.reference);
        Ok(Self {
            setup: Setup { narrowing: sources.narrowing(), ..setup },
            range: tests.range()?,
            baseline: BaselineSettings::resolve(&traffic.baseline, &tests)?,
            reference_range: tests.between(
                ["--reference-since", "--reference-until"],
                reference.since.as_deref(),
                reference.until.as_deref(),
            )?,
            reference_inventory: reference.inventory,
            references: reference.paths,
            traces: flags.traces.or(config.traces),
            operations: flags.operations.or(config.operations),
            lines: flags.lines.or(config.lines),
            output: flags.output.or(config.output),
            gates: flags.gates.or(config.gates),
            sources,
            tests,
            traffic,
        })
    }
}

impl BaselineSettings {
    fn resolve(given: &[Idle], tests: &Tests) -> Result<Self> {
        let mut baseline = Self::default();
        for idle in given {
            match idle {
                Idle::Period(start, end) => {
                    baseline.periods.push(tests.period("--baseline", start, end)?);
                }
                Idle::Wait(length) => baseline.listening = baseline.listening.max(Some(*length)),
                Idle::Recording(path) => {
                    let is_missing = !files::is_url(path)
                        && !path.exists()
                        && files::expand(std::slice::from_ref(path), "--baseline")?
                            == [path.clone()];
                    if is_missing {
                        let message = format!("--baseline {}: no such file", path.display());
                        let help = "give a recording, or a time to listen for, such as 30s";
                        return Err(Failure::new(Slug::UnreadableFile, message, help));
                    }
                    baseline.recordings.push(path.clone());
                }
            }
        }
        Ok(baseline)
    }
}
