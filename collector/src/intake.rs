//! What happens to spans once they are decoded, whatever protocol brought them.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use model::Warning;
use opentelemetry_proto::tonic::trace::v1::{Span, TracesData};
use prost::Message;

use crate::{
    Keep, Summary,
    arrivals::Arrivals,
    forward::{Encoding, Export, Forwarder},
    json, lock,
    recording::Recording,
    refusal::{Cause, Refusal},
    signs_of_life,
};

/// More than any system has. It bounds the memory that a confused agent can take.
const MAX_SERVICES: usize = 10_000;

/// The spans of one message.
pub(crate) struct Received<'a> {
    pub(crate) traces: TracesData,
    /// The message itself if it was OTLP, since decoding drops what spancov has no use for.
    pub(crate) as_sent: Option<(Encoding, &'a [u8])>,
}

pub(crate) struct Intake {
    pub(crate) arrivals: Arrivals,
    keep: Keep,
    /// None once the collector has stopped.
    recording: Mutex<Option<Recording>>,
    forwarder: Option<Forwarder>,
    spans: AtomicU64,
    /// The services whose sign of life is in the recording.
    alive: Mutex<BTreeSet<String>>,
    /// The first refusal of each cause, and how many there were.
    refusals: Mutex<BTreeMap<Cause, (Refusal, u64)>>,
    on_loss: fn(&Warning),
}

impl Intake {
    pub(crate) fn new(
        recording: Recording,
        keep: Keep,
        forwarder: Option<Forwarder>,
        on_loss: fn(&Warning),
    ) -> Self {
        Self {
            arrivals: Arrivals::default(),
            keep,
            recording: Mutex::new(Some(recording)),
            forwarder,
            spans: AtomicU64::new(0),
            alive: Mutex::default(),
            refusals: Mutex::default(),
            on_loss,
        }
    }

    /// Records all of the spans or none.
    pub(crate) fn accept(&self, received: Received<'_>) -> Result<(), Refusal> {
        let Received { mut traces, as_sent } = received;
        let count = spans(&traces).count() as u64;
        if count == 0 {
            return Ok(());
        }
        let original = self.forwarder.as_ref().map(|forwarder| {
            let (encoding, body) = match as_sent {
                Some((encoding, body)) => (encoding, body.to_vec()),
                None => (Encoding::Protobuf, traces.encode_to_vec()),
            };
            (forwarder, Export { encoding, body, spans: count })
        });
        self.keep.strip(&mut traces);
        let line = json::line(&traces);
        {
            let mut recording = lock(&self.recording);
            let stopped = || Cause::Stopped.because("the collector has stopped");
            let recording = recording.as_mut().ok_or_else(stopped)?;
            recording.append(&line).map_err(|error| unwritable(&recording.path, &error))?;
            // Under the lock, so that `close` misses nothing that was acknowledged.
            self.spans.fetch_add(count, Relaxed);
            if let Some((forwarder, export)) = original {
                forwarder.queue(export);
            }
        }
        self.arrivals.note(spans(&traces));
        Ok(())
    }

    /// Records, once for each service, that its agent is alive.
    pub(crate) fn hear_from(&self, services: Vec<String>) {
        let mut alive = lock(&self.alive);
        for service in services.into_iter().filter(|service| !service.is_empty()) {
            if alive.len() < MAX_SERVICES
                && !alive.contains(&service)
                && let Some(recording) = &mut *lock(&self.recording)
                // A failed write loses no span, and the agent's next sign is another try.
                && recording.append(&json::line(&signs_of_life::record(&service))).is_ok()
            {
                alive.insert(service);
            }
        }
    }

    pub(crate) fn note(&self, refusal: &Refusal) {
        if refusal.cause == Cause::Stopped {
            return;
        }
        let mut refusals = lock(&self.refusals);
        let (_, count) = refusals.entry(refusal.cause).or_insert_with(|| (refusal.clone(), 0));
        *count += 1;
        if *count == 1 {
            (self.on_loss)(&refusal.warning(1));
        }
    }

    pub(crate) async fn close(&self) -> Summary {
        let recording = lock(&self.recording).take();
        if let Some(recording) = recording {
            let path = recording.path.clone();
            recording.close().unwrap_or_else(|error| self.note(&unwritable(&path, &error)));
        }
        let not_forwarded = match &self.forwarder {
            Some(forwarder) => forwarder.finish().await,
            None => None,
        };
        let refusals = lock(&self.refusals);
        let refused = refusals.values().map(|(first, count)| first.warning(*count)).collect();
        let write_failed = refusals.contains_key(&Cause::Unwritable);
        Summary { spans: self.spans.load(Relaxed), refused, write_failed, not_forwarded }
    }
}

fn spans(traces: &TracesData) -> impl Iterator<Item = &Span> {
    let scopes = traces.resource_spans.iter().flat_map(|resource| &resource.scope_spans);
    scopes.flat_map(|scope| &scope.spans)
}

fn unwritable(path: &Path, error: &io::Error) -> Refusal {
    Cause::Unwritable.because(format!("cannot write {}: {error}", path.display()))
}
