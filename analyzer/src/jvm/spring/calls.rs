//! The requests that a service's code sends.
//!
//! The evaluator runs each function that may lead to a client once, with holes for its parameters
//! (`body`). That gives a summary: what it returns and what it sends. A caller puts its arguments
//! into the summary (`invoke`), so a URL may be assembled across any number of helpers, and the
//! time grows only with the number of functions. `model` then resolves the URLs, since their
//! targets may come from another inventory.

mod beans;
mod body;
mod call;
mod clients;
mod customizers;
mod declared;
mod frame;
mod initializers;
mod invoke;
mod library;
mod lower;
mod names;
mod remote;
mod request;
mod routes;
mod senders;
mod service;
mod urls;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use model::{CallSite, Inventory, OpenCall, Signature};
use rayon::prelude::*;

use self::{remote::ApplicationValues, request::Request, service::Service};
use super::{
    annotations::{self, FEIGN_CLIENT},
    applications::Application,
    gateway,
};
use crate::jvm::{
    build::{Config, FileId, Module, ModuleId, masked_url},
    index::{FunctionId, Index, TypeId},
    protocols::{self, Declared, Protocols, clients::Action},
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

/// How many partly known destinations one site may have before they count as one.
const MAX_PARTIAL_NAMES: usize = 3;

/// What is the same for every service.
struct Shared<'p> {
    protocols: &'p Protocols,
    declared: declared::Clients,
    declared_names: BTreeSet<String>,
    /// The files that may send a request themselves.
    seed_files: BTreeSet<FileId>,
    /// Their functions that may.
    seeds: Vec<FunctionId>,
    /// The module of each service.
    homes: Vec<ModuleId>,
    /// For each library that may send, the modules that import from it without depending on it.
    unlisted_users: BTreeMap<ModuleId, BTreeSet<ModuleId>>,
    /// The types that register groups of HTTP interfaces.
    importers: Vec<TypeId>,
    /// The files that may have `@Bean` methods, in order.
    bean_files: Vec<FileId>,
}

