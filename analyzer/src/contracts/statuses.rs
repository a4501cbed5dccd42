//! The status codes that a handler declares.

use std::collections::BTreeSet;

use model::Handler;

pub(crate) fn is_redirect_status(status: u16) -> bool {
    matches!(status, 301..=303 | 307 | 308)
}

/// `handler` with these statuses, which also tell whether it redirects.
pub(crate) fn with_statuses(statuses: BTreeSet<u16>, handler: Handler) -> Handler {
    let redirects = statuses.iter().copied().any(is_redirect_status);
    Handler { statuses: statuses.into_iter().collect(), redirects, ..handler }
}
