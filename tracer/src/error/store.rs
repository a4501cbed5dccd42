//! Why a store, or any other server, gave no complete answer.

use model::{Diagnostic, Slug};

/// Where to read the spans that SkyWalking has received from Zipkin's or OpenTelemetry's agents.
pub(crate) const ZIPKIN_API: &str = "give --traces the address of SkyWalking's Zipkin API, usually \
                                     http://HOST:9412/zipkin (SW_QUERY_ZIPKIN=default opens it)";

/// What went wrong with the server at `name`. It never holds a credential.
#[derive(Debug, thiserror::Error)]
#[error("{name} {}{detail}", .problem.words())]
pub struct StoreError {
    name: String,
    pub(crate) problem: Problem,
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    BadUrl,
    BadCredentials,
    BadAuthority,
    BadCertificate,
    Unreachable,
    Untrusted,
    Denied,
    Refused,
    Redirected,
    Unknown,
    Unsupported,
    ZipkinInSkyWalking,
    NoKnownIndex,
    SeveralPrefixes,
    Partial,
    /// A query API cannot give all that its storage holds, however often it is asked.
    PastApiLimit,
    Interrupted,
}

impl Problem {
    pub(crate) fn at(self, name: &str, detail: impl Into<String>) -> StoreError {
        StoreError { name: name.to_owned(), problem: self, detail: detail.into() }
    }

    fn words(self) -> &'static str {
        match self {
            Self::BadUrl => "is not a usable address: ",
            Self::BadCredentials => "cannot be sent these credentials: ",
            Self::BadAuthority => "is not a file of certificates: ",
            Self::BadCertificate => "is not a client certificate with its key: ",
            Self::ZipkinInSkyWalking => "holds only Zipkin's spans, in SkyWalking's own form, in ",
            Self::Unreachable => "cannot be reached: ",
            Self::Untrusted => "has a certificate that is not trusted: ",
            Self::Denied => "denied access: ",
            Self::Refused => "refused a request: ",
            Self::Redirected => "redirects to another host, ",
            Self::Unknown => "is not a known trace store: ",
            Self::Unsupported => "is not supported: ",
            Self::NoKnownIndex => "holds no index of traces ",
            Self::SeveralPrefixes => "holds the traces of several systems: ",
            Self::Partial | Self::PastApiLimit => "gave a partial answer: ",
            Self::Interrupted => "was not read to the end",
        }
    }
}

impl Diagnostic for StoreError {
    fn code(&self) -> Slug {
        match self.problem {
            Problem::BadUrl => Slug::BadStoreUrl,
            Problem::BadCredentials | Problem::BadCertificate => Slug::BadCredentials,
            Problem::BadAuthority => Slug::BadStoreCa,
            Problem::Unreachable => Slug::StoreUnreachable,
            Problem::Untrusted => Slug::StoreUntrusted,
            Problem::Denied => Slug::StoreDenied,
            Problem::Refused => Slug::StoreRefused,
            Problem::Redirected => Slug::StoreRedirected,
            Problem::Unknown => Slug::UnknownStore,
            Problem::Unsupported | Problem::ZipkinInSkyWalking => Slug::UnsupportedStore,
            Problem::NoKnownIndex => Slug::NoKnownIndex,
            Problem::SeveralPrefixes => Slug::SeveralIndexPrefixes,
            Problem::Partial | Problem::PastApiLimit | Problem::Interrupted => Slug::PartialAnswer,
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self.problem {
            Problem::BadUrl => {
                "write it as http://HOST:PORT or https://USER:PASSWORD@HOST:PORT, and \
                 percent-encode any / ? # in the password"
            }
            Problem::BadCredentials => "give each key, token or header's value alone, on one line",
            Problem::BadCertificate => {
                "give the certificate and its unencrypted private key in PEM form; `openssl pkcs12 \
                 -in FILE.p12 -noenc` converts a key store"
            }
            Problem::ZipkinInSkyWalking => ZIPKIN_API,
            Problem::PastApiLimit => {
                "running again will not help: give --traces the address of the Elasticsearch or \
                 OpenSearch behind it, which is read whole, or raise the server's limit"
            }
            Problem::BadAuthority => "give the authority's certificate in PEM form",
            Problem::Unreachable => {
                "check that the server is running, and the address's scheme, host and port"
            }
            Problem::Untrusted => {
                "give its authority's certificate with --store-ca or SSL_CERT_FILE, and use a host \
                 name that its own certificate holds"
            }
            Problem::Denied => {
                "put USER:PASSWORD@ in the address or, for a store, set SPANCOV_STORE_USER and \
                 SPANCOV_STORE_PASSWORD, SPANCOV_STORE_API_KEY or SPANCOV_STORE_TOKEN; a proxy may \
                 want SPANCOV_STORE_HEADERS, or a client certificate in SPANCOV_STORE_CERT"
            }
            Problem::Refused => "check the address, and the server's health and log",
            Problem::Redirected => {
                "if that is the right server, give its address; if it is a login page, give a token"
            }
            Problem::Unknown => {
                "give the base address of Elasticsearch or OpenSearch (usually port 9200), Jaeger \
                 (16686), Zipkin (9411), Tempo (3200) or SkyWalking (12800)"
            }
            Problem::Unsupported => {
                "give the address of the tracing backend's query API, or export the traces to files"
            }
            Problem::NoKnownIndex => {
                "check that Jaeger, SkyWalking, Zipkin or Data Prepper writes to this store, that \
                 this user may see its indices, and --index-prefix"
            }
            Problem::SeveralPrefixes => {
                "name the tested one with --index-prefix, or `index_prefixes` under \
                 [traces.store]; name several to read them together"
            }
            Problem::Partial => "check the store's health, limits and log, then run again",
            Problem::Interrupted => return None,
        };
        Some(help.to_owned())
    }
}
