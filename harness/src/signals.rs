//! Ctrl-C and its kin, caught so that work can be wound up.

use std::{
    ffi::c_int,
    io,
    sync::{
        Arc, LazyLock, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use signal_hook::{SigId, flag, low_level};

use crate::Error;

/// How often a wait looks up.
pub(crate) const TICK: Duration = Duration::from_millis(20);

/// While this lives, a request to stop is noted and does not end the process.
pub struct Signals {
    inbox: system::Inbox,
    has_come: bool,
    _hold: Hold,
}

/// A request to stop.
#[derive(Clone, Copy)]
#[cfg_attr(windows, expect(dead_code, reason = "the console tells all its processes itself"))]
pub(crate) struct Signal {
    pub(crate) number: c_int,
    /// A terminal signals its whole foreground group.
    pub(crate) from_terminal: bool,
}

impl Signals {
    /// Begins to catch them.
    pub fn catch() -> Result<Self, Error> {
        let catch = || {
            io::Result::Ok(Self {
                _hold: Hold::new()?,
                inbox: system::Inbox::new()?,
                has_come: false,
            })
        };
        catch().map_err(Error::Watch)
    }

    /// Waits until `is_done` says so and gives true, or until a signal comes and gives false.
    pub fn wait_until(&mut self, mut is_done: impl FnMut() -> bool) -> bool {
        while self.take().is_none() {
            if is_done() {
                return true;
            }
            thread::sleep(TICK);
        }
        false
    }

    /// As [`Signals::wait_until`], for a length of time.
    pub fn wait_for(&mut self, length: Duration) -> bool {
        let began = Instant::now();
        self.wait_until(|| began.elapsed() >= length)
    }

    /// Whether any has come so far, even one that has ended a wait or was passed on.
    pub fn has_come(&mut self) -> bool {
        while self.take().is_some() {}
        self.has_come
    }

    pub(crate) fn take(&mut self) -> Option<Signal> {
        self.inbox.take().inspect(|_| self.has_come = true)
    }
}

/// While this lives, the first request to stop waits, and a second one ends the process. The first
/// takes effect when this is dropped, unless [`Signals`] are being caught.
pub struct Deferral {
    has_come: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
    handlers: Vec<SigId>,
    hold: Hold,
}

impl Deferral {
    /// Begins to put them off.
    pub fn begin() -> Result<Self, Error> {
        let begin = || {
            let (has_come, number, handlers) = Default::default();
            let mut this = Self { has_come, number, handlers, hold: Hold::new()? };
            for &signal in system::stop_signals() {
                let value = signal.unsigned_abs() as usize;
                this.handlers.extend([
                    flag::register_conditional_default(signal, this.flag())?,
                    flag::register_usize(signal, Arc::clone(&this.number), value)?,
                    flag::register(signal, this.flag())?,
                ]);
            }
            io::Result::Ok(this)
        };
        begin().map_err(Error::Watch)
    }

    /// It is set once a request waits.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.has_come)
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        for &handler in &self.handlers {
            low_level::unregister(handler);
        }
        if let Ok(signal @ 1..) = c_int::try_from(self.number.load(SeqCst))
            && self.hold.is_alone()
        {
            let _ = low_level::emulate_default_handler(signal);
        }
    }
}

/// Keeps signals from ending the process. A handler, once set, replaces the default for good, so
/// all holds share the one that stands in for it.
struct Hold(());

static ARE_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// None until the handler is set.
static HOLDS: Mutex<Option<usize>> = Mutex::new(None);

impl Hold {
    fn new() -> io::Result<Self> {
        let mut holds = HOLDS.lock().unwrap_or_else(PoisonError::into_inner);
        if holds.is_none() {
            for &signal in system::stop_signals() {
                flag::register_conditional_default(signal, Arc::clone(&ARE_FATAL))?;
            }
        }
        *holds.get_or_insert(0) += 1;
        ARE_FATAL.store(false, SeqCst);
        Ok(Self(()))
    }

    #[expect(clippy::unused_self, reason = "only a holder may ask")]
    fn is_alone(&self) -> bool {
        *HOLDS.lock().unwrap_or_else(PoisonError::into_inner) == Some(1)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = HOLDS.lock().unwrap_or_else(PoisonError::into_inner);
        *holds = holds.map(|holds| holds - 1);
        ARE_FATAL.store(*holds == Some(0), SeqCst);
    }
}

#[cfg(unix)]
mod system {
    use std::{ffi::c_int, process::Command, sync::LazyLock};

    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGQUIT, TERM_SIGNALS},
        iterator::{SignalsInfo, exfiltrator::WithRawSiginfo},
    };

    use super::Signal;

    /// The requests to stop. A hang-up is one, unless it is ignored, as under `nohup`.
    pub(super) fn stop_signals() -> &'static [c_int] {
        static SIGNALS: LazyLock<Vec<c_int>> = LazyLock::new(|| {
            // Safe Rust cannot ask whether a signal is ignored, but a child inherits that.
            let probe = Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
            let is_ignored = probe.is_ok_and(|probe| probe.status.success());
            TERM_SIGNALS.iter().copied().chain((!is_ignored).then_some(SIGHUP)).collect()
        });
        &SIGNALS
    }

    pub(super) struct Inbox(SignalsInfo<WithRawSiginfo>);

    impl Inbox {
        pub(super) fn new() -> std::io::Result<Self> {
            SignalsInfo::new(stop_signals()).map(Self)
        }

        pub(super) fn take(&mut self) -> Option<Signal> {
            let info = self.0.pending().next()?;
            // Only Linux tells a key from `kill`, which gives a code of zero or less.
            let is_from_kill = cfg!(target_os = "linux") && info.si_code <= 0;
            let from_terminal = matches!(info.si_signo, SIGINT | SIGQUIT) && !is_from_kill;
            Some(Signal { number: info.si_signo, from_terminal })
        }
    }
}

#[cfg(windows)]
mod system {
    use signal_hook::consts::{SIGINT, TERM_SIGNALS};

    use super::{Arc, AtomicBool, SeqCst, Signal, c_int, flag};

    pub(super) fn stop_signals() -> &'static [c_int] {
        TERM_SIGNALS
    }

    pub(super) struct Inbox(Arc<AtomicBool>);

    impl Inbox {
        pub(super) fn new() -> std::io::Result<Self> {
            let has_come = Arc::new(AtomicBool::new(false));
            for &signal in TERM_SIGNALS {
                flag::register(signal, has_come.clone())?;
            }
            Ok(Self(has_come))
        }

        pub(super) fn take(&mut self) -> Option<Signal> {
            self.0.swap(false, SeqCst).then_some(Signal { number: SIGINT, from_terminal: true })
        }
    }
}
