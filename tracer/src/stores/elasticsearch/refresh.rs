//! How far a cluster lags, from what writes to its indices and how often they refresh.

use std::time::Duration;

use serde_json::Value;

use super::{Cluster, layout::Content};
use crate::stores::{Lag, Result, error::Problem};

impl Cluster<'_> {
    /// The lag of the slowest table that would be read.
    pub(in crate::stores) fn lag(&self, prefixes: &[String]) -> Result<Lag> {
        let tables = match self.tables(prefixes) {
            // A new store has no index until its first span.
            Err(error) if error.problem == Problem::NoKnownIndex => return Ok(Lag::USUAL),
            tables => tables?,
        };
        let mut slowest = Lag::USUAL;
        for table in tables.keys() {
            let is_skywalking = table.content == Content::Segments || table.content.is_relations();
            let usual = if is_skywalking { Lag::SKYWALKING } else { Lag::USUAL };
            let refresh = self.refresh_interval(&table.pattern)?.unwrap_or(usual.refresh);
            slowest = slowest.max(Lag { refresh, ..usual });
        }
        Ok(slowest)
    }

    /// The interval that is set on the newest of these indices, which is the one being written. A
    /// user who may only read documents is not shown it.
    pub(super) fn refresh_interval(&self, pattern: &str) -> Result<Option<Duration>> {
        // An index that has none of the named settings is left out, and each has its date.
        let path = format!("{pattern}/_settings/index.refresh_interval,index.creation_date");
        let Value::Object(indices) = self.http.get(&path, &[])?.value() else { return Ok(None) };
        // The names of a series end in a date or a padded number.
        let newest = indices.iter().max_by_key(|(name, _)| *name);
        let setting = newest.map(|(_, index)| &index["settings"]["index"]["refresh_interval"]);
        Ok(setting.and_then(Value::as_str).and_then(interval))
    }
}

/// Reads one of Elasticsearch's time values. With `-1` an index never refreshes by itself.
fn interval(text: &str) -> Option<Duration> {
    if text == "-1" {
        return Some(Duration::MAX);
    }
    model::parse_length(text)?.try_into().ok()
}
