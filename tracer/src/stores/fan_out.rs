//! Runs a store's requests on several threads, and leads their records to the workers.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use crossbeam_channel::Sender;

use super::Result;
use crate::{
    Progress,
    formats::Page,
    framing::{self, Batch, Fault, Receiver},
    workers::{Origin, Queue},
};

/// Where a store's records go.
pub(super) struct Drain<'a, 'q> {
    pub(super) queue: &'a mut Queue<'q>,
    pub(super) progress: &'a dyn Fn(Progress),
}

/// A task's way to the [`Drain`].
pub(super) struct Outlet<'a> {
    batches: Sender<Batch>,
    stopped: &'a AtomicBool,
}

impl Drain<'_, '_> {
    /// Does each task on one of `threads` threads. The first error stops them all. `total` is the
    /// number of records to come, if it is known.
    pub(super) fn run<T: Sync>(
        &mut self,
        origin: &Arc<Origin>,
        (tasks, threads): (&[T], usize),
        total: Option<u64>,
        work: impl Fn(&T, &Outlet<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (next, stopped, failure) =
            (AtomicUsize::new(0), AtomicBool::new(false), OnceLock::new());
        let (batches, arrivals) = crossbeam_channel::bounded(threads);
        let serve = |batches| {
            let outlet = Outlet { batches, stopped: &stopped };
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) {
                if outlet.is_stopped() {
                    break;
                }
                if let Err(error) = work(task, &outlet) {
                    failure.get_or_init(|| error);
                    stopped.store(true, Relaxed);
                }
            }
        };
        thread::scope(|scope| {
            for batches in std::iter::repeat_n(batches, threads.min(tasks.len())) {
                scope.spawn(|| serve(batches));
            }
            let mut done = 0;
            for batch in arrivals {
                done += batch.records().count() as u64;
                (self.progress)(Progress::Documents { done, total });
                if !self.queue.push(origin, batch) {
                    stopped.store(true, Relaxed);
                }
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Outlet<'_> {
    /// Whether the reading has failed elsewhere, so that further requests are of no use.
    pub(super) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Sends on the records of some JSON, and gives the last envelope that held any.
    pub(super) fn pour(&self, json: &[u8]) -> Result<Option<Page>, Fault> {
        let mut intake = Intake { batches: &self.batches, page: None };
        framing::frame(json, &mut intake).map(|()| intake.page)
    }
}

struct Intake<'a> {
    batches: &'a Sender<Batch>,
    page: Option<Page>,
}

impl Receiver for Intake<'_> {
    fn batch(&mut self, batch: Batch) -> bool {
        self.batches.send(batch).is_ok()
    }

    fn page(&mut self, page: Page) {
        self.page = Some(page);
    }
}
