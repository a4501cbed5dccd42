//! Why traces could not be read.

use std::io;

use model::Diagnostic;

/// Why no honest set of spans can be given. No variant holds a credential.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name} {cause}")]
    UnknownFormat { name: String, cause: String },
    #[error("{name}, line {line} (byte {byte}): {cause}")]
    Broken { name: String, line: u64, byte: u64, cause: String },
    #[error("{name} is cut off: the JSON that begins at line {line} (byte {byte}) never ends")]
    CutOff { name: String, line: u64, byte: u64 },
    #[error("{name} is a partial answer: {cause}")]
    PartialFile { name: String, cause: String },
    #[error(transparent)]
    Store(#[from] crate::StoreError),
}

impl Diagnostic for Error {
    fn code(&self) -> &'static str {
        match self {
            Self::Unreadable { .. } => "unreadable-traces",
            Self::UnknownFormat { .. } => "unknown-trace-format",
            Self::Broken { .. } => "broken-traces",
            Self::CutOff { .. } => "cut-off-traces",
            Self::PartialFile { .. } => "partial-answer",
            Self::Store(error) => error.code(),
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unreadable { .. } => {
                "check the path given to --traces; a store's address begins with http:// or https://"
            }
            Self::UnknownFormat { .. } => {
                "give Jaeger JSON, a saved Elasticsearch reply with Jaeger's or SkyWalking's \
                 documents, or the store's URL"
            }
            Self::Broken { .. } => "mend or remove that record, or export the traces again",
            Self::CutOff { .. } => "export or copy the traces again, and wait for that to finish",
            Self::PartialFile { .. } => {
                "save every page of a complete answer and pass them together, or give --traces \
                 the store's URL"
            }
            Self::Store(error) => return error.help(),
        };
        Some(help.to_owned())
    }
}

/// The first few of `names`, and how many more there are.
pub(crate) fn some_of<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 5;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        all => format!("{shown} and {} more", all - SHOWN),
    }
}
