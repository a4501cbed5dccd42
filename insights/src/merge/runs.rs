//! Whether merged runs belong together: they should be of one commit and one occasion, and share
//! no request.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use foldhash::HashMap;
use matcher::is_phase;
use model::{Bias, Coverage, Run, Slug, TimeRange, Warning, details, some_of};

/// The longest pause between two runs of one suite. It lets a failed shard of the night be run again
/// in the morning, and tells one night from the next.
const LONGEST_PAUSE: Duration = Duration::from_secs(12 * 60 * 60);

/// The phases of an upgrade test, each of which may be of a commit of its own.
const PHASES: [&str; 3] = ["before", "during", "after"];

/// A run, and the name of the file that it came in.
type Named<'a> = (&'a Run, &'a str);

/// Sets the revision of `whole`, and warns of runs that do not belong together. What an earlier
/// merge said of some of the runs is said anew of all.
pub(super) fn check_they_belong_together<'n>(
    whole: &mut Coverage,
    file_of: impl Fn(&Run) -> &'n str,
) {
    let is_other = |finding: &Warning| {
        ![Slug::SeveralRevisions, Slug::StaleRun, Slug::SharedRequests]
            .iter()
            .any(|slug| finding.code == *slug)
    };
    whole.warnings.retain(is_other);
    whole.notices.retain(is_other);

    let runs: Vec<Named<'_>> = whole.runs.iter().map(|run| (run, file_of(run))).collect();
    let revisions: BTreeSet<_> = whole.runs.iter().map(|run| &run.revision).collect();
    if revisions.len() > 1 {
        whole.revision = None;
        match other_commits(&runs) {
            Some(warning) => whole.warnings.push(warning),
            None => whole.notices.push(Warning::new(
                Slug::SeveralRevisions,
                "the merged runs are not of one source revision",
                "their endpoints' files and lines are those of one of them",
            )),
        }
    }
    whole.warnings.extend(stale_runs(&runs).chain(shared_requests(&runs)));
    whole.warnings.sort();
    whole.notices.sort();
}

/// Warns of several known commits, unless the phases of an upgrade test explain them.
fn other_commits(runs: &[Named<'_>]) -> Option<Warning> {
    let mut files_by_commit = BTreeMap::<_, BTreeSet<_>>::new();
    let mut commits_by_phase = BTreeMap::<_, BTreeSet<_>>::new();
    for (run, file) in runs {
        let Some(commit) = &run.revision else { continue };
        let label = run.suite.as_deref().unwrap_or_default();
        let phase = PHASES.into_iter().find(|phase| is_phase(label, phase));
        files_by_commit.entry(commit).or_default().insert(*file);
        commits_by_phase.entry(phase).or_default().insert(commit);
    }
    let is_each_of_one_commit = commits_by_phase.values().all(|commits| commits.len() == 1);
    // A suite that runs beside the phases must be of one of their commits.
    commits_by_phase.remove(&None);
    let of_phases: BTreeSet<_> = commits_by_phase.into_values().flatten().collect();
    if is_each_of_one_commit && files_by_commit.len() <= of_phases.len().max(1) {
        return None;
    }
    let lines = files_by_commit.into_iter().map(|(commit, files)| {
        let commit: String = commit.chars().take(10).collect();
        format!("{commit}  {}", some_of(&Vec::from_iter(files)))
    });
    let message = format!(
        "the runs are of different commits, so hits on other code count{}",
        details(lines.collect())
    );
    let help = "leave out the files of the other commit, and empty the workspace before each job; \
                label the phases of an upgrade test with --suite before and --suite after";
    Some(Warning::new(Slug::SeveralRevisions, message, help).with_bias(Bias::High))
}

/// Warns, for each suite, of the runs that ended long before its later ones began.
fn stale_runs(runs: &[Named<'_>]) -> impl Iterator<Item = Warning> {
    let mut by_suite = BTreeMap::<_, Vec<(TimeRange, &str)>>::new();
    for (run, file) in runs {
        by_suite.entry(&run.suite).or_default().extend(run.period.map(|period| (period, *file)));
    }
    by_suite.into_values().filter_map(|mut periods| {
        periods.sort_by_key(|(period, file)| (period.start, *file));
        let mut end_so_far = periods.first()?.0.end;
        let mut first_fresh = 0;
        for (position, (period, _)) in periods.iter().enumerate() {
            if end_so_far.plus(LONGEST_PAUSE) < period.start {
                first_fresh = position;
            }
            end_so_far = end_so_far.max(period.end);
        }
        let (stale, fresh) = periods.split_at(first_fresh);
        let lines: Vec<_> = stale.iter().map(|(period, file)| format!("{file}  {period}")).collect();
        (!lines.is_empty()).then(|| {
            let message = format!(
                "hits of an earlier run count: these ended more than {} hours before {} began, at {}{}",
                LONGEST_PAUSE.as_secs() / 3600,
                fresh[0].1,
                fresh[0].0.start,
                details(lines)
            );
            let help = "leave them out, and empty the workspace before each job; if they are \
                        another suite, measure each suite with --suite LABEL";
            Warning::new(Slug::StaleRun, message, help).with_bias(Bias::High)
        })
    })
}

/// Warns of runs whose samples of requests meet. Each sample holds the lowest hashes of its run's
/// requests, so runs that share a noticeable part of their requests share some of those too.
fn shared_requests(runs: &[Named<'_>]) -> Option<Warning> {
    let mut first_holder = HashMap::default();
    let mut pairs = BTreeSet::new();
    for (position, (run, file)) in runs.iter().enumerate() {
        for request in &run.sample {
            let holder = *first_holder.entry(request).or_insert(position);
            if holder != position {
                let other_file = runs[holder].1;
                pairs.insert((other_file.min(file), other_file.max(file)));
            }
        }
    }
    let lines = pairs.iter().map(|(first, second)| {
        if first == second {
            format!("two runs in {first}")
        } else {
            format!("{first} and {second}")
        }
    });
    (!pairs.is_empty()).then(|| {
        let message = format!(
            "these runs overlap: the requests that they share count twice, and for the tests of \
             both{}",
            details(lines.collect())
        );
        let help = "shards that run at the same time against one system need test ids on their \
                    requests; or measure once, with `spancov report` and the reports of all shards";
        Warning::new(Slug::SharedRequests, message, help).with_bias(Bias::High)
    })
}
