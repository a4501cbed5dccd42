//! The documents that wrap records, and what they say about being complete.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::json::{self, Flaw};
use crate::{Error, place::Place};

/// A kind of document that holds an array of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Envelope {
    /// An answer of Jaeger's query API, or an export from its UI.
    Jaeger,
    /// A reply of Elasticsearch or OpenSearch to a search or a scroll.
    Search,
    /// An OTLP request, or an answer of Jaeger's API v3 or of Tempo's first API.
    Otlp,
    /// An answer of Tempo's API v2.
    Tempo,
}

/// The keys that lead to each envelope's records.
const PATHS: &[(&[&str], Envelope)] = &[
    (&["data"], Envelope::Jaeger),
    (&["hits", "hits"], Envelope::Search),
    (&["resourceSpans"], Envelope::Otlp),
    (&["resource_spans"], Envelope::Otlp),
    (&["result", "resourceSpans"], Envelope::Otlp),
    (&["result", "resource_spans"], Envelope::Otlp),
    (&["batches"], Envelope::Otlp),
    (&["trace", "resourceSpans"], Envelope::Tempo),
    (&["trace", "batches"], Envelope::Tempo),
];

impl Envelope {
    /// The envelope whose records lie at or under `key` of the object at `parent`, and their path.
    pub(crate) fn through(parent: &[&str], key: &[u8]) -> Option<(&'static [&'static str], Self)> {
        PATHS.iter().copied().find(|(path, _)| {
            let rest = path.strip_prefix(parent).unwrap_or_default();
            rest.first().is_some_and(|next| next.as_bytes() == key)
        })
    }
}

/// One envelope that has been read to its end.
pub(crate) struct Page {
    pub(crate) envelope: Envelope,
    pub(crate) place: Place,
    /// The document without its records.
    pub(crate) rest: Vec<u8>,
    pub(crate) records: u64,
    /// A hash of a search's first hit, which tells a page from a copy of it.
    pub(crate) fingerprint: u64,
}

impl Page {
    /// Whether it bears on the answer being complete. Others need not be kept.
    pub(crate) fn has_news(&self) -> bool {
        self.envelope == Envelope::Search || !matches!(self.shortfall(), Ok(None))
    }

    /// Why the answer is not complete, if it says so.
    pub(crate) fn shortfall(&self) -> Result<Option<String>, Flaw> {
        match self.envelope {
            Envelope::Jaeger => self.jaeger_error(),
            Envelope::Search => Ok(SearchReply::parse(&self.rest)?.shortfall()),
            Envelope::Otlp => Ok(None),
            Envelope::Tempo => {
                let answer: Value = json::parse(&String::from_utf8_lossy(&self.rest))?;
                let is_partial = answer["status"] == "PARTIAL" || answer["status"] == 1;
                Ok(is_partial.then(|| format!("Tempo cut a trace short: {}", answer["message"])))
            }
        }
    }

    fn jaeger_error(&self) -> Result<Option<String>, Flaw> {
        #[derive(Deserialize)]
        struct Answer {
            errors: Option<Vec<Value>>,
            /// ClickHouse's format `JSON` has its rows in `data` too.
            exception: Option<String>,
        }
        let answer: Answer = json::parse(&String::from_utf8_lossy(&self.rest))?;
        if let Some(exception) = answer.exception {
            return Ok(Some(format!("ClickHouse reported {exception:?}")));
        }
        let first = answer.errors.unwrap_or_default().into_iter().next();
        // An answer to GraphQL that failed altogether has the same shape.
        Ok(first.map(|error| match error.get("message") {
            Some(message) => format!("the server reported {message}"),
            None => format!("Jaeger reported {}", error.get("msg").unwrap_or(&error)),
        }))
    }
}

