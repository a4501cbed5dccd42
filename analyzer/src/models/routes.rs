//! Applies the rules for routers and routes, and gives hooks the same means.

use std::sync::LazyLock;

use model::{Method, PathSyntax, Slug};
use regex::Regex;

use super::{
    format::{Model, Place, Rule},
    graph::{Edge, Methods, Node, NodeId, Piece},
    missed,
    reading::{Doubt, Reader, Visit},
    select::{MAX_SEARCH_DEPTH, Matched},
};
use crate::{
    code::Site,
    eval::{Arguments, Invocation, Text, Value},
    pattern::regex,
};

/// The kind of the node that a decorator's call returns, which is then called with the handler.
const AWAITS_HANDLER: &str = "decorator";

/// The names of library values that hold a setting, and so may be a path and not middleware.
static SETTING: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)conf|setting|\benv|prefix|path$|url$|\.get$"));

impl<'a> Reader<'a> {
    /// A new router that follows the model file of this name.
    pub(crate) fn new_router(&mut self, model: &str, is_root: bool, site: Site) -> Value {
        let Some(model) = self.host.shared.models.all.iter().find(|own| own.name == model) else {
            return Value::Unknown;
        };
        self.add_node(Node { is_root, ..Node::new(model, "router", site) }).1
    }

    /// A new router inside another. `path` is a text, a list of texts, or null.
    pub(crate) fn add_group(&mut self, router: &Value, path: &Value, site: Site) -> Value {
        let Some(parent) = self.tag(router) else { return Value::Unknown };
        let model = self.host.graph.nodes[parent].model;
        let path = self.piece(Some(path), model.http.syntax);
        self.add_child(parent, Node { path, ..Node::new(model, "router", site) }).1
    }

    pub(crate) fn add_route(
        &mut self,
        router: &Value,
        methods: Methods,
        path: &Value,
        handler: &Value,
        site: Site,
    ) -> Value {
        let route = self.add_group(router, path, site);
        if let Some(id) = self.tag(&route) {
            self.host.graph.nodes[id].methods = methods;
            self.set_handler(id, handler.clone());
        }
        route
    }

    /// Says that a node's own path is not in its model's syntax.
    pub(crate) fn set_syntax(&mut self, node: &Value, syntax: PathSyntax) {
        if let Some(id) = self.tag(node) {
            self.host.graph.nodes[id].path.syntax = syntax;
        }
    }

    /// Puts one router inside another, below `path`.
    pub(crate) fn mount(&mut self, router: &Value, path: &Value, child: &Value) {
        if let Some((parent, child)) = self.tag(router).zip(self.tag(child)) {
            let prefix = self.piece(Some(path), self.host.graph.nodes[parent].model.http.syntax);
            self.attach(parent, child, prefix, false);
        }
    }

    /// The rules by which a router's framework matches requests.
    pub(crate) fn rules_of(&mut self, router: &Value) -> model::HttpRules {
        self.tag(router).map(|id| self.host.graph.nodes[id].model.http.clone()).unwrap_or_default()
    }

