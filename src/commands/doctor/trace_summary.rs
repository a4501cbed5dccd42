//! What the traces hold, whatever the endpoints are.

use std::{collections::BTreeMap, time::Duration};

use matcher::SpanRecorder;
use model::{Reason, Slug, Span, SpanSink, TimeRange};

use crate::failure::{Failure, Result};

#[derive(Default)]
pub(super) struct TraceSummary {
    /// The number of spans of each service, by its traced name.
    pub(super) services: BTreeMap<String, u64>,
    pub(super) requests: u64,
    pub(super) tagged: u64,
    /// From the first request's start to the last one's.
    pub(super) period: Option<TimeRange>,
}

/// A sink that sums spans up on their way to a recorder.
pub(super) struct SummarySink<'a> {
    summary: TraceSummary,
    recorder: Option<SpanRecorder<'a>>,
}

impl<'a> SummarySink<'a> {
    pub(super) fn new(recorder: Option<SpanRecorder<'a>>) -> Self {
        Self { summary: TraceSummary::default(), recorder }
    }
}

impl SpanSink for SummarySink<'_> {
    fn span(&mut self, span: &Span<'_>) {
        self.summary.count(span, Duration::ZERO);
        self.recorder.iter_mut().for_each(|recorder| recorder.span(span));
    }

    fn tally(&mut self, request: &Span<'_>, period: Duration) {
        self.summary.count(request, period);
        self.recorder.iter_mut().for_each(|recorder| recorder.tally(request, period));
    }

    fn set_aside(&mut self, reason: Reason) {
        self.recorder.iter_mut().for_each(|recorder| recorder.set_aside(reason));
    }

    fn heard_from(&mut self, service: &str) {
        self.recorder.iter_mut().for_each(|recorder| recorder.heard_from(service));
    }
}

impl TraceSummary {
    pub(super) fn gather(sinks: Vec<SummarySink<'_>>) -> (Self, Vec<SpanRecorder<'_>>) {
        let (mut all, mut recorders) = (Self::default(), Vec::new());
        for SummarySink { summary, recorder } in sinks {
            for (service, spans) in summary.services {
                *all.services.entry(service).or_default() += spans;
            }
            all.requests += summary.requests;
            all.tagged += summary.tagged;
            all.widen_period(summary.period);
            recorders.extend(recorder);
        }
        (all, recorders)
    }

    fn count(&mut self, span: &Span<'_>, length: Duration) {
        *self.services.entry(span.service.to_owned()).or_default() += 1;
        self.tagged += u64::from(span.test.is_some());
        if span.is_way_in() {
            self.requests += 1;
            self.widen_period(span.start.map(|start| TimeRange { start, end: start.plus(length) }));
        }
    }

    fn widen_period(&mut self, period: Option<TimeRange>) {
        self.period = self.period.into_iter().chain(period).reduce(TimeRange::hull);
    }

    pub(super) fn spans(&self) -> u64 {
        self.services.values().sum()
    }

    /// What can be found wrong without the endpoints. `wanted` is the time of the tests.
    pub(super) fn check(&self, wanted: Option<TimeRange>) -> Result<()> {
        let misses = |(seen, wanted): (TimeRange, TimeRange)| {
            self.tagged == 0 && (seen.end < wanted.start || seen.start >= wanted.end)
        };
        if self.spans() == 0 {
            let help = "check that the services send their traces there, and the tests' times";
            Err(Failure::new(Slug::NoSpans, "no span was found", help))
        } else if self.requests == 0 {
            let help = "check that the services' agents instrument their web servers";
            Err(Failure::new(
                Slug::NoRequests,
                "no span shows a request, a call or a message that a service handled",
                help,
            ))
        } else if self.period.zip(wanted).is_some_and(misses) {
            let help = "check --tests-zone and --clock-offset, and that both are from the same run";
            Err(Failure::new(Slug::NoSpansInTests, "no request falls inside a test", help))
        } else {
            Ok(())
        }
    }
}
