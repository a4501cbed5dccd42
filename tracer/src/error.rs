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
    #[error("{name} gave a partial answer: {cause}")]
    PartialAnswer { name: String, cause: String },
    #[error("{name} is not a store's address: {cause}")]
    BadUrl { name: String, cause: String },
    #[error("cannot reach {name}: {cause}")]
    Unreachable { name: String, cause: String },
    #[error("{name} denied access: {cause}")]
    Denied { name: String, cause: String },
    #[error("{name} refused a request: {cause}")]
    Refused { name: String, cause: String },
    #[error("{name} redirects to another host, {target}")]
    Redirected { name: String, target: String },
    #[error("{name} does not answer like Elasticsearch or OpenSearch: {cause}")]
    UnknownStore { name: String, cause: String },
    #[error("{name} holds no index of Jaeger or SkyWalking\n  it holds {indices}")]
    NoKnownIndex { name: String, indices: String },
}

impl Diagnostic for Error {
    fn code(&self) -> &'static str {
        match self {
            Self::Unreadable { .. } => "unreadable-traces",
            Self::UnknownFormat { .. } => "unknown-trace-format",
            Self::Broken { .. } => "broken-traces",
            Self::CutOff { .. } => "cut-off-traces",
            Self::PartialFile { .. } | Self::PartialAnswer { .. } => "partial-answer",
            Self::BadUrl { .. } => "bad-store-url",
            Self::Unreachable { .. } => "store-unreachable",
            Self::Denied { .. } => "store-denied",
            Self::Refused { .. } => "store-refused",
            Self::Redirected { .. } => "store-redirected",
            Self::UnknownStore { .. } => "unknown-store",
            Self::NoKnownIndex { .. } => "no-known-index",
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
            Self::PartialAnswer { .. } | Self::Refused { .. } => {
                "check the store's health (GET /_cluster/health) and its log, then run again"
            }
            Self::BadUrl { .. } => {
                "write it as http://HOST:9200 or https://USER:PASSWORD@HOST:9200, and \
                 percent-encode any / ? # in the password"
            }
            Self::Unreachable { .. } => {
                "check that the store is running, and the address's scheme, host and port"
            }
            Self::Denied { .. } => {
                "give a user with the `read` and `view_index_metadata` rights, as in \
                 https://USER:PASSWORD@HOST:9200"
            }
            Self::Redirected { .. } => "if that host is the store, give its address to --traces",
            Self::UnknownStore { .. } => {
                "give the address of the store itself (usually port 9200), without an index name, \
                 and not that of a UI"
            }
            Self::NoKnownIndex { .. } => {
                "check that the tracing backend writes to this store, and that this user may see \
                 its indices (jaeger-span-*, sw_segment-*, sw_metrics-all-*)"
            }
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
