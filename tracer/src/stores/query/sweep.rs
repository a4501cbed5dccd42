//! Splits a time range until no search of it is cut off.
//!
//! A reply below our limit proves nothing: a proxy or a storage plug-in may have a lower one, on
//! traces, index rows or spans, and none says so. So a range is complete only when its two halves
//! each give less than it did, and nothing that it lacked. Together they must also give all that
//! it did, or the store has stopped answering in full.

use std::{
    collections::{BTreeSet, HashSet},
    time::Duration,
};

use model::TimeRange;

use super::{Answer, Part};
use crate::stores::{Result, StoreError, error::Problem, http::Http};

/// How many traces one search asks for.
const LIMIT: usize = 500;
/// The limit for a range that cannot be split. It is as far as pages reach in Elasticsearch, and
/// one large page cannot lose the traces that tie at the edge between two small ones.
const CROWDED_LIMIT: usize = 10_000;

/// Gives the traces of a range, up to a limit.
pub(super) type Search<'a> = &'a mut dyn FnMut(TimeRange, usize) -> Result<Answer>;

pub(super) struct Sweep<'a> {
    http: &'a Http,
    tick: Duration,
    search: Search<'a>,
    /// The sizes of the answers that proved to be cut off below our limit.
    caps: BTreeSet<usize>,
    largest: usize,
}

struct Found {
    range: TimeRange,
    /// The parts of each trace.
    traces: Vec<Vec<Part>>,
    parts: HashSet<Part>,
    full: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(http: &'a Http, tick: Duration, search: Search<'a>) -> Self {
        Self { http, tick, search, caps: BTreeSet::new(), largest: 0 }
    }

    /// Searches until everything in `range` has been in some answer. Gives whether there was any.
    pub(super) fn cover(mut self, range: TimeRange) -> Result<bool> {
        let found = self.ask(range, LIMIT)?;
        Ok(!self.settle(found)?.is_empty())
    }

    fn ask(&mut self, range: TimeRange, limit: usize) -> Result<Found> {
        let Answer { finds, full, .. } = (self.search)(range, limit)?;
        self.largest = self.largest.max(finds.len());
        let traces: Vec<_> = finds.into_iter().map(|find| find.parts).collect();
        Ok(Found { range, parts: traces.iter().flatten().copied().collect(), traces, full })
    }

    /// Completes the range of `whole`, and gives the parts that its finest searches found.
    fn settle(&mut self, whole: Found) -> Result<HashSet<Part>> {
        let size = whole.traces.len();
        if size <= 1 && !whole.full {
            return Ok(whole.parts);
        }
        let Some([early, late]) = self.halves(whole.range) else {
            return self.settle_tick(whole);
        };
        let halves = [self.ask(early, LIMIT)?, self.ask(late, LIMIT)?];
        let has_news = halves.iter().any(|half| !half.parts.is_subset(&whole.parts));
        let smaller = halves.iter().filter(|half| half.parts.len() < whole.parts.len()).count();
        // Long traces lie in both halves however far the splitting goes.
        let only_long = smaller == 0 && size < self.largest;
        if has_news && !whole.full {
            self.caps.insert(size);
        }
        let is_complete = !has_news && !whole.full && (smaller == 2 || only_long);

        let mut parts = HashSet::new();
        for half in halves {
            parts.extend(if is_complete { half.parts } else { self.settle(half)? });
        }
        self.refuse_loss(&whole, &parts)?;
        Ok(parts)
    }

    /// Completes a range that cannot be split.
    fn settle_tick(&mut self, whole: Found) -> Result<HashSet<Part>> {
        let least = whole.traces.len();
        let found = if whole.full { self.ask(whole.range, CROWDED_LIMIT)? } else { whole };
        let size = found.traces.len();
        // The same number under a higher limit is a cap of the server's own.
        if found.full || self.caps.contains(&size) || size == LIMIT || size < least {
            let (tick, start) = (self.tick, found.range.start);
            let cause = format!("one search cannot return all traces of the {tick:?} from {start}");
            return Err(self.http.error(Problem::PastApiLimit, cause));
        }
        Ok(found.parts)
    }

    /// Fails if `whole` has a trace that the finer searches, which found `parts`, did not show.
    fn refuse_loss(&mut self, whole: &Found, parts: &HashSet<Part>) -> Result<()> {
        let is_in =
            |trace: &[Part], parts: &HashSet<Part>| trace.iter().any(|part| parts.contains(part));
        let lost = whole.traces.iter().filter(|trace| !trace.is_empty() && !is_in(trace, parts));
        let lost: Vec<_> = lost.collect();
        if lost.is_empty() {
            return Ok(());
        }
        // A trace that is still arriving leaves a range for good when an earlier span of it comes.
        let again = self.ask(whole.range, LIMIT)?;
        if again.parts.is_empty() || lost.iter().any(|trace| is_in(trace, &again.parts)) {
            return Err(turned_blank(self.http, whole.range));
        }
        Ok(())
    }

    fn halves(&self, range: TimeRange) -> Option<[TimeRange; 2]> {
        let ticks = u32::try_from(range.duration().as_micros() / self.tick.as_micros()).ok()?;
        let middle = range.start.plus(self.tick * (ticks / 2));
        (ticks > 1)
            .then_some([TimeRange { end: middle, ..range }, TimeRange { start: middle, ..range }])
    }
}

/// The error for a store that no longer shows what it has shown in `range`.
pub(super) fn turned_blank(http: &Http, range: TimeRange) -> StoreError {
    http.error(Problem::Partial, format!("traces that it had shown for {range} were then missing"))
}
