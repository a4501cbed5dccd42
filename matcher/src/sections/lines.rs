//! Joins the lines that ran with the inventory.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Coverage, Endpoint, EndpointLines, Handler, LineSet, Lines, Ratio, Signature, Stretch,
};

/// Gives `coverage` its lines. `callees` has the methods that each endpoint's handlers call.
pub fn add_lines(
    coverage: &mut Coverage,
    mut lines: Lines,
    callees: &BTreeMap<Signature, LineSet>,
) {
    lines.services.sort_by(|a, b| a.name.cmp(&b.name));
    for service in &mut lines.services {
        let endpoints = coverage.endpoints.iter().map(|result| &result.endpoint);
        let own = endpoints.filter(|endpoint| endpoint.service == service.name);
        let behind =
            |endpoint: &Endpoint| behind(endpoint, &service.code, callees.get(&endpoint.into()));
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
        address: endpoint.address.clone(),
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
    let traced = coverage.edges.iter().map(|edge| (&edge.from, &edge.to));
    let declared = coverage.calls.iter().map(|call| (&call.from, &call.to));
    let mut callees = BTreeMap::<_, BTreeSet<_>>::new();
    for (from, to) in traced.chain(declared).filter(|(from, to)| from != to) {
        callees.entry(from).or_default().insert(to);
    }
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
        service.dependencies = callees.get(&service.name).map_or(0, BTreeSet::len) as u64;
        lines.ratio.covered += service.ratio.covered;
        lines.ratio.total += service.ratio.total;
    }
}
