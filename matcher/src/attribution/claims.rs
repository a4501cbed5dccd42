//! Decides whether an entering request counts and for whom, following its links.
//!
//! A consumer often begins a trace of its own, with a link to the producer's span of each message.
//! Its work belongs to whoever sent those messages, however late it runs. The request that holds a
//! linked span may have links itself, so a first pass gathers all such requests into a graph, and
//! their owners are then worked out from the leaves up. Input without links needs no such pass.

use foldhash::{HashMap, HashSet};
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
    join::{self, Caused, EnteringRequests, Tree},
    record::{Id, RecordedSpans, SpanFacts, SpanKey, Traces},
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
    /// For each linked span that was read, its request and its own facts.
    linked: HashMap<SpanKey, (NodeIndex, Id)>,
}

/// A request that holds a span to which another links.
struct Origin {
    /// Its own claim at first, and that of its links once they are followed.
    claim: Claim,
    links: Vec<Link>,
    unlinked_messages: u32,
    /// Its spans that are linked to, with their facts.
    targets: Vec<(SpanKey, Id)>,
}

impl<'a> Claims<'a> {
    pub(crate) fn new(
        system: &'a System,
        recorded: &'a RecordedSpans,
        traces: &Traces,
        scope: &'a Scope<'a>,
        attributor: &'a Attributor<'a>,
        other_environments: OtherEnvironments,
    ) -> Self {
        let (origins, linked) = Default::default();
        let mut claims =
            Self { system, recorded, scope, attributor, other_environments, origins, linked };
        let targets: HashSet<_> = recorded.links.targets().collect();
        if !targets.is_empty() {
            let shares = join::each_trace(recorded, traces, Vec::new, |found, tree, entering| {
                claims.find_origins(&targets, tree, entering, found);
            });
            claims.follow_links(shares.into_iter().flatten().collect());
        }
        claims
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
            let found = self.linked.get(&link.into());
            let claim = match found {
                _ if names_own_test => own.clone(),
                Some(&(origin, _)) => self.origins[origin].claim.clone(),
                None => self.attributor.owners_of_trace(link.trace).map_or_else(|| own.clone(), Ok),
            };
            (claim, found.map(|(_, facts)| &self.recorded.facts[facts.index()]))
        })
    }

    /// The claim to the work that a request did for all its messages together.
    pub(crate) fn of_batch(&self, links: &[Link], unlinked_messages: u32, own: &Claim) -> Claim {
        let linked = self.of_links(links, own).map(|(claim, _)| claim);
        Owners::shared_by(linked.chain((unlinked_messages > 0).then(|| own.clone())))
    }

    fn find_origins(
        &self,
        targets: &HashSet<SpanKey>,
        tree: &Tree<'_>,
        entering: &EnteringRequests,
        found: &mut Vec<Origin>,
    ) {
        let target = |position: usize| {
            let record = &tree.spans[position].record;
            let key = SpanKey::new(record.trace, record.id);
            targets.contains(&key).then_some((key, record.facts))
        };
        if !(0..tree.spans.len()).any(|position| target(position).is_some()) {
            return;
        }
        let served = join::served(self.system, tree, entering);
        for caused in join::caused(tree, entering, &served) {
            let targets: Vec<_> = caused.positions.iter().filter_map(|&at| target(at)).collect();
            if !targets.is_empty() {
                let mut owners = Owners::default();
                let claim = self.own_claim(&caused, &mut owners).map(|()| owners);
                let (links, unlinked_messages) =
                    (caused.request.links.clone(), caused.request.unlinked_messages);
                found.push(Origin { claim, links, unlinked_messages, targets });
            }
        }
    }

    /// Where links form a cycle, which only broken ids can cause, a request's own claim ends it.
    fn follow_links(&mut self, mut origins: Vec<Origin>) {
        origins.sort_unstable_by_key(|origin| origin.targets[0].0);
        for mut origin in origins {
            let targets = std::mem::take(&mut origin.targets);
            let node = self.origins.add_node(origin);
            self.linked.extend(targets.into_iter().map(|(key, facts)| (key, (node, facts))));
        }
        for node in self.origins.node_indices() {
            let links = self.origins[node].links.iter();
            let causes: Vec<_> =
                links.filter_map(|&link| Some(self.linked.get(&link.into())?.0)).collect();
            for cause in causes {
                self.origins.add_edge(node, cause, ());
            }
        }
        let mut leaves_first = DfsPostOrder::empty(&self.origins);
        for start in self.origins.node_indices() {
            leaves_first.move_to(start);
            while let Some(node) = leaves_first.next(&self.origins) {
                let Origin { claim, links, unlinked_messages, .. } = &self.origins[node];
                if !links.is_empty() {
                    self.origins[node].claim = self.of_batch(links, *unlinked_messages, claim);
                }
            }
        }
    }
}
