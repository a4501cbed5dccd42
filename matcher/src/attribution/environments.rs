//! Keeps apart the environments that send their spans to one store.
//!
//! If a service is traced in staging and in production, the requests of both would add up. Tags or
//! the run's id show in which one the tests ran. Without them there is no honest figure.

use std::collections::{BTreeMap, BTreeSet};

use model::{ENVIRONMENT_KEYS, Reason, Slug, SpanKind};

use super::{attributor::Attributor, owners::Owners, scope::Scope};
use crate::{
    error::Error,
    join::{self, Linked},
    record::{Node, RecordedSpans, SpanFacts, Traces},
    system::{ServiceId, System, names::namespace_in},
};

/// Stands for the namespace within a traced name.
const NAME_KEY: &str = "service.name";

/// For each entry of [`RecordedSpans::facts`], whether it is of another environment than the
/// tests'. Empty if none is.
#[derive(Default)]
pub(crate) struct OtherEnvironments(Vec<bool>);

/// A service, a key such as `k8s.namespace.name`, and the key's value.
type Place<'r> = (ServiceId, &'r str, &'r str);

/// What the requests that reached a place carry, from the least telling to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Untagged,
    Tag,
    RunId,
}

/// Where the user chose an environment, marks the listed services that never name one. They are
/// shared by all environments, and a request that stays among them must not be lost to the filter.
pub(crate) fn mark_shared_services(
    system: &System,
    scope: &Scope<'_>,
    recorded: &mut RecordedSpans,
) {
    let is_environment = |(key, _): &(String, String)| ENVIRONMENT_KEYS.contains(&key.as_str());
    if scope.filters.is_empty()
        || !scope.filters.iter().all(is_environment)
        || !recorded.facts.iter().any(|facts| facts.selected)
    {
        return;
    }
    let unfiltered = Scope::default();
    let placed =
        recorded.facts.iter().flat_map(|facts| places(system, recorded, &unfiltered, facts));
    let chosen = recorded.facts.iter().filter(|facts| facts.selected);
    let placed: BTreeSet<_> = (placed.map(|(service, ..)| Node::Listed(service)))
        .chain(chosen.map(|facts| recorded.node(facts.source)))
        .collect();
    for source in &mut recorded.sources {
        source.is_in_every_environment =
            matches!(source.node, Node::Listed(_)) && !placed.contains(&source.node);
    }
}

impl OtherEnvironments {
    pub(crate) fn find(
        system: &System,
        recorded: &RecordedSpans,
        traces: &Traces,
        scope: &Scope<'_>,
        attributor: &Attributor<'_>,
    ) -> Result<Self, Error> {
        let places_of = |facts| places(system, recorded, scope, facts);
        let mut values = BTreeMap::<_, BTreeSet<_>>::new();
        for (service, key, value) in recorded.facts.iter().flat_map(places_of) {
            values.entry((service, key)).or_default().insert(value);
        }
        values.retain(|_, values| values.len() > 1);
        if values.is_empty() || scope.anonymous {
            return Ok(Self::default());
        }

        let places: Vec<Vec<_>> = recorded.facts.iter().map(places_of).collect();
        let reached = reached(recorded, traces, attributor, &places)?;
        let mut others = BTreeSet::new();
        for (&(service, key), values) in &values {
            let own = own_values(service, key, values, &reached)
                .ok_or_else(|| mixed(system, recorded, service, key, values))?;
            others.extend(values.difference(&own).map(|&value| (service, key, value)));
        }
        Ok(Self(places.iter().map(|own| own.iter().any(|place| others.contains(place))).collect()))
    }

    /// Whether none of a request's spans is of another environment.
    pub(crate) fn admit<'t>(
        &self,
        mut spans: impl Iterator<Item = &'t Linked<'t>>,
    ) -> Result<(), Reason> {
        let is_other = !self.0.is_empty() && spans.any(|span| self.0[span.record.facts.index()]);
        if is_other { Err(Reason::Filtered) } else { Ok(()) }
    }
}

