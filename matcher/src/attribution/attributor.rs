//! Finds the tests of a request from its own tag, trace id and time.

use std::collections::BTreeSet;

use model::{
    ALL_TESTS_ID, Attribution, Bias, Reason, SETUP_ID, Slug, TestCoverage, TestIndex, TestRun,
    TestSet, TestStatus, TimeRange, TraceId, Warning, counted, some_of,
};

use super::{
    logins::LoginVisits,
    own_runs::OwnRuns,
    owners::Owners,
    scope::Scope,
    survey::Survey,
    test_lookup::{TestLookup, Windows},
};
use crate::{
    error::Error,
    join::Marks,
    record::{RecordedSpans, Traces},
};

/// Decides for each entering request whether it counts, and for which tests.
pub(crate) struct Attributor<'s> {
    scope: &'s Scope<'s>,
    lookup: TestLookup,
    own_runs: OwnRuns,
    /// For each test, whether any of its requests names it. Then only those are its own.
    tags_its_requests: Vec<bool>,
    /// The same for the set-up of classes.
    setup_is_tagged: bool,
    /// The windows of the tests that do not tag their requests, unless those are all.
    untagged: Option<Windows>,
    fallback: Fallback,
    pub(crate) logins: LoginVisits,
    pub(crate) warnings: Vec<Warning>,
}

/// Who gets a request that no tag and no window claims.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Nobody,
    /// Nobody either, for the reason that every test tags its requests and none has a window.
    Untagged,
    Suite,
    /// The one test `(all)`.
    All,
}

impl<'s> Attributor<'s> {
    pub(crate) fn new(
        scope: &'s Scope<'s>,
        recorded: &RecordedSpans,
        traces: &Traces,
    ) -> Result<Self, Error> {
        let mut tests = scope.tests.map(|runs| runs.tests.clone()).unwrap_or_default();
        let reported = TestLookup::new(tests.clone(), scope, recorded);
        let survey = Survey::take(scope, &reported, recorded, traces)?;
        let (own_runs, mut warnings) = OwnRuns::choose(scope, &survey, &reported, recorded);
        let own_tags = own_runs.own_tags(&survey);

        let is_unreported =
            |tag: &_| reported.tagged(*tag).is_empty() && recorded.tag(*tag) != SETUP_ID;
        let unreported = own_tags.iter().copied().filter(is_unreported);
        let unreported: BTreeSet<_> = unreported.map(|tag| recorded.tag(tag)).collect();
        if scope.tests.is_some() {
            warnings.extend(unreported_tests(&unreported, &tests, own_runs.is_given_and_carried()));
        }
        let is_untold = scope.tests.is_none() && own_tags.is_empty();
        let more = unreported.into_iter().chain(is_untold.then_some(ALL_TESTS_ID));
        tests.extend(more.map(|id| TestRun { id: id.into(), ..TestRun::default() }));
        let lookup = TestLookup::new(tests, scope, recorded);

        let mut tags_its_requests = vec![false; lookup.tests.len()];
        let by_tag = own_tags.iter().flat_map(|&tag| lookup.tagged(tag));
        let by_trace = survey.listed_traces.iter().flat_map(|&trace| lookup.with_trace(trace));
        by_tag.chain(by_trace).for_each(|&test| tags_its_requests[test as usize] = true);
        let mut ran = lookup.tests.iter().zip(&tags_its_requests);
        let all_tag = ran.all(|(test, &tags)| tags || test.status == TestStatus::Skipped);
        let fallback = match scope.range {
            _ if is_untold => Fallback::All,
            _ if lookup.has_windows() => Fallback::Nobody,
            _ if all_tag && scope.count_untagged => Fallback::Suite,
            _ if all_tag => Fallback::Untagged,
            Some(_) => Fallback::Suite,
            None => Fallback::Nobody,
        };
        let untagged = tags_its_requests.contains(&true).then(|| {
            let numbered = lookup.tests.iter().zip(0..);
            Windows::new(numbered.filter(|&(_, test)| !tags_its_requests[test as usize]))
        });
        Ok(Self {
            scope,
            untagged,
            setup_is_tagged: own_tags.iter().any(|&tag| recorded.tag(tag) == SETUP_ID),
            lookup,
            own_runs,
            tags_its_requests,
            fallback,
            logins: survey.logins,
            warnings,
        })
    }

    /// The tests, in the order of the coverage file.
    pub(crate) fn tests(&self) -> &[TestRun] {
        &self.lookup.tests
    }

