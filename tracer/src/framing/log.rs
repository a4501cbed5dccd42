//! Picks OTLP JSON out of a program's log, where Java's `logging-otlp` exporter prints it.

use std::io::{BufRead, BufReader, Read};

use model::{Slug, Warning};

use super::{Batcher, Encoding, Fault, MAX_RECORD, Place, Receiver};
use crate::formats::otlp::otlp_start;

pub(super) fn frame(text: impl Read, receiver: &mut dyn Receiver) -> Result<(), Fault> {
    let mut out = Batcher::new(receiver, Encoding::Json);
    let result = lines(text, &mut out);
    out.finish(result, &[])
}

/// Calls `each` with every line and its place. A line has its line break, unless it is the last.
pub(super) fn for_each_line(
    text: impl Read,
    mut each: impl FnMut(Place, &[u8]) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut text = BufReader::new(text);
    let (mut line, mut place) = (Vec::new(), Place { line: 1, byte: 0 });
    loop {
        line.clear();
        let mut limited = text.by_ref().take(MAX_RECORD as u64);
        match limited.read_until(b'\n', &mut line).map_err(Fault::Io)? {
            0 => return Ok(()),
            MAX_RECORD => return Err(Fault::too_large(place)),
            _ => each(place, &line)?,
        }
        place = place.after(&line);
    }
}

fn lines(text: impl Read, out: &mut Batcher<'_>) -> Result<(), Fault> {
    let (mut found, mut others) = (false, 0);
    for_each_line(text, |place, line| {
        let Some(start) = otlp_start(line) else {
            others += u64::from(!line.trim_ascii().is_empty());
            return Ok(());
        };
        found = true;
        out.push(place.after(&line[..start]), &line[start..])
    })?;
    if found && others > 0 {
        out.receiver.notice(Warning::new(
            Slug::LogLinesPassedOver,
            format!("read as a log, and skipped {} without OTLP", model::counted(others, "line")),
            "if the logger wraps or escapes long lines, let it print the message as it is",
        ));
    }
    if found { Ok(()) } else { Err(Fault::Foreign) }
}
