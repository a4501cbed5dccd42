//! Bounds the memory that decoding takes. An empty span is 2 bytes on the wire and some 300 in
//! memory, so a limit on bytes is not enough: the parts of a request are counted first.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use crate::refusal::{Cause, Refusal};

/// Spans, attributes, events and the like. A batch of 8,192 spans has about 200,000.
const MAX_PARTS: usize = 2_000_000;
/// The depth at which prost gives up too.
const MAX_DEPTH: usize = 100;

/// A message type: those of its fields that are messages themselves, by their numbers.
pub(super) struct Shape(&'static [(u32, &'static Shape)]);

pub(super) static OTLP: Shape = Shape(&[(1, &RESOURCE_SPANS)]);
/// Of metrics and logs, only the resources are decoded.
pub(super) static OTLP_RESOURCES: Shape = Shape(&[(1, &Shape(&[(1, &RESOURCE)]))]);
static RESOURCE_SPANS: Shape = Shape(&[(1, &RESOURCE), (2, &SCOPE_SPANS)]);
static RESOURCE: Shape = Shape(&[(1, &KEY_VALUE), (3, &ENTITY)]);
static ENTITY: Shape = Shape(&[(3, &LEAF), (4, &LEAF)]);
static SCOPE_SPANS: Shape = Shape(&[(1, &SCOPE_OR_EVENT), (2, &SPAN)]);
static SPAN: Shape = Shape(&[(9, &KEY_VALUE), (11, &SCOPE_OR_EVENT), (13, &LINK)]);
static SCOPE_OR_EVENT: Shape = Shape(&[(3, &KEY_VALUE)]);
static LINK: Shape = Shape(&[(4, &KEY_VALUE)]);
static KEY_VALUE: Shape = Shape(&[(2, &VALUE)]);
static VALUE: Shape = Shape(&[(5, &Shape(&[(1, &VALUE)])), (6, &Shape(&[(1, &KEY_VALUE)]))]);

pub(super) static ZIPKIN: Shape = Shape(&[(1, &Shape(&[(10, &LEAF), (11, &LEAF)]))]);

pub(super) static SEGMENTS: Shape = Shape(&[(1, &SEGMENT)]);
pub(super) static SEGMENT: Shape = Shape(&[(3, &Shape(&[(5, &LEAF), (12, &LEAF)]))]);

static LEAF: Shape = Shape(&[]);

pub(super) fn check_protobuf(message: &[u8], shape: &Shape) -> Result<(), Refusal> {
    // Each part takes two bytes at least.
    check(if message.len() / 2 > MAX_PARTS { parts(message, shape, MAX_DEPTH) } else { 0 })
}

/// Braces in strings are counted too, which errs on the safe side.
pub(super) fn check_json(message: &[u8]) -> Result<(), Refusal> {
    // An attribute is two objects.
    check(memchr::memchr_iter(b'{', message).count() / 2)
}

fn check(parts: usize) -> Result<(), Refusal> {
    if parts <= MAX_PARTS {
        return Ok(());
    }
    Err(Cause::TooLarge.because(format!("the request has more than {MAX_PARTS} parts")))
}

/// Counts up to the first flaw, which the decoder will name.
fn parts(mut message: &[u8], shape: &Shape, depth: usize) -> usize {
    let mut count = 1;
    while depth > 0
        && !shape.0.is_empty()
        && let Ok((number, wire_type)) = decode_key(&mut message)
    {
        let field = shape.0.iter().find(|field| field.0 == number);
        if let Some((_, inner)) = field.filter(|_| wire_type == WireType::LengthDelimited) {
            let length = decode_varint(&mut message).ok().and_then(|length| length.try_into().ok());
            let Some(part) = length.and_then(|length: usize| message.split_off(..length)) else {
                break;
            };
            count += parts(part, inner, depth - 1);
        } else if skip_field(wire_type, number, &mut message, DecodeContext::default()).is_err() {
            break;
        }
    }
    count
}
