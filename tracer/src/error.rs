//! Why traces could not be read.

pub(crate) mod store;

use std::io;

use model::{Diagnostic, Slug};

/// Why no honest set of spans can be given. No variant holds a credential.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("{name} {cause}")]
    UnknownFormat { name: String, cause: String },
    #[error("{name} is given with a service, but holds no line of an access log")]
    NoAccessLog { name: String },
    #[error("{name} is an archive, and not a trace file")]
    Archive { name: String },
    #[error("{name}, {place}: {cause}")]
    Broken { name: String, place: String, cause: String },
    #[error("{name} is damaged: {cause}")]
    Damaged { name: String, cause: String },
    #[error("{name} is cut off: {what} never ends")]
    CutOff { name: String, what: String },
    #[error("{name} is past a limit: {cause}")]
    OverLimit { name: String, cause: String },
    #[error("{name} is a partial answer: {cause}")]
    PartialFile { name: String, cause: String },
    #[error(transparent)]
    Store(#[from] store::StoreError),
}

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        match self {
            Self::Unreadable { .. } => Slug::UnreadableTraces,
            Self::UnknownFormat { .. } | Self::Archive { .. } | Self::NoAccessLog { .. } => {
                Slug::UnknownTraceFormat
            }
            Self::Broken { .. } | Self::Damaged { .. } => Slug::BrokenTraces,
            Self::OverLimit { .. } => Slug::TracesOverLimit,
            Self::CutOff { .. } => Slug::CutOffTraces,
            Self::PartialFile { .. } => Slug::PartialAnswer,
            Self::Store(error) => error.code(),
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Unreadable { .. } => {
                "check the path given to --traces; a store's address begins with http:// or https://"
            }
            Self::UnknownFormat { .. } => {
                "give OTLP, Jaeger, Zipkin or SkyWalking traces, a dump of their Elasticsearch \
                 indices, a CSV of spans, ClickHouse's table as CSV, TabSeparated or JSONEachRow, \
                 an access log as SERVICE=PATH, or a store's URL"
            }
            Self::NoAccessLog { .. } => {
                "a line needs a time in brackets, the request line in quotes and then the status, \
                 or the same as JSON; give traces without SERVICE="
            }
            Self::Archive { .. } => "unpack it, and give --traces the folder",
            Self::Broken { .. } => "fix or remove that record, or export the traces again",
            Self::OverLimit { .. } => {
                "if the file is sound, unpack it or export the traces in smaller records"
            }
            Self::CutOff { .. } | Self::Damaged { .. } => {
                "export or copy the traces again, and wait for that to finish"
            }
            Self::PartialFile { .. } => {
                "save every page of a complete answer and pass them together, or give --traces \
                 the store's URL"
            }
            Self::Store(error) => return error.help(),
        };
        Some(help.to_owned())
    }
}
