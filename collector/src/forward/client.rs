//! Sends one request to the backend, and reads the answer as OTLP says to.

use std::{error::Error as _, iter, time::Duration};

use axum::body::Bytes;
use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceResponse;
use prost::Message;
use reqwest::{
    Response,
    header::{CONTENT_TYPE, RETRY_AFTER},
    redirect,
};

use super::{Backend, Encoding};
use crate::Error;

const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct Client {
    pub(super) backend: Backend,
    http: reqwest::Client,
}

/// Why the backend did not take a request.
pub(super) enum Setback {
    /// Worth another try, after this wait if the backend named one.
    Passing(String, Option<Duration>),
    Final(String),
    /// It took all but this many spans.
    Partial(u64),
}

impl Client {
    pub(super) fn new(backend: Backend) -> Result<Self, Error> {
        let http = reqwest::Client::builder()
            .timeout(ANSWER_TIME)
            // A redirect would take the headers to another host.
            .redirect(redirect::Policy::none())
            .user_agent(concat!("spancov/", env!("CARGO_PKG_VERSION")))
            .build();
        Ok(Self { backend, http: http.map_err(|error| Error::BadBackend(root_cause(error)))? })
    }

    pub(super) async fn send(&self, encoding: Encoding, body: Bytes) -> Result<(), Setback> {
        let media_type = match encoding {
            Encoding::Protobuf => "application/x-protobuf",
            Encoding::Json => "application/json",
        };
        let post = self.http.post(self.backend.url.clone()).headers(self.backend.headers.clone());
        let response = post.header(CONTENT_TYPE, media_type).body(body).send().await;
        let response = response.map_err(|error| {
            Setback::Passing(format!("it cannot be reached: {}", root_cause(error)), None)
        })?;
        let cause = format!("it answered {}", response.status());
        match response.status().as_u16() {
            200..300 => match rejected(encoding, response.bytes().await.unwrap_or_default()) {
                None | Some(0) => Ok(()),
                Some(spans) => Err(Setback::Partial(spans)),
            },
            // OTLP allows another try after these, and no others.
            429 | 502..=504 => Err(Setback::Passing(cause, retry_after(&response))),
            _ => Err(Setback::Final(cause)),
        }
    }
}

fn rejected(encoding: Encoding, answer: Bytes) -> Option<u64> {
    if encoding == Encoding::Json {
        let answer: serde_json::Value = serde_json::from_slice(&answer).ok()?;
        let spans = &answer["partialSuccess"]["rejectedSpans"];
        return spans.as_u64().or_else(|| spans.as_str()?.parse().ok());
    }
    ExportTraceServiceResponse::decode(answer).ok()?.partial_success?.rejected_spans.try_into().ok()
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
