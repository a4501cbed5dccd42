//! Spans that never arrived: lost on the way, or dropped by sampling.

use std::collections::BTreeMap;

use model::{Bias, Slug, Warning, counted, grouped, some_of};

use super::Evidence;
use crate::{
    record::Node,
    system::{ServiceId, table_header},
};

pub(super) fn lost(evidence: &Evidence<'_>) -> Option<Warning> {
    let loss = &evidence.counts.loss;
    let mut calls = loss.missing_server_spans();
    // A service that sends nothing at all has a warning of its own.
    calls.retain(|&id, _| {
        evidence.services[id].spans > 0 && evidence.system.services[id].setup.traced
    });
    let by_service = |counts: &BTreeMap<ServiceId, u64>| {
        let mut all: Vec<_> = counts.iter().collect();
        all.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let name = |(&id, count): (&ServiceId, &u64)| {
            format!("{count} in `{}`", evidence.services[id].service.name)
        };
        some_of(&all.into_iter().map(name).collect::<Vec<_>>())
    };
    let (missing, orphans): (u64, u64) = (calls.values().sum(), loss.orphans.values().sum());
    let signs = [
        (missing > 0).then(|| {
            let all = counted(missing + loss.complete_calls, "answered call");
            format!(
                "no server span came for {} of {all} ({})",
                grouped(missing),
                by_service(&calls)
            )
        }),
        (orphans > 0).then(|| {
            format!(
                "no parent came for {} ({})",
                counted(orphans, "span"),
                by_service(&loss.orphans)
            )
        }),
    ];
    let signs: Vec<_> = signs.into_iter().flatten().collect();
    let message =
        format!("spans are missing, so the figure may be too low: {}", signs.join(", and "));
    let help = "check that every instance has an agent, that all keep every trace and pass the same \
                trace headers on, and that no exporter or collector logs dropped spans";
    (!signs.is_empty())
        .then(|| Warning::new(Slug::MissingSpans, message, help).with_bias(Bias::Low))
}

/// A trace that was never begun leaves no gap in the spans, so only the configuration can tell.
pub(super) fn sampled(evidence: &Evidence<'_>) -> Option<Warning> {
    // An access log has every request, whatever the service's tracer keeps.
    let has_traces = evidence.recorded.facts.iter().any(|facts| facts.logged.is_none());
    let sampling = evidence.system.services.iter().enumerate().filter_map(|(id, indexed)| {
        let is_traced = has_traces && !evidence.recorded.is_logged(Node::Listed(id));
        (is_traced && indexed.setup.deployed && indexed.setup.sampled).then_some(indexed)
    });
    let settings = sampling
        .filter_map(|indexed| Some((&indexed.service.name, indexed.service.sampling.as_ref()?)));
    let settings: Vec<_> = settings.collect();
    let (first, setting) = settings.first()?;
    let names: Vec<_> = settings.iter().map(|(name, _)| format!("`{name}`")).collect();
    let message = format!(
        "by the sources, only a sample of the traces of {} is kept, so the figure may be too low: {setting}",
        some_of(&names)
    );
    let help = format!(
        "keep every trace where the tests run. If that is set there already, say so in \
         spancov.toml:\n{}\nsampled = false",
        table_header(first)
    );
    Some(Warning::new(Slug::SamplingConfigured, message, help).with_bias(Bias::Low))
}
