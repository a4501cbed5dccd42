//! A JSON object as a list of dotted paths and their values.

use std::borrow::Cow;

use model::Link;
use serde_json::value::RawValue;

use super::{Fields, Flaw, parse, text_of};

/// Enough for `resource`, `attributes`, and the parts of a key such as
/// `http.request.header.x-test-id`. Deeper objects are left out.
const MAX_DEPTH: usize = 8;

/// Every value of an object that is not itself an object, under its whole path.
///
/// Stores take `{"a": {"b": 1}}`, `{"a.b": 1}` and `{"a@b": 1}` for the same field, and may give
/// back another spelling than they were sent. Here all three are `a.b`. A `null` is an empty text,
/// and a list stays JSON.
#[derive(Default)]
pub(in crate::formats) struct Flat<'a>(Vec<(String, Cow<'a, str>)>);

impl<'a> Flat<'a> {
    pub(in crate::formats) fn parse(text: &'a str) -> Result<Self, Flaw> {
        let mut flat = Self::default();
        flat.add("", &parse(text)?, MAX_DEPTH);
        Ok(flat)
    }

    /// The fields of every object in a list, one after another. An object may be given as a string.
    pub(in crate::formats) fn parse_each(list: &str) -> Result<Vec<(String, String)>, Flaw> {
        let mut fields = Vec::new();
        for object in parse::<Vec<&RawValue>>(list)?.into_iter().filter_map(text_of) {
            fields.extend(Flat::parse(&object)?.into_owned());
        }
        Ok(fields)
    }

    /// The links in the list at `path`, each of which has its ids at the paths `trace` and `span`.
    pub(in crate::formats) fn links(&self, path: &str, trace: &str, span: &str) -> Vec<Link> {
        let list = self.get(path).and_then(|list| parse::<Vec<&RawValue>>(list).ok());
        let link = |object: &RawValue| {
            let fields = Flat::parse(object.get()).ok()?;
            Link::parse(fields.get(trace)?, fields.get(span)?)
        };
        list.into_iter().flatten().filter_map(link).collect()
    }

    fn add(&mut self, prefix: &str, object: &Fields<'a>, depth: usize) {
        for (key, value) in object.iter() {
            // The `@` of `@timestamp` stands for no dot.
            let path = [prefix, &key.trim_start_matches('@').replace('@', ".")].concat();
            if !value.get().starts_with('{') {
                self.0.push((path, text_of(value).unwrap_or_default()));
            } else if let (Some(depth), Ok(inner)) = (depth.checked_sub(1), parse(value.get())) {
                self.add(&(path + "."), &inner, depth);
            }
        }
    }

    pub(in crate::formats) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(path, value)| (&**path, &**value))
    }

    /// The value at `path`, unless it is empty.
    pub(in crate::formats) fn get(&self, path: &str) -> Option<&str> {
        self.iter().find(|(own, value)| *own == path && !value.is_empty()).map(|(_, value)| value)
    }

    /// The value at the first of `paths` that has one.
    pub(in crate::formats) fn first(&self, paths: &[&str]) -> Option<&str> {
        paths.iter().find_map(|path| self.get(path))
    }

    pub(in crate::formats) fn require(&self, path: &str) -> Result<&str, Flaw> {
        self.get(path).ok_or_else(|| Flaw::new(format!("it has no `{path}`")))
    }

    pub(in crate::formats) fn into_owned(self) -> Vec<(String, String)> {
        self.0.into_iter().map(|(path, value)| (path, value.into_owned())).collect()
    }
}
