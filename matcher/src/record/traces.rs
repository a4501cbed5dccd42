//! The records of all threads, sorted into traces.

use model::TraceId;
use rayon::prelude::*;

use super::{facts::Record, partition::Partition};

pub(crate) struct Traces(Vec<Partition>);

/// One thread's part of the traces.
pub(crate) struct Share<'t>(&'t [Partition]);

impl Traces {
    pub(super) fn new(partitions: Vec<Partition>) -> Self {
        Self(partitions)
    }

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
            records.sort_unstable_by_key(|record| {
                (record.trace.low(), record.trace.high(), record.id)
            });
            records.chunk_by_mut(|a, b| a.trace.low() == b.trace.low()).for_each(widen_short_ids);
            records.chunk_by(together).for_each(&mut visit);
        }
    }
}

/// An older tracer passes on only the lower 64 bits of a trace id. `records` share those bits and
/// are sorted by the upper ones; if they hold one long id, the short ones are of that trace.
fn widen_short_ids(records: &mut [Record]) {
    let short = records.partition_point(|record| record.trace.high() == 0);
    let Some(long) = records.get(short).map(|record| record.trace) else { return };
    if short > 0 && long.low() != 0 && records.last().is_some_and(|last| last.trace == long) {
        records[..short].iter_mut().for_each(|record| record.trace = long);
        records.sort_unstable_by_key(|record| record.id);
    }
}
