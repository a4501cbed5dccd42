//! What a cluster is, which indices it has, and single searches. None needs a cluster privilege.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::layout;
use crate::{
    ReadOptions,
    formats::SearchReply,
    stores::{Result, error::Problem, http::Http},
};

pub(in crate::stores) struct Cluster<'a> {
    pub(super) http: &'a Http,
    pub(super) product: String,
}

/// What a search finds, before any of it is fetched.
pub(super) struct Census {
    pub(super) total: u64,
    pub(super) shards: u64,
    /// The documents in each index that has any.
    pub(super) indices: BTreeMap<String, u64>,
}

/// Whether a page is what a cluster shows at the address of an index, an alias or a data stream.
pub(in crate::stores) fn describes_indices(page: &Value) -> bool {
    let first = page.as_object().and_then(|indices| indices.values().next());
    first.is_some_and(|index| index["mappings"].is_object() && index["settings"].is_object())
}

impl<'a> Cluster<'a> {
    /// The cluster whose front page this is, if it is one.
    pub(in crate::stores) fn introduced(http: &'a Http, front: &Value) -> Result<Option<Self>> {
        let Some(version) = front["version"]["number"].as_str() else { return Ok(None) };
        let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
        let (name, known, supported) = match front["version"]["distribution"].as_str() {
            Some("opensearch") => ("OpenSearch", 1..=3, "1 to 3"),
            // Kibana's status page has a version too, and nothing of the rest.
            _ if front["cluster_name"].is_null() && front["tagline"].is_null() => return Ok(None),
            _ => ("Elasticsearch", 7..=9, "7 to 9"),
        };
        let product = format!("{name} {}", version.escape_debug());
        // OpenSearch can be set to call itself 7.10.2, for the sake of old clients.
        if version != "7.10.2" && !major.is_some_and(|major| known.contains(&major)) {
            let cause = format!("it is {product}, and spancov reads {name} {supported}");
            return Err(http.error(Problem::Unsupported, cause));
        }
        Ok(Some(Self { http, product }))
    }

    /// A cluster that hides its front page, which takes the `monitor` privilege to see.
    pub(in crate::stores) fn unnamed(
        http: &'a Http,
        options: &ReadOptions,
    ) -> Result<Option<Self>> {
        let cluster = Self { http, product: "Elasticsearch or OpenSearch".to_owned() };
        match cluster.indices(&options.store.index_prefixes) {
            Ok(_) => Ok(Some(cluster)),
            Err(error) if matches!(error.problem, Problem::Refused | Problem::Partial) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The names of the indices, with those of the data streams that may hold spans.
    pub(super) fn indices(&self, prefixes: &[String]) -> Result<Vec<String>> {
        let reply = self.http.get("_alias", &[])?;
        if reply.status == 403 {
            // A user with no right but to read some indices finds them by searching.
            let found = self.census(&layout::patterns(prefixes), &json!({ "match_all": {} }))?;
            return Ok(found.indices.into_keys().collect());
        }
        let listed: BTreeMap<String, Map<String, Value>> =
            self.http.parse(&self.http.accept(reply)?)?;
        let streams = format!("_resolve/index/{}", layout::DATA_STREAMS);
        let resolved = self.http.get(&streams, &[])?.value();
        let streams = resolved["data_streams"].as_array().into_iter().flatten();
        let hidden = streams.filter_map(|stream| stream["backing_indices"].as_array()).flatten();
        let hidden = hidden.filter_map(|index| index.as_str().map(str::to_owned));
        // OpenSearch lists a stream's indices among the others too.
        Ok(listed.into_keys().chain(hidden).collect::<BTreeSet<_>>().into_iter().collect())
    }

    pub(super) fn census(&self, indices: &str, query: &Value) -> Result<Census> {
        let by_index = json!({ "indices": { "terms": { "field": "_index", "size": 10_000 } } });
        let search =
            json!({ "query": query, "size": 0, "track_total_hits": true, "aggs": by_index });
        let reply = self.search(indices, &search)?;
        let total = &reply["hits"]["total"];
        let total = total.get("value").unwrap_or(total).as_u64();
        let buckets = reply["aggregations"]["indices"]["buckets"].as_array().into_iter().flatten();
        let count = |bucket: &Value| {
            Some((bucket["key"].as_str()?.to_owned(), bucket["doc_count"].as_u64()?))
        };
        Ok(Census {
            total: total
                .ok_or_else(|| self.http.error(Problem::Partial, "a reply has no total"))?,
            shards: reply["_shards"]["total"].as_u64().unwrap_or(1),
            indices: buckets.filter_map(count).collect(),
        })
    }

    pub(super) fn search(&self, indices: &str, search: &Value) -> Result<Value> {
        let reply = self.http.post(&search_path(indices), &[], search)?;
        let body = self.http.accept(reply)?;
        match SearchReply::parse(&body).ok().and_then(|reply| reply.shortfall()) {
            Some(cause) => Err(self.http.error(Problem::Partial, cause)),
            None => self.http.parse(&body),
        }
    }
}

/// The path of a search in these indices, whose names are parted by commas and may hold `*`.
pub(super) fn search_path(indices: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b',').remove(b'*');
    format!("{}/_search", utf8_percent_encode(indices, ESCAPED))
}
