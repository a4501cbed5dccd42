//! The records of the traces whose ids hash alike.

use model::TraceId;

use super::facts::Record;

/// Enough that a partition of ten million spans sorts within the processor's cache.
pub(super) const PARTITIONS: usize = 256;

/// How many records a block holds. A list that doubled would need twice the memory as it moved.
const BLOCK: usize = 256;

/// The partition of a trace. Only the lower half of the id decides, which both widths of it share.
pub(super) fn of(trace: TraceId) -> usize {
    // Ids that count up, or end in zeros, must spread too.
    usize::from(trace.low().wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes()[0]) % PARTITIONS
}

/// In no order.
#[derive(Clone, Default)]
pub(super) struct Partition {
    full: Vec<Vec<Record>>,
    open: Vec<Record>,
}

impl Partition {
    pub(super) fn push(&mut self, record: Record) {
        if self.open.len() == BLOCK {
            self.full.push(std::mem::replace(&mut self.open, Vec::with_capacity(BLOCK)));
        }
        self.open.push(record);
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.full.extend(other.full.into_iter().chain([other.open]));
    }

    pub(super) fn copy_to(&self, records: &mut Vec<Record>) {
        for block in self.full.iter().chain([&self.open]) {
            records.extend_from_slice(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use model::{SpanId, Time};

    use super::*;
    use crate::{record::intern::Interner, resolve::PathHash};

    #[test]
    fn no_record_is_lost_at_the_edge_of_a_block() {
        let blank = Record {
            trace: TraceId::NONE,
            id: SpanId(0),
            parent: SpanId(0),
            start: Time::MAX,
            path: PathHash::default(),
            user_agent: 0,
            facts: Interner::default().id(()),
            tag: None,
        };
        let (mut whole, mut ids) = (Partition::default(), 0..);
        for length in [0, BLOCK - 1, BLOCK, 2 * BLOCK + 1] {
            let mut part = Partition::default();
            for id in ids.by_ref().take(length) {
                part.push(Record { id: SpanId(id), ..blank });
            }
            whole.absorb(part);
        }
        let mut records = Vec::new();
        whole.copy_to(&mut records);
        assert!(records.iter().map(|record| record.id.0).eq(0..4 * BLOCK as u64));
    }
}
