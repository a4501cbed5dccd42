//! Passes spans on as OTLP over HTTP. A slow or absent backend never holds up the recording: the
//! queue is bounded, and what does not get through is counted and told.

mod backend;
mod client;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::body::Bytes;
use model::{Slug, Warning};
use tokio::{sync::Notify, time::sleep};

pub use backend::Backend;

use self::client::{Client, Setback};
use crate::{Error, lock};

const QUEUE_BYTES: usize = 64 << 20;
/// Small requests are joined up to this size, well below the 4 MiB at which many backends refuse.
const BATCH_BYTES: usize = 1 << 20;
const RETRY_TIME: Duration = Duration::from_secs(60);
const FINISH_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Protobuf,
    Json,
}

/// One OTLP request.
pub(crate) struct Export {
    pub(crate) encoding: Encoding,
    pub(crate) body: Vec<u8>,
    pub(crate) spans: u64,
}

pub(crate) struct Forwarder(Arc<Shared>);

struct Shared {
    client: Client,
    state: Mutex<State>,
    queued: Notify,
    on_loss: fn(&Warning),
}

#[derive(Default)]
struct State {
    queue: VecDeque<Export>,
    bytes: usize,
    /// Spans that are queued or under way.
    pending: u64,
    lost: u64,
    first_cause: Option<String>,
    /// Why the request under way has not got through so far.
    obstacle: Option<String>,
}

impl Forwarder {
    pub(crate) fn start(backend: Backend, on_loss: fn(&Warning)) -> Result<Self, Error> {
        let client = Client::new(backend)?;
        let shared =
            Arc::new(Shared { client, state: Mutex::default(), queued: Notify::new(), on_loss });
        tokio::spawn(shared.clone().work());
        Ok(Self(shared))
    }

    pub(crate) fn queue(&self, export: Export) {
        let mut state = lock(&self.0.state);
        if !state.queue.is_empty() && state.bytes + export.body.len() > QUEUE_BYTES {
            let cause = state.obstacle.clone().unwrap_or("it is too slow".into());
            return self.0.lose(
                &mut state,
                export.spans,
                format!("the queue is full, since {cause}"),
            );
        }
        state.bytes += export.body.len();
        state.pending += export.spans;
        state.queue.push_back(export);
        self.0.queued.notify_one();
    }

    /// Waits a while for the queue to empty, and tells of all that was lost.
    pub(crate) async fn finish(&self) -> Option<Warning> {
        let began = Instant::now();
        while lock(&self.0.state).pending > 0 && began.elapsed() < FINISH_TIME {
            sleep(Duration::from_millis(20)).await;
        }
        let state = lock(&self.0.state);
        let cause = state.first_cause.as_deref().or(state.obstacle.as_deref());
        let lost = state.lost + state.pending;
        (lost > 0).then(|| self.0.warning(lost, cause.unwrap_or("it did not answer in time")))
    }
}

impl Shared {
    async fn work(self: Arc<Self>) {
        loop {
            let Some(Export { encoding, body, spans }) = self.next_batch() else {
                self.queued.notified().await;
                continue;
            };
            let outcome = self.send_patiently(encoding, body.into()).await;
            let mut state = lock(&self.state);
            state.pending -= spans;
            state.obstacle = None;
            match outcome {
                Ok(()) => {}
                Err(Setback::Partial(rejected)) => {
                    self.lose(&mut state, rejected.min(spans), "it rejected them".into());
                }
                Err(Setback::Passing(cause, _) | Setback::Final(cause)) => {
                    self.lose(&mut state, spans, cause);
                }
            }
        }
    }

    /// Protobuf messages that are written one after the other read as one, with their lists joined.
    fn next_batch(&self) -> Option<Export> {
        let mut state = lock(&self.state);
        let mut batch = state.queue.pop_front()?;
        while let Some(next) = state.queue.front()
            && [batch.encoding, next.encoding] == [Encoding::Protobuf; 2]
            && batch.body.len() + next.body.len() <= BATCH_BYTES
        {
            batch.body.extend(&next.body);
            batch.spans += next.spans;
            state.queue.pop_front();
        }
        state.bytes -= batch.body.len();
        Some(batch)
    }

    async fn send_patiently(&self, encoding: Encoding, body: Bytes) -> Result<(), Setback> {
        let began = Instant::now();
        let mut backoff = Duration::from_millis(200);
        loop {
            match self.client.send(encoding, body.clone()).await {
                Err(Setback::Passing(cause, asked)) if began.elapsed() < RETRY_TIME => {
                    lock(&self.state).obstacle = Some(cause);
                    sleep(asked.unwrap_or_default().clamp(backoff, RETRY_TIME)).await;
                    backoff = (backoff * 2).min(Duration::from_secs(5));
                }
                outcome => return outcome,
            }
        }
    }

    fn lose(&self, state: &mut State, spans: u64, cause: String) {
        state.lost += spans;
        if state.first_cause.is_none() {
            (self.on_loss)(&self.warning(spans, &cause));
            state.first_cause = Some(cause);
        }
    }

    fn warning(&self, spans: u64, cause: &str) -> Warning {
        let spans = if spans == 1 { "1 span".into() } else { format!("{spans} spans") };
        let message = format!("{spans} did not reach {}: {cause}", self.client.backend.name());
        let help = "they are in the recording; check --forward and OTEL_EXPORTER_OTLP_HEADERS";
        Warning::new(Slug::NotForwarded, message, help)
    }
}
