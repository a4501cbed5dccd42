//! Runs the test command.

use std::{
    ffi::{OsStr, OsString},
    io,
    process::{Command, ExitStatus},
    thread,
};

use crate::{Environment, Error, Signals, signals::TICK};

/// A command that is still there at this request to stop is killed.
const LAST_REQUEST: u32 = 3;

/// How the command ended.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    /// Its own account.
    pub status: ExitStatus,
    /// Whether it was asked to stop.
    pub interrupted: bool,
}

impl Ending {
    /// Whether it was stopped before its work was done, by us or by anybody else.
    pub fn was_cut_short(&self) -> bool {
        // `timeout` exits with 124. A shell or a JVM exits with 128 and the number of the signal
        // that ended it or its child: HUP, INT, ABRT, KILL, SEGV or TERM.
        self.interrupted
            || matches!(self.status.code(), None | Some(124 | 129 | 130 | 134 | 137 | 139 | 143))
    }
}

/// Runs a program to its end, with its output on standard error, and passes `signals` on to it.
pub fn run(
    program: &OsStr,
    arguments: &[OsString],
    environment: &Environment,
    signals: &mut Signals,
) -> Result<Ending, Error> {
    let mut command = Command::new(system::locate(program));
    command.args(arguments).envs(&environment.variables).stdout(io::stderr());
    if let Some(folder) = &environment.folder {
        command.current_dir(folder);
    }
    let started = system::start(&mut command);
    let mut child = started.map_err(|cause| Error::Start(program.display().to_string(), cause))?;
    let mut requests = 0;
    loop {
        let status = child.try_wait().map_err(Error::Watch)?;
        let signal = signals.take();
        requests += u32::from(signal.is_some());
        match (status, signal) {
            (Some(status), _) => return Ok(Ending { status, interrupted: requests > 0 }),
            (None, Some(signal)) if requests < LAST_REQUEST => system::pass_on(&child, signal),
            (None, Some(_)) => system::kill(&mut child),
            (None, None) => thread::sleep(TICK),
        }
    }
}

#[cfg(unix)]
mod system {
    use std::{
        ffi::OsStr,
        io::{self, IsTerminal},
        os::unix::process::CommandExt,
        process::{Child, Command},
    };

    use nix::{sys::signal, unistd::Pid};

    use crate::signals::Signal;

    pub(super) fn locate(program: &OsStr) -> &OsStr {
        program
    }

    /// In a group of its own, a signal reaches the command's children too, and reaches it once. But
    /// only the terminal's foreground group, which is ours, may read from the terminal.
    fn has_own_group() -> bool {
        !io::stdin().is_terminal()
    }

    pub(super) fn start(command: &mut Command) -> io::Result<Child> {
        if has_own_group() { command.process_group(0) } else { command }.spawn()
    }

    pub(super) fn pass_on(child: &Child, caught: Signal) {
        if has_own_group() || !caught.from_terminal {
            send(child, caught.number.try_into().unwrap_or(signal::SIGTERM));
        }
    }

    pub(super) fn kill(child: &mut Child) {
        send(child, signal::SIGKILL);
    }

    fn send(child: &Child, signal: signal::Signal) {
        let id = Pid::from_raw(child.id().cast_signed());
        // It may have ended meanwhile.
        let _ = if has_own_group() { signal::killpg(id, signal) } else { signal::kill(id, signal) };
    }
}

#[cfg(windows)]
mod system {
    use std::{
        env,
        ffi::OsStr,
        io, iter,
        path::{Path, PathBuf},
        process::{Child, Command},
    };

    use crate::signals::Signal;

    /// `mvn`, `gradlew` and `npx` are batch files, and `Command` adds only `.exe` to a name.
    pub(super) fn locate(program: &OsStr) -> PathBuf {
        let program = Path::new(program);
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = iter::once(PathBuf::from(".")).chain(env::split_paths(&path));
        let mut candidates = folders.flat_map(|folder| {
            ["exe", "cmd", "bat"].map(|end| folder.join(program).with_extension(end))
        });
        let found = candidates.find(|file| program.extension().is_none() && file.is_file());
        found.unwrap_or_else(|| program.to_owned())
    }

    pub(super) fn start(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// The console gives Ctrl-C to all its processes.
    pub(super) fn pass_on(_: &Child, _: Signal) {}

    /// With its children: the child itself is only the `cmd.exe` that reads a batch file.
    pub(super) fn kill(child: &mut Child) {
        let id = child.id().to_string();
        // It may have ended meanwhile.
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
        let _ = child.kill();
    }
}