    /// The name of the model file that a router follows.
    pub(crate) fn model_of(&mut self, router: &Value) -> Option<&'a str> {
        self.tag(router).map(|id| self.host.graph.nodes[id].model.name.as_str())
    }

    pub(super) fn router_of(&mut self, model: &'a Model, rule: &'a Rule, site: Site) -> Value {
        self.add_node(Node {
            is_root: rule.root,
            ..Node::new(model, rule.gives.as_deref().unwrap_or("router"), site)
        })
        .1
    }

    fn add_node(&mut self, node: Node<'a>) -> (NodeId, Value) {
        self.note_effect();
        let id = self.host.graph.nodes.len();
        self.host.graph.nodes.push(Node { is_swept: self.host.is_sweeping, ..node });
        (id, self.new_tagged(id))
    }

    fn add_child(&mut self, parent: NodeId, node: Node<'a>) -> (NodeId, Value) {
        let (id, value) = self.add_node(node);
        self.attach(parent, id, Piece::default(), false);
        (id, value)
    }

    fn attach(&mut self, parent: NodeId, child: NodeId, prefix: Piece, replaces_prefix: bool) {
        self.note_effect();
        let is_late = self.host.is_sweeping && !self.host.graph.nodes[parent].is_swept;
        let edge = Edge {
            parent,
            prefix,
            replaces_prefix,
            is_conditional: self.is_conditional(),
            is_late,
            order: 0,
        };
        self.host.graph.attach(child, edge);
    }

    fn set_handler(&mut self, route: NodeId, handler: Value) {
        self.host.new_handlers.push(handler.clone());
        self.host.graph.nodes[route].handler = Some(handler);
    }

    fn piece(&mut self, path: Option<&Value>, syntax: PathSyntax) -> Piece {
        let path = path.map(|path| self.force(path)).filter(|path| *path != Value::Null);
        let path = path.map(|path| known_alternative(&path).unwrap_or(&path).clone());
        Piece { texts: path.map(|path| self.texts(&path)).unwrap_or_default(), syntax }
    }

    pub(super) fn apply_route_rules(&mut self, call: &Invocation<'_>) -> Option<Value> {
        match &call.callee {
            Value::Unknown => {
                let receiver = call.receiver.as_ref()?;
                let id = self.tag(receiver)?;
                self.apply_to_node(id, self.host.graph.nodes[id].kind, receiver, call.name, call)
            }
            Value::Object(_) => {
                let route = self
                    .tag(&call.callee)
                    .filter(|id| self.host.graph.nodes[*id].kind == AWAITS_HANDLER)?;
                let handler = call.arguments.positional.first()?;
                self.set_handler(route, handler.clone());
                Some(handler.clone())
            }
            Value::Library(_) => self.apply_to_library(call),
            _ => None,
        }
    }

    fn apply_to_library(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let symbol = self.symbol(&call.callee)?.clone();
        for model in self.host.models.clone() {
            let Some(path) = model.member_path(&symbol) else { continue };
            for rule in &model.router {
                if let Some(router) = rule
                    .matches_end(path)
                    .and_then(|name| self.make_router(model, rule, Matched { call, name }))
                {
                    return Some(router);
                }
            }
            for rule in &model.serve {
                let Some(name) = rule.matches_end(path) else { continue };
                for router in self.selected_routers(model, rule, Matched { call, name }) {
                    self.host.graph.nodes[router].is_served = true;
                }
            }
            if model
                .router_rules()
                .any(|rule| rule.is_on("package") && rule.matches(path).is_some())
            {
                let router = self.default_router(model, call.site);
                let id = self.tag(&router)?;
                return self.apply_to_node(id, "package", &router, path, call);
            }
        }
        None
    }

    /// The router on which the functions of a model's package declare their routes.
    pub(crate) fn package_router(&mut self, model: &str) -> Option<Value> {
        let model = self.host.models.iter().copied().find(|own| own.name == model)?;
        Some(self.default_router(model, Site::default()))
    }

    fn default_router(&mut self, model: &'a Model, site: Site) -> Value {
        if let Some(router) = self.host.default_routers.get(model.name.as_str()) {
            return router.clone();
        }
        let (_, router) = self.add_node(Node {
            is_root: true,
            is_served: true,
            ..Node::new(model, "router", site)
        });
        self.host.default_routers.insert(&model.name, router.clone());
        router
    }

    /// Makes a router. One that wraps another, as `StripPrefix` does, needs that other.
    fn make_router(
        &mut self,
        model: &'a Model,
        rule: &'a Rule,
        matched: Matched<'_>,
    ) -> Option<Value> {
        let children = self.selected_routers(model, rule, matched);
        if children.is_empty() && !rule.router.0.is_empty() {
            return None;
        }
        let router = self.router_of(model, rule, matched.call.site);
        let id = self.tag(&router)?;
        // With a handler it is a route, which is made first and then listed in a router.
        self.amend(id, rule, matched);
        for child in children {
            self.attach(id, child, Piece::default(), false);
        }
        self.run_callback(rule, matched, &router);
        Some(router)
    }

    /// Applies the first rule that fits a call on a node.
    fn apply_to_node(
        &mut self,
        id: NodeId,
        kind: &str,
        receiver: &Value,
        name: &str,
        call: &Invocation<'_>,
    ) -> Option<Value> {
        let model = self.host.graph.nodes[id].model;
        let fitting = |rules: &'a [Rule]| {
            let rules = rules.iter().filter(|rule| {
                rule.is_on(kind)
                    && rule.arguments.is_none_or(|count| count == call.arguments.positional.len())
            });
            rules
                .filter_map(|rule| Some((rule, Matched { call, name: rule.matches(name)? })))
                .collect::<Vec<_>>()
        };
        if fitting(&model.mount)
            .into_iter()
            .any(|(rule, matched)| self.apply_mount(id, rule, matched))
        {
            return Some(receiver.clone());
        }
        if let Some((rule, matched)) = fitting(&model.amend).first() {
            self.amend(id, rule, *matched);
            return Some(receiver.clone());
        }
        if let Some((rule, matched)) = fitting(&model.group).first() {
            let (child, group) = self.add_child(
                id,
                Node::new(model, rule.gives.as_deref().unwrap_or("router"), call.site),
            );
            self.amend(child, rule, *matched);
            self.run_callback(rule, *matched, &group);
            return Some(group);
        }
        let routes = fitting(&model.route);
        let route = routes
            .iter()
            .find_map(|(rule, matched)| self.apply_route(id, receiver, rule, *matched));
        // A route's name without a handler is something else, such as the read of a setting.
        route.or((!routes.is_empty()).then_some(Value::Unknown))
    }

    fn apply_mount(&mut self, parent: NodeId, rule: &Rule, matched: Matched<'_>) -> bool {
        let model = self.host.graph.nodes[parent].model;
        let mut children = self.selected_routers(model, rule, matched);
        // Middleware may be made from the router that it is added to.
        children.retain(|child| !self.host.graph.holds(*child, parent));
        let prefix = self.selected_path(model, rule, matched);
        if children.is_empty() && !prefix.texts.is_empty() {
            let given = self.select_all(&rule.router, matched);
            self.host.graph.nodes[parent].has_lost_mount |=
                given.iter().any(|value| self.force(value) == Value::Unknown);
        }
        for child in &children {
            self.attach(parent, *child, prefix.clone(), rule.replaces_prefix);
        }
        !children.is_empty()
    }

    fn apply_route(
        &mut self,
        parent: NodeId,
        receiver: &Value,
        rule: &'a Rule,
        matched: Matched<'_>,
    ) -> Option<Value> {
        let model = self.host.graph.nodes[parent].model;
        let has_handler = self.selected_handler(model, rule, matched).is_some();
        let awaits_handler = rule.decorator && !has_handler;
        if !has_handler && !awaits_handler && !rule.handler.0.is_empty() {
            return None;
        }
        let kind =
            if awaits_handler { AWAITS_HANDLER } else { rule.gives.as_deref().unwrap_or("route") };
        let (id, route) = self.add_child(parent, Node::new(model, kind, matched.call.site));
        self.amend(id, rule, matched);
        Some(if awaits_handler || rule.gives.is_some() { route } else { receiver.clone() })
    }

    /// Gives a node the path, the methods and the handler that a call names.
    fn amend(&mut self, id: NodeId, rule: &Rule, matched: Matched<'_>) {
        let model = self.host.graph.nodes[id].model;
        let mut path = self.selected_path(model, rule, matched);
        let mut named = self.select_all(&rule.methods, matched);
        named.retain(|value| !matches!(value, Value::Function(_)));
        let mut methods = if named.is_empty() {
            (!rule.default_methods.is_empty()).then(|| Methods::Only(rule.default_methods.clone()))
        } else {
            Some(self.http_methods(&named))
        };
        if rule.method_in_path {
            for text in &mut path.texts {
                let (method, rest) = without_method_and_host(text);
                methods = method.map(|method| Methods::Only(vec![method])).or(methods);
                *text = rest;
            }
        }
        if let Some(handler) = self.selected_handler(model, rule, matched) {
            self.set_handler(id, handler);
        }
        let node = &mut self.host.graph.nodes[id];
        node.is_narrowed |= rule.narrows;
        if let Some(methods) = methods {
            node.methods = match (std::mem::take(&mut node.methods), methods) {
                (Methods::Only(earlier), Methods::Only(more)) => {
                    Methods::Only([earlier, more].concat())
                }
                (_, methods) => methods,
            };
        }
        if let Some(last) = path.texts.last() {
            node.is_subtree = rule.subtree || (rule.slash_is_subtree && last.end().ends_with('/'));
            if let [before] = &node.path.texts[..] {
                path.texts = path.texts.iter().map(|text| before.concat(text)).collect();
            }
            node.path = path;
        }
    }

    fn run_callback(&mut self, rule: &Rule, matched: Matched<'_>, router: &Value) {
        if let Some(callback) = self
            .select(&rule.callback, matched)
            .filter(|callback| self.function(callback).is_some())
        {
            self.call_on(
                &callback,
                router,
                Arguments::partial([router.clone()]),
                matched.call.site,
            );
        }
    }

    /// The path that a call gives. A path is often optional, so what stands in its place is passed
    /// over if it is a function, a router or middleware.
    fn selected_path(&mut self, model: &Model, rule: &Rule, matched: Matched<'_>) -> Piece {
        let takes_middleware = matches!(rule.router.0[..], [Place::From(0), ..]);
        let path = self.select(&rule.path, matched).filter(|path| {
            let is_alone = matched.call.arguments.values().count() == 1;
            let is_other = |reader: &mut Self, value: &Value| match value {
                Value::Function(_) | Value::Object(_) | Value::Class(_) | Value::Method(..) => true,
                Value::Library(_) if takes_middleware => {
                    !reader.symbol(value).is_some_and(|symbol| SETTING.is_match(&symbol.name))
                }
                Value::Unknown => takes_middleware && is_alone,
                _ => false,
            };
            let values = self.flatten(path);
            !values.iter().flat_map(Value::alternatives).any(|value| is_other(self, value))
        });
        self.piece(path.as_ref(), rule.syntax.unwrap_or(model.http.syntax))
    }

    fn selected_handler(
        &mut self,
        model: &Model,
        rule: &Rule,
        matched: Matched<'_>,
    ) -> Option<Value> {
        let handler = self.select(&rule.handler, matched)?;
        let is_alone =
            matched.call.arguments.values().count() == 1 && !matched.call.arguments.is_partial;
        let is_the_path = is_alone
            && self.select(&rule.path, matched).as_ref() == Some(&handler)
            && !self.selected_path(model, rule, matched).texts.is_empty();
        // Where a method makes a handler, even a text may be one: Go gives methods to any named type.
        let is_data = model.serves_by.is_none()
            && matches!(handler, Value::Text(_) | Value::Bool(_) | Value::Integer(_));
        // Handlers that are spread from an unknown list leave the path as the last argument.
        let spread =
            matched.call.arguments.is_partial.then_some(Value::Unknown).filter(|_| !rule.decorator);
        if is_the_path || is_data { spread } else { Some(handler) }
    }

    fn selected_routers(
        &mut self,
        model: &Model,
        rule: &Rule,
        matched: Matched<'_>,
    ) -> Vec<NodeId> {
        let values = self.select_all(&rule.router, matched);
        let routers: Vec<_> =
            values.iter().flat_map(|value| self.routers_in(value, model)).collect();
        routers.iter().filter_map(|router| self.tag(router)).collect()
    }

    /// The routers that a handler is or wraps, less those that hold the node which it is given to.
    pub(crate) fn routers_behind(&mut self, handler: &Value, node: NodeId) -> Vec<Value> {
        let mut routers = self.routers_in(handler, self.host.graph.nodes[node].model);
        routers
            .retain(|router| self.tag(router).is_some_and(|id| !self.host.graph.holds(id, node)));
        routers
    }

    /// The routers that a value is, lists or wraps.
    pub(super) fn routers_in(&mut self, value: &Value, model: &Model) -> Vec<Value> {
        let (mut routers, mut pending) = (Vec::new(), vec![value.clone()]);
        for _ in 0..MAX_SEARCH_DEPTH {
            let values: Vec<_> =
                pending.drain(..).take(1_000).flat_map(|value| self.flatten(&value)).collect();
            for value in values.iter().flat_map(Value::alternatives) {
                match value {
                    Value::Method(owner, _) => pending.push(Value::Object(*owner)),
                    Value::Object(_) if self.tag(value).is_some() => {
                        routers.extend((!routers.contains(value)).then(|| value.clone()));
                    }
                    Value::Object(_)
                        if model
                            .serves_by
                            .as_ref()
                            .is_some_and(|name| self.find_member(value, name).is_some()) =>
                    {
                        pending.extend(
                            self.entries(value)
                                .unwrap_or_default()
                                .into_iter()
                                .map(|(_, field)| field)
                                .filter(|field| matches!(field, Value::Object(_))),
                        );
                    }
                    Value::Object(id) => pending.extend(self.embedded(*id)),
                    _ => pending.extend(self.wrapped(value)),
                }
            }
        }
        routers
    }

    /// Handles a call that no rule knows and whose code is not read.
    pub(super) fn unmodelled_call(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let receiver = call.receiver.as_ref()?;
        if let Some(id) = self.tag(receiver).filter(|_| call.callee == Value::Unknown) {
            // Middleware serves requests, but any other function may go on with the set-up.
            if !self.host.graph.nodes[id]
                .model
                .mount
                .iter()
                .any(|rule| rule.matches(call.name).is_some())
            {
                self.hand_over(&call.arguments);
            }
            // Most of a router's other methods return it, so that calls can be chained.
            return Some(receiver.clone());
        }
        if self.host.shared.signs.is_route_name(call.name) {
            self.note_stray_route(receiver, call);
        } else if (call.arguments.values())
            .any(|value| matches!(value, Value::Object(_)) && self.tag(value).is_some())
        {
            self.host.open_calls.push((call.name.to_owned(), call.arguments.clone(), call.site));
        }
        None
    }

    /// Notes a call that has the shape of a route, on something that is not known to be a router.
    fn note_stray_route(&mut self, receiver: &Value, call: &Invocation<'_>) {
        let [path, rest @ ..] = &call.arguments.positional[..] else { return };
        let is_global = self.symbol(receiver).is_some_and(|symbol| symbol.is_global);
        let Value::Text(path) = self.force(path) else { return };
        let uses_framework = self.mentions_route_model(call.site.file, call.name);
        let is_path =
            path.start().starts_with('/') || (uses_framework && *receiver == Value::Unknown);
        if is_path
            && !is_global
            && (call.is_decorator
                || rest.last().is_some_and(|last| self.handler_function(last).is_some()))
        {
            self.host.new_handlers.extend(rest.last().cloned());
            self.host.visits.insert(call.site, Visit::Understood);
            self.doubt_route(call.site, Some(&path), missed::reason(Some(&path), true));
        }
    }

    /// Lists a route as unresolved, unless another run of its code declares it.
    pub(super) fn doubt_route(&mut self, site: Site, path: Option<&Text>, reason: String) {
        let mut item = self.item(site, Slug::UnsupportedRoutes, reason);
        item.path = path.and_then(Text::known);
        self.host.doubts.push(Doubt { site, path: item.path.clone(), item });
    }
}

