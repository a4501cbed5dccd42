//! SkyWalking's endpoint relations: a row says that one endpoint called another in some minute.

use std::time::Duration;

use jiff::{civil::DateTime, tz::TimeZone};
use model::{Bias, Reason, Slug, Span, SpanId, SpanKind, SpanSink, TimeRange, TraceId, Warning};
use serde::Deserialize;

use super::{
    buckets::{DAYS, HOURS, minute_of, period_of},
    call_counts::CallCounts,
    ids::service_and_name,
};
use crate::formats::{
    Decoder, Format,
    json::{self, Flaw, Text},
};
use crate::{
    ReadOptions, Reading,
    conventions::{Attributes, SKYWALKING_COMPONENT},
};

pub(in crate::formats) const ROW: Format = Format {
    name: "SkyWalking endpoint relation",
    claims: |keys| keys.any(&["dest_endpoint", "source_endpoint"]),
    decode,
};

/// The component ids of HTTP clients. From 9.0 a call that is made on another thread
/// gives a row too, whose destination is the caller's own exit span and not an endpoint.
const CLIENT_COMPONENTS: [i64; 5] = [2, 11, 12, 13, 99];

#[derive(Deserialize)]
struct Stored<'a> {
    #[serde(borrow)]
    source_endpoint: Text<'a>,
    dest_endpoint: Text<'a>,
    #[serde(default, deserialize_with = "json::whole_number")]
    component_id: i64,
    #[serde(deserialize_with = "json::whole_number")]
    time_bucket: i64,
}

struct Row {
    identity: TraceId,
    caller: Option<String>,
    service: String,
    name: String,
    kind: SpanKind,
    /// The number of the plugin that recorded the call, if the row has it.
    component: Option<String>,
    minute: DateTime,
    zone: Option<TimeZone>,
}

fn decode(text: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
    let Stored { source_endpoint, dest_endpoint, component_id, time_bucket } = json::parse(text)?;
    if HOURS.contains(&time_bucket) || DAYS.contains(&time_bucket) {
        decoder.sink.set_aside(Reason::Rollup);
        return Ok(());
    }
    let minute = minute_of(time_bucket).ok_or_else(|| {
        Flaw::new(format!("`time_bucket` {time_bucket} is no minute, hour or day"))
    })?;
    let endpoint = |id: &str| {
        service_and_name(id).ok_or_else(|| Flaw::new(format!("{id:?} is not an endpoint id")))
    };
    let ((caller, _), (service, name)) = (endpoint(&source_endpoint)?, endpoint(&dest_endpoint)?);
    let is_exit = caller == service && CLIENT_COMPONENTS.contains(&component_id);
    let identity = format!("{time_bucket} {} {}", &*source_endpoint, &*dest_endpoint);
    decoder.held_back.rows.push(Row {
        identity: TraceId::parse(&identity),
        // `User` stands for every caller that has no agent.
        caller: (caller != "User").then_some(caller),
        service,
        name,
        kind: if is_exit { SpanKind::Internal } else { SpanKind::Server },
        component: (component_id != 0).then(|| component_id.to_string()),
        minute,
        zone: decoder.zone.clone(),
    });
    Ok(())
}

/// Rows of metrics, which mean nothing until all segments have been read.
#[derive(Default)]
pub(crate) struct HeldBack {
    rows: Vec<Row>,
    pub(super) saw_segments: bool,
    pub(super) calls: CallCounts,
}

impl HeldBack {
    pub(crate) fn merge(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.saw_segments |= other.saw_segments;
        self.calls.merge(other.calls);
    }

    /// A service that had too many distinct names, so that SkyWalking stopped recording them.
    fn abandoned(&self) -> Option<&str> {
        self.rows.iter().filter(|row| row.name == "_abandoned").map(|row| &*row.service).min()
    }

    /// Gives each row to `sink`. The zone in `options` is for rows whose store showed none.
    pub(crate) fn release(
        self,
        options: &ReadOptions,
        sink: &mut dyn SpanSink,
        reading: &mut Reading,
    ) {
        if self.saw_segments {
            self.calls.compare_with_spans(options, reading);
            self.rows.iter().for_each(|_| sink.set_aside(Reason::Rollup));
            return;
        }
        if !self.rows.is_empty() {
            reading.warnings.push(coarse_warning());
        }
        let zone = options.zone.as_ref();
        if zone.is_none() && self.rows.iter().any(|row| row.zone.is_none()) {
            reading.notices.push(Warning::new(
                Slug::TracesZoneAssumed,
                "SkyWalking's time buckets name no zone and no segment shows it; UTC is assumed",
                "if SkyWalking's server runs in another zone, give it with --traces-zone",
            ));
        }
        if let Some(service) = self.abandoned() {
            reading.warnings.push(
                Warning::new(
                    Slug::EndpointNamesAbandoned,
                    format!(
                        "SkyWalking stored calls to {service:?} as `_abandoned`, without a path"
                    ),
                    "keep segments in the store, or add endpoint grouping rules to SkyWalking",
                )
                .with_bias(Bias::Low),
            );
        }
        let utc = TimeZone::UTC;
        for row in &self.rows {
            let period = period_of(row.minute, row.zone.as_ref().or(zone).unwrap_or(&utc));
            let mut attributes = Attributes::new(options);
            attributes.add(SKYWALKING_COMPONENT, || row.component.as_deref().map(Into::into));
            let request = attributes.complete(Span {
                trace: row.identity,
                id: SpanId(1),
                service: &row.service,
                kind: row.kind,
                name: &row.name,
                start: period.map(|period| period.start),
                caller: row.caller.as_deref(),
                ..Span::default()
            });
            sink.tally(&request, period.map_or(Duration::ZERO, TimeRange::duration));
        }
    }
}

fn coarse_warning() -> Warning {
    let message = "there are no SkyWalking segments of the tests, so its endpoint relations were \
                   read; they hold only a name and a minute, so an endpoint whose name was cut or \
                   grouped is missed, and tests that share a minute cannot be told apart";
    let help = "report while the segments are kept: 3 days by default (SW_CORE_RECORD_DATA_TTL)";
    Warning::new(Slug::CoarseTraces, message, help).with_bias(Bias::Low)
}
