//! Proves sampling by SkyWalking's own counts.
//!
//! The server counts every call that it receives in the metric `service_cpm`, and only then
//! decides whether to keep the segment. So a minute with more counted calls than stored entry
//! spans has lost segments, and nothing in the spans that remain would show it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use jiff::{Timestamp, tz::TimeZone};
use model::{Bias, Slug, Span, Time, TimeRange, Warning, counted, some_of};
use serde::Deserialize;

use super::{
    buckets::bucket_period,
    ids::service_name,
    messages::{ENTRY, SpanObject},
};
use crate::{
    ReadOptions, Reading, StoreFacts,
    conventions::Attributes,
    formats::{
        Decoder, Format,
        json::{self, Flaw, Text},
    },
    reading::Lag,
};

/// The metric, as its rows and queries name it.
pub(crate) const CALLS_METRIC: &str = "service_cpm";

pub(in crate::formats) const ROW: Format = Format {
    name: "SkyWalking call count",
    claims: |keys| keys.has("metric_table") && keys.mention(CALLS_METRIC),
    decode,
};

const MINUTE_MS: i64 = 60_000;
/// For requests that end after their minute, and for a busy server.
const SLACK: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    metric_table: Text<'a>,
    entity_id: Text<'a>,
    #[serde(deserialize_with = "json::whole_number")]
    total: i64,
    #[serde(deserialize_with = "json::whole_number")]
    time_bucket: i64,
}

/// What the server counted for one service in one minute.
struct Count {
    service: String,
    bucket: i64,
    zone: Option<TimeZone>,
    calls: u64,
}

fn decode(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let Stored { metric_table, entity_id, total, time_bucket } = json::parse(text)?;
    let service = service_name(&entity_id).filter(|_| &*metric_table == CALLS_METRIC);
    decoder.held_back.calls.counts.push(Count {
        service: service.ok_or_else(|| Flaw::new("it is not the count of a service"))?,
        bucket: time_bucket,
        zone: decoder.zone.clone(),
        calls: total.try_into().unwrap_or(0),
    });
    Ok(())
}

/// The calls that the server counted, and those that the spans show.
#[derive(Default)]
pub(crate) struct CallCounts {
    counts: Vec<Count>,
    /// For each service, the calls in each minute since the epoch.
    shown: BTreeMap<String, BTreeMap<i64, u64>>,
    /// The zone of the server, where a stored segment has shown it.
    pub(super) zone: Option<TimeZone>,
}

impl CallCounts {
    /// Counts a span as the server does: an entry span is a call from each of its callers.
    pub(super) fn add(&mut self, service: &str, span: &SpanObject) {
        if span.span_type == ENTRY {
            let calls = span.refs.len().max(1) as u64;
            self.add_shown(service, span.start_time.div_euclid(MINUTE_MS), calls);
        }
    }

    fn add_shown(&mut self, service: &str, minute: i64, calls: u64) {
        match self.shown.get_mut(service) {
            Some(minutes) => *minutes.entry(minute).or_default() += calls,
            None => drop(self.shown.insert(service.to_owned(), [(minute, calls)].into())),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.counts.extend(other.counts);
        self.zone = self.zone.take().or(other.zone);
        for (service, minutes) in other.shown {
            for (minute, calls) in minutes {
                self.add_shown(&service, minute, calls);
            }
        }
    }

    /// Warns of the services whose counts exceed their spans. In a minute that is so recent that
    /// its spans may still come, that proves nothing yet, and is noted for the wait.
    pub(super) fn compare_with_spans(&self, options: &ReadOptions, reading: &mut Reading) {
        // Outside these minutes the segments may simply have expired, or not have been saved.
        let minutes = || self.shown.values().flat_map(BTreeMap::keys).copied();
        let (Some(first), Some(last)) = (minutes().min(), minutes().max()) else { return };
        let delay = reading.stores.iter().map(segments_delay).max().unwrap_or_default();
        let now = Time::from(Timestamp::now());

        let (mut services, mut missing) = (BTreeSet::new(), 0_u64);
        for count in self.counts.iter().filter(|count| is_selected(&count.service, options)) {
            let zone = [&count.zone, &self.zone, &options.zone].into_iter().flatten().next();
            // Rows of hours and days have no such period.
            let Some(period) = zone.and_then(|zone| bucket_period(count.bucket, zone)) else {
                continue;
            };
            let minute = period.start.millis().div_euclid(MINUTE_MS);
            let shown = self.shown.get(&count.service).and_then(|minutes| minutes.get(&minute));
            let shown = shown.copied().unwrap_or(0);
            if shown >= count.calls || !(first..=last).contains(&minute) {
                continue;
            }
            let doubt = TimeRange { end: period.end.plus(delay), ..period };
            if doubt.end > now {
                let earlier = reading.counts_ahead.filter(|other| other.start < doubt.start);
                reading.counts_ahead = earlier.or(Some(doubt));
            } else {
                services.insert(&*count.service);
                missing = missing.saturating_add(count.calls - shown);
            }
        }
        reading.warnings.extend((missing > 0).then(|| warning(missing, &Vec::from_iter(services))));
    }
}

/// How long after a minute, by our clock, this store shows all of its segments.
fn segments_delay(store: &StoreFacts) -> Duration {
    let usual = Lag::SKYWALKING_SEGMENTS;
    let lag = Lag { refresh: store.refresh.unwrap_or(usual.refresh), ..usual };
    let behind = store.clock_offset.filter(jiff::SignedDuration::is_negative).unwrap_or_default();
    lag.total().saturating_add(SLACK + behind.unsigned_abs())
}

/// Whether `--where` leaves this service in, as far as its name tells.
fn is_selected(service: &str, options: &ReadOptions) -> bool {
    let by_name =
        |(key, _): &&(String, String)| matches!(&**key, "service.name" | "service.namespace");
    let filters = options.filters.iter().filter(by_name).cloned().collect();
    let options = ReadOptions { filters, ..ReadOptions::default() };
    Attributes::new(&options).complete(Span { service, ..Span::default() }).selected
}

fn warning(missing: u64, services: &[&str]) -> Warning {
    let message = format!(
        "SkyWalking counted {} to {} for which it holds no span, so it samples or has lost \
         segments, and coverage is a lower bound",
        counted(missing, "call"),
        some_of(services),
    );
    let help = "keep every segment while the tests run: set `rate: 10000` in the server's \
                trace-sampling-policy-settings.yml; if it is, look for failed writes in its log";
    Warning::new(Slug::SampledTraces, message, help).with_bias(Bias::Low)
}
