//! Joins the coverages of sharded jobs and of separate suites.
//!
//! A [`Merger`] takes one part at a time and keeps only the sum, so that memory does not grow with
//! the number of shards. The order of the parts decides which of them lends an endpoint its line,
//! and which is a repeat of which, so they must come in the order of their [`MergeRank`].

mod lines;
mod repeats;
mod runs;
mod sum;
mod test_list;

use std::{cmp::Reverse, collections::BTreeSet, rc::Rc};

use model::{Coverage, EndpointIdentity, Run, Slug, details};
use xxhash_rust::xxh3::xxh3_128;

use self::sum::Sum;
use crate::{Error, mode::Mode};

/// A saved coverage, and the name of its file.
pub struct Part {
    /// For messages.
    pub name: String,
    /// What it holds.
    pub coverage: Coverage,
}

/// A part's place in the order of a merge: those with most runs come first, and of those with the
/// same runs, the one with most endpoints.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct MergeRank {
    run_count: Reverse<usize>,
    runs: Vec<(String, Option<String>)>,
    endpoint_count: Reverse<usize>,
    name: String,
}

impl MergeRank {
    /// The rank of the part of that name, which needs no more of it than its runs and its size.
    pub fn new(name: &str, runs: &[Run], endpoint_count: usize) -> Self {
        Self {
            run_count: Reverse(runs.len()),
            runs: runs.iter().map(|run| (run.digest.clone(), run.suite.clone())).collect(),
            endpoint_count: Reverse(endpoint_count),
            name: name.to_owned(),
        }
    }
}

/// Adds up `parts`, in any order. With `union`, their inventories may differ.
pub fn merge(mut parts: Vec<Part>, union: bool) -> Result<Coverage, Error> {
    parts.sort_by_cached_key(|Part { name, coverage }| {
        MergeRank::new(name, &coverage.runs, coverage.endpoints.len())
    });
    let mut merger = Merger::new(union);
    parts.into_iter().try_for_each(|part| merger.add(part))?;
    Ok(merger.finish())
}

/// The sum of the parts so far.
#[derive(Default)]
pub struct Merger {
    union: bool,
    sum: Option<Sum>,
    added: Vec<Added>,
}

/// What is remembered of a part once it is in the sum.
struct Added {
    name: String,
    mode: Mode,
    digests: BTreeSet<String>,
    /// Shared among the parts that have the same one, as nearly all do.
    listing: Rc<Listing>,
}

/// The names of what a part measured.
#[derive(PartialEq)]
struct Listing {
    services: BTreeSet<String>,
    endpoints: BTreeSet<EndpointIdentity>,
}

impl Merger {
    /// With `union`, the parts' inventories may differ.
    pub fn new(union: bool) -> Self {
        Self { union, ..Self::default() }
    }

    /// Adds the next part. One whose runs are in the sum already adds no hit again.
    pub fn add(&mut self, mut part: Part) -> Result<(), Error> {
        describe_runs(&mut part.coverage);
        let mode = Mode::of(&part.coverage);
        let listing = self.listing(&part.coverage);
        self.check_alike(&part, mode, &listing)?;
        let digests = part.coverage.runs.iter().map(|run| run.digest.clone()).collect();
        let Some(Part { name, coverage }) = repeats::remove(part, &self.added)? else {
            return Ok(());
        };
        self.added.push(Added { name, mode, digests, listing });
        match &mut self.sum {
            Some(sum) => sum.add(coverage),
            None => self.sum = Some(Sum::new(coverage)),
        }
        Ok(())
    }

    /// The coverage of all the parts together.
    pub fn finish(self) -> Coverage {
        let mut whole = self.sum.map(Sum::finish).unwrap_or_default();
        runs::check_they_belong_together(&mut whole, |run| {
            let holder = self.added.iter().find(|part| part.digests.contains(&run.digest));
            holder.map_or("", |part| &part.name)
        });
        matcher::derive(&mut whole);
        whole
    }

    fn listing(&self, coverage: &Coverage) -> Rc<Listing> {
        let listing = Listing {
            services: coverage.services.iter().map(|result| result.service.name.clone()).collect(),
            endpoints: coverage.endpoints.iter().map(|result| result.endpoint.identity()).collect(),
        };
        let mut known = self.added.iter().map(|part| &part.listing);
        known.find(|known| ***known == listing).cloned().unwrap_or_else(|| Rc::new(listing))
    }

    fn check_alike(&self, part: &Part, mode: Mode, listing: &Listing) -> Result<(), Error> {
        for earlier in &self.added {
            if let Some(modes) = earlier.mode.difference(mode) {
                let message = format!(
                    "{} and {} were counted in different modes: {modes}",
                    earlier.name, part.name
                );
                let help = "measure both with the same options";
                return Err(Error::new(Slug::DifferentModes, message, help));
            }
        }
        let Some((first, sum)) = self.added.first().zip(self.sum.as_ref()) else {
            return Ok(());
        };
        if self.union || first.listing.endpoints == listing.endpoints {
            return Ok(());
        }
        let only_in = |name: &str, own: &Coverage, other: &Listing| -> Vec<_> {
            let endpoints = own.endpoints.iter().map(|result| &result.endpoint);
            let lacking =
                endpoints.filter(|endpoint| !other.endpoints.contains(&endpoint.identity()));
            lacking.map(|endpoint| format!("{endpoint}  counts only in {name}")).collect()
        };
        let lines = [
            only_in(&first.name, &sum.whole, listing),
            only_in(&part.name, &part.coverage, &first.listing),
        ];
        let message = format!(
            "{} and {} have different inventories{}",
            first.name,
            part.name,
            details(lines.concat())
        );
        let help = "measure all against the same sources and exclusions, or give --union to count \
                    every endpoint of any";
        Err(Error::new(Slug::DifferentInventories, message, help))
    }
}

/// Gives each run its file's revision, which the merged file may not have. A file that names no run
/// is one run, told by its content.
fn describe_runs(coverage: &mut Coverage) {
    if coverage.runs.is_empty() {
        let digest = format!("{:032x}", xxh3_128(format!("{coverage:?}").as_bytes()));
        coverage.runs.push(Run { digest, ..Run::default() });
    }
    for run in coverage.runs.iter_mut().filter(|run| run.revision.is_none()) {
        run.revision.clone_from(&coverage.revision);
    }
}
