//! Finds the set-up mistakes that would otherwise read as low coverage.

mod fit;
mod strangers;

use std::collections::BTreeSet;

use model::{Reason, ServiceCoverage, Tracing, Warning, quoted};

use crate::{
    System,
    books::{Books, Node},
    join::Counts,
    system::ServiceId,
};

/// What the advice rests on.
pub(crate) struct Evidence<'a> {
    pub(crate) system: &'a System,
    pub(crate) books: &'a Books,
    pub(crate) counts: &'a Counts,
    pub(crate) services: &'a [ServiceCoverage],
}

#[derive(Default)]
pub(crate) struct Advice {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) notices: Vec<Warning>,
    /// The traced names outside the inventory that turned out to be gateways.
    pub(crate) gateways: BTreeSet<usize>,
    /// The services whose silence an alias would explain.
    misnamed: BTreeSet<ServiceId>,
}

impl Advice {
    pub(crate) fn give(evidence: &Evidence<'_>) -> Self {
        let mut advice = Self::default();
        strangers::advise(evidence, &mut advice);
        for (id, service) in evidence.services.iter().enumerate() {
            if !advice.misnamed.contains(&id) {
                advice.warnings.extend(silent_service(evidence, id));
            }
            advice.warnings.extend(base_path(evidence, id));
            advice.warnings.extend(deployed_after_all(service));
        }
        if advice.warnings.is_empty() {
            advice.warnings.extend(no_hits(evidence.counts));
        }
        advice.warnings.extend(unresolved(evidence.system));
        advice
    }
}

fn silent_service(evidence: &Evidence<'_>, id: ServiceId) -> Option<Warning> {
    let service = &evidence.services[id];
    let callers = evidence.counts.unanswered[id].iter();
    let caller = callers.map(|&node| evidence.books.name(node, evidence.system)).min()?;
    let exclusions = &evidence.system.exclusions[evidence.system.services[id].endpoints.clone()];
    if service.tracing != Tracing::NoTracesSeen || exclusions.iter().all(Option::is_some) {
        return None;
    }
    let name = &service.service.name;
    Some(Warning::new(
        "silent-service",
        format!(
            "`{name}` is called by `{caller}` but sends no span, so its endpoints read as uncovered"
        ),
        format!(
            "attach an agent to it, or have it judged by its callers' spans (if it is not running, \
             write deployed = false instead):\n{}\ntraced = false",
            table_header(name)
        ),
    ))
}

fn base_path(evidence: &Evidence<'_>, id: ServiceId) -> Option<Warning> {
    let member = &evidence.system.services[id];
    // A 404 shows that the service does not know the path either.
    let misses = evidence.misses(Node::Declared(id), |miss| {
        miss.reason == Reason::NoSuchEndpoint && !miss.not_found
    });
    let fit = fit::best(evidence.system, id, &misses, 1)?;
    let hits: u64 =
        member.endpoints.clone().map(|id| evidence.counts.endpoints[id].traffic.hits).sum();
    if fit.prefix == member.service.base_path || hits >= fit.requests {
        return None;
    }
    let name = &member.service.name;
    Some(Warning::new(
        "base-path",
        format!(
            "requests to `{name}` fit no endpoint until `{}` is taken off their paths, such as {}",
            fit.prefix, fit.example
        ),
        format!(
            "add to spancov.toml:\n{}\nbase_path = {}",
            table_header(name),
            quoted(&fit.prefix)
        ),
    ))
}

fn deployed_after_all(service: &ServiceCoverage) -> Option<Warning> {
    let name = &service.service.name;
    (service.tracing == Tracing::NotDeployed && service.spans > 0).then(|| {
        Warning::new(
            "deployed-after-all",
            format!("`{name}` is excluded as not deployed, yet it sends spans"),
            format!("remove deployed = false from {}", table_header(name)),
        )
    })
}

fn no_hits(counts: &Counts) -> Option<Warning> {
    counts.endpoints.iter().all(|endpoint| endpoint.traffic.hits == 0).then(|| {
        Warning::new(
            "no-hits",
            "no request of the tests fits an endpoint",
            "check that the sources and the traces are of the same system, and compare the \
             unmatched requests with `spancov scan`; `aliases` and `base_path` under \
             [services.NAME] mend a name or a prefix",
        )
    })
}

fn unresolved(system: &System) -> Option<Warning> {
    let unresolved = &system.inventory.unresolved;
    let first = unresolved.first()?;
    Some(Warning::new(
        "unresolved-mappings",
        format!(
            "the total may lack endpoints: {} in the sources could not be resolved, first {}:{}",
            match unresolved.len() {
                1 => "1 place".to_owned(),
                places => format!("{places} places"),
            },
            first.file,
            first.line
        ),
        "scan the sources that they refer to as well, or give their endpoints with --inventory",
    ))
}

/// The header of a service's table in `spancov.toml`.
pub(crate) fn table_header(service: &str) -> String {
    let bare = service.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    format!("[services.{}]", if bare { service.to_owned() } else { quoted(service) })
}
