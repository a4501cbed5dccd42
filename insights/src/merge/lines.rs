//! Unites the line coverage of several runs.

use std::collections::BTreeMap;

use model::{Extent, Lines, ServiceLines, Slug, Warning};

/// The lines of several runs as one, and a notice for whatever could not be united.
pub(super) fn unite(mut parts: Vec<Option<Lines>>) -> (Option<Lines>, Vec<Warning>) {
    if parts.len() == 1 || parts.iter().all(Option::is_none) {
        return (parts.pop().flatten(), Vec::new());
    }
    let runs = parts.len();
    let mut notices = Vec::new();
    let mut notice = |message: String, help: &str| {
        notices.push(Warning::new(Slug::LinesNotMerged, message, help));
    };
    if parts.iter().flatten().any(|part| !part.tests.is_empty()) {
        notice("the lines of single tests are left out".into(), "each run's own file has them");
    }
    let reset = parts.iter().flatten().all(|part| part.reset);
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for service in parts.into_iter().flatten().flat_map(|part| part.services) {
        let known = by_name.entry(service.name.clone()).or_default();
        known.extend((service.extent != Extent::Unknown).then_some(service));
    }
    let services = by_name.into_iter().map(|(name, known)| {
        if known.iter().any(|lines| lines.code != known[0].code) {
            let message =
                format!("the lines of `{name}` are left out: the runs had different code");
            notice(message, "measure all against one build");
            return ServiceLines::unknown(name);
        }
        let lacking = runs.saturating_sub(known.len());
        let Some(mut whole) = known.into_iter().reduce(add) else {
            return ServiceLines::unknown(name);
        };
        if lacking > 0 {
            let message = format!("{lacking} of {runs} runs have no lines of `{name}`");
            notice(message, "its line coverage may be too low; measure lines in every run");
            whole.extent = Extent::Partial;
        }
        whole
    });
    let services = services.collect();
    (Some(Lines { services, reset, ..Lines::default() }), notices)
}

fn add(mut whole: ServiceLines, more: ServiceLines) -> ServiceLines {
    whole.extent = whole.extent.max(more.extent);
    whole.ran.unite(&more.ran);
    whole.added = whole.added.zip(more.added).map(|(mut added, more)| {
        added.unite(&more);
        added
    });
    whole.endpoints.extend(more.endpoints);
    whole.endpoints.sort_by_cached_key(|lines| (lines.address.clone(), lines.callees.is_none()));
    whole.endpoints.dedup_by(|a, b| a.address == b.address);
    whole
}
