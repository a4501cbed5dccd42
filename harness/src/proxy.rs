//! An HTTP proxy in front of one upstream, which can make the calls of one endpoint fail.
//!
//! A fault lives only in this process, and only as long as its [`Ambush`], so none outlasts a run.

mod fault;
mod forward;
mod route;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use model::{Diagnostic, Slug};
use tokio::{
    runtime::{self, Runtime},
    sync::watch,
};
use url::Url;

use self::forward::Forwarder;
pub use self::{fault::Fault, route::Route};
use crate::signals::TICK;

/// It serves until it is dropped.
pub struct Proxy {
    address: SocketAddr,
    forwarder: Arc<Forwarder>,
    _runtime: Runtime,
}

/// Why a proxy did not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot put a proxy on {0}: {1}")]
pub struct Error(SocketAddr, io::Error);

impl Diagnostic for Error {
    fn code(&self) -> Slug {
        Slug::CannotProxy
    }

    fn help(&self) -> Option<String> {
        Some(
            "stop what listens there, such as `spancov faults proxy`, or choose another port"
                .into(),
        )
    }
}

/// The requests that are watched, and what befalls them.
struct Trap {
    route: Route,
    fault: Option<Fault>,
    sprung: AtomicU64,
}

type Traps = watch::Sender<Option<Arc<Trap>>>;

/// While it lives, the requests of one route are counted and given its fault.
pub struct Ambush<'p> {
    trap: Arc<Trap>,
    traps: &'p Traps,
}

impl Proxy {
    /// Passes what comes to `listen` on to `upstream`, and to no other server.
    pub fn start(listen: SocketAddr, upstream: Url) -> Result<Self, Error> {
        let start = || {
            let runtime =
                runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
            let socket = TcpListener::bind(listen)?;
            socket.set_nonblocking(true)?;
            let address = socket.local_addr()?;
            let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
            let forwarder = Arc::new(Forwarder::new(upstream).map_err(io::Error::other)?);
            runtime.spawn(serve(listener, forwarder.clone()));
            Ok(Self { address, forwarder, _runtime: runtime })
        };
        start().map_err(|cause| Error(listen, cause))
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// How many requests the upstream itself did not answer.
    pub fn unanswered(&self) -> u64 {
        self.forwarder.unanswered.load(SeqCst)
    }

    /// Without a `fault`, the requests are only counted.
    pub fn ambush(&self, route: Route, fault: Option<Fault>) -> Ambush<'_> {
        let trap = Arc::new(Trap { route, fault, sprung: AtomicU64::new(0) });
        self.forwarder.traps.send_replace(Some(trap.clone()));
        Ambush { trap, traps: &self.forwarder.traps }
    }
}

impl Ambush<'_> {
    /// How many requests it has caught.
    pub fn caught(&self) -> u64 {
        self.trap.sprung.load(SeqCst)
    }
}

impl Drop for Ambush<'_> {
    fn drop(&mut self) {
        self.traps.send_replace(None);
    }
}

async fn serve(listener: tokio::net::TcpListener, forwarder: Arc<Forwarder>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Out of file descriptors, most likely, until a connection ends.
            tokio::time::sleep(TICK).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let forwarder = forwarder.clone();
        let service = service_fn(move |request| forwarder.clone().answer(request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}
