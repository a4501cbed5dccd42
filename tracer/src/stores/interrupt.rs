//! Puts off Ctrl-C and `kill` for the moment that it takes to release what a store holds for us.

use std::{
    sync::{
        Arc, LazyLock, Mutex, Once, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag, low_level,
};

/// A request in flight may be opening a scroll, which only its reply lets us release.
const GRACE: Duration = Duration::from_secs(3);

/// Whether a signal takes effect at once.
static IMMEDIATE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static HOLDERS: Mutex<usize> = Mutex::new(0);

/// While it lives, the first signal waits. A second one ends the process as usual.
pub(super) struct Delay(());

impl Delay {
    pub(super) fn begin() -> Self {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| {
            for signal in [SIGINT, SIGTERM] {
                // Without the handlers a signal just ends the process, and the scrolls expire.
                let _ = flag::register_conditional_default(signal, Arc::clone(&IMMEDIATE))
                    .and_then(|_| flag::register(signal, Arc::clone(&IMMEDIATE)))
                    .and_then(|_| {
                        let number = signal.unsigned_abs() as usize;
                        flag::register_usize(signal, Arc::clone(&PENDING), number)
                    });
            }
        });
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders += 1;
        IMMEDIATE.store(false, SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        *holders -= 1;
        if *holders == 0 {
            IMMEDIATE.store(true, SeqCst);
            if let Ok(signal @ 1..) = i32::try_from(PENDING.load(SeqCst)) {
                let _ = low_level::emulate_default_handler(signal);
            }
        }
    }
}

/// Does `work`, unless a signal is waiting or comes long before the work ends.
pub(super) async fn unless_signalled<T>(work: impl Future<Output = T>) -> Option<T> {
    let is_signalled = || PENDING.load(SeqCst) != 0;
    if is_signalled() {
        return None;
    }
    let signalled = async {
        while !is_signalled() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        done = work => Some(done),
        () = signalled => None,
    }
}
