//! The pipeline from sources, traces and test reports to a coverage.

use std::{num::NonZero, path::PathBuf, thread};

use clap::Args;
use insights::Part;
use matcher::{Baseline, Ledger, Scope, Setup, System};
use model::{Bias, Coverage, TestRuns, TimeRange, Warning};
use tracer::Reading;
use viz::Level;

use crate::{
    config::Config,
    failure::{Failure, Result},
    lines::Survey,
    options::{
        Gates, Idle, Jacoco, Operations, Outputs, Reference, Sources, Tests, Traces, Traffic,
    },
    store_wait, terminal,
};

/// Every option of a measurement.
#[derive(Args, Default)]
#[command(about = None, long_about = None)]
pub(crate) struct Measurement {
    #[command(flatten)]
    pub(crate) sources: Sources,
    #[command(flatten)]
    pub(crate) traces: Traces,
    #[command(flatten)]
    pub(crate) tests: Tests,
    #[command(flatten)]
    pub(crate) traffic: Traffic,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    operations: Operations,
    #[command(flatten)]
    pub(crate) lines: Jacoco,
    #[command(flatten)]
    pub(crate) output: Outputs,
    #[command(flatten)]
    pub(crate) gates: Gates,
    #[arg(skip)]
    setup: Setup,
}

impl Measurement {
    pub(crate) fn or(self, file: Config) -> Self {
        Self {
            setup: file.setup(),
            sources: self.sources.or(file.sources),
            traces: self.traces.or(file.traces),
            tests: self.tests.or(file.tests),
            traffic: self.traffic.or(file.traffic),
            reference: self.reference.or(file.reference),
            lines: self.lines.or(file.lines),
            operations: self.operations.or(file.operations),
            output: self.output.or(file.output),
            gates: self.gates.or(file.gates),
        }
    }

    /// Measures tests that have already run.
    pub(crate) fn take(&self) -> Result<Coverage> {
        let range = self.tests.range()?;
        let system = self.system()?;
        let survey = Survey::afterwards(&self.lines, &self.sources, system.inventory())?;
        let tests = self.tests.read()?;
        let period = period_to_read(tests.as_ref(), range);
        store_wait::before_reading(&self.traces, &self.tests, period)?;
        let mut coverage = self.measure(&system, tests.as_ref(), range)?;
        survey.finish(&self.sources, &mut coverage)?;
        Ok(coverage)
    }

    /// The endpoints to be covered.
    pub(crate) fn system(&self) -> Result<System> {
        if self.sources.is_empty() {
            let help =
                "give --source DIR or --inventory PATH, or `paths` under [sources] in spancov.toml";
            return Err(Failure::new("no-sources", "nothing says where the endpoints are", help));
        }
        let inventory = self.sources.read()?;
        refuse_empty(&inventory)?;
        Ok(System::new(inventory, &self.setup))
    }

    /// Reads the traces, and counts those of `tests` that begin in `range`.
    pub(crate) fn measure(
        &self,
        system: &System,
        tests: Option<&TestRuns>,
        range: Option<TimeRange>,
    ) -> Result<Coverage> {
        if self.traces.paths.is_empty() {
            let help = "give --traces PATH or URL, or `paths` under [traces] in spancov.toml";
            return Err(Failure::new("no-traces", "nothing says where the traces are", help));
        }
        let (ledgers, reading) =
            self.read(system, &self.traces.paths, period_to_read(tests, range))?;
        self.count(system, ledgers, &reading, tests, range)
    }

    /// The part of [`Self::measure`] that follows the reading.
    pub(crate) fn count(
        &self,
        system: &System,
        ledgers: Vec<Ledger<'_>>,
        reading: &Reading,
        tests: Option<&TestRuns>,
        range: Option<TimeRange>,
    ) -> Result<Coverage> {
        let (baseline, doubts) = self.baseline(system, tests)?;
        let (logs, expected) = (self.operations.read(system)?, self.operations.expected());
        let filters = self.traffic.filters();
        let scope = Scope {
            tests,
            range,
            margin: self.traces.margin(),
            filters: &filters,
            run: self.traffic.run_id.as_deref(),
            tagged_only: self.traffic.tagged_only,
            count_untagged: self.traffic.count_untagged,
            anonymous: false,
            baseline,
            count: self.gates.counting(),
            logged: &logs.operations,
            expected: &expected,
            suite: self.tests.suite.clone(),
            trace_sources: &reading.sources,
            available: reading.available,
        };
        let mut coverage = matcher::measure(system, ledgers, &scope).inspect_err(|_| {
            // What was assumed on the way is often the cause.
            let reports = tests.map(|runs| (&runs.warnings, &runs.notices));
            for (warnings, notices) in
                reports.into_iter().chain([(&reading.warnings, &reading.notices)])
            {
                terminal::findings(Level::Warning, warnings);
                terminal::findings(Level::Notice, notices);
            }
        })?;
        if coverage.suite.total == 0 {
            let help = "narrow the [[exclude]] rules and `deployed = false` in spancov.toml";
            return Err(Failure::new("no-endpoints", "every endpoint is excluded", help));
        }
        coverage.warnings.extend(tests.and_then(|tests| reading.expiry(tests)));
        coverage.warnings.extend(reading.warnings.iter().cloned().chain(doubts));
        coverage.notices.extend(reading.notices.iter().cloned());
        coverage.warnings.extend(logs.warnings);
        coverage.notices.extend(logs.notices);
        coverage.warnings.sort();
        coverage.notices.sort();
        for path in &self.reference.paths {
            let run = self.reference_run(system, path)?;
            matcher::add_reference(&mut coverage, &run.name, &run.coverage);
        }
        Ok(coverage)
    }

