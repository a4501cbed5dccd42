//! Turns what a reading found into a service, its endpoints and its unresolved items.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Address, DeclaredRoute, Endpoint, Handler, Inventory, Method, Parameter, ParameterLocation,
    PathSyntax, PathTemplate, Precedence, Routing, Service, Subscription, TrailingSlash,
};

use super::{
    format::{Join, Model},
    graph::{Methods, NodeId, Way},
    reading::{Declared, Doubt, Reader},
    shadowing::EarlierRoutes,
};
use crate::{
    code::Site,
    eval::{Text, Value},
    workspace::relative,
};

/// What one project declares.
pub(super) struct Outcome {
    pub(super) inventory: Inventory,
    pub(super) doubts: Vec<Doubt>,
    /// The place and the written path of each declaration that gave an endpoint.
    pub(super) served: BTreeSet<(Site, String)>,
}

/// One method and full path of a route.
struct Route<'a> {
    model: &'a Model,
    way: Way,
    method: Method,
    path: DeclaredRoute,
    handler: Value,
    site: Site,
}

/// What is known of a router that nothing holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Top {
    Serves,
    /// It may be mounted somewhere that could not be followed.
    Untraced,
    /// It was made by a sweep, and the same code later made one that is mounted.
    Superseded,
}

impl<'a> Reader<'a> {
    pub(super) fn outcome(mut self) -> Outcome {
        let mut served = BTreeSet::new();
        let mut builtin_paths = Vec::new();
        let mut routes = self.routes(&mut served, &mut builtin_paths);
        routes.sort_by(|a, b| (a.way.top, &a.way.order).cmp(&(b.way.top, &b.way.order)));
        let mut service = self.service(&routes);
        // Files that are served at the root must not hide the routes that the scan has missed.
        builtin_paths
            .retain(|path| !path.as_str().starts_with("/*") && !path.as_str().starts_with("/{"));
        service.http.builtin_paths.extend(builtin_paths);
        service.http.get_refuses_head &= !self.host.serves_head;
        let pieces = routes.iter().flat_map(|route| &route.way.pieces);
        let pieces: Vec<_> = pieces.map(|(text, ..)| text).collect();
        self.note_assumed_base_paths(&service.name, &pieces);
        let mut endpoints = self.route_endpoints(routes);
        self.host.hook.revise(&mut endpoints);
        for declared in std::mem::take(&mut self.host.declared) {
            served.insert((declared.site, String::new()));
            endpoints.push(self.declared_endpoint(declared));
        }
        for site in self.cut_short().collect::<Vec<_>>() {
            let reason = "this code is too long or too deeply nested to be followed, so it may \
                          declare more endpoints; list them in an inventory file";
            self.unresolved(site, reason);
        }

        let (mut inventory, mut doubts) = (self.host.inventory, self.host.doubts);
        inventory.endpoints.extend(endpoints);
        // A hook may have described the service, but for its name and place.
        if let Some(position) = inventory.services.iter().position(|own| own.name.is_empty()) {
            let Service { name, folder, language, .. } = service;
            service = Service { name, folder, language, ..inventory.services.remove(position) };
        }
        for endpoint in
            inventory.endpoints.iter_mut().filter(|endpoint| endpoint.service.is_empty())
        {
            endpoint.service.clone_from(&service.name);
        }
        for item in
            inventory.unresolved.iter_mut().chain(doubts.iter_mut().map(|doubt| &mut doubt.item))
        {
            item.service.get_or_insert_with(|| service.name.clone());
        }
        inventory.services.push(service);
        Outcome { inventory, doubts, served }
    }

    /// The service's name, as its traces will have it.
    pub(crate) fn service_name(&self) -> String {
        let deployed = self.host.environment.service_name().map(str::to_owned);
        self.host
            .service_name
            .clone()
            .or(deployed)
            .unwrap_or_else(|| self.host.project.name.clone())
    }

