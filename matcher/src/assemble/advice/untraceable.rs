//! Endpoints for which SkyWalking's agent makes no span, however often the tests call them.

use std::collections::BTreeSet;

use model::{Bias, Routing, Slug, Warning, counted, some_of};

use super::{Advice, Evidence};
use crate::{record::Plugins, resolve::Plugin, system::EndpointId};

/// The default of the agent's `agent.ignore_suffix`.
const IGNORED_SUFFIXES: [&str; 12] = [
    ".jpg", ".jpeg", ".js", ".css", ".png", ".bmp", ".gif", ".ico", ".mp3", ".mp4", ".html", ".svg",
];

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    let Evidence { system, counts, .. } = *evidence;
    let plugins = Plugins::of(evidence.recorded);
    let suffix = |id: EndpointId| {
        let path = system.endpoint(id).address.path();
        IGNORED_SUFFIXES.into_iter().find(|suffix| path.ends_with(suffix))
    };
    let is_functional = |id: EndpointId| {
        matches!(system.endpoint(id).routing, Routing::Functional { after_controllers: false, .. })
    };
    let has_spans = |id: &EndpointId| {
        let own = &counts.endpoints[*id];
        own.traffic.hits + own.turned_away() > 0 || !own.set_aside.is_empty()
    };

    let (mut by_suffix, mut functional) = (Vec::new(), Vec::new());
    for (service, indexed) in system.services.iter().enumerate() {
        let plugins = plugins.in_service(service);
        if plugins.is_empty() {
            continue;
        }
        let (seen, mut unseen): (Vec<_>, Vec<_>) = indexed.endpoints.clone().partition(has_spans);
        unseen.retain(|&id| {
            system.exclusions[id].is_none() && system.endpoint(id).address.http().is_some()
        });
        // One span of such an endpoint shows that the agent has been set to see them.
        let traced_suffixes: BTreeSet<_> = seen.iter().filter_map(|&id| suffix(id)).collect();
        let sees_functional = plugins.iter().any(|plugin| *plugin != Plugin::SpringMvc)
            || seen.iter().any(|&id| is_functional(id));
        for id in unseen {
            if suffix(id).is_some_and(|suffix| !traced_suffixes.contains(suffix)) {
                by_suffix.push(id);
            } else if is_functional(id) && !sees_functional {
                functional.push(id);
            }
        }
    }

    for (endpoints, cause, help) in [
        (
            by_suffix,
            "by default SkyWalking's agent ignores a path with such a suffix",
            "give the agents a suffix that no path has, or exclude these endpoints:\n\
             -Dskywalking.agent.ignore_suffix=.none",
        ),
        (
            functional,
            "SkyWalking's agent makes no span for a functional route of WebFlux without a plugin",
            "move the apm-spring-webflux plugin from the agent's optional-plugins to its plugins, \
             or exclude these endpoints",
        ),
    ] {
        if endpoints.is_empty() {
            continue;
        }
        let names: Vec<_> = endpoints.iter().map(|&id| system.endpoint(id).to_string()).collect();
        let message = format!(
            "{} may have been tested unseen, so the figure may be too low: {}; {cause}",
            counted(names.len(), "endpoint"),
            some_of(&names),
        );
        advice
            .warnings
            .push(Warning::new(Slug::UntraceableEndpoints, message, help).with_bias(Bias::Low));
        advice.untraceable.extend(endpoints);
    }
}
