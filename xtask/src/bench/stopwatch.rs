//! Wall time and peak memory of a whole process.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs;
use std::io::{self, PipeWriter};
use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};

use crate::{process, scratch::Scratch, tools};

pub(super) struct Timed {
    pub(super) seconds: f64,
    pub(super) mebibytes: u64,
    pub(super) output: String,
}

/// The quickest of `runs`, so that a cold cache and other work on the machine count least.
pub(super) fn best_of(
    runs: usize,
    scratch: &Scratch,
    program: impl AsRef<OsStr>,
    arguments: &[&str],
) -> Result<Timed> {
    let once = || timed(scratch, program.as_ref(), arguments, process::run);
    (1..runs).try_fold(once()?, |best, _| {
        let next = once()?;
        Ok(if next.seconds < best.seconds { next } else { best })
    })
}

/// One run, whose standard input `feed` writes.
pub(super) fn fed_by(
    scratch: &Scratch,
    program: impl AsRef<OsStr>,
    arguments: &[&str],
    feed: impl FnOnce(&mut PipeWriter) -> io::Result<()> + Send,
) -> Result<Timed> {
    let (input, mut pipe) = io::pipe()?;
    thread::scope(|scope| {
        let feeder = scope.spawn(move || feed(&mut pipe));
        let run = |command: &mut Command| process::run(command.stdin(input));
        let timed = timed(scratch, program.as_ref(), arguments, run)?;
        feeder.join().map_err(|_| anyhow!("the feeder panicked"))??;
        Ok(timed)
    })
}

fn timed(
    scratch: &Scratch,
    program: &OsStr,
    arguments: &[&str],
    run: impl FnOnce(&mut Command) -> Result<String>,
) -> Result<Timed> {
    let (time, peak) = (tools::install(&["time=1.10"])?.join("bin/time"), scratch.path("peak"));
    let mut command = Command::new(&time);
    command.args(["--format=%M", "--output"]).arg(&peak).arg(program).args(arguments);
    let began = Instant::now();
    let output = run(command.current_dir(scratch.path(".")))?;
    let seconds = began.elapsed().as_secs_f64();
    let mebibytes = fs::read_to_string(&peak)?.trim().parse::<u64>()? / 1024;
    Ok(Timed { seconds, mebibytes, output })
}

impl Display for Timed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:6.2} s {:5} MiB", self.seconds, self.mebibytes)
    }
}
