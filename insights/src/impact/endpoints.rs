//! The endpoints that a change affects: its own, those that it removes or shadows, and callers.

use std::collections::{BTreeMap, BTreeSet};

use model::{
    Change, Coverage, Endpoint, EndpointCoverage, EndpointIdentity, HttpRoute, Inventory, Method,
    PathTemplate, RequestPath, Signature,
};

pub(super) struct Affected<'c> {
    pub(super) measured: BTreeMap<EndpointIdentity, &'c EndpointCoverage>,
    /// Each with its reason.
    pub(super) endpoints: BTreeMap<EndpointIdentity, (Signature, String)>,
    /// The services of which any part may be affected.
    pub(super) services: BTreeSet<String>,
    pub(super) gap: Vec<Signature>,
}

impl<'c> Affected<'c> {
    pub(super) fn by(coverage: &'c Coverage, now: &Inventory, changes: &[Change]) -> Self {
        let measured = coverage.endpoints.iter().map(|result| (result.endpoint.identity(), result));
        let mut affected = Self {
            measured: measured.collect(),
            endpoints: BTreeMap::new(),
            services: changes.iter().flat_map(|change| change.services.clone()).collect(),
            gap: Vec::new(),
        };
        let excluded: BTreeSet<_> =
            coverage.excluded.iter().map(|excluded| excluded.endpoint.identity()).collect();
        let mut gap = BTreeSet::new();
        for change in changes {
            for endpoint in &change.endpoints {
                let key = endpoint.identity();
                let is_reached = affected.measured.get(&key).is_some_and(|result| result.covered);
                if !is_reached && !change.earlier && !excluded.contains(&key) {
                    gap.insert(endpoint.clone());
                }
                affected.add(endpoint.clone(), || format!("{} changed", change.file));
            }
        }
        affected.gap = gap.into_iter().collect();
        affected.add_shadowed(coverage);
        if !changes.is_empty() {
            affected.add_removed(coverage, now, changes);
        }
        affected.add_callers(coverage, now);
        affected
    }

    fn add(&mut self, endpoint: Signature, reason: impl FnOnce() -> String) {
        self.endpoints.entry(endpoint.identity()).or_insert_with(|| (endpoint, reason()));
    }

    /// A new endpoint takes requests from those whose templates match its path.
    fn add_shadowed(&mut self, coverage: &Coverage) {
        let new = self.endpoints.iter().filter(|(key, _)| !self.measured.contains_key(*key));
        let new: Vec<_> = new.map(|(_, (endpoint, _))| endpoint.clone()).collect();
        for Signature { service, address } in &new {
            let Some(HttpRoute { method, path }) = address.http() else { continue };
            let sample = PathTemplate::with_variables_as(path.as_str(), "1");
            let request = RequestPath::parse(&sample);
            let takes_request = |old: &HttpRoute| {
                (*method == Method::Any || old.method.rank_for(*method).is_some())
                    && old.path.matches(request.segments())
            };
            let is_shadowed = |old: &&Endpoint| {
                old.service == *service && old.address.http().is_some_and(takes_request)
            };
            for old in coverage.endpoints.iter().map(|result| &result.endpoint).filter(is_shadowed)
            {
                self.add(old.into(), || format!("{method} {path} may take its requests"));
            }
        }
    }

    /// An endpoint that came from the sources and is no longer there.
    fn add_removed(&mut self, coverage: &Coverage, now: &Inventory, changes: &[Change]) {
        let present: BTreeSet<_> = now.endpoints.iter().map(Endpoint::identity).collect();
        let touched =
            changes.iter().flat_map(|change| &change.endpoints).map(|endpoint| &endpoint.service);
        let touched: BTreeSet<_> = touched.cloned().chain(self.services.clone()).collect();
        let is_removed = |old: &&Endpoint| {
            let is_changed =
                |file: &String| changes.iter().any(|change| change.file.ends_with(file));
            !present.contains(&old.identity())
                && old
                    .file
                    .as_ref()
                    .is_some_and(|file| touched.contains(&old.service) || is_changed(file))
        };
        for old in coverage.all_endpoints().filter(is_removed) {
            self.add(old.into(), || "it is gone".to_owned());
        }
    }

    /// A caller that did not take this branch when it was measured may take it now.
    fn add_callers(&mut self, coverage: &Coverage, now: &Inventory) {
        let mut callers = BTreeMap::<_, Vec<_>>::new();
        let mut pending: Vec<_> = self.endpoints.keys().cloned().collect();
        for call in coverage.calls.iter().chain(&now.calls) {
            let target = call.address.identity_in(&call.to);
            pending.extend(self.services.contains(&call.to).then(|| target.clone()));
            callers.entry(target).or_default().push(call);
        }
        while let Some(target) = pending.pop() {
            for call in callers.remove(&target).into_iter().flatten() {
                for caller in &call.site.reached_from {
                    pending.push(caller.identity());
                    self.add(caller.clone(), || format!("it calls {} {}", call.to, call.address));
                }
            }
        }
    }
}