    /// The service, with the rules of the framework that has most of its routes.
    fn service(&self, routes: &[Route<'a>]) -> Service {
        let project = self.host.project;
        let count =
            |model: &&Model| routes.iter().filter(|route| route.model.name == model.name).count();
        let framework =
            self.host.shared.models.all.iter().filter(|model| count(model) > 0).max_by_key(count);
        let mut roots = self.host.shared.workspace.roots.iter();
        Service {
            language: Some(project.language),
            folder: roots.find_map(|root| relative(&project.folder, root)),
            http: framework.map(|model| model.http.clone()).unwrap_or_default(),
            ..Service::named(self.service_name())
        }
    }

    fn tops(&self) -> BTreeMap<NodeId, Top> {
        let nodes = &self.host.graph.nodes;
        let mounted: BTreeSet<_> = nodes
            .iter()
            .filter(|node| node.is_root && !node.parents.is_empty())
            .map(|node| node.site)
            .collect();
        let with_lost_mounts: Vec<_> =
            (0..nodes.len()).filter(|id| nodes[*id].has_lost_mount).collect();
        let tops = nodes.iter().enumerate().filter(|(_, node)| node.parents.is_empty()).map(
            |(id, node)| {
                let may_be_lost = || {
                    !with_lost_mounts.is_empty()
                        && !with_lost_mounts.iter().any(|holder| self.host.graph.holds(id, *holder))
                };
                let top = match node {
                    _ if node.is_served => Top::Serves,
                    _ if node.is_swept && mounted.contains(&node.site) => Top::Superseded,
                    _ if !node.is_root || (node.is_swept && may_be_lost()) => Top::Untraced,
                    _ => Top::Serves,
                };
                (id, top)
            },
        );
        tops.collect()
    }

    /// The routes that are endpoints. The paths of files, metrics and API documents go to `builtin_paths`.
    fn routes(
        &mut self,
        served: &mut BTreeSet<(Site, String)>,
        builtin_paths: &mut Vec<PathTemplate>,
    ) -> Vec<Route<'a>> {
        let (tops, mut routes) = (self.tops(), Vec::new());
        let copies = self.host.graph.unmounted_copies();
        for id in (0..self.host.graph.nodes.len()).filter(|id| !copies.contains(id)) {
            let node = &self.host.graph.nodes[id];
            let (Some(handler), model, site, is_subtree) =
                (node.handler.clone(), node.model, node.site, node.is_subtree)
            else {
                continue;
            };
            let written = node.path.texts.clone();
            // A router that is given as a handler has endpoints of its own.
            if model.serves_by.is_some() && !self.routers_behind(&handler, id).is_empty() {
                continue;
            }
            if self.is_ignored_handler(&handler) {
                let ways = self.host.graph.ways(id).unwrap_or_default();
                let paths = ways.iter().filter_map(|way| full_path(&way.pieces, is_subtree).ok());
                builtin_paths.extend(paths.map(|route| route.path));
                served.insert((site, String::new()));
                continue;
            }
            let Some(ways) = self.host.graph.ways(id) else {
                self.unresolved(site, "this route is mounted in a cycle or in too many places; list it in an inventory file");
                continue;
            };
            for way in ways.into_iter().filter(|way| !(model.needs_path && way.pieces.is_empty())) {
                let shown = joined(&way.pieces);
                let read = match tops.get(&way.top) {
                    Some(Top::Superseded) => continue,
                    Some(Top::Serves) => full_path(&way.pieces, is_subtree).and_then(|path| {
                        Ok((path, self.served_methods(model, &way.methods, &handler, &shown)?))
                    }),
                    _ => {
                        let reason = format!(
                            "the route `{shown}` belongs to a router that is not seen to be mounted, \
                             so its prefix is unknown; list it in an inventory file if it is served"
                        );
                        self.doubt_route(site, written.first(), reason);
                        continue;
                    }
                };
                match read {
                    Ok((path, _))
                        if path.path.is_catch_all()
                            && way.methods == Methods::Any
                            && self.handler_has(&handler, &model.passes_on) == Some(true) =>
                    {
                        // What takes every request and passes it on is middleware.
                    }
                    Ok((path, mut methods)) => {
                        if methods.iter().any(|(method, _)| !model.implied_methods.contains(method))
                        {
                            self.host.serves_head |=
                                methods.iter().any(|(method, _)| *method == Method::Head);
                            methods.retain(|(method, _)| !model.implied_methods.contains(method));
                        }
                        served.insert((site, String::new()));
                        served
                            .extend(written.iter().filter_map(|text| Some((site, text.known()?))));
                        routes.extend(methods.into_iter().map(|(method, handler)| Route {
                            model,
                            way: way.clone(),
                            method,
                            path: path.clone(),
                            handler,
                            site,
                        }));
                    }
                    // A router may be mounted below a prefix only if a setting gives one.
                    Err(reason)
                        if way.is_conditional
                            && written.iter().all(|text| text.known().is_some()) =>
                    {
                        let reason = format!("{reason}; list its endpoints in an inventory file");
                        self.doubt_route(site, written.first(), reason);
                    }
                    Err(reason) => self.unresolved(
                        site,
                        format!("{reason}; list its endpoints in an inventory file"),
                    ),
                }
            }
        }
        routes
    }

