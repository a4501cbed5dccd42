//! Passes spans on as OTLP over HTTP. A slow or absent backend never holds up the recording: the
//! queue is bounded, and what does not get through is counted and told.

mod backend;

use std::{
    collections::VecDeque,
    error::Error as _,
    iter,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use axum::body::Bytes;
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use model::Warning;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use reqwest::{
    Client, Response,
    header::{CONTENT_TYPE, RETRY_AFTER},
    redirect,
};
use tokio::{sync::Notify, time::sleep};

pub use backend::Backend;

use crate::{Error, lock};

const QUEUE_BYTES: usize = 64 << 20;
/// Small requests are joined up to this size, well below the 4 MiB at which many backends refuse.
const BATCH_BYTES: usize = 1 << 20;
const ANSWER_TIME: Duration = Duration::from_secs(10);
const RETRY_TIME: Duration = Duration::from_secs(60);
const FINISH_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Forwarder(Arc<Shared>);

struct Shared {
    backend: Backend,
    client: Client,
    state: Mutex<State>,
    queued: Notify,
    on_loss: fn(&Warning),
}

#[derive(Default)]
struct State {
    /// Encoded requests, each with its number of spans.
    queue: VecDeque<(Vec<u8>, u64)>,
    bytes: usize,
    /// Spans that are queued or under way.
    pending: u64,
    lost: u64,
    first_cause: Option<String>,
    /// Why the request under way has not got through so far.
    obstacle: Option<String>,
}

/// Why the backend did not take a request.
enum Setback {
    /// Worth another try, after this wait if the backend named one.
    Passing(String, Option<Duration>),
    Final(String),
    Partial(u64),
}

impl Forwarder {
    pub(crate) fn start(backend: Backend, on_loss: fn(&Warning)) -> Result<Self, Error> {
        // A redirect would take the headers to another host.
        let client = Client::builder().timeout(ANSWER_TIME).redirect(redirect::Policy::none());
        let client = client.user_agent(concat!("spancov/", env!("CARGO_PKG_VERSION"))).build();
        let client = client.map_err(|error| Error::BadBackend(root_cause(error)))?;
        let shared = Arc::new(Shared {
            backend,
            client,
            state: Mutex::default(),
            queued: Notify::new(),
            on_loss,
        });
        tokio::spawn(shared.clone().work());
        Ok(Self(shared))
    }

    pub(crate) fn queue(&self, request: Vec<u8>, spans: u64) {
        let mut state = lock(&self.0.state);
        if !state.queue.is_empty() && state.bytes + request.len() > QUEUE_BYTES {
            let cause = state.obstacle.clone().unwrap_or("it is too slow".into());
            return self.0.lose(&mut state, spans, format!("the queue is full, since {cause}"));
        }
        state.bytes += request.len();
        state.pending += spans;
        state.queue.push_back((request, spans));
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
            let (request, spans) = self.next_batch();
            if spans == 0 {
                self.queued.notified().await;
                continue;
            }
            let outcome = self.send_patiently(request.into()).await;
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
    fn next_batch(&self) -> (Vec<u8>, u64) {
        let mut state = lock(&self.state);
        let (mut batch, mut spans) = state.queue.pop_front().unwrap_or_default();
        while state.queue.front().is_some_and(|next| batch.len() + next.0.len() <= BATCH_BYTES) {
            let (request, more) = state.queue.pop_front().unwrap_or_default();
            batch.extend(request);
            spans += more;
        }
        state.bytes -= batch.len();
        (batch, spans)
    }

    async fn send_patiently(&self, request: Bytes) -> Result<(), Setback> {
        let began = Instant::now();
        let mut backoff = Duration::from_millis(200);
        loop {
            match self.send(request.clone()).await {
                Err(Setback::Passing(cause, asked)) if began.elapsed() < RETRY_TIME => {
                    lock(&self.state).obstacle = Some(cause);
                    sleep(asked.unwrap_or_default().clamp(backoff, RETRY_TIME)).await;
                    backoff = (backoff * 2).min(Duration::from_secs(5));
                }
                outcome => return outcome,
            }
        }
    }

    async fn send(&self, request: Bytes) -> Result<(), Setback> {
        let post = self.client.post(self.backend.url.clone()).headers(self.backend.headers.clone());
        let response = post.header(CONTENT_TYPE, "application/x-protobuf").body(request).send();
        let response = response.await.map_err(|error| {
            Setback::Passing(format!("it cannot be reached: {}", root_cause(error)), None)
        })?;
        let cause = format!("it answered {}", response.status());
        match response.status().as_u16() {
            200..300 => {
                let body = response.bytes().await.unwrap_or_default();
                let partial = ExportTraceServiceResponse::decode(body).unwrap_or_default();
                match partial.partial_success.map_or(0, |partial| partial.rejected_spans) {
                    ..=0 => Ok(()),
                    rejected => Err(Setback::Partial(rejected.unsigned_abs())),
                }
            }
            // OTLP allows another try after these, and no others.
            429 | 502..=504 => Err(Setback::Passing(cause, retry_after(&response))),
            _ => Err(Setback::Final(cause)),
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
        let message = format!("{spans} did not reach {}: {cause}", self.backend.name());
        let help = "they are in the recording; check --forward and OTEL_EXPORTER_OTLP_HEADERS";
        Warning::new("not-forwarded", message, help)
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(text).ok()?;
        date.duration_since(Timestamp::now()).try_into().ok()
    })
}

fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let root = iter::successors(error.source(), |&cause| cause.source()).last();
    root.map_or_else(|| error.to_string(), ToString::to_string)
}
