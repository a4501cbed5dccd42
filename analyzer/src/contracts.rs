//! Endpoints from documents: OpenAPI, AsyncAPI, `.proto` files, GraphQL schemas, the mappings of
//! Spring Boot's Actuator, and lists written by hand.
//!
//! [`Spec::read`] turns one document into endpoints. [`combine`] gives them to services, beside
//! whatever the sources declare. The readers of sources use [`protobuf`] and [`graphql`] too.

mod actuator;
mod align;
mod asyncapi;
mod combine;
mod error;
mod formats;
pub(crate) mod generator;
pub(crate) mod graphql;
mod list;
mod openapi;
mod owners;
pub(crate) mod protobuf;
mod references;
pub(crate) mod statuses;
#[cfg(test)]
mod tests;

use model::{Endpoint, Unresolved, Warning};

pub use combine::combine;
use error::Fault;
pub use error::SpecError;
use formats::Format;
pub use list::read_list;
use references::Documents;

use crate::nodes::Node;

/// Gives the text of a file or URL that a document refers to, or the reason why it cannot.
pub type Loader<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// What one document declares.
#[derive(Default)]
pub struct Spec {
    /// The service that it describes, if the user has said.
    pub service: Option<String>,
    /// Its path or URL, fit to be shown.
    source: String,
    /// What it calls its service.
    title: Option<String>,
    /// Whether it lists a running application's own mappings.
    is_live: bool,
    /// Its HTTP endpoints, whose paths must still be fitted to a service.
    pub(crate) operations: Vec<Operation>,
    /// Whether its format is one for other kinds of endpoint than HTTP.
    is_other_kind: bool,
    /// Its endpoints of other kinds, which have no service yet.
    endpoints: Vec<Endpoint>,
    /// Its part of a GraphQL schema.
    schema: Option<graphql::Schema>,
    pub(crate) unresolved: Vec<Unresolved>,
    notices: Vec<Warning>,
}

/// An endpoint that has no service yet.
pub(crate) struct Operation {
    /// What precedes its path in a URL.
    pub(crate) base: String,
    pub(crate) endpoint: Endpoint,
    tags: Vec<String>,
    /// Whether its path may lack a prefix.
    is_partial: bool,
}

impl Spec {
    /// Reads the text that was found at `location`, or gives `None` if it is no such document.
    pub fn read(location: &str, text: &str, load: Loader<'_>) -> Result<Option<Self>, SpecError> {
        let source = references::shown(location);
        let broken = |fault| SpecError { file: source.clone(), fault };
        let mut spec = Self { source: source.clone(), ..Self::default() };
        // The parsers count lines by `\n`, and a comment ends there.
        let plain_lines =
            || text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        match Format::of(&source, text) {
            None => return Ok(None),
            Some(Format::Protobuf) => {
                spec.is_other_kind = true;
                let services = protobuf::parse(&source, &plain_lines());
                spec.add_rpc_methods(&services.map_err(|error| broken(Fault::Proto(error)))?);
            }
            Some(Format::GraphQl) => {
                spec.is_other_kind = true;
                let schema = spec.schema.insert(graphql::Schema::default());
                schema
                    .add(&source, 1, &plain_lines())
                    .map_err(|error| broken(Fault::Schema(error)))?;
            }
            Some(Format::Tree) => {
                let root = Node::parse(text).map_err(|flaw| broken(flaw.into()))?;
                if let Some(version) = root.text_of("openapi").or(root.text_of("swagger")) {
                    if !matches!(version.split('.').next(), Some("2" | "3")) {
                        return Err(broken(Fault::Version("OpenAPI", version.to_owned())));
                    }
                    openapi::read(&mut spec, &Documents::new(location, root, load))?;
                } else if let Some(version) = root.text_of("asyncapi") {
                    spec.is_other_kind = true;
                    asyncapi::read(
                        &mut spec,
                        &Documents::new(location, root.clone(), load),
                        version,
                    )?;
                } else if root.get("contexts").is_some() {
                    actuator::read(&mut spec, &root, location).map_err(broken)?;
                } else {
                    return Ok(None);
                }
            }
        }
        Ok(Some(spec))
    }

    fn add_rpc_methods(&mut self, services: &[protobuf::ProtoService]) {
        for service in services.iter().filter(|service| {
            !protobuf::is_builtin(&service.wire_name()) || service.package.is_empty()
        }) {
            self.endpoints.extend(service.methods.iter().map(|method| Endpoint {
                file: Some(service.file.clone()),
                line: Some(method.line),
                labels: method.is_deprecated.then(|| "deprecated".to_owned()).into_iter().collect(),
                ..Endpoint::at("", service.address(method))
            }));
        }
    }

    /// A location without the parts of a URL that can hold secrets.
    pub fn shown(location: &str) -> String {
        references::shown(location)
    }
}

impl Operation {
    /// Its `operationId`, which is empty if it has none.
    pub(crate) fn id(&self) -> &str {
        self.endpoint.handlers.first().map_or("", |handler| &handler.method)
    }
}

/// `/a/b` for `a/b/`, and nothing for `/`.
fn base_path(text: &str) -> String {
    let segments = text.split('/').filter(|segment| !matches!(*segment, "" | "."));
    segments.flat_map(|segment| ["/", segment]).collect()
}
