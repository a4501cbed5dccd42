//! Cuts OTLP's protobuf into its `ResourceSpans`.
//!
//! An export request and `TracesData` both have that list as their only field, so one message and
//! many run together look alike.

use std::io::{BufReader, Read};

use super::{Batcher, Encoding, Fault, MAX_RECORD, Place, Receiver};

/// Field 1, with a length. It is also a line feed.
const RESOURCE_SPANS: u8 = 0x0a;
/// Field 2, with a length: scopes, spans and attribute values all have it, and text never does.
const SECOND_FIELD: u8 = 0x12;
const MAX_LENGTH_BYTES: usize = 10;

pub(super) fn begins(head: &[u8]) -> bool {
    head.first() == Some(&RESOURCE_SPANS) && head.contains(&SECOND_FIELD)
}

pub(super) fn frame(input: impl Read, receiver: &mut dyn Receiver) -> Result<(), Fault> {
    let (mut out, mut record) = (Batcher::new(receiver, Encoding::Protobuf), Vec::new());
    let result = records(BufReader::new(input), &mut record, &mut out);
    out.finish(result, &record)
}

fn records(
    mut input: BufReader<impl Read>,
    record: &mut Vec<u8>,
    out: &mut Batcher<'_>,
) -> Result<(), Fault> {
    let mut place = Place::default();
    while let Some(field) = input.by_ref().bytes().next() {
        let cut_off = Fault::CutOff { place, torn_line: false };
        let invalid = || Fault::Syntax(place, "not valid OTLP: expected resource spans".to_owned());
        if field.map_err(Fault::Io)? != RESOURCE_SPANS {
            return Err(invalid());
        }
        let mut varint = Vec::new();
        while varint.last().is_none_or(|byte| byte & 0x80 != 0) && varint.len() < MAX_LENGTH_BYTES {
            let Some(byte) = input.by_ref().bytes().next() else { return Err(cut_off) };
            varint.push(byte.map_err(Fault::Io)?);
        }
        let length = prost::decode_length_delimiter(&*varint).map_err(|_| invalid())?;
        if length > MAX_RECORD {
            return Err(Fault::too_large(place));
        }
        record.clear();
        if input.by_ref().take(length as u64).read_to_end(record).map_err(Fault::Io)? < length {
            return Err(cut_off);
        }
        out.push(place, record)?;
        place.byte += (1 + varint.len() + length) as u64;
    }
    Ok(())
}
