//! The effects of faults: the new statuses in the traces, and the new lines that JaCoCo shows.

use std::collections::BTreeSet;

use harness::{Environment, Signals, jacoco::Dump};
use matcher::{Scope, System};
use model::{Answer, Coverage, Faults, LineGain, LineSet, Ratio, Slug, TimeRange, Warning};
use tempfile::TempDir;

use crate::{
    args::{Collecting, Running, Traces, Traffic},
    failure::{Failure, Result},
    files,
    lines::{self, Meter},
    spill,
    trace_receiver::TraceReceiver,
};

/// One run of one test.
pub(super) struct TrialRun {
    /// The positions of its call and of its trial. None for a run without a fault.
    pub(super) trial: Option<(usize, usize)>,
    pub(super) range: TimeRange,
    /// What had run by its end.
    pub(super) dump: Dump,
}

pub(super) struct StatusRecorder {
    traces: Traces,
    traffic: Traffic,
    receiver: TraceReceiver,
    _scratch: TempDir,
}

impl StatusRecorder {
    /// Receives spans as `run` does.
    pub(super) fn start(
        mut traces: Traces,
        traffic: Traffic,
        collecting: &Collecting,
        running: &Running,
    ) -> Result<Self> {
        // Trace files are of earlier runs.
        traces.paths.retain(|path| files::is_url(path));
        let scratch = files::scratch()?;
        let receiver =
            TraceReceiver::open(None, &traces, &traffic, collecting, running, scratch.path())?;
        receiver.watch();
        Ok(Self { traces, traffic, receiver, _scratch: scratch })
    }

    pub(super) fn environment(&self) -> Environment {
        Environment::new(&self.receiver.addresses())
    }

    /// Gives each trial its new statuses. The trials stand even if the traces cannot be read.
    pub(super) fn add_to_trials(
        self,
        system: &System,
        running: &Running,
        signals: &mut Signals,
        runs: &[TrialRun],
        coverage: &Coverage,
        faults: &mut Faults,
    ) {
        let Self { mut traces, traffic, receiver, _scratch } = self;
        let whole = runs.iter().map(|run| run.range).reduce(TimeRange::hull);
        let settled = whole.map_or(Ok(None), |whole| receiver.settle(whole, &traces, signals));
        let settled = settled.map(|warning| faults.warnings.extend(warning));
        traces.paths = receiver.close(&traces, running, &mut faults.warnings);
        let mut causes = BTreeSet::new();
        let mut answers = |run: &TrialRun| {
            let read = if let Err(failure) = &settled {
                Err(failure.message.clone())
            } else if traces.paths.is_empty() {
                Err("no span reached the collector".to_owned())
            } else {
                answers(system, &traces, &traffic, run.range).map_err(|failure| failure.message)
            };
            read.map_err(|cause| causes.insert(cause)).ok()
        };
        let mut usual = insights::answers(coverage);
        for control in runs.iter().filter(|run| run.trial.is_none()) {
            usual.extend(answers(control).into_iter().flatten());
        }
        for run in runs {
            if let Some((call, trial)) = run.trial {
                let new = answers(run).map(|seen| seen.difference(&usual).cloned().collect());
                faults.calls[call].trials[trial].new_statuses = new;
            }
        }
        faults.notices.extend(causes.first().map(|cause| {
            let help = "have the agents send to the collector, or name their store with --traces";
            Warning::new(
                Slug::StatusesUnknown,
                format!("the statuses of some runs are unknown: {cause}"),
                help,
            )
        }));
    }
}

fn answers(
    system: &System,
    traces: &Traces,
    traffic: &Traffic,
    range: TimeRange,
) -> Result<BTreeSet<Answer>, Failure> {
    let mut recorders = spill::recorders(system, 1);
    traces.read(&traces.paths, Some(range), traffic.filters(), &mut recorders)?;
    let scope = Scope {
        range: Some(range),
        filters: &traffic.filters(),
        count_untagged: traffic.count_untagged,
        tagged_only: traffic.tagged_only,
        ..Scope::default()
    };
    Ok(insights::answers(&matcher::measure(system, recorders, &scope)?))
}

pub(super) struct LineRecorder {
    meter: Option<Meter>,
    /// What had run before the first test.
    start: Dump,
}

impl LineRecorder {
    pub(super) fn start(meter: Option<Meter>) -> Self {
        let mut recorder = Self { meter, start: Dump::new() };
        recorder.start = recorder.dump();
        recorder
    }

    /// It never resets, so a line belongs to the first run that reaches it.
    pub(super) fn dump(&mut self) -> Dump {
        self.meter.as_mut().map(|meter| meter.agents.dump(false)).unwrap_or_default()
    }

    /// Gives each trial its new lines, and each service its figures.
    pub(super) fn add_to_trials(
        self,
        runs: &[TrialRun],
        coverage: &Coverage,
        faults: &mut Faults,
    ) -> Result<()> {
        let Some(meter) = &self.meter else { return Ok(()) };
        faults.warnings.extend(meter.agents.warnings());
        let mut all = self.start.clone();
        for run in runs {
            lines::unite(&mut all, &run.dump);
        }
        for name in meter.services() {
            let (extent, analysis, warning) = meter.analyze_service(name, all.get(name));
            faults.warnings.extend(warning);
            let Some(analysis) = analysis else { continue };
            let mut seen = LineSet::default();
            let stored = coverage.lines.iter().flat_map(|lines| &lines.services);
            for same_build in
                stored.filter(|lines| lines.name == name && lines.code == analysis.code)
            {
                seen.unite(&same_build.ran);
            }
            let mut gained = 0;
            let mut earlier = None;
            let dumps = runs.iter().map(|run| (run.trial, &run.dump));
            for (trial, dump) in [(None, &self.start)].into_iter().chain(dumps) {
                let probes = dump.get(name).map(|executions| executions.of_classes_in(&analysis));
                // After a missed dump, nothing tells whose lines these are.
                let trial = trial.filter(|_| earlier.is_some());
                if let Some(probes) = probes.as_ref().filter(|_| probes != earlier) {
                    let new = meter.ran(name, probes, &analysis)?.without(&seen);
                    seen.unite(&new);
                    if let Some((call, trial)) = trial.filter(|_| !new.is_empty()) {
                        gained += new.count();
                        faults.calls[call].trials[trial].new_lines.insert(name.to_owned(), new);
                    }
                }
                earlier = probes;
            }
            let after = Ratio { covered: seen.count(), total: analysis.code.count() };
            let before = Ratio { covered: after.covered - gained, ..after };
            faults.lines.push(LineGain { service: name.to_owned(), extent, before, after });
        }
        Ok(())
    }
}
