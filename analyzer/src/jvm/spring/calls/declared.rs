//! Clients that are declared as interfaces: Feign's, and Spring's HTTP interfaces.

use std::collections::BTreeMap;

use model::Method;

use super::{
    super::{
        annotations::{self, FEIGN_CLIENT, Family, MAPPING, Merged},
        mapping::Mapping,
        packages,
    },
    call::Call,
    request::{Request, with_method},
    service::Service,
    value::{self, Kind, Value, text},
};
use crate::jvm::{
    Place,
    index::{FunctionId, Index, TypeId},
    syntax::{Expression, TypeKind},
};

const REQUEST_LINE: Family = &["feign.RequestLine"];
const GROUPS: Family = &["org.springframework.web.service.registry.ImportHttpServices"];
const TELLING: [&str; 8] = [
    "FeignClient",
    "RequestLine",
    "HttpExchange",
    "GetExchange",
    "PostExchange",
    "PutExchange",
    "PatchExchange",
    "DeleteExchange",
];

/// Each client, with the methods that send a request, inherited ones included.
pub(super) type Clients = BTreeMap<TypeId, Vec<FunctionId>>;

pub(super) fn find(index: &Index<'_>) -> Clients {
    let is_interface = |id: &TypeId| index.get(*id).kind == TypeKind::Interface;
    let telling = index.types_mentioning(&TELLING).into_iter().filter(is_interface);
    let mut clients = Clients::new();
    for id in telling.flat_map(|id| index.subtypes(id)).filter(is_interface) {
        let is_feign = annotations::on_type(index, id, FEIGN_CLIENT).is_some();
        let sends = |id: &FunctionId| {
            on_function(index, *id, REQUEST_LINE).is_some()
                || on_function(index, *id, MAPPING)
                    .is_some_and(|mapping| is_feign || mapping.name.ends_with("Exchange"))
        };
        let all = index.lineage(id).into_iter().flat_map(|owner| index.functions(owner));
        let methods: Vec<_> = all.filter(sends).collect();
        if !methods.is_empty() {
            clients.insert(id, methods);
        }
    }
    clients
}

fn on_function<'i>(index: &'i Index<'i>, id: FunctionId, family: Family) -> Option<Merged<'i>> {
    annotations::find(index, id.owner, &index.function(id).annotations, family)
}

