//! Listed services whose traces disagree with their set-up.

use model::{Bias, Reason, ServiceCoverage, Slug, Tracing, Warning, quoted};

use super::{Advice, Evidence, fit};
use crate::{
    record::Node,
    system::{ServiceId, table_header},
};

pub(super) fn advise(evidence: &Evidence<'_>, advice: &mut Advice) {
    for (id, service) in evidence.services.iter().enumerate() {
        if !advice.misconfigured.contains(&id) {
            advice.warnings.extend(silent_service(evidence, id));
        }
        if let Some(warning) = base_path(evidence, id) {
            advice.warnings.push(warning);
            advice.misconfigured.insert(id);
        }
        advice.warnings.extend(deployed_after_all(service));
    }
}

fn silent_service(evidence: &Evidence<'_>, id: ServiceId) -> Option<Warning> {
    let (service, indexed) = (&evidence.services[id], &evidence.system.services[id]);
    let callers = evidence.counts.unanswered[id].iter();
    let callers = callers.filter(|&&node| !evidence.recorded.is_logged(node));
    let caller = callers.map(|&node| evidence.recorded.name(node, evidence.system)).min()?;
    let exclusions = &evidence.system.exclusions[indexed.endpoints.clone()];
    if service.spans > 0 || !indexed.setup.traced || exclusions.iter().all(Option::is_some) {
        return None;
    }
    let name = &service.service.name;
    let message = format!(
        "`{name}` is called by `{caller}` but sends no span. Only its callers' successful calls \
         count, and other requests to it cannot be seen, so the figure may be too low"
    );
    let help = format!(
        "attach an agent to it, or say in spancov.toml that it has none (if it is not running, write \
         deployed = false instead):\n{}\ntraced = false",
        table_header(name)
    );
    Some(Warning::new(Slug::SilentService, message, help).with_bias(Bias::Low))
}

fn base_path(evidence: &Evidence<'_>, id: ServiceId) -> Option<Warning> {
    let indexed = &evidence.system.services[id];
    // A 404 shows that the service does not know the path either.
    let misses = evidence
        .misses(Node::Listed(id), |miss| miss.reason == Reason::NoSuchEndpoint && !miss.not_found);
    let fit = fit::best(evidence.system, id, &misses, 1)?;
    let own = &evidence.counts.endpoints[indexed.endpoints.clone()];
    let hits: u64 = own.iter().map(|counts| counts.traffic.hits).sum();
    if fit.prefix == indexed.service.base_path || hits >= fit.requests {
        return None;
    }
    let name = &indexed.service.name;
    let message = format!(
        "requests to `{name}` fit no endpoint until `{}` is taken off their paths, such as {}",
        fit.prefix, fit.example
    );
    let help = format!(
        "add to spancov.toml:\n{}\nbase_path = {}",
        table_header(name),
        quoted(&fit.prefix)
    );
    Some(Warning::new(Slug::BasePath, message, help).with_bias(Bias::Low))
}

fn deployed_after_all(service: &ServiceCoverage) -> Option<Warning> {
    let name = &service.service.name;
    (service.tracing == Tracing::NotDeployed && service.spans > 0).then(|| {
        Warning::new(
            Slug::DeployedAfterAll,
            format!("`{name}` is excluded as not deployed, yet it sends spans"),
            format!("remove deployed = false from {}", table_header(name)),
        )
        .with_bias(Bias::High)
    })
}
