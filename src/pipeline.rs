//! The steps from sources, traces and test reports to a coverage.
//!
//! [`system`] reads what there is to cover. A [`FinishedRun`] says what the tests left behind, and
//! [`measure`] reads its traces and counts them. [`report`] does all three for tests that ran earlier.

use std::{num::NonZero, path::PathBuf, slice, thread};

use matcher::{Baseline, Scope, SpanRecorder, System};
use model::{Bias, Coverage, Inventory, Slug, TestRuns, TimeRange, Warning};
use tracer::Reading;
use viz::Level;

use crate::{
    failure::{Failure, Result},
    lines::LineMeasurement,
    settings::Settings,
    spill, store_wait, terminal,
};

/// What one run of tests left to be measured.
pub(crate) struct FinishedRun<'a> {
    /// The files and stores that hold its traces.
    pub(crate) traces: &'a [PathBuf],
    pub(crate) tests: Option<&'a TestRuns>,
    /// Only traces that begin in this range count.
    pub(crate) range: Option<TimeRange>,
    /// The id that its requests carry.
    pub(crate) id: Option<&'a str>,
    /// The label of its suite.
    pub(crate) suite: Option<String>,
    /// When `run` listened to the idle system.
    pub(crate) idle: Option<TimeRange>,
}

impl<'a> FinishedRun<'a> {
    /// The run that the settings describe, which spancov did not start itself.
    pub(crate) fn described_by(
        settings: &'a Settings,
        tests: Option<&'a TestRuns>,
    ) -> Result<Self> {
        if let Some(length) = settings.baseline.listening {
            let message = format!("--baseline {length:?} is a time to listen, as only `run` does");
            let help = "give a recording of the idle system, or an idle period as START..END";
            return Err(Failure::new(Slug::BadUsage, message, help));
        }
        Ok(Self {
            traces: &settings.traces.paths,
            tests,
            range: settings.range,
            id: settings.traffic.run_id.as_deref(),
            suite: settings.tests.suite.clone(),
            idle: None,
        })
    }

    /// The time of the tests, as far as it lies within the range.
    pub(crate) fn period(&self) -> Option<TimeRange> {
        let periods = self.tests.and_then(TestRuns::period).into_iter().chain(self.range);
        periods.reduce(|a, b| TimeRange { start: a.start.max(b.start), end: a.end.min(b.end) })
    }
}

/// Measures tests that have already run.
pub(crate) fn report(settings: &Settings) -> Result<Coverage> {
    let system = system(settings)?;
    let line_measurement =
        LineMeasurement::afterwards(&settings.lines, &settings.sources, system.inventory())?;
    let tests = settings.tests.read()?;
    let run = FinishedRun::described_by(settings, tests.as_ref())?;
    store_wait::before_reading(&settings.traces, &settings.tests, run.period())?;
    let mut coverage = measure(settings, &system, &run)?;
    line_measurement.finish(&settings.sources, &mut coverage)?;
    Ok(coverage)
}

/// The endpoints to be covered.
pub(crate) fn system(settings: &Settings) -> Result<System> {
    if settings.sources.is_empty() && !settings.reference_inventory {
        let help =
            "give --source DIR or --inventory PATH, or `paths` under [sources] in spancov.toml";
        return Err(Failure::new(Slug::NoSources, "nothing says where the endpoints are", help));
    }
    let mut inventory =
        if settings.sources.is_empty() { Inventory::default() } else { settings.sources.read()? };
    if settings.reference_inventory {
        inventory = with_observed_endpoints(settings, inventory)?;
    }
    if inventory.endpoints.is_empty() {
        terminal::findings(Level::Warning, &inventory.warnings);
        let help = "`spancov scan DIR` shows what was found, and what could not be resolved";
        return Err(Failure::new(Slug::NoEndpoints, "the sources declare no endpoint", help));
    }
    Ok(System::new(inventory, &settings.setup))
}

/// Adds the endpoints that the reference's traces show of the services that could not be read.
fn with_observed_endpoints(settings: &Settings, inventory: Inventory) -> Result<Inventory> {
    if settings.references.is_empty() {
        let help = "give traces of production or of a random driver with --reference";
        return Err(Failure::new(Slug::BadUsage, "--reference-inventory needs a reference", help));
    }
    let system = System::new(inventory.clone(), &settings.setup);
    let range = settings.reference_range;
    let (recorders, reading) = read(settings, &system, &settings.references, range)?;
    let scope =
        Scope { range, anonymous: true, trace_sources: &reading.sources, ..Scope::default() };
    Ok(matcher::with_observed(inventory, matcher::observed_endpoints(&system, recorders, &scope)?))
}

/// Reads the traces of a run, and counts them.
pub(crate) fn measure(
    settings: &Settings,
    system: &System,
    run: &FinishedRun<'_>,
) -> Result<Coverage> {
    if run.traces.is_empty() {
        let help = "give --traces PATH or URL, or `paths` under [traces] in spancov.toml";
        return Err(Failure::new(Slug::NoTraces, "nothing says where the traces are", help));
    }
    let (recorders, reading) = read(settings, system, run.traces, run.period())?;
    count(settings, system, run, recorders, &reading)
}

