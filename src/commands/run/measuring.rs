//! Turns what the phases left into one coverage.

use insights::Part;
use matcher::System;
use model::{ALL_TESTS_ID, Bias, Coverage, Slug, TimeRange, Warning};

use super::{
    execution::{TestedPhase, in_phase},
    reports,
};
use crate::{
    failure::Result,
    file_uses,
    phases::Phase,
    pipeline::{self, FinishedRun},
    settings::Settings,
    terminal, trace_receiver,
};

/// What is the same for each phase.
pub(super) struct Measuring<'a> {
    pub(super) settings: &'a Settings,
    pub(super) system: &'a System,
    /// The files and stores that hold the traces. Empty if no span came at all.
    pub(super) traces: &'a [std::path::PathBuf],
    /// When the idle system was listened to.
    pub(super) idle: Option<TimeRange>,
}

impl Measuring<'_> {
    /// Measures each phase as a suite of its own, and merges them. What puts the whole in doubt is
    /// added to `warnings`, which are worth showing even if there is no coverage.
    pub(super) fn coverage<'p>(
        &self,
        tested: Vec<TestedPhase<'p>>,
        mut unmeasured: Vec<&'p Phase>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Coverage> {
        let mut parts = Vec::new();
        for tested in tested {
            let (phase, has_failed) = (tested.phase, !tested.ending.status.success());
            match self.measure(tested, warnings).map_err(|failure| in_phase(phase, failure)) {
                Ok(coverage) => parts.push(Part { name: phase.to_string(), coverage }),
                // An upgrade can fail before its tests start, and the earlier phases still count.
                Err(failure) if has_failed && !parts.is_empty() => {
                    terminal::failure(&failure);
                    unmeasured.insert(0, phase);
                }
                Err(failure) => return Err(failure),
            }
        }
        if !unmeasured.is_empty() {
            let names: Vec<_> = unmeasured.iter().filter_map(|phase| phase.name.as_ref()).collect();
            let message = format!(
                "the run stopped early, so the figure lacks the tests of these phases: {}",
                model::some_of(&names)
            );
            let help = "fix the phase that failed, and run again";
            warnings.push(Warning::new(Slug::PhasesSkipped, message, help).with_bias(Bias::Low));
        }
        Ok(if parts.len() == 1 { parts.remove(0).coverage } else { insights::merge(parts, false)? })
    }

    fn measure(&self, tested: TestedPhase<'_>, warnings: &mut Vec<Warning>) -> Result<Coverage> {
        let TestedPhase { phase, run_id, ending, range, tests, line_measurement, settled } = tested;
        let is_cut_short = ending.was_cut_short();
        if is_cut_short {
            let message = format!(
                "{phase} was interrupted or killed ({}), so some tests may not have run",
                ending.status
            );
            let help = "run it again to its end for the whole figure";
            warnings.push(Warning::new(Slug::Interrupted, message, help).with_bias(Bias::Low));
        }
        warnings.extend(settled?);
        let tests = match tests {
            // An interrupted runner may have left half a report, or none.
            Err(failure) if is_cut_short => {
                terminal::failure(&failure);
                None
            }
            tests => tests?,
        };
        file_uses::note_inputs(tests.as_ref().map_or(&[], |runs| &runs.sources))?;
        if self.traces.is_empty() {
            return Err(if tests.is_some() {
                trace_receiver::no_spans_received()
            } else {
                reports::none(true)
            });
        }
        let range = self.settings.range.map_or(range, |asked| TimeRange {
            start: range.start.max(asked.start),
            end: range.end.min(asked.end),
        });
        let run = FinishedRun {
            traces: self.traces,
            tests: tests.as_ref(),
            range: Some(range),
            id: Some(&run_id),
            suite: phase.qualify(self.settings.tests.suite.as_deref()),
            idle: self.idle,
        };
        let measured = pipeline::measure(self.settings, self.system, &run);
        let mut coverage = measured.map_err(|failure| {
            let is_idle = tests.is_none()
                && matches!(failure.code, Slug::NoSpans | Slug::NoRequests | Slug::NoSpansInTests);
            if is_idle { reports::none(false) } else { failure }
        })?;
        let knows_tests =
            tests.is_some() || coverage.tests.iter().any(|test| test.id != ALL_TESTS_ID);
        if !knows_tests && !is_cut_short {
            return Err(reports::none(false));
        }
        line_measurement.finish(&self.settings.sources, &mut coverage)?;
        Ok(coverage)
    }
}
