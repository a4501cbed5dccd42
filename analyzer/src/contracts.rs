//! Endpoints from documents: OpenAPI, and the mappings of Spring Boot's Actuator.
//!
//! [`Spec::read`] turns one document into operations. [`combine`] gives them to services, beside
//! whatever the sources declare.

mod actuator;
mod align;
mod combine;
mod error;
pub(crate) mod generator;
mod openapi;
mod references;
#[cfg(test)]
mod tests;

use model::{Endpoint, Unresolved, Warning};

pub use combine::combine;
use error::Fault;
pub use error::SpecError;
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
    pub(crate) operations: Vec<Operation>,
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
        if !["openapi", "swagger", "\"contexts\""].iter().any(|word| text.contains(word)) {
            return Ok(None);
        }
        let root = Node::parse(text).map_err(|flaw| broken(flaw.into()))?;
        let mut spec = Self { source: source.clone(), ..Self::default() };
        if let Some(version) = root.text_of("openapi").or(root.text_of("swagger")) {
            if !matches!(version.split('.').next(), Some("2" | "3")) {
                return Err(broken(Fault::Version(version.to_owned())));
            }
            openapi::read(&mut spec, &Documents::new(location, root, load))?;
        } else if root.get("contexts").is_some() {
            actuator::read(&mut spec, &root, location).map_err(broken)?;
        } else {
            return Ok(None);
        }
        Ok(Some(spec))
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
