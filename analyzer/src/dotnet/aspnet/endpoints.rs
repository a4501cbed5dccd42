//! Makes the endpoints of an action or a page.

use model::{Address, Endpoint, Handler, Method, PathSyntax, Routing};

use crate::{code::Site, models::Reader};

/// The templates by which requests reach one handler, in the syntax of ASP.NET.
pub(super) struct Paths {
    /// The one under which the endpoint is listed.
    pub(super) main: String,
    pub(super) others: Vec<String>,
}

/// A handler, with what its endpoints say about it.
#[derive(Default)]
pub(super) struct Target {
    pub(super) handler: Handler,
    /// The names of its attributes.
    pub(super) annotations: Vec<String>,
}

impl Target {
    pub(super) fn declare(
        &self,
        reader: &mut Reader<'_>,
        methods: &[Method],
        paths: &Paths,
        site: Site,
    ) {
        let route = match PathSyntax::AspNet.convert(&paths.main) {
            Ok(route) => route,
            Err(error) => {
                return reader.unresolved(site, format!("{error}; list it in an inventory file"));
            }
        };
        let others = paths.others.iter().filter_map(|other| PathSyntax::AspNet.convert(other).ok());
        let mut other_paths: Vec<_> =
            others.map(|other| other.path).filter(|other| *other != route.path).collect();
        other_paths.dedup();
        let routing = if other_paths.is_empty() {
            Routing::default()
        } else {
            Routing::Conventional { other_paths }
        };
        let mut handler = self.handler.clone();
        for parameter in &mut handler.parameters {
            if let Some(variable) = route
                .path
                .variables()
                .find(|variable| variable.eq_ignore_ascii_case(&parameter.name))
            {
                (parameter.location, parameter.name) =
                    (model::ParameterLocation::Path, variable.to_owned());
            }
        }
        let class = handler.class.rsplit('.').next().unwrap_or_default();
        let is_deprecated = self.annotations.iter().any(|name| name == "Obsolete");
        for &method in methods {
            let endpoint = Endpoint {
                file: Some(reader.sources.file(site.file).name.clone()),
                line: Some(site.line),
                handler: (!class.is_empty()).then(|| format!("{class}.{}", handler.method)),
                handlers: vec![handler.clone()],
                labels: is_deprecated.then(|| "deprecated".to_owned()).into_iter().collect(),
                annotations: self.annotations.clone(),
                routing: routing.clone(),
                ..Endpoint::at("", Address::route(method, route.path.clone()))
            };
            reader.host.inventory.endpoints.push(endpoint);
        }
    }
}
