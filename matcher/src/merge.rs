//! Joins the coverages of sharded jobs and of separate suites.

mod namesakes;
mod sum;

use std::{cmp::Reverse, collections::BTreeSet};

use model::{Coverage, ListedEndpoint, Warning};
use xxhash_rust::xxh3::xxh3_128;

use crate::{Error, Side, diff, diff::mode::Mode, lines, metrics};

/// A saved coverage, and the name of its file.
pub struct Part {
    /// For messages.
    pub name: String,
    /// What it holds.
    pub coverage: Coverage,
}

/// Adds up `parts`, in any order. With `union`, their inventories may differ.
pub fn merge(mut parts: Vec<Part>, union: bool) -> Result<Coverage, Error> {
    for part in &mut parts {
        name_its_run(&mut part.coverage);
    }
    // The order decides which file lends an endpoint its line, so it must not be the user's.
    parts.sort_by_cached_key(|Part { coverage, .. }| {
        let runs: Vec<_> =
            coverage.runs.iter().map(|run| (run.digest.clone(), run.suite.clone())).collect();
        let endpoints =
            coverage.endpoints.iter().map(|it| it.endpoint.identity()).collect::<Vec<_>>();
        (Reverse(runs.len()), runs, Reverse(endpoints.len()), endpoints)
    });
    if let Some((first, others)) = parts.split_first() {
        others.iter().try_for_each(|other| check_alike(first, other, union))?;
    }
    let mut parts = without_repeats(parts)?;
    namesakes::mark(&mut parts);
    let (lines, notices) =
        lines::unite(parts.iter_mut().map(|part| part.coverage.lines.take()).collect());
    let mut coverages = parts.into_iter().map(|part| part.coverage);
    let mut whole = coverages.next().unwrap_or_default();
    let mut revisions = BTreeSet::from([whole.revision.clone()]);
    for coverage in coverages {
        revisions.insert(coverage.revision.clone());
        sum::add(&mut whole, coverage);
    }
    sum::add(&mut whole, Coverage { notices, ..Coverage::default() });
    whole.lines = lines;
    sum::tidy(&mut whole);
    if revisions.len() > 1 {
        whole.revision = None;
        let help = "their endpoints' files and lines are those of one of them";
        let notice = Warning::new(
            "several-revisions",
            "the merged runs are not of one source revision",
            help,
        );
        whole.notices.retain(|other| *other != notice);
        whole.notices.push(notice);
        whole.notices.sort();
    }
    metrics::derive(&mut whole);
    Ok(whole)
}

/// A file that names no run is one run, told by its content.
fn name_its_run(coverage: &mut Coverage) {
    if coverage.runs.is_empty() {
        let digest = format!("{:032x}", xxh3_128(format!("{coverage:?}").as_bytes()));
        coverage.runs.push(model::Run { digest, ..model::Run::default() });
    }
}

fn check_alike(first: &Part, other: &Part, union: bool) -> Result<(), Error> {
    let both = format!("{} and {}", first.name, other.name);
    if let Some(modes) = Mode::of(&first.coverage).difference(Mode::of(&other.coverage)) {
        let message = format!("{both} were counted in different modes: {modes}");
        return Err(Error::new("different-modes", message, "report both with the same options"));
    }
    if union {
        return Ok(());
    }
    let change = diff(Side::Coverage(&first.coverage), Side::Coverage(&other.coverage));
    let only = |name: &str, list: &[ListedEndpoint]| -> Vec<_> {
        list.iter().map(|endpoint| format!("{endpoint}  counts only in {name}")).collect()
    };
    let lines = [
        only(&first.name, &change.removed),
        only(&first.name, &change.newly_excluded),
        only(&other.name, &change.added),
    ]
    .concat();
    if lines.is_empty() {
        return Ok(());
    }
    let message = format!("{both} have different inventories{}", crate::error::details(lines));
    let help = "measure all against the same sources and exclusions, or give --union to count every endpoint of any";
    Err(Error::new("different-inventories", message, help))
}

/// Of a part whose runs the larger ones before it hold, keeps only the endpoints that they lack.
fn without_repeats(parts: Vec<Part>) -> Result<Vec<Part>, Error> {
    let mut kept: Vec<Part> = Vec::new();
    let mut supplements = Vec::new();
    for part in parts {
        let runs = &part.coverage.runs;
        let holds = |other: &Part, run: &model::Run| {
            other.coverage.runs.iter().any(|own| own.digest == run.digest)
        };
        let holders: Vec<_> =
            kept.iter().filter(|other| runs.iter().any(|run| holds(other, run))).collect();
        match holders[..] {
            [] => kept.push(part),
            _ if runs.iter().all(|run| holders.iter().any(|other| holds(other, run))) => {
                let supplement = supplement(part, &holders);
                supplements.extend(supplement.is_some().then_some(kept.len()));
                kept.extend(supplement);
            }
            [other, ..] => {
                let message =
                    format!("{} and {} share only some of their runs", other.name, part.name);
                let help = "the shared hits cannot be taken out again; merge the files that they were made from";
                return Err(Error::new("overlapping-runs", message, help));
            }
        }
    }
    for position in supplements {
        kept[position].coverage.runs.clear();
    }
    Ok(kept)
}

/// What `part` adds to `holders`, which measured the same requests against other inventories.
fn supplement(Part { name, coverage: mut own }: Part, holders: &[&Part]) -> Option<Part> {
    let held = holders.iter().flat_map(|holder| &holder.coverage.endpoints);
    let held: BTreeSet<_> = held.map(|one| one.endpoint.identity()).collect();
    own.endpoints.retain(|one| !held.contains(&one.endpoint.identity()));
    if own.endpoints.is_empty() {
        return None;
    }
    let services = || holders.iter().flat_map(|holder| &holder.coverage.services);
    own.services.retain(|one| services().all(|other| other.service.name != one.service.name));
    own.tests.iter_mut().for_each(|test| test.spans = 0);
    own.notices.push(Warning::new(
        "one-run-several-inventories",
        "one run was measured against several inventories; the counts of spans, the edges and \
         the unmatched requests are those of the largest",
        "for exact ones, measure it once against all the sources",
    ));
    let (spans, edges, operations, unmatched, unmatched_truncated) = Default::default();
    let coverage = Coverage { spans, edges, operations, unmatched, unmatched_truncated, ..own };
    Some(Part { name, coverage })
}
