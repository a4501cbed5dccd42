//! Tells when the traces of a test run have stopped growing.
//!
//! Probes and scheduled jobs never fall silent, so only traces that began during the run count,
//! and those that link to them, as a consumer's does.

use std::{sync::Mutex, time::Instant};

use foldhash::HashSet;
use model::Time;
use opentelemetry_proto::tonic::trace::v1::Span;

use crate::lock;

#[derive(Default)]
pub(crate) struct Arrivals(Mutex<Option<Watch>>);

struct Watch {
    end: Time,
    /// The lower halves of the ids of the traces that began before `end`.
    traces: HashSet<u64>,
    last: Option<Instant>,
}

impl Arrivals {
    pub(crate) fn watch(&self) {
        *lock(&self.0) = Some(Watch { end: Time::MAX, traces: HashSet::default(), last: None });
    }

    pub(crate) fn expect_until(&self, end: Time) {
        if let Some(watch) = &mut *lock(&self.0) {
            watch.end = end;
        }
    }

    pub(crate) fn last(&self) -> Option<Instant> {
        lock(&self.0).as_ref()?.last
    }

    pub(crate) fn note<'a>(&self, spans: impl Iterator<Item = &'a Span>) {
        let Some(watch) = &mut *lock(&self.0) else { return };
        let now = Instant::now();
        for span in spans {
            let trace = lower_half(&span.trace_id);
            let start = Time::from_micros((span.start_time_unix_nano / 1000).cast_signed());
            let mut links = span.links.iter();
            if start < watch.end
                || links.any(|link| watch.traces.contains(&lower_half(&link.trace_id)))
            {
                watch.traces.insert(trace);
            }
            if watch.traces.contains(&trace) {
                watch.last = Some(now);
            }
        }
    }
}

fn lower_half(trace_id: &[u8]) -> u64 {
    trace_id.last_chunk().copied().map_or(0, u64::from_be_bytes)
}
