//! From placed changes to the tests that they may break. In doubt, a test is chosen.

mod endpoints;
mod test_files;

use std::collections::{BTreeMap, BTreeSet};

use model::{
    ALL_TESTS_ID, AffectedEndpoint, Attribution, Change, ChangedTests, ChosenTest, Counting,
    Coverage, EndpointCoverage, Impact, Inventory, SCHEMA, Signature, TestCoverage, TestFilter,
    TestIndex, TestStatus, Tracing,
};

use self::endpoints::Affected;
pub use test_files::{FileRole, TestFiles};

/// Chooses tests. `now` is the scan that placed `changes`. With a `suite`, only its tests are chosen.
pub fn impact(
    coverage: &Coverage,
    now: &Inventory,
    changes: Vec<Change>,
    test_files: &[ChangedTests],
    suite: Option<&str>,
) -> Impact {
    let affected = Affected::by(coverage, now, &changes);
    let mut choice = Choice { coverage, reasons: BTreeMap::new() };
    for file in test_files {
        choice.add(file.tests.iter().copied(), &format!("{} changed", file.path));
    }
    for (identity, (endpoint, _)) in &affected.endpoints {
        choice.add_endpoint(endpoint, affected.measured.get(identity).copied());
    }
    for service in &affected.services {
        choice.add_service(service);
    }
    let global_change = changes.iter().find(|change| change.everything);
    if let Some(change) = global_change {
        choice.add_all(&format!("{} may affect anything", change.file));
    }
    if !affected.endpoints.is_empty() || !affected.services.is_empty() {
        choice.add_unknown();
    }
    let in_files = |exist: bool| -> BTreeSet<_> {
        let files = test_files.iter().filter(|file| file.exists == exist);
        files.flat_map(|file| &file.tests).map(|&test| test as usize).collect()
    };
    let (rewritten, deleted) = (in_files(true), in_files(false));
    let is_own = |test: &TestCoverage| suite.is_none() || test.suite.as_deref() == suite;
    choice.reasons.retain(|position, _| {
        is_own(&coverage.tests[*position])
            && (!deleted.contains(position) || rewritten.contains(position))
    });
    let chosen = choice.reasons.into_iter().map(|(position, reason)| {
        let TestCoverage { id, suite, selector, .. } = coverage.tests[position].clone();
        ChosenTest { id, suite, selector, position, reason }
    });
    let tests: Vec<_> = chosen.collect();
    let everything = global_change.is_some() || tests.iter().any(|test| test.id == ALL_TESTS_ID);
    // A test in a changed file may have another name by now, so the file stands for it.
    let unchanged = tests.iter().filter(|test| !rewritten.contains(&test.position));
    let unchanged = unchanged.map(|test| &coverage.tests[test.position]);
    let mut filter = TestFilter { everything, ..TestFilter::new(&coverage.tests, unchanged) };
    let is_to_run = |file: &&ChangedTests| {
        let mut tests = file.tests.iter().map(|&test| &coverage.tests[test as usize]);
        file.exists && (file.tests.is_empty() || tests.any(is_own))
    };
    let files = || test_files.iter().filter(is_to_run);
    filter.chosen.extend(files().flat_map(|file| file.selectors.iter().cloned()));
    let endpoints = affected.endpoints.values().cloned();
    Impact {
        schema: SCHEMA,
        everything,
        total_tests: coverage.tests.iter().filter(|test| is_own(test)).count(),
        endpoints: endpoints
            .map(|(endpoint, reason)| AffectedEndpoint { endpoint, reason })
            .collect(),
        gap: affected.gap,
        tests,
        test_files: Vec::from_iter(files().map(|file| file.path.clone()).collect::<BTreeSet<_>>()),
        filter,
        changes,
        ..Impact::default()
    }
}

/// The tests chosen so far, each with the first reason that was found to run it.
struct Choice<'c> {
    coverage: &'c Coverage,
    reasons: BTreeMap<usize, String>,
}

impl Choice<'_> {
    fn add(&mut self, tests: impl IntoIterator<Item = TestIndex>, reason: &str) {
        for test in tests {
            self.reasons.entry(test as usize).or_insert_with(|| reason.to_owned());
        }
    }

    fn add_all(&mut self, reason: &str) {
        self.add_if(|_| true, reason);
    }

    fn add_if(&mut self, holds: impl Fn(&TestCoverage) -> bool, reason: &str) {
        if self.reasons.len() < self.coverage.tests.len() {
            let tests = self.coverage.tests.iter().zip(0..).filter(|(test, _)| holds(test));
            self.add(tests.map(|(_, position)| position), reason);
        }
    }

    fn add_endpoint(&mut self, endpoint: &Signature, result: Option<&EndpointCoverage>) {
        let (service, name) = (&endpoint.service, endpoint.to_string());
        let Some(result) = result else {
            let mut excluded =
                self.coverage.excluded.iter().map(|excluded| excluded.endpoint.sort_key());
            if excluded.any(|key| key == endpoint.sort_key()) && self.is_deployed(service) {
                self.add_all(&format!("{name} is excluded, so its tests are not known"));
            }
            return;
        };
        self.add(result.traffic.tests.iter().copied(), &format!("reaches {name}"));
        self.add(result.ambiguous_tests.iter(), &format!("may reach {name}"));
        // A change to who may call it changes what these tests get.
        let turned_away = result.turned_away.iter().flat_map(|requests| requests.tests.iter());
        self.add(turned_away, &format!("is turned away from {name}"));
        if result.shared_hits > 0 {
            self.add_all(&format!("set-up, or some unknown test, reaches {name}"));
        }
        if self.coverage.count == Counting::Success && result.traffic.errors > 0 {
            let reason = format!("--count success hides which tests got an error from {name}");
            self.add_all(&reason);
        }
    }

    fn add_service(&mut self, name: &str) {
        let coverage = self.coverage;
        for result in coverage.endpoints.iter().filter(|result| result.endpoint.service == name) {
            self.add_endpoint(&Signature::from(&result.endpoint), Some(result));
        }
        for edge in coverage.edges.iter().filter(|edge| edge.from == name || edge.to == name) {
            self.add(edge.traffic.tests.iter().copied(), &format!("reaches {name}"));
        }
        for excluded in
            coverage.excluded.iter().filter(|excluded| excluded.endpoint.service == name)
        {
            self.add_endpoint(&Signature::from(&excluded.endpoint), None);
        }
        let service = coverage.services.iter().find(|result| result.service.name == name);
        let why = match service {
            None => "is not in the coverage",
            Some(result) if result.tracing == Tracing::NotDeployed => return,
            Some(result) if result.service.gateway => "is a gateway",
            Some(result) if result.ratio.total == 0 => {
                "has no endpoints, so its tests are not known"
            }
            Some(result) if result.spans > 0 && result.ratio.covered == 0 => {
                "sent spans but none of its endpoints was hit, so every test is selected"
            }
            Some(_) => return,
        };
        self.add_all(&format!("{name} {why}"));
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
        !services
            .any(|result| result.service.name == name && result.tracing == Tracing::NotDeployed)
    }
}
