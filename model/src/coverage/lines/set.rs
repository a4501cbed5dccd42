//! Sets of source lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

/// Some lines of each file, which is named as `package/File.java`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
// A class file has 16 bits for a line's number.
pub struct LineSet(BTreeMap<String, BTreeSet<u16>>);

impl LineSet {
    /// Adds lines of one file.
    pub fn add(&mut self, file: &str, lines: impl IntoIterator<Item = u16>) {
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_some() {
            self.0.entry(file.to_owned()).or_default().extend(lines);
        }
    }

    /// Adds a range of a source file, as far as a class file can number it.
    pub fn add_range(&mut self, file: &str, lines: RangeInclusive<u32>) {
        self.add(file, lines.map_while(|line| line.try_into().ok()));
    }

    /// Adds all of `other`.
    pub fn unite(&mut self, other: &Self) {
        other.0.iter().for_each(|(file, lines)| self.add(file, lines.iter().copied()));
    }

    /// Those that `other` has too.
    #[must_use]
    pub fn within(&self, other: &Self) -> Self {
        self.sift(other, true)
    }

    /// Those that `other` lacks.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        self.sift(other, false)
    }

    fn sift(&self, other: &Self, keep_shared: bool) -> Self {
        let mut kept = Self::default();
        for (file, lines) in &self.0 {
            let theirs = other.0.get(file);
            let is_shared = |line: &u16| theirs.is_some_and(|theirs| theirs.contains(line));
            kept.add(file, lines.iter().copied().filter(|line| is_shared(line) == keep_shared));
        }
        kept
    }

    /// How many lines there are.
    pub fn count(&self) -> u64 {
        self.0.values().map(|lines| lines.len() as u64).sum()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names of the files.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Each file, with its lines as ranges such as `3-5,9`.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(file, lines)| {
            let lines: Vec<_> = lines.iter().copied().collect();
            let ranges = lines.chunk_by(|a, b| b - a == 1).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
            (file.as_str(), ranges.collect::<Vec<_>>().join(","))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(lines: &[u16]) -> LineSet {
        let mut set = LineSet::default();
        set.add("A.java", lines.iter().copied());
        set
    }

    #[test]
    fn a_file_without_lines_leaves_the_set() {
        let (all, some) = (set(&[1, 2, 3, 4]), set(&[2, 3]));
        assert_eq!(all.without(&some), set(&[1, 4]));
        assert_eq!(all.within(&some), some);
        assert!(some.without(&all).is_empty());
    }
}