/// Of a known path and others that a deployment may put in its place, the known one. Paths that
/// differ only in their slashes are one, since code often mends those of a prefix.
fn known_alternative(path: &Value) -> Option<&Value> {
    let known = path.alternatives().iter().filter_map(|value| match value {
        Value::Text(text) => Some((value, text.known()?)),
        _ => None,
    });
    let known: Vec<_> = known.collect();
    let (shortest, shortest_text) = known.iter().min_by_key(|(_, text)| text.len())?;
    let is_alike = |text: &str| {
        let [own, other] =
            [text, shortest_text].map(|text| text.split('/').filter(|part| !part.is_empty()));
        own.eq(other)
    };
    known.iter().all(|(_, text)| is_alike(text)).then_some(*shortest)
}

/// Takes apart a pattern of Go's `net/http`, which is `[METHOD ][HOST]/path`.
fn without_method_and_host(pattern: &Text) -> (Option<Method>, Text) {
    let start = pattern.start();
    let (method, rest) = start
        .split_once([' ', '\t'])
        .map_or((None, start), |(method, rest)| (Method::parse(method), rest.trim_start()));
    let path = rest.find('/').map_or(rest, |slash| &rest[slash..]);
    let after = pattern.parts().iter().skip(usize::from(!start.is_empty())).cloned();
    (method, Text::from(path).concat(&after.collect()))
}
