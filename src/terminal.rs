//! Diagnostics and status lines, on standard error.

use std::io::Write;

use model::Warning;
use viz::Level;

use crate::failure::Failure;

pub(crate) fn failure(failure: &Failure) {
    // A message repeats what was given, and a URL can be given where no code expects one.
    let message = model::without_credentials(&failure.message);
    say(&viz::finding(Level::Error, failure.code, &message, failure.help.as_deref()));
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
    for Warning { code, message, help, .. } in findings {
        say(&viz::finding(
            level,
            code,
            message,
            Some(help.as_str()).filter(|help| !help.is_empty()),
        ));
    }
}

pub(crate) fn say(line: &str) {
    // With standard error gone, there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}", line.trim_end());
}
