//! Cuts a stream into batches of whole records, in flat memory.

mod access_log;
mod json;
mod log;
mod protobuf;
mod table;
mod unpack;

use std::{
    io::{self, ErrorKind, Read},
    mem,
};

use input::text::decoded;
use model::Warning;
pub(crate) use unpack::{Counted, unpack};

use crate::{
    Error,
    formats::{Encoding, LogFile, Page},
    place::Place,
};

/// Small enough to stay in a core's cache.
const BATCH: usize = 256 << 10;
/// The most that one record may take, so that a bracket left open cannot fill the memory.
const MAX_RECORD: usize = 256 << 20;
/// How much of a stream's beginning tells its format.
const HEAD: u64 = 64 << 10;

/// Passes all of a file to `receiver`, whatever its format and packing. The whole records before a
/// fault are passed too. `as_log` is what the file is if it turns out to be an access log, as one
/// with a service must.
pub(crate) fn frame_file(
    file: impl Read,
    as_log: &LogFile,
    receiver: &mut dyn Receiver,
) -> Result<(), Fault> {
    let (head, bytes) = unpack(file).map_err(Fault::Io)?;
    if as_log.service.is_none() && protobuf::begins(&head) {
        return protobuf::frame(bytes, receiver);
    }
    let (head, mut text) = peek(decoded(bytes)).map_err(Fault::Io)?;
    if as_log.service.is_some() || access_log::begins(&head) {
        return access_log::frame(&head, text, as_log, receiver);
    }
    let mut visible = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    match (visible.next(), visible.next()) {
        // A log's line may begin with a bracket too.
        (None | Some(b'{'), _) | (Some(b'['), None | Some(b'{' | b'[' | b']')) => {
            json::frame(&mut text, Encoding::Json, receiver)
        }
        _ => match table::dialect(&head) {
            Some(dialect) => table::frame(text, dialect, receiver),
            None if head.contains(&0) => Err(Fault::Foreign),
            None => log::frame(text, receiver),
        },
    }
}

/// Whether the content of `file` shows it to be an access log.
pub fn is_access_log(file: impl Read) -> bool {
    let text = unpack(file).and_then(|(_, bytes)| peek(decoded(bytes)));
    text.is_ok_and(|(head, _)| access_log::begins(&head))
}

/// Passes all of some JSON to `receiver`. The whole records before a fault are passed too.
pub(crate) fn frame(json: impl Read, receiver: &mut dyn Receiver) -> Result<(), Fault> {
    json::frame(&mut decoded(json), Encoding::Json, receiver)
}

/// The beginning of `input`, and all of it.
fn peek<'a>(mut input: impl Read + 'a) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(io::Cursor::new(head).chain(input))))
}

/// Whole records, to be decoded together.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) encoding: Encoding,
    bytes: Vec<u8>,
    /// Where each record begins in the stream, and where it ends in `bytes`.
    records: Vec<(Place, usize)>,
}

impl Batch {
    pub(crate) fn records(&self) -> impl Iterator<Item = (Place, &[u8])> {
        let mut start = 0;
        self.records
            .iter()
            .map(move |&(place, end)| (place, &self.bytes[mem::replace(&mut start, end)..end]))
    }
}

/// Why a stream was not read to its end.
#[derive(Debug)]
pub(crate) enum Fault {
    Io(io::Error),
    /// It is of no known format.
    Foreign,
    Syntax(Place, String),
    /// The record at this place is past a limit.
    OverLimit(Place, String),
    /// It ends inside the document at `place`. `torn_line` if that is the last of JSON lines.
    CutOff {
        place: Place,
        torn_line: bool,
    },
    /// The receiver wants no more.
    Stopped,
}

impl Fault {
    fn too_large(place: Place) -> Self {
        Self::OverLimit(place, format!("does not end within {} MiB", MAX_RECORD >> 20))
    }

    pub(crate) fn into_error(self, name: &str) -> Error {
        let name = name.to_owned();
        match self {
            Self::Io(cause) => match cause.kind() {
                ErrorKind::UnexpectedEof => Error::CutOff { name, what: cause.to_string() },
                ErrorKind::InvalidData => Error::Damaged { name, cause: cause.to_string() },
                ErrorKind::FileTooLarge => Error::OverLimit { name, cause: cause.to_string() },
                _ => Error::Unreadable { name, cause },
            },
            Self::Foreign => {
                let cause = "is of no known trace format: it does not begin as JSON, OTLP's protobuf \
                             or an access log, and has no CSV header with an id, a service and a name";
                Error::UnknownFormat { name, cause: cause.to_owned() }
            }
            Self::OverLimit(place, cause) => {
                Error::OverLimit { name, cause: format!("the record at {place} {cause}") }
            }
            Self::Stopped => Error::Unreadable { name, cause: ErrorKind::Interrupted.into() },
            Self::Syntax(place, cause) => place.broken(&name, cause),
            Self::CutOff { place, .. } => {
                Error::CutOff { name, what: format!("the record that begins at {place}") }
            }
        }
    }
}

/// Takes what a stream holds.
pub(crate) trait Receiver {
    /// Takes some records, and says whether to go on.
    fn batch(&mut self, batch: Batch) -> bool;
    fn page(&mut self, page: Page);
    /// Takes what there is of the record in which a fault lies.
    fn fragment(&mut self, _bytes: &[u8]) {}
    /// Takes something that was assumed or skipped.
    fn notice(&mut self, _notice: Warning) {}
}

/// Gathers records into batches.
struct Batcher<'a> {
    receiver: &'a mut dyn Receiver,
    batch: Batch,
}

impl<'a> Batcher<'a> {
    fn new(receiver: &'a mut dyn Receiver, encoding: Encoding) -> Self {
        Self { receiver, batch: Batch { encoding, ..Batch::default() } }
    }

    fn push(&mut self, place: Place, record: &[u8]) -> Result<(), Fault> {
        if self.batch.bytes.is_empty() {
            // With room for the record that fills it, it need not be moved.
            self.batch.bytes.reserve(BATCH + BATCH / 8);
        }
        self.batch.bytes.extend_from_slice(record);
        self.batch.records.push((place, self.batch.bytes.len()));
        let size = self.batch.bytes.len() + size_of_val(&*self.batch.records);
        if size >= BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let next = Batch { encoding: self.batch.encoding.clone(), ..Batch::default() };
        let batch = mem::replace(&mut self.batch, next);
        let go_on = batch.records.is_empty() || self.receiver.batch(batch);
        if go_on { Ok(()) } else { Err(Fault::Stopped) }
    }

    /// Ends a stream with `result`. `fragment` is the record that was being read.
    fn finish(mut self, result: Result<(), Fault>, fragment: &[u8]) -> Result<(), Fault> {
        if result.is_err() {
            self.receiver.fragment(fragment);
        }
        self.flush().and(result)
    }
}
