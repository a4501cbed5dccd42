//! What a request's query says. Its values are compared with those that mappings name, and never kept.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// A bit for each of the `declared` names that `query` holds, or `None` if there are too many.
pub(super) fn used_parameters(declared: &[String], query: &str) -> Option<u64> {
    if declared.len() > u64::BITS as usize {
        return None;
    }
    if declared.is_empty() || query.is_empty() {
        return Some(0);
    }
    // Spring binds `ids[]` to a parameter named `ids` too.
    let position = |(name, _): (Cow<'_, str>, &str)| {
        declared.iter().position(|own| *own == name || name.strip_suffix("[]") == Some(own))
    };
    Some(pairs(query).filter_map(position).fold(0, |bits, position| bits | 1 << position))
}

/// The first value of a parameter. That of `?flag` is empty.
pub(super) fn value_of(query: &str, wanted: &str) -> Option<String> {
    let (_, value) = pairs(query).find(|(name, _)| name == wanted)?;
    Some(percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into_owned())
}

/// Each decoded name, with its value as it was sent.
fn pairs(query: &str) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    query.split('#').take(1).flat_map(|query| query.split('&')).map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (percent_decode_str(name).decode_utf8_lossy(), value)
    })
}
