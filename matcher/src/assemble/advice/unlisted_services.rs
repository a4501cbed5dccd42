//! Traced services that the inventory lacks: misnamed, gateways, infrastructure, or not scanned.

use std::collections::BTreeSet;

use model::{Address, Bias, Kind, Language, Reason, Slug, SpanKind, Warning, quoted, some_of};

use super::{
    Advice, Evidence, exclusions,
    fit::{self, Fit},
};
use crate::{
    count::UnlistedWay,
    record::Node,
    resolve::Resolution,
    system::{
        ServiceId,
        names::{ALIKE, likeness},
        table_header,
    },
};

/// Products that only pass requests on.
const PROXIES: [&str; 8] =
    ["zuul", "ingress", "nginx", "envoy", "traefik", "haproxy", "kong", "apisix"];

/// Products that a system runs beside its own services, and that nobody's tests are meant to cover.
const INFRASTRUCTURE: [&str; 15] = [
    "eureka",
    "consul",
    "nacos",
    "config-server",
    "configserver",
    "discovery-server",
    "discovery-service",
    "keycloak",
    "flagd",
    "zipkin",
    "jaeger",
    "otelcol",
    "otel-collector",
    "selenium",
    "wiremock",
];

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    let mut unscanned = Vec::new();
    for (position, source) in evidence.recorded.sources.iter().enumerate() {
        let counts = evidence.counts.sources[position];
        if counts.unlisted_requests == 0 {
            continue;
        }
        if let Some(reason) = explanation(evidence, advice, position) {
            advice.explained.insert(position, reason);
            continue;
        }
        let is_named_as_gateway =
            has_word(&source.name, &PROXIES) || has_word(&source.name, &["gateway"]);
        let twin = listed_twin(evidence, source.node, &source.name).filter(|(service, _)| {
            // A gateway's paths fit the services behind it, but it is none of them.
            let listed = &evidence.services[*service].service.name;
            !is_named_as_gateway || likeness(&source.name, listed) >= ALIKE
        });
        let sharing = services_sharing_name(evidence, source.node);
        if sharing.len() > 1 && !is_gateway(evidence, position) {
            advice.warnings.push(shared_name(evidence, &source.name, &sharing));
            advice.misconfigured.extend(sharing);
        } else if let Some((service, fit)) = twin {
            advice.misconfigured.insert(service);
            advice.warnings.push(alias(evidence, source.node, service, fit.as_ref()));
        } else if is_gateway(evidence, position) {
            advice.explained.insert(position, Reason::Gateway);
        } else {
            advice.unscanned.insert(position);
            unscanned.push(source.name.as_str());
        }
    }
    unscanned.sort_unstable();
    advice.warnings.extend(unscanned_services(&unscanned));
}

/// Why a service is rightly outside the inventory, where its name or the user says so.
fn explanation(evidence: &Evidence<'_>, advice: &mut Advice, source: usize) -> Option<Reason> {
    let name = &evidence.recorded.sources[source].name;
    let rules = &evidence.system.rules;
    let rule = rules.iter().position(|rule| rule.matches_traced(name, None, None));
    advice.used_rules.extend(rule);
    // The scan lists a service that it cannot read, and its files show its language.
    let mut unread =
        evidence.system.inventory.unresolved.iter().filter(|item| item.is_service(name));
    let is_left_out = unread
        .any(|item| !evidence.system.narrowing.takes(None, Language::of_file(&item.file)))
        || !served_kinds(evidence, source)
            .any(|kind| evidence.system.narrowing.takes(Some(kind), None));
    if rule.is_some()
        || is_left_out
        || advice.excluded_unresolved.iter().any(|excluded| excluded.item.is_service(name))
    {
        return Some(Reason::Excluded);
    }
    let is_listed_too =
        |service: &model::ServiceCoverage| likeness(name, &service.service.name) >= ALIKE;
    (has_word(name, &INFRASTRUCTURE) && !evidence.services.iter().any(is_listed_too))
        .then_some(Reason::Infrastructure)
}

/// The kinds of way in by which a traced service has spans.
fn served_kinds<'e>(
    evidence: &Evidence<'e>,
    source: usize,
) -> impl Iterator<Item = Kind> + use<'e> {
    let own = evidence.recorded.facts.iter().filter(move |facts| facts.source.index() == source);
    let served = own.filter(|facts| {
        !matches!(facts.kind, SpanKind::Client | SpanKind::Producer)
            && facts.resolved.resolution != Resolution::Miss(Reason::Infrastructure)
    });
    served.filter_map(|facts| facts.protocol.kind())
}

/// A gateway calls other services. `payment-gateway` may do that too, but matches requests to
/// routes of its own and does not pass them on as they came.
fn is_gateway(evidence: &Evidence<'_>, position: usize) -> bool {
    let (source, counts) =
        (&evidence.recorded.sources[position], evidence.counts.sources[position]);
    let is_mostly = |part: u64| 2 * part > counts.unlisted_requests;
    let is_named = has_word(&source.name, &PROXIES)
        || has_word(&source.name, &["gateway"]) && !is_mostly(counts.with_own_route);
    let calls_out = evidence.counts.graph.calls_out(source.node);
    calls_out && counts.unlisted_requests > 0 && (is_named || is_mostly(counts.forwarded))
}

/// Whether `name` holds one of `words` as a word's end: `consultations` is not Consul.
fn has_word(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase().replace('_', "-");
    let ends_word =
        |rest: &str| rest.starts_with("server") || !rest.starts_with(char::is_alphabetic);
    words.iter().any(|word| name.split(word).skip(1).any(ends_word))
}

