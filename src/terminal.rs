//! Diagnostics and status lines, on standard error.

use std::io::Write;

use model::Warning;
use viz::Level;

use crate::failure::Failure;

pub(crate) fn failure(failure: &Failure) {
    // A message repeats what was given, and a URL can be given where no code expects one.
    let message = model::without_credentials(&failure.message);
    say_styled(&viz::finding(Level::Error, failure.code, &message, failure.help.as_deref()));
}

/// Ends the program with the help, the version, or what is wrong with the command line.
pub(crate) fn exit_with(error: &clap::Error) -> ! {
    let message = error.to_string();
    let safe = model::without_credentials(&message);
    if !error.use_stderr() || safe == message {
        error.exit();
    }
    say(&safe);
    std::process::exit(error.exit_code());
}

pub(crate) fn findings(level: Level, findings: &[Warning]) {
    for finding in findings {
        say_styled(&viz::styled_finding(level, finding));
    }
}

/// Writes a status of one line or more. A name in it cannot steer the terminal.
pub(crate) fn say(status: &str) {
    say_styled(&status.lines().map(model::inert).collect::<Vec<_>>().join("\n"));
}

/// Writes text that has styles of its own, and whose names are already inert.
pub(crate) fn say_styled(text: &str) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}", text.trim_end());
}
