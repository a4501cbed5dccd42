//! The state of one project's reading, and what a language adds to it.

use std::{collections::BTreeSet, path::PathBuf, sync::OnceLock};

use foldhash::{HashMap, HashSet};
use model::{Address, Broker, Inventory, Language, QueueBinding, Slug, Subscription, Unresolved};

use super::{
    format::{Model, Models, match_end},
    graph::Graph,
    signs::Signs,
};
use crate::{
    code::{FileId, Function, Site},
    contracts::protobuf::ProtoIndex,
    eval::{Arguments, Eval, Host, Invocation, ObjectId, Value},
    workspace::{Environment, Workspace},
};

/// What evaluation made of the calls with a route's name on one line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    /// One of them was made on something that is known, or has been listed already.
    Understood,
    /// Their receivers were unknown.
    Untraced,
}

/// One application, which gives at most one service.
pub(crate) struct Project {
    pub(crate) folder: PathBuf,
    /// The service's name, unless its code or its deployment gives one.
    pub(crate) name: String,
    /// The other names by which a deployment may know it, such as that of its package.
    pub(crate) other_names: Vec<String>,
    pub(crate) language: Language,
    /// Where it starts. Code that declares endpoints and is not reached from here runs afterwards.
    pub(crate) entries: Vec<Entry>,
    /// All the files that it may run, those of its libraries too.
    pub(crate) files: Vec<FileId>,
}

/// A file whose top level runs at the start, and the function of it that is then called.
pub(crate) struct Entry {
    pub(crate) file: FileId,
    pub(crate) function: Option<String>,
}

/// What a language knows of its frameworks beyond their model files. There is one for each project.
pub(crate) trait Hook {
    /// Sees every call before the models do. A result takes the place of the call.
    fn call(&self, _reader: &mut Reader<'_>, _call: &Invocation<'_>) -> Option<Value> {
        None
    }

    /// Sees every read of a member of a forced value. A result takes the place of the member.
    fn member(&self, _reader: &mut Reader<'_>, _owner: &Value, _name: &str) -> Option<Value> {
        None
    }

    /// Runs after the entry points, and before the code that they did not reach.
    fn start(&self, _reader: &mut Reader<'_>) {}

    /// Runs last.
    fn finish(&self, _reader: &mut Reader<'_>) {}

    /// Sees the endpoints of the routers once their paths are put together.
    fn revise(&self, _endpoints: &mut Vec<model::Endpoint>) {}

    /// Whether the project surely never runs the code at a place, so that no sweep should.
    fn is_dead(&self, _reader: &Reader<'_>, _site: Site) -> bool {
        false
    }
}

impl Hook for () {}

/// The evaluator, with what it needs to read endpoints.
pub(crate) type Reader<'a> = Eval<'a, Reading<'a>>;

/// What the projects of one language share.
pub(super) struct Shared<'a> {
    pub(super) workspace: &'a Workspace,
    pub(super) models: &'a Models,
    pub(super) signs: &'a Signs,
    protos: OnceLock<ProtoIndex>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(workspace: &'a Workspace, models: &'a Models, signs: &'a Signs) -> Self {
        // The deployments are read here, before the projects' threads could wait on each other.
        workspace.deployments();
        Self { workspace, models, signs, protos: OnceLock::new() }
    }

    /// Reading the index is itself parallel, and a thread that waited for it inside the lock could
    /// pick up another project that waits too. So two projects may both read it.
    pub(super) fn protos(&self) -> &ProtoIndex {
        self.protos.get().unwrap_or_else(|| {
            let index = ProtoIndex::of(self.workspace);
            self.protos.get_or_init(|| index)
        })
    }
}

/// What has been found in one project so far.
pub(crate) struct Reading<'a> {
    pub(crate) project: &'a Project,
    pub(crate) environment: Environment<'a>,
    /// The name that the code gives to its service.
    pub(crate) service_name: Option<String>,
    /// What a hook has read by itself. Endpoints and items with no service become the project's.
    pub(crate) inventory: Inventory,
    pub(super) shared: &'a Shared<'a>,
    pub(super) hook: &'a dyn Hook,
    /// The models of the libraries that the project's files mention.
    pub(super) models: Vec<&'a Model>,
    pub(super) graph: Graph<'a>,
    /// The default router of each package that has one.
    pub(super) default_routers: HashMap<&'a str, Value>,
    /// The results of calls of unknown libraries that a declared type has shown to be routers.
    library_routers: HashMap<ObjectId, Value>,
    /// The endpoints that are not routes.
    pub(super) declared: Vec<Declared>,
    pub(super) bindings: Vec<(Broker, String, QueueBinding)>,
    pub(super) doubts: Vec<Doubt>,
    /// The lines at which a call with the name of a route was evaluated.
    pub(super) visits: HashMap<Site, Visit>,
    /// The functions that serve requests, which are not run.
    pub(super) handlers: HashSet<*const Function>,
    /// The values that were given as handlers and are not yet among `handlers`.
    pub(super) new_handlers: Vec<Value>,
    /// The calls that pass a router to a method whose code is not known.
    pub(super) open_calls: Vec<(String, Arguments, Site)>,
    /// Whether the running code is such as no entry point was seen to reach.
    pub(crate) is_sweeping: bool,
    /// Whether a route names `HEAD` beside another method.
    pub(super) serves_head: bool,
    /// The settings of unknown value that are taken as empty, since they name a base path.
    pub(super) assumed_empty: BTreeSet<String>,
}

