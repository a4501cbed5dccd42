//! Measures from the spans themselves how many of them were lost on the way.

use std::collections::{BTreeMap, BTreeSet};

use model::SpanKind;

use super::traffic::add_up;
use crate::{
    join::{EnteringRequest, Tree},
    record::{Id, Node},
    system::ServiceId,
};

/// A host and a port.
type Address = (Id, u16);

/// The gaps in the traces of the requests that count.
#[derive(Default)]
pub(crate) struct Loss {
    /// How many calls have a server span of a listed service under them.
    pub(crate) complete_calls: u64,
    /// How many spans of each service name a parent that never came.
    pub(crate) orphans: BTreeMap<ServiceId, u64>,
    /// The calls that got an answer and have no server span, by the service that their URL names.
    without_server_span: BTreeMap<ServiceId, u64>,
    /// The same for URLs that name no service, and who answered other calls to those addresses.
    by_address: BTreeMap<Address, u64>,
    answered_at: BTreeSet<(Address, ServiceId)>,
}

impl Loss {
    /// `positions` are those of the request's spans.
    pub(super) fn count(
        &mut self,
        tree: &Tree<'_>,
        request: &EnteringRequest,
        positions: &[usize],
    ) {
        for &position in positions {
            let span = &tree.spans[position];
            if span.facts.expects_server_span && !span.answered {
                match (span.facts.callee, span.facts.address) {
                    (Some(callee), _) => *self.without_server_span.entry(callee).or_default() += 1,
                    (None, Some(address)) => *self.by_address.entry(address).or_default() += 1,
                    (None, None) => {}
                }
            }
            let Node::Listed(service) = span.node else { continue };
            let call =
                span.anchor.map(|at| &tree.spans[at]).filter(|call| call.kind == SpanKind::Client);
            if let Some(call) = call.filter(|_| span.kind == SpanKind::Server) {
                self.complete_calls += 1;
                self.answered_at.extend(call.facts.address.map(|address| (address, service)));
            }
            // The parent of an entering request is often a browser's or a runner's, which sends none.
            let caller = span.facts.caller.map(|caller| tree.recorded.node(caller));
            let is_entering = position == request.top
                && matches!(span.kind, SpanKind::Server | SpanKind::Consumer)
                && !matches!(caller, Some(Node::Listed(_)));
            if span.is_orphan()
                && !is_entering
                && !span.facts.has_links
                && span.facts.period.is_none()
            {
                *self.orphans.entry(service).or_default() += 1;
            }
        }
    }

    /// For each service, how many calls it answered without a server span to show for it.
    pub(crate) fn missing_server_spans(&self) -> BTreeMap<ServiceId, u64> {
        let mut missing = self.without_server_span.clone();
        for (&address, &calls) in &self.by_address {
            let mut services = self.answered_at.range((address, 0)..=(address, ServiceId::MAX));
            // Several services answer at the address of a proxy, and some behind it may be untraced.
            if let (Some(&(_, service)), None) = (services.next(), services.next()) {
                *missing.entry(service).or_default() += calls;
            }
        }
        missing
    }

    pub(super) fn merge(&mut self, other: Self) {
        let Self { complete_calls, orphans, without_server_span, by_address, answered_at } = other;
        self.complete_calls += complete_calls;
        add_up(&mut self.orphans, orphans);
        add_up(&mut self.without_server_span, without_server_span);
        add_up(&mut self.by_address, by_address);
        self.answered_at.extend(answered_at);
    }
}
