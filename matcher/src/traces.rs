//! The records of all ledgers, sorted into traces.

use std::time::Duration;

use model::{Time, TimeRange, TraceId};
use rayon::prelude::*;

use crate::{books::Books, intern::Id, outcome::Record, partition::Partition};

pub(crate) struct Traces(pub(crate) Vec<Partition>);

/// One thread's part of the traces.
pub(crate) struct Share<'t>(&'t [Partition]);

impl Traces {
    /// Gives each thread its share. There is one result for each thread and no more, since a result
    /// can be as large as the inventory.
    pub(crate) fn share_out<R: Send>(&self, work: impl Fn(Share<'_>) -> R + Sync) -> Vec<R> {
        let shares = self.0.par_chunks(self.0.len().div_ceil(rayon::current_num_threads()));
        shares.map(|share| work(Share(share))).collect()
    }
}

impl Share<'_> {
    /// Lends each trace, sorted by span id. Only one partition at a time is copied to be sorted.
    pub(crate) fn for_each(self, mut visit: impl FnMut(&[Record])) {
        // Spans without a trace id have nothing in common.
        let together = |a: &Record, b: &Record| a.trace == b.trace && a.trace != TraceId::NONE;
        let mut records = Vec::new();
        for partition in self.0 {
            records.clear();
            partition.copy_to(&mut records);
            records.sort_unstable_by_key(|record| (record.trace, record.id));
            records.chunk_by(together).for_each(&mut visit);
        }
    }
}

/// What a trace offers to tell its test by.
pub(crate) struct Marks<'b> {
    pub(crate) trace: TraceId,
    /// The instant of its first span, or the bucket of a tally.
    pub(crate) begins: Option<TimeRange>,
    pub(crate) tag: Option<Id>,
    pub(crate) run: Option<&'b str>,
    /// Whether any of its spans passes the user's filter.
    pub(crate) selected: bool,
}

impl<'b> Marks<'b> {
    pub(crate) fn of(records: &[Record], books: &'b Books) -> Self {
        let outcome = |record: &Record| &books.outcomes[record.outcome.index()];
        let first = records.iter().filter(|r| r.start != Time::MAX).min_by_key(|r| r.start);
        let begins = first.map(|first| TimeRange {
            start: first.start,
            end: first.start.plus(outcome(first).period.unwrap_or(Duration::from_micros(1))),
        });
        // Where the tags of a trace disagree, the one nearest to the test is the earliest.
        let tags = records.iter().filter_map(|record| Some((record.start, record.tag?)));
        let tag = tags.min_by_key(|&(start, tag)| (start, &books.tags[tag.index()]));
        let runs = records.iter().filter_map(|record| {
            Some((record.start, books.words[outcome(record).run?.index()].as_str()))
        });
        Self {
            trace: records[0].trace,
            begins,
            tag: tag.map(|(_, tag)| tag),
            run: runs.min().map(|(_, run)| run),
            selected: records.iter().any(|record| outcome(record).selected),
        }
    }
}