/// The part of [`measure`] that follows the reading.
pub(crate) fn count(
    settings: &Settings,
    system: &System,
    run: &FinishedRun<'_>,
    recorders: Vec<SpanRecorder<'_>>,
    reading: &Reading,
) -> Result<Coverage> {
    let (baseline, baseline_warnings) = baseline(settings, system, run)?;
    let (logs, expected) = (settings.operations.read(system)?, settings.operations.expected());
    let filters = settings.traffic.filters();
    let scope = Scope {
        tests: run.tests,
        range: run.range,
        margin: settings.traces.margin(),
        filters: &filters,
        run: run.id,
        tagged_only: settings.traffic.tagged_only,
        count_untagged: settings.traffic.count_untagged,
        anonymous: false,
        baseline,
        count: settings.gates.counting(),
        logged: &logs.operations,
        expected: &expected,
        suite: run.suite.clone(),
        trace_sources: &reading.sources,
        available: reading.available,
    };
    let mut coverage = matcher::measure(system, recorders, &scope).inspect_err(|_| {
        // What was assumed on the way is often the cause.
        let reports = run.tests.map(|runs| (&runs.warnings, &runs.notices));
        for (warnings, notices) in
            reports.into_iter().chain([(&reading.warnings, &reading.notices)])
        {
            terminal::findings(Level::Warning, warnings);
            terminal::findings(Level::Notice, notices);
        }
    })?;
    if coverage.suite.total == 0 {
        let help = "check --kind and --language, and the [[exclude]] rules and `deployed = false` in spancov.toml";
        return Err(Failure::new(
            Slug::NoEndpoints,
            "every endpoint is left out of the total",
            help,
        ));
    }
    coverage.warnings.extend(run.tests.and_then(|tests| reading.expiry(tests)));
    coverage.warnings.extend(reading.warnings.iter().cloned().chain(baseline_warnings));
    coverage.notices.extend(reading.notices.iter().cloned());
    coverage.warnings.extend(logs.warnings);
    coverage.notices.extend(logs.notices);
    coverage.warnings.sort();
    coverage.notices.sort();
    for path in &settings.references {
        add_reference(settings, system, path, &mut coverage)?;
    }
    Ok(coverage)
}

/// Measures one run of the reference, and sets it beside the suite.
fn add_reference(
    settings: &Settings,
    system: &System,
    path: &PathBuf,
    suite: &mut Coverage,
) -> Result<()> {
    let range = settings.reference_range;
    let (recorders, reading) = read(settings, system, slice::from_ref(path), range)?;
    let scope = Scope {
        range,
        anonymous: true,
        count: settings.gates.counting(),
        trace_sources: &reading.sources,
        available: reading.available,
        ..Scope::default()
    };
    let mut reference = matcher::measure(system, recorders, &scope)?;
    reference.warnings.extend(reading.warnings);
    // Production is sampled as a rule, which changes the weights little.
    let of_sampling = [Slug::SampledTraces, Slug::SamplingConfigured, Slug::MissingSpans];
    reference.warnings.retain(|warning| of_sampling.iter().all(|slug| warning.code != *slug));
    matcher::add_reference(suite, &reading.sources.join(", "), &reference);
    Ok(())
}

fn read<'s>(
    settings: &Settings,
    system: &'s System,
    paths: &[PathBuf],
    period: Option<TimeRange>,
) -> Result<(Vec<SpanRecorder<'s>>, Reading)> {
    let mut recorders = spill::recorders(system, workers());
    let reading =
        settings.traces.read(paths, period, settings.traffic.filters(), &mut recorders)?;
    Ok((recorders, reading))
}

/// What the idle system does, and the warnings that put this in doubt.
fn baseline(
    settings: &Settings,
    system: &System,
    run: &FinishedRun<'_>,
) -> Result<(Baseline, Vec<Warning>)> {
    let (mut baseline, mut warnings) = (Baseline::default(), Vec::new());
    let filters = settings.traffic.filters();
    for path in &settings.baseline.recordings {
        let (recorders, reading) = read(settings, system, slice::from_ref(path), None)?;
        if baseline.learn(system, recorders, &Scope { filters: &filters, ..Scope::default() })? == 0
        {
            let message =
                format!("the baseline {} holds no untagged trace", reading.sources.join(", "));
            let help = "record the idle system for longer than its slowest job's period";
            warnings.push(Warning::new(Slug::EmptyBaseline, message, help).with_bias(Bias::High));
        }
        warnings.extend(reading.warnings);
    }
    for &period in settings.baseline.periods.iter().chain(&run.idle) {
        let mut windows =
            run.tests.iter().flat_map(|runs| &runs.tests).flat_map(|test| &test.windows);
        if windows.any(|window| window.overlaps(period)) {
            let message = format!("tests ran during the baseline, {period}");
            return Err(Failure::new(
                Slug::BadRange,
                message,
                "give a period in which the system was idle",
            ));
        }
        let (recorders, _) = read(settings, system, run.traces, Some(period))?;
        let scope = Scope { range: Some(period), filters: &filters, ..Scope::default() };
        baseline.learn(system, recorders, &scope)?;
    }
    Ok((baseline, warnings))
}

/// How many threads read spans.
pub(crate) fn workers() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}
