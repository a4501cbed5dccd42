//! Finds the templates that match a path without trying them all.

use foldhash::HashMap;

use crate::{PathTemplate, path::Segment};

/// Templates, each with a value, in a tree of their segments.
#[derive(Clone, Debug)]
pub struct TemplateIndex<T> {
    nodes: Vec<Node>,
    entries: Vec<Entry<T>>,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    template: PathTemplate,
    value: T,
    /// Whether it has one form, of literals and bare variables. Then the tree has tested all of it,
    /// except that a variable takes no empty segment.
    is_plain: bool,
}

#[derive(Clone, Debug, Default)]
struct Node {
    literals: HashMap<String, usize>,
    /// The child for every segment that has a variable or a wildcard.
    other: Option<usize>,
    /// The entries whose last segment leads here.
    ends: Vec<usize>,
    /// The entries that go on from here with `**`.
    rests: Vec<usize>,
}

impl<T> Default for TemplateIndex<T> {
    fn default() -> Self {
        Self { nodes: vec![Node::default()], entries: Vec::new() }
    }
}

impl<T> TemplateIndex<T> {
    /// Adds a template. The same template may be added with several values.
    pub fn insert(&mut self, template: PathTemplate, value: T) {
        for form in template.forms() {
            self.link(form.from(0));
        }
        let is_plain = template.forms().count() == 1
            && (template.forms().flat_map(|form| form.from(0)))
                .all(|segment| matches!(segment, Segment::Literal(_) | Segment::Variable(_)));
        self.entries.push(Entry { template, value, is_plain });
    }

    /// Makes the way through `segments` lead to the entry that is about to be added.
    fn link<'s>(&mut self, segments: impl Iterator<Item = &'s Segment>) {
        let (mut node, mut open_ended) = (0, false);
        for segment in segments {
            let fresh = self.nodes.len();
            node = match segment {
                Segment::Rest(_) => {
                    open_ended = true;
                    break;
                }
                Segment::Literal(text) => {
                    *self.nodes[node].literals.entry(text.clone()).or_insert(fresh)
                }
                _ => *self.nodes[node].other.get_or_insert(fresh),
            };
            if node == fresh {
                self.nodes.push(Node::default());
            }
        }
        let Node { ends, rests, .. } = &mut self.nodes[node];
        (if open_ended { rests } else { ends }).push(self.entries.len());
    }

    /// Calls `found` with each template that matches the decoded segments of a path.
    pub fn each_match<'s>(
        &'s self,
        path: &[impl AsRef<str>],
        mut found: impl FnMut(&'s PathTemplate, &'s T),
    ) {
        // Several forms of a template with an optional segment and a catch-all can fit one path.
        let mut seen = Vec::new();
        let has_empty_segment = path.iter().any(|segment| segment.as_ref().is_empty());
        self.descend(0, path, &mut |entry| {
            let Entry { template, value, is_plain } = &self.entries[entry];
            if *is_plain && !has_empty_segment {
                return found(template, value);
            }
            if template.forms().nth(1).is_some() {
                if seen.contains(&entry) {
                    return;
                }
                seen.push(entry);
            }
            if template.matches(path) {
                found(template, value);
            }
        });
    }

    /// Calls `found` with the value of each template whose literal segments agree with a path.
    pub(crate) fn each_candidate<'s>(&'s self, path: &[String], mut found: impl FnMut(&'s T)) {
        self.descend(0, path, &mut |entry| found(&self.entries[entry].value));
    }

    fn descend(&self, node: usize, path: &[impl AsRef<str>], candidate: &mut impl FnMut(usize)) {
        let node = &self.nodes[node];
        node.rests.iter().copied().for_each(&mut *candidate);
        let Some((first, rest)) = path.split_first() else {
            return node.ends.iter().copied().for_each(candidate);
        };
        for &child in node.literals.get(first.as_ref()).into_iter().chain(&node.other) {
            self.descend(child, rest, candidate);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_trying_every_template(
            templates in vec(vec(select(&["a", "b", "{x}", "*", "**", "a{x}", "{x?}"][..]), 0..4), 0..10),
            path in vec(select(&["a", "b", "ab", ""][..]), 0..4),
        ) {
            let templates: Vec<_> =
                templates.iter().map(|parts| PathTemplate::parse(&parts.join("/")).unwrap()).collect();
            let mut index = TemplateIndex::default();
            for (number, template) in templates.iter().enumerate() {
                index.insert(template.clone(), number);
            }
            let mut found = Vec::new();
            index.each_match(&path, |_, &number| found.push(number));
            found.sort_unstable();
            let expected: Vec<_> = (0..templates.len()).filter(|&n| templates[n].matches(&path)).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
