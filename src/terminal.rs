//! Diagnostics and status lines, on standard error.

use std::io::Write;

use model::Warning;
use viz::Level;

use crate::failure::Failure;

pub(crate) fn failure(failure: &Failure) {
    say(&viz::finding(Level::Error, failure.code, &failure.message, failure.help.as_deref()));
}

pub(crate) fn findings(level: Level, findings: &[Warning]) {
    for Warning { code, message, help } in findings {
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
