//! The requests that a service's code sends.
//!
//! Each function that may lead to a client is run once on paper, with holes for its parameters
//! (`flow`). That gives a summary: what it returns and what it sends. A caller puts its arguments
//! into the summary (`invoke`), so a URL may be assembled across any number of helpers. `model`
//! then resolves the URLs, since their targets may come from another inventory.

mod beans;
mod clients;
mod declared;
mod flow;
mod invoke;
mod library;
mod names;
mod request;
mod routes;
mod service;
mod urls;
mod value;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use model::{CallSite, Endpoint, Inventory, OpenCall, Signature};
use rayon::prelude::*;

use self::{request::Request, service::Evaluator};
use super::{
    annotations::{self, BEAN, FEIGN_CLIENT},
    applications::Application,
    gateway,
};
use crate::{
    index::{FunctionId, Index, TypeId},
    lang::{TypeKind, simple_name},
    project::{Config, ModuleId},
};

/// A file that sends a request holds one of these words, or extends a class whose file does.
const CLIENTS: [&str; 12] = [
    "RestTemplate",
    "RestOperations",
    "OAuth2RestTemplate",
    "OAuth2RestOperations",
    "WebClient",
    "RestClient",
    "AsyncRestTemplate",
    "RestTemplateBuilder",
    "restTemplate",
    "webClient",
    "restClient",
    "getRestTemplate",
];

/// What is the same for every service.
struct Shared {
    declared: declared::Clients,
    /// The functions that may lead to a request.
    senders: BTreeSet<FunctionId>,
    /// The types that register groups of HTTP interfaces.
    importers: Vec<TypeId>,
    beans: OnceLock<Vec<FunctionId>>,
}

