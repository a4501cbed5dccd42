//! Runs each call's test: without a fault, then with each.

use std::{collections::BTreeMap, ffi::OsString, time::Duration};

use harness::{
    Environment, Signals,
    proxy::{Ambush, Fault, Proxy, Route},
};
use model::{
    Bias, Coverage, Faults, Slug, TestFilter, TimeRange, Trial, TrialOutcome, UnfailedCall, Warning,
};

use super::{
    Proxies,
    command::Template,
    effects::{LineRecorder, TrialRun},
};
use crate::{commands::impact::filters, failure::Result, terminal, trace_receiver::now};

/// How long a fault stays after the command, for the calls that a test sets off and does not await.
const LINGER: Duration = Duration::from_millis(500);

pub(super) struct TrialRunner<'a> {
    coverage: &'a Coverage,
    template: &'a Template,
    signals: &'a mut Signals,
    environment: Environment,
    lines: LineRecorder,
    runs: Vec<TrialRun>,
}

/// What it takes to run one call's test.
struct TrialSetup<'a> {
    position: usize,
    command: Vec<OsString>,
    proxies: Vec<&'a Proxy>,
    route: Route,
}

#[derive(Clone, Copy)]
struct RunOutcome {
    passed: bool,
    caught: u64,
}

impl<'a> TrialRunner<'a> {
    pub(super) fn new(
        coverage: &'a Coverage,
        template: &'a Template,
        signals: &'a mut Signals,
        environment: Environment,
        lines: LineRecorder,
    ) -> Self {
        Self { coverage, template, signals, environment, lines, runs: Vec::new() }
    }

    /// Adds their trials to the calls that have a proxy and a test. Gives false if interrupted.
    pub(super) fn try_all(
        &mut self,
        faults: &mut Faults,
        proxies: &Proxies,
        kinds: &[Fault],
    ) -> Result<bool> {
        for (position, call) in faults.calls.iter_mut().enumerate() {
            let (proxies, is_alone) = proxies.of(call);
            let Some(test) = call.test.as_ref().filter(|_| !proxies.is_empty()) else { continue };
            let namesakes = self.coverage.tests.iter().filter(|measured| measured.id == *test);
            let mut filter = TestFilter::new(&self.coverage.tests, namesakes);
            for unfit in filters::prepare(&mut filter, self.template.runners())? {
                // The whole suite notices whatever that test would, so no outcome is in doubt.
                let notice = Warning { bias: None, ..unfit };
                faults.notices.extend((!faults.notices.contains(&notice)).then_some(notice));
            }
            let Some(command) = self.template.fill(test, &filter) else {
                let message = format!("the command cannot name the test {test}, of {call}");
                faults.warnings.push(
                    Warning::new(
                        Slug::CannotNameTest,
                        message,
                        "use $SPANCOV_TEST in a script of your own",
                    )
                    .with_bias(Bias::Low),
                );
                continue;
            };
            faults.notices.extend(self.other_callers(call).filter(|_| !is_alone));
            self.environment.set("SPANCOV_TEST", test);
            let setup = TrialSetup { position, command, proxies, route: self.route(call) };
            if self.try_call(call, &setup, kinds)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn close(self) -> (Vec<TrialRun>, LineRecorder) {
        (self.runs, self.lines)
    }

    /// None if interrupted.
    fn try_call(
        &mut self,
        call: &mut UnfailedCall,
        setup: &TrialSetup<'_>,
        kinds: &[Fault],
    ) -> Result<Option<()>> {
        let mut control = None;
        for fault in kinds {
            if control.is_none() {
                control = self.run(call, setup, None)?;
            }
            let (outcome, fired) = match control {
                None => return Ok(None),
                Some(RunOutcome { passed: false, .. }) => (TrialOutcome::FailsAnyway, 0),
                Some(RunOutcome { caught: 0, .. }) => (TrialOutcome::NeverFired, 0),
                Some(_) => {
                    let Some(ran) = self.run(call, setup, Some(fault))? else { return Ok(None) };
                    // A fault can leave data behind on which the test would now fail by itself.
                    control = None;
                    match ran {
                        RunOutcome { caught: 0, .. } => (TrialOutcome::NeverFired, 0),
                        RunOutcome { passed: true, caught } => (TrialOutcome::Unnoticed, caught),
                        RunOutcome { passed: false, caught } => (TrialOutcome::Noticed, caught),
                    }
                }
            };
            let fault = fault.to_string();
            call.trials.push(Trial {
                fault,
                outcome,
                fired,
                new_statuses: None,
                new_lines: BTreeMap::new(),
            });
        }
        Ok(Some(()))
    }

    /// None if interrupted. The fault is gone when this returns, however it does.
    fn run(
        &mut self,
        call: &UnfailedCall,
        setup: &TrialSetup<'_>,
        fault: Option<&Fault>,
    ) -> Result<Option<RunOutcome>> {
        let name = fault.map_or("no fault".into(), Fault::to_string);
        let test = call.test.as_deref().unwrap_or_default();
        terminal::say(&format!("Running {test:?} with {name} on {:?}", call.to_string()));
        let ambushes =
            setup.proxies.iter().map(|proxy| proxy.ambush(setup.route.clone(), fault.cloned()));
        let (ambushes, start): (Vec<_>, _) = (ambushes.collect(), now());
        let (program, arguments) = (&setup.command[0], &setup.command[1..]);
        let ending = harness::run(program, arguments, &self.environment, self.signals)?;
        if ending.interrupted || !self.signals.wait_for(LINGER) {
            return Ok(None);
        }
        let caught = ambushes.iter().map(Ambush::caught).sum();
        drop(ambushes);
        let trial = fault.map(|_| (setup.position, call.trials.len()));
        let dump = self.lines.dump();
        self.runs.push(TrialRun { trial, range: TimeRange { start, end: now() }, dump });
        Ok(Some(RunOutcome { passed: ending.status.success(), caught }))
    }

    fn route(&self, call: &UnfailedCall) -> Route {
        let service = self.coverage.services.iter().find(|result| result.service.name == call.to);
        let own = self.coverage.all_endpoints().filter(|endpoint| endpoint.service == call.to);
        let base_path = service.map_or("", |result| &result.service.base_path);
        Route::new(
            call.address.http().map_or(model::Method::Any, |route| route.method),
            call.address.path(),
            base_path,
            own,
        )
    }

    /// A proxy cannot tell who calls it.
    fn other_callers(&self, call: &UnfailedCall) -> Option<Warning> {
        let UnfailedCall { from, to, address, .. } = call;
        let target = self
            .coverage
            .endpoints
            .iter()
            .find(|result| result.endpoint.sort_key() == (to, address))?;
        let other = target.callers.keys().find(|caller| *caller != from)?;
        Some(Warning::new(
            Slug::SharedProxy,
            format!("the faults on {call} also affect `{other}`, if it calls the same proxy"),
            format!("give the caller a proxy of its own: --upstream {from}:{to}=PORT=URL"),
        ))
    }
}