    /// Fills in `owners`, or says why the request does not count.
    pub(crate) fn choose(&self, marks: &Marks, owners: &mut Owners) -> Result<(), Reason> {
        (owners.named, owners.tagged, owners.is_shared) = (false, false, false);
        if self.scope.anonymous {
            owners.tests = TestSet::from_iter([0]);
            return self.scope.admits(marks);
        }
        self.own_runs.admit(self.scope, marks, &self.lookup)?;
        let running = self.lookup.running_at(marks.begins);
        if let Some(named) = self.named_tests(marks, &running) {
            // Tests of one id in two modules share a tag, and only their windows can part them.
            let any_runs = named.iter().any(|&test| running.contains(test));
            let named = named.iter().copied();
            owners.tests = named.filter(|&test| !any_runs || running.contains(test)).collect();
            (owners.named, owners.tagged) = (true, true);
            return Ok(());
        }
        owners.tagged = marks.run.is_some();
        let is_in_a_window = !running.is_empty();
        // The lack of a tag says nothing where none could show. Such a request counts as it would
        // if no test tagged its own.
        let counts_without_tags =
            self.lookup.has_windows() || self.scope.range.is_some() || self.scope.tests.is_none();
        let count_untagged = self.scope.count_untagged || marks.hides_tag && counts_without_tags;
        owners.tests = match &self.untagged {
            _ if self.fallback == Fallback::All => TestSet::from_iter([0]),
            Some(untagged) if !count_untagged => untagged.running_at(marks.begins),
            _ => running,
        };
        if owners.tagged {
            return Ok(());
        }
        let is_in_setup = !is_in_a_window && self.lookup.is_in_setup(marks.begins);
        if !is_in_a_window && !is_in_setup && self.fallback == Fallback::Nobody {
            return Err(Reason::OutsideTests);
        }
        let is_somebody_elses = owners.tests.is_empty()
            && (is_in_a_window
                || is_in_setup && self.setup_is_tagged
                || !is_in_setup && self.fallback == Fallback::Untagged);
        match (count_untagged, marks.is_job, is_somebody_elses) {
            (false, true, _) => Err(Reason::ScheduledJob),
            (false, false, true) => Err(Reason::Untagged),
            _ => Ok(()),
        }
    }

    /// The tests that recorded the id of a trace, if any did.
    pub(super) fn owners_of_trace(&self, trace: TraceId) -> Option<Owners> {
        let tests: TestSet = self.lookup.with_trace(trace).iter().copied().collect();
        (!tests.is_empty() && !self.scope.anonymous).then_some(Owners {
            tests,
            named: true,
            tagged: true,
            is_shared: false,
        })
    }

    /// The tests that a request names by its tag or its trace's id. `running` are those whose
    /// windows hold its start.
    fn named_tests(&self, marks: &Marks, running: &TestSet) -> Option<&[TestIndex]> {
        if let Some(tag) = marks.tag {
            return Some(self.lookup.tagged(tag));
        }
        let may_own = |test: &TestIndex| {
            running.contains(*test) || self.lookup.tests[*test as usize].windows.is_empty()
        };
        let of_trace = marks.trace_tag.map(|tag| self.lookup.tagged(tag));
        Some(self.lookup.with_trace(marks.trace))
            .filter(|tests| !tests.is_empty())
            .or(of_trace.filter(|tests| tests.iter().any(may_own)))
    }

    /// Fills in the tests that ran when something began that can carry no tag, such as a line of an
    /// audit log, and gives whether it counts.
    pub(crate) fn choose_by_time(&self, begins: TimeRange, tests: &mut Vec<TestIndex>) -> bool {
        tests.clear();
        tests.extend(self.lookup.running_at(Some(begins)).iter());
        if self.fallback == Fallback::All {
            tests.push(0);
        }
        let counts_for_suite = self.scope.range.is_some() && !self.lookup.has_windows();
        self.scope.range.is_none_or(|range| range.overlaps(begins))
            && (!tests.is_empty() || counts_for_suite || self.lookup.is_in_setup(Some(begins)))
    }

    /// The windows of the tests that have nothing else to be told by.
    pub(crate) fn untagged_windows(&self) -> impl Iterator<Item = &[TimeRange]> {
        let tests = self.lookup.tests.iter().zip(&self.tags_its_requests);
        let untagged = tests.filter(|(test, tags)| !**tags && !test.windows.is_empty());
        untagged.map(|(test, _)| &test.windows[..])
    }

    /// A test as the coverage lists it, before anything is counted.
    pub(crate) fn entry(&self, test: &TestRun, is_named: bool) -> TestCoverage {
        let attribution = match (is_named, test.windows.is_empty(), test.inferred) {
            (true, ..) => Attribution::Tag,
            (_, true, _) if self.fallback != Fallback::All => Attribution::None,
            (.., true) => Attribution::InferredWindow,
            _ => Attribution::Window,
        };
        TestCoverage { suite: self.scope.suite.clone(), attribution, ..test.into() }
    }
}

/// A tag that no report has is a test of its own. Unless this run's id vouches for it, it may as
/// well be a colleague's.
fn unreported_tests(
    tags: &BTreeSet<&str>,
    reported: &[TestRun],
    are_ours: bool,
) -> Option<Warning> {
    let names: Vec<_> = tags.iter().map(|tag| format!("`{tag}`")).collect();
    let (effect, bias) = if are_ours {
        (
            "so a test whose tag differs from its id is listed twice, once with no coverage",
            Bias::Low,
        )
    } else {
        ("so the figure is too high if they are somebody else's", Bias::High)
    };
    let message = format!(
        "requests carry {} that no test report has: {}. Each counts as a test of its own, {effect}",
        counted(names.len(), "test id"),
        some_of(&names)
    );
    let example =
        reported.first().map(|test| format!(", such as `{}`", test.id)).unwrap_or_default();
    let help = format!(
        "tag requests with the ids that the reports have{example}, and give every runner's reports \
         with --tests; if they are somebody else's, send a run id and name it with --run-id"
    );
    (!tags.is_empty()).then(|| Warning::new(Slug::UnreportedTests, message, help).with_bias(bias))
}