impl Service<'_> {
    /// The requests of a call on an object of this type, if a declared client is one.
    pub(super) fn declared_requests(
        &mut self,
        id: TypeId,
        base: &str,
        call: &Call<'_>,
    ) -> Vec<Request> {
        let clients = &self.shared.declared;
        // A variable may have the type of the plain interface that the client extends.
        let is_below =
            |client: &&TypeId| self.can_see(**client) && self.index.lineage(**client).contains(&id);
        let own = clients.get_key_value(&id).map(|(client, _)| client);
        let is_plain =
            || self.index.get(id).kind == TypeKind::Interface && self.implementations(id) == [id];
        let client = own.or_else(|| clients.keys().find(is_below).filter(|_| is_plain()));
        let Some(&client) = client else { return Vec::new() };
        let mut named = clients[&client].clone();
        named.retain(|id| self.index.function(*id).name == call.name);
        let chosen = self.overloads(named, &call.arguments);
        self.called.extend(&chosen);
        chosen.into_iter().flat_map(|method| self.requests_of(client, method, base)).collect()
    }

    /// What a method of a client sends. `base` is the URL that its proxy was given.
    pub(super) fn requests_of(&self, client: TypeId, id: FunctionId, base: &str) -> Vec<Request> {
        let index = self.index;
        let first = |merged: &Merged<'_>, names: &[&str]| {
            let written = merged.descriptions(index, names).into_iter().next()?;
            let is_known = merged.texts(index, names).first().is_some_and(Result::is_ok);
            Some(if is_known {
                self.fill(&written)
            } else {
                self.default_of(merged, names).unwrap_or_else(|| value::hole(&written))
            })
            .filter(|text| !text.is_empty())
        };
        let (method, path, line) = if let Some(line) = on_function(index, id, REQUEST_LINE) {
            let written = first(&line, &["value"]).unwrap_or_default();
            let (method, path) = written.split_once(' ').unwrap_or((&written, ""));
            (method.to_owned(), path.trim().to_owned(), line.line)
        } else if let Some(mapping) = on_function(index, id, MAPPING) {
            let mut above = [client, id.owner].into_iter();
            let outer = above.find_map(|owner| annotations::on_type(index, owner, MAPPING));
            let class = outer.as_ref().map(|found| Mapping::read(index, found)).unwrap_or_default();
            let methods = Mapping::read(index, &mapping).methods_under(&class).unwrap_or_default();
            let method = methods.last().copied().filter(|method| *method != Method::Any);
            let paths =
                outer.iter().chain([&mapping]).filter_map(|mapping| first(mapping, &["path"]));
            (method.unwrap_or(Method::Get).to_string(), join(paths), mapping.line)
        } else {
            return Vec::new();
        };
        let base = match annotations::on_type(index, client, FEIGN_CLIENT) {
            Some(feign) => {
                let name = first(&feign, &["name", "value", "serviceId"]).unwrap_or_default();
                let key = format!("spring.cloud.openfeign.client.config.{name}.url");
                let url = first(&feign, &["url"]).or_else(|| self.property(&key));
                let host = feign_host(&name, url);
                join([host].into_iter().chain(first(&feign, &["path"])))
            }
            None => self.group_url(client).unwrap_or_else(|| base.to_owned()),
        };
        let place = Place { file: id.owner.file, line };
        Request::each(place, &[Value::new(Kind::Text, with_method(&method, &base))], &text(path))
    }

    /// The default of a placeholder whose key holds a constant that is not in the sources.
    fn default_of(&self, merged: &Merged<'_>, names: &[&str]) -> Option<String> {
        const UNKNOWN: &str = "\u{1}";
        let (scope, Expression::Sum(terms)) = merged.items(names).into_iter().next()? else {
            return None;
        };
        let terms = terms
            .iter()
            .map(|term| self.index.evaluate(scope, term).unwrap_or_else(|_| UNKNOWN.to_owned()));
        Some(self.fill(&terms.collect::<String>())).filter(|text| !text.contains(UNKNOWN))
    }

    /// Whether a request is that of a Feign client, in a service that does not turn Feign on.
    pub(super) fn is_of_idle_client(&self, request: &Request) -> bool {
        let index = self.index;
        let is_feign = |id| annotations::on_type(index, id, FEIGN_CLIENT).is_some();
        let is_visible = |file: &usize| self.classpath.contains(&index.source(*file).module);
        index.types_in(request.file).any(is_feign)
            && !index.files_mentioning(&["EnableFeignClients"]).iter().any(is_visible)
    }

    /// The base URL that the properties or a configurer give to the group of HTTP services that lists a client.
    fn group_url(&self, client: TypeId) -> Option<String> {
        let index = self.index;
        let importers = self.shared.importers.iter().filter(|id| self.can_see(**id));
        let mut imports = importers.flat_map(|&id| {
            index
                .get(id)
                .annotations
                .chunks(1)
                .filter_map(move |annotation| annotations::find(index, id, annotation, GROUPS))
        });
        let import = imports.find(|import| {
            let is_client = |(scope, item): &(TypeId, &Expression)| {
                matches!(item, Expression::Class(name) if index.resolve(*scope, name) == Some(client))
            };
            let holds_client = |(scope, item): &(TypeId, &Expression)| {
                let base = match item {
                    Expression::Class(name) => {
                        index.resolve(*scope, name).map(|id| index.unit(id.file).package.clone())
                    }
                    _ => index.evaluate(*scope, item).ok(),
                };
                base.is_some_and(|base| packages::holds(&base, &index.get(client).qualified_name))
            };
            import.items(&["types", "value"]).iter().any(is_client)
                || import.items(&["basePackages"]).iter().any(holds_client)
                || import.items(&["basePackageClasses"]).iter().any(holds_client)
        })?;
        let group = import.descriptions(index, &["group"]).pop().unwrap_or("default".to_owned());
        let url = self.property(&format!("spring.http.serviceclient.{group}.base-url"));
        let url = self.configured_group_url(&group).or(url);
        Some(url.unwrap_or_else(|| format!("http://{}", value::hole(&group))))
    }
}

/// A URL beats the name, which still hints at the service where the URL is unknown.
fn feign_host(name: &str, url: Option<String>) -> String {
    let host = match url {
        Some(url) if value::starts_with_hole(&url) => {
            let rest = &url[url.find('/').unwrap_or(url.len())..];
            value::hole(&format!("{} {name}", value::hint(&url))) + rest
        }
        Some(url) => url,
        None => name.to_owned(),
    };
    if host.contains("://") { host } else { format!("http://{host}") }
}

fn join(parts: impl Iterator<Item = String>) -> String {
    let joined =
        parts.reduce(|a, b| format!("{}/{}", a.trim_end_matches('/'), b.trim_start_matches('/')));
    joined.unwrap_or_default()
}
