//! Tells the tagged requests of this run from those of earlier runs and of other people's.
//!
//! A run id that the user gave settles it. Otherwise the reports do: of the runs that carry the
//! same test's tag, ours is the one whose requests lie in that test's window. Several runs can be
//! ours, as each shard of a suite may have an id of its own.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use model::{Bias, Reason, SETUP_ID, Slug, TestRuns, TimeRange, Warning, some_of};

use super::{
    scope::Scope,
    survey::{Carried, Survey},
    test_lookup::TestLookup,
};
use crate::{
    join::Marks,
    record::{Id, RecordedSpans},
};

/// Reports round their times, and a page goes on loading when its test has ended.
const LEAST_SLACK: Duration = Duration::from_secs(2);
/// No test takes this long, so requests with its tag that lie further apart are of two runs.
const LONGEST_TEST: Duration = Duration::from_secs(3 * 3600);

pub(super) struct OwnRuns {
    /// The ids of our runs, and for each whether its requests count whatever the clocks say.
    ids: BTreeMap<Id, bool>,
    is_given: bool,
    /// The tags of which some request carries one of those ids.
    tags_with_id: BTreeSet<Id>,
    /// The tags of which some request lies in its test's window, which shows that the clocks agree.
    tags_in_window: BTreeSet<Id>,
    /// The reports' period.
    period: Option<TimeRange>,
}

impl OwnRuns {
    pub(super) fn choose(
        scope: &Scope<'_>,
        survey: &Survey,
        reported: &TestLookup,
        recorded: &RecordedSpans,
    ) -> (Self, Vec<Warning>) {
        let mut warnings = Vec::new();
        let ids = match scope.run {
            Some(given) => {
                let carried = survey.carried.keys().filter_map(|&(_, run)| run);
                carried.filter(|&run| recorded.word(run) == given).map(|run| (run, true)).collect()
            }
            None => Rivals::new(survey, reported, recorded).settle(scope, &mut warnings),
        };
        let tags_where = |holds: &dyn Fn(Option<Id>, &Carried) -> bool| {
            let carried = survey.carried.iter().filter(|((_, run), carried)| holds(*run, carried));
            carried.filter_map(|(&(tag, _), _)| tag).collect()
        };
        let own = Self {
            tags_with_id: tags_where(&|run, _| run.is_some_and(|run| ids.contains_key(&run))),
            tags_in_window: tags_where(&|_, carried| carried.in_window > 0),
            is_given: scope.run.is_some(),
            period: scope.tests.and_then(TestRuns::period),
            ids,
        };
        if own.period.is_none() && own.ids.is_empty() && scope.range.is_none() {
            warnings.extend(repeated_tests(survey, recorded));
        }
        (own, warnings)
    }

    /// Whether the user named this run, and requests carry its id.
    pub(super) fn is_given_and_carried(&self) -> bool {
        self.is_given && !self.ids.is_empty()
    }

    /// The tags of which [`Self::admit`] lets some request through.
    pub(super) fn own_tags(&self, survey: &Survey) -> BTreeSet<Id> {
        let own = survey.carried.iter().filter_map(|(&(tag, run), carried)| {
            let is_own = match run {
                Some(run) => {
                    self.ids.get(&run).is_some_and(|&always| always || carried.in_time > 0)
                }
                None if self.ids.is_empty() => carried.in_time > 0,
                None => carried.in_window > 0,
            };
            tag.filter(|_| is_own)
        });
        own.collect()
    }

    /// Whether a request is of this environment, this run and this time.
    pub(super) fn admit(
        &self,
        scope: &Scope<'_>,
        marks: &Marks,
        tests: &TestLookup,
    ) -> Result<(), Reason> {
        match marks.run.map(|run| self.ids.get(&run)).filter(|_| scope.selects(marks.selected)) {
            Some(None) => return Err(Reason::OtherRun),
            Some(Some(true)) => return Ok(()),
            _ => scope.admits(marks)?,
        }
        if marks.tag.is_none() && marks.run.is_none() {
            return Ok(());
        }
        let is_in = |range: TimeRange| marks.begins.is_none_or(|begins| range.overlaps(begins));
        let is_own = match marks.tag {
            _ if self.period.is_some_and(|period| !is_in(period.widened(scope.margin))) => false,
            // A test with a second client may send the run's id from neither.
            Some(tag) if marks.run.is_none() && !self.ids.is_empty() => {
                !self.tags_with_id.contains(&tag) && tests.windows_of(tag).any(is_in)
            }
            // With some requests in its window, a test's clock is off by less than its length. What
            // lies further away, and outside the whole run, is of a run just before or after.
            Some(tag) if marks.run.is_none() && self.tags_in_window.contains(&tag) => {
                let reach = |window: TimeRange| window.widened(window.duration().max(LEAST_SLACK));
                self.period.is_some_and(is_in) || tests.windows_of(tag).map(reach).any(is_in)
            }
            _ => true,
        };
        if is_own { Ok(()) } else { Err(Reason::OtherRun) }
    }
}

