//! What SkyWalking's indices hold beside its segments: relations, call counts and Zipkin's spans.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use model::{Time, TimeRange};
use serde_json::{Value, json};

use super::{
    ALL_TIME, Cluster,
    layout::{Content, Table},
};
use crate::{
    formats::{self, CALLS_METRIC},
    stores::{Result, StoreOptions, call_counts, error::Problem, fan_out::Drain},
};

impl Cluster<'_> {
    /// The server's zone as the segment nearest to `range` shows it, since summer time moves it.
    pub(super) fn zone_of(&self, segments: &Table, range: TimeRange) -> Result<Option<TimeZone>> {
        let (later, utc) = (TimeRange { end: Time::MAX, ..range }, &TimeZone::UTC);
        let segment = match self.first(segments, &segments.query(later, utc), "asc")? {
            Value::Null => self.first(segments, &segments.query(ALL_TIME, utc), "desc")?,
            segment => segment,
        };
        let times = segment["start_time"].as_i64().zip(segment["time_bucket"].as_i64());
        Ok(times.and_then(|(start, bucket)| formats::bucket_zone(Time::from_millis(start), bucket)))
    }

    /// Whether the minutes of the tests have relations and no segment. Segments expire first, and
    /// those that remain in the margin around the tests must not hide the relations.
    pub(super) fn has_only_relations(
        &self,
        segments: &Table,
        tables: &BTreeMap<Table, u64>,
        tests: TimeRange,
    ) -> Result<bool> {
        let minutes = call_counts::whole_minutes(tests);
        let has_any = |table: &Table, zone: &TimeZone| {
            Ok(self.census(&table.pattern, &table.query(minutes, zone))?.total > 0)
        };
        if has_any(segments, &TimeZone::UTC)? {
            return Ok(false);
        }
        // With no segment at all, there is none to skip.
        let Some(zone) = self.zone_of(segments, minutes)? else { return Ok(false) };
        for table in tables.keys().filter(|table| table.prefix == segments.prefix) {
            if table.content.is_relations() && has_any(table, &zone)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sends the workers the call counts that go with the segments in `read`.
    pub(super) fn send_call_counts(
        &self,
        segments: &Table,
        read: TimeRange,
        options: &StoreOptions,
        drain: &mut Drain<'_, '_>,
    ) -> Result<()> {
        let Some(minutes) = call_counts::minutes_to_compare(options, read, self.http.now()) else {
            return Ok(());
        };
        let Some(zone) = self.zone_of(segments, minutes)? else { return Ok(()) };
        let buckets = formats::minute_buckets(minutes, &zone);
        // Up to 8.4 the metric has indices of its own, whose rows do not name it.
        let unnamed = json!({ "bool": { "must_not": { "exists": { "field": "metric_table" } } } });
        let search = json!({
            "size": 10_000,
            "query": { "bool": { "filter": [
                { "range": { "time_bucket": { "gte": buckets.start(), "lte": buckets.end() } } },
                { "bool": { "should": [{ "term": { "metric_table": CALLS_METRIC } }, unnamed] } },
            ] } },
        });
        let indices =
            ["metrics-all", "metrics-cpm", CALLS_METRIC].map(|table| beside(segments, table));
        let reply = self.search(&indices.join(","), &search)?;
        let row = |hit: &Value| {
            let stored = &hit["_source"];
            let (bucket, calls) = (stored["time_bucket"].as_i64()?, stored["total"].as_u64()?);
            let is_count = stored["metric_table"].as_str().is_none_or(|name| name == CALLS_METRIC);
            is_count.then_some(call_counts::row(stored["entity_id"].as_str()?, bucket, calls))
        };
        let hits = reply["hits"]["hits"].as_array().into_iter().flatten();
        call_counts::send(&hits.filter_map(row).collect::<Vec<_>>(), zone, drain)
    }

    /// For a server that has nothing else in `range`: fails if it has stored Zipkin's spans there.
    /// It makes an index for segments even if it never gets one.
    pub(super) fn refuse_zipkin_spans(&self, segments: &Table, range: TimeRange) -> Result<()> {
        let [start, end] = [range.start, range.end].map(Time::millis);
        let query = json!({ "range": { "timestamp_millis": { "gte": start, "lte": end } } });
        match self.census(&beside(segments, "zipkin_span"), &query)?.indices.keys().next() {
            Some(index) => Err(self.http.error(Problem::ZipkinInSkyWalking, index)),
            None => Ok(()),
        }
    }
}

/// The pattern of another table in the namespace of `segments`.
fn beside(segments: &Table, table: &str) -> String {
    debug_assert_eq!(segments.content, Content::Segments);
    let namespace = segments.pattern.rsplit_once("segment-").map_or("", |(namespace, _)| namespace);
    format!("{namespace}{table}-2*")
}