/// Where a listed service served a request, by each key that the user has not settled with `--where`.
fn places<'r>(
    system: &System,
    recorded: &'r RecordedSpans,
    scope: &Scope<'_>,
    facts: &SpanFacts,
) -> Vec<Place<'r>> {
    let source = &recorded.sources[facts.source.index()];
    let (Node::Listed(service), SpanKind::Server | SpanKind::Consumer) = (source.node, facts.kind)
    else {
        return Vec::new();
    };
    let in_name = namespace_in(&source.name, &system.services[service])
        .map(|namespace| (NAME_KEY, namespace));
    let attributes = facts.environment.iter().flatten().map(|&(key, id)| (key, recorded.word(id)));
    let is_settled = |key: &str| {
        let mut filtered = scope.filters.iter().map(|(filtered, _)| filtered);
        filtered
            .any(|filtered| filtered == key || key == NAME_KEY && filtered == "service.namespace")
    };
    let open = attributes.chain(in_name).filter(|(key, _)| !is_settled(key));
    open.map(|(key, value)| (service, key, value)).collect()
}

/// The places that requests which would count have reached, with the best that those carry.
fn reached<'r>(
    recorded: &RecordedSpans,
    traces: &Traces,
    attributor: &Attributor<'_>,
    places: &[Vec<Place<'r>>],
) -> Result<BTreeMap<Place<'r>, Evidence>, Error> {
    let start = || (vec![None; places.len()], Owners::default());
    let shares = join::each_trace(recorded, traces, start, |(best, owners), tree, entering| {
        for request in &entering.all {
            let evidence = match (attributor.choose(&request.marks, owners), request.marks.run) {
                (Err(_), _) => continue,
                (_, Some(_)) => Evidence::RunId,
                _ if owners.tagged => Evidence::Tag,
                _ => Evidence::Untagged,
            };
            for &position in entering.spans_of(request) {
                let best = &mut best[tree.spans[position].record.facts.index()];
                *best = Some(evidence).max(*best);
            }
        }
    })?;
    let mut reached = BTreeMap::new();
    for (places, evidence) in shares.iter().flat_map(|(best, _)| places.iter().zip(best)) {
        for (&place, &evidence) in
            places.iter().filter_map(|place| Some(place).zip(evidence.as_ref()))
        {
            let best = reached.entry(place).or_insert(evidence);
            *best = evidence.max(*best);
        }
    }
    Ok(reached)
}

/// Which of a service's `values` for `key` the tests ran against, if that can be told. What tagged
/// requests show of other services holds for one that they never reached.
fn own_values<'r>(
    service: ServiceId,
    key: &str,
    values: &BTreeSet<&'r str>,
    reached: &BTreeMap<Place<'r>, Evidence>,
) -> Option<BTreeSet<&'r str>> {
    let with = |least: Evidence, anywhere: bool| -> BTreeSet<_> {
        let places = reached.iter().filter(|&(&(other, other_key, value), &evidence)| {
            (anywhere || other == service)
                && other_key == key
                && values.contains(value)
                && evidence >= least
        });
        places.map(|(&(.., value), _)| value).collect()
    };
    let of_this_run = [false, true].map(|anywhere| with(Evidence::RunId, anywhere));
    if let Some(own) = of_this_run.into_iter().find(|own| !own.is_empty()) {
        return Some(own);
    }
    let weaker = [(Evidence::Tag, false), (Evidence::Tag, true), (Evidence::Untagged, false)];
    let own = weaker
        .into_iter()
        .map(|(least, anywhere)| with(least, anywhere))
        .find(|own| !own.is_empty());
    own.map_or_else(|| Some(values.clone()), |own| (own.len() == 1).then_some(own))
}

fn mixed(
    system: &System,
    recorded: &RecordedSpans,
    service: ServiceId,
    key: &str,
    values: &BTreeSet<&str>,
) -> Error {
    let indexed = &system.services[service];
    let line = |value: &&str| {
        let names = recorded.sources.iter().filter(|source| source.node == Node::Listed(service));
        let name = names
            .map(|source| &source.name)
            .filter(|name| namespace_in(name, indexed) == Some(value))
            .min();
        match name.filter(|_| key == NAME_KEY) {
            Some(name) => format!(
                "\n--where service.namespace={value}   for every service, or for this one alone \
                 --where 'service.name={name}'"
            ),
            None if value.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)) => {
                format!("\n--where '{key}={value}'")
            }
            None => format!("\n--where {key}={value}"),
        }
    };
    let message = format!(
        "`{}` served requests in several environments while the tests ran ({}), and no test id shows \
         which is yours; counting all would make the figure too high",
        indexed.service.name,
        model::some_of(&values.iter().collect::<Vec<_>>())
    );
    let lines: String = values.iter().take(5).map(line).collect();
    Error::new(Slug::SeveralEnvironments, message, format!("choose yours, with one of:{lines}"))
}
