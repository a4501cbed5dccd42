//! Elasticsearch and OpenSearch, as Jaeger and SkyWalking fill them.

mod client;
mod layout;
mod scroll;

use jiff::tz::TimeZone;
use model::{Time, TimeRange, Warning};
use serde_json::{Value, json};

use super::Address;
use crate::{
    Error, Progress, ReadOptions, Reading,
    error::some_of,
    formats,
    workers::{Origin, Queue},
};
use client::Client;
use layout::{Content, Table};

const ALL_TIME: TimeRange = TimeRange { start: Time::MIN, end: Time::MAX };

pub(super) fn read(
    address: &Address,
    options: &ReadOptions,
    queue: &mut Queue<'_>,
    progress: &dyn Fn(Progress),
    reading: &mut Reading,
) -> Result<(), Error> {
    let name = &address.name;
    if address.url.path().split('/').any(layout::is_index) {
        let cause = "the address names an index".to_owned();
        return Err(Error::UnknownStore { name: name.clone(), cause });
    }
    let client = Client::new(address)?;
    let indices = client.indices()?;
    let tables = layout::tables(&indices);
    if tables.is_empty() {
        return Err(Error::NoKnownIndex { name: name.clone(), indices: some_of(&indices) });
    }

    let range = options.range.unwrap_or(ALL_TIME);
    let (mut filled, mut empty) = (Vec::<&Table>::new(), Vec::new());
    for table in &tables {
        let is_segments =
            |other: &&Table| other.content == Content::Segments && other.prefix == table.prefix;
        let shown_zone = match (table.content.is_relations(), tables.iter().find(is_segments)) {
            // Segments come first in `tables`, and count the same requests more finely.
            (true, Some(segments)) if filled.contains(&segments) => continue,
            (true, Some(segments)) => zone_of(&client, segments, range)?,
            _ => None,
        };
        let zone = shown_zone.clone().or(options.zone.clone()).unwrap_or(TimeZone::UTC);
        let origin = Origin::new(format!("a reply of {name} for {}", table.pattern()), shown_zone);
        let query = table.query(range, &zone);
        match scroll::read(&client, &table.pattern(), &query, &origin, queue, progress)? {
            0 => empty.push((table, zone)),
            _ => filled.push(table),
        }
    }

    if filled.len() > 1 {
        let patterns: Vec<_> = filled.iter().map(|table| table.pattern()).collect();
        reading.notices.push(Warning::new(
            "several-trace-indices",
            format!("{name}: read several sets of indices together: {}", some_of(&patterns)),
            "if they belong to different environments, connect as a user who sees only one",
        ));
    }
    if filled.is_empty() {
        for (table, zone) in empty {
            let held = times_held(&client, table, &zone)?;
            reading.available = reading.available.into_iter().chain(held).reduce(TimeRange::hull);
        }
    }
    Ok(())
}

/// The server's zone as the segment nearest to `range` shows it, since summer time moves it.
fn zone_of(client: &Client, segments: &Table, range: TimeRange) -> Result<Option<TimeZone>, Error> {
    let (later, utc) = (TimeRange { end: Time::MAX, ..range }, &TimeZone::UTC);
    let segment = match first(client, segments, &segments.query(later, utc), "asc")? {
        Value::Null => first(client, segments, &segments.query(ALL_TIME, utc), "desc")?,
        segment => segment,
    };
    let times = segment["start_time"].as_i64().zip(segment["time_bucket"].as_i64());
    Ok(times.and_then(|(start, bucket)| formats::bucket_zone(Time::from_millis(start), bucket)))
}

fn times_held(client: &Client, table: &Table, zone: &TimeZone) -> Result<Option<TimeRange>, Error> {
    let query = table.query(ALL_TIME, zone);
    let end = |order| Ok::<_, Error>(table.period(&first(client, table, &query, order)?, zone));
    Ok(end("asc")?.zip(end("desc")?).map(|(first, last)| first.hull(last)))
}

/// The times of the document that comes first in this `order` of time, or null.
fn first(client: &Client, table: &Table, query: &Value, order: &str) -> Result<Value, Error> {
    let field = table.time_field();
    let body = json!({
        "query": query,
        "size": 1,
        "sort": [{ field: { "order": order, "unmapped_type": "long" } }],
        "_source": [field, "time_bucket"],
    });
    Ok(client.search(&table.pattern(), &body)?["hits"]["hits"][0]["_source"].clone())
}
