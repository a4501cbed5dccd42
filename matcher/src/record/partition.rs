//! The packed entries of traces, divided by their ids so that each trace is whole within one part.

use model::TraceId;

use super::spill::Spill;
use crate::error::Error;

/// Enough that a partition of ten million spans sorts within the processor's cache.
pub(super) const PARTITIONS: usize = 256;

/// How many bytes a block holds. A list that doubled would need twice the memory as it moved.
const BLOCK: usize = 8 << 10;

/// The partition of a trace. Only the lower half of the id decides, which both widths of it share.
pub(super) fn of(trace: TraceId) -> usize {
    // Ids that count up, or end in zeros, must spread too.
    usize::from(trace.low().wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes()[0]) % PARTITIONS
}

/// Entries of one kind, as bytes and in no order.
pub(super) struct Partitions {
    all: Vec<Partition>,
    /// How many bytes of entries are in memory.
    held: usize,
}

#[derive(Clone, Default)]
struct Partition {
    /// The offset and the length of each piece that was spilled.
    spilled: Vec<(u64, usize)>,
    full: Vec<Vec<u8>>,
    open: Vec<u8>,
}

impl Default for Partitions {
    fn default() -> Self {
        Self { all: vec![Partition::default(); PARTITIONS], held: 0 }
    }
}

impl Partitions {
    pub(super) fn held(&self) -> usize {
        self.held
    }

    #[inline]
    pub(super) fn push(&mut self, partition: usize, entry: &[u8]) {
        let Partition { full, open, .. } = &mut self.all[partition];
        if open.len() + entry.len() > BLOCK {
            full.push(std::mem::replace(open, Vec::with_capacity(BLOCK)));
        }
        open.extend_from_slice(entry);
        self.held += entry.len();
    }

    /// Moves all entries from memory to `spill`.
    pub(super) fn spill(&mut self, spill: &dyn Spill) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for partition in &mut self.all {
            bytes.clear();
            partition.copy_held(&mut bytes);
            (partition.full, partition.open) = Default::default();
            if !bytes.is_empty() {
                partition.spilled.push((spill.append(&bytes)?, bytes.len()));
            }
        }
        self.held = 0;
        Ok(())
    }

    pub(super) fn absorb(&mut self, other: Self) {
        for (own, more) in self.all.iter_mut().zip(other.all) {
            own.spilled.extend(more.spilled);
            own.full.extend(more.full.into_iter().chain([more.open]));
        }
        self.held += other.held;
    }

    /// Replaces `bytes` with all entries of one partition.
    pub(super) fn load(
        &self,
        partition: usize,
        spill: Option<&dyn Spill>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let partition = &self.all[partition];
        bytes.clear();
        if let Some(spill) = spill {
            for &(offset, length) in &partition.spilled {
                let start = bytes.len();
                bytes.resize(start + length, 0);
                spill.read(offset, &mut bytes[start..])?;
            }
        }
        partition.copy_held(bytes);
        Ok(())
    }
}

impl Partition {
    fn copy_held(&self, bytes: &mut Vec<u8>) {
        for block in self.full.iter().chain([&self.open]) {
            bytes.extend_from_slice(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_entry_is_lost_at_the_edge_of_a_block() {
        let (mut whole, mut numbers) = (Partitions::default(), 0_u64..);
        let in_a_block = BLOCK / size_of::<u64>();
        for length in [0, in_a_block - 1, in_a_block, 2 * in_a_block + 1] {
            let mut part = Partitions::default();
            for number in numbers.by_ref().take(length) {
                part.push(7, &number.to_le_bytes());
            }
            whole.absorb(part);
        }
        let mut bytes = Vec::new();
        whole.load(7, None, &mut bytes).unwrap();
        let loaded = bytes.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry));
        assert!(loaded.eq(0..4 * in_a_block as u64));
    }
}
