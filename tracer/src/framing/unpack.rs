//! Takes compression and length prefixes off a file.

use std::{
    cell::Cell,
    io::{self, ErrorKind, Read},
    rc::Rc,
};

use flate2::read::MultiGzDecoder;

use super::peek;

const GZIP: &[u8] = b"\x1f\x8b";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd";
/// The frame with which `pzstd` begins.
const ZSTD_SKIPPABLE: &[u8] = b"\x50\x2a\x4d\x18";

/// An archive of the file exporter's compressed messages has three.
const MAX_LAYERS: usize = 4;
/// Traces shrink to about a tenth or a twentieth, and a bomb of gzip to a thousandth.
const MAX_RATIO: u64 = 500;
/// What any file may grow to, whatever its size.
const ALLOWANCE: u64 = 64 << 20;

/// The beginning of the content, and all of it.
pub(crate) fn unpack<'a>(file: impl Read + 'a) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let packed = Rc::new(Cell::new(0));
    let total = Rc::clone(&packed);
    let count = move |bytes| total.update(|total| total + bytes);
    let (mut head, mut bytes) = peek(Counted { file, count })?;
    for _ in 0..=MAX_LAYERS {
        let (name, decoder): (_, Box<dyn Read>) = if head.starts_with(GZIP) {
            ("gzip", Box::new(MultiGzDecoder::new(bytes)))
        } else if head.starts_with(ZSTD) || head.starts_with(ZSTD_SKIPPABLE) {
            ("zstd", Box::new(zstd::Decoder::new(bytes)?))
        } else if is_prefixed(&head) {
            ("length-prefixed", Box::new(Messages { rest: bytes.take(0) }))
        } else {
            return Ok((head, bytes));
        };
        (head, bytes) = peek(Layer { name, decoder, packed: Rc::clone(&packed), unpacked: 0 })?;
    }
    let cause = format!("it is packed in more than {MAX_LAYERS} layers");
    Err(io::Error::new(ErrorKind::FileTooLarge, cause))
}

/// Whether a length is followed by the start of protobuf, JSON or zstd. No text begins so low.
fn is_prefixed(head: &[u8]) -> bool {
    let Some((length, message)) = head.split_first_chunk::<4>() else { return false };
    length[0] < b'\t' && [b"\x0a", b"{", ZSTD].iter().any(|start| message.starts_with(start))
}

/// Tells `count` how many bytes each read gave.
pub(crate) struct Counted<R, F> {
    pub(crate) file: R,
    pub(crate) count: F,
}

impl<R: Read, F: FnMut(u64)> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).inspect(|&bytes| (self.count)(bytes as u64))
    }
}

/// A decoder, held to the ratio, with errors that say what is wrong with the file.
struct Layer<'a> {
    name: &'static str,
    decoder: Box<dyn Read + 'a>,
    packed: Rc<Cell<u64>>,
    unpacked: u64,
}

impl Read for Layer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let name = self.name;
        let bytes = self.decoder.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::new(error.kind(), format!("its {name} data")),
            ErrorKind::InvalidInput | ErrorKind::Other => {
                io::Error::new(ErrorKind::InvalidData, format!("not valid {name}: {error}"))
            }
            _ => error,
        })?;
        self.unpacked += bytes as u64;
        if self.unpacked > ALLOWANCE.max(self.packed.get().saturating_mul(MAX_RATIO)) {
            let cause = format!("it unpacks to more than {MAX_RATIO} times its size");
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        Ok(bytes)
    }
}

/// The messages of the OpenTelemetry Collector's file exporter, without the four bytes of length
/// before each. Protobuf messages, JSON documents and zstd frames can all be run together.
struct Messages<'a> {
    /// Limited to what is left of the current message.
    rest: io::Take<Box<dyn Read + 'a>>,
}

impl Read for Messages<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.rest.limit() == 0 {
            let mut length = Vec::new();
            if self.rest.get_mut().take(4).read_to_end(&mut length)? == 0 {
                return Ok(0);
            }
            let length = length.try_into().map_err(|_| ErrorKind::UnexpectedEof)?;
            self.rest.set_limit(u32::from_be_bytes(length).into());
        }
        match self.rest.read(buffer)? {
            0 if !buffer.is_empty() => Err(ErrorKind::UnexpectedEof.into()),
            bytes => Ok(bytes),
        }
    }
}
