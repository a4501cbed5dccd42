//! What is kept of a span: a small record, and an interned outcome for all that repeats.

use std::time::Duration;

use model::{Method, Reason, SpanId, SpanKind, Time, TraceId};

use crate::{
    intern::Id,
    system::{EndpointId, ServiceId},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(crate) trace: TraceId,
    pub(crate) id: SpanId,
    /// Zero for none.
    pub(crate) parent: SpanId,
    /// `Time::MAX` where the span has none.
    pub(crate) start: Time,
    /// On a server span, a hash of its path: the key to its text, if that was sampled. On any other
    /// span without a parent, a hash of its name.
    pub(crate) path: u64,
    pub(crate) outcome: Id,
    pub(crate) tag: Option<Id>,
}

const _: () = assert!(size_of::<Record>() == 56, "memory is this times the number of spans");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Outcome {
    /// The traced name of its service.
    pub(crate) source: Id,
    pub(crate) kind: SpanKind,
    pub(crate) method: Option<Method>,
    pub(crate) answer: Answer,
    /// On a server span, its endpoint. On a client span, the endpoint of a service with no agent.
    /// On an internal span, the endpoints of the handler that it names.
    pub(crate) verdict: Verdict,
    /// On a client span, the declared service that its host names.
    pub(crate) callee: Option<ServiceId>,
    /// On a gateway's server span, the endpoint with no agent to which its routes lead.
    pub(crate) routed: Option<(ServiceId, EndpointId)>,
    /// On a server span, the traced name of its caller, where the source gives it.
    pub(crate) caller: Option<Id>,
    /// Whether its route is a wildcard, as on a proxy.
    pub(crate) wildcard_route: bool,
    /// A bit for each query parameter of its endpoint that it used, if that is known.
    pub(crate) parameters: Option<u64>,
    /// What it does to a cluster, a database or a queue.
    pub(crate) operation: Option<Id>,
    pub(crate) version: Option<Id>,
    pub(crate) run: Option<Id>,
    pub(crate) selected: bool,
    /// For a tally, the length of its bucket.
    pub(crate) period: Option<Duration>,
}

/// How a request ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Answer {
    pub(crate) status: Option<u16>,
    /// The tracer's own mark, which speaks only where there is no status.
    pub(crate) marked: bool,
}

impl Answer {
    pub(crate) fn failed(self) -> bool {
        self.status.map_or(self.marked, |status| status >= 400)
    }

    pub(crate) fn not_found(self) -> bool {
        self.status == Some(404)
    }
}

/// What a span says about its endpoint.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verdict {
    Endpoint(EndpointId),
    /// The span alone cannot decide; its parent's method or a child's handler may.
    Candidates(Box<[EndpointId]>),
    Miss(Reason),
}

impl Verdict {
    pub(crate) const NOTHING: Self = Self::Miss(Reason::NotARequest);
}
