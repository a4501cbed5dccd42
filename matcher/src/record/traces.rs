//! All that is kept of single spans, in memory or spilled, and the way to get it back as traces.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use foldhash::HashMap;
use model::{Link, TraceId};
use rayon::prelude::*;

use super::{
    facts::Record,
    links::{LinkEntry, Links, SpanKey},
    packed,
    partition::{self, PARTITIONS, Partitions},
    spill::Spill,
};
use crate::error::Error;

/// The spans of one thread while the input lasts, and those of all threads afterwards.
#[derive(Default)]
pub(crate) struct Traces {
    records: Partitions,
    links: Partitions,
    /// The ids of traces as their stores spell them, where that is not hex.
    labels: Partitions,
    spill: Option<Arc<dyn Spill>>,
    /// How many bytes this thread may keep in memory.
    allowance: usize,
    has_spilled: bool,
    /// A sink cannot fail, so the error waits here until the input ends.
    failure: Option<Error>,
    /// How many spans came without a trace id.
    without_trace: usize,
}

/// One thread's part of the traces: the partitions that it takes before another thread does.
pub(crate) struct Share<'t> {
    traces: &'t Traces,
    next_partition: &'t AtomicUsize,
}

impl Traces {
    /// The traces of one of `workers` threads, which share the limit of `spill`.
    pub(super) fn new(spill: Option<Arc<dyn Spill>>, workers: usize) -> Self {
        let allowance = spill.as_ref().map_or(usize::MAX, |spill| spill.memory_limit() / workers);
        Self { spill, allowance, ..Self::default() }
    }

    pub(super) fn add(&mut self, record: &Record, links: &[Link], label: Option<&str>) {
        if self.failure.is_some() {
            return;
        }
        let home = partition::of(record.trace);
        for (position, &link) in (0..).zip(links) {
            let entry = LinkEntry { from: SpanKey::new(record.trace, record.id), position, link };
            self.links.push(home, entry.pack().as_flattened());
        }
        if let Some(label) = label {
            self.labels.push(home, &packed::pack_label(record.trace, label));
        }
        // Spans without a trace id have nothing in common, and must not all fill one partition.
        let is_free = record.trace == TraceId::NONE && links.is_empty();
        self.without_trace += usize::from(is_free);
        let partition = if is_free { self.without_trace % PARTITIONS } else { home };
        self.records.push(partition, record.pack().as_flattened());
        if self.records.held() + self.links.held() + self.labels.held() > self.allowance {
            self.failure = self.spill_all().err();
        }
    }

    fn spill_all(&mut self) -> Result<(), Error> {
        let Some(spill) = self.spill.as_deref() else { return Ok(()) };
        self.has_spilled = true;
        let kinds = [&mut self.records, &mut self.links, &mut self.labels];
        kinds.into_iter().try_for_each(|entries| entries.spill(spill))
    }

    /// Joins the traces of all threads. Once some are spilled the rest follow, which leaves the
    /// memory to the counts.
    pub(super) fn unite(parts: Vec<Self>) -> Result<Self, Error> {
        let mut whole = Self::default();
        for part in parts {
            if let Some(error) = part.failure {
                return Err(error);
            }
            whole.records.absorb(part.records);
            whole.links.absorb(part.links);
            whole.labels.absorb(part.labels);
            whole.spill = part.spill;
            whole.has_spilled |= part.has_spilled;
        }
        if whole.has_spilled {
            whole.spill_all()?;
        }
        Ok(whole)
    }

    /// Gives each thread its share. There is one result for each thread and no more, since a result
    /// can be as large as the inventory.
    pub(crate) fn share_out<R: Send>(
        &self,
        work: impl Fn(Share<'_>) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let next_partition = &AtomicUsize::new(0);
        let threads = (0..rayon::current_num_threads()).into_par_iter();
        threads.map(|_| work(Share { traces: self, next_partition })).collect()
    }

    /// Every span that is linked to, in order.
    pub(crate) fn link_targets(&self) -> Result<Vec<SpanKey>, Error> {
        let mut targets = Vec::new();
        for partition in 0..PARTITIONS {
            targets.extend(self.links_in(partition)?.targets());
        }
        targets.par_sort_unstable();
        targets.dedup();
        Ok(targets)
    }

    /// The labels of those of the `wanted` traces that have one.
    pub(crate) fn labels_of(
        &self,
        wanted: impl Iterator<Item = TraceId>,
    ) -> Result<HashMap<TraceId, String>, Error> {
        let mut by_partition = vec![Vec::new(); PARTITIONS];
        wanted.for_each(|trace| by_partition[partition::of(trace)].push(trace));
        let (mut found, mut bytes) = (HashMap::default(), Vec::new());
        for (partition, wanted) in by_partition.into_iter().enumerate() {
            self.labels.load(partition, self.spill.as_deref(), &mut bytes)?;
            if !bytes.is_empty() {
                let wanted = BTreeSet::from_iter(wanted);
                let labels = packed::labels(&bytes).filter(|(trace, _)| wanted.contains(trace));
                found.extend(
                    labels.map(|(trace, label)| (trace, String::from_utf8_lossy(label).into())),
                );
            }
        }
        Ok(found)
    }

    fn links_in(&self, partition: usize) -> Result<Links, Error> {
        let mut bytes = Vec::new();
        self.links.load(partition, self.spill.as_deref(), &mut bytes)?;
        Ok(Links::new(packed::entries(&bytes).iter().map(LinkEntry::unpack).collect()))
    }
}

impl Share<'_> {
    /// Lends each trace, sorted by span id, with the links of its spans. Only one partition at a
    /// time is loaded.
    pub(crate) fn for_each(self, mut visit: impl FnMut(&[Record], &Links)) -> Result<(), Error> {
        let Self { traces, next_partition } = self;
        let taken = std::iter::repeat_with(|| next_partition.fetch_add(1, Ordering::Relaxed));
        // Spans without a trace id have nothing in common.
        let together = |a: &Record, b: &Record| a.trace == b.trace && a.trace != TraceId::NONE;
        let (mut bytes, mut order, mut records) = (Vec::new(), Vec::new(), Vec::new());
        for partition in taken.take_while(|&partition| partition < PARTITIONS) {
            let links = traces.links_in(partition)?;
            traces.records.load(partition, traces.spill.as_deref(), &mut bytes)?;
            let entries = packed::entries(&bytes);
            // Sorting the positions of records moves far fewer bytes than sorting the records.
            order.clear();
            order.extend(entries.iter().map(packed::trace_low).zip(0_usize..));
            order.sort_unstable_by_key(|&(trace_low, _)| trace_low);
            for alike in order.chunk_by(|a, b| a.0 == b.0) {
                records.clear();
                records
                    .extend(alike.iter().map(|&(_, position)| Record::unpack(&entries[position])));
                records.sort_unstable_by_key(|record| (record.trace.high(), record.id));
                widen_short_ids(&mut records);
                records.chunk_by(together).for_each(|trace| visit(trace, &links));
            }
        }
        Ok(())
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
