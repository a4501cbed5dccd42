//! How a request ended, in terms that all protocols share.

use model::{Activity, GrpcStatus, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ending {
    /// The HTTP status.
    pub(crate) status: Option<u16>,
    pub(crate) grpc: Option<GrpcStatus>,
    /// Whether the tracer marked the span as failed. Tracers disagree on when to do so, so this
    /// matters only where there is no status.
    pub(crate) marked: bool,
}

impl Ending {
    pub(crate) fn of(span: &Span<'_>) -> Self {
        let ending = Self { marked: span.error, ..Self::default() };
        match span.activity {
            // Tracers write 0 or -1 for a call that got no response.
            Activity::Http(http) => {
                Self { status: http.status.filter(|&code| code >= 100), ..ending }
            }
            Activity::Rpc(call) => Self { grpc: call.status, ..ending },
            Activity::Message(_) | Activity::GraphQl(_) | Activity::Other => ending,
        }
    }

    /// Adds what another span of the same request knows.
    pub(crate) fn complete_with(&mut self, other: Self) {
        self.status = self.status.or(other.status);
        self.grpc = self.grpc.or(other.grpc);
        self.marked |= other.marked;
    }

    /// The status as reports show it, such as `404` or `NOT_FOUND`.
    pub(crate) fn label(self) -> Option<String> {
        let grpc = self.grpc.map(|status| status.as_str().to_owned());
        grpc.or_else(|| self.status.map(|status| status.to_string()))
    }

    pub(crate) fn failed(self) -> bool {
        match (self.grpc, self.status) {
            (Some(grpc), _) => grpc != GrpcStatus::OK,
            (None, Some(status)) => status >= 400,
            (None, None) => self.marked,
        }
    }

    /// Whether the caller was refused for who it is.
    pub(crate) fn is_denied(self) -> bool {
        self.grpc.is_some_and(GrpcStatus::is_denial) || matches!(self.status, Some(401 | 403))
    }

    /// Whether a gRPC server said that it has no handler for the method.
    pub(crate) fn is_unimplemented(self) -> bool {
        self.grpc == Some(GrpcStatus::UNIMPLEMENTED)
    }

    pub(crate) fn not_found(self) -> bool {
        self.status == Some(404)
    }

    pub(crate) fn is_redirect(self) -> bool {
        matches!(self.status, Some(301 | 302 | 303 | 307 | 308))
    }

    /// Whether it has a status with which a proxy says that it got no response.
    pub(crate) fn is_proxy_error(self) -> bool {
        matches!(self.status, Some(502..=504))
            || self.grpc.is_some_and(|status| status.as_str() == "UNAVAILABLE")
    }
}
