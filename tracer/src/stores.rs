//! Reads spans from a running store, whose kind is told by asking it.
//!
//! `elasticsearch` scrolls through indices, and `query` sweeps the capped search of a tracing
//! backend. Both make their requests through `http`, on the threads of `fan_out`.

mod access;
mod call_counts;
mod elasticsearch;
mod fan_out;
mod http;
mod interrupt;
mod query;

use std::{
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

pub use access::{Credentials, Headers};

use crate::error::store::{self as error, Problem, StoreError};
use crate::reading::{Lag, StoreFacts, StoreTiming};
use crate::{
    Error, Progress, ReadOptions, Reading,
    workers::{Origin, Queue},
};
use fan_out::Drain;
use http::Http;

type Result<T, E = StoreError> = std::result::Result<T, E>;

/// How much is read to check a set-up, where no tests say when.
const GLANCE: std::time::Duration = std::time::Duration::from_secs(3600);

/// How to get into the stores, and which part of them to read.
#[derive(Clone, Debug, Default)]
pub struct StoreOptions {
    /// For every store whose address holds none.
    pub credentials: Option<Credentials>,
    /// A PEM file of further certificate authorities to trust.
    pub authority: Option<PathBuf>,
    /// Further headers for every request.
    pub headers: Headers,
    /// The PEM files that together hold a client certificate and its private key.
    pub certificate: Vec<PathBuf>,
    /// Sent as `X-Scope-OrgID` for Tempo, and as `X-Tenant` for Jaeger.
    pub tenant: Option<String>,
    /// The sets of indices to read. None is needed where a store holds only one.
    pub index_prefixes: Vec<String>,
    /// Without a range, read only the latest hour: enough to check a set-up.
    pub glance: bool,
    /// The time of the tests, without the margin that is read around them.
    pub tests: Option<model::TimeRange>,
    /// Leave out the searches that only explain a result.
    pub is_peek: bool,
    /// Once it is set, the reading releases what it holds in the store and fails.
    pub stop: Arc<AtomicBool>,
}

/// The text at `url`, got with the same care for credentials and redirects as a store's answers.
pub fn fetch(url: &str) -> Result<String, Error> {
    let http = Http::new(url, &StoreOptions::default())?;
    let body = http.accept(http.send(&reqwest::Method::GET, &http.base, None)?)?;
    Ok(String::from_utf8_lossy(&body).into_owned())
}

/// Asks the store at `url` what it is and how it is set, to tell how far it lags.
pub fn store_timing(url: &str, options: &ReadOptions) -> Result<StoreTiming, Error> {
    let http = Http::new(url, &options.store)?;
    let lag = match identify(&http, options)? {
        Store::Cluster(cluster) => cluster.lag(&options.store.index_prefixes)?,
        Store::Api(api) => api.lag(),
    };
    Ok(StoreTiming { name: http.name.clone(), lag, clock_offset: http.clock_offset() })
}

/// The searches of a store whose records have gone to the workers.
pub(crate) struct Searches {
    store: String,
    origins: Vec<Arc<Origin>>,
}

impl Searches {
    /// Once the workers have ended: refuses hits that were searched as spans and hold none.
    pub(crate) fn check_complete(&self) -> Result<()> {
        let lost: u64 = self.origins.iter().map(|origin| origin.findings().other_documents).sum();
        if lost == 0 {
            return Ok(());
        }
        let detail = format!(
            "the `_source` of {} holds no span; a mapping or a role may hide its fields",
            model::counted(lost, "hit")
        );
        Err(Problem::Partial.at(&self.store, detail))
    }
}

/// Sends the store's records in `options.range` to the workers.
pub(crate) fn read(
    url: &str,
    options: &ReadOptions,
    queue: &mut Queue<'_>,
    progress: &dyn Fn(Progress),
    reading: &mut Reading,
) -> Result<Searches, Error> {
    let http = Http::new(url, &options.store)?;
    let mut origins = Vec::new();
    let drain = &mut Drain { queue, progress };
    let mut facts = match identify(&http, options)? {
        Store::Cluster(cluster) => cluster.read(options, drain, &mut origins)?,
        Store::Api(api) => query::read(&http, &*api, options, drain, &mut reading.notices)?,
    };
    facts.clock_offset = facts.clock_offset.or(http.clock_offset());
    if facts.records == 0 {
        let held = reading.available.into_iter().chain(facts.held);
        reading.available = held.reduce(model::TimeRange::hull);
    }
    reading.stores.push(facts);
    Ok(Searches { store: http.name.clone(), origins })
}

enum Store<'a> {
    Cluster(elasticsearch::Cluster<'a>),
    Api(Box<dyn query::Api + 'a>),
}

/// Asks for something that only one kind of store answers, kind by kind.
fn identify<'a>(http: &'a Http, options: &ReadOptions) -> Result<Store<'a>> {
    let names_index = || Err(http.error(Problem::Unknown, "the address names an index"));
    if http.base.path().split('/').any(elasticsearch::is_index) {
        return names_index();
    }
    let front = http.get("", &[])?;
    if elasticsearch::describes_indices(&front.value()) {
        return names_index();
    }
    if let Some(cluster) = elasticsearch::Cluster::introduced(http, &front.value())? {
        return Ok(Store::Cluster(cluster));
    }
    if let Some(api) = query::identify(http, options)? {
        return Ok(Store::Api(api));
    }
    if let Some(cluster) = elasticsearch::Cluster::unnamed(http, options)? {
        return Ok(Store::Cluster(cluster));
    }
    // A denial or a failure at the front page explains more than our list of stores would.
    if front.is_denial() || matches!(front.status, 429 | 500..) {
        http.accept(front)?;
    }
    let known = "it answers like none of Elasticsearch, OpenSearch, Jaeger, Zipkin, Tempo and \
                 SkyWalking";
    Err(http.error(Problem::Unknown, known))
}