    /// Each method of a route, with its handler. A class handles those for which it has a method.
    fn served_methods(
        &mut self,
        model: &Model,
        methods: &Methods,
        handler: &Value,
        path: &Text,
    ) -> Result<Vec<(Method, Value)>, String> {
        let mut own = self.verb_methods(handler);
        match methods {
            Methods::Unknown => {
                Err(format!("the methods of the route `{path}` are worked out at run time"))
            }
            Methods::Any if own.is_empty() => {
                let usual = &model.function_methods[..];
                let methods = if usual.is_empty() { &[Method::Any] } else { usual };
                Ok(methods.iter().map(|method| (*method, handler.clone())).collect())
            }
            Methods::Any => Ok(own),
            Methods::Only(methods) if own.is_empty() => {
                Ok(methods.iter().map(|method| (*method, handler.clone())).collect())
            }
            Methods::Only(methods) => {
                own.retain(|(method, _)| methods.contains(method));
                Ok(own)
            }
        }
    }

    /// The endpoints of routes that are in the order in which they are tried.
    fn route_endpoints(&mut self, routes: Vec<Route<'a>>) -> Vec<Endpoint> {
        let mut earlier = BTreeMap::<NodeId, EarlierRoutes>::new();
        let mut endpoints = Vec::new();
        for (Route { model, way, method, path, handler, site }, order) in
            routes.into_iter().zip(0..)
        {
            let DeclaredRoute { path, mut types, trailing_slash } = path;
            if model.typed_parameters {
                types.extend(self.parameter_types(&handler, &path));
            }
            let parameters = types.into_iter().map(|(name, type_name)| Parameter {
                name,
                location: ParameterLocation::Path,
                type_name,
                required: true,
                values: Vec::new(),
            });
            let described = Handler {
                parameters: parameters.collect(),
                trailing_slash,
                redirects: self.handler_has(&handler, &model.redirects) == Some(true),
                ..self.handler_at(&handler, site)
            };
            let mut endpoint = self.endpoint(
                Address::route(method, path.clone()),
                described,
                site,
                way.is_conditional,
            );
            if model.http.precedence == Precedence::Declared {
                endpoint.routing = Routing::Ordered { order };
                let earlier = earlier.entry(way.top).or_default();
                let slash =
                    (model.http.trailing_slash != TrailingSlash::Ignored).then_some(trailing_slash);
                endpoint.shadowed_by = earlier.shadowing(method, &path, slash);
                // The order of a sweep is not that of the real start-up.
                let is_in_order = way.is_in_order && !way.is_conditional;
                if is_in_order
                    && (model.passes_on.is_empty()
                        || self.handler_has(&handler, &model.passes_on) == Some(false))
                {
                    earlier.add(method, &path, trailing_slash);
                }
                endpoint.shadowed_by = endpoint.shadowed_by.filter(|_| way.is_in_order);
            }
            endpoints.push(endpoint);
        }
        endpoints
    }

    /// The types that a handler's parameters give to those variables of its path that have no regex.
    fn parameter_types(&mut self, handler: &Value, path: &PathTemplate) -> Vec<(String, String)> {
        let Some((function, _)) = self.code_of(handler) else { return Vec::new() };
        let typed = function.parameters.iter().filter_map(|parameter| {
            Some((parameter.name()?.to_owned(), parameter.declared.as_ref()?.name.clone()))
        });
        typed.filter(|(name, _)| path.as_str().contains(&format!("{{{name}}}"))).collect()
    }

