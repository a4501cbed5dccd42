//! Child processes that do not outlive their owner, whether it returns, panics or is signalled.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// Generous, since a JVM on a busy machine starts several times slower than on an idle one.
const PATIENCE: Duration = Duration::from_secs(900);

static CHILDREN: Mutex<Vec<Weak<Mutex<Child>>>> = Mutex::new(Vec::new());

/// A process in the background. Dropping it kills it, and the processes that it has started.
pub(crate) struct Process {
    name: String,
    child: Arc<Mutex<Child>>,
}

impl Process {
    /// Starts a command whose output goes to the file `log`.
    pub(crate) fn spawn(command: &mut Command, log: &Path) -> Result<Self> {
        let name = command.get_program().display().to_string();
        let log = File::options().create(true).append(true).open(log)?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).process_group(0);
        // Locking first keeps a signal from falling between the start and the entry in the list.
        let mut children = lock(&CHILDREN);
        let child = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let child = Arc::new(Mutex::new(child));
        children.push(Arc::downgrade(&child));
        Ok(Self { name, child })
    }

    pub(crate) fn id(&self) -> u32 {
        lock(&self.child).id()
    }

    /// Repeats `attempt` until it succeeds, and gives up at once if the process ends.
    pub(crate) fn wait_until<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        let start = Instant::now();
        loop {
            if let Some(status) = lock(&self.child).try_wait()? {
                bail!("{} ended with {status}", self.name);
            }
            match attempt() {
                Ok(value) => return Ok(value),
                Err(error) if start.elapsed() > PATIENCE => {
                    return Err(error.context(format!("waited {PATIENCE:?} for {}", self.name)));
                }
                Err(_) => thread::sleep(Duration::from_millis(500)),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop(&self.child);
    }
}

/// Runs a command to its end and gives its standard output. Standard error passes through.
pub(crate) fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{command:?} ended with {}\n{stdout}", output.status);
    Ok(stdout)
}

/// Makes the usual signals, which run no destructor, stop every [`Process`] first.
pub(crate) fn stop_all_on_signal() -> Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let children = lock(&CHILDREN);
            children.iter().filter_map(Weak::upgrade).for_each(|child| stop(&child));
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

fn stop(child: &Mutex<Child>) {
    let mut child = lock(child);
    // Once a process has been waited for, its id may be another's.
    if let Ok(None) = child.try_wait()
        && let Err(error) = killpg(Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL)
            .map_err(Into::into)
            .and_then(|()| child.wait())
    {
        eprintln!("cannot stop process {}: {error}", child.id());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
