//! Why a document cannot be read.

/// A document from which no honest list of endpoints can be had.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {fault}")]
pub struct SpecError {
    pub(super) file: String,
    pub(super) fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("broken {0}: {1}")]
    Syntax(&'static str, String),
    #[error("line {0} is nested too deeply")]
    TooDeep(u32),
    #[error("the aliases at line {0} expand to millions of values")]
    AliasBomb(u32),
    #[error("the reference `{1}` at line {0} leads back to itself")]
    Cycle(u32, String),
    #[error("OpenAPI {0} is not a known version")]
    Version(String),
    #[error("the server variable `{1}` at line {0} has no default")]
    Variable(u32, String),
    #[error("this answer of Actuator holds no mappings")]
    NoMappings,
}

impl model::Diagnostic for SpecError {
    fn code(&self) -> &'static str {
        "bad-api-document"
    }

    fn help(&self) -> Option<String> {
        let help = match self.fault {
            Fault::Syntax(..) => "mend that line, or export the document again",
            Fault::TooDeep(_) | Fault::AliasBomb(_) => "share parts of a document with `$ref`",
            Fault::Cycle(..) => "let the reference end at a definition",
            Fault::Version(_) => "convert the document to OpenAPI 2 or 3",
            Fault::Variable(..) => "give it a `default` under the server's `variables`",
            Fault::NoMappings => "give the answer of /actuator/mappings",
        };
        Some(help.to_owned())
    }
}
