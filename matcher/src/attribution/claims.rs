//! Decides whether an entering request counts and for whom, following its links.
//!
//! A consumer often begins a trace of its own, with a link to the producer's span of each message.
//! Its work belongs to whoever sent those messages, however late it runs. The request that holds a
//! linked span may have links itself, so a first pass gathers all such requests into a graph, and
//! their owners are then worked out from the leaves up. Input without links needs no such pass.

use model::{Link, Reason};
use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::DfsPostOrder,
};

use super::{
    attributor::Attributor,
    environments::OtherEnvironments,
    owners::{Claim, Owners},
    scope::Scope,
};
use crate::{
    error::Error,
    join::{self, Caused, EnteringRequests, Tree},
    record::{Id, Interner, Record, RecordedSpans, SpanFacts, SpanKey, Traces},
    system::System,
};

pub(crate) struct Claims<'a> {
    system: &'a System,
    recorded: &'a RecordedSpans,
    scope: &'a Scope<'a>,
    attributor: &'a Attributor<'a>,
    other_environments: OtherEnvironments,
    /// The requests that hold a linked span, with an edge to each request that they link to.
    origins: DiGraph<Origin, ()>,
    /// The linked spans that were read, in the order of their keys.
    targets: Vec<Target>,
}

/// A request that holds a span to which another links. All that are alike are kept as one, so most
/// of them take no memory.
#[derive(PartialEq, Eq, Hash)]
struct Origin {
    /// Its own claim at first, and that of its links once they are followed.
    claim: Claim,
    links: Vec<Link>,
    unlinked_messages: u32,
}

/// A span to which another links.
struct Target {
    key: SpanKey,
    facts: Id,
    origin: Id,
}

impl Target {
    fn node(&self) -> NodeIndex {
        NodeIndex::new(self.origin.index())
    }
}

impl<'a> Claims<'a> {
    pub(crate) fn new(
        system: &'a System,
        recorded: &'a RecordedSpans,
        traces: &Traces,
        scope: &'a Scope<'a>,
        attributor: &'a Attributor<'a>,
        other_environments: OtherEnvironments,
    ) -> Result<Self, Error> {
        let (origins, targets) = Default::default();
        let mut claims =
            Self { system, recorded, scope, attributor, other_environments, origins, targets };
        let keys = traces.link_targets()?;
        if keys.is_empty() {
            return Ok(claims);
        }
        let is_target =
            |record: &Record| keys.binary_search(&SpanKey::new(record.trace, record.id)).is_ok();
        let origins = Interner::default();
        let shares = join::each_trace_with(
            recorded,
            traces,
            is_target,
            Vec::new,
            |found, tree, entering| {
                claims.find_targets(is_target, &origins, tree, entering, found);
            },
        )?;
        drop(keys);
        claims.targets = shares.into_iter().flatten().collect();
        claims.targets.sort_by_key(|target| target.key);
        claims.follow_links(origins.take_values());
        Ok(claims)
    }

    /// Fills in `owners` from what the request itself carries, or says why it does not count.
    pub(crate) fn own_claim(&self, caused: &Caused<'_>, owners: &mut Owners) -> Result<(), Reason> {
        self.other_environments.admit(caused.spans())?;
        self.attributor.choose(&caused.request.marks, owners)?;
        if owners.tagged {
            Ok(())
        } else if self.scope.baseline.holds(self.system, caused) {
            Err(Reason::Background)
        } else if self.scope.tagged_only {
            Err(Reason::Untagged)
        } else {
            Ok(())
        }
    }

    /// The claim to the message behind each of a request's `links`, and the facts of the span that
    /// sent it, if that was read. `own` is what the request itself carries.
    pub(crate) fn of_links<'s>(
        &'s self,
        links: &'s [Link],
        own: &'s Claim,
    ) -> impl Iterator<Item = (Claim, Option<&'a SpanFacts>)> + 's {
        // Baggage can bring a test's tag along with a message. That of a batch is only one message's.
        let names_own_test = links.len() == 1 && own.as_ref().is_ok_and(|owners| owners.named);
        links.iter().map(move |&link| {
            let found = self.target(link);
            let claim = match found {
                _ if names_own_test => own.clone(),
                Some(target) => self.origins[target.node()].claim.clone(),
                None => self.attributor.owners_of_trace(link.trace).map_or_else(|| own.clone(), Ok),
            };
            (claim, found.map(|target| &self.recorded.facts[target.facts.index()]))
        })
    }

    /// The claim to the work that a request did for all its messages together.
    pub(crate) fn of_batch(&self, links: &[Link], unlinked_messages: u32, own: &Claim) -> Claim {
        let linked = self.of_links(links, own).map(|(claim, _)| claim);
        Owners::shared_by(linked.chain((unlinked_messages > 0).then(|| own.clone())))
    }

    /// Zipkin lets a client and its server share an id. Then the server's span is found.
    fn target(&self, link: Link) -> Option<&Target> {
        let key = link.into();
        let after = self.targets.partition_point(|target| target.key <= key);
        self.targets[..after].last().filter(|target| target.key == key)
    }

    fn find_targets(
        &self,
        is_target: impl Fn(&Record) -> bool,
        origins: &Interner<Origin>,
        tree: &Tree<'_>,
        entering: &EnteringRequests,
        found: &mut Vec<Target>,
    ) {
        let served = join::served(self.system, tree, entering);
        for caused in join::caused(tree, entering, &served) {
            let mut origin = None;
            for record in caused.spans().map(|span| &span.record).filter(|record| is_target(record))
            {
                let origin = *origin.get_or_insert_with(|| origins.id(self.origin(&caused)));
                let key = SpanKey::new(record.trace, record.id);
                found.push(Target { key, facts: record.facts, origin });
            }
        }
    }

    fn origin(&self, caused: &Caused<'_>) -> Origin {
        let mut owners = Owners::default();
        Origin {
            claim: self.own_claim(caused, &mut owners).map(|()| owners),
            links: caused.request.links.clone(),
            unlinked_messages: caused.request.unlinked_messages,
        }
    }

    /// Where links form a cycle, which only broken ids can cause, a request's own claim ends it.
    /// The search starts from the targets in their order, so that it always ends at the same one.
    fn follow_links(&mut self, origins: Vec<Origin>) {
        for origin in origins {
            self.origins.add_node(origin);
        }
        for node in self.origins.node_indices() {
            let links = self.origins[node].links.iter();
            let causes: Vec<_> =
                links.filter_map(|&link| Some(self.target(link)?.node())).collect();
            for cause in causes {
                self.origins.add_edge(node, cause, ());
            }
        }
        let mut leaves_first = DfsPostOrder::empty(&self.origins);
        for position in 0..self.targets.len() {
            leaves_first.move_to(self.targets[position].node());
            while let Some(node) = leaves_first.next(&self.origins) {
                let Origin { claim, links, unlinked_messages, .. } = &self.origins[node];
                if !links.is_empty() {
                    self.origins[node].claim = self.of_batch(links, *unlinked_messages, claim);
                }
            }
        }
    }
}
