//! Cuts an access log into its lines.

use std::{io::Read, sync::Arc};

use super::{Batcher, Encoding, Fault, Place, Receiver, json, log};
use crate::formats::{self, LogFile};

/// How many lines of other output may come before the first entry of a log that is told by its
/// content. nginx's container prints about thirty as it starts.
const OTHER_LINES: usize = 200;

/// Whether a text that begins with `head` is an access log.
pub(super) fn begins(head: &[u8]) -> bool {
    // The spans of some stores have a method, a path and a status in fields of the same names.
    let is_entry = |line| formats::is_access_log_entry(line) && !formats::begins_known(line);
    !formats::begins_known(head)
        && crate::formats::otlp::otlp_start(head).is_none()
        && head.split(|&byte| byte == b'\n').take(OTHER_LINES).any(is_entry)
}

pub(super) fn frame(
    head: &[u8],
    mut text: impl Read,
    file: &LogFile,
    receiver: &mut dyn Receiver,
) -> Result<(), Fault> {
    let encoding = Encoding::AccessLog(Arc::new(file.clone()));
    if is_json_document(head) {
        return json::frame(&mut text, encoding, receiver);
    }
    let mut out = Batcher::new(receiver, encoding);
    let result = lines(text, &mut out);
    out.finish(result, &[])
}

/// Whether the entries are in an array or are pretty-printed, as a tool such as `jq` leaves them.
fn is_json_document(head: &[u8]) -> bool {
    let first_line = head.trim_ascii_start().split(|&byte| byte == b'\n').next();
    let first_line = first_line.unwrap_or_default().trim_ascii_end();
    first_line == b"{" || first_line == b"[" || first_line.starts_with(b"[{")
}

fn lines(text: impl Read, out: &mut Batcher<'_>) -> Result<(), Fault> {
    let (mut is_empty, mut has_entry) = (true, false);
    let mut take = |place: Place, line: &[u8]| {
        if line.trim_ascii().is_empty() {
            return Ok(());
        }
        // A server that buffers its log writes it in blocks, which end in the middle of a line.
        let is_ended = line.ends_with(b"\n") || line.ends_with(b"\r");
        if has_entry && !is_ended && !formats::is_access_log_entry(line) {
            return Err(Fault::CutOff { place, torn_line: true });
        }
        is_empty = false;
        has_entry = has_entry || formats::is_access_log_entry(line);
        out.push(place, line)
    };
    log::for_each_line(text, |mut place, line| {
        // Servers escape a carriage return, so one that is there ends a line.
        for line in line.split_inclusive(|&byte| byte == b'\r') {
            take(place, line)?;
            place = place.after(line);
        }
        Ok(())
    })?;
    // A service that got no request leaves an empty log, and so does a rotation.
    if is_empty { out.push(Place::default(), b"") } else { Ok(()) }
}
