//! Which of a service's functions lead to a request, and which of its endpoints do.

use std::collections::{BTreeMap, BTreeSet};

use model::{Endpoint, Signature};
use rayon::prelude::*;

use super::{clients::sending_names, request::Request, service::Service};
use crate::jvm::{
    build::FileId,
    index::{FunctionId, Leads, TypeId},
    syntax::{Function, simple_name},
};

/// What the requests of a function mean for the search. Each has more weight than those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    SendsNothing,
    /// So far, no caller can add to what is known of its requests.
    Settled,
    ConcernsCallers,
}

/// Gives a service the functions that lead to a request, and says where it has looked.
pub(super) fn find<'i>(service: &mut Service<'i>) -> Leads<'i> {
    let (index, shared, classpath) = (service.index, service.shared, service.classpath);
    // Build files do not show every dependency, but imports do.
    let is_imported = |users: &BTreeSet<_>| classpath.iter().any(|own| users.contains(own));
    let unlisted = shared.unlisted_users.iter().filter(|(_, users)| is_imported(users));
    let modules: BTreeSet<_> = unlisted.map(|(module, _)| module).chain(classpath).collect();
    let may_use = |file: FileId| modules.contains(&index.source(file).module);

    let is_near = |id: TypeId| {
        let names = index.lineage(id).into_iter().map(|id| &*index.get(id).name);
        may_use(id.file) || index.is_mentioned(names, may_use)
    };
    let near = shared.declared.iter().filter(|(id, _)| is_near(**id));
    let mut fresh: Vec<_> = near.flat_map(|(_, methods)| methods).copied().collect();
    let references = shared.protocols.dubbo_interfaces.iter().copied();
    let references = references.filter(|id| is_near(*id) && service.is_dubbo_reference(*id));
    fresh.extend(references.flat_map(|id| index.lineage(id)).flat_map(|id| index.functions(id)));
    fresh.extend(shared.protocols.producers.iter().filter(|id| is_near(id.owner)));
    let seeds = shared.seed_files.iter().filter(|file| may_use(**file));
    let mut leads: Leads<'_> = seeds.map(|file| (*file, sending_names().collect())).collect();
    let mut suspects: BTreeSet<_> =
        shared.seeds.iter().copied().filter(|id| may_use(id.owner.file)).collect();
    for (file, words) in shared.protocols.client_files.iter().filter(|(file, _)| may_use(**file)) {
        let words: BTreeSet<_> = words.iter().map(String::as_str).collect();
        suspects.extend(index.functions_mentioning(*file, &words));
        leads.entry(*file).or_default().extend(words);
    }

    // The search climbs from the functions that send to their callers. Names only suggest a caller,
    // so each is run before its own callers are sought: else one `execute` would lead to all code.
    let (mut climbed, mut settled, mut listed) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    loop {
        climbed.extend(fresh.iter().copied());
        let further = index.leads(&std::mem::take(&mut fresh), may_use);
        suspects.extend(index.callers(&further));
        for (file, names) in further {
            leads.entry(file).or_default().extend(names);
        }
        suspects.retain(|id| !climbed.contains(id));
        service.summaries.retain(|(_, id), _| !suspects.contains(id));
        // Summaries are kept from round to round, and lack the senders that were found after them.
        // So the settled functions are run anew at the end.
        let is_last = suspects.is_empty();
        if is_last {
            service.summaries.clear();
            suspects.extend(settled.difference(&climbed));
        }
        for &id in &suspects {
            service.namesakes(id).insert(id);
        }
        // Parsing is most of the work, and only it can be shared among threads.
        suspects.par_iter().for_each(|id| _ = index.function(*id).code());
        for id in std::mem::take(&mut suspects) {
            match service.verdict(id, &mut listed) {
                Verdict::SendsNothing => _ = service.namesakes(id).remove(&id),
                Verdict::Settled => _ = settled.insert(id),
                Verdict::ConcernsCallers => fresh.push(id),
            }
        }
        if is_last && fresh.is_empty() {
            service.forget_runs();
            return leads;
        }
    }
}

