//! Spans as the rows of a table.

mod cells;
pub(super) mod clickhouse;
mod columns;

use jiff::tz::TimeZone;
use model::{Link, Span, SpanId, SpanKind, TraceId};

pub(crate) use columns::Columns;
use columns::Role;

use super::{Decoder, json::Flaw, otel_document::is_error_status};
use crate::conventions::Attributes;

impl Columns {
    /// Decodes a row whose cells are each ended by a zero byte.
    pub(super) fn decode(&self, row: &str, decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
        // Text that was pasted from a page has spaces that do not break.
        let row = row.replace('\u{a0}', " ");
        let cells: Vec<_> = row.split_terminator('\0').map(str::trim).collect();
        self.decode_cells(&cells, decoder)
    }

    fn decode_cells(&self, cells: &[&str], decoder: &mut Decoder<'_>) -> Result<(), Flaw> {
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if cells.len() < self.needed() || filled > self.width {
            let (found, expected) = (model::counted(cells.len(), "cell"), self.width);
            return Err(Flaw::new(format!("this row has {found}, and the header {expected}")));
        }
        let get =
            |role| cells.get(self.position(role)?).copied().filter(|cell| !cells::is_null(cell));
        let service = get(Role::Service).or(get(Role::Pod).map(cells::service_of_pod));
        let service = service.ok_or_else(|| Flaw::new("this row names no service and no pod"))?;

        let packed =
            [get(Role::Attributes), get(Role::Resource)].map(|cell| cell.map(cells::attributes));
        let [own, resource] = packed.map(Option::transpose);
        let (own, resource) = (own?.unwrap_or_default(), resource?.unwrap_or_default());
        let events = get(Role::Events).map(cells::event_attributes).transpose()?;
        let mut attributes = Attributes::new(decoder.options);
        for (position, key) in &self.attributes {
            let cell = cells.get(*position).copied().filter(|cell| !cells::is_null(cell));
            attributes.add(key, || cell.map(Into::into));
        }
        for (key, value) in &own {
            attributes.add(key, || Some(value.into()));
        }
        for (key, value) in events.iter().flatten() {
            attributes.add_logged(key, || Some(value.into()));
        }
        for (key, value) in &resource {
            attributes.add_of_process(key, || Some(value.into()));
        }
        if let Some((traces, spans)) = get(Role::LinkedTraces).zip(get(Role::LinkedSpans)) {
            let ids = cells::ids(traces).zip(cells::ids(spans));
            attributes.links.extend(ids.filter_map(|(trace, span)| Link::parse(trace, span)));
        }

        let name = get(Role::Name).unwrap_or_default();
        let kind = match get(Role::Kind) {
            Some(kind) => cells::kind(kind)?,
            None if self.has_kind() || own.iter().any(|(key, _)| key == "span.kind") => {
                SpanKind::Internal
            }
            None => attributes.likely_kind(name),
        };
        let id = |role| get(role).map(cells::id).transpose();
        let zone = decoder.options.zone.as_ref();
        let start = get(Role::Start).map(|cell| match cells::time(cell, zone) {
            // ClickHouse prints a time in the session's zone, which is UTC on most servers.
            Err(_) if self.is_clickhouse && zone.is_none() => {
                decoder.remarks.has_assumed_zone = true;
                cells::time(cell, Some(&TimeZone::UTC))
            }
            start => start,
        });
        let outline = Span {
            trace: id(Role::Trace)?.map(TraceId::parse).unwrap_or_default(),
            id: id(Role::Span)?.map(SpanId::parse).unwrap_or_default(),
            parent: id(Role::Parent)?
                .filter(|&id| id != "root")
                .map(SpanId::parse)
                .filter(|id| id.0 != 0),
            service,
            kind,
            name,
            start: start.transpose()?,
            error: get(Role::Status).is_some_and(is_error_status),
            ..Span::default()
        };
        decoder.emit(&attributes, outline);
        Ok(())
    }
}
