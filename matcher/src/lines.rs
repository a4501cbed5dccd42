//! Joins the lines that ran with the inventory, and unites those of several runs.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Coverage, Endpoint, EndpointLines, Extent, Handler, LineSet, Lines, Ratio, ServiceLines,
    Signature, Stretch, Warning,
};

/// Gives `coverage` its lines. `callees` has the methods that each endpoint's handlers call.
pub fn add_lines(
    coverage: &mut Coverage,
    mut lines: Lines,
    callees: &BTreeMap<Signature, LineSet>,
) {
    lines.services.sort_by(|a, b| a.name.cmp(&b.name));
    for service in &mut lines.services {
        let endpoints = coverage.endpoints.iter().map(|one| &one.endpoint);
        let own = endpoints.filter(|endpoint| endpoint.service == service.name);
        let behind = |one: &Endpoint| behind(one, &service.code, callees.get(&one.into()));
        service.endpoints = own.filter_map(behind).collect();
    }
    coverage.lines = Some(lines);
    derive(coverage);
}

fn behind(endpoint: &Endpoint, code: &LineSet, callees: Option<&LineSet>) -> Option<EndpointLines> {
    let mut handlers = LineSet::default();
    for handler in &endpoint.handlers {
        if let Some(file) = file_of(handler, code) {
            handlers.add_range(file, handler.line..=handler.end_line);
        }
    }
    let stretch = |lines: &LineSet| Stretch { code: lines.within(code), ..Stretch::default() };
    let lines = EndpointLines {
        method: endpoint.method,
        path: endpoint.path.to_string(),
        handler: stretch(&handlers),
        callees: callees.map(|callees| stretch(&callees.without(&handlers))),
    };
    (!lines.handler.code.is_empty()).then_some(lines)
}

/// JaCoCo names a file by its package, which Kotlin's folders need not follow.
fn file_of<'c>(handler: &Handler, code: &'c LineSet) -> Option<&'c str> {
    let name = handler.file.rsplit('/').next()?;
    let namesakes = || code.files().filter(|file| file.rsplit('/').next() == Some(name));
    let is_its_path = |file: &&str| format!("/{}", handler.file).ends_with(&format!("/{file}"));
    let is_its_package =
        |file: &&str| handler.class.starts_with(&file[..file.len() - name.len()].replace('/', "."));
    let by_path = namesakes().filter(is_its_path).max_by_key(|file| file.len());
    by_path.or_else(|| namesakes().filter(is_its_package).max_by_key(|file| file.len()))
}

/// Works out every count anew from the sets of lines.
pub(crate) fn derive(coverage: &mut Coverage) {
    let Some(lines) = &mut coverage.lines else { return };
    lines.ratio = Ratio::default();
    for service in &mut lines.services {
        let ratio = |code: &LineSet| Ratio {
            covered: code.within(&service.ran).count(),
            total: code.count(),
        };
        service.ratio = ratio(&service.code);
        service.gained =
            service.added.as_ref().map(|added| ratio(&added.within(&service.code)).covered);
        service.before = service.gained.map(|gained| service.ratio.covered - gained);
        for endpoint in &mut service.endpoints {
            for stretch in [&mut endpoint.handler].into_iter().chain(&mut endpoint.callees) {
                stretch.ratio = ratio(&stretch.code);
            }
        }
        let traced = coverage.edges.iter().map(|edge| (&edge.from, &edge.to));
        let edges = traced.chain(coverage.calls.iter().map(|call| (&call.from, &call.to)));
        let called: BTreeSet<_> =
            edges.filter(|(from, to)| **from == service.name && from != to).collect();
        service.dependencies = called.len() as u64;
        lines.ratio.covered += service.ratio.covered;
        lines.ratio.total += service.ratio.total;
    }
}

/// The lines of several runs as one, and a notice for whatever could not be united.
pub(crate) fn unite(mut parts: Vec<Option<Lines>>) -> (Option<Lines>, Vec<Warning>) {
    if parts.len() == 1 || parts.iter().all(Option::is_none) {
        return (parts.pop().flatten(), Vec::new());
    }
    let runs = parts.len();
    let mut notices = Vec::new();
    let mut notice = |message: String, help: &str| {
        notices.push(Warning::new("lines-not-merged", message, help));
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
        if known.iter().any(|one| one.code != known[0].code) {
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
            notice(message, "its figure is partial; measure lines in every run");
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
    whole.endpoints.sort_by_cached_key(|one| (one.path.clone(), one.method, one.callees.is_none()));
    whole.endpoints.dedup_by(|a, b| (&a.path, a.method) == (&b.path, b.method));
    whole
}
