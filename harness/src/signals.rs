//! Ctrl-C and its kin, caught so that work can be wound up.

use std::{
    ffi::c_int,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use signal_hook::{consts::TERM_SIGNALS, flag};

use crate::Error;

/// How often a wait looks up.
pub(crate) const TICK: Duration = Duration::from_millis(20);

/// While this lives, a request to stop is noted and does not end the process.
pub struct Signals {
    inbox: system::Inbox,
    are_fatal: Arc<AtomicBool>,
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
            let are_fatal = Arc::new(AtomicBool::new(false));
            for &signal in TERM_SIGNALS {
                flag::register_conditional_default(signal, are_fatal.clone())?;
            }
            io::Result::Ok(Self { inbox: system::Inbox::new()?, are_fatal })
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

    pub(crate) fn take(&mut self) -> Option<Signal> {
        self.inbox.take()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.are_fatal.store(true, SeqCst);
    }
}

#[cfg(unix)]
mod system {
    use signal_hook::{
        consts::{SIGINT, SIGQUIT, TERM_SIGNALS},
        iterator::{SignalsInfo, exfiltrator::WithRawSiginfo},
    };

    use super::Signal;

    pub(super) struct Inbox(SignalsInfo<WithRawSiginfo>);

    impl Inbox {
        pub(super) fn new() -> std::io::Result<Self> {
            SignalsInfo::new(TERM_SIGNALS).map(Self)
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
    use signal_hook::consts::SIGINT;

    use super::{Arc, AtomicBool, SeqCst, Signal, TERM_SIGNALS, flag};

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