/// Adds the calls and routes of each service. All lists are in the same order.
pub(super) fn read(
    index: &Index<'_>,
    applications: &[Application<'_>],
    configs: &[Config],
    served: &[Inventory],
    inventory: &mut Inventory,
) {
    let shared = Shared::new(index);
    let builders = index.types_mentioning(&routes::BUILDERS);
    let users = |module: ModuleId| {
        let classpaths =
            applications.iter().map(|one| &index.project.modules[one.module].classpath);
        classpaths.filter(|classpath| classpath.contains(&module)).count()
    };
    let services = applications.par_iter().zip(configs).zip(served).zip(&mut inventory.services);
    let calls = services.flat_map_iter(|(((application, config), served), service)| {
        let module = application.module;
        let mut evaluator = Evaluator::new(index, &shared, module, config);
        if service.gateway {
            let in_code = routes::read(&mut evaluator, &builders);
            service.routes = gateway::routes(config, in_code, application.enables_zuul);
        }
        let is_own = |id| index.module_of(id) == module || users(index.module_of(id)) == 1;
        let mut sent = sent(&mut evaluator, &served.endpoints, is_own);
        for request in unused_methods(&mut evaluator, module) {
            sent.entry(request).or_default();
        }
        sites(index, sent).into_iter().map(|site| OpenCall::new(&service.name, site))
    });
    let calls: Vec<_> = calls.collect();
    inventory.unknown_calls.extend(calls);
}

impl Shared {
    fn new(index: &Index<'_>) -> Self {
        let declared = declared::find(index);
        let holders = index.types_mentioning(&CLIENTS);
        let holders = holders.into_par_iter().flat_map_iter(|id| index.subtypes(id));
        let files: BTreeSet<_> = holders.map(|id| id.file).collect();
        let names = clients::sending_names().collect();
        let mut seeds: Vec<_> = files
            .into_par_iter()
            .flat_map_iter(|file| index.functions_mentioning(file, &names))
            .collect();
        seeds.extend(declared.values().flatten());
        let importers = index.types_mentioning(&["ImportHttpServices"]);
        Self { declared, senders: index.callers(seeds), importers, beans: OnceLock::new() }
    }

    /// The `@Bean` methods in the files that name a client or a class that sends.
    fn beans(&self, index: &Index<'_>) -> &[FunctionId] {
        // No parallel search here: a thread that waits for one may be given a task that waits for this.
        self.beans.get_or_init(|| {
            let senders =
                self.senders.iter().map(|id| id.owner).chain(self.declared.keys().copied());
            let names: Vec<_> = senders.map(|id| &*index.get(id).name).chain(CLIENTS).collect();
            let files = index.files_mentioning(&names).into_iter();
            let files = files.filter(|file| index.source(*file).text.contains("Bean"));
            let functions =
                files.flat_map(|file| index.types_in(file)).flat_map(|id| index.functions(id));
            let is_bean = |id: &FunctionId| {
                annotations::find(index, id.owner, &index.function(*id).annotations, BEAN).is_some()
            };
            functions.filter(is_bean).collect()
        })
    }
}

/// Each request, with the endpoints whose handlers lead to it. Of a library that several services
/// share, only what this one uses counts, and what runs unasked.
fn sent(
    evaluator: &mut Evaluator<'_>,
    endpoints: &[Endpoint],
    is_own: impl Fn(TypeId) -> bool,
) -> BTreeMap<Request, BTreeSet<Signature>> {
    let index = evaluator.index;
    let mut roots = Vec::new();
    for &id in evaluator.shared.senders.iter().filter(|id| evaluator.can_see(id.owner)) {
        let function = index.function(id);
        let inherits = |this: &TypeId| {
            let named = evaluator.functions_named(*this, &function.name);
            let count = evaluator.parameters(id).len();
            let nearest = named.iter().find(|other| evaluator.parameters(**other).len() == count);
            nearest.is_some_and(|nearest| nearest.owner == id.owner)
        };
        let classes = index.subtypes(id.owner).into_iter().filter(|id| evaluator.can_see(*id));
        let is_concrete = |id: &TypeId| {
            !matches!(index.get(*id).kind, TypeKind::Interface | TypeKind::AbstractClass)
        };
        for this in classes.filter(is_concrete).filter(inherits) {
            let is_handled = |endpoint: &&Endpoint| {
                endpoint.handlers.iter().any(|handler| {
                    handler.class == index.get(this).qualified_name
                        && handler.method == function.name
                        && (function.line..=function.end_line).contains(&handler.line)
                })
            };
            let handled = endpoints.iter().filter(is_handled).map(Signature::from);
            let handled: Vec<_> = handled.collect();
            if is_own(this) || runs_unasked(evaluator, id) || !handled.is_empty() {
                roots.push((this, id, handled));
            }
        }
    }
    let summaries: Vec<_> =
        roots.iter().map(|(this, id, _)| evaluator.summary(*this, *id)).collect();
    let mut sent = BTreeMap::<_, BTreeSet<_>>::new();
    for ((_, id, handled), summary) in roots.iter().zip(summaries) {
        // What depends on a parameter is better known to the function's callers.
        let is_final = !handled.is_empty() || !evaluator.called.contains(id);
        for request in summary.iter().flat_map(|summary| &summary.requests) {
            if is_final || !request.has_parameter() {
                sent.entry(request.clone()).or_default().extend(handled.iter().cloned());
            }
        }
    }
    sent
}

/// Whether a framework calls the function: a listener, an aspect's advice, or what overrides a
/// method of a library, such as a filter's.
fn runs_unasked(evaluator: &Evaluator<'_>, id: FunctionId) -> bool {
    let function = evaluator.index.function(id);
    function.annotations.iter().any(|annotation| match simple_name(&annotation.name) {
        "Scheduled" | "PostConstruct" | "Around" | "Before" | "After" | "AfterReturning"
        | "AfterThrowing" => true,
        "Override" => {
            let named = evaluator.functions_named(id.owner, &function.name);
            let overrides = |one: &FunctionId| {
                evaluator.index.function(*one).annotations.iter().any(|it| it.name == "Override")
            };
            named.iter().filter(|one| one.owner != id.owner).all(overrides)
        }
        name => name.ends_with("Listener"),
    })
}

/// The requests of the clients that a service declares in its own module, used or not. An
/// interface that one of its controllers implements is there for others to call.
fn unused_methods(evaluator: &mut Evaluator<'_>, module: ModuleId) -> Vec<Request> {
    let (index, shared) = (evaluator.index, evaluator.shared);
    let mut requests = Vec::new();
    for (&client, methods) in
        shared.declared.iter().filter(|(id, _)| index.module_of(**id) == module)
    {
        let below = index.subtypes(client);
        let is_served = below
            .iter()
            .any(|id| annotations::on_type(index, *id, annotations::CONTROLLER).is_some());
        let is_extended = below[1..].iter().any(|id| shared.declared.contains_key(id));
        if is_served || (is_extended && annotations::on_type(index, client, FEIGN_CLIENT).is_none())
        {
            continue;
        }
        let name = &index.get(client).name;
        let used = crate::lang::TypeName { name: name.clone(), ..Default::default() };
        for proxy in evaluator.inject(client, "", Some(&used), &[]) {
            let unused = methods.iter().filter(|id| !evaluator.called.contains(id));
            requests.extend(unused.flat_map(|id| evaluator.requests_of(client, *id, &proxy.text)));
        }
    }
    requests
}

fn sites(index: &Index<'_>, sent: BTreeMap<Request, BTreeSet<Signature>>) -> Vec<CallSite> {
    let mut sites = BTreeMap::<_, BTreeSet<_>>::new();
    let mut blanks = BTreeMap::new();
    for (request, reached_from) in sent {
        let (sends, url) = request.finish();
        let url = if request::is_blank(&url) {
            // However many ways lead to a URL of which nothing is known, it is one unknown call.
            blanks.entry((request.file, request.line, sends)).or_insert(url).clone()
        } else {
            url
        };
        sites.entry((request.file, request.line, (sends, url))).or_default().extend(reached_from);
    }
    let site = |((file, line, (sends, url)), reached_from): (_, BTreeSet<_>)| CallSite {
        file: index.source(file).name.clone(),
        line,
        sends,
        url,
        reached_from: reached_from.into_iter().collect(),
    };
    sites.into_iter().map(site).collect()
}
