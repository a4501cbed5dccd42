//! What a span says about its endpoint, whatever its protocol.

use model::Reason;
use xxhash_rust::xxh3::xxh3_64;

use crate::system::EndpointId;

/// The bits of a request of which nothing narrows the handlers down.
pub(crate) const ALL_HANDLERS: u64 = u64::MAX;

/// Which endpoint a span belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Resolution {
    Endpoint(EndpointId),
    /// The span alone cannot decide. Its parent or a span under it may.
    Candidates(Box<[EndpointId]>),
    Miss(Reason),
}

/// All that one span says about the endpoint that served its request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Resolved {
    pub(crate) resolution: Resolution,
    pub(crate) route: RouteFit,
    /// The user's error handler, if the recorded route shows a dispatch to it.
    pub(crate) error_handler: Option<EndpointId>,
    /// A bit for each handler of the endpoint whose conditions the request may meet best.
    pub(crate) handlers: u64,
    /// A bit for each query parameter of the endpoint that it used, if that is known.
    pub(crate) parameters: Option<u64>,
    /// Whether the router redirected it, for a trailing slash more or less than the route has.
    pub(crate) redirected_by_router: bool,
}

/// What a span's recorded route is to the endpoint that was found for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum RouteFit {
    /// It is that endpoint's own.
    Own,
    /// It is a handler's whole route, and no endpoint in the inventory has it.
    Undeclared,
    /// There is none, or only a name that repeats the path.
    Unrecorded,
    /// It is a mount point, a catch-all or an error page, and so names no handler of this request.
    Foreign,
}

/// 48 bits of the hash of a path or a name, which leaves a span's record room for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PathHash(pub(crate) [u8; 6]);

impl Resolution {
    /// The endpoints that the span can mean.
    pub(crate) fn endpoints(&self) -> &[EndpointId] {
        match self {
            Self::Endpoint(endpoint) => std::slice::from_ref(endpoint),
            Self::Candidates(candidates) => candidates,
            Self::Miss(_) => &[],
        }
    }

    /// The one endpoint that the span can mean and `fits`, or the reason that there is not one.
    pub(crate) fn narrow(&self, fits: impl Fn(EndpointId) -> bool) -> Result<EndpointId, Reason> {
        match self {
            Self::Endpoint(endpoint) => Ok(*endpoint),
            Self::Miss(reason) => Err(*reason),
            Self::Candidates(candidates) => {
                let mut fitting = candidates.iter().copied().filter(|&id| fits(id));
                fitting.next().filter(|_| fitting.next().is_none()).ok_or(Reason::AmbiguousEndpoint)
            }
        }
    }
}

impl Resolved {
    pub(crate) const fn new(resolution: Resolution) -> Self {
        Self {
            resolution,
            route: RouteFit::Unrecorded,
            error_handler: None,
            handlers: ALL_HANDLERS,
            parameters: None,
            redirected_by_router: false,
        }
    }

    pub(crate) const fn miss(reason: Reason) -> Self {
        Self::new(Resolution::Miss(reason))
    }

    /// The result for a span that fits all of `endpoints` equally well.
    pub(super) fn among(endpoints: Vec<EndpointId>) -> Self {
        Self::new(match endpoints[..] {
            [] => Resolution::Miss(Reason::NoSuchEndpoint),
            [only] => Resolution::Endpoint(only),
            _ => Resolution::Candidates(endpoints.into()),
        })
    }

    /// The endpoint, if there is only one that the span can mean.
    pub(crate) fn only_endpoint(&self) -> Option<EndpointId> {
        if let [only] = self.resolution.endpoints() { Some(*only) } else { None }
    }
}

impl PathHash {
    pub(crate) fn of(text: &str) -> Self {
        let [bytes @ .., _, _] = xxh3_64(text.as_bytes()).to_le_bytes();
        Self(bytes)
    }
}
