//! The records of the traces whose ids hash alike.

use crate::outcome::Record;

/// How many records a block holds. A list that doubled would need twice the memory as it moved.
const BLOCK: usize = 256;

/// In no order.
#[derive(Clone, Default)]
pub(crate) struct Partition {
    full: Vec<Vec<Record>>,
    open: Vec<Record>,
}

impl Partition {
    pub(crate) fn push(&mut self, record: Record) {
        if self.open.len() == BLOCK {
            self.full.push(std::mem::replace(&mut self.open, Vec::with_capacity(BLOCK)));
        }
        self.open.push(record);
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.full.extend(other.full.into_iter().chain([other.open]));
    }

    pub(crate) fn copy_to(&self, records: &mut Vec<Record>) {
        for block in self.full.iter().chain([&self.open]) {
            records.extend_from_slice(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use model::{SpanId, Time, TraceId};

    use super::*;
    use crate::intern::Interner;

    #[test]
    fn no_record_is_lost_at_the_edge_of_a_block() {
        let outcome = Interner::default().id(());
        let (trace, id, start) = (TraceId::NONE, SpanId(0), Time::MAX);
        let (mut whole, mut paths) = (Partition::default(), 0..);
        for length in [0, BLOCK - 1, BLOCK, 2 * BLOCK + 1] {
            let mut part = Partition::default();
            for path in paths.by_ref().take(length) {
                part.push(Record { trace, id, parent: id, start, path, outcome, tag: None });
            }
            whole.absorb(part);
        }
        let mut records = Vec::new();
        whole.copy_to(&mut records);
        assert!(records.iter().map(|record| record.path).eq(0..4 * BLOCK as u64));
    }
}
