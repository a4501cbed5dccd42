//! The threads that decode batches, each into its own sink.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use crossbeam_channel::{Receiver, Sender};
use jiff::tz::TimeZone;
use model::SpanSink;

use crate::{
    Error, ReadOptions,
    formats::{Decoder, HeldBack, Outcome, Remarks, Sampled},
    framing::Batch,
    place::Place,
};

/// A file or a search that records come from.
pub(crate) struct Origin {
    pub(crate) name: String,
    /// The zone of its time buckets, where its store shows it.
    pub(crate) zone: Option<TimeZone>,
    findings: Mutex<Findings>,
}

/// What an origin's records turned out to be.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    /// Records of a known format.
    pub(crate) known: u64,
    /// Search hits that hold something other than traces.
    pub(crate) other_documents: u64,
    /// Records that go with traces and hold none.
    pub(crate) spanless: u64,
    /// The first record of no known format.
    pub(crate) unknown: Option<Place>,
}

impl Origin {
    pub(crate) fn new(name: String, zone: Option<TimeZone>) -> Arc<Self> {
        Arc::new(Self { name, zone, findings: Mutex::default() })
    }

    /// Complete once the workers have ended.
    pub(crate) fn findings(&self) -> Findings {
        *lock(&self.findings)
    }
}

struct Job {
    number: u64,
    origin: Arc<Origin>,
    batch: Batch,
}

/// The error of the earliest job that failed, so that the number of threads does not change it.
type Failure = Mutex<Option<(u64, Error)>>;

/// The way to the workers. It holds few batches, so reading waits for decoding.
pub(crate) struct Queue<'a> {
    jobs: Sender<Job>,
    sent: u64,
    failure: &'a Failure,
}

impl Queue<'_> {
    /// Hands a batch to a worker. False if a record was broken, and reading on is of no use.
    pub(crate) fn push(&mut self, origin: &Arc<Origin>, batch: Batch) -> bool {
        self.sent += 1;
        let job = Job { number: self.sent, origin: Arc::clone(origin), batch };
        self.jobs.send(job).is_ok() && lock(self.failure).is_none()
    }
}

/// Runs `produce` on this thread and a worker for each sink, until every batch is decoded.
pub(crate) fn run<T>(
    sinks: &mut [&mut dyn SpanSink],
    options: &ReadOptions,
    produce: impl FnOnce(&mut Queue<'_>) -> Result<T, Error>,
) -> Result<(T, HeldBack, Sampled, Remarks), Error> {
    let failure = Failure::default();
    let (jobs, taken) = crossbeam_channel::bounded(2 * sinks.len());
    let (mut held_back, mut sampled, mut remarks) = <(HeldBack, Sampled, Remarks)>::default();
    let produced = thread::scope(|scope| {
        let mut workers = Vec::new();
        for sink in sinks {
            let (taken, failure) = (taken.clone(), &failure);
            workers.push(scope.spawn(move || work(&taken, *sink, options, failure)));
        }
        drop(taken);
        let produced = produce(&mut Queue { jobs, sent: 0, failure: &failure });
        for worker in workers {
            let left = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            held_back.merge(left.0);
            sampled.merge(left.1);
            remarks.merge(left.2);
        }
        produced
    });
    match lock(&failure).take() {
        Some((_, error)) => Err(error),
        None => Ok((produced?, held_back, sampled, remarks)),
    }
}

fn work(
    jobs: &Receiver<Job>,
    sink: &mut dyn SpanSink,
    options: &ReadOptions,
    failure: &Failure,
) -> (HeldBack, Sampled, Remarks) {
    let mut decoder = Decoder::new(sink, options);
    for job in jobs {
        if let Err(error) = decode(&job, &mut decoder) {
            let mut failure = lock(failure);
            if failure.as_ref().is_none_or(|(number, _)| job.number < *number) {
                *failure = Some((job.number, error));
            }
        }
    }
    (decoder.held_back, decoder.sampled, decoder.remarks)
}

fn decode(Job { origin, batch, .. }: &Job, decoder: &mut Decoder<'_>) -> Result<(), Error> {
    decoder.zone.clone_from(&origin.zone);
    let mut found = Findings::default();
    for (place, bytes) in batch.records() {
        decoder.place = place;
        match decoder.decode(&batch.encoding, bytes) {
            Ok(Outcome::Known) => found.known += 1,
            Ok(Outcome::OtherDocument) => found.other_documents += 1,
            Ok(Outcome::Unknown) => found.unknown = found.unknown.or(Some(place)),
            Ok(Outcome::Filler) => found.spanless += 1,
            Err(flaw) => {
                let before = &bytes[..flaw.offset.min(bytes.len())];
                return Err(place.after(before).broken(&origin.name, flaw.cause));
            }
        }
    }
    let mut all = lock(&origin.findings);
    all.known += found.known;
    all.spanless += found.spanless;
    all.other_documents += found.other_documents;
    all.unknown = all.unknown.into_iter().chain(found.unknown).min();
    Ok(())
}

/// A worker's panic is passed on when it is joined, so a poisoned lock has nothing to add.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