    fn declared_endpoint(
        &mut self,
        Declared { address, handler, site, mut subscription, is_conditional }: Declared,
    ) -> Endpoint {
        if let (Some(subscription), Address::Message { broker, destination }) =
            (&mut subscription, &address)
        {
            let bindings = self
                .host
                .bindings
                .iter()
                .filter(|(own, queue, _)| own == broker && queue == destination);
            subscription
                .bindings
                .extend(bindings.map(|(.., binding)| binding.clone()).collect::<BTreeSet<_>>());
        }
        let subscription =
            subscription.filter(|subscription| *subscription != Subscription::default());
        let handler = Handler { subscription, ..self.handler_at(&handler, site) };
        self.endpoint(address, handler, site, is_conditional)
    }

    /// A handler's description. One whose function is not known is placed at its declaration.
    fn handler_at(&mut self, handler: &Value, site: Site) -> Handler {
        self.describe_handler(handler).unwrap_or_else(|| Handler {
            file: self.sources.file(site.file).name.clone(),
            line: site.line,
            end_line: site.line,
            ..Handler::default()
        })
    }

    fn endpoint(
        &self,
        address: Address,
        handler: Handler,
        site: Site,
        is_conditional: bool,
    ) -> Endpoint {
        let name = [handler.class.as_str(), &handler.method].join(".");
        Endpoint {
            file: Some(self.sources.file(site.file).name.clone()),
            line: Some(site.line),
            handler: (!handler.method.is_empty()).then(|| name.trim_start_matches('.').to_owned()),
            handlers: vec![handler],
            labels: is_conditional.then(|| "conditional".to_owned()).into_iter().collect(),
            ..Endpoint::at("", address)
        }
    }
}

/// The pieces of a path as one text, for a message.
fn joined(pieces: &[(Text, PathSyntax, Join)]) -> Text {
    pieces.iter().fold(Text::default(), |path, (piece, _, join)| {
        let needs_slash = *join == Join::Slash
            && !path.end().is_empty()
            && !path.end().ends_with('/')
            && piece.start().starts_with(|first| first != '/');
        path.concat(&if needs_slash { "/" } else { "" }.into()).concat(piece)
    })
}

/// The template of a route. Neighbouring pieces of one syntax are converted together, since a
/// variable or a regex may span them.
fn full_path(
    pieces: &[(Text, PathSyntax, Join)],
    is_subtree: bool,
) -> Result<DeclaredRoute, String> {
    let (mut whole, mut types, mut trailing_slash) = (String::new(), Vec::new(), false);
    let mut runs = pieces.chunk_by(|a, b| a.1 == b.1).peekable();
    while let Some(run) = runs.next() {
        let mut text = String::new();
        for (position, (piece, syntax, join)) in run.iter().enumerate() {
            let piece = piece.known().ok_or_else(|| {
                format!("the path `{}` is worked out at run time", joined(pieces))
            })?;
            let is_prefix = position + 1 < run.len() || runs.peek().is_some();
            let piece = match syntax {
                PathSyntax::Regex => piece.trim_start_matches('^'),
                // A router may be mounted at a pattern that takes all paths below its prefix.
                _ if is_prefix => piece.strip_suffix("/*").unwrap_or(&piece),
                _ => &piece,
            };
            append(&mut text, piece, *join);
        }
        if text.is_empty() {
            continue;
        }
        let route = run[0].1.convert(&text).map_err(|error| error.to_string())?;
        append(&mut whole, route.path.as_str(), Join::Slash);
        types.extend(route.types);
        trailing_slash = route.trailing_slash;
    }
    if is_subtree {
        append(&mut whole, "**", Join::Slash);
    }
    let path = PathTemplate::parse(&whole).map_err(|error| error.to_string())?;
    let trailing_slash = trailing_slash && !is_subtree && path.as_str() != "/";
    Ok(DeclaredRoute { path, types, trailing_slash })
}

fn append(path: &mut String, piece: &str, join: Join) {
    // Express 5 writes an optional segment as `{/:id}`, which brings its own slash.
    if join == Join::Slash && !piece.is_empty() && !path.is_empty() {
        path.truncate(path.trim_end_matches('/').len());
        if !piece.starts_with('/') && !piece.starts_with("{/") {
            path.push('/');
        }
    }
    path.push_str(piece);
}
