//! Traced services that the inventory lacks: misnamed, gateways, or simply not scanned.

use model::{Tracing, Warning};

use super::{
    Advice, Evidence,
    fit::{self, Fit},
    quoted, table_header,
};
use crate::{
    books::Node,
    names::{ALIKE, likeness},
    system::ServiceId,
};

const GATEWAY_WORDS: &[&str] =
    &["gateway", "zuul", "ingress", "nginx", "envoy", "traefik", "haproxy", "kong", "apisix"];

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    let mut unscanned = Vec::new();
    for (position, source) in evidence.books.sources.iter().enumerate() {
        let counts = evidence.counts.sources[position];
        if counts.unknown_requests == 0 {
            continue;
        }
        let lower_case = source.name.to_lowercase();
        let named_as_gateway = GATEWAY_WORDS.iter().any(|word| lower_case.contains(word));
        let calls_out = evidence.counts.graph.neighbors(source.node).next().is_some();
        let twin = declared_twin(evidence, source.node, &source.name).filter(|(service, _)| {
            // A gateway's paths fit the services behind it, but it is none of them.
            let declared = &evidence.services[*service].service.name;
            !named_as_gateway || likeness(&source.name, declared) >= ALIKE
        });
        if let Some((service, fit)) = twin {
            advice.misnamed.insert(service);
            advice.warnings.push(alias(evidence, &source.name, service, fit.as_ref()));
        } else if calls_out && (named_as_gateway || 2 * counts.forwarded > counts.unknown_requests)
        {
            advice.gateways.insert(position);
        } else {
            unscanned.push(format!("`{}`", source.name));
        }
    }
    unscanned.sort();
    if !unscanned.is_empty() {
        advice.notices.push(Warning::new(
            "unscanned-service",
            format!(
                "tests reached services that are not in the inventory: {}",
                unscanned.join(", ")
            ),
            "they are in no figure; to count one, give its endpoints with --source or --inventory",
        ));
    }
}

/// The declared service that the stranger most likely is.
fn declared_twin(
    evidence: &Evidence<'_>,
    stranger: Node,
    name: &str,
) -> Option<(ServiceId, Option<Fit>)> {
    let misses = evidence.misses(stranger, |miss| !miss.not_found);
    let candidates = evidence.services.iter().enumerate().filter_map(|(id, service)| {
        let silent = service.tracing == Tracing::NoTracesSeen;
        if evidence.counts.graph.contains_edge(stranger, Node::Declared(id))
            || evidence.system.services[id].endpoints.is_empty()
        {
            return None;
        }
        let likeness = likeness(name, &service.service.name);
        let fit = fit::best(evidence.system, id, &misses, 0);
        let paths = fit.as_ref().map_or(0, |fit| fit.paths);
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

fn alias(evidence: &Evidence<'_>, traced: &str, id: ServiceId, fit: Option<&Fit>) -> Warning {
    let member = &evidence.system.services[id];
    let name = &member.service.name;
    let aliases = member.setup.aliases.iter().map(String::as_str).chain([traced]).map(quoted);
    let mut lines =
        vec![table_header(name), format!("aliases = [{}]", aliases.collect::<Vec<_>>().join(", "))];
    if let Some(fit) = fit.filter(|fit| !fit.prefix.is_empty())
        && fit.prefix != member.service.base_path
    {
        lines.push(format!("base_path = {}", quoted(&fit.prefix)));
    }
    let sign = match fit {
        Some(fit) => format!("its requests fit `{name}`, such as {}", fit.example),
        None => format!("`{name}` has a like name and sends no span"),
    };
    Warning::new(
        "unknown-service",
        format!("the traced service `{traced}` is not in the inventory, but {sign}"),
        format!("if they are the same, add to spancov.toml:\n{}", lines.join("\n")),
    )
}
