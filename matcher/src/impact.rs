//! From placed changes to the tests that they may break. In doubt, a test is chosen.

mod endpoints;
mod test_files;

use std::collections::BTreeMap;

use model::{
    ALL_TESTS_ID, AffectedEndpoint, Attribution, Change, ChosenTest, Counting, Coverage,
    EndpointCoverage, Impact, Inventory, SCHEMA, Signature, TestCoverage, TestIndex, TestName,
    TestStatus, Tracing,
};

use self::endpoints::Affected;
pub use test_files::{FileRole, TestFiles};

/// Chooses tests. `now` is the scan that placed `changes`, and `test_files` are to run whole.
pub fn impact(
    coverage: &Coverage,
    now: &Inventory,
    changes: Vec<Change>,
    test_files: Vec<String>,
) -> Impact {
    let affected = Affected::by(coverage, now, &changes);
    let mut choice = Choice { coverage, reasons: BTreeMap::new() };
    for file in &test_files {
        choice.add_if(|test| TestName::parse(&test.id).is_in(file), &format!("{file} changed"));
    }
    for (identity, (endpoint, _)) in &affected.endpoints {
        choice.add_endpoint(endpoint, affected.measured.get(identity).copied());
    }
    for service in &affected.services {
        choice.add_service(service);
    }
    let is_global = changes.iter().find(|change| change.everything);
    if let Some(change) = is_global {
        choice.add_if(|_| true, &format!("{} may affect anything", change.file));
    }
    if !affected.endpoints.is_empty() || !affected.services.is_empty() {
        choice.add_unknown();
    }
    let chosen = choice.reasons.into_iter().map(|(position, reason)| {
        let TestCoverage { id, suite, .. } = coverage.tests[position].clone();
        ChosenTest { id, suite, reason }
    });
    let tests: Vec<_> = chosen.collect();
    let endpoints = affected.endpoints.values().cloned();
    Impact {
        schema: SCHEMA,
        everything: is_global.is_some() || tests.iter().any(|test| test.id == ALL_TESTS_ID),
        total_tests: coverage.tests.len(),
        endpoints: endpoints
            .map(|(endpoint, reason)| AffectedEndpoint { endpoint, reason })
            .collect(),
        gap: affected.gap,
        tests,
        test_files,
        changes,
        ..Impact::default()
    }
}

struct Choice<'c> {
    coverage: &'c Coverage,
    reasons: BTreeMap<usize, String>,
}

impl Choice<'_> {
    fn add(&mut self, tests: &[TestIndex], reason: &str) {
        for &test in tests {
            self.reasons.entry(test as usize).or_insert_with(|| reason.to_owned());
        }
    }

    fn add_if(&mut self, holds: impl Fn(&TestCoverage) -> bool, reason: &str) {
        if self.reasons.len() < self.coverage.tests.len() {
            let tests = self.coverage.tests.iter().zip(0..).filter(|(test, _)| holds(test));
            self.add(&tests.map(|(_, position)| position).collect::<Vec<_>>(), reason);
        }
    }

    fn add_endpoint(&mut self, endpoint: &Signature, result: Option<&EndpointCoverage>) {
        let Signature { service, method, path } = endpoint;
        let name = format!("{service} {method} {path}");
        let Some(result) = result else {
            let mut excluded = self.coverage.excluded.iter().map(|one| one.endpoint.sort_key());
            if excluded.any(|key| key == endpoint.sort_key()) && self.is_deployed(service) {
                self.add_if(|_| true, &format!("{name} is excluded, so its tests are not known"));
            }
            return;
        };
        self.add(&result.traffic.tests, &format!("reaches {name}"));
        self.add(&result.ambiguous_tests, &format!("may reach {name}"));
        if result.shared_hits > 0 {
            self.add_if(|_| true, &format!("set-up, or some unknown test, reaches {name}"));
        }
        if self.coverage.count == Counting::Success && result.traffic.errors > 0 {
            let reason = format!("--count success hides which tests got an error from {name}");
            self.add_if(|_| true, &reason);
        }
    }

    fn add_service(&mut self, name: &str) {
        let coverage = self.coverage;
        for result in coverage.endpoints.iter().filter(|one| one.endpoint.service == name) {
            self.add_endpoint(&Signature::from(&result.endpoint), Some(result));
        }
        for edge in coverage.edges.iter().filter(|edge| edge.from == name || edge.to == name) {
            self.add(&edge.traffic.tests, &format!("reaches {name}"));
        }
        for excluded in coverage.excluded.iter().filter(|one| one.endpoint.service == name) {
            self.add_endpoint(&Signature::from(&excluded.endpoint), None);
        }
        let service = coverage.services.iter().find(|one| one.service.name == name);
        let why = match service {
            None => "is not in the coverage",
            Some(one) if one.tracing == Tracing::NotDeployed => return,
            Some(one) if one.service.gateway => "is a gateway",
            Some(one) if one.ratio.total == 0 => "has no endpoints to tell its tests by",
            Some(one) if one.spans > 0 && one.ratio.covered == 0 => "works without being asked",
            Some(_) => return,
        };
        self.add_if(|_| true, &format!("{name} {why}"));
    }

    fn add_unknown(&mut self) {
        self.add_if(|test| test.status == TestStatus::Skipped, "it was skipped when measured");
        self.add_if(
            |test| test.status == TestStatus::Failed,
            "it failed when measured, perhaps early",
        );
        let is_blank = |test: &TestCoverage| {
            test.attribution == Attribution::None || test.ratio.covered + test.ambiguous == 0
        };
        self.add_if(is_blank, "what it reaches is not known");
    }

    fn is_deployed(&self, name: &str) -> bool {
        let mut services = self.coverage.services.iter();
        !services.any(|one| one.service.name == name && one.tracing == Tracing::NotDeployed)
    }
}