pub(super) struct Declared {
    pub(super) address: Address,
    pub(super) handler: Value,
    pub(super) site: Site,
    pub(super) subscription: Option<Subscription>,
    pub(super) is_conditional: bool,
}

/// An unresolved item that is withdrawn if another run of the same code declares the endpoint.
pub(super) struct Doubt {
    pub(super) site: Site,
    /// The path as the call writes it, which tells the routes of one line apart.
    pub(super) path: Option<String>,
    pub(super) item: Unresolved,
}

impl<'a> Reading<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, project: &'a Project, hook: &'a dyn Hook) -> Self {
        let names: Vec<_> =
            [&project.name].into_iter().chain(&project.other_names).map(String::as_str).collect();
        let is_used =
            |model: &&Model| project.files.iter().any(|file| shared.signs.mentions(*file, model));
        Self {
            project,
            environment: shared.workspace.deployments().environment(&project.folder, &names),
            service_name: None,
            inventory: Inventory::default(),
            shared,
            hook,
            models: shared.models.all.iter().filter(is_used).collect(),
            graph: Graph::default(),
            default_routers: HashMap::default(),
            library_routers: HashMap::default(),
            declared: Vec::new(),
            bindings: Vec::new(),
            doubts: Vec::new(),
            visits: HashMap::default(),
            handlers: HashSet::default(),
            new_handlers: Vec::new(),
            open_calls: Vec::new(),
            is_sweeping: false,
            serves_head: false,
            assumed_empty: BTreeSet::new(),
        }
    }

    /// Whether the project's files mention the library of the model file with this name.
    pub(crate) fn uses(&self, model: &str) -> bool {
        self.models.iter().any(|own| own.name == model)
    }
}