    fn reference_run(&self, system: &System, path: &PathBuf) -> Result<Part> {
        let (since, until) = (self.reference.since.as_deref(), self.reference.until.as_deref());
        let range = self.tests.between(["--reference-since", "--reference-until"], since, until)?;
        let (ledgers, reading) = self.read(system, std::slice::from_ref(path), range)?;
        let scope = Scope {
            range,
            anonymous: true,
            count: self.gates.counting(),
            trace_sources: &reading.sources,
            available: reading.available,
            ..Scope::default()
        };
        let mut coverage = matcher::measure(system, ledgers, &scope)?;
        // Production is sampled as a rule, which changes the weights little.
        coverage.warnings.extend(reading.warnings);
        let sampling = ["sampled-traces", "sampling-configured", "missing-spans"];
        coverage.warnings.retain(|warning| !sampling.contains(&warning.code.as_str()));
        Ok(Part { name: reading.sources.join(", "), coverage })
    }

    fn read<'s>(
        &self,
        system: &'s System,
        paths: &[PathBuf],
        period: Option<TimeRange>,
    ) -> Result<(Vec<Ledger<'s>>, Reading)> {
        let mut ledgers = system.ledgers(workers());
        let reading = self.traces.read(paths, period, self.traffic.filters(), &mut ledgers)?;
        Ok((ledgers, reading))
    }

    /// What the idle system does, and what makes that doubtful.
    fn baseline(
        &self,
        system: &System,
        tests: Option<&TestRuns>,
    ) -> Result<(Baseline, Vec<Warning>)> {
        let (mut baseline, mut warnings) = (Baseline::default(), Vec::new());
        for idle in &self.traffic.baseline {
            let (paths, range) = match idle {
                Idle::Recording(path) => (std::slice::from_ref(path), None),
                Idle::Wait(length) => {
                    let message =
                        format!("--baseline {length:?} is a time to listen, as only `run` does");
                    let help =
                        "give a recording of the idle system, or an idle period as START..END";
                    return Err(Failure::new("bad-usage", message, help));
                }
                Idle::Period(start, end) => {
                    (&self.traces.paths[..], Some(self.tests.period("--baseline", start, end)?))
                }
            };
            let mut windows =
                tests.iter().flat_map(|runs| &runs.tests).flat_map(|test| &test.windows);
            if let Some(range) = range.filter(|range| windows.any(|window| window.overlaps(*range)))
            {
                let message = format!("tests ran during the baseline, {range}");
                return Err(Failure::new(
                    "bad-range",
                    message,
                    "give a period in which the system was idle",
                ));
            }
            let (ledgers, reading) = self.read(system, paths, range)?;
            let filters = self.traffic.filters();
            let scope = Scope { range, filters: &filters, ..Scope::default() };
            if baseline.learn(system, ledgers, &scope) == 0 && range.is_none() {
                let message =
                    format!("the baseline {} holds no untagged trace", reading.sources.join(", "));
                warnings.push(
                    Warning::new(
                        "empty-baseline",
                        message,
                        "record the idle system for longer than its slowest job's period",
                    )
                    .with_bias(Bias::High),
                );
            }
            warnings.extend(reading.warnings.into_iter().filter(|_| range.is_none()));
        }
        Ok((baseline, warnings))
    }
}

pub(crate) fn workers() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

fn refuse_empty(inventory: &model::Inventory) -> Result<()> {
    if !inventory.endpoints.is_empty() {
        return Ok(());
    }
    terminal::findings(Level::Warning, &inventory.warnings);
    let help = "`spancov scan DIR` shows what was found, and what could not be resolved";
    Err(Failure::new("no-endpoints", "the sources declare no endpoint", help))
}

/// The time of the tests, as far as it lies within `range`.
pub(crate) fn period_to_read(
    tests: Option<&TestRuns>,
    range: Option<TimeRange>,
) -> Option<TimeRange> {
    let periods = tests.and_then(TestRuns::period).into_iter().chain(range);
    periods.reduce(|a, b| TimeRange { start: a.start.max(b.start), end: a.end.min(b.end) })
}