impl Service<'_> {
    /// The senders that have the name of this function.
    fn namesakes(&mut self, id: FunctionId) -> &mut BTreeSet<FunctionId> {
        self.senders.entry(&self.index.function(id).name).or_default()
    }

    /// Callers matter to a request that they may complete or lead to from an endpoint. To one that
    /// matches no endpoint, they matter only until the service is known to send it. `listed` holds
    /// those.
    fn verdict(&mut self, id: FunctionId, listed: &mut BTreeSet<Request>) -> Verdict {
        let classes = Some(self.heirs(id)).filter(|classes| !classes.is_empty());
        let is_hook = classes.is_some() && runs_unasked(self, id);
        let mut verdict = Verdict::SendsNothing;
        for this in classes.unwrap_or_else(|| vec![id.owner]) {
            let is_own = self.can_see(this) && self.is_concrete(this) && self.is_own(this);
            let Some(summary) = self.summary(this, id) else { continue };
            for request in &summary.requests {
                if !request.is_opaque() {
                    return Verdict::ConcernsCallers;
                }
                if (is_own || is_hook) && self.can_see(id.owner) && !self.is_of_idle_client(request)
                {
                    listed.insert(request.clone());
                }
                let is_settled = is_own || listed.contains(request);
                verdict = verdict.max(if is_settled {
                    Verdict::Settled
                } else {
                    Verdict::ConcernsCallers
                });
            }
        }
        verdict
    }

    /// Each request, with the endpoints whose handlers lead to it. Of a library that several services
    /// share, only what this one uses counts, and what runs unasked.
    pub(super) fn sent(
        &mut self,
        endpoints: &[&Endpoint],
        leads: &Leads<'_>,
    ) -> BTreeMap<Request, BTreeSet<Signature>> {
        let index = self.index;
        // The line and the endpoint of each handler, by its class and its name.
        let mut handlers = BTreeMap::<_, Vec<_>>::new();
        for &endpoint in endpoints {
            for handler in &endpoint.handlers {
                let name = (handler.class.as_str(), handler.method.as_str());
                handlers.entry(name).or_default().push((handler.line, endpoint));
            }
        }
        let mut roots = Vec::new();
        let senders: BTreeSet<_> = self.senders.values().flatten().copied().collect();
        for &id in senders.iter().filter(|id| self.can_see(id.owner)) {
            let function = index.function(id);
            for this in self.heirs(id) {
                let name = (index.get(this).qualified_name.as_str(), function.name.as_str());
                let namesakes = handlers.get(&name).into_iter().flatten();
                let own = namesakes
                    .filter(|(line, _)| (function.line..=function.end_line).contains(line));
                let handled: Vec<_> = own.map(|(_, endpoint)| Signature::from(*endpoint)).collect();
                if self.is_own(this) || runs_unasked(self, id) || !handled.is_empty() {
                    roots.push((this, id, handled));
                }
            }
        }
        let summaries: Vec<_> =
            roots.iter().map(|(this, id, _)| self.summary(*this, *id)).collect();
        let mut sent: BTreeMap<_, _> = self
            .sent_at_start(leads)
            .into_iter()
            .map(|request| (request, BTreeSet::new()))
            .collect();
        for ((this, id, handled), summary) in roots.iter().zip(summaries) {
            // What depends on a parameter is better known to the function's callers.
            let is_final = !handled.is_empty() || !self.called.contains(id);
            // A library's hook cannot use a client that the service never makes.
            let is_lent = handled.is_empty() && self.index.module_of(*this) != self.classpath[0];
            for request in summary.iter().flat_map(|summary| &summary.requests) {
                if is_lent && self.is_of_idle_client(request) {
                    continue;
                }
                // A factory of beans binds and subscribes to the queues that Spring passes to it.
                if !request.is_http() && request.has_parameter() && is_factory(index.function(*id))
                {
                    let given = self.injected(id.owner, self.parameters(*id));
                    for request in request.given(&given) {
                        sent.entry(request).or_default().extend(handled.iter().cloned());
                    }
                } else if is_final || !request.has_parameter() {
                    let sources = handled.iter().filter(|_| !request.is_opaque());
                    sent.entry(request.clone()).or_default().extend(sources.cloned());
                }
            }
        }
        sent
    }

    /// The classes of this service whose objects run the function.
    fn heirs(&self, id: FunctionId) -> Vec<TypeId> {
        let (name, count) = (&self.index.function(id).name, self.parameters(id).len());
        let inherits = |this: TypeId| {
            let named = self.functions_named(this, name);
            let nearest = named.iter().find(|other| self.parameters(**other).len() == count);
            nearest.is_some_and(|nearest| nearest.owner == id.owner)
        };
        let mut classes = self.index.subtypes(id.owner);
        classes.retain(|&this| self.can_see(this) && self.is_concrete(this) && inherits(this));
        classes
    }

    /// Whether no other service has the class.
    pub(super) fn is_own(&self, id: TypeId) -> bool {
        let module = self.index.module_of(id);
        let modules = &self.index.project.modules;
        let users =
            self.shared.homes.iter().filter(|home| modules[**home].classpath.contains(&module));
        module == self.classpath[0] || users.count() == 1
    }
}

fn is_factory(function: &Function) -> bool {
    function
        .annotations
        .iter()
        .any(|annotation| matches!(simple_name(&annotation.name), "Bean" | "Autowired"))
}

/// Whether a framework calls the function: a factory of beans, a listener, an aspect's advice, or what overrides a
/// method of a library, such as a filter's.
fn runs_unasked(service: &Service<'_>, id: FunctionId) -> bool {
    let function = service.index.function(id);
    function.annotations.iter().any(|annotation| match simple_name(&annotation.name) {
        "Bean" | "Scheduled" | "PostConstruct" | "Around" | "Before" | "After"
        | "AfterReturning" | "AfterThrowing" => true,
        "Override" => {
            let named = service.functions_named(id.owner, &function.name);
            let overrides = |function: &FunctionId| {
                service
                    .index
                    .function(*function)
                    .annotations
                    .iter()
                    .any(|annotation| annotation.name == "Override")
            };
            named.iter().filter(|other| other.owner != id.owner).all(overrides)
        }
        name => name.ends_with("Listener"),
    })
}
