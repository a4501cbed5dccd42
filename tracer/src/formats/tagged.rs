//! A span whose attributes are all text. Reading it and converting it to OTLP start from the same
//! values, so they cannot disagree.

use std::borrow::Cow;

use model::{Link, Span, Time};

use super::Decoder;
use crate::conventions::Attributes;

pub(crate) struct Tagged<'a> {
    /// What the format has fields for.
    pub(super) outline: Span<'a>,
    pub(super) end: Option<Time>,
    pub(super) tags: Vec<(&'a str, Cow<'a, str>)>,
    pub(super) links: Vec<Link>,
}

impl Tagged<'_> {
    pub(super) fn emit(&self, decoder: &mut Decoder<'_>) {
        let mut attributes = Attributes::new(decoder.options);
        for (key, value) in &self.tags {
            attributes.add(key, || Some(Cow::Borrowed(value)));
        }
        attributes.links.clone_from(&self.links);
        decoder.emit(&attributes, self.outline);
    }
}

/// A time in microseconds, of which zero stands for none.
pub(super) fn time(micros: i64) -> Option<Time> {
    (micros > 0).then_some(Time::from_micros(micros))
}

pub(super) fn non_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
