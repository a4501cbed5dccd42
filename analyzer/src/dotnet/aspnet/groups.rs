//! Keeps track of the groups of minimal APIs, whose API versions are given after their paths.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
};

use model::{Address, Endpoint, PathTemplate, Routing};

use super::versions::{self, DEFAULT, VARIABLE, long_form};
use crate::{
    code::{Site, Sources},
    eval::{Invocation, Value},
    models::Reader,
};

/// What stands for the version in the path of a minimal API, until all of its versions are known.
const PLACEHOLDER: &str = "{requestedApiVersion}";
/// How many groups above a route are searched for its versions.
const MAX_NESTING: usize = 64;

/// The paths and the versions of one program's groups and routes, which are known by their tags.
#[derive(Default)]
pub(in crate::dotnet) struct Groups {
    nodes: RefCell<BTreeMap<usize, Node>>,
    /// Whether the call that is being made has been seen already.
    is_passing_on: Cell<bool>,
}

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    site: Option<Site>,
    path: String,
    versions: BTreeSet<String>,
    /// Whether `MapToApiVersion` chose the versions, which beats a set wherever in the chain it stands.
    is_narrowed: bool,
}

impl Groups {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let receiver = call.receiver.as_ref().filter(|_| !self.is_passing_on.take())?;
        let tag = reader.tag(receiver)?;
        let versions = match call.name {
            "HasApiVersion" | "HasDeprecatedApiVersion" | "MapToApiVersion" => {
                versions::of(reader, &call.arguments).into_iter().collect()
            }
            "WithApiVersionSet" => {
                let set = reader.tag(call.arguments.positional.first()?)?;
                self.nodes.borrow().get(&set)?.versions.clone()
            }
            "MapGroup" | "MapGet" | "MapPost" | "MapPut" | "MapPatch" | "MapDelete"
            | "MapMethods" => {
                return Some(self.map(reader, receiver, tag, call));
            }
            _ => return None,
        };
        let mut nodes = self.nodes.borrow_mut();
        let own = nodes.entry(tag).or_default();
        if call.name == "MapToApiVersion" && !std::mem::replace(&mut own.is_narrowed, true) {
            own.versions.clear();
        }
        if call.name == "MapToApiVersion" || !own.is_narrowed {
            own.versions.extend(versions);
        }
        Some(receiver.clone())
    }

    /// Lets the model make a group or a route, with the placeholder in its path.
    fn map(
        &self,
        reader: &mut Reader<'_>,
        receiver: &Value,
        parent: usize,
        call: &Invocation<'_>,
    ) -> Value {
        let mut arguments = call.arguments.clone();
        let written = arguments
            .positional
            .first()
            .and_then(|path| reader.known_text(path))
            .unwrap_or_default();
        if VARIABLE.is_match(&written) {
            arguments.positional[0] = VARIABLE.replace_all(&written, PLACEHOLDER).as_ref().into();
        }
        self.is_passing_on.set(true);
        let made = reader.call_method(receiver, call.name, arguments, call.site);
        self.is_passing_on.set(false);
        if let Some(tag) = reader.tag(&made).filter(|tag| *tag != parent) {
            self.nodes.borrow_mut().insert(
                tag,
                Node {
                    parent: Some(parent),
                    site: Some(call.site),
                    path: written,
                    ..Node::default()
                },
            );
        }
        made
    }

    /// The path of a group, with those of the groups above it.
    pub(super) fn prefix_of(&self, group: usize) -> String {
        let nodes = self.nodes.borrow();
        let paths: Vec<_> =
            upwards(&nodes, group).map(|node| node.path.trim_matches('/')).collect();
        paths.into_iter().rev().filter(|path| !path.is_empty()).collect::<Vec<_>>().join("/")
    }

    /// Replaces each endpoint that has the placeholder by one for each of its versions, which are
    /// those of the nearest group that has any.
    pub(in crate::dotnet) fn fill_in(&self, sources: &Sources<'_>, endpoints: &mut Vec<Endpoint>) {
        let nodes = self.nodes.borrow();
        let mut known = BTreeMap::<_, BTreeSet<_>>::new();
        for (tag, site) in nodes.iter().filter_map(|(tag, node)| Some((*tag, node.site?))) {
            if let Some(versioned) = upwards(&nodes, tag).find(|node| !node.versions.is_empty()) {
                let place = (Some(sources.file(site.file).name.clone()), Some(site.line));
                known
                    .entry(place)
                    .or_default()
                    .extend(versioned.versions.iter().map(String::as_str));
            }
        }
        let default = BTreeSet::from([DEFAULT]);
        for endpoint in std::mem::take(endpoints) {
            let Some(route) =
                endpoint.address.http().filter(|route| route.path.as_str().contains(PLACEHOLDER))
            else {
                endpoints.push(endpoint);
                continue;
            };
            let fill = |version: &str| {
                PathTemplate::parse(&route.path.as_str().replace(PLACEHOLDER, version)).ok()
            };
            let versions = known.get(&(endpoint.file.clone(), endpoint.line)).unwrap_or(&default);
            for (version, path) in
                versions.iter().filter_map(|version| Some((version, fill(version)?)))
            {
                let other_paths =
                    long_form(version).and_then(|long| fill(&long)).into_iter().collect();
                let (address, routing) =
                    (Address::route(route.method, path), Routing::Conventional { other_paths });
                endpoints.push(Endpoint { address, routing, ..endpoint.clone() });
            }
        }
    }
}

/// A route or a group, then the groups above it.
fn upwards(nodes: &BTreeMap<usize, Node>, tag: usize) -> impl Iterator<Item = &Node> {
    std::iter::successors(nodes.get(&tag), |node| nodes.get(&node.parent?)).take(MAX_NESTING)
}
