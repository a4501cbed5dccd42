//! Splits a time range until no search of it is cut off.
//!
//! A reply below our limit proves nothing: a proxy or a storage plug-in may have a lower one, on
//! traces, index rows or spans, and none says so. So a range is complete only when its two halves
//! each give less than it did, and nothing that it lacked.

use std::{
    collections::{BTreeSet, HashSet},
    time::Duration,
};

use model::TimeRange;

use super::{Answer, Part};
use crate::stores::{Result, error::Problem, http::Http};

pub(super) struct Sweep<'a> {
    http: &'a Http,
    tick: Duration,
    search: &'a mut dyn FnMut(TimeRange) -> Result<Answer>,
    /// The sizes of the answers that proved to be cut off.
    caps: BTreeSet<usize>,
    largest: usize,
}

struct Found {
    range: TimeRange,
    size: usize,
    parts: HashSet<Part>,
    full: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(
        http: &'a Http,
        tick: Duration,
        search: &'a mut dyn FnMut(TimeRange) -> Result<Answer>,
    ) -> Self {
        Self { http, tick, search, caps: BTreeSet::new(), largest: 0 }
    }

    /// Searches until everything in `range` has been in some answer.
    pub(super) fn cover(mut self, range: TimeRange) -> Result<()> {
        let found = self.ask(range)?;
        self.settle(&found)
    }

    fn ask(&mut self, range: TimeRange) -> Result<Found> {
        let Answer { finds, full, .. } = (self.search)(range)?;
        let size = finds.len();
        self.largest = self.largest.max(size);
        Ok(Found { range, size, parts: finds.into_iter().flat_map(|it| it.parts).collect(), full })
    }

    fn settle(&mut self, whole: &Found) -> Result<()> {
        if whole.size <= 1 && !whole.full {
            return Ok(());
        }
        let Some([early, late]) = self.halves(whole.range) else {
            if whole.full || self.caps.contains(&whole.size) {
                let (tick, start) = (self.tick, whole.range.start);
                let cause =
                    format!("one search cannot return all traces of the {tick:?} from {start}");
                return Err(self.http.error(Problem::Partial, cause));
            }
            return Ok(());
        };
        let halves = [self.ask(early)?, self.ask(late)?];
        let has_news = halves.iter().any(|half| !half.parts.is_subset(&whole.parts));
        let smaller = halves.iter().filter(|half| half.parts.len() < whole.parts.len()).count();
        // Long traces lie in both halves however far the splitting goes.
        let only_long = smaller == 0 && whole.size < self.largest;
        if has_news {
            self.caps.insert(whole.size);
        } else if !whole.full && (smaller == 2 || only_long) {
            return Ok(());
        }
        halves.iter().try_for_each(|half| self.settle(half))
    }

    fn halves(&self, range: TimeRange) -> Option<[TimeRange; 2]> {
        let ticks = u32::try_from(range.duration().as_micros() / self.tick.as_micros()).ok()?;
        let middle = range.start.plus(self.tick * (ticks / 2));
        (ticks > 1)
            .then_some([TimeRange { end: middle, ..range }, TimeRange { start: middle, ..range }])
    }
}