fn unscanned_services(names: &[&str]) -> Option<Warning> {
    let help = format!(
        "give its endpoints with --source or --inventory, or take them from production's traces with \
         --reference-inventory. If it is a gateway, write gateway = true \
         under {}; if it is not yours to test, leave it out in spancov.toml:{}",
        table_header(names.first()?),
        exclusions(names.iter().map(|name| format!("service = {}", quoted(name))))?
    );
    let names: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    let message = format!(
        "tests reached services that the inventory lacks, so the total is short and the figure may \
         be too high: {}",
        some_of(&names)
    );
    Some(Warning::new(Slug::UnscannedService, message, help).with_bias(Bias::High))
}

/// The services without spans that each have an endpoint for a request that no other of them has.
/// Several such services trace under one name, as they do when none was given a name.
fn services_sharing_name(evidence: &Evidence<'_>, unlisted: Node) -> Vec<ServiceId> {
    let silent = (0..evidence.services.len()).filter(|&id| evidence.services[id].spans == 0);
    let silent: Vec<_> = silent.collect();
    let misses = evidence.misses(unlisted, |miss| !miss.not_found);
    let owners = misses.iter().filter_map(|missed| {
        let mut fitting = silent.iter().filter(|&&id| missed.fits(evidence.system, id));
        fitting.next().filter(|_| fitting.next().is_none()).copied()
    });
    let mut owners: Vec<_> = owners.collect();
    owners.sort_unstable();
    owners.dedup();
    owners
}

fn shared_name(evidence: &Evidence<'_>, traced: &str, services: &[ServiceId]) -> Warning {
    let name = |&id: &ServiceId| format!("`{}`", evidence.services[id].service.name);
    let message = format!(
        "the requests that are traced as `{traced}` fit several services ({}), and count for none, \
         so the figure is too low",
        some_of(&services.iter().map(name).collect::<Vec<_>>())
    );
    let help = "give each service its own name in its traces, as with OTEL_SERVICE_NAME";
    Warning::new(Slug::SharedServiceName, message, help).with_bias(Bias::Low)
}

/// The listed service that an unlisted one most likely is.
fn listed_twin(
    evidence: &Evidence<'_>,
    unlisted: Node,
    name: &str,
) -> Option<(ServiceId, Option<Fit>)> {
    let misses = evidence.misses(unlisted, |miss| !miss.not_found);
    let candidates = evidence.services.iter().enumerate().filter_map(|(id, service)| {
        let indexed = &evidence.system.services[id];
        let silent = service.spans == 0 && indexed.setup.deployed && indexed.setup.traced;
        if evidence.counts.graph.has_edge(unlisted, Node::Listed(id))
            || indexed.endpoints.is_empty()
        {
            return None;
        }
        let likeness = likeness(name, &service.service.name);
        let fit = fit::best(evidence.system, id, &misses, 0);
        let paths = fit.as_ref().map_or(0, |fit| fit.paths)
            + usize::from(shared_procedure(evidence, unlisted, id).is_some());
        // A service that is traced under its own name too takes more convincing.
        let convincing = match (silent, likeness >= ALIKE) {
            (true, alike) => paths > 0 || alike && misses.is_empty(),
            (false, true) => paths > 0,
            (false, false) => paths > 1 && paths == misses.len(),
        };
        convincing.then_some((paths, silent, likeness, id, fit))
    });
    let best = candidates.max_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)))?;
    Some((best.3, best.4))
}

/// An RPC method of a listed service that an unlisted one served.
fn shared_procedure<'e>(
    evidence: &Evidence<'e>,
    unlisted: Node,
    service: ServiceId,
) -> Option<&'e Address> {
    let Evidence { system, recorded, counts, .. } = *evidence;
    let served = counts.unlisted_ways.iter().filter_map(|&(node, way)| match way {
        UnlistedWay::Other(Kind::Rpc, way) if node == unlisted => Some(recorded.word(way.path)),
        _ => None,
    });
    let served: BTreeSet<_> = served.collect();
    let mut declared =
        system.services[service].endpoints.clone().map(|id| &system.endpoint(id).address);
    declared.find(|address| served.contains(address.path()))
}

/// If the two are one service the figure is too low, and if they are not the total is short.
fn alias(evidence: &Evidence<'_>, unlisted: Node, id: ServiceId, fit: Option<&Fit>) -> Warning {
    let indexed = &evidence.system.services[id];
    let (name, traced) = (&indexed.service.name, evidence.recorded.name(unlisted, evidence.system));
    let aliases = indexed.setup.aliases.iter().map(String::as_str).chain([traced]).map(quoted);
    let mut lines =
        vec![table_header(name), format!("aliases = [{}]", aliases.collect::<Vec<_>>().join(", "))];
    if let Some(fit) = fit.filter(|fit| !fit.prefix.is_empty())
        && fit.prefix != indexed.service.base_path
    {
        lines.push(format!("base_path = {}", quoted(&fit.prefix)));
    }
    let procedure = || shared_procedure(evidence, unlisted, id).map(Address::to_string);
    let sign = match fit.map(|fit| fit.example.clone()).or_else(procedure) {
        Some(example) => format!("its requests fit `{name}`, such as {example}"),
        None => format!("`{name}` has a similar name and sends no span"),
    };
    Warning::new(
        Slug::UnknownService,
        format!("the traced service `{traced}` is not in the inventory, but {sign}"),
        format!("if they are the same, add to spancov.toml:\n{}", lines.join("\n")),
    )
    .with_bias(Bias::Either)
}
