//! Finds the requests after which a client went straight to a login page.
//!
//! Keeping every request in order would take memory for each. So one pass finds the visits to login
//! pages, which are few, and another notes for each the last request of its client before it.

use std::{
    sync::atomic::{AtomicI64, Ordering},
    time::Duration,
};

use model::{Reason, SpanKind, Time};

use super::scope::Scope;
use crate::{
    error::Error,
    join::{self, EnteringRequest, EnteringRequests, Tree},
    record::{Id, Record, RecordedSpans, Traces},
    resolve::Resolution,
};

/// A browser follows a redirect at once; this leaves room for a slow handler and a slow machine.
const PATIENCE: Duration = Duration::from_secs(30);

/// The requests for a login page, by client and then by time.
#[derive(Default)]
pub(crate) struct LoginVisits(Vec<LoginVisit>);

struct LoginVisit {
    visit: Visit,
    /// When the last of the client's other requests began that came since its previous login.
    preceded_at: AtomicI64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    /// A client as far as spans tell: its test's tag and its user agent.
    client: (Option<Id>, u16),
    start: Time,
}

impl Visit {
    fn of(tree: &Tree<'_>, request: &EnteringRequest) -> Self {
        let top = &tree.spans[request.top].record;
        Self { client: (request.marks.tag, top.user_agent), start: top.start }
    }
}

impl LoginVisits {
    /// The first pass. It is spared where no request was redirected.
    pub(super) fn find(
        scope: &Scope<'_>,
        recorded: &RecordedSpans,
        traces: &Traces,
    ) -> Result<Self, Error> {
        let facts = || recorded.facts.iter();
        if !facts().any(|facts| facts.is_login_page)
            || !facts().any(|facts| facts.ending.is_redirect())
        {
            return Ok(Self::default());
        }
        let is_wanted = |record: &Record| recorded.facts[record.facts.index()].is_login_page;
        let shares = join::each_trace_with(
            recorded,
            traces,
            is_wanted,
            Vec::new,
            |found, tree, entering| {
                let logins = visits(scope, tree, entering).filter(|&(_, is_login)| is_login);
                found.extend(logins.map(|(visit, _)| visit));
            },
        )?;
        let mut found = shares.concat();
        found.sort_unstable();
        let unpreceded = |visit| LoginVisit { visit, preceded_at: Time::MIN.micros().into() };
        Ok(Self(found.into_iter().map(unpreceded).collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The second pass, for one trace.
    pub(super) fn note_others(
        &self,
        scope: &Scope<'_>,
        tree: &Tree<'_>,
        entering: &EnteringRequests,
    ) {
        for (other, _) in visits(scope, tree, entering).filter(|&(_, is_login)| !is_login) {
            let next = self.0.get(self.0.partition_point(|login| login.visit < other));
            if let Some(login) = next.filter(|login| login.visit.client == other.client) {
                login.preceded_at.fetch_max(other.start.micros(), Ordering::Relaxed);
            }
        }
    }

    /// Whether the next request of the client that sent `request` was for a login page.
    pub(crate) fn follows(&self, tree: &Tree<'_>, request: &EnteringRequest) -> bool {
        let own = Visit::of(tree, request);
        self.0.get(self.0.partition_point(|login| login.visit <= own)).is_some_and(|login| {
            login.visit.client == own.client
                && login.visit.start < own.start.plus(PATIENCE)
                && login.preceded_at.load(Ordering::Relaxed) <= own.start.micros()
        })
    }
}

/// The requests of a trace that say where a client went, and whether each asked for a login page.
fn visits(
    scope: &Scope<'_>,
    tree: &Tree<'_>,
    entering: &EnteringRequests,
) -> impl Iterator<Item = (Visit, bool)> {
    let selected = entering.all.iter().filter(|request| scope.selects(request.marks.selected));
    selected.filter_map(|request| {
        let mut spans = entering.spans_of(request).iter().map(|&position| &tree.spans[position]);
        let is_login = spans.any(|span| span.facts.is_login_page);
        // A browser fetches icons and scripts in between, which say nothing of where it went.
        let top = &tree.spans[request.top];
        let is_asset = top.facts.resolved.resolution == Resolution::Miss(Reason::Infrastructure);
        (top.kind == SpanKind::Server && (is_login || !is_asset))
            .then(|| (Visit::of(tree, request), is_login))
    })
}
