//! Why a document cannot be read.

use model::Slug;

use super::{graphql::SchemaError, protobuf::ProtoError, references::MAX_CHAIN};
use crate::nodes::Flaw;

/// A document from which no honest list of endpoints can be had.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct SpecError {
    pub(super) file: String,
    pub(super) fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Text(#[from] Flaw),
    #[error("the reference `{1}` at line {0} leads back to itself")]
    Cycle(u32, String),
    #[error("the reference `{1}` at line {0} starts a chain of more than {MAX_CHAIN} references")]
    LongChain(u32, String),
    #[error("{0} {1} is not a known version")]
    Version(&'static str, String),
    #[error("broken Protocol Buffers at {0}")]
    Proto(ProtoError),
    #[error("broken GraphQL at {0}")]
    Schema(SchemaError),
    #[error("line {0} is no endpoint: {1}")]
    List(u32, String),
    #[error("the server variable `{1}` at line {0} has no default")]
    Variable(u32, String),
    #[error("the variables of the server at line {0} expand to more than 16 KiB")]
    LongServer(u32),
    #[error("this answer of Actuator holds no mappings")]
    NoMappings,
}

impl model::Diagnostic for SpecError {
    fn code(&self) -> Slug {
        Slug::BadApiDocument
    }

    fn help(&self) -> Option<String> {
        let help = match self.fault {
            Fault::Text(Flaw::Syntax(..)) => "fix that line, or export the document again",
            Fault::Text(_) => "share parts of a document with `$ref`",
            Fault::Cycle(..) => "let the reference end at a definition",
            Fault::LongChain(..) => "let the reference name the definition itself",
            Fault::Version("OpenAPI", _) => "convert the document to OpenAPI 2 or 3",
            Fault::Version(..) => "convert the document to AsyncAPI 2 or 3",
            Fault::Proto(_) | Fault::Schema(_) => "correct that line, or export the file again",
            Fault::List(..) => {
                "write each line as SERVICE METHOD PATH, such as `mail KAFKA orders.paid`"
            }
            Fault::Variable(..) => "give it a `default` under the server's `variables`",
            Fault::LongServer(_) => "give each variable a plain `default`",
            Fault::NoMappings => "give the answer of /actuator/mappings",
        };
        Some(help.to_owned())
    }
}
