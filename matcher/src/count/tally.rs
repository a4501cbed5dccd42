//! Counts by key, in little more memory than the keys take.

/// A list of keys with their counts, which is sorted and summed up whenever it is full.
///
/// A map would do the same. But a large system has millions of keys that occur once or twice, and
/// there a list takes a third of the memory and spares each request a search.
#[derive(Clone)]
pub(crate) struct Tally<K>(Vec<(K, u64)>);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + Ord> Tally<K> {
    pub(super) fn add(&mut self, key: K, count: u64) {
        if self.0.len() == self.0.capacity() {
            self.sum_up();
            self.0.reserve_exact(self.0.len() / 2 + 4);
        }
        self.0.push((key, count));
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.reserve_exact(other.0.len());
        self.0.extend(other.0);
    }

    /// Its keys, in no order and with repeats.
    pub(super) fn keys(&self) -> impl Iterator<Item = K> {
        self.0.iter().map(|&(key, _)| key)
    }

    /// Each key once, in order, with its count.
    pub(crate) fn into_sums(mut self) -> Vec<(K, u64)> {
        self.sum_up();
        self.0
    }

    fn sum_up(&mut self) {
        // The stable sort makes use of the part that was sorted last time.
        self.0.sort_by_key(|&(key, _)| key);
        self.0.dedup_by(|(key, count), (kept, sum)| {
            let is_same = key == kept;
            *sum += if is_same { *count } else { 0 };
            is_same
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_the_keys_and_no_count_is_lost() {
        let (mut tally, mut other) = (Tally::default(), Tally::default());
        for number in 0..3000 {
            tally.add(number % 3, 2);
        }
        assert!(tally.0.capacity() < 16);
        other.add(7, 1);
        other.add(0, 5);
        tally.merge(other);
        assert_eq!(tally.into_sums(), [(0, 2005), (1, 2000), (2, 2000), (7, 1)]);
    }
}