/// Adds the routes of each service, and gives its calls and its endpoints that are not HTTP, since
/// their names need the same evaluator. All lists are in the same order.
pub(super) fn read(
    index: &Index<'_>,
    protocols: &Protocols,
    applications: &[Application<'_>],
    configs: &[Config],
    served: &[Inventory],
    inventory: &mut Inventory,
) -> Vec<Declared> {
    let shared = Shared::new(index, protocols, applications);
    let builders = index.types_mentioning(&routes::BUILDERS);
    let services = applications.par_iter().zip(configs).zip(served).zip(&mut inventory.services);
    let each = services.map(|(((application, config), served), listed)| {
        let module = application.module;
        let mut service = Service::new(index, &shared, module, config);
        let leads = senders::find(&mut service);
        if listed.gateway {
            let in_code = routes::read(&mut service, &builders);
            listed.routes =
                gateway::routes(config, &listed.base_path, in_code, application.enables_zuul);
        }
        let classes = application.providers.iter().map(|provider| provider.id).collect();
        let mut values = ApplicationValues { service: &mut service, leads: &leads };
        let reading =
            protocols::Service::new((index, module, config), &listed.name, classes, &mut values);
        let mut declared = protocols.read(reading);
        let endpoints: Vec<_> =
            served.endpoints.iter().chain(&declared.inventory.endpoints).collect();
        let mut sent = service.sent(&endpoints, &leads);
        for request in unused_methods(&mut service, module) {
            sent.entry(request).or_default();
        }
        let (requests, others) = sent.into_iter().partition(|(request, _)| request.is_http());
        let all = sites(index, requests).into_iter().chain(remote_sites(&service, others));
        declared.inventory.unknown_calls.extend(all.map(|site| OpenCall::new(&listed.name, site)));
        declared
    });
    each.collect()
}

impl<'p> Shared<'p> {
    fn new(index: &Index<'_>, protocols: &'p Protocols, applications: &[Application<'_>]) -> Self {
        let holders = index.types_mentioning(&CLIENTS);
        let holders = holders.into_par_iter().flat_map_iter(|id| index.subtypes(id));
        let mut files: BTreeSet<_> = holders.map(|id| id.file).collect();
        // A client may also come from a getter, and never be named.
        for name in clients::telling_names() {
            let call = format!(".{name}(");
            let calls = |file: &FileId| {
                memchr::memmem::find(index.source(*file).text.as_bytes(), call.as_bytes()).is_some()
            };
            files.extend(index.files_mentioning(&[name]).into_iter().filter(calls));
        }
        let names = clients::sending_names().collect();
        let seeds =
            files.par_iter().flat_map_iter(|file| index.functions_mentioning(*file, &names));
        let seeds: Vec<_> = seeds.collect();
        let declared = declared::find(index);
        let homes: Vec<_> = applications.iter().map(|application| application.module).collect();
        let owners = seeds.iter().map(|id| id.owner).chain(declared.keys().copied());
        let libraries: BTreeSet<_> =
            owners.map(|id| index.module_of(id)).filter(|module| !homes.contains(module)).collect();
        Self {
            protocols,
            unlisted_users: libraries
                .into_par_iter()
                .map(|library| (library, index.unlisted_users(library)))
                .collect(),
            declared_names: declared.keys().map(|id| index.get(*id).name.clone()).collect(),
            declared,
            seed_files: files,
            seeds,
            homes,
            importers: index.types_mentioning(&["ImportHttpServices"]),
            bean_files: index.files_mentioning(&["Bean"]),
        }
    }
}

/// The requests of the clients that a service declares in its own module, used or not. An
/// interface that one of its controllers implements is there for others to call.
fn unused_methods(service: &mut Service<'_>, module: ModuleId) -> Vec<Request> {
    let (index, shared) = (service.index, service.shared);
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
        let used = crate::jvm::syntax::TypeName { name: name.clone(), ..Default::default() };
        for proxy in service.inject(client, "", Some(&used), &[]) {
            let unused = methods.iter().filter(|id| !service.called.contains(id));
            requests.extend(unused.flat_map(|id| service.requests_of(client, *id, &proxy.text)));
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
    let site =
        |((file, line, (sends, whole)), reached_from): ((_, _, (_, String)), BTreeSet<_>)| {
            let url = masked_url(&whole);
            CallSite {
                file: index.source(file).name.clone(),
                line,
                sends,
                private_url: (url != whole).then_some(whole),
                url,
                reached_from: reached_from.into_iter().collect(),
            }
        };
    sites.into_iter().map(site).collect()
}

/// The sites of the messages that are sent and the procedures that are called.
fn remote_sites(
    service: &Service<'_>,
    sent: BTreeMap<Request, BTreeSet<Signature>>,
) -> Vec<CallSite> {
    let index = service.index;
    let modules = service.classpath.iter().map(|module| &index.project.modules[*module]);
    let artifacts: Vec<_> = modules.flat_map(Module::artifacts).collect();
    let mut sites = BTreeMap::<_, BTreeSet<_>>::new();
    for (request, reached_from) in sent {
        let call = request.client_call().filter(|call| call.action == Action::Send);
        if let Some(url) =
            call.and_then(|call| protocols::destination_url(&call, service.config, &artifacts))
        {
            sites.entry((request.file, request.line, url)).or_default().extend(reached_from);
        }
    }
    let mut names = BTreeMap::<_, usize>::new();
    for (file, line, url) in sites.keys() {
        *names.entry((*file, *line)).or_default() += usize::from(url.contains('{'));
    }
    // A helper that builds many names, none of them in full, is one unknown call.
    let mut merged = BTreeMap::<_, BTreeSet<_>>::new();
    for ((file, line, url), reached_from) in sites {
        let scheme = url
            .split_once("://")
            .map(|(scheme, _)| scheme)
            .filter(|_| names[&(file, line)] > MAX_PARTIAL_NAMES);
        let url = scheme.map_or_else(|| url.clone(), |scheme| format!("{scheme}://{{}}"));
        merged.entry((file, line, url)).or_default().extend(reached_from);
    }
    let sites = merged.into_iter().map(|((file, line, url), reached_from)| CallSite {
        file: index.source(file).name.clone(),
        line,
        url,
        reached_from: reached_from.into_iter().collect(),
        ..CallSite::default()
    });
    sites.collect()
}
