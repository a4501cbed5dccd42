//! Which of the handlers that share an endpoint can have served a request.
//!
//! A span shows only some of a request: the query often, headers seldom, the body never. So each
//! condition is met, failed or unknown. A handler is ruled out if it fails one, or if a handler
//! that Spring would prefer is known to meet all of its own.

use model::{Method, Seen};

use super::{query, request::Request};
use crate::{
    resolve::resolution::ALL_HANDLERS,
    system::{Condition, EndpointId, HandlerConditions, ServiceId, System, Version},
};

impl System {
    /// A bit for each handler of `endpoint` that may have served `request`.
    pub(super) fn possible_handlers(
        &self,
        service: ServiceId,
        endpoint: EndpointId,
        request: &Request<'_>,
    ) -> u64 {
        let handlers = &self.conditions[endpoint];
        if handlers.is_empty() || handlers.len() > u64::BITS as usize {
            return ALL_HANDLERS;
        }
        let asked = self.version_asked_for(service, request);
        // Spring takes the highest version that is not above the request's, and refuses the
        // request if that one is fixed and lower.
        let versions = handlers.iter().filter_map(|handler| Some(handler.version?.0));
        let highest = versions.filter(|version| Some(*version) <= asked).max();
        let meets_version = |handler: &HandlerConditions| match (handler.version, asked) {
            (None, _) => Seen::Yes,
            (Some(_), None) => Seen::Unknown,
            (Some((own, is_open)), Some(asked)) => {
                certainly(Some(own) == highest && (is_open || own == asked))
            }
        };
        let verdicts: Vec<_> = handlers
            .iter()
            .map(|handler| all([meets(handler, request), meets_version(handler)]))
            .collect();
        let certain = handlers.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Seen::Yes);
        let to_beat = certain.map(|(handler, _)| priority(handler)).max();
        let is_possible = |position: &usize| {
            verdicts[*position] != Seen::No && Some(priority(&handlers[*position])) >= to_beat
        };
        (0..handlers.len()).filter(is_possible).fold(0, |bits, position| bits | 1 << position)
    }

    /// The API version that the request names, if its span shows that.
    fn version_asked_for(&self, service: ServiceId, request: &Request<'_>) -> Option<Version> {
        let indexed = &self.services[service];
        let versioning = indexed.service.api_versioning.as_ref()?;
        let in_path = || {
            let (inside, _) = indexed.routes.inside(request.path.as_ref()?);
            Version::parse(inside.get(versioning.path_segment?)?)
        };
        let in_header = || Version::parse(request.header(versioning.header.as_ref()?)?);
        let in_query = || {
            Version::parse(&query::value_of(request.query?, versioning.query_parameter.as_ref()?)?)
        };
        // Only a recorded query can show that a request named no version.
        let names_none = versioning.header.is_none() && request.query.is_some();
        let by_default = || Version::parse(versioning.default.as_ref().filter(|_| names_none)?);
        in_path().or_else(in_header).or_else(in_query).or_else(by_default)
    }
}

/// Of two handlers that both fit, Spring takes the one for which this is greater.
fn priority(handler: &HandlerConditions) -> impl Ord + use<> {
    let count = |conditions: &[Condition]| {
        let with_value = conditions
            .iter()
            .filter(|condition| condition.value.is_some() && !condition.is_negated);
        (conditions.len(), with_value.count())
    };
    let media_types = (!handler.consumes.is_empty(), !handler.produces.is_empty());
    (count(&handler.parameters), count(&handler.headers), media_types, handler.version.is_some())
}

fn meets(handler: &HandlerConditions, request: &Request<'_>) -> Seen {
    // A parameter that the query lacks may be a field of a form, in the body.
    let may_be_form = !matches!(request.method, Some(Method::Get | Method::Head | Method::Delete));
    let parameters = handler.parameters.iter().map(|condition| {
        match request.query.map(|query| query::value_of(query, &condition.name)) {
            // A recording made without the sources keeps a parameter's name and not its value.
            Some(Some(value)) if value.is_empty() && condition.value.is_some() => Seen::Unknown,
            Some(value) if value.is_some() || !may_be_form => holds(condition, value.as_deref()),
            _ => Seen::Unknown,
        }
    });
    let headers = handler.headers.iter().map(|condition| {
        request.header(&condition.name).map_or(Seen::Unknown, |value| holds(condition, Some(value)))
    });
    let consumes = has_media_type(&handler.consumes, request.header("content-type"));
    // Of several types that a client accepts, the order and the weights decide.
    let produces = match has_media_type(&handler.produces, request.header("accept")) {
        Seen::Yes if request.header("accept").is_some_and(|all| all.contains([',', '*'])) => {
            if handler.produces.is_empty() {
                Seen::Yes
            } else {
                Seen::Unknown
            }
        }
        verdict => verdict,
    };
    let other = if handler.has_other { Seen::Unknown } else { Seen::Yes };
    all(parameters.chain(headers).chain([consumes, produces, other]))
}

fn holds(condition: &Condition, value: Option<&str>) -> Seen {
    let is_met = match &condition.value {
        Some(wanted) => value == Some(wanted),
        None => value.is_some(),
    };
    certainly(is_met != condition.is_negated)
}

/// Whether a header lists one of the `wanted` media types. Either side may have wildcards.
fn has_media_type(wanted: &[String], header: Option<&str>) -> Seen {
    fn essence(media_type: &str) -> impl Iterator<Item = &str> {
        media_type.split(';').take(1).flat_map(|bare| bare.trim().split('/'))
    }
    let agree = |(a, b): (&str, &str)| {
        a.eq_ignore_ascii_case(b) || a.starts_with('*') || b.starts_with('*')
    };
    let is_wanted =
        |sent: &str| wanted.iter().any(|own| essence(own).zip(essence(sent)).all(agree));
    match header {
        _ if wanted.is_empty() => Seen::Yes,
        Some(header) => certainly(header.split(',').any(is_wanted)),
        None => Seen::Unknown,
    }
}

fn certainly(holds: bool) -> Seen {
    if holds { Seen::Yes } else { Seen::No }
}

fn all(verdicts: impl IntoIterator<Item = Seen>) -> Seen {
    verdicts.into_iter().fold(Seen::Yes, |so_far, next| match (so_far, next) {
        (Seen::No, _) | (_, Seen::No) => Seen::No,
        (Seen::Yes, Seen::Yes) => Seen::Yes,
        _ => Seen::Unknown,
    })
}
