//! Finds the spans that only repeat what better spans of the same service show.
//!
//! One message can have a span for the poll that fetched it and one for the listener that handled
//! it, each in a trace of its own. So the choice cannot be made within a trace. It is made once for
//! each service, from the kinds of span that the service is seen to send:
//!
//! - A `receive` span counts only if the service has no `process` span for that destination.
//! - Under the Java agent, Spring AMQP's span of a message names only its routing key, and the
//!   client library's names its queue. The first counts only if the service has none of the second.
//! - A GraphQL document is believed only if the service has no spans of resolvers.

use std::collections::BTreeSet;

use model::MessageStep;

use super::{
    facts::{Protocol, SpanFacts, Way},
    intern::Id,
};
use crate::system::EndpointId;

/// A listener, or the destination of one that the inventory lacks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Destination {
    Listed(EndpointId),
    Unlisted(Way),
}

/// Sets `is_redundant`. `service` tells which traced names are one service.
pub(super) fn mark<S: Copy + Ord>(all: &mut [SpanFacts], service: impl Fn(Id) -> S) {
    let destinations = |facts: &SpanFacts| -> Vec<_> {
        let listed = facts.resolved.resolution.endpoints().iter().copied().map(Destination::Listed);
        let all = listed.chain(facts.unlisted.iter().copied().map(Destination::Unlisted));
        all.map(|destination| (service(facts.source), destination)).collect()
    };
    let (mut processed, mut names_queues, mut has_resolvers) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for facts in &*all {
        match &facts.protocol {
            Protocol::Delivery(delivery) if delivery.step == MessageStep::Process => {
                processed.extend(destinations(facts));
                if delivery.names_rabbit_queue == Some(true) {
                    names_queues.insert((service(facts.source), facts.tracer));
                }
            }
            Protocol::GraphQlField => _ = has_resolvers.insert(service(facts.source)),
            _ => {}
        }
    }
    for facts in all {
        let own = service(facts.source);
        facts.is_redundant = match &facts.protocol {
            Protocol::Delivery(delivery) => {
                let mut naming_tracers = names_queues.range((own, 0)..=(own, u64::MAX));
                delivery.step == MessageStep::Receive
                    && destinations(facts).iter().any(|destination| processed.contains(destination))
                    || delivery.names_rabbit_queue == Some(false)
                        && naming_tracers.any(|&(_, tracer)| tracer != facts.tracer)
            }
            Protocol::GraphQlOperation(_) => has_resolvers.contains(&own),
            _ => false,
        };
    }
}
