//! Zipkin's first model, in which annotations say who recorded a span and in which role.

use model::{Span, SpanKind};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Endpoint, ZipkinSpan, complete, service_of};
use crate::formats::{
    json::{self, Text},
    tagged::{self, Tagged},
};

#[derive(Deserialize)]
pub(super) struct Annotation<'a> {
    #[serde(default, deserialize_with = "json::whole_number")]
    timestamp: i64,
    #[serde(borrow, default)]
    value: Text<'a>,
    endpoint: Option<Endpoint<'a>>,
}

#[derive(Deserialize)]
pub(super) struct BinaryAnnotation<'a> {
    #[serde(borrow)]
    key: Text<'a>,
    value: Option<&'a RawValue>,
    endpoint: Option<Endpoint<'a>>,
}

/// The annotations that give a role, the most telling first.
const ROLES: [(&str, SpanKind); 6] = [
    ("sr", SpanKind::Server),
    ("ss", SpanKind::Server),
    ("mr", SpanKind::Consumer),
    ("cs", SpanKind::Client),
    ("cr", SpanKind::Client),
    ("ms", SpanKind::Producer),
];

impl ZipkinSpan<'_> {
    pub(super) fn is_v1(&self) -> bool {
        let names_endpoint =
            self.annotations.iter().flatten().any(|annotation| annotation.endpoint.is_some());
        self.local_endpoint.is_none() && (names_endpoint || self.binary_annotations.is_some())
    }

    /// A record that holds both halves of a call is the server's span, with the client as its
    /// caller. It keeps the client's tags after its own: Sleuth 1 wrote the path only there.
    pub(super) fn tagged_v1<'s>(&'s self, mut span: Span<'s>) -> Tagged<'s> {
        let annotations = self.annotations.as_deref().unwrap_or_default();
        let find = |value: &str| annotations.iter().find(|annotation| &*annotation.value == value);
        let (addresses, mut tags): (Vec<_>, Vec<_>) = (self.binary_annotations.iter().flatten())
            .partition(|tag| matches!(&*tag.key, "sa" | "ca" | "ma"));

        let role = ROLES.iter().find_map(|&(value, kind)| Some((find(value)?, kind)));
        let endpoints = (role.iter().map(|(annotation, _)| &annotation.endpoint))
            .chain(tags.iter().map(|tag| &tag.endpoint))
            .chain(annotations.iter().map(|annotation| &annotation.endpoint));
        let mut services = endpoints.filter_map(|endpoint| service_of(endpoint.as_ref()));
        span.service = services.next().unwrap_or(span.service);
        if let Some((annotation, kind)) = role {
            span.kind = kind;
            let (own, stated) = (tagged::time(annotation.timestamp), span.start);
            let is_end = matches!(&*annotation.value, "ss" | "cr");
            span.start = if is_end { stated.or(own) } else { own.or(stated) };
        }
        if matches!(span.kind, SpanKind::Server | SpanKind::Consumer) {
            span.caller = find("cs")
                .or(find("ms"))
                .and_then(|annotation| service_of(annotation.endpoint.as_ref()));
        }

        tags.sort_by_key(|tag| service_of(tag.endpoint.as_ref()) != Some(span.service));
        let tags = tags.iter().filter_map(|tag| Some((&*tag.key, json::text_of(tag.value?)?)));
        let server = addresses.iter().find(|address| &*address.key == "sa");
        let remote = server.and_then(|address| service_of(address.endpoint.as_ref()));
        complete(span, self.duration, remote, tags.collect())
    }
}
