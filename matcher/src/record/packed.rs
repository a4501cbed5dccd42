//! The bytes in which a span's record, its links and its trace's label wait for the input to end.
//! They are the same in memory and on disk, and only the process that wrote them reads them.

use model::{Link, SpanId, Time, TraceId};

use super::{
    facts::Record,
    intern::Id,
    links::{LinkEntry, SpanKey},
};
use crate::resolve::PathHash;

/// An entry of a fixed size, in words of eight bytes.
type Words<const N: usize> = [[u8; 8]; N];

/// The 56 bytes that are kept of each span.
pub(super) type PackedRecord = Words<7>;

/// The whole entries in `bytes`.
pub(super) fn entries<const N: usize>(bytes: &[u8]) -> &[Words<N>] {
    bytes.as_chunks().0.as_chunks().0
}

/// The lower half of a record's trace id, by which records are sorted before they are unpacked.
#[inline]
pub(super) fn trace_low(record: &PackedRecord) -> u64 {
    u64::from_le_bytes(record[0])
}

impl Record {
    pub(super) fn pack(&self) -> PackedRecord {
        let (mut hashes, mut ids) = ([0; 8], [0; 8]);
        hashes[..6].copy_from_slice(&self.path.0);
        hashes[6..].copy_from_slice(&self.user_agent.to_le_bytes());
        ids[..4].copy_from_slice(&Id::pack(Some(self.facts)));
        ids[4..].copy_from_slice(&Id::pack(self.tag));
        let [low, high, id, parent] =
            [self.trace.low(), self.trace.high(), self.id.0, self.parent.0].map(u64::to_le_bytes);
        [low, high, id, parent, self.start.micros().to_le_bytes(), hashes, ids]
    }

    pub(super) fn unpack(&[low, high, id, parent, start, hashes, ids]: &PackedRecord) -> Self {
        let [path @ .., agent_low, agent_high] = hashes;
        let ([facts @ .., _, _, _, _], [_, _, _, _, tag @ ..]) = (ids, ids);
        Self {
            trace: trace_id(low, high),
            id: SpanId(u64::from_le_bytes(id)),
            parent: SpanId(u64::from_le_bytes(parent)),
            start: Time::from_micros(i64::from_le_bytes(start)),
            path: PathHash(path),
            user_agent: u16::from_le_bytes([agent_low, agent_high]),
            facts: Id::unpack(facts).expect("every record was packed with its facts"),
            tag: Id::unpack(tag),
        }
    }
}

impl LinkEntry {
    pub(super) fn pack(&self) -> Words<6> {
        let Self { from, position, link: Link { trace, span } } = *self;
        [from.trace_low, from.span.0, position, trace.low(), trace.high(), span.0]
            .map(u64::to_le_bytes)
    }

    pub(super) fn unpack(&[from_trace, from_span, position, low, high, span]: &Words<6>) -> Self {
        let word = u64::from_le_bytes;
        Self {
            from: SpanKey { trace_low: word(from_trace), span: SpanId(word(from_span)) },
            position: word(position),
            link: Link { trace: trace_id(low, high), span: SpanId(word(span)) },
        }
    }
}

/// A trace's id, the length of its label, and the label.
pub(super) fn pack_label(trace: TraceId, label: &str) -> Vec<u8> {
    let head = [trace.low(), trace.high(), label.len() as u64].map(u64::to_le_bytes);
    [head.as_flattened(), label.as_bytes()].concat()
}

pub(super) fn labels(mut bytes: &[u8]) -> impl Iterator<Item = (TraceId, &[u8])> {
    std::iter::from_fn(move || {
        let head @ &[low, high, length] = entries::<3>(bytes).first()?;
        let length = u64::from_le_bytes(length).try_into().ok()?;
        let label;
        (label, bytes) = bytes[size_of_val(head)..].split_at_checked(length)?;
        Some((trace_id(low, high), label))
    })
}

fn trace_id(low: [u8; 8], high: [u8; 8]) -> TraceId {
    (u128::from(u64::from_le_bytes(high)) << 64 | u128::from(u64::from_le_bytes(low))).into()
}
