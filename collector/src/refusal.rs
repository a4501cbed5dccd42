//! Why a request's spans were not recorded.

use model::{Bias, Slug, Warning};

/// The most that one request may hold, before and after decompression, as OTLP recommends.
pub(crate) const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    TooLarge,
    Malformed,
    Unsupported,
    Unwritable,
    Stopped,
}

/// Its text goes to the agent and to the user.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) cause: Cause,
    pub(crate) text: String,
}

impl Cause {
    pub(crate) fn because(self, text: impl Into<String>) -> Refusal {
        Refusal { cause: self, text: text.into() }
    }
}

impl Refusal {
    pub(crate) fn too_large() -> Self {
        Cause::TooLarge.because(format!("the request holds more than {} MiB", MAX_BYTES >> 20))
    }

    pub(crate) fn malformed(error: impl std::fmt::Display) -> Self {
        Cause::Malformed.because(format!("the request cannot be decoded: {error}"))
    }

    /// Tells of `count` refusals with this cause, of which this was the first.
    pub(crate) fn warning(&self, count: u64) -> Warning {
        let requests = if count == 1 { "a request".into() } else { format!("{count} requests") };
        let help = match self.cause {
            Cause::TooLarge => "make the agent's batches smaller (OTEL_BSP_MAX_EXPORT_BATCH_SIZE)",
            Cause::Malformed | Cause::Unsupported => {
                "send OTLP, Zipkin v2 JSON or SkyWalking's protocol, plain or with gzip"
            }
            Cause::Unwritable => "make room on that disk, or give --out a file on another",
            Cause::Stopped => "stop the collector later",
        };
        Warning::new(Slug::SpansRefused, format!("refused {requests}: {}", self.text), help)
            .with_bias(Bias::Low)
    }
}
