//! Elasticsearch and OpenSearch, as Jaeger, SkyWalking, Zipkin and Data Prepper fill them.

mod cluster;
mod layout;
mod refresh;
mod scroll;
mod skywalking;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use jiff::tz::TimeZone;
use model::{Time, TimeRange, some_of};
use serde_json::{Value, json};

use super::{GLANCE, Result, StoreFacts, error::Problem, fan_out::Drain};
use crate::{ReadOptions, workers::Origin};
pub(super) use cluster::{Cluster, describes_indices};
pub(super) use layout::is_index;
use layout::{Content, Table};

const ALL_TIME: TimeRange = TimeRange { start: Time::MIN, end: Time::MAX };

impl Cluster<'_> {
    pub(super) fn read(
        &self,
        options: &ReadOptions,
        drain: &mut Drain<'_, '_>,
        origins: &mut Vec<Arc<Origin>>,
    ) -> Result<StoreFacts> {
        let tables = self.tables(&options.store.index_prefixes)?;
        let given_zone = options.zone.clone().unwrap_or(TimeZone::UTC);
        let asked = match options.range {
            None if options.store.glance => {
                let held =
                    self.times_held(tables.keys().map(|table| (table, &given_zone)).take(1))?;
                held.map(|held| TimeRange { start: held.end.minus(GLANCE), end: Time::MAX })
            }
            range => range,
        };
        let range = asked.unwrap_or(ALL_TIME);

        let (mut filled, mut empty, mut records) = (Vec::new(), Vec::new(), 0);
        for (table, indices) in &tables {
            if let (Content::Segments, Some(tests)) = (table.content, options.store.tests)
                && self.has_only_relations(table, &tables, tests)?
            {
                continue;
            }
            let is_segments =
                |other: &&Table| other.content == Content::Segments && other.prefix == table.prefix;
            let shown_zone = match (table.content.is_relations(), tables.keys().find(is_segments)) {
                // Segments come first in `tables`, and count the same requests more finely.
                (true, Some(segments)) if filled.iter().any(|(table, _)| *table == segments) => {
                    continue;
                }
                (true, Some(segments)) => self.zone_of(segments, range)?,
                _ => None,
            };
            let zone = shown_zone.clone().unwrap_or_else(|| given_zone.clone());
            let (pattern, query) = (&table.pattern, &table.query(range, &zone));
            let census = &self.census(pattern, query)?;
            if census.total == 0 {
                empty.push((table, zone));
                continue;
            }
            let origin =
                Origin::new(format!("a reply of {} for {pattern}", self.http.name), shown_zone);
            let shards_per_index = census.shards / (*indices).max(census.indices.len() as u64);
            let page_size = table.page_size();
            scroll::Search { http: self.http, pattern, query, census, shards_per_index, page_size }
                .read(&origin, drain)?;
            origins.push(origin);
            records += census.total;
            filled.push((table, zone));
        }

        let mut refresh = None;
        for segments in tables.keys().filter(|table| table.content == Content::Segments) {
            if filled.iter().any(|(table, _)| *table == segments) {
                self.send_call_counts(segments, range, &options.store, drain)?;
                refresh = refresh.max(self.refresh_interval(&segments.pattern)?);
            } else if filled.is_empty() {
                self.refuse_zipkin_spans(segments, range)?;
            }
        }

        let read = if filled.is_empty() { empty } else { filled };
        let explained = read.iter().filter(|_| !options.store.is_peek);
        Ok(StoreFacts {
            name: self.http.name.clone(),
            product: self.product.clone(),
            layout: read.iter().map(|(table, _)| table.describe()).collect::<Vec<_>>().join("; "),
            asked,
            records,
            held: self.times_held(explained.map(|(table, zone)| (*table, zone)))?,
            refresh: refresh.filter(|interval| *interval != Duration::MAX),
            clock_offset: None,
        })
    }

    /// The tables to read, and how many indices each has. Reading two systems as one would credit
    /// the tests with the other's traffic, so the user must choose.
    fn tables(&self, prefixes: &[String]) -> Result<BTreeMap<Table, u64>> {
        let wanted: Vec<_> = prefixes.iter().map(|prefix| layout::bare(prefix)).collect();
        let indices = self.indices(&wanted)?;
        let mut tables = layout::tables(&indices, &wanted);
        let held: BTreeSet<_> = tables.keys().map(|table| table.prefix.clone()).collect();
        let choices = || {
            let lines =
                tables.keys().map(|table| format!("\n  {}: {}", table.prefix, table.describe()));
            lines.collect::<BTreeSet<_>>().into_iter().collect::<String>()
        };
        let fail = |problem, detail| Err(self.http.error(problem, detail));
        if tables.is_empty() {
            return match layout::foreign(&indices) {
                Some((layout, index)) => {
                    fail(Problem::Unsupported, format!("{index} has the layout of {layout}"))
                }
                None => fail(
                    Problem::NoKnownIndex,
                    format!("in a known layout\n  it holds {}", some_of(&indices)),
                ),
            };
        }
        if let Some(missing) = wanted.iter().find(|prefix| !held.contains(*prefix)) {
            return fail(
                Problem::NoKnownIndex,
                format!("with the prefix `{missing}`{}", choices()),
            );
        }
        if wanted.is_empty() && held.len() > 1 {
            let held: Vec<_> = held.into_iter().collect();
            return fail(Problem::SeveralPrefixes, format!("{}{}", held.join(", "), choices()));
        }
        tables.retain(|table, _| wanted.is_empty() || wanted.contains(&table.prefix));
        Ok(tables)
    }

    fn times_held<'t>(
        &self,
        tables: impl Iterator<Item = (&'t Table, &'t TimeZone)>,
    ) -> Result<Option<TimeRange>> {
        let mut ends = Vec::new();
        for (table, zone) in tables {
            for order in ["asc", "desc"] {
                let document = self.first(table, &table.query(ALL_TIME, zone), order)?;
                ends.extend(table.period(&document, zone));
            }
        }
        Ok(ends.into_iter().reduce(TimeRange::hull))
    }

    /// The times of the document that comes first in this `order` of time, or null.
    fn first(&self, table: &Table, query: &Value, order: &str) -> Result<Value> {
        let field = table.time_field();
        let body = json!({
            "query": query,
            "size": 1,
            "sort": [{ field: { "order": order, "unmapped_type": "long" } }],
            "_source": [field, "time_bucket"],
            "track_total_hits": false,
        });
        Ok(self.search(&table.pattern, &body)?["hits"]["hits"][0]["_source"].clone())
    }
}
