//! Sets of source lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// For each file, named as `package/File.java`, its lines as ranges such as `3-5,9`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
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

    /// Each file, with its lines as they are stored.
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

impl From<LineSet> for BTreeMap<String, String> {
    fn from(set: LineSet) -> Self {
        set.ranges().map(|(file, ranges)| (file.to_owned(), ranges)).collect()
    }
}

impl TryFrom<BTreeMap<String, String>> for LineSet {
    type Error = String;

    fn try_from(files: BTreeMap<String, String>) -> Result<Self, String> {
        let mut set = Self::default();
        for (file, ranges) in &files {
            for range in ranges.split_terminator(',') {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                match (first.parse(), last.parse()) {
                    (Ok(first), Ok(last)) if first <= last => set.add(file, first..=last),
                    _ => return Err(format!("`{range}` of {file} is not a range of lines")),
                }
            }
        }
        Ok(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(ranges: &str) -> Result<LineSet, String> {
        BTreeMap::from([("A.java".to_owned(), ranges.to_owned())]).try_into()
    }

    #[test]
    fn ranges_are_stored_in_their_shortest_form() {
        let stored = BTreeMap::from(set("9,3,4-5,65535").unwrap());
        assert_eq!(stored["A.java"], "3-5,9,65535");
        assert!(set("5-3").is_err() && set("1-4000000000").is_err() && set("x").is_err());
    }

    #[test]
    fn a_file_without_lines_leaves_the_set() {
        let (all, some) = (set("1-6").unwrap(), set("2-3").unwrap());
        assert_eq!(all.without(&some), set("1,4-6").unwrap());
        assert_eq!(all.within(&some), some);
        assert!(some.without(&all).is_empty());
    }
}
