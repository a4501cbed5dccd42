//! Wall time and peak memory of a whole process.

use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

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
    let (time, peak) = (tools::install(&["time=1.10"])?.join("bin/time"), scratch.path("peak"));
    let once = || -> Result<Timed> {
        let mut command = Command::new(&time);
        command.args(["--format=%M", "--output"]).arg(&peak).arg(&program).args(arguments);
        let began = Instant::now();
        let output = process::run(command.current_dir(scratch.path(".")))?;
        let seconds = began.elapsed().as_secs_f64();
        Ok(Timed {
            seconds,
            mebibytes: fs::read_to_string(&peak)?.trim().parse::<u64>()? / 1024,
            output,
        })
    };
    (1..runs).try_fold(once()?, |best, _| {
        let next = once()?;
        Ok(if next.seconds < best.seconds { next } else { best })
    })
}

impl Display for Timed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:6.2} s {:5} MiB", self.seconds, self.mebibytes)
    }
}