/// A search reply without its hits.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct SearchReply {
    #[serde(rename = "_scroll_id")]
    pub(crate) scroll_id: Option<String>,
    timed_out: bool,
    terminated_early: bool,
    #[serde(rename = "_shards")]
    shards: Shards,
    #[serde(rename = "_clusters")]
    clusters: Clusters,
    hits: Hits,
    aggregations: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shards {
    total: u64,
    successful: Option<u64>,
    skipped: u64,
    failed: u64,
    failures: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Clusters {
    skipped: u64,
    partial: u64,
    failed: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hits {
    /// A number up to Elasticsearch 6, and then an object.
    total: Value,
}

impl SearchReply {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Flaw> {
        json::parse(&String::from_utf8_lossy(bytes))
    }

    /// How many documents the search found, on all its pages.
    pub(crate) fn total(&self) -> Option<u64> {
        self.hits.total.get("value").unwrap_or(&self.hits.total).as_u64()
    }

    fn is_exact_count(&self) -> bool {
        self.aggregations.is_some() && self.hits.total["relation"] == "eq"
    }

    /// Why the search did not see every document, if it says so.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let Shards { total, successful, skipped, failed, ref failures } = self.shards;
        // A shard that has no copy left is neither successful nor, in some versions, failed.
        let silent = successful.map_or(0, |ok| total.saturating_sub(ok).saturating_sub(skipped));
        let Clusters { skipped, partial, failed: lost } = self.clusters;
        if self.timed_out {
            Some("the search timed out".to_owned())
        } else if failed > 0 || silent > 0 {
            let reason = failures[0]["reason"].get("reason").map(|text| format!(" ({text})"));
            let failed = failed.max(silent);
            Some(format!("{failed} of {total} shards failed{}", reason.unwrap_or_default()))
        } else if skipped > 0 || partial > 0 || lost > 0 {
            Some("a remote cluster did not answer in full".to_owned())
        } else {
            // Scrolls in index order set this flag on complete pages too; their count is checked.
            // OpenSearch 3 sets it on a search that only counts, whose total is exact all the same.
            (self.terminated_early && self.scroll_id.is_none() && !self.is_exact_count())
                .then(|| "the search was ended early".to_owned())
        }
    }
}

/// Saved answers, of which the pages of one search may lie in several files.
#[derive(Default)]
pub(crate) struct SavedPages {
    /// Pages belong to one search if they give the same total, exact or as a lower bound.
    searches: BTreeMap<(u64, bool), Search>,
}

struct Search {
    first_file: String,
    /// The number of hits on each distinct page.
    pages: BTreeMap<u64, u64>,
}

impl SavedPages {
    pub(crate) fn add(&mut self, name: &str, page: &Page) -> Result<(), Error> {
        let broken = |flaw: Flaw| page.place.broken(name, flaw.cause);
        if page.envelope == Envelope::Search {
            let reply = SearchReply::parse(&page.rest).map_err(broken)?;
            if let Some(total) = reply.total() {
                let key = (total, reply.hits.total["relation"] == "gte");
                let new = || Search { first_file: name.to_owned(), pages: BTreeMap::new() };
                let search = self.searches.entry(key).or_insert_with(new);
                let held = search.pages.entry(page.fingerprint).or_default();
                *held = page.records.max(*held);
            }
        }
        let shortfall = page.shortfall().map_err(broken)?;
        shortfall.map_or(Ok(()), |cause| Err(Error::PartialFile { name: name.to_owned(), cause }))
    }

    /// Refuses a search of which pages are missing.
    pub(crate) fn check(self) -> Result<(), Error> {
        for ((total, or_more), Search { first_file, pages }) in self.searches {
            let held: u64 = pages.values().sum();
            // Where the store stopped counting, only a short page shows that the end was reached.
            let ended = !or_more || pages.values().min() < pages.values().max();
            if held < total || !ended {
                let more = if or_more { " or more" } else { "" };
                let cause = format!("the search found {total}{more} hits, and {held} were saved");
                return Err(Error::PartialFile { name: first_file, cause });
            }
        }
        Ok(())
    }
}