impl<'a> Host<'a> for Reading<'a> {
    fn call(reader: &mut Reader<'a>, call: &Invocation<'_>) -> Option<Value> {
        let hook = reader.host.hook;
        let result = (hook.call(reader, call))
            .or_else(|| reader.apply_route_rules(call))
            .or_else(|| reader.apply_protocol_rules(call));
        if reader.host.shared.signs.is_route_name(call.name) {
            let is_untraced = result.is_none()
                && match &call.receiver {
                    Some(receiver) => matches!(receiver, Value::Unknown | Value::Null),
                    None => reader.symbol(&call.callee).is_some_and(|symbol| symbol.is_global),
                };
            let visit = reader.host.visits.entry(call.site).or_insert(Visit::Untraced);
            if !is_untraced {
                *visit = Visit::Understood;
            }
        }
        result
    }

    fn unknown_call(reader: &mut Reader<'a>, call: &Invocation<'_>) -> Option<Value> {
        reader.unmodelled_call(call)
    }

    fn member(reader: &mut Reader<'a>, owner: &Value, name: &str) -> Option<Value> {
        let hook = reader.host.hook;
        hook.member(reader, owner, name).or_else(|| {
            let Value::Library(made) = owner else { return None };
            let router = reader.host.library_routers.get(made)?.clone();
            Some(reader.member(&router, name))
        })
    }

    fn typed(
        reader: &mut Reader<'a>,
        library_type: &Value,
        found: &Value,
        site: Site,
    ) -> Option<Value> {
        let symbol = reader.symbol(library_type)?.clone();
        let (model, rule) = reader.host.models.iter().find_map(|model| {
            let path = model.member_path(&symbol)?;
            let mut rules = model.router.iter();
            Some((
                *model,
                rules.find(|rule| rule.types.iter().any(|name| match_end(name, path).is_some()))?,
            ))
        })?;
        if let Some(wrapped) = reader.routers_in(found, model).into_iter().next() {
            return Some(wrapped);
        }
        let is_result = reader.symbol(found).is_some_and(|symbol| symbol.arguments.is_some());
        let (Value::Library(made), true) = (found, is_result && rule.root) else {
            return Some(reader.router_of(model, rule, site));
        };
        let known = reader.host.library_routers.get(made).cloned();
        let router = known.unwrap_or_else(|| reader.router_of(model, rule, site));
        reader.host.library_routers.insert(*made, router.clone());
        Some(router)
    }

    fn has_method(&self, tag: usize, name: &str) -> bool {
        let node = &self.graph.nodes[tag];
        node.model.router_rules().any(|rule| rule.is_on(node.kind) && rule.matches(name).is_some())
    }

    fn is_alias(&self, tag: usize, field: &str) -> bool {
        self.graph.nodes[tag].model.same.iter().any(|own| own == field)
    }

    fn runs_on_import(&self, file: FileId) -> bool {
        !self.shared.signs.lines(file).is_empty()
    }

    fn setting(&self, name: &str) -> Option<String> {
        self.environment.get(name).map(str::to_owned)
    }
}

impl Reader<'_> {
    /// Lists something that looks like routes and cannot be read.
    pub(crate) fn unresolved(&mut self, site: Site, reason: impl Into<String>) {
        let item = self.item(site, Slug::UnsupportedRoutes, reason);
        self.host.inventory.unresolved.push(item);
    }

    /// The rules of the model file with this name.
    pub(crate) fn http_rules(&self, model: &str) -> model::HttpRules {
        let found = self.host.shared.models.all.iter().find(|own| own.name == model);
        found.map(|model| model.http.clone()).unwrap_or_default()
    }

    pub(crate) fn item(&self, site: Site, code: Slug, reason: impl Into<String>) -> Unresolved {
        Unresolved::new(&self.sources.file(site.file).name, site.line, code, reason)
    }

    /// Declares an endpoint that is not a route of a router.
    pub(crate) fn declare(&mut self, address: Address, handler: &Value, site: Site) {
        self.declare_with(address, handler, site, None);
    }

    pub(crate) fn declare_with(
        &mut self,
        address: Address,
        handler: &Value,
        site: Site,
        subscription: Option<Subscription>,
    ) {
        self.note_effect();
        self.host.new_handlers.push(handler.clone());
        let (handler, is_conditional) = (handler.clone(), self.is_conditional());
        self.host.declared.push(Declared { address, handler, site, subscription, is_conditional });
    }
}
