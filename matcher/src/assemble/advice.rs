//! Finds what puts the figure in doubt, and says how to fix it.
//!
//! A mistake in the set-up must not read as low coverage, nor a short total as high coverage.

mod access_logs;
mod clocks;
mod fit;
mod graphql;
mod missing_spans;
mod services;
mod short_total;
mod unlisted_services;
mod untraceable;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Bias, ExcludedUnresolved, Reason, ServiceCoverage, Slug, Unresolved, Warning, counted, some_of,
};

use crate::{
    attribution::{Attributor, Scope},
    count::Counts,
    record::RecordedSpans,
    system::{EndpointId, ServiceId, System},
};

/// What the advice rests on.
pub(super) struct Evidence<'a> {
    pub(super) system: &'a System,
    pub(super) recorded: &'a RecordedSpans,
    pub(super) scope: &'a Scope<'a>,
    pub(super) attributor: &'a Attributor<'a>,
    pub(super) counts: &'a Counts,
    pub(super) services: &'a [ServiceCoverage],
}

#[derive(Default)]
pub(super) struct Advice {
    pub(super) warnings: Vec<Warning>,
    pub(super) notices: Vec<Warning>,
    /// The scan's unresolved items that still stand, and those that an exclusion takes.
    pub(super) unresolved: Vec<Unresolved>,
    pub(super) excluded_unresolved: Vec<ExcludedUnresolved>,
    /// The traced names outside the inventory that are no gap in it, and why: each is a gateway,
    /// infrastructure, or excluded.
    pub(super) explained: BTreeMap<usize, Reason>,
    /// The traced names of the services that were not scanned, by their positions.
    pub(super) unscanned: BTreeSet<usize>,
    /// The endpoints for which their service's agent makes no span.
    pub(super) untraceable: BTreeSet<EndpointId>,
    /// The services of which a wrong name or base path explains all else that is odd.
    misconfigured: BTreeSet<ServiceId>,
    /// The positions of the exclusions that took something that is not an endpoint.
    used_rules: BTreeSet<usize>,
}

impl Advice {
    pub(super) fn give(evidence: &Evidence<'_>) -> Self {
        let mut advice = Self::default();
        short_total::sort_unresolved(evidence.system, &mut advice);
        unlisted_services::advise(evidence, &mut advice);
        services::advise(evidence, &mut advice);
        if advice.misconfigured.is_empty() {
            advice.warnings.extend(no_hits(evidence.counts));
        }
        short_total::advise(evidence, &mut advice);
        untraceable::advise(evidence, &mut advice);
        graphql::advise(evidence, &mut advice);
        advice.warnings.extend(missing_spans::lost(evidence));
        advice.warnings.extend(missing_spans::sampled(evidence));
        advice.warnings.extend(access_logs::advise(evidence));
        advice.warnings.extend(clocks::offset(evidence));
        advice.warnings.extend(doubtful_redirects(evidence));
        advice
    }
}

/// An `[[exclude]]` table for each of the first few `keys`, ready to paste, or none for no keys.
fn exclusions(keys: impl Iterator<Item = String>) -> Option<String> {
    const MOST: usize = 10;
    let tables = keys.take(MOST).map(|keys| format!("\n[[exclude]]\n{keys}\nreason = \"…\""));
    tables.reduce(|all, table| all + &table)
}

fn no_hits(counts: &Counts) -> Option<Warning> {
    let mut endpoints = counts.endpoints.iter();
    endpoints.all(|endpoint| endpoint.traffic.hits + endpoint.turned_away() == 0).then(|| {
        Warning::new(
            Slug::NoHits,
            "no request of the tests fits an endpoint",
            "check that the sources and the traces are of the same system, and compare the \
             unmatched requests with `spancov scan`; `aliases` and `base_path` under \
             [services.NAME] fix a name or a prefix",
        )
        .with_bias(Bias::Low)
    })
}

fn doubtful_redirects(evidence: &Evidence<'_>) -> Option<Warning> {
    let endpoints = evidence.system.inventory.endpoints.iter().zip(&evidence.counts.endpoints);
    let doubtful = endpoints.filter(|(_, counts)| {
        counts.doubtful_redirects > 0 && counts.doubtful_redirects == counts.traffic.hits
    });
    let names: Vec<_> = doubtful.map(|(endpoint, _)| endpoint.to_string()).collect();
    let message = format!(
        "only redirects cover {}: {}. The handler can redirect, but so can the service's login, and \
         no span shows which did, so the figure may be too high",
        counted(names.len(), "endpoint"),
        some_of(&names)
    );
    let help = "have the agent name the handlers; for OpenTelemetry's Java agent, start the services \
                with\nOTEL_INSTRUMENTATION_COMMON_EXPERIMENTAL_CONTROLLER_TELEMETRY_ENABLED=true";
    let is_asked = evidence.scope.count != model::Counting::Any && !names.is_empty();
    is_asked.then(|| Warning::new(Slug::DoubtfulRedirects, message, help).with_bias(Bias::High))
}
