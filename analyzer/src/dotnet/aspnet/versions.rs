//! API versions in paths. A route with `v{version:apiVersion}` is one endpoint for each version.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use model::{Address, Endpoint, PathTemplate, Routing};
use regex::{NoExpand, Regex};

use super::endpoints::Paths;
use crate::{
    code::{Site, Sources},
    eval::{Arguments, Invocation, Value},
    models::Reader,
};

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\{\w+:apiVersion\}").expect("the pattern is valid"));
/// What stands for the version in the path of a minimal API, until all of its versions are known.
const PLACEHOLDER: &str = "{requestedApiVersion}";
/// The version of whatever declares none.
const DEFAULT: &str = "1";
/// How many groups above a route are searched for its versions.
const MAX_NESTING: usize = 64;

/// The version that arguments such as `("2.0")`, `(2, 1)` or `(new ApiVersion(2))` name, without a
/// minor version of 0.
pub(super) fn of(reader: &mut Reader<'_>, arguments: &Arguments) -> Option<String> {
    let made =
        reader.symbol(arguments.positional.first()?).and_then(|symbol| symbol.arguments.clone());
    let given = &made.as_ref().unwrap_or(arguments).positional;
    let parts: Option<Vec<_>> = given.iter().take(2).map(|part| reader.known_text(part)).collect();
    let version = parts?.join(".");
    Some(version.strip_suffix(".0").unwrap_or(&version).to_owned())
        .filter(|version| !version.is_empty())
}

/// The paths of a template for each of its versions. Requests may write version 1 as `1.0` too.
pub(super) fn paths(template: &str, versions: &[String]) -> Vec<Paths> {
    if !VARIABLE.is_match(template) {
        return vec![Paths { main: template.to_owned(), others: Vec::new() }];
    }
    let fill = |version: &str| VARIABLE.replace_all(template, NoExpand(version)).into_owned();
    let versions =
        versions.iter().map(String::as_str).chain(versions.is_empty().then_some(DEFAULT));
    versions
        .map(|version| Paths {
            main: fill(version),
            others: long_form(version).iter().map(|long| fill(long)).collect(),
        })
        .collect()
}

fn long_form(version: &str) -> Option<String> {
    version.bytes().all(|byte| byte.is_ascii_digit()).then(|| format!("{version}.0"))
}

/// The versions that one program gives to its groups and routes, which are known by their tags.
#[derive(Default)]
pub(in crate::dotnet) struct GroupVersions {
    nodes: RefCell<BTreeMap<usize, Node>>,
    /// Whether the call that is being made has been seen already.
    is_passing_on: Cell<bool>,
}

#[derive(Default)]
struct Node {
    parent: Option<usize>,
    site: Option<Site>,
    versions: BTreeSet<String>,
    /// Whether `MapToApiVersion` chose the versions, which beats a set wherever in the chain it stands.
    is_narrowed: bool,
}

impl GroupVersions {
    pub(super) fn call(&self, reader: &mut Reader<'_>, call: &Invocation<'_>) -> Option<Value> {
        let receiver = call.receiver.as_ref().filter(|_| !self.is_passing_on.take())?;
        let tag = reader.tag(receiver)?;
        let versions = match call.name {
            "HasApiVersion" | "HasDeprecatedApiVersion" | "MapToApiVersion" => {
                of(reader, &call.arguments).into_iter().collect()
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
        if let Some(path) = arguments.positional.first_mut()
            && let Some(text) = reader.known_text(path).filter(|text| VARIABLE.is_match(text))
        {
            *path = VARIABLE.replace_all(&text, PLACEHOLDER).as_ref().into();
        }
        self.is_passing_on.set(true);
        let made = reader.call_method(receiver, call.name, arguments, call.site);
        self.is_passing_on.set(false);
        if let Some(tag) = reader.tag(&made).filter(|tag| *tag != parent) {
            self.nodes.borrow_mut().insert(
                tag,
                Node { parent: Some(parent), site: Some(call.site), ..Node::default() },
            );
        }
        made
    }

    /// Replaces each endpoint that has the placeholder by one for each of its versions, which are
    /// those of the nearest group that has any.
    pub(in crate::dotnet) fn fill_in(&self, sources: &Sources<'_>, endpoints: &mut Vec<Endpoint>) {
        let nodes = self.nodes.borrow();
        let mut known = BTreeMap::<_, BTreeSet<_>>::new();
        for (site, node) in nodes.values().filter_map(|node| Some((node.site?, node))) {
            let mut upwards = std::iter::successors(Some(node), |node| nodes.get(&node.parent?))
                .take(MAX_NESTING);
            if let Some(versioned) = upwards.find(|node| !node.versions.is_empty()) {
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