/// The runs that have requests in the tests' time, when the user has named none.
struct Rivals<'a> {
    reported: &'a TestLookup,
    recorded: &'a RecordedSpans,
    /// All requests of each run.
    runs: BTreeMap<Id, Carried>,
    /// For each test's tag, the runs that carry it, and whether they do so in its window.
    by_tag: BTreeMap<Id, Vec<(Id, bool)>>,
}

impl<'a> Rivals<'a> {
    fn new(survey: &Survey, reported: &'a TestLookup, recorded: &'a RecordedSpans) -> Self {
        let (mut runs, mut by_tag) = (BTreeMap::<_, Carried>::new(), BTreeMap::<_, Vec<_>>::new());
        for (&(tag, run), &carried) in
            survey.carried.iter().filter(|(_, carried)| carried.in_time > 0)
        {
            let Some(run) = run else { continue };
            runs.entry(run).or_default().add(carried);
            if let Some(tag) = tag.filter(|&tag| recorded.tag(tag) != SETUP_ID) {
                by_tag.entry(tag).or_default().push((run, carried.in_window > 0));
            }
        }
        // A run that names no test of the reports is somebody else's, if another one does.
        if by_tag.keys().any(|&tag| !reported.tagged(tag).is_empty()) {
            by_tag.retain(|&tag, _| !reported.tagged(tag).is_empty());
        }
        Self { reported, recorded, runs, by_tag }
    }

    /// Our runs are those that lose no more than half of their tests to another.
    fn settle(&self, scope: &Scope<'_>, warnings: &mut Vec<Warning>) -> BTreeMap<Id, bool> {
        let mut lead = BTreeMap::<Id, i64>::new();
        for (&tag, rivals) in &self.by_tag {
            let best = rivals.iter().map(|&rival| self.strength(tag, rival)).max();
            for &rival in rivals {
                *lead.entry(rival.0).or_default() +=
                    if Some(self.strength(tag, rival)) == best { 1 } else { -1 };
            }
        }
        let is_own = |run: &Id| lead.is_empty() || lead.get(run).is_some_and(|&lead| lead >= 0);
        let (own, others): (Vec<_>, Vec<_>) = self.runs.keys().copied().partition(is_own);

        let is_shared = |(&tag, rivals): (&Id, &Vec<(Id, bool)>)| {
            let claimants = rivals.iter().filter(|(run, in_window)| *in_window && is_own(run));
            claimants.count() > self.reported.windows_of(tag).count()
        };
        if own.len() > 1 && (scope.tests.is_none() || self.by_tag.iter().any(is_shared)) {
            let message = format!(
                "requests of {} runs count together ({}), and nothing shows that all are yours, so \
                 the figure may be too high",
                own.len(),
                self.names(&own)
            );
            let help = "name your run with --run-id; if they are shards of one suite, give their \
                        test reports with --tests";
            warnings.push(Warning::new(Slug::SeveralRuns, message, help).with_bias(Bias::High));
        }
        if !others.is_empty() && !self.reported.has_windows() {
            let message = format!(
                "the traces hold several runs of the same tests; only {} counts, and not {}",
                self.names(&own),
                self.names(&others)
            );
            let help = "name the run to count with --run-id, or report each and merge the results";
            warnings.push(Warning::new(Slug::RunsLeftOut, message, help).with_bias(Bias::Low));
        }
        // A run of which no request meets its test's window has a clock that is off.
        let has_other_clock =
            |run: Id| self.reported.has_windows() && self.runs[&run].in_window == 0;
        own.into_iter().map(|run| (run, has_other_clock(run))).collect()
    }

    /// How good a run's claim to a test is: whether it is in the test's window, how well the run
    /// keeps to windows on the whole, and last how late it ran. A retried test has a window for
    /// each run, and there the first is enough.
    fn strength(&self, tag: Id, (run, in_window): (Id, bool)) -> impl Ord + use<> {
        let all = self.runs[&run];
        let is_retried = in_window && self.reported.windows_of(tag).count() > 1;
        let tenths = if is_retried { 0 } else { 10 * all.in_window / all.in_time };
        (in_window, tenths, all.period.map(|period| period.end).filter(|_| !in_window))
    }

    fn names(&self, runs: &[Id]) -> String {
        let mut names: Vec<_> = runs.iter().map(|&run| self.recorded.word(run)).collect();
        names.sort_unstable();
        some_of(&names)
    }
}

/// With neither times nor run ids, only its length can show that a recording holds two runs.
fn repeated_tests(survey: &Survey, recorded: &RecordedSpans) -> Option<Warning> {
    let tagged = survey
        .carried
        .iter()
        .filter_map(|(&(tag, _), carried)| Some((recorded.tag(tag?), carried.period?)));
    let repeated =
        tagged.filter(|(tag, period)| *tag != SETUP_ID && period.duration() > LONGEST_TEST);
    let (test, period) = repeated.min()?;
    let message = format!(
        "the requests of `{test}` go from {period}, so the traces seem to hold several runs, and \
         the figure may be too high"
    );
    let help = "give the run's test reports with --tests, or its start with --since";
    Some(Warning::new(Slug::SeveralRuns, message, help).with_bias(Bias::High))
}
