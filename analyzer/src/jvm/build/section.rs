//! The properties under one key.

/// The rest of each key as it is written, such as `[0].uri`, with its value, in the files' order.
#[derive(Default)]
pub(crate) struct Section(pub(super) Vec<(String, String)>);

impl Section {
    /// The value at `key`, which is empty for the section's own. A later one beats an earlier.
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        let mut entries = self.0.iter().rev();
        entries.find(|(own, _)| relaxed(own) == relaxed(key)).map(|(_, value)| value.as_str())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
    }

    /// The section under a key of one or more parts.
    pub(crate) fn under(&self, key: &str) -> Self {
        let entries = self.0.iter().filter_map(|(own, value)| {
            let rest = key.split('.').try_fold(own.as_str(), |rest, part| {
                let (first, rest) = split_first(rest);
                (relaxed(first) == relaxed(part)).then_some(rest)
            })?;
            Some((rest.to_owned(), value.clone()))
        });
        Self(entries.collect())
    }

    /// The entries of a map in the order of the files, or the items of a list in their own.
    pub(crate) fn children(&self) -> Vec<(String, Self)> {
        let mut children = Vec::<(String, Self)>::new();
        for (key, value) in &self.0 {
            let (name, rest) = split_first(key);
            let entry = (rest.to_owned(), value.clone());
            match children.iter_mut().find(|(own, _)| own == name) {
                Some((_, child)) => child.0.push(entry),
                None => children.push((name.to_owned(), Self(vec![entry]))),
            }
        }
        children.sort_by_key(|(name, _)| name.parse::<usize>().ok());
        children
    }
}

/// `routes[0].uri` as `routes` and `[0].uri`, and that as `0` and `uri`.
fn split_first(key: &str) -> (&str, &str) {
    let bracketed = key.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let (first, rest) =
        bracketed.unwrap_or_else(|| key.split_at(key.find(['.', '[']).unwrap_or(key.len())));
    (first, rest.trim_start_matches('.'))
}

/// `context-path`, `contextPath` and `context_path` are one key.
pub(super) fn relaxed(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}
