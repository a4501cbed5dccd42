//! Gathers the attributes of one span.

use std::{borrow::Cow, cell::OnceCell};

use model::Link;

use super::{
    kept::Kept,
    keys::{self, Field},
    lists,
    selection::Selection,
    test_ids::{self, Carrier},
};
use crate::ReadOptions;

/// The attributes of one span that matter. Where several keys give a field, the best one is kept.
#[derive(Clone)]
pub(crate) struct Attributes<'a> {
    test_tags: &'a [String],
    pub(super) selection: Selection<'a>,
    pub(super) fields: Kept<'a>,
    /// The captured request headers that carry no id, by their names in lower case.
    pub(super) headers: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    /// The spans that it links to. A format adds them itself, since they are no attributes.
    pub(crate) links: Vec<Link>,
    /// What was read from a GraphQL document, kept here so that the span can borrow it.
    pub(super) root_fields: OnceCell<Option<String>>,
}

impl<'a> Attributes<'a> {
    pub(crate) fn new(options: &'a ReadOptions) -> Self {
        let (test_tags, selection) = (&options.test_tags, Selection::new(&options.filters));
        let (fields, headers, links, root_fields) = Default::default();
        Self { test_tags, selection, fields, headers, links, root_fields }
    }

    /// Begins the next span with the attributes of its process, in the memory of the last one.
    pub(crate) fn reset_to(&mut self, shared: &Self) {
        self.fields.reset_to(&shared.fields);
        self.selection.reset_to(&shared.selection);
        self.headers.clear();
        self.links.clear();
        self.root_fields.take();
    }

    /// Takes an attribute. Most are of no interest, so `value` is called only when needed. It gives
    /// a string's content, and any other value as JSON.
    pub(crate) fn add(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        self.add_of_process(key, &value);
        if let Some((field, rank)) = keys::meaning(key) {
            if let Some(value) = value().filter(|value| field.accepts(value)) {
                self.fields.keep(field, rank, value);
                if let Some(broker) =
                    field.names_destination().then(|| keys::broker_of(key)).flatten()
                {
                    self.fields.keep(Field::Broker, 1, broker.into());
                }
            }
        } else if let Some(carrier) = test_ids::carrier(key, self.test_tags) {
            if let Some(value) = value() {
                self.add_ids(carrier, value);
            }
        } else if let Some(name) = key.strip_prefix("http.request.header.")
            && let Some(value) = value()
        {
            // Older conventions write a header's name with underscores.
            let name = name.to_ascii_lowercase().replace('_', "-");
            self.headers.push((name.into(), lists::values(&value).join(",").into()));
        }
    }

    fn add_ids(&mut self, carrier: Carrier, value: Cow<'a, str>) {
        let tags = self.test_tags;
        match &value {
            Cow::Borrowed(value) => carrier.read(value, tags, &mut |field, rank, id| {
                self.fields.keep(field, rank, id);
            }),
            Cow::Owned(value) => carrier.read(value, tags, &mut |field, rank, id| {
                self.fields.keep(field, rank, id.into_owned().into());
            }),
        }
        if matches!(carrier, Carrier::UserAgent) {
            self.fields.keep(Field::UserAgent, 0, value);
        }
    }

    /// Takes an attribute of the span's resource or process, which says nothing about a request.
    #[inline]
    pub(crate) fn add_of_process(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        if key == "service.version"
            && let Some(version) = value()
        {
            self.fields.keep(Field::Version, 0, version);
        }
        if let Some((field, rank)) = keys::environment(key)
            && let Some(value) = value()
        {
            self.fields.keep(field, rank, value);
        }
        if self.selection.asks_for(key)
            && let Some(value) = value()
        {
            self.selection.add(key, &value);
        }
    }

    /// Takes a field of a span's log. Only OpenTracing's handler and the class of an exception are
    /// read there: an application's own `url` or `method` says nothing about the span.
    pub(crate) fn add_logged(&mut self, key: &str, value: impl Fn() -> Option<Cow<'a, str>>) {
        if key.starts_with("handler.") || matches!(key, "exception.type" | "error.kind") {
            self.add(key, value);
        }
    }

    #[inline]
    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(field)
    }
}
