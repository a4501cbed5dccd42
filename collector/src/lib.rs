//! Receives spans from agents, and records them in a file that `tracer` reads.
//!
//! [`Collector::start`] binds the ports to `listen` on, each of which answers all `protocols`. A request's spans
//! go to the `intake`, which strips them for `privacy`, appends them to the `recording` as one line
//! of OTLP `json`, and queues them to `forward`. Only then is the request acknowledged. Of
//! anything else that an agent sends, only the name of its service is recorded: `signs_of_life`.

mod arrivals;
mod error;
mod forward;
mod hosts;
mod intake;
mod json;
mod listen;
mod port;
mod privacy;
mod protocols;
mod recording;
mod refusal;
mod signs_of_life;

use std::{
    net::SocketAddr,
    num::NonZero,
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use axum::serve::ListenerExt;
use model::{Time, Warning};
use tokio::runtime::{self, Runtime};

pub use error::Error;
pub use forward::Backend;
pub use listen::Listen;
pub use port::Port;
pub use privacy::{Declared, Keep};

use crate::{forward::Forwarder, intake::Intake, recording::Recording};

/// Where to listen, and what to do with the spans.
pub struct Options {
    /// The addresses.
    pub listen: Listen,
    /// The recording, which is made or appended to.
    pub file: PathBuf,
    /// What of a span is recorded.
    pub keep: Keep,
    /// Where the spans go on to, as they came.
    pub forward: Option<Backend>,
    /// Hears of the first loss of each kind, as it happens.
    pub on_loss: fn(&Warning),
}

/// A running collector.
pub struct Collector {
    runtime: Runtime,
    intake: Arc<Intake>,
    addresses: Vec<(Option<Port>, SocketAddr)>,
    notices: Vec<Warning>,
}

/// What a collector did.
#[derive(Debug)]
pub struct Summary {
    /// The spans that it recorded.
    pub spans: u64,
    /// The spans that may be missing from the recording, for each cause.
    pub refused: Vec<Warning>,
    /// Whether one of those causes was that the file could not be written.
    pub write_failed: bool,
    /// The spans that did not reach the backend.
    pub not_forwarded: Option<Warning>,
}

impl Collector {
    /// Returns once agents can connect.
    pub fn start(options: Options) -> Result<Self, Error> {
        let mut notices = Vec::new();
        let sockets = options.listen.bind(&mut notices)?;
        let addresses: Vec<_> = sockets.iter().map(|bound| (bound.port, bound.address)).collect();
        if let Some(backend) = &options.forward {
            backend.refuse_loop(addresses.iter().map(|(_, address)| *address))?;
        }
        let recording = Recording::open(&options.file, &mut notices)?;
        // A request is decoded on the thread that read it. That bounds the decoded spans in memory,
        // and slows the agents down when the disk is slow.
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(thread::available_parallelism().map_or(2, NonZero::get).clamp(2, 8))
            .enable_all()
            .build()
            .map_err(Error::Runtime)?;
        let _context = runtime.enter();
        let forwarder = options.forward.map(|to| Forwarder::start(to, options.on_loss));
        let intake =
            Arc::new(Intake::new(recording, options.keep, forwarder.transpose()?, options.on_loss));
        for socket in sockets.into_iter().flat_map(|bound| bound.sockets) {
            socket.set_nonblocking(true).map_err(Error::Runtime)?;
            let listener = tokio::net::TcpListener::from_std(socket).map_err(Error::Runtime)?;
            // Without this, each gRPC answer waits for the peer's delayed acknowledgement.
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            runtime.spawn(axum::serve(listener, protocols::router(intake.clone())).into_future());
        }
        Ok(Self { runtime, intake, addresses, notices })
    }

    /// Each open port, under the protocol that it is the standard one for.
    pub fn addresses(&self) -> &[(Option<Port>, SocketAddr)] {
        &self.addresses
    }

    /// What was skipped at the start.
    pub fn notices(&self) -> &[Warning] {
        &self.notices
    }

    /// From now on, remembers the traces for [`Collector::last_arrival`], at 8 bytes each.
    pub fn watch(&self) {
        self.intake.arrivals.watch();
    }

    /// From now on, a trace that begins after `end` is not waited for.
    pub fn expect_until(&self, end: Time) {
        self.intake.arrivals.expect_until(end);
    }

    /// When a span of a watched trace last came.
    pub fn last_arrival(&self) -> Option<Instant> {
        self.intake.arrivals.last()
    }

    /// Takes no more spans, and gives the backend a while to take those that are queued.
    pub fn stop(self) -> Summary {
        let summary = self.runtime.block_on(self.intake.close());
        self.runtime.shutdown_timeout(Duration::from_secs(1));
        summary
    }
}

/// Locks `mutex`. Its holders leave it consistent even if they panic.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
