//! Finds the reports that an earlier run left among those of the latest.
//!
//! Build tools do not empty their folders, so the report of a deleted class stays for good. One run
//! is a stretch of time with no long pause: a long suite has none, and shards overlap or follow
//! each other soon. Going back from the newest report, the first long pause ends the latest run.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    time::Duration,
};

use model::{SETUP_ID, TestStatus, Time, TimeRange};

use crate::{Source, report::Attempt};

/// Longer than a build stage or a queue of shards usually keeps the next test waiting.
const LONG_PAUSE: Duration = Duration::from_secs(45 * 60);
/// Enough where the reports also show by other means that they are of two runs.
const SHORT_PAUSE: Duration = Duration::from_secs(2 * 60);
/// For weak evidence: the times of files, and suites that the user named one by one.
const NIGHT: Duration = Duration::from_secs(12 * 3600);

/// What dates a report. Dates of different kinds are not compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Dating {
    Windows,
    /// The local time at which Surefire started.
    Launch,
    /// When the file was written, which copying may have changed.
    Written,
}

/// The names of reports that are older than the latest run.
#[derive(Default)]
pub(crate) struct Leftovers {
    /// Those that lay in a folder beside newer ones, and were left out.
    pub(crate) left_out: Vec<String>,
    /// Those that the user named, or whose folder holds nothing newer. They still count.
    pub(crate) counted: Vec<String>,
}

/// Takes the leftovers out of `sources`.
pub(crate) fn remove(sources: &mut Vec<Source<'_>>) -> Leftovers {
    let mut leftovers = Leftovers::default();
    let in_folders = earlier_within(sources, |source| source.found.root.as_deref(), LONG_PAUSE);
    let mut is_earlier = in_folders.into_iter();
    let left_out = sources.extract_if(.., |_| is_earlier.next() == Some(true));
    leftovers.left_out = left_out.map(|source| source.found.name()).collect();

    let side_by_side = earlier_within(sources, |source| source.found.folder(), LONG_PAUSE);
    let anywhere = earlier_within(sources, |_| Some(Path::new("")), NIGHT);
    for (position, source) in sources.iter().enumerate() {
        if side_by_side[position] || anywhere[position] {
            leftovers.counted.push(source.found.name());
        }
    }
    leftovers
}

/// For each source, whether it is older than the latest run of those with the same `place`.
fn earlier_within(
    sources: &[Source<'_>],
    place: impl for<'s> Fn(&'s Source<'_>) -> Option<&'s Path>,
    long_pause: Duration,
) -> Vec<bool> {
    // Surefire's files name the start of their launch only, so each lasts as long as all together.
    let mut launches = BTreeMap::<Time, Duration>::new();
    for report in sources.iter().map(|source| &source.report) {
        if let Some(launch) = report.launch {
            let length = launches.entry(launch.start).or_default();
            *length = length.saturating_add(launch.duration());
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (position, source) in sources.iter().enumerate() {
        if let Some((place, (dating, period))) = place(source).zip(date(source, &launches)) {
            groups.entry((place, dating)).or_default().push((period, position));
        }
    }
    let mut is_earlier = vec![false; sources.len()];
    for ((_, dating), mut group) in groups {
        group.sort_by_key(|(period, _)| period.end);
        let long_pause = if dating == Dating::Written { NIGHT } else { long_pause };
        let mut latest = LatestRun::default();
        while let Some((period, position)) = group.pop() {
            let source = &sources[position];
            let is_doubted = dating != Dating::Written && latest.rules_out(source);
            let pause = if is_doubted { SHORT_PAUSE } else { long_pause };
            if latest.start.is_some_and(|start| period.end.plus(pause) < start) {
                is_earlier[position] = true;
                group.drain(..).for_each(|(_, older)| is_earlier[older] = true);
            } else {
                latest.add(source, period);
            }
        }
    }
    is_earlier
}

fn date(source: &Source<'_>, launches: &BTreeMap<Time, Duration>) -> Option<(Dating, TimeRange)> {
    let report = &source.report;
    if let Some(period) = report.period() {
        return Some((Dating::Windows, period));
    }
    if let Some(TimeRange { start, .. }) = report.launch {
        return Some((Dating::Launch, TimeRange { start, end: start.plus(launches[&start]) }));
    }
    let written = source.found.written().filter(|_| !report.attempts.is_empty())?;
    Some((Dating::Written, TimeRange { start: written, end: written }))
}

/// What the reports of the latest run have shown so far.
#[derive(Default)]
struct LatestRun<'s> {
    start: Option<Time>,
    tests: HashSet<TestKey<'s>>,
    /// When Surefire was launched for each of its own folders.
    launches: BTreeMap<&'s Path, Time>,
}

impl<'s> LatestRun<'s> {
    fn add(&mut self, source: &'s Source<'_>, period: TimeRange) {
        self.start = Some(self.start.map_or(period.start, |start| start.min(period.start)));
        self.tests.extend(source.report.attempts.iter().map(|attempt| key(source, attempt)));
        self.launches.extend(launch_in_place(source));
    }

    /// Whether an older report shows by its content that it is of another run. Only a failure is
    /// tried again within a run, and a build launches Surefire once for each module. A few tests may
    /// be in every shard, such as one that signs in.
    fn rules_out(&self, source: &'s Source<'_>) -> bool {
        let attempts =
            || source.report.attempts.iter().filter(|attempt| attempt.name.id != SETUP_ID);
        let passed = || attempts().filter(|attempt| attempt.status == TestStatus::Passed);
        let repeated = passed().filter(|attempt| self.tests.contains(&key(source, attempt)));
        let has_failure = attempts().any(|attempt| attempt.status == TestStatus::Failed);
        !has_failure && repeated.count() * 2 > passed().count()
            || launch_in_place(source).is_some_and(|(folder, launch)| {
                self.launches.get(folder).is_some_and(|latest| *latest != launch)
            })
    }
}

/// The folder of a test's report, and its id, module and variant.
type TestKey<'s> = (Option<&'s Path>, &'s str, Option<&'s Path>, Option<&'s str>);

fn key<'s>(source: &'s Source<'_>, attempt: &'s Attempt) -> TestKey<'s> {
    let Attempt { name, origin, .. } = attempt;
    (source.found.folder(), &name.id, origin.module.as_deref(), origin.variant.as_deref())
}

/// The folder and the launch of a report that lies where Maven wrote it. A folder into which CI
/// has gathered reports holds many launches.
fn launch_in_place<'s>(source: &'s Source<'_>) -> Option<(&'s Path, Time)> {
    let folder = source.found.folder()?;
    let launch = source.report.launch?;
    folder.parent()?.ends_with("target").then_some((folder, launch.start))
}
