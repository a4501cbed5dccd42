//! GraphQL root fields that tests may have reached without a span to show it.

use model::{Bias, Kind, Slug, Warning, counted, some_of};

use super::{Advice, Evidence};
use crate::record::Node;

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    let Evidence { system, recorded, counts, .. } = *evidence;
    let mut fields = Vec::new();
    for (position, (source, own)) in recorded.sources.iter().zip(&counts.sources).enumerate() {
        let Node::Listed(service) = source.node else { continue };
        let traces_graphql = || {
            let mut spans = recorded.facts.iter().filter(|facts| facts.source.index() == position);
            spans.any(|facts| facts.protocol.kind() == Some(Kind::GraphQl))
        };
        if own.has_unknown_fields || own.served_graphql && !traces_graphql() {
            fields.extend(system.services[service].endpoints.clone().filter(|&id| {
                system.endpoint(id).address.kind() == Kind::GraphQl
                    && system.exclusions[id].is_none()
                    && counts.endpoints[id].traffic.hits == 0
            }));
        }
    }
    fields.sort_unstable();
    fields.dedup();
    if fields.is_empty() {
        return;
    }
    let names: Vec<_> = fields.iter().map(|&id| system.endpoint(id).to_string()).collect();
    let message = format!(
        "the spans of some GraphQL requests do not show which root fields ran, so the figure may be \
         too low: tests may have reached {} unseen ({})",
        counted(names.len(), "field"),
        some_of(&names)
    );
    let help = "have the tracer make a span for each resolver. For OpenTelemetry's Java agent, start \
                the services with\nOTEL_INSTRUMENTATION_GRAPHQL_DATA_FETCHER_ENABLED=true";
    advice
        .warnings
        .push(Warning::new(Slug::UnknownGraphqlFields, message, help).with_bias(Bias::Low));
    advice.untraceable.extend(fields);
}
